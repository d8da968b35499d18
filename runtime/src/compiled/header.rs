//! Array headers: a fixed part followed by one `Dim` for each dimension.

#[cfg(feature = "library")]
mod borrowed;
mod owned;
mod slice;

use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::{Arc, OnceLock};

use belfry_abi::{Array, Dim};

#[cfg(feature = "library")]
pub use self::borrowed::BorrowedHeader;
pub use self::owned::OwnedHeader;
pub use self::slice::Slice;
use super::SourceLine;
use crate::array::{Region, Slices, Storage, resizing};
use crate::heap;
use crate::memory::Address;
use crate::task::{self, Locale};

/// What lies in front of a header on the heap: the list that an array shares with its slices, if its
/// domain resizes it.
type Prefix = OnceLock<Arc<Slices>>;

/// An array or a view, as compiled code holds it.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    /// Where this was read from.
    pub address: Address,
    pub data: Address,
    /// The host, if the elements are elsewhere.
    pub locale: Locale,
    sublocale: i64,
    pub map: i64,
    pub element_size: usize,
    pub dims: &'a [Dim],
    /// Whether it holds the keys of a domain, which change only by way of the runtime.
    pub holds_keys: bool,
    storage: *const Storage,
}

impl<'a> Header<'a> {
    /// # Safety
    /// `array` is a header from [`Header::create`], or a copy of one, and is live during `'a`.
    #[inline]
    pub unsafe fn new(array: *const Array) -> Header<'a> {
        // SAFETY: the caller's promise; the dimensions follow the fixed part.
        let (fixed, dims) = unsafe {
            (&*array, std::slice::from_raw_parts(array.add(1).cast(), (*array).rank as usize))
        };
        Header {
            address: Address::of(array),
            data: Address::of(fixed.data),
            sublocale: fixed.sublocale,
            map: fixed.map,
            locale: Locale::from_sublocale(fixed.sublocale),
            element_size: fixed.element_size as usize,
            dims,
            holds_keys: fixed.domain == 0 && !fixed.spare.is_null(),
            storage: fixed.storage.cast(),
        }
    }

    /// A header on the heap for the whole of `storage`.
    pub fn create(storage: Storage, element_size: usize, dims: &[Dim]) -> *mut Array {
        Header::of_storage(storage, element_size, dims).move_to_heap()
    }

    fn of_storage(storage: Storage, element_size: usize, dims: &[Dim]) -> Header<'_> {
        let (address, data, locale) = (Address::NULL, storage.start(), storage.locale());
        let (sublocale, storage) = (locale.sublocale(), Arc::into_raw(Arc::new(storage)));
        Header {
            address,
            data,
            locale,
            sublocale,
            map: 0,
            element_size,
            dims,
            holds_keys: false,
            storage,
        }
    }

    /// A header on the heap that shares this one's storage.
    pub fn view(self, element_offset: isize, dims: &[Dim]) -> *mut Array {
        let storage = Arc::into_raw(Arc::clone(&self.owner()));
        let data = self.data.offset(element_offset.wrapping_mul(self.element_size as isize));
        Header { data, dims, storage, ..self }.move_to_heap()
    }

    /// # Safety
    /// `array` came from [`Header::create`] or [`Header::view`], and is not used again.
    pub unsafe fn free(array: *mut Array) {
        crate::leaks::forget(array);
        // SAFETY: the header owns one reference to its storage, and its own memory.
        unsafe {
            Header::new(array).await_readers();
            if (*array).domain != 0 {
                resizing::remove(Address::of(array));
                heap::free(Address::of((*array).spare));
            }
            // First, since a resize changes the storage of what is listed.
            Slice::unlist(array);
            prefix_of(array).drop_in_place();
            drop(Arc::from_raw((*array).storage.cast::<Storage>()));
            heap::free(Address::of(prefix_of(array)));
        }
    }

    /// How many bytes the allocation has.
    pub fn capacity(self) -> usize {
        self.storage().size()
    }

    pub fn with_dims(self, dims: &'a [Dim]) -> Header<'a> {
        Header { dims, ..self }
    }

    /// Gives a whole array the indices of `rows` in its first dimension.
    ///
    /// # Safety
    /// `array` is live and has room for them, and no [`Header`] of it is used afterwards.
    pub unsafe fn set_rows(array: *mut Array, rows: Dim) {
        // SAFETY: the caller's promise; the dimension follows the fixed part.
        let first = unsafe { &mut *array.add(1).cast::<Dim>() };
        *first = Dim { pitch: first.pitch, ..rows };
    }

    /// Whether nothing else refers to the elements: no view, and no reference of the program's.
    pub fn is_sole_owner(self) -> bool {
        Arc::strong_count(&self.owner()) == 1
            && !self.device_storage().is_some_and(|it| it.is_pinned())
    }

    /// Gives each of two arrays the other's elements and locale.
    ///
    /// # Safety
    /// Both are live headers on the heap, and no [`Header`] of either is used afterwards.
    pub unsafe fn exchange_elements(a: *mut Array, b: *mut Array) {
        crate::leaks::exchange_sizes(a, b);
        // SAFETY: the caller's promise; `ptr::swap` allows the two to be one.
        unsafe {
            ptr::swap(&raw mut (*a).data, &raw mut (*b).data);
            ptr::swap(&raw mut (*a).storage, &raw mut (*b).storage);
            ptr::swap(&raw mut (*a).sublocale, &raw mut (*b).sublocale);
        }
    }

    /// Gives `array` the elements and dimensions of `new`, which it frees.
    ///
    /// # Safety
    /// As for [`Header::exchange_elements`], and the two have one rank.
    pub unsafe fn replace(array: *mut Array, new: *mut Array) {
        // SAFETY: the caller's promise; the dimensions follow the fixed part.
        unsafe {
            Header::exchange_elements(array, new);
            ptr::copy(new.add(1).cast::<Dim>(), array.add(1).cast(), (*array).rank as usize);
            Header::free(new);
        }
    }

    pub fn storage(self) -> &'a Storage {
        // SAFETY: the header keeps its storage alive.
        unsafe { &*self.storage }
    }

    /// To be called before it changes, in case a kernel is reading it in place.
    pub fn await_readers(self) {
        if self.holds_keys && heap::is_unified() {
            task::wait();
        }
    }

    pub fn has_fluff(self) -> bool {
        matches!(self.storage(), Storage::Distributed(it) if it.map.has_fluff())
    }

    /// Whether its elements are the host's, and yet in reach of kernels.
    pub fn is_unified(self) -> bool {
        matches!(self.storage(), Storage::Host(storage) if storage.memory.is_unified())
    }

    /// The storage, if the elements are in a GPU's memory.
    #[inline]
    pub fn device_storage(self) -> Option<&'a crate::array::DeviceStorage> {
        self.locale.gpu().and_then(|_| self.storage().on_device())
    }

    /// Stops the program if this is a slice that a resize has put out of bounds.
    #[inline]
    pub fn require_elements(self, line: SourceLine) {
        if let Storage::Lost(resize) = **self.owner() {
            let message = format_args!(
                "halt reached - array slice out of bounds, since its array was resized at {resize}"
            );
            task::fail(line.present().unwrap_or(resize), message);
        }
    }

    pub fn has_shape_of(self, other: Header) -> bool {
        self.dims.iter().map(|dim| dim.count).eq(other.dims.iter().map(|dim| dim.count))
    }

    pub fn region(self) -> Region {
        Region::new(self.locale, self.data, self.element_size, self.dims)
    }

    fn owner(self) -> ManuallyDrop<Arc<Storage>> {
        // SAFETY: `storage` came from `Arc::into_raw`, and this header keeps it alive.
        ManuallyDrop::new(unsafe { Arc::from_raw(self.storage) })
    }

    fn move_to_heap(self) -> *mut Array {
        let size = size_of::<Prefix>() + size_of::<Array>() + size_of_val(self.dims);
        let prefix = heap::allocate(SourceLine::NONE, size).pointer().cast::<Prefix>();
        let array = prefix.wrapping_add(1).cast::<Array>();
        let fixed = Array {
            data: self.data.pointer(),
            storage: self.storage.cast(),
            sublocale: self.sublocale,
            rank: self.dims.len() as i64,
            element_size: self.element_size as i64,
            domain: 0,
            spare: ptr::null_mut(),
            map: self.map,
        };
        // SAFETY: the allocation has room for all three parts.
        unsafe {
            prefix.write(Prefix::new());
            array.write(fixed);
            ptr::copy_nonoverlapping(self.dims.as_ptr(), array.add(1).cast(), self.dims.len());
        }
        array
    }
}

fn prefix_of(array: *const Array) -> *mut Prefix {
    array.cast::<Prefix>().cast_mut().wrapping_sub(1)
}
