//! The passes that change only a program's speed, and that `--disable` can turn off.

pub mod batch_launches;
pub mod bin_atomics;
pub mod collapse_loops;
pub mod forward_values;
pub mod fuse_loops;
pub mod hoist_checks;
pub mod interchange_loops;
pub mod replace_divisions;
pub mod scan_in_place;
pub mod separate_arrays;
pub mod separate_formals;
pub mod sink_privates;
pub mod skip_initialization;
pub mod spread_reductions;
pub mod unroll_loops;
