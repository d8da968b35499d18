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

use std::iter::successors;

use belfry_dialects::ops::{Function, View};
use belfry_dialects::{Block, Builder, Module, Operation, SymbolTable, Value};
use rustc_hash::FxHashMap;

use crate::Runtime;
use crate::analysis::call_graph::{callee_of, reachable_from};
use crate::rewrite::scope::Scope;

pub fn run(module: &Module) {
    let mut scope = Scope::of(module.body());
    let mut survey = Survey { symbols: &scope.symbols, callees: FxHashMap::default() };
    let on_host = module.top_level::<Function>().into_iter().filter(|it| !it.holds_headers());
    let mut late = Vec::new();
    for origin in on_host.flat_map(element_references) {
        let uses = uses_of(origin).into_iter();
        late.extend(uses.filter(|&(user, _)| survey.may_launch_between(origin, user)));
    }
    for (user, reference) in late {
        let b = Builder::before(user);
        let (address, size) = (b.address(reference), b.size_of(reference.ty().element()));
        b.call(scope.runtime(Runtime::Pin), &[address, size]);
        // Whatever receives a reference from a terminator is an origin of its own.
        let b = if user.next().is_some() { Builder::after(user) } else { b };
        b.call(scope.runtime(Runtime::Unpin), &[address]);
    }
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
    /// Whether each may launch.
    callees: FxHashMap<Function, bool>,
}

impl Survey<'_> {
    /// From the definition of `origin` to the end of `user`, or of a loop around it.
    fn may_launch_between(&mut self, origin: Value, user: Operation) -> bool {
        let block = origin.block();
        let Some(last) = block.ancestor_of(user) else {
            return self.may_launch(block.parent());
        };
        let first = origin.definition().map_or(block.first(), Operation::next);
        successors(first, |&it| it.next().filter(|_| it != last)).any(|it| self.may_launch(it))
    }

    fn may_launch(&mut self, operation: Operation) -> bool {
        let symbols = self.symbols;
        operation.descendants_and_self().any(|it| match it.view() {
            _ if uses_the_device(it) => true,
            View::Call(call) => {
                let callee = callee_of(call, symbols);
                *self.callees.entry(callee).or_insert_with(|| {
                    let functions = reachable_from(*callee, symbols).into_iter();
                    functions.flat_map(Operation::descendants).any(uses_the_device)
                })
            }
            _ => false,
        })
    }
}

fn uses_the_device(operation: Operation) -> bool {
    let is_array = |value: &Value| value.ty().is_array();
    match operation.view() {
        View::Launch(_) | View::ArrayCopy(_) => true,
        View::Call(call) => {
            Runtime::of(call.callee()).is_some() && call.arguments().iter().any(is_array)
        }
        _ => false,
    }
}
