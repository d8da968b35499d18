//! The life of the process.

use std::panic;

use corosensei::stack::DefaultStack;

use crate::{cluster, crash, leaks, output, task};

/// Only the pages that a program reaches take memory.
pub const STACK_SIZE: usize = 256 << 20;

/// Runs the program to its end.
pub fn run(entry: extern "C-unwind" fn()) {
    panic::set_hook(Box::new(|panic| output::fail_internally(panic)));
    crash::handle_faults();
    // Switching stacks costs far less than starting a thread.
    match DefaultStack::new(STACK_SIZE) {
        Ok(stack) => corosensei::on_stack(stack, || entry()),
        Err(_) => entry(),
    }
    task::wait();
    cluster::finish();
    leaks::report();
    output::flush();
}
