//! Making the calls that a kernel leaves to the host, on a thread of their own, while it runs.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use belfry_abi::{Mailbox, Phase, Slot};

use super::device::{Direction, Queue, Result, Transfer};
use crate::compiled::Program;
use crate::lock::lock;
use crate::memory::Address;
use crate::task::call::Lineage;
use crate::{settings, system};

/// So that a warp, whose threads may wait for each other, always finds room for all of them.
const LEAST_CAPACITY: usize = 256;
const POLLING_INTERVAL: Duration = Duration::from_micros(200);
/// For so long after a call the next is likely, and the server does not sleep.
const BUSY_TIME: Duration = Duration::from_millis(2);

thread_local! {
    static IS_SERVING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a kernel may be waiting for this thread, which then must not wait for the GPU.
pub fn is_serving_kernel() -> bool {
    IS_SERVING.get()
}

/// A stream's [`Mailbox`].
pub struct DeviceMailbox {
    pub start: Address,
    server: Arc<Server>,
    thread: Thread,
}

impl DeviceMailbox {
    /// `start` is device memory for a [`Mailbox`].
    pub fn new(queue: &mut dyn Queue, start: Address) -> Result<DeviceMailbox> {
        let fitting = settings::print_buffer_size() / size_of::<Slot>();
        let capacity = 1 << fitting.max(LEAST_CAPACITY).ilog2();
        let slots = Slots {
            start: queue.allocate_mapped(capacity as usize * size_of::<Slot>())?,
            capacity,
        };
        (0..capacity).for_each(|ticket| slots.state(ticket).store(Phase::Free.of(ticket), Release));
        let mailbox =
            Mailbox { tickets: AtomicU32::new(0), capacity, slots: slots.start.pointer().cast() };
        let (from, size) = (Address::of(&mailbox), size_of::<Mailbox>());
        queue.copy(&Transfer::contiguous(Direction::Upload, start, from, size), None)?;

        let (is_watching, next, launcher) = Default::default();
        let server = Arc::new(Server { slots, is_watching, next, launcher });
        let shared = Arc::clone(&server);
        let watcher = thread::Builder::new().spawn(move || shared.watch()).map_err(|error| {
            format!("cannot start a thread for a kernel's output: {}", system::describe(&error))
        })?;
        Ok(DeviceMailbox { start, server, thread: watcher.thread().clone() })
    }

    /// To be called before a kernel that may use it is launched.
    pub fn begin(&self) {
        *lock(&self.server.launcher) = Lineage::current().as_ref().map(Arc::downgrade);
        self.server.is_watching.store(true, Release);
        self.thread.unpark();
    }

    /// Makes the calls that are left, once that kernel has ended.
    pub fn finish(&self) {
        self.server.is_watching.store(false, Release);
        self.server.serve_all();
    }
}

/// Returns once the calls have been made that an emulated kernel has left in the mailbox at `start`.
pub fn wait_until_served(start: Address) {
    // SAFETY: the host can reach an emulated GPU's memory, and a mailbox is never freed.
    let mailbox = unsafe { &*start.pointer().cast::<Mailbox>() };
    let slots = Slots { start: Address::of(mailbox.slots), capacity: mailbox.capacity };
    let last = mailbox.tickets.load(Acquire).wrapping_sub(1);
    while slots.state(last).load(Acquire).wrapping_sub(Phase::Answered.of(last)).cast_signed() < 0 {
        thread::sleep(POLLING_INTERVAL);
    }
}

struct Slots {
    start: Address,
    capacity: u32,
}

impl Slots {
    fn of(&self, ticket: u32) -> *mut Slot {
        (self.start + (ticket % self.capacity) as usize * size_of::<Slot>()).pointer().cast()
    }

    fn state(&self, ticket: u32) -> &AtomicU32 {
        // SAFETY: the slots are never freed.
        unsafe { &(*self.of(ticket)).state }
    }
}

struct Server {
    slots: Slots,
    is_watching: AtomicBool,
    /// The ticket whose call comes next. Whoever holds this makes the calls.
    next: Mutex<u32>,
    /// Stands for the library's call that has launched the kernel.
    launcher: Mutex<Option<Weak<Lineage>>>,
}

impl Server {
    fn watch(&self) -> ! {
        IS_SERVING.set(true);
        let mut busy_until = Instant::now();
        loop {
            if self.serve_all() {
                busy_until = Instant::now() + BUSY_TIME;
            } else if !self.is_watching.load(Acquire) {
                thread::park();
            } else if Instant::now() < busy_until {
                thread::yield_now();
            } else {
                thread::sleep(POLLING_INTERVAL);
            }
        }
    }

    /// Goes up to the first call that is not there yet, and says whether there was any. One may stop
    /// the program.
    fn serve_all(&self) -> bool {
        let mut next = lock(&self.next);
        let first = *next;
        while self.serve(*next) {
            *next = next.wrapping_add(1);
        }
        *next != first
    }

    fn serve(&self, ticket: u32) -> bool {
        let (slot, state) = (self.slots.of(ticket), self.slots.state(ticket));
        let afterwards = match state.load(Acquire) {
            now if now == Phase::Asked.of(ticket) => Phase::Answered.of(ticket),
            now if now == Phase::Posted.of(ticket) => {
                Phase::Free.of(ticket.wrapping_add(self.slots.capacity))
            }
            _ => return false,
        };
        // SAFETY: a kernel has filled the slot in, and leaves it alone until its state changes. Its
        // launch has not returned, so whatever the payload points at is still there.
        let call =
            || unsafe { Program::get().serve((*slot).service, (&raw mut (*slot).payload).cast()) };
        match lock(&self.launcher).as_ref().and_then(Weak::upgrade) {
            Some(launcher) => _ = launcher.child().confine(call),
            None => call(),
        }
        state.store(afterwards, Release);
        true
    }
}
