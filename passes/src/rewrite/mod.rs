//! Rewrites that several passes share.

pub mod captures;
pub mod copies;
pub mod guard;
pub mod host_twin;
pub mod jam;
pub mod loads;
pub mod loops;
pub mod objects;
pub mod outline;
pub mod recursion;
pub mod scan;
pub mod splice;
pub mod versions;
