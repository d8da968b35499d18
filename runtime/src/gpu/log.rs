//! Showing what a kernel prints, with the code that formats the host's own text.
//!
//! A kernel waits when its ring is full, so a thread of ours reads the ring while the kernel runs.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::CStr;
use std::slice;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::Duration;

use belfry_abi::{Log, Piece, PieceKind, Ring, Slot};

use super::device::{Direction, Queue, Result, Transfer};
use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::Address;
use crate::system::{self, Channel};
use crate::text::{Text, Value, printf};
use crate::{output, settings};

/// So that a warp, whose threads may wait for each other, always finds room for all of them.
const LEAST_CAPACITY: usize = 256;
const POLLING_INTERVAL: Duration = Duration::from_millis(1);

/// A stream's [`Log`].
pub struct DeviceLog {
    pub start: Address,
    reader: Arc<Reader>,
    thread: Thread,
}

impl DeviceLog {
    /// `start` is device memory for a [`Log`].
    pub fn new(queue: &mut dyn Queue, start: Address) -> Result<DeviceLog> {
        let fitting = settings::print_buffer_size() / size_of::<Slot>();
        let capacity = 1 << fitting.max(LEAST_CAPACITY).ilog2();
        let size = size_of::<Ring>() + capacity as usize * size_of::<Slot>();
        let ring = queue.allocate_mapped(size)?;
        ring.fill(0, size);
        let [texts, pieces] = [0, 0].map(AtomicU32::new);
        let log = Log { texts, pieces, capacity, ring: ring.pointer().cast() };
        let (from, size) = (Address::of(&log), size_of::<Log>());
        queue.copy(&Transfer::contiguous(Direction::Upload, start, from, size), None)?;

        let (is_watching, texts) = Default::default();
        let reader = Arc::new(Reader { ring, capacity, is_watching, texts });
        let shared = Arc::clone(&reader);
        let watcher = thread::Builder::new().spawn(move || shared.watch()).map_err(|error| {
            format!("cannot start a thread for a kernel's output: {}", system::describe(&error))
        })?;
        Ok(DeviceLog { start, reader, thread: watcher.thread().clone() })
    }

    /// To be called before a kernel that may print is launched.
    pub fn begin(&self) {
        self.reader.is_watching.store(true, Release);
        self.thread.unpark();
    }

    /// Shows the rest, once that kernel has ended.
    pub fn finish(&self) {
        self.reader.is_watching.store(false, Release);
        self.reader.show_all();
    }
}

/// Returns once all that an emulated kernel has added to the log at `start` has been shown.
pub fn wait_until_shown(start: Address) {
    // SAFETY: the host can reach an emulated GPU's memory, and neither of these is ever freed.
    let (log, ring) = unsafe {
        let log = &*start.pointer().cast::<Log>();
        (log, &*log.ring)
    };
    let added = log.pieces.load(Relaxed);
    while added.wrapping_sub(ring.shown.load(Acquire)).cast_signed() > 0 {
        thread::sleep(POLLING_INTERVAL);
    }
}

struct Reader {
    ring: Address,
    capacity: u32,
    is_watching: AtomicBool,
    /// Those that have begun and not ended. Whoever holds this reads the ring.
    texts: Mutex<HashMap<u32, Text>>,
}

impl Reader {
    fn watch(&self) -> ! {
        loop {
            thread::sleep(POLLING_INTERVAL);
            self.show_all();
            if !self.is_watching.load(Acquire) {
                thread::park();
            }
        }
    }

    /// Reads up to the first piece that is not there yet. One may stop the program.
    fn show_all(&self) {
        let mut texts = lock(&self.texts);
        // SAFETY: the ring is never freed.
        let shown = unsafe { &(*self.ring.pointer().cast::<Ring>()).shown };
        while let Some((text, piece)) = self.read(shown.load(Relaxed)) {
            replay(texts.entry(text).or_default(), piece);
            if piece.kind().is_some_and(PieceKind::ends_text) {
                texts.remove(&text);
            }
            shown.store(shown.load(Relaxed).wrapping_add(1), Release);
        }
    }

    /// The piece with this number and that of its text, if it has arrived.
    fn read(&self, number: u32) -> Option<(u32, Piece)> {
        let offset = size_of::<Ring>() + (number % self.capacity) as usize * size_of::<Slot>();
        let slot = (self.ring + offset).pointer().cast::<Slot>();
        // SAFETY: it lies in the ring, and no kernel changes it between its stamp and its showing.
        unsafe {
            let has_arrived = (*slot).stamp.load(Acquire) == number.wrapping_add(1);
            has_arrived.then(|| ((*slot).text, (*slot).piece))
        }
    }
}

fn replay(text: &mut Text, piece: Piece) {
    let Piece { tag, value } = piece;
    // Its launch has not returned, so whatever string a kernel could see is still there.
    let pointer = Address(value as usize).pointer();
    // SAFETY: a source line is a constant.
    let line = || unsafe { SourceLine::new(pointer.cast()) };
    match piece.kind() {
        None | Some(PieceKind::CString) if pointer.is_null() => {}
        // SAFETY: a string's bytes.
        None => text.bytes.extend(unsafe { slice::from_raw_parts(pointer, tag as usize) }),
        Some(PieceKind::CString) => {
            // SAFETY: a C string.
            text.bytes.extend(unsafe { CStr::from_ptr(pointer.cast()) }.to_bytes());
        }
        Some(PieceKind::Int) => text.write(Value::Integer((value as i64).into())),
        Some(PieceKind::Uint) => text.write(Value::Integer(value.into())),
        Some(PieceKind::Real) => text.write(Value::Real(f64::from_bits(value))),
        Some(PieceKind::Word) => text.bytes.extend(value.to_ne_bytes()),
        // SAFETY: these are the words of a `gpuWritef`, and its strings are still there.
        Some(PieceKind::Printf) => unsafe { printf::print(line(), &text.bytes) },
        Some(PieceKind::Print) => output::print(Channel::of(value as i64), &text.bytes),
        Some(PieceKind::Warn) => output::warn(line(), String::from_utf8_lossy(&text.bytes)),
        Some(PieceKind::Fail) => output::fail(line(), String::from_utf8_lossy(&text.bytes)),
    }
}
