//! Questions about the IR. Nothing here changes it.

pub mod accesses;
pub mod affine;
pub mod aliases;
pub mod arguments;
pub mod arrays;
pub mod call_graph;
pub mod captures;
pub mod checks;
pub mod effects;
pub mod eligibility;
pub mod indices;
pub mod launch_site;
pub mod layout;
pub mod linear;
pub mod nest;
pub mod nested;
pub mod product;
pub mod records;
pub mod references;
pub mod slices;
pub mod staging;
pub mod threads;
pub mod trips;
pub mod turning;
pub mod variables;
pub mod weight;
