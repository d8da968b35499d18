//! Runs the compiler's phases in order.
