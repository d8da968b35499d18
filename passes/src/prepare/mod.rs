//! From what lowering emits to canonical `par`, in which each loop has its verdict.

pub mod inline;
pub mod inline_elementals;
pub mod mark_gpu_eligibility;
pub mod reduce_in_place;
mod scratch;
pub mod simplify_par;
pub mod size_local_arrays;
