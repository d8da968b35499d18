//! The library linked into every executable.
