//! Rewrites that several passes share.

pub mod guard;
pub mod jam;
pub mod objects;
pub mod outline;
pub mod scan;
pub mod scope;
pub mod simplify;
pub mod splice;
pub mod tasks;
pub mod versions;
