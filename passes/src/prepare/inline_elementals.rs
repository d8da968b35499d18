//! `inline-elementals`: computes each element of a lazy array value where it is asked for.
//!
//! ```mlir
//! %e = par.elemental (%n) { ^bb(%p): %v = arith.muli %p, %p ... par.yield %v }
//! %x = par.apply %e[%q]                        =>     %x = arith.muli %q, %q
//! ```
//!
//! It always applies: that an elemental is evaluated at its `par.apply` is what the operation
//! means. So `A = B + s * C` becomes one loop, with no temporary array.

use belfry_dialects::ops::{Apply, Elemental};
use belfry_dialects::{Builder, Module, Operation};

use crate::rewrite::splice::splice_copy;

pub fn run(module: &Module) {
    // Inner ones go first, so that no copy holds an elemental.
    for elemental in module.operation().find_all::<Elemental>().into_iter().rev() {
        for apply in elemental.result().users().into_iter().filter_map(Operation::to::<Apply>) {
            let (b, element) = (Builder::before(*apply), apply.result().ty());
            apply.replace_with(&splice_copy(&b, *elemental, &apply.positions(), &[element]));
        }
        elemental.erase();
    }
}
