//! `simplify-par`: forwards the values of variables, and folds tuples and known dimensions.
//!
//! ```mlir
//! %r = par.variable : !par.ref<tuple<i64, i64>>
//! par.store %t, %r                                  // %t = par.tuple(%low, %high)
//! %f = par.field %r[1]
//! %x = par.load %f                                  =>     %x is %high
//! ```
//!
//! Ranges and domains are built and taken apart this way, and their constants must reach a loop
//! before it is outlined. A variable is removed when it is only loaded and stored, whole or by
//! field, and every store is in the block that declares it. The rest are left to LLVM.

use belfry_dialects::ops::View;
use belfry_dialects::{Block, Module, Operation, Region, Value};
use rustc_hash::FxHashMap;

use crate::analysis::effects::only_computes;
use crate::rewrite::simplify::simplify;

/// A shorter block is left to `cse`, whose time grows with the square of the number of loads.
const SHORTEST_BLOCK: usize = 1000;

pub fn run(module: &Module) {
    simplify(module.operation());
    let regions = module.operation().descendants().into_iter().flat_map(Operation::regions);
    regions.flat_map(Region::blocks).collect::<Vec<_>>().into_iter().for_each(merge_repeated_loads);
}

#[derive(PartialEq, Eq, Hash)]
enum Address {
    Global(&'static str),
    Field(Value, usize),
}

/// Gives one value to the loads of an address that have only arithmetic between them.
fn merge_repeated_loads(block: Block) {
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
            _ if operation.descendants_and_self().all(only_computes) => continue,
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
