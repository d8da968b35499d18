//! Questions about the IR. Nothing here changes it.

pub mod arguments;
pub mod call_graph;
pub mod captures;
pub mod eligibility;
pub mod layout;
