//! `verify-par`: checks that no inline procedure or lazy array value is left, and that each loop
//! has one verdict.

use belfry_dialects::Module;
use belfry_dialects::ops::View;

use super::promises::check_each;
use crate::Outcome;

pub fn run(module: &Module) -> Outcome {
    check_each(module.operation(), |operation| match operation.view() {
        View::Elemental(_) | View::Apply(_) => Some("is left after the stage 'par'"),
        View::Function(it) if it.is_inline() && !it.is_extern() => Some("has not been inlined"),
        View::Forall(forall) if forall.is_eligible() == forall.obstacles().is_some() => {
            Some("must either be eligible or have obstacles after the stage 'par'")
        }
        _ => None,
    })
}
