//! Thin wrappers over the C library.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::sync::OnceLock;
use std::{io, ptr};

/// What a program ends with after an error.
pub const ERROR_STATUS: i32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Channel {
    Output = 1,
    Error = 2,
}

impl Channel {
    pub fn of(descriptor: i64) -> Channel {
        if descriptor == 2 { Channel::Error } else { Channel::Output }
    }
}

pub fn write_all(channel: Channel, bytes: &[u8]) -> io::Result<()> {
    write_to(channel as i32, None, bytes)
}

/// Writes all of `bytes`, at `offset` or else at the descriptor's own position.
pub fn write_to(descriptor: i32, offset: Option<u64>, bytes: &[u8]) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        let (start, size) = (bytes[done..].as_ptr().cast(), bytes.len() - done);
        // SAFETY: the pointer and length are a slice's.
        let written = unsafe {
            match offset {
                Some(offset) => libc::pwrite(descriptor, start, size, offset as i64 + done as i64),
                None => libc::write(descriptor, start, size),
            }
        };
        match usize::try_from(written).map_err(|_| io::Error::last_os_error()) {
            Ok(written) => done += written,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => wait_for_room(descriptor),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn wait_for_room(descriptor: i32) {
    let mut request = libc::pollfd { fd: descriptor, events: libc::POLLOUT, revents: 0 };
    // SAFETY: one request, which outlives the call.
    unsafe { libc::poll(&mut request, 1, -1) };
}

/// From here on, a write to a pipe that has no reader fails, and does not end the process.
pub fn ignore_broken_pipes() {
    // A subprocess would inherit `SIG_IGN`.
    extern "C" fn do_nothing(_: i32) {}
    // SAFETY: the handler has the plain type.
    unsafe { libc::signal(libc::SIGPIPE, do_nothing as *const () as usize) };
}

pub fn flush_c_output() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: C's own stream, which it locks.
    unsafe { libc::fflush(stdout) };
}

/// Has C's allocator keep blocks of some megabytes, since fresh pages cost more than copying into them.
pub fn keep_freed_memory() {
    // SAFETY: these only tune it.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
        libc::mallopt(libc::M_TOP_PAD, 64 << 20);
    }
}

/// Gives whatever reads stdout and stderr through pipes a moment to take what is in them.
pub fn let_pipes_drain() {
    let is_unread = |file| {
        let mut bytes: libc::c_int = 0;
        // SAFETY: zeros are a valid status, and each call stores only through its last argument.
        unsafe {
            let mut status: libc::stat = std::mem::zeroed();
            libc::fstat(file, &mut status) == 0
                && status.st_mode & libc::S_IFMT == libc::S_IFIFO
                && libc::ioctl(file, libc::FIONREAD, &mut bytes) == 0
                && bytes > 0
        }
    };
    let attempts =
        (0..300).take_while(|_| is_unread(libc::STDOUT_FILENO) || is_unread(libc::STDERR_FILENO));
    attempts.for_each(|_| std::thread::sleep(std::time::Duration::from_millis(1)));
}

/// Flushes C's streams. Nothing that is written to stderr afterwards is seen.
pub fn discard_errors() {
    // SAFETY: a null stream means all of C's, and the name is a C string.
    unsafe {
        libc::fflush(ptr::null_mut());
        libc::dup2(libc::open(c"/dev/null".as_ptr(), libc::O_WRONLY), libc::STDERR_FILENO);
    }
}

/// Ends the process without exit handlers, which would pull the driver from under other threads.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: a null stream means all of C's; neither call has other requirements.
    unsafe {
        libc::fflush(ptr::null_mut());
        libc::_exit(status)
    }
}

/// Has `handler` run when `main` returns or anything calls `exit`, C code included.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a safe function, which lasts as long as the process.
    unsafe { libc::atexit(handler) };
}

/// What went wrong, without Rust's `(os error 28)`.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

pub fn host_name() -> &'static CStr {
    static NAME: OnceLock<CString> = OnceLock::new();
    NAME.get_or_init(|| {
        let mut name = [0_u8; 256];
        // SAFETY: the length leaves the last NUL in place.
        unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
        CStr::from_bytes_until_nul(&name).unwrap_or_default().to_owned()
    })
}

pub fn processor_count() -> usize {
    // SAFETY: a plain query.
    unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize
}

pub fn physical_memory() -> u64 {
    memory_in(libc::_SC_PHYS_PAGES)
}

pub fn free_memory() -> u64 {
    memory_in(libc::_SC_AVPHYS_PAGES)
}

fn memory_in(pages: i32) -> u64 {
    // SAFETY: plain queries.
    unsafe { libc::sysconf(pages).max(0) as u64 * libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// For the command line only, which is read before any other thread starts.
pub fn set_environment(name: &str, value: &str) {
    // SAFETY: no other thread is reading the environment.
    unsafe { std::env::set_var(name, value) }
}

/// C's conversions of a `double`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    General,
    Fixed,
    Exponential,
    Hexadecimal,
}

pub fn print_real(value: f64, notation: Notation, precision: Option<usize>) -> Vec<u8> {
    let format = match notation {
        Notation::General => c"%.*g",
        Notation::Fixed => c"%.*f",
        Notation::Exponential => c"%.*e",
        Notation::Hexadecimal => c"%.*a",
    };
    let precision = precision.map_or(-1, |digits| i32::try_from(digits).unwrap_or(i32::MAX));
    let mut text = vec![0; 32];
    loop {
        let (buffer, room) = (text.as_mut_ptr().cast(), text.len());
        // SAFETY: each format takes an `int` and a `double`, and `room` is the buffer's size.
        let length = unsafe { libc::snprintf(buffer, room, format.as_ptr(), precision, value) };
        let length = length.max(0) as usize;
        if length < room {
            text.truncate(length);
            return text;
        }
        text.resize(length + 1, 0);
    }
}

/// The value of `text` if all of it is a decimal or hexadecimal real in C's syntax.
pub fn scan_real(text: &CStr) -> Option<f64> {
    let mut end = ptr::null_mut();
    // SAFETY: `text` is terminated, and `end` comes back pointing into it.
    let (value, next) = unsafe { (libc::strtod(text.as_ptr(), &mut end), *end) };
    (next == 0 && !text.is_empty()).then_some(value)
}
