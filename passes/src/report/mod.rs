//! What passes tell the user. It knows no pass.

pub(crate) mod byproducts;
pub(crate) mod explain;
mod loops;
pub(crate) mod remarks;

pub use loops::{Decision, Loop, Place, Reason, Report};
