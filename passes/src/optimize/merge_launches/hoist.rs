//! Working out a thread's addresses before the time loop, since a step is bound by its latency.
//!
//! LLVM would not: they are under conditions, and start with a division.

use belfry_dialects::ops::{BinaryOp, Function, View};
use belfry_dialects::{Builder, Operation, Value};

use crate::analysis::effects::is_speculable;

/// Each takes two registers throughout.
const MAX_ADDRESSES: usize = 24;

pub fn hoist_addresses(body: Function) {
    let (entry, mut addresses) = (body.body().entry(), 0);
    for operation in body.descendants().into_iter().filter(|it| it.block() != entry) {
        let is_address = matches!(operation.view(), View::Element(_) | View::ElementAt(_));
        let may_move = match is_address {
            true => addresses < MAX_ADDRESSES,
            false => is_harmless(operation),
        };
        let outermost = entry.ancestor_of(operation).or(entry.terminator()).expect("it ends");
        if may_move && operation.operands().iter().all(|it| it.block() == entry) {
            Builder::before(outermost).insert(operation);
            addresses += usize::from(is_address);
        }
    }
}

fn is_harmless(operation: Operation) -> bool {
    let is_positive = |value: Value| {
        value.definition().is_some_and(|it| {
            it.name() == BinaryOp::MaxUnsigned.name() && it.operands()[1].as_constant() == Some(1)
        })
    };
    match BinaryOp::from_name(operation.name()) {
        Some(BinaryOp::DivideUnsigned | BinaryOp::RemainderUnsigned) => {
            is_positive(operation.operands()[1])
        }
        _ if matches!(operation.view(), View::Thread(_)) => true,
        _ if operation.results().is_empty() => false,
        _ => is_speculable(operation) && operation.regions().next().is_none(),
    }
}
