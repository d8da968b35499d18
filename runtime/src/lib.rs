//! The library linked into every executable.
//!
//! [`entry`] holds the C functions that compiled code calls; `docs/runtime.md` describes the model
//! behind them. Threads, the CUDA driver and devices all start on first use.

mod allocator;
mod array;
mod checks;
mod cluster;
mod compiled;
mod config;
mod crash;
mod diagnostics;
mod distribution;
pub mod entry;
mod gpu;
mod heap;
mod iterator;
mod launch;
mod leaks;
#[cfg(feature = "library")]
mod library;
mod lock;
mod memory;
mod output;
mod pointers;
mod privatized;
mod process;
mod profile;
mod settings;
mod system;
mod task;
mod text;
mod workers;
mod writers;
