//! Putting the contents of a region in line.

use belfry_dialects::ops::{Call, Function, If, View};
use belfry_dialects::{Builder, Operation, Region, Type, Value};

use crate::analysis::call_graph::CallGraph;
use crate::analysis::eligibility::{Eligibility, asks_if_eligible};

/// Moves `body` to the insertion point, and returns the values that it returned or yielded.
pub fn splice(b: &Builder, body: Region, arguments: &[Value], results: &[Type]) -> Vec<Value> {
    let is_exit = |terminator: &Operation| {
        matches!(terminator.view(), View::Return(_) | View::Yield(_) | View::KernelReturn(_))
    };
    let entry = body.entry();
    entry.bind_arguments(arguments);
    if let Some(exit) = entry.terminator().filter(|it| is_exit(it) && body.blocks().count() == 1) {
        let values = exit.operands();
        exit.erase();
        for operation in entry.operations() {
            b.insert(operation);
        }
        return values;
    }

    let holder = b.execute_region(results);
    holder.body().take_blocks(body);
    for terminator in holder.body().blocks().filter_map(|block| block.terminator()) {
        let end = Builder::before(terminator);
        let values = match terminator.view() {
            // MLIR's patterns assume that such a region is only ever left by a yield.
            View::Unreachable(_) => results.iter().map(|&ty| end.poison(ty)).collect(),
            _ if is_exit(&terminator) => terminator.operands(),
            _ => continue,
        };
        end.scf_yield(&values);
        terminator.erase();
    }
    holder.results()
}

/// Splices a copy of the first region of `owner`, which keeps its locations.
pub fn splice_copy(
    b: &Builder,
    owner: Operation,
    arguments: &[Value],
    results: &[Type],
) -> Vec<Value> {
    let copy = b.clone_operation(owner);
    let body = copy.regions().next().expect("the operation has a region");
    let values = splice(b, body, arguments, results);
    copy.erase();
    values
}

/// Does what a call of `function` would.
pub fn splice_function(b: &Builder, function: Function, arguments: &[&[Value]]) -> Vec<Value> {
    splice_copy(b, *function, &arguments.concat(), &function.outputs())
}

/// As [`splice_function`], for a body of one block at the end of another. Returns the copies of its
/// operations, in their places.
pub fn copy_of_body(b: &Builder, function: Function, arguments: &[&[Value]]) -> Vec<Operation> {
    let start = b.block().operations().len();
    splice_function(b, function, arguments);
    b.block().operations().split_off(start)
}

/// Inlines each call in `scope` of a `wanted` function, and so on in what that brings in. It works
/// from the top down, so each operation is copied once. No wanted function may be recursive.
pub fn inline_calls(scope: Operation, calls: &CallGraph, wanted: impl Fn(Function) -> bool) {
    let mut pending = scope.find_all::<Call>();
    while let Some(call) = pending.pop() {
        let callee = calls.callee(call);
        if !callee.is_extern() && wanted(callee) {
            pending.extend(inline_with(call, callee, |_| {}));
        }
    }
}

/// Leaves in `root` only the calls that a kernel delegates, and those of long formulas and of
/// recursive and extern functions.
pub fn inline_for_kernel(root: Operation, facts: &Eligibility) {
    let Eligibility { calls, recursive, long_formulas, symbols, delegation, .. } = facts;
    keep_eligible_arms(root);
    let mut pending = root.find_all::<Call>();
    while let Some(call) = pending.pop() {
        let callee = calls.callee(call);
        let is_delegated = delegation.takes(call, callee, call.is_rare(), root, symbols);
        if !call.set_delegated(is_delegated).is_delegated()
            && !callee.is_extern()
            && !recursive.contains(&callee)
            && !long_formulas.contains(&callee)
        {
            pending.extend(inline_with(call, callee, keep_eligible_arms));
        }
    }
}

/// Answers the library, where it asks whether it is in an eligible loop.
fn keep_eligible_arms(code: Operation) {
    for choice in code.find_all::<If>().into_iter().rev().filter(|&it| asks_if_eligible(it)) {
        let test = choice.condition().definition().expect("it asks");
        let question = test.operands()[0].definition().expect("it asks");
        keep_first_arm(choice);
        test.erase();
        question.erase();
    }
}

pub fn keep_first_arm(choice: If) {
    let arm = choice.then_region().entry();
    arm.contents().into_iter().for_each(|it| _ = Builder::before(*choice).insert(it));
    choice.replace_with(&arm.terminator().expect("it yields").operands());
}

/// Returns the calls that have come in, after `adapt` has seen the copy of the `callee`.
fn inline_with(call: Call, callee: Function, adapt: fn(Operation)) -> Vec<Call> {
    let b = Builder::before(*call);
    let (copy, mut calls) = (b.clone_op(callee), Vec::new());
    adapt(*copy);
    for operation in copy.descendants() {
        operation.set_location(operation.location().inlined_at(call.location()));
        calls.extend(operation.to::<Call>());
    }
    calls.iter().filter(|_| call.is_rare()).for_each(|inner| _ = inner.set_rare(true));
    let values = splice(&b, copy.body(), &call.arguments(), &callee.outputs());
    copy.erase();
    call.replace_with(&values);
    calls
}
