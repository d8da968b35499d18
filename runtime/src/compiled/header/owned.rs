//! Headers that the runtime makes for itself.

use std::sync::Arc;

use belfry_abi::{Array, Dim, ELSEWHERE, Span};

use super::Header;
use crate::array::{Region, Storage};
use crate::memory::Address;

pub struct OwnedHeader(Address);

impl OwnedHeader {
    /// One that stands for elements which are elsewhere.
    pub fn new(storage: Storage, data: Address, element_size: usize, dims: &[Dim]) -> OwnedHeader {
        let sublocale = match storage {
            Storage::Remote { locale, .. } => ELSEWHERE - 1 - locale.sublocale(),
            _ => ELSEWHERE,
        };
        OwnedHeader::adopt(
            Header { data, sublocale, ..Header::of_storage(storage, element_size, dims) }
                .move_to_heap(),
        )
    }

    /// One for elements at `data`, which lie in `storage`.
    #[cfg(feature = "library")]
    pub fn over_storage(
        storage: Storage,
        data: Address,
        element_size: usize,
        dims: &[Dim],
    ) -> OwnedHeader {
        OwnedHeader::adopt(
            Header { data, ..Header::of_storage(storage, element_size, dims) }.move_to_heap(),
        )
    }

    /// `array` is new, and nothing else frees it.
    pub fn adopt(array: *mut Array) -> OwnedHeader {
        OwnedHeader(Address::of(array))
    }

    pub fn release(self) -> *mut Array {
        std::mem::ManuallyDrop::new(self).pointer()
    }

    pub fn pointer(&self) -> *mut Array {
        self.0.pointer().cast()
    }

    pub fn header(&self) -> Header<'_> {
        // SAFETY: it is live until this is dropped.
        unsafe { Header::new(self.pointer()) }
    }

    pub fn with_map(self, map: i64) -> OwnedHeader {
        // SAFETY: it is live, and nothing has borrowed it.
        unsafe { (*self.pointer()).map = map };
        self
    }
}

impl Drop for OwnedHeader {
    fn drop(&mut self) {
        // SAFETY: it is ours. A stand-in only repeats these of its original.
        unsafe {
            ((*self.pointer()).domain, (*self.pointer()).spare) = (0, std::ptr::null_mut());
            Header::free(self.pointer());
        }
    }
}

impl<'a> Header<'a> {
    /// That of an array that is being copied to or from.
    pub fn of_site(address: Address) -> Header<'a> {
        // SAFETY: the task that asks for the copy keeps the array alive.
        unsafe { Header::new(address.pointer().cast()) }
    }

    pub fn is_elsewhere(self) -> bool {
        self.sublocale <= ELSEWHERE
    }

    /// The same storage, seen otherwise.
    pub fn at<'b>(self, data: Address, dims: &'b [Dim]) -> Header<'b> {
        let Header { address, locale, sublocale, map, element_size, holds_keys, storage, .. } =
            self;
        Header { address, data, locale, sublocale, map, element_size, dims, holds_keys, storage }
    }

    #[cfg(feature = "library")]
    pub fn with_elements_of(self, element_size: usize) -> Self {
        Header { element_size, ..self }
    }

    pub fn whole_view(self) -> OwnedHeader {
        OwnedHeader::adopt(self.view(0, self.dims))
    }

    /// A view of the elements at `positions`, indexed from 0.
    pub fn part(self, positions: &[Span]) -> OwnedHeader {
        let each = || self.dims.iter().zip(positions);
        let dims = Vec::from_iter(each().map(|(dim, it)| from_zero(it.count, dim.pitch * it.step)));
        OwnedHeader::adopt(
            self.view(each().map(|(dim, it)| dim.pitch * it.first).sum::<i64>() as isize, &dims),
        )
    }

    /// The same for a `region` of its storage.
    pub fn over(self, region: &Region) -> OwnedHeader {
        let dims = Vec::from_iter(region.axes().iter().map(|it| {
            from_zero(it.count as i64, (it.pitch / region.width.max(1) as isize) as i64)
        }));
        self.at(region.start, &dims).whole_view()
    }

    /// Its region, once that has whatever the host has written to its mirror.
    pub fn settled_region(self) -> Region {
        self.device_storage().inspect(|it| it.before_device_access());
        self.region()
    }

    /// It errs towards true.
    pub fn shares_elements_with(self, other: Header) -> bool {
        match (self.storage(), other.storage()) {
            (Storage::Distributed(one), Storage::Distributed(other)) => {
                one.description.number == other.description.number
            }
            (Storage::Remote { .. }, Storage::Remote { .. }) => {
                self.region().overlaps(&other.region())
            }
            _ => Arc::ptr_eq(&self.owner(), &other.owner()),
        }
    }
}

fn from_zero(count: i64, pitch: i64) -> Dim {
    Dim { first: 0, step: 1, count, low: 0, high: count - 1, pitch }
}
