//! The par dialect, typed views of operations, and the IR builder.
