//! Values of the program's, as they cross between nodes.

use std::slice;

use serde::{Deserialize, Serialize};

use crate::array::Region;
use crate::cluster::Constant;
use crate::memory::Address;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shape(Constant<&'static belfry_abi::Shape>);

// SAFETY: it is a constant, and so is what it points at.
unsafe impl Send for Shape {}
// SAFETY: as above.
unsafe impl Sync for Shape {}

impl Shape {
    /// # Safety
    /// `shape` is one of the compiler's.
    pub unsafe fn new(shape: *const belfry_abi::Shape) -> Shape {
        // SAFETY: the caller's promise.
        Shape(Constant(unsafe { &*shape }))
    }

    pub fn size(self) -> usize {
        self.0.0.size as usize
    }

    /// Adds to `bytes` the value at `place`, as it travels.
    pub fn pack(self, place: Address, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend_from_slice(place.read(self.size()));
        self.change_pointers(Address::of(bytes[start..].as_mut_ptr()), Address::leaving);
    }

    pub fn packed(self, place: Address) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.size() + 32);
        self.pack(place, &mut bytes);
        bytes
    }

    /// Stores at `place` the value that `bytes` start with. No other thread sees a pointer as it travelled.
    pub fn unpack(self, bytes: &mut [u8], place: Address) {
        let start = Address::of(bytes[..self.size()].as_mut_ptr());
        self.change_pointers(start, Address::arrived);
        place.copy_from(start, self.size());
    }

    /// Those that the value at `place` holds.
    pub fn arrays(self, place: Address) -> impl Iterator<Item = Address> {
        let offsets = &self.offsets()[..self.0.0.array_count as usize];
        offsets
            .iter()
            .map(move |&it| (place + it as usize).load())
            .filter(|&it| it != Address::NULL)
    }

    /// Changes the pointers in each element of a `region` of the host's.
    pub fn change_all(self, region: Region, change: fn(Address) -> Address) {
        let runs = (0..region.size() / region.width).map(|it| region.run_start(it));
        let elements =
            runs.flat_map(|run| (0..region.width).step_by(self.size()).map(move |it| run + it));
        elements.for_each(|it| self.change_pointers(it, change));
    }

    fn change_pointers(self, start: Address, change: fn(Address) -> Address) {
        self.offsets()
            .iter()
            .map(|&it| start + it as usize)
            .for_each(|it| it.store(change(it.load())));
    }

    fn offsets(self) -> &'static [u64] {
        let &belfry_abi::Shape { pointers, pointer_count, .. } = self.0.0;
        if pointer_count == 0 {
            &[]
        } else {
            // SAFETY: the compiler has counted them.
            unsafe { slice::from_raw_parts(pointers, pointer_count as usize) }
        }
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Shape) -> bool {
        std::ptr::eq(self.0.0, other.0.0)
    }
}
