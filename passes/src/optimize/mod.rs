//! The passes that change only a program's speed, and that `--disable` can turn off.

pub mod batch_launches;
pub mod fold_constants;
pub mod forward_values;
pub mod fuse_loops;
pub mod hoist_checks;
pub mod localize_arrays;
pub mod merge_launches;
pub mod replace_divisions;
pub mod scan_in_place;
pub mod schedule_loops;
pub mod separate_arrays;
pub mod separate_formals;
pub mod simplify_loops;
pub mod sink_privates;
pub mod skip_initialization;
pub mod unroll_loops;
