//! `sink-privates`: makes a task's private variables anew in each iteration, where none can tell.
//!
//! ```mlir
//! par.forall (%n) init { par.yield %zero } body {      par.forall (%n) {
//! ^body(%p: i64, %t: !par.ref<f64>):             =>    ^body(%p: i64):
//!   par.store %x, %t ...                                 %t = par.variable
//!                                                        par.store %zero, %t
//!                                                        par.store %x, %t ...
//! ```
//!
//! The loop is then like any other, so it can be fused and its inner loops can go to threads.
//! That is legal if `init` and `deinit` only compute, and the body reads no part of a variable that
//! an earlier iteration may have stored. It skips an `init` that is too long to repeat.

use belfry_dialects::ops::{Forall, Global, Load, View};
use belfry_dialects::{Builder, Module, Operation, Region, SymbolTable, Type, TypeKind, Value};

use crate::analysis::accesses::whole_of;
use crate::analysis::effects::only_computes;
use crate::analysis::variables::{Access, Uses};
use crate::report::remarks::Recorder;
use crate::rewrite::simplify::simplify;
use crate::rewrite::tasks::splice_task;

/// In `init`. LLVM takes them out of the host's loop again.
const MAX_OPERATIONS: usize = 32;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let symbols = module.symbols();
    for forall in module.operation().find_all::<Forall>().into_iter().rev() {
        if !forall.has_init() {
            continue;
        }
        match check(forall, &symbols) {
            Ok(()) => {
                sink(forall);
                remarks.applied(forall.location(), "each iteration makes its task's variables");
            }
            Err(reason) => remarks.declined(forall.location(), reason),
        }
    }
}

fn check(forall: Forall, symbols: &SymbolTable) -> Result<(), &'static str> {
    let start = forall.init().descendants();
    let is_repeatable = |&operation: &Operation| match operation.view() {
        View::Load(load) => is_unchanged_by(forall, whole_of(load.reference()), symbols),
        _ => only_computes(operation),
    };
    let is_idle = |&operation: &Operation| operation.is::<Load>() || only_computes(operation);
    if !start.iter().all(is_repeatable) || !forall.deinit().descendants().iter().all(is_idle) {
        Err("a task does more than compute as it starts or ends")
    } else if start.len() > MAX_OPERATIONS || forall.init().blocks().count() > 1 {
        Err("a task's variables take too long to make")
    } else if !forall.privates().into_iter().all(|it| carries_nothing(it, forall.body())) {
        Err("an iteration may read what an earlier one left in its task's variables")
    } else {
        Ok(())
    }
}

fn is_unchanged_by(forall: Forall, variable: Value, symbols: &SymbolTable) -> bool {
    let is_outside = |store: &Access| !forall.contains(store.operation);
    match variable.definition().map(Operation::view) {
        Some(View::GlobalRef(it)) => symbols.find(it.global()).is_some_and(Global::is_constant),
        Some(View::Variable(_)) => Uses::of(variable).is_some_and(|it| it.stores().all(is_outside)),
        _ => false,
    }
}

/// Whether each load of `variable` gets its first value, or one that the same iteration stored.
fn carries_nothing(variable: Value, body: Region) -> bool {
    let Some(uses) = Uses::of(variable) else { return false };
    let mut loads = uses.accesses.iter().filter(|it| it.operation.is::<Load>());
    loads.all(|load| {
        let (before, others): (Vec<_>, Vec<_>) =
            uses.stores().partition(|store| always_precedes(store.operation, load.operation, body));
        is_fresh(&load.path, load.operation.result().ty(), &before, &others)
    })
}

/// Whether each scalar at `path` is stored `before` a load, or else by none of the `others`.
fn is_fresh(path: &[usize], ty: Type, before: &[&Access], others: &[&Access]) -> bool {
    let covers = |store: &&Access| path.starts_with(&store.path);
    let overlaps = |store: &&Access| covers(store) || store.path.starts_with(path);
    if before.iter().any(covers) || !others.iter().any(overlaps) {
        return true;
    }
    let TypeKind::Tuple(parts) = ty.kind() else { return false };
    let mut parts = parts.into_iter().enumerate();
    parts.all(|(index, part)| is_fresh(&[path, &[index]].concat(), part, before, others))
}

/// Whether an iteration can reach `later` only by way of `earlier`.
fn always_precedes(earlier: Operation, later: Operation, body: Region) -> bool {
    match earlier.block().ancestor_of(later) {
        Some(holder) => earlier.precedes(holder),
        None => earlier.block() == body.entry(),
    }
}

fn sink(forall: Forall) {
    let (entry, formals) = (forall.body().entry(), forall.privates());
    forall.deinit().clear();
    splice_task(&Builder::at_start(entry, forall.location()), forall, |privates| {
        formals.iter().zip(privates).for_each(|(formal, &own)| formal.replace_uses_with(own));
    });
    entry.truncate_arguments(forall.operands().len());
    simplify(*forall);
}
