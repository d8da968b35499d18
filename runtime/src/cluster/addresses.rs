//! How an address changes as it crosses between nodes.
//!
//! On each node, an address of its own memory is a plain one, and any other has its node in the top
//! bits. In a message all have. The executable's code and constants lie at different addresses on each
//! node, so they travel as offsets, and arrive as that node's own.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};
use std::{mem, ptr, slice};

use belfry_abi::NODE_SHIFT;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Node, here};
use crate::memory::Address;

/// In place of a node.
const IMAGE: usize = 0xfffd;
const OFFSET: usize = (1 << NODE_SHIFT) - 1;

/// Where the program's string literals were, and where it has them now.
static LITERALS: OnceLock<[Range<Address>; 2]> = OnceLock::new();

pub fn note_moved_literals(from: Address, to: Address, size: usize) {
    LITERALS.get_or_init(|| [from..from + size, to..to + size]);
}

impl Address {
    /// `None` if it is this node's.
    #[inline]
    pub fn remote_node(self) -> Option<Node> {
        (self.0 >> NODE_SHIFT).checked_sub(1)
    }

    pub fn node(self) -> Node {
        self.remote_node().unwrap_or_else(here)
    }

    /// The same bits, taken for an address on `node`.
    pub fn on(self, node: Node) -> Address {
        Address(self.0 & OFFSET | if node == here() { 0 } else { (node + 1) << NODE_SHIFT })
    }

    pub fn leaving(self) -> Address {
        let plain = LITERALS.get().map_or(self, |[from, to]| self.moved(to, from));
        match plain {
            _ if self == Address::NULL || self.remote_node().is_some() => self,
            _ if READ_ONLY.iter().any(|it| it.contains(&plain)) => {
                Address((plain.0 - image_start()) | (IMAGE + 1) << NODE_SHIFT)
            }
            _ => Address(self.0 | (here() + 1) << NODE_SHIFT),
        }
    }

    pub fn arrived(self) -> Address {
        match self.remote_node() {
            Some(IMAGE) => {
                let own = Address(image_start() + (self.0 & OFFSET));
                LITERALS.get().map_or(own, |[from, to]| own.moved(from, to))
            }
            Some(node) => self.on(node),
            None => self,
        }
    }

    fn moved(self, from: &Range<Address>, to: &Range<Address>) -> Address {
        if from.contains(&self) { to.start + (self - from.start) } else { self }
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.leaving().0.to_ne_bytes().serialize(serializer)
    }
}

impl<'a> Deserialize<'a> for Address {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Address(usize::from_ne_bytes(Deserialize::deserialize(deserializer)?)).arrived())
    }
}

/// A function, or a reference to a constant of the executable's.
#[derive(Clone, Copy)]
pub struct Constant<T>(pub T);

impl<T: Copy> Serialize for Constant<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const { assert!(size_of::<T>() == size_of::<usize>()) };
        // SAFETY: it is an address.
        unsafe { mem::transmute_copy::<T, usize>(&self.0) }
            .wrapping_sub(image_start())
            .serialize(serializer)
    }
}

impl<'a, T: Copy> Deserialize<'a> for Constant<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let address = usize::deserialize(deserializer)?.wrapping_add(image_start());
        // SAFETY: every node runs the same executable, which has the same thing at that offset.
        Ok(Constant(unsafe { mem::transmute_copy(&address) }))
    }
}

pub fn image_start() -> usize {
    unsafe extern "C" {
        static __ehdr_start: u8;
    }
    (&raw const __ehdr_start).addr()
}

/// What makes the address of a global on `node` that of the same global on node 0.
pub fn shift_to_first(node: Node, first_start: usize) -> usize {
    if node == 0 {
        0
    } else {
        first_start.wrapping_sub(image_start()).wrapping_add(1 << NODE_SHIFT)
    }
}

/// The parts of the executable that never change.
static READ_ONLY: LazyLock<Vec<Range<Address>>> = LazyLock::new(|| {
    unsafe extern "C" fn list(
        object: *mut libc::dl_phdr_info,
        _: usize,
        found: *mut c_void,
    ) -> i32 {
        // SAFETY: the loader describes an object, and `found` is the vector below.
        let (object, found) = unsafe { (&*object, &mut *found.cast::<Vec<Range<Address>>>()) };
        // SAFETY: the loader says how many there are.
        for part in unsafe { slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) } {
            let start = Address((object.dlpi_addr + part.p_vaddr) as usize);
            let is_fixed = part.p_type == libc::PT_LOAD && part.p_flags & libc::PF_W == 0;
            found.extend(is_fixed.then(|| start..start + part.p_memsz as usize));
        }
        // The executable is the first.
        1
    }
    let mut found = Vec::new();
    // SAFETY: `list` takes just this.
    unsafe { libc::dl_iterate_phdr(Some(list), ptr::from_mut(&mut found).cast()) };
    found
});
