//! `mark-gpu-eligibility`: gives each parallel loop its verdict.
//!
//! ```mlir
//! par.forall (%n) { ... }     =>     par.count_launch (%n)
//!                                    par.forall (%n) attributes {eligible} { ... }
//! ```
//!
//! An ineligible loop gets `obstacles` instead, each with the calls that lead to it. The pass also
//! fixes the two other things that optimisation must not change: how many launches the program
//! counts, and whether a call of `assertOnGpu()` is at the top level of a loop's body.

use belfry_dialects::ops::{
    AssertOnGpu, Assertion, Forall, LoopKind, Object, Obstacle, ObstacleKind, Yield,
};
use belfry_dialects::{Block, Builder, Module};
use rustc_hash::FxHashSet;

use crate::analysis::call_graph::reachable_from;
use crate::analysis::captures::HostValue;
use crate::analysis::eligibility::{Eligibility, Findings};
use crate::rewrite::objects::hoist_objects;
use crate::rewrite::outline::hoist;
use crate::rewrite::splice::inline_calls;
use crate::rewrite::tasks::merge_all_tasks;

pub fn run(module: &Module) {
    let eligibility = Eligibility::of(module);
    let is_unmarked = |forall: &Forall| !forall.is_eligible() && forall.obstacles().is_none();
    for forall in module.operation().find_all::<Forall>().into_iter().filter(is_unmarked) {
        if forall.assertion().is_none() && always_asserts(forall) {
            forall.set_assertion(Some(Assertion::Call));
        }
        let Findings { mut obstacles, uses_objects } = eligibility.examine(forall);
        if uses_objects && obstacles.is_empty() {
            obstacles.extend(varying_object(forall, &eligibility));
        }
        if obstacles.is_empty() {
            let is_initializer = forall.kind() == Some(LoopKind::Initializer);
            Builder::before(*forall)
                .count_launch(&forall.extents())
                .set_initializer(is_initializer);
            forall.set_eligible(true);
        } else {
            forall.set_obstacles(Some(obstacles));
        }
    }
}

/// Does to a copy of the loop what `gpu-outline` would, and blames the first object that is left.
fn varying_object(forall: Forall, eligibility: &Eligibility) -> Option<Obstacle> {
    let Eligibility { calls, recursive, symbols, .. } = eligibility;
    let scratch = Builder::before(*forall).execute_region(&[]);
    let copy = Builder::at_end(scratch.body().entry(), forall.location()).clone_op(forall);

    inline_calls(*copy, calls, |callee| !recursive.contains(&callee));
    merge_all_tasks(*scratch);
    hoist(copy, |value| matches!(value, HostValue::Global(_)));
    let mut left = hoist_objects(copy, symbols);
    left.extend(
        reachable_from(*copy, symbols).iter().skip(1).flat_map(|it| it.find_all::<Object>()),
    );
    let at = left.first().map(|object| object.location());
    scratch.erase();
    Some(Obstacle { kind: ObstacleKind::VaryingObject, name: None, at: at?, calls: Vec::new() })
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
