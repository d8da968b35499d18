//! `pin-references`: keeps a reference to an element of a device array good across launches.
//!
//! ```mlir
//! %e = func.call @at(%A) : ... -> !par.ref<i64>       %e = func.call @at(%A)
//! par.launch @k(%n) captures(%A)                =>    par.launch @k(%n) captures(%A)
//!                                                     func.call @belfry_pin(%e, 8)
//! par.store %x, %e                                    par.store %x, %e
//!                                                     func.call @belfry_unpin(%e)
//! ```
//!
//! On the host such a reference points into the array's mirror, which a launch or a copy flushes
//! and may outdate. Lowering asks for an element anew at each access, but only where it knows the
//! array: not for what a procedure returns or an `if` chooses. So each use that may follow a launch
//! has the runtime look for a mirror at that address. Other uses cost nothing.
//!
//! If a task or an iterator's fiber may launch, so may whatever waits for one. A module-level
//! reference is pinned for good.

use std::iter::successors;

use belfry_abi::{Effect, Subject};
use belfry_dialects::ops::{Address, Atomic, Function, FunctionAddress, GlobalRef, Store, View};
use belfry_dialects::{Block, Builder, Module, Operation, SymbolTable, Value};
use rustc_hash::FxHashMap;

use crate::Runtime;
use crate::analysis::call_graph::{callee_of, reachable_from};
use crate::rewrite::scope::Scope;

pub fn run(module: &Module) {
    let mut scope = Scope::of(module.body());
    let mut survey = Survey::of(module, &scope.symbols);
    let on_host = module.top_level::<Function>().into_iter().filter(|it| !it.holds_headers());
    let mut late = Vec::new();
    for origin in on_host.flat_map(element_references) {
        let is_late =
            |&(user, _): &_| binds_global(user) || survey.may_launch_between(origin, user);
        late.extend(uses_of(origin).into_iter().filter(is_late));
    }
    for (user, reference) in late {
        let b = Builder::before(user);
        let (address, size) = (b.address(reference), b.size_of(reference.ty().element()));
        b.call(scope.runtime(Runtime::Pin), &[address, size]);
        if !binds_global(user) {
            // Whatever receives a reference from a terminator is an origin of its own.
            let b = if user.next().is_some() { Builder::after(user) } else { b };
            b.call(scope.runtime(Runtime::Unpin), &[address]);
        }
    }
}

/// Whether `user` makes the address that a module-level `ref` holds.
fn binds_global(user: Operation) -> bool {
    let is_global = |store: Store| store.reference().defined_by::<GlobalRef>().is_some();
    user.to::<Address>().is_some_and(|address| !address.escapes())
        && user.result().users().into_iter().filter_map(Operation::to).any(is_global)
}

/// The values that may refer to an element. The function's callers see to its parameters.
fn element_references(function: Function) -> Vec<Value> {
    use View::{Component, Dereference, Field, GlobalRef, Variable};
    let mut values = Vec::new();
    for operation in function.descendants_and_self() {
        let joins = operation.regions().flat_map(|region| region.blocks().skip(1));
        values.extend(joins.flat_map(Block::arguments));
        match operation.view() {
            Variable(_) | GlobalRef(_) | Dereference(_) | Field(_) | Component(_) => {}
            _ => values.extend(operation.results()),
        }
    }
    values.retain(|value| value.ty().is_reference());
    values
}

/// Each user of `reference` or of a part of it, with what it uses.
fn uses_of(reference: Value) -> Vec<(Operation, Value)> {
    let through = |user: Operation| match user.view() {
        View::Field(_) | View::Component(_) => uses_of(user.result()),
        View::Pin(_) | View::Unpin(_) => Vec::new(),
        _ => vec![(user, reference)],
    };
    reference.users().into_iter().flat_map(through).collect()
}

struct Survey<'a> {
    symbols: &'a SymbolTable,
    /// Whether a function that the runtime calls may launch.
    others_launch: bool,
    /// Whether each may launch.
    callees: FxHashMap<Function, bool>,
}

impl<'a> Survey<'a> {
    fn of(module: &Module, symbols: &'a SymbolTable) -> Self {
        let mut alone = Self { symbols, others_launch: false, callees: FxHashMap::default() };
        let addresses = module.operation().find_all::<FunctionAddress>();
        let mut started = addresses.iter().filter_map(|it| symbols.find(it.function()));
        // `asyncGpuComm` has the runtime start a task that copies.
        let others_launch = symbols.get(Runtime::ArrayStartCopy.symbol()).is_some()
            || started.any(|function| alone.may_launch_in(function));
        Self { symbols, others_launch, callees: FxHashMap::default() }
    }

    /// From the definition of `origin` to the end of `user`, or of a loop around it.
    fn may_launch_between(&mut self, origin: Value, user: Operation) -> bool {
        let block = origin.block();
        let Some(last) = block.ancestor_of(user) else {
            return self.may_launch(block.parent());
        };
        let first = origin.definition().map_or(block.first(), Operation::next);
        let between = successors(first, |&it| it.next().filter(|_| it != last));
        // An atomic operation brings its own place up to date.
        between.filter(|&it| it != user || !it.is::<Atomic>()).any(|it| self.may_launch(it))
    }

    fn may_launch(&mut self, operation: Operation) -> bool {
        operation.descendants_and_self().any(|it| match it.view() {
            _ if self.may_outdate(it) => true,
            View::Call(call) => self.may_launch_in(callee_of(call, self.symbols)),
            _ => false,
        })
    }

    fn may_launch_in(&mut self, function: Function) -> bool {
        if let Some(&known) = self.callees.get(&function) {
            return known;
        }
        let functions = reachable_from(*function, self.symbols).into_iter();
        let found = functions.flat_map(Operation::descendants).any(|it| self.may_outdate(it));
        self.callees.insert(function, found);
        found
    }

    fn may_outdate(&self, operation: Operation) -> bool {
        uses_the_device(operation) || self.others_launch && lets_others_run(operation)
    }
}

fn uses_the_device(operation: Operation) -> bool {
    let is_array = |value: &Value| value.ty().is_array();
    match operation.view() {
        View::Launch(_) | View::ArrayCopy(_) => true,
        View::Call(call) => Runtime::of(call.callee()).is_some_and(|entry| {
            matches!(entry, Runtime::ArraySwap | Runtime::Spread | Runtime::AfterExtern)
                || call.arguments().iter().any(is_array)
        }),
        _ => false,
    }
}

/// Whether what another task or a fiber has done may show after `operation`.
fn lets_others_run(operation: Operation) -> bool {
    match operation.view() {
        View::Atomic(atomic) => atomic.result().is_used(),
        View::Call(call) => Runtime::of(call.callee()).is_some_and(|entry| {
            matches!(entry.subject(), Subject::Tasks | Subject::Iterators)
                && entry.effects().contains(&Effect::Anything)
        }),
        _ => false,
    }
}
