//! Chapel text to syntax trees.

pub mod ast;
