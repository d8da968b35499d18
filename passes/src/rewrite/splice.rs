//! Putting the contents of a region in line.

use belfry_dialects::ops::{Call, Function, View};
use belfry_dialects::{Builder, Operation, Region, Type, Value};

use crate::analysis::call_graph::CallGraph;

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
        if callee.is_extern() || !wanted(callee) {
            continue;
        }
        let b = Builder::before(*call);
        let copy = b.clone_op(callee);
        for operation in copy.descendants() {
            operation.set_location(operation.location().inlined_at(call.location()));
            pending.extend(operation.to::<Call>());
        }
        let values = splice(&b, copy.body(), &call.arguments(), &callee.outputs());
        copy.erase();
        call.replace_with(&values);
    }
}
