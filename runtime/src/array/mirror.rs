//! The host's copy of a device array, fetched in chunks as the host asks for elements.
//!
//! Beside the copy that the program uses lies a `baseline`: what the device held when the two last
//! agreed. Where the copy differs from the baseline the host has written, and where the device does
//! a kernel has. So tasks can work on neighbouring elements from both sides, and neither a flush nor
//! a fetch overwrites the other side's. A task that runs alone moves whole chunks instead.

use std::mem;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::sync::{Arc, Mutex, MutexGuard};

use super::turns::{Turns, User};
use crate::compiled::SourceLine;
use crate::gpu::{Direction, Transfer};
use crate::lock::lock;
use crate::memory::{Address, HostMemory};
use crate::task;

const CHUNK_SIZE: usize = 16 << 10;
/// In chunks. A walk through the array doubles its fetches up to this.
const MAX_READ_AHEAD: usize = 256;

/// The chunk holds all that the device has written.
const FRESH: u8 = 1;
/// The host may have written to the chunk.
const WRITTEN: u8 = 2;

pub struct Mirror {
    line: SourceLine,
    gpu: usize,
    device: Address,
    size: usize,
    copy: HostMemory,
    baseline: HostMemory,
    /// `FRESH` and `WRITTEN` for each chunk; changed only under the ledger's lock.
    states: HostMemory,
    /// Whether the ledger's lists hold anything, so that most launches need not lock it.
    has_fresh: AtomicBool,
    has_written: AtomicBool,
    ledger: Mutex<Ledger>,
    turns: Arc<Turns>,
}

#[derive(Default)]
struct Ledger {
    fresh: Vec<usize>,
    written: Vec<usize>,
    /// The bytes to which the program holds a reference.
    pins: Vec<Range<usize>>,
    last_fetch: Range<usize>,
}

impl Mirror {
    pub fn new(
        line: SourceLine,
        gpu: usize,
        device: Address,
        size: usize,
        turns: Arc<Turns>,
    ) -> Mirror {
        Mirror {
            line,
            gpu,
            device,
            size,
            copy: HostMemory::sparse(line, size),
            baseline: HostMemory::sparse(line, size),
            states: HostMemory::sparse(line, size.div_ceil(CHUNK_SIZE)),
            has_fresh: AtomicBool::new(false),
            has_written: AtomicBool::new(false),
            ledger: Mutex::default(),
            turns,
        }
    }

    /// The host address of `size` bytes, if they lie in one chunk that is ready for this access.
    #[inline]
    pub fn lookup(&self, offset: usize, size: usize, is_write: bool) -> Option<Address> {
        let needed = if is_write { FRESH | WRITTEN } else { FRESH };
        let is_inside = offset < self.size && offset % CHUNK_SIZE + size <= CHUNK_SIZE;
        let state = self.states.bytes().get(offset / CHUNK_SIZE).filter(|_| is_inside)?;
        (state.load(Acquire) & needed == needed).then(|| self.copy.start() + offset)
    }

    /// The host address of `bytes`, which are up to date when this returns.
    pub fn access(&self, bytes: Range<usize>, is_write: bool) -> Address {
        self.admit(&mut self.ledger(), chunks_of(&bytes), is_write);
        self.copy.start() + bytes.start
    }

    /// The GPU, and the address there, of what lies at `address`, if that is in this mirror.
    pub fn original(&self, address: Address) -> Option<(usize, Address)> {
        let offset = address - self.copy.start();
        (offset < self.size).then(|| (self.gpu, self.device + offset))
    }

    /// Where the host has its copy.
    pub fn span(&self) -> Range<Address> {
        self.copy.start()..self.copy.start() + self.size
    }

    /// Keeps atomic kernels off the array, and brings the number at `place` up to date.
    pub fn begin_atomic(&self, place: Address, is_write: bool) {
        self.turns.begin(User::Operation);
        // The number is aligned, so it lies in the chunk of its first byte.
        let offset = place - self.copy.start();
        if self.lookup(offset, 1, is_write).is_none() {
            self.access(offset..offset + 1, is_write);
        }
    }

    pub fn end_atomic(&self) {
        self.turns.end(User::Operation);
    }

    pub fn pin(&self, element: Address, size: usize) {
        let offset = element - self.copy.start();
        let bytes = offset..self.size.min(offset + size);
        let mut ledger = self.ledger();
        self.admit(&mut ledger, chunks_of(&bytes), true);
        ledger.pins.push(bytes);
    }

    pub fn unpin(&self, element: Address) {
        let pins = &mut self.ledger().pins;
        if let Some(index) = pins.iter().rposition(|pin| pin.start == element - self.copy.start()) {
            pins.swap_remove(index);
        }
    }

    pub fn is_pinned(&self) -> bool {
        !self.ledger().pins.is_empty()
    }

    /// Sends the host's writes to the device.
    pub fn flush(&self) {
        if !self.has_written.load(Acquire) {
            return;
        }
        let ledger = &mut *self.ledger();
        ledger.written.sort_unstable();
        if task::has_siblings() {
            // The chunks stay `WRITTEN`: a sibling may hold an address and be about to store.
            ledger.written.iter().for_each(|&chunk| self.send_changes(chunk));
            // Siblings will take these changes as sent, and their streams do not follow ours.
            return task::wait();
        }
        let written = mem::take(&mut ledger.written);
        let (fresh, stale): (Vec<_>, Vec<_>) =
            written.iter().partition(|&&chunk| self.is(chunk, FRESH));
        stale.into_iter().for_each(|chunk| self.send_changes(chunk));
        for run in fresh.chunk_by(|chunk, next| chunk + 1 == *next) {
            let bytes = self.bytes_of(run[0]..run[0] + run.len());
            let (baseline, copy) = (self.baseline.start(), self.copy.start());
            (baseline + bytes.start).copy_from(copy + bytes.start, bytes.len());
            self.upload(bytes);
        }
        written.iter().for_each(|&chunk| _ = self.state(chunk).fetch_and(!WRITTEN, Relaxed));
        self.has_written.store(false, Release);
        self.admit_pins(ledger);
    }

    /// Forgets what was fetched, since the device may change it.
    pub fn invalidate(&self) {
        // A sibling may be in the middle of a first fetch, which only the lock reveals.
        if !task::has_siblings() && !self.has_fresh.load(Acquire) {
            return;
        }
        let ledger = &mut *self.ledger();
        ledger.fresh.drain(..).for_each(|chunk| _ = self.state(chunk).fetch_and(!FRESH, Relaxed));
        ledger.last_fetch = 0..0;
        self.has_fresh.store(false, Release);
        self.admit_pins(ledger);
    }

    /// Makes sure that it never again uses the array's memory.
    pub fn retire(&self) {
        *self.ledger() = Ledger::default();
    }

    fn admit_pins(&self, ledger: &mut Ledger) {
        for index in 0..ledger.pins.len() {
            self.admit(ledger, chunks_of(&ledger.pins[index]), true);
        }
    }

    fn admit(&self, ledger: &mut Ledger, chunks: Range<usize>, is_write: bool) {
        for chunk in chunks.clone() {
            if !self.is(chunk, FRESH) {
                self.fetch(ledger, chunk..chunks.end);
            }
        }
        for chunk in chunks.filter(|_| is_write) {
            if !self.is(chunk, WRITTEN) {
                ledger.written.push(chunk);
                self.has_written.store(true, Release);
                self.state(chunk).fetch_or(WRITTEN, Release);
            }
        }
    }

    /// Fetches the stale chunks at the start of `wanted`, and more if the host is walking forwards.
    fn fetch(&self, ledger: &mut Ledger, wanted: Range<usize>) {
        let is_walking = wanted.start == ledger.last_fetch.end;
        let ahead = if is_walking { MAX_READ_AHEAD.min(2 * ledger.last_fetch.len()) } else { 0 };
        let limit = wanted.end.max(wanted.start + ahead).min(self.states.bytes().len());
        let end = (wanted.start..limit).find(|&chunk| self.is(chunk, FRESH)).unwrap_or(limit);
        let chunks = wanted.start..end;

        let bytes = self.bytes_of(chunks.clone());
        if task::has_siblings() || chunks.clone().any(|chunk| self.is(chunk, WRITTEN)) {
            self.receive_changes(bytes);
        } else {
            let baseline = self.baseline.start() + bytes.start;
            self.download(baseline, bytes.clone());
            (self.copy.start() + bytes.start).copy_from(baseline, bytes.len());
        }
        chunks.clone().for_each(|chunk| _ = self.state(chunk).fetch_or(FRESH, Release));
        ledger.fresh.extend(chunks.clone());
        ledger.last_fetch = chunks;
        self.has_fresh.store(true, Release);
    }

    /// Takes over only the bytes that the device changed.
    fn receive_changes(&self, bytes: Range<usize>) {
        let latest = HostMemory::scratch(self.line, bytes.len());
        self.download(latest.start(), bytes.clone());
        for (latest, (copy, baseline)) in latest.bytes().iter().zip(self.pairs(bytes)) {
            let value = latest.load(Relaxed);
            if value != baseline.load(Relaxed) {
                baseline.store(value, Relaxed);
                copy.store(value, Relaxed);
            }
        }
    }

    /// Sends only the bytes that the host changed.
    fn send_changes(&self, chunk: usize) {
        let bytes = self.bytes_of(chunk..chunk + 1);
        let (copy, baseline) = (self.copy.start(), self.baseline.start());
        if (copy + bytes.start).holds_same_as(baseline + bytes.start, bytes.len()) {
            return;
        }
        let mut run_start = bytes.start;
        for (offset, (copy, baseline)) in bytes.clone().zip(self.pairs(bytes.clone())) {
            let value = copy.load(Relaxed);
            if value == baseline.load(Relaxed) {
                self.upload(run_start..offset);
                run_start = offset + 1;
            } else {
                baseline.store(value, Relaxed);
            }
        }
        self.upload(run_start..bytes.end);
    }

    /// From the baseline, which no other thread changes meanwhile.
    #[inline]
    fn upload(&self, bytes: Range<usize>) {
        if !bytes.is_empty() {
            let (to, from) = (self.device + bytes.start, self.baseline.start() + bytes.start);
            self.copy_now(Transfer::contiguous(Direction::Upload, to, from, bytes.len()));
        }
    }

    fn download(&self, to: Address, bytes: Range<usize>) {
        let from = self.device + bytes.start;
        self.copy_now(Transfer::contiguous(Direction::Download, to, from, bytes.len()));
    }

    fn copy_now(&self, transfer: Transfer) {
        task::with_stream(self.gpu, self.line, |stream| {
            stream.copy_for_mirror(self.line, transfer)
        });
    }

    fn pairs(&self, bytes: Range<usize>) -> impl Iterator<Item = (&AtomicU8, &AtomicU8)> {
        self.copy.bytes()[bytes.clone()].iter().zip(&self.baseline.bytes()[bytes])
    }

    fn bytes_of(&self, chunks: Range<usize>) -> Range<usize> {
        chunks.start * CHUNK_SIZE..self.size.min(chunks.end * CHUNK_SIZE)
    }

    fn state(&self, chunk: usize) -> &AtomicU8 {
        &self.states.bytes()[chunk]
    }

    fn is(&self, chunk: usize, flag: u8) -> bool {
        self.state(chunk).load(Relaxed) & flag != 0
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }
}

fn chunks_of(bytes: &Range<usize>) -> Range<usize> {
    bytes.start / CHUNK_SIZE..bytes.end.div_ceil(CHUNK_SIZE)
}
