//! Keeping the compiler from crashing, and what the user is told if it does.

use std::ffi::c_int;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{mem, panic, ptr, thread};

use belfry_diagnostics::Progress;
use belfry_dialects::Location;
use belfry_toolkit::Scratch;

/// The phases recurse as deeply as the program nests, and a sum of 10,000 terms nests 10,000 deep.
/// Only the pages that are touched cost memory.
const STACK_SIZE: usize = 1 << 30;

/// The status after a fault in Belfry itself. The user's mistakes give 1.
const INTERNAL_ERROR: u8 = 2;

pub(crate) const REQUEST: &str = concat!(
    "this is a bug in Belfry ",
    env!("CARGO_PKG_VERSION"),
    "; please report it, with the program and the command that show it"
);

/// Runs a whole `command` on a large stack. A panic, or a crash in MLIR or LLVM, is reported as an
/// internal error.
pub fn guarded(command: impl FnOnce() -> ExitCode + Send + 'static) -> ExitCode {
    report_crashes();
    BALLAST.lock().iter_mut().for_each(|ballast| ballast.reserve(BALLAST_SIZE));
    match thread::Builder::new().stack_size(STACK_SIZE).spawn(command) {
        Ok(thread) => thread.join().unwrap_or(INTERNAL_ERROR.into()),
        Err(error) => {
            _ = writeln!(io::stderr(), "error: cannot reserve the compiler's stack: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The status of a compile that has failed with these diagnostics.
pub fn status_after(diagnostics: &[belfry_diagnostics::Diagnostic]) -> ExitCode {
    match diagnostics.iter().any(|it| is_internal(&it.message)) {
        true => INTERNAL_ERROR.into(),
        false => ExitCode::FAILURE,
    }
}

pub(crate) fn is_internal(message: &str) -> bool {
    message.starts_with("internal error")
}

#[allow(unsafe_code)]
fn report_crashes() {
    panic::set_hook(Box::new(|panic| report(panic.to_string().replace('\n', " "))));
    // SAFETY: zeros are a valid action with an empty mask, and the handler has the plain type.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        // Rust gives each thread a second stack for this.
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT] {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        // A file that outgrows `ulimit -f` then fails its write. A program that we run would inherit
        // `SIG_IGN`, but not a handler.
        extern "C" fn do_nothing(_: c_int) {}
        libc::signal(libc::SIGXFSZ, do_nothing as *const () as usize);
    }
}

#[allow(unsafe_code)]
extern "C" fn on_signal(signal: c_int) {
    // This is how MLIR and LLVM end when `malloc` fails.
    if signal == libc::SIGABRT && io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory {
        out_of_memory();
    }
    // SAFETY: plain calls. The alarm ends a report that waits for a lock which the crash left held.
    unsafe {
        libc::alarm(5);
        report(if signal == libc::SIGABRT {
            "the compiler aborted"
        } else {
            "the compiler crashed"
        });
        Scratch::remove_all();
        libc::_exit(INTERNAL_ERROR.into())
    }
}

/// Memory to give back when there is no other, so that the compiler can still end tidily.
static BALLAST: Mutex<Vec<u8>> = Mutex::new(Vec::new());
const BALLAST_SIZE: usize = 4 << 20;

#[allow(unsafe_code)]
pub(crate) fn out_of_memory() -> ! {
    // The lock is kept, so this is said once, even if saying it runs out of memory too.
    let mut ballast = BALLAST.try_lock();
    if let Ok(ballast) = &mut ballast {
        **ballast = Vec::new();
        say("error: the compiler ran out of memory");
        Scratch::remove_all();
    }
    // SAFETY: a plain call.
    unsafe { libc::_exit(1) }
}

fn report(what: impl Display) {
    say(format_args!("internal error: {what}\nnote: {REQUEST}"));
}

/// With the line that is being worked on.
fn say(message: impl Display) {
    let mut errors = io::stderr();
    // There is nowhere to report that these failed.
    if let Some(resolving) = Progress::current() {
        _ = write!(errors, "{resolving}: ");
    } else if let Some(building) = Location::latest().and_then(Location::site) {
        _ = write!(errors, "{building}: ");
    }
    _ = writeln!(errors, "{message}");
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    use belfry_diagnostics::Position;

    use super::*;

    /// Runs itself again, to crash.
    #[test]
    fn a_crash_names_the_line_and_asks_for_a_report() {
        if let Ok(how) = env::var("HOW_TO_CRASH") {
            report_crashes();
            let _progress = Progress::at(Position { file: "a.chpl", line: 7, column: 1 });
            assert_eq!(how, "abort");
            std::process::abort();
        }
        for (how, what) in [("abort", "the compiler aborted"), ("panic", "panicked at")] {
            let mut command = Command::new(env::current_exe().unwrap());
            let output = command.arg("a_crash_names").env("HOW_TO_CRASH", how).output().unwrap();
            let errors = String::from_utf8(output.stderr).unwrap();
            assert!(errors.starts_with(&format!("a.chpl:7: internal error: {what}")), "{errors}");
            assert!(errors.contains(REQUEST) && !output.status.success(), "{errors}");
        }
    }
}
