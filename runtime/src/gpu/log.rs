//! Showing what a kernel printed, with the code that formats the host's own text.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::mem::offset_of;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::{iter, slice};

use belfry_abi::{Log, Page, Piece, PieceKind};

use super::device::{Direction, Queue, Result, Transfer};
use crate::compiled::SourceLine;
use crate::memory::{Address, HostMemory};
use crate::system::Channel;
use crate::text::{Text, Value, printf};
use crate::{output, settings};

/// A stream's [`Log`], which is empty between launches.
#[derive(Clone, Copy)]
pub struct DeviceLog(pub Address);

impl DeviceLog {
    /// The bytes that one takes.
    pub fn size() -> usize {
        size_with(capacity())
    }

    /// `start` is device memory of [`DeviceLog::size`].
    pub fn new(queue: &mut dyn Queue, start: Address) -> Result<DeviceLog> {
        let capacity = capacity();
        queue.zero(start, size_with(capacity), None)?;
        let (to, from) = (start + offset_of!(Log, capacity), Address::of(&capacity));
        queue.copy(
            &Transfer::contiguous(Direction::Upload, to, from, size_of_val(&capacity)),
            None,
        )?;
        Ok(DeviceLog(start))
    }

    /// Waits for the kernel at `line`, and shows what it printed.
    pub fn drain(self, queue: &mut dyn Queue, line: SourceLine) -> Result<()> {
        queue.wait()?;
        let header = self.download(queue, line, 0)?;
        let pages = HostLog(header.start()).pages_in_use();
        if pages == 0 {
            return Ok(());
        }
        HostLog(self.download(queue, line, pages)?.start()).show(line);
        let kept = offset_of!(Log, taken);
        queue.zero(self.0 + kept, size_with(pages) - kept, None)
    }

    fn download(self, queue: &mut dyn Queue, line: SourceLine, pages: u32) -> Result<HostMemory> {
        let size = size_with(pages);
        let copy = HostMemory::scratch(line, size);
        queue.copy(&Transfer::contiguous(Direction::Download, copy.start(), self.0, size), None)?;
        queue.wait().map(|()| copy)
    }
}

fn capacity() -> u32 {
    (settings::print_buffer_size() / size_of::<Page>()) as u32
}

fn size_with(pages: u32) -> usize {
    size_of::<Log>() + pages as usize * size_of::<Page>()
}

/// A [`Log`] in the host's memory, with the pages that are in use. Threads may still be adding to it.
pub struct HostLog(pub Address);

impl HostLog {
    /// Prints each whole text, in the order in which they began. One may stop the program.
    pub fn show(&self, line: SourceLine) {
        let mut shown = 0;
        for first in (0..self.pages_in_use()).filter(|&number| self.is_finished(number)) {
            let mut text = Text::default();
            self.pieces(first).for_each(|piece| replay(&mut text, piece));
            shown += 1;
        }
        let dropped = self.header().dropped.load(Relaxed);
        if dropped > 0 {
            let (calls, size) = (shown + u64::from(dropped), settings::print_buffer_size() >> 10);
            let message = format_args!(
                "this loop filled the GPU's print buffer, so {dropped} of its {calls} texts were \
                 dropped; set {} above {size} to enlarge it",
                settings::PRINT_BUFFER
            );
            output::warn(line, message);
        }
    }

    fn pages_in_use(&self) -> u32 {
        self.header().taken.load(Relaxed).min(self.header().capacity)
    }

    fn header(&self) -> &Log {
        // SAFETY: a log lies there, and what threads change in its header is atomic.
        unsafe { &*self.0.pointer().cast() }
    }

    fn page(&self, number: u32) -> *const Page {
        (self.0 + size_with(number)).pointer().cast()
    }

    fn is_finished(&self, number: u32) -> bool {
        // SAFETY: the page is in use, and this field is atomic.
        unsafe { (*self.page(number)).finished.load(Acquire) != 0 }
    }

    fn pieces(&self, first: u32) -> impl Iterator<Item = Piece> {
        // SAFETY: nothing changes the pages of a finished text.
        let page = |number| unsafe { &*self.page(number) };
        let mut next = first;
        let chain = iter::repeat_with(move || {
            let current = page(next);
            next = current.next;
            current.pieces
        });
        chain.flatten().take(page(first).count as usize)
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
