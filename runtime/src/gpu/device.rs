//! What a back end provides.

use std::any::Any;

use belfry_abi::Geometry;

use crate::compiled::{Arguments, ParallelLoop};
use crate::memory::Address;
use crate::profile::{Activity, Track};

/// An error is a message for the user, which lacks only its place in the program.
pub type Result<T> = std::result::Result<T, String>;

pub trait Device: Any + Send + Sync {
    /// Prepares the device if this is its first queue. There is a `track` if there is a profile.
    fn open_queue(&'static self, track: Option<Track>) -> Result<Box<dyn Queue>>;

    fn name(&self) -> &str;

    /// One of CUDA's attributes, by its number.
    fn attribute(&self, number: u32) -> Result<i32>;

    /// Memory that the host and every GPU reach at the same address, or `None` if there is too little.
    fn allocate_unified(&self, size: usize) -> Option<Address>;

    fn release_unified(&self, start: Address);

    /// Lets every GPU reach some of the host's memory directly, and returns whether that was done.
    fn lock_pages(&self, _start: Address, _size: usize) -> bool {
        false
    }

    fn unlock_pages(&self, _start: Address) {}

    /// Whether it can reach the memory of another GPU without the host.
    fn can_access(&self, _peer: usize) -> Result<bool> {
        Ok(true)
    }

    /// Only for a peer that it can access, and only to change what holds.
    fn set_access(&self, _peer: usize, _is_enabled: bool) -> Result<()> {
        Ok(())
    }
}

/// One thread's way to a device. Work is done in the order given, some time before `wait` returns.
/// By then, whatever came with an [`Activity`] has been timed and reported to the queue's track.
pub trait Queue {
    /// Uninitialised device memory, or `None` if too little is free.
    fn allocate(&mut self, size: usize) -> Result<Option<Address>>;

    /// Frees device memory that nothing in flight uses.
    fn release(&mut self, start: Address) -> Result<()>;

    /// Host memory that kernels can reach at the same address. It is never freed.
    fn allocate_mapped(&mut self, size: usize) -> Result<Address>;

    fn free_memory(&mut self) -> Result<u64>;

    /// Called before memory from the pool is handed out again.
    fn recycle(&mut self, _start: Address, _size: usize) {}

    fn zero(&mut self, start: Address, size: usize, activity: Option<Activity>) -> Result<()>;

    /// The source of an upload may be reused as soon as this returns.
    fn copy(&mut self, transfer: &Transfer, activity: Option<Activity>) -> Result<()>;

    fn load(&mut self, source: ParallelLoop) -> Result<Kernel>;

    /// The arguments may be reused as soon as this returns.
    fn launch(
        &mut self,
        kernel: Kernel,
        geometry: Geometry,
        arguments: &Arguments,
        activity: Option<Activity>,
    ) -> Result<()>;

    fn wait(&mut self) -> Result<()>;

    /// From here to the matching end, launches are likely to repeat, and may be sent in batches.
    fn begin_batches(&mut self) {}

    fn end_batches(&mut self) -> Result<()> {
        Ok(())
    }

    /// Ends all that have begun.
    fn leave_batches(&mut self) -> Result<()> {
        Ok(())
    }

    /// Makes this the device that C code on this thread uses.
    fn select_for_c_code(&mut self) -> Result<()> {
        Ok(())
    }

    /// What CUDA's libraries know the queue by.
    fn handle_for_c_code(&mut self) -> Result<Address> {
        Ok(Address::NULL)
    }

    /// Waits for all that C code has given the device.
    fn wait_for_c_code(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A loop's code on one device.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// The back end's own.
    pub(super) handle: Address,
    /// How many blocks the device runs at once, which is as many as a reduction needs.
    pub(super) resident_blocks: u64,
    /// For each thread. Only a profile of a real GPU asks.
    pub(super) registers: Option<u32>,
    /// The most threads in a block, if the program chooses their number and registers limit it.
    pub(super) block_limit: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Upload,
    Download,
    Within,
    /// From the GPU with this number.
    FromPeer(usize),
}

/// A copy of `height` rows of `width` bytes. Only the host takes pitches below `width`.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub direction: Direction,
    pub to: Address,
    pub from: Address,
    pub width: usize,
    pub height: usize,
    pub to_pitch: isize,
    pub from_pitch: isize,
}

impl Transfer {
    pub fn contiguous(direction: Direction, to: Address, from: Address, size: usize) -> Transfer {
        let pitch = size as isize;
        Transfer { direction, to, from, width: size, height: 1, to_pitch: pitch, from_pitch: pitch }
    }

    /// For when the host can reach both sides.
    pub fn run_on_host(&self) {
        // With a constant width, a row is a move and not a call.
        match self.width {
            4 => self.copy_rows(4),
            8 => self.copy_rows(8),
            width => self.copy_rows(width),
        }
    }

    #[inline(always)]
    fn copy_rows(&self, width: usize) {
        for row in 0..self.height as isize {
            let from = self.from.offset(row * self.from_pitch);
            self.to.offset(row * self.to_pitch).copy_from(from, width);
        }
    }
}
