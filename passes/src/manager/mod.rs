//! The table of passes, and the pipelines that run them.

pub mod pipeline;
pub mod table;
