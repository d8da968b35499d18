//! Ending with a message, and with the output so far, when the processor stops the program.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use crate::{output, system};

/// Room for the handler, and for the processor's state, which may take 11 KiB.
const HANDLER_STACK_SIZE: usize = 64 << 10;

/// Functions touch each page of a large frame in turn, so an overflow faults this near the top.
const OVERFLOW_REACH: usize = 64 << 10;

const STACK_OVERFLOW: &str =
    "error: stack overflow: a recursion is too deep, or a procedure's variables are too large\n";
const BAD_ADDRESS: &str = "error: the program used memory that is not its own; \
                           bounds and nil are checked unless it is built with --fast or --no-checks\n";
const BAD_DIVISION: &str = "error: an integer division by zero, or one that overflows\n";

/// Handles the faults of every thread that has called [`prepare_thread`].
pub fn handle_faults() {
    prepare_thread();
    // SAFETY: zeros are a valid action with an empty mask, and the handler has the type that
    // `SA_SIGINFO` asks for.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGABRT] {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

/// Gives this thread, which never ends, a stack for the handler: the one that it runs on may be full.
pub fn prepare_thread() {
    if cfg!(feature = "library") {
        return;
    }
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the memory is never unmapped. It is not the heap's, where it would look like a leak.
    unsafe {
        let memory = libc::mmap(ptr::null_mut(), HANDLER_STACK_SIZE, access, kind, -1, 0);
        if memory != libc::MAP_FAILED {
            let stack = libc::stack_t { ss_sp: memory, ss_flags: 0, ss_size: HANDLER_STACK_SIZE };
            libc::sigaltstack(&stack, ptr::null_mut());
        }
    }
}

extern "C" fn on_fault(signal: c_int, details: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes both to a handler that has `SA_SIGINFO`.
    let (address, top) = unsafe { ((*details).si_addr().addr(), stack_pointer(&*context.cast())) };
    match signal {
        libc::SIGSEGV if address.abs_diff(top) < OVERFLOW_REACH => {
            output::last_words(STACK_OVERFLOW);
            system::exit_at_once(system::ERROR_STATUS)
        }
        libc::SIGSEGV | libc::SIGBUS => output::last_words(BAD_ADDRESS),
        libc::SIGFPE => output::last_words(BAD_DIVISION),
        _ => output::last_words(""),
    }
    // SAFETY: plain calls. The signal ends the process once this returns, so a core file shows the fault.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

fn stack_pointer(context: &libc::ucontext_t) -> usize {
    #[cfg(target_arch = "x86_64")]
    return context.uc_mcontext.gregs[libc::REG_RSP as usize] as usize;
    #[cfg(target_arch = "aarch64")]
    return context.uc_mcontext.sp as usize;
}
