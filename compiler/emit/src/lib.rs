//! Lowered IR to an object file and an executable.
