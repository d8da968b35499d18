//! How a kernel has the host make a call for it.

use std::sync::atomic::AtomicU32;

/// The most that the arguments and the result of such a call take together.
pub const PAYLOAD_BYTES: usize = 248;

/// In device memory. Its count goes on from one launch to the next, and wraps.
#[repr(C)]
pub struct Mailbox {
    /// How many calls have begun. The one with ticket `n` uses slot `n % capacity`.
    pub tickets: AtomicU32,
    /// A power of two.
    pub capacity: u32,
    /// In host memory that kernels can reach. The host serves them while the kernel runs, in order.
    pub slots: *mut Slot,
}

#[repr(C)]
pub struct Slot {
    /// [`Phase::COUNT`] times the ticket whose turn it is, plus a [`Phase`].
    pub state: AtomicU32,
    pub service: u32,
    pub payload: [u64; PAYLOAD_BYTES / 8],
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Phase {
    /// The thread with that ticket may fill it in.
    Free,
    /// It has, and has gone on. The host frees the slot after the call.
    Posted,
    /// It has, and waits.
    Asked,
    /// The thread takes what it needs from the payload, and frees the slot.
    Answered,
}

impl Phase {
    pub const COUNT: u32 = 4;

    /// The state of a slot in this phase of a ticket.
    pub fn of(self, ticket: u32) -> u32 {
        ticket.wrapping_mul(Self::COUNT) + self as u32
    }
}
