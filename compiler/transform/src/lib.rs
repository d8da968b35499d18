//! Passes over the typed program: a valid program goes in, and one that means the same comes out.

mod dispatch;
mod elide_copies;

use belfry_typed::Program;

/// Readies what resolution has made for lowering.
pub fn run(program: &mut Program) {
    elide_copies::run(program);
    dispatch::run(program);
}
