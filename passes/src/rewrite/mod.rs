//! Rewrites that several passes share.

pub mod constants;
pub mod copier;
pub mod errands;
pub mod guard;
pub mod invariants;
pub mod jam;
pub mod normalize;
pub mod objects;
pub mod outline;
pub mod scan;
pub mod scope;
pub mod scratch;
pub mod simplify;
pub mod splice;
pub mod stores;
pub mod tasks;
pub mod unroll;
pub mod versions;
