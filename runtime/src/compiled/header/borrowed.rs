//! Headers for the host's arrays of a library's caller, which cost no allocation.

use std::mem::MaybeUninit;
use std::ptr;
use std::sync::{Arc, LazyLock};

use belfry_abi::{Array, Dim, HOST, MAX_RANK};

use super::Prefix;
use crate::array::Storage;
use crate::memory::Address;

/// They tell only which arrays may overlap, so all calls share them.
static STORES: LazyLock<[Arc<Storage>; 32]> =
    LazyLock::new(|| [(); _].map(|()| Arc::new(Storage::Borrowed)));

/// Room for one. It is filled in place, since it is large.
pub struct BorrowedHeader(MaybeUninit<Parts>);

#[repr(C)]
struct Parts {
    prefix: Prefix,
    fixed: Array,
    dims: [Dim; MAX_RANK],
}

impl BorrowedHeader {
    pub const BLANK: BorrowedHeader = BorrowedHeader(MaybeUninit::uninit());

    /// Returns the address of the header, which is good until this moves. Arrays that overlap must have
    /// the same `group`.
    #[inline]
    pub fn fill(
        &mut self,
        data: Address,
        element_size: usize,
        dims: impl ExactSizeIterator<Item = Dim>,
        group: usize,
    ) -> Address {
        let fixed = Array {
            data: data.pointer(),
            storage: Arc::as_ptr(&STORES[group % STORES.len()]).cast(),
            sublocale: HOST,
            rank: dims.len() as i64,
            element_size: element_size as i64,
            domain: 0,
            spare: ptr::null_mut(),
            map: 0,
        };
        let parts = self.0.as_mut_ptr();
        // SAFETY: each is a field of our own.
        unsafe {
            (&raw mut (*parts).prefix).write(Prefix::new());
            (&raw mut (*parts).fixed).write(fixed);
            dims.enumerate().for_each(|(place, dim)| (&raw mut (*parts).dims[place]).write(dim));
            Address::of(&raw mut (*parts).fixed)
        }
    }
}
