//! The buffers of the program's open `fileWriter`s.
//!
//! They are kept here so that they can be written out however the program ends, from any thread and
//! without running its code.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::lock::{lock, lock_if_soon};
use crate::system::{self, Channel};

const BUFFER_SIZE: usize = 64 << 10;

/// By age, so that of two that write the same bytes the later wins.
static OPEN: Mutex<BTreeMap<u64, Arc<Writer>>> = Mutex::new(BTreeMap::new());

pub struct Writer {
    number: u64,
    path: String,
    buffer: Mutex<Buffer>,
}

struct Buffer {
    descriptor: i32,
    /// Where in the file `pending` belongs, unless it is a stream.
    offset: Option<u64>,
    pending: Vec<u8>,
    /// What `writeBits` has of the byte after those.
    partial: Option<u8>,
}

impl Writer {
    /// The descriptor must stay open while anything is pending.
    pub fn open(descriptor: i32, offset: Option<u64>, path: String) -> Arc<Writer> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Relaxed);
        if number == 0 {
            system::at_exit(flush_at_exit);
            // A pipe that nobody reads any more must not cost the writers their data.
            system::ignore_broken_pipes();
        }
        let buffer = Mutex::new(Buffer { descriptor, offset, pending: Vec::new(), partial: None });
        let writer = Arc::new(Writer { number, path, buffer });
        lock(&OPEN).insert(number, Arc::clone(&writer));
        writer
    }

    pub fn put(&self, bytes: &[u8]) -> io::Result<()> {
        let buffer = &mut *lock(&self.buffer);
        buffer.partial = None;
        if buffer.pending.len() + bytes.len() < BUFFER_SIZE {
            buffer.pending.extend_from_slice(bytes);
            return Ok(());
        }
        buffer.flush()?;
        write(buffer.descriptor, &mut buffer.offset, bytes)
    }

    /// Sets a byte to write last, should the program end before the next `put`.
    pub fn set_partial(&self, byte: u8) {
        lock(&self.buffer).partial = Some(byte);
    }

    /// What could not be written is dropped.
    pub fn flush(&self) -> io::Result<()> {
        lock(&self.buffer).flush()
    }

    /// Nothing may be pending.
    pub fn seek(&self, offset: u64) {
        lock(&self.buffer).offset = Some(offset);
    }

    pub fn close(&self) {
        lock(&OPEN).remove(&self.number);
    }
}

impl Buffer {
    fn flush(&mut self) -> io::Result<()> {
        let outcome = write(self.descriptor, &mut self.offset, &self.pending);
        self.pending.clear();
        outcome?;
        write(self.descriptor, &mut self.offset, self.partial.take().as_slice())
    }
}

fn write(descriptor: i32, offset: &mut Option<u64>, bytes: &[u8]) -> io::Result<()> {
    system::write_to(descriptor, *offset, bytes)?;
    offset.iter_mut().for_each(|offset| *offset += bytes.len() as u64);
    Ok(())
}

/// For a program that is ending, perhaps by a fault in a thread that holds one of the locks.
/// Returns false, having said why, if something could not be written.
pub fn flush_all() -> bool {
    let Some(open) = lock_if_soon(&OPEN) else { return true };
    let mut is_whole = true;
    for writer in open.values() {
        let outcome = lock_if_soon(&writer.buffer).map(|mut buffer| buffer.flush());
        if let Some(Err(error)) = outcome
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            let (path, cause) = (&writer.path, system::describe(&error));
            let text = format!("error: cannot write to '{path}': {cause}\n");
            _ = system::write_all(Channel::Error, text.as_bytes());
            is_whole = false;
        }
    }
    is_whole
}

extern "C" fn flush_at_exit() {
    if !flush_all() {
        system::exit_at_once(system::ERROR_STATUS);
    }
}
