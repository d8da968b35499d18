//! `share-atomics`: keeps a kernel from losing what other tasks do to a host's atomic variable.
//!
//! A kernel works on a copy of each variable that it captures, and the copy then replaces the
//! variable. If other tasks can reach the variable and the loop only adds to it, a GPU gets a
//! variable of its own instead, which is added to the real one afterwards:
//!
//! ```mlir
//! par.launch @k(%n) captures(%count)     =>     par.store %zero, %own
//!                                               par.launch @k(%n) captures(%own)
//!                                               par.atomic "add" "seqCst" %count (...%own...)
//! ```
//!
//! The same goes for the other updates whose order does not matter, unless the loop may do something
//! else to the variable under another name. Any other such loop is marked `contended`, and the runtime
//! keeps it on the host while other tasks are running.

use belfry_abi::HOST;
use belfry_dialects::ops::{
    Atomic, AtomicUpdate, Forall, IntPredicate, Launch, MemoryOrder, Variable, View,
};
use belfry_dialects::{Builder, Module, Operation, SymbolTable, Value};
use indexmap::{IndexMap, IndexSet};

use crate::analysis::accesses::{reference_of, whole_of};
use crate::analysis::aliases::may_overlap;
use crate::analysis::captures::chapel_name;
use crate::analysis::effects::Effects;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::references::final_uses;
use crate::rewrite::scope::Scope;

/// The update that a loop applies to each scalar of a variable, by the fields that lead there.
type Updates = IndexMap<Vec<usize>, AtomicUpdate>;

pub fn run(module: &Module) {
    let mut scope = Scope::of(module.body());
    for site in LaunchSite::all(module, &scope.symbols) {
        let atomics = site.source.body.find_all::<Atomic>();
        let observes = atomics.iter().any(|atomic| atomic.result().is_used());
        let targets: IndexSet<_> = atomics.iter().map(|it| whole_of(it.reference())).collect();
        let mut private = Vec::new();
        for parameter in targets {
            let Some(variable) = site.operand(parameter) else { continue };
            if is_tasks_own(variable, *site.launch, &scope.symbols) {
                continue;
            }
            let mut updates = Updates::new();
            let only_updates = !observes && collect_updates(parameter, &[], &mut updates);
            if only_updates && !may_see_alias(&site, parameter, &updates) {
                private.push((parameter, updates));
            } else {
                let name = chapel_name(variable, &scope.symbols).unwrap_or("(unnamed)");
                site.source.op.set_contended(Some(name));
            }
        }
        for (parameter, updates) in private {
            privatize(&site, parameter, &updates, &mut scope);
        }
    }
}

/// Whether `variable` is a local that no other task or thread can have a reference to.
fn is_tasks_own(variable: Value, launch: Operation, symbols: &SymbolTable) -> bool {
    let Some(declared) = whole_of(variable).defined_by::<Variable>() else { return false };
    let keeps_it = |(user, reference): (Operation, Value)| {
        !user.is::<Launch>() && Effects::on(user, reference).may(Effects::OTHER)
    };
    launch.enclosing::<Forall>().is_none_or(|around| around.contains(*declared))
        && !final_uses(declared.result(), declared.block().parent(), symbols)
            .into_iter()
            .any(keeps_it)
}

/// Whether all that is done through `reference` is one kind of update to each scalar.
fn collect_updates(reference: Value, path: &[usize], updates: &mut Updates) -> bool {
    use AtomicUpdate::{CompareExchange, Decrement, Exchange, Increment, Read};
    reference.users().into_iter().all(|user| match user.view() {
        View::Field(it) => collect_updates(it.result(), &[path, &[it.index()]].concat(), updates),
        View::Atomic(it) => {
            !matches!(it.update(), Read | Exchange | CompareExchange | Increment | Decrement)
                && *updates.entry(path.to_vec()).or_insert(it.update()) == it.update()
        }
        view => matches!(view, View::DebugVariable(_)),
    })
}

/// Whether another capture may lead to the variable, and be used for anything but the same update.
fn may_see_alias(site: &LaunchSite, parameter: Value, updates: &Updates) -> bool {
    let commutes = |atomic: Atomic| updates.values().all(|&it| it == atomic.update());
    let operations = site.source.body.descendants().into_iter();
    let others = operations.filter(|it| !it.to().is_some_and(commutes));
    let is_element = |it: &Value| {
        matches!(it.definition().map(Operation::view), Some(View::Element(_) | View::ElementAt(_)))
    };
    let wholes = others.filter_map(reference_of).map(whole_of).filter(|&it| it != parameter);
    let mut outer = wholes.filter_map(|it| site.operand(it).or(Some(it).filter(is_element)));
    outer.any(|it| may_overlap(it, site.on_host(parameter)))
}

fn privatize(site: &LaunchSite, parameter: Value, updates: &Updates, scope: &mut Scope) {
    let (b, mut operands) = (Builder::before(*site.launch), site.launch.operands());
    let place = site.source.parameters().iter().position(|&it| it == parameter);
    let operand = &mut operands[place.expect("it is one of the body's")];
    let (real, own) = (*operand, b.variable(operand.ty().element(), None));
    let scalars = |b: &Builder, path: &[usize]| {
        [real, own].map(|whole| path.iter().fold(whole, |part, &index| b.field(part, index)))
    };
    for (path, update) in updates {
        let [real, own] = scalars(&b, path);
        // The other updates change nothing when they are applied twice.
        let start = match update {
            AtomicUpdate::Add | AtomicUpdate::Xor => b.zero(own.ty().element()),
            _ => b.atomic(AtomicUpdate::Read, MemoryOrder::Relaxed, real, &[]),
        };
        b.store(start, own);
    }
    let here = scope.current_sublocale(&b);
    let is_on_gpu = b.compare(IntPredicate::NotEqual, here, b.i64(HOST));
    *operand = b.select(is_on_gpu, own, real);
    site.launch.set_operands(&operands);

    Builder::after(*site.launch).if_then(is_on_gpu, |b| {
        for (path, &update) in updates {
            let [real, own] = scalars(&b, path);
            b.atomic(update, MemoryOrder::Sequential, real, &[b.load(own)]);
        }
    });
}
