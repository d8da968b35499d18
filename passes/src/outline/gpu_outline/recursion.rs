//! Versions that an eligible loop can call of what it does not inline: recursive functions and long formulas.
//!
//! A version is as self-contained as the loop's own body. It calls only other versions, holds
//! arrays as headers, and takes each global and string literal that it needs as an argument.

use belfry_dialects::ops::{Call, Forall, Function};
use belfry_dialects::{Builder, Operation, SymbolTable, intern};
use indexmap::IndexMap;

use crate::analysis::call_graph::{callee_of, reachable_from};
use crate::analysis::captures::HostValue;

/// Redirects the calls that are left in `loops`. `flatten` does to a version what was done to them.
pub fn call_versions(
    loops: &[Forall],
    symbols: &mut SymbolTable,
    flatten: impl Fn(Operation, &mut SymbolTable),
) {
    let mut versions = IndexMap::new();
    let mut calls = Vec::new();
    let mut pending: Vec<_> = loops.iter().flat_map(|forall| forall.find_all::<Call>()).collect();
    while let Some(call) = pending.pop() {
        let original = callee_of(call, symbols);
        if !original.is_extern() && !call.is_delegated() {
            let version = *versions.entry(original).or_insert_with(|| {
                let version = copy_of(original, symbols);
                flatten(*version, symbols);
                pending.extend(version.find_all::<Call>());
                version
            });
            calls.push((call, version));
        }
    }
    // Only now, because an original may hold one of the loops, and is copied as it was.
    for &(call, version) in &calls {
        call.set_callee(version.symbol());
    }

    let needs: IndexMap<_, _> = versions.values().map(|&it| (it, needs_of(it, symbols))).collect();
    for (call, version) in calls {
        let b = Builder::before(*call);
        let extra = needs[&version].values().map(|&example| b.clone_operation(example).result());
        call.set_operands(&call.arguments().into_iter().chain(extra).collect::<Vec<_>>());
    }
    let mut replaced = Vec::new();
    for (version, needs) in needs {
        let add = |example: Operation| {
            version.insert_parameter(version.inputs().len(), example.result().ty())
        };
        let parameters: IndexMap<_, _> =
            needs.into_iter().map(|(key, it)| (key, add(it))).collect();
        replaced.extend(HostValue::all_in(*version).map(|(key, it)| (it, parameters[&key])));
    }
    replaced.into_iter().for_each(|(operation, parameter)| operation.replace_with(&[parameter]));
}

fn copy_of(original: Function, symbols: &mut SymbolTable) -> Function {
    let name = intern(&symbols.unused_name(&format!("{}.flat", original.symbol())));
    let copy = Builder::before(*original).clone_op(original);
    symbols.insert(*copy.set_symbol(name).set_holds_headers(true));
    copy
}

/// What `version` and its callees use, each with an operation that yields it.
fn needs_of(version: Function, symbols: &SymbolTable) -> IndexMap<HostValue, Operation> {
    reachable_from(*version, symbols).into_iter().flat_map(HostValue::all_in).collect()
}
