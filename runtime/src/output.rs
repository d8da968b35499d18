//! Standard output and error, warnings, and ending the program with an error.
//!
//! Nothing here waits for kernels. Callers that speak for the program call `task::wait` first.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{mem, process, thread};

use crate::cluster::{self, Manner};
use crate::lock::{lock, lock_if_soon};
use crate::system::{self, Channel, ERROR_STATUS};
use crate::task::call::{self, Failure};
use crate::{profile, settings, writers};

const BUFFER_SIZE: usize = 64 << 10;
const INTERNAL_ERROR_STATUS: i32 = 2;
/// What a shell reports for a process ended by SIGPIPE.
const CLOSED_PIPE_STATUS: i32 = 141;

struct Console {
    pending: Vec<u8>,
    is_terminal: Option<bool>,
}

static CONSOLE: Mutex<Console> = Mutex::new(Console { pending: Vec::new(), is_terminal: None });
static HAS_PENDING: AtomicBool = AtomicBool::new(false);

/// What takes each line in place of the system, if a library's caller has streams of its own.
pub static SINK: OnceLock<fn(Channel, &[u8])> = OnceLock::new();

/// Writes `bytes` whole, never interleaved with another thread's.
pub fn print(channel: Channel, bytes: &[u8]) {
    match channel {
        _ if cluster::here() != 0 => cluster::print_at_first_node(channel, bytes),
        Channel::Output => lock(&CONSOLE).print(bytes),
        Channel::Error => lock(&CONSOLE).print_error(bytes),
    }
}

pub fn flush() {
    lock(&CONSOLE).flush();
}

/// Output that is pending at a fork is the parent's to write.
#[cfg(feature = "library")]
pub fn forget() {
    crate::lock::start_anew(
        &CONSOLE,
        Mutex::new(Console { pending: Vec::new(), is_terminal: None }),
    );
}

/// Flushes before a call of C code, which has a buffer of its own.
#[inline]
pub fn hand_over_to_c() {
    if HAS_PENDING.load(Relaxed) {
        flush();
    }
}

/// Flushes and exits. Other threads print nothing more.
pub fn exit(status: i32) -> ! {
    call::raise(|| Failure::Exit(status));
    if cluster::here() != 0 {
        cluster::ask(0, Manner::Task, |status| -> () { exit(status) }, status);
    }
    if cluster::count() > 1 && status != 0 {
        stop("", status);
    }
    cluster::finish();
    let mut console = lock(&CONSOLE);
    console.flush();
    process::exit(status)
}

/// Stops the program with `place: error: message`. If several threads fail, one is heard.
#[cold]
pub fn fail(place: impl Display, message: impl Display) -> ! {
    stop(&located(&place, "error", &message), ERROR_STATUS)
}

/// The same with any `text`.
pub fn stop(text: &str, status: i32) -> ! {
    call::raise(|| Failure::Halt(text.to_owned()));
    if cluster::here() != 0 {
        writers::flush_all();
        cluster::stop_at_first_node(text.to_owned(), status);
    }
    let mut console = lock(&CONSOLE);
    console.print_error(text.as_bytes());
    end_early(status)
}

fn end_early(status: i32) -> ! {
    writers::flush_all();
    profile::finish();
    cluster::abandon(status)
}

/// Stops the program for a bug in the runtime.
pub fn fail_internally(message: impl Display) -> ! {
    last_words(&format!("internal error: {message}\nThis is a bug in Belfry's runtime.\n"));
    system::exit_at_once(INTERNAL_ERROR_STATUS)
}

/// Flushes and prints `text` after a fault, which may have struck while this thread had the console
/// locked. Only the first caller is heard, and it must end the process.
pub fn last_words(text: &str) {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if IS_ENDING.swap(true, Relaxed) {
        return thread::sleep(Duration::from_secs(5));
    }
    let mut console = lock_if_soon(&CONSOLE);
    console.iter_mut().for_each(|console| console.flush());
    _ = system::write_all(Channel::Error, text.as_bytes());
    writers::flush_all();
    mem::forget(console);
}

/// A warning of the program's own.
pub fn warn(place: impl Display, message: impl Display) {
    if !settings::QUIET.get() {
        print(Channel::Error, located(&place, "warning", &message).as_bytes());
    }
}

/// A warning of Belfry's, which upstream would not print.
#[cold]
pub fn advise(place: impl Display, message: impl Display) {
    if !settings::hides_advice() {
        warn(place, message);
    }
}

pub fn notice(message: impl Display) {
    if !settings::hides_advice() {
        print(Channel::Error, located(&"", "note", &message).as_bytes());
    }
}

/// A line for `--debugGpu`.
macro_rules! trace {
    ($($argument:tt)*) => {
        if $crate::settings::DEBUG_GPU.get() {
            let line = format!("gpu: {}\n", format_args!($($argument)*));
            $crate::output::print($crate::system::Channel::Error, line.as_bytes());
        }
    };
}
pub(crate) use trace;

fn located(place: &dyn Display, severity: &str, message: &dyn Display) -> String {
    match place.to_string().as_str() {
        "" => format!("{severity}: {message}\n"),
        place => format!("{place}: {severity}: {message}\n"),
    }
}

impl Console {
    fn print(&mut self, bytes: &[u8]) {
        if self.pending.len() + bytes.len() > BUFFER_SIZE {
            self.flush();
        }
        if bytes.len() > BUFFER_SIZE {
            return write_output(bytes);
        }
        self.pending.extend_from_slice(bytes);
        HAS_PENDING.store(true, Relaxed);
        let is_terminal = *self.is_terminal.get_or_insert_with(|| {
            SINK.get().is_some()
                || io::stdout().is_terminal()
                || settings::is_on(settings::IS_TERMINAL)
        });
        if is_terminal && bytes.contains(&b'\n') {
            self.flush();
        }
    }

    fn print_error(&mut self, bytes: &[u8]) {
        self.flush();
        // There is nowhere to report that this failed.
        _ = write(Channel::Error, bytes);
    }

    fn flush(&mut self) {
        // Whatever C code has printed came before what is pending.
        system::flush_c_output();
        write_output(&self.pending);
        self.pending.clear();
        HAS_PENDING.store(false, Relaxed);
    }
}

fn write(channel: Channel, bytes: &[u8]) -> io::Result<()> {
    match SINK.get().filter(|_| !bytes.is_empty()) {
        Some(sink) => sink(channel, bytes),
        None => system::write_all(channel, bytes)?,
    }
    Ok(())
}

fn write_output(bytes: &[u8]) {
    let Err(error) = write(Channel::Output, bytes) else { return };
    if error.kind() == io::ErrorKind::BrokenPipe {
        end_early(CLOSED_PIPE_STATUS);
    }
    let text = format!("error: cannot write to standard output: {}\n", system::describe(&error));
    _ = system::write_all(Channel::Error, text.as_bytes());
    end_early(ERROR_STATUS)
}
