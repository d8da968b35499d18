//! `mark-gpu-eligibility`: gives each parallel loop its verdict.
//!
//! ```mlir
//! par.forall (%n) { ... }     =>     par.count_launch (%n)
//!                                    par.forall (%n) attributes {eligible} { ... }
//! ```
//!
//! An ineligible loop gets `obstacles` instead, each with the calls that lead to it. The pass also
//! fixes the two other things that optimisation must not change: how many launches the program
//! counts, and whether a call of `assertOnGpu()` is at the top level of a loop's body. A loop
//! that makes arrays is eligible once they have room, as `par.scratch`.

use belfry_dialects::ops::{AssertOnGpu, Assertion, Forall, LoopKind, Obstacle, Yield};
use belfry_dialects::{Block, Builder, Module, Operation};
use rustc_hash::FxHashSet;

use super::scratch::provide_room;
use crate::analysis::eligibility::{Eligibility, Findings};

pub fn run(module: &Module) {
    let eligibility = Eligibility::of(module);
    // Callers first, so that they inline a loop before it has been given room.
    for function in eligibility.calls.callees_first().into_iter().rev() {
        mark_all_in(*function, &eligibility);
    }
}

fn mark_all_in(scope: Operation, eligibility: &Eligibility) {
    let mut outermost = scope.find_all::<Forall>();
    outermost.retain(|it| {
        it.ancestors().skip(1).take_while(|&it| it != scope).all(|it| !it.is::<Forall>())
            && **it != scope
    });
    for mut forall in outermost {
        if !forall.is_eligible() && forall.obstacles().is_none() {
            forall = mark(forall, eligibility);
        }
        mark_all_in(*forall, eligibility);
    }
}

/// Returns the loop, or the one that has replaced it.
fn mark(forall: Forall, eligibility: &Eligibility) -> Forall {
    if forall.assertion().is_none() && always_asserts(forall) {
        forall.set_assertion(Some(Assertion::Call));
    }
    match prepare(forall, eligibility) {
        Ok(forall) => {
            let is_initializer = forall.kind() == Some(LoopKind::Initializer);
            Builder::before(*forall)
                .count_launch(&forall.extents())
                .set_initializer(is_initializer);
            forall.set_eligible(true)
        }
        Err(obstacles) => forall.set_obstacles(Some(obstacles)),
    }
}

fn prepare(forall: Forall, eligibility: &Eligibility) -> Result<Forall, Vec<Obstacle>> {
    match eligibility.examine(forall) {
        Findings { obstacles, .. } if !obstacles.is_empty() => Err(obstacles),
        Findings { arrays, .. } if arrays.is_empty() => Ok(forall),
        Findings { arrays, .. } => provide_room(forall, eligibility).map_err(|name| {
            let named = arrays.iter().find(|it| it.name.unwrap_or_default() == name);
            vec![named.unwrap_or(&arrays[0]).clone()]
        }),
    }
}

/// Whether the body has a `par.assert_on_gpu` that no way through it avoids.
fn always_asserts(forall: Forall) -> bool {
    let asserts = |block: Block| block.operations().iter().any(|it| it.is::<AssertOnGpu>());
    let mut seen = FxHashSet::default();
    let mut pending = vec![forall.body().entry()];
    while let Some(block) = pending.pop() {
        let Some(terminator) = block.terminator().filter(|_| !asserts(block)) else { continue };
        if terminator.is::<Yield>() {
            return false;
        }
        pending.extend(terminator.successors().filter(|&next| seen.insert(next)));
    }
    forall.body().blocks().any(asserts)
}
