//! Merging repeated loads, which MLIR's `cse` does in a time that grows with their number squared.

use belfry_dialects::ops::View;
use belfry_dialects::{Block, Value};
use rustc_hash::FxHashMap;

/// A shorter block is left to `cse`.
const SHORTEST_BLOCK: usize = 1000;

#[derive(PartialEq, Eq, Hash)]
enum Address {
    Global(&'static str),
    Field(Value, usize),
}

/// Gives one value to the loads of an address that have only arithmetic between them.
pub fn merge_repeated_loads(block: Block) {
    let operations = block.operations();
    if operations.len() < SHORTEST_BLOCK {
        return;
    }
    let (mut addresses, mut loaded) = (FxHashMap::default(), FxHashMap::default());
    for operation in operations {
        let first = match operation.view() {
            View::GlobalRef(it) => {
                addresses.entry(Address::Global(it.global())).or_insert(it.result())
            }
            View::Field(it) => {
                addresses.entry(Address::Field(it.reference(), it.index())).or_insert(it.result())
            }
            View::Load(it) => loaded.entry(it.reference()).or_insert(it.result()),
            _ if operation.is_arithmetic() => continue,
            _ => {
                loaded = FxHashMap::default();
                continue;
            }
        };
        if *first != operation.result() {
            operation.replace_with(&[*first]);
        }
    }
}
