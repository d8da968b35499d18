//! `verify-llvm`: checks that only the `llvm` dialect is left.

use belfry_dialects::Module;

use super::promises::check_each;
use crate::Outcome;

pub fn run(module: &Module) -> Outcome {
    check_each(module.operation(), |it| (!it.is_llvm()).then_some("is left after the stage 'llvm'"))
}
