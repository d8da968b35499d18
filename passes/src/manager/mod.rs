//! The table of passes, the pipelines that run them, and what each stage must leave.

pub mod pipeline;
pub mod table;
mod verifiers;
