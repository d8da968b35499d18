//! The arrays that a caller lends to a call, and those that it gets from one.

use std::ops::Range;
use std::sync::Arc;

use belfry_abi::library::{Number, Slot};
use belfry_abi::{Dim, MAX_RANK};
use smallvec::SmallVec;

use crate::array::{self, Declaration, Region, Storage, list};
use crate::compiled::{BorrowedHeader, Header, Label, OwnedHeader, SourceLine};
use crate::distribution::Handling;
use crate::memory::Address;
use crate::task::call::Failure;
use crate::task::{self, Locale};
use crate::{gpu, output};

const LINE: SourceLine = SourceLine::NONE;

/// A caller's array.
#[derive(Clone, Copy)]
pub struct Tensor {
    pub data: Address,
    pub locale: Locale,
    pub is_emulated: bool,
    pub element: Number,
    pub rank: usize,
    pub shape: [i64; MAX_RANK],
    /// In bytes.
    pub pitches: [i64; MAX_RANK],
    pub is_writable: bool,
}

/// A figure for each of so many dimensions, or none if `start` is null.
///
/// # Safety
/// They are live.
#[allow(unsafe_code)]
pub unsafe fn figures<'a>(start: *const i64, rank: usize) -> &'a [i64] {
    // SAFETY: the caller's promise.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, rank) } }
}

impl Tensor {
    /// One of the host's, in row-major order.
    #[inline]
    pub fn new(data: Address, element: Number, counts: &[i64], is_writable: bool) -> Tensor {
        let (mut shape, mut pitches, mut pitch) =
            ([0; MAX_RANK], [0; MAX_RANK], element.size() as i64);
        for (dimension, &count) in counts.iter().enumerate().rev() {
            (shape[dimension], pitches[dimension]) = (count, pitch);
            pitch = pitch.wrapping_mul(count);
        }
        let (locale, rank) = (Locale::Host, counts.len());
        Tensor { data, locale, is_emulated: false, element, rank, shape, pitches, is_writable }
    }

    /// Whether it can be the argument for such a parameter, or else what to say after that one's name.
    #[inline]
    pub fn check(&self, element: Number, rank: usize, is_changed: bool) -> Result<(), String> {
        if self.element != element {
            Err(format!("must have elements of {element}, not of {}", self.element))
        } else if self.rank != rank {
            Err(format!(
                "must have {rank} dimension{}, not {}",
                if rank == 1 { "" } else { "s" },
                self.rank
            ))
        } else if is_changed && !self.is_writable {
            Err("is read-only, and the procedure changes it".to_owned())
        } else if is_changed && !self.serves_in_place() {
            Err("is changed in place, so its elements must be aligned and apart, and next to each other along \
                 its last dimension; pass a contiguous array"
                .to_owned())
        } else {
            Ok(())
        }
    }

    fn axes(&self) -> impl Iterator<Item = (i64, i64)> + Clone + '_ {
        self.shape[..self.rank].iter().copied().zip(self.pitches)
    }

    #[inline]
    pub fn serves_in_place(&self) -> bool {
        let size = self.element.size() as i64;
        let row_major = |pitch, place: usize| {
            (self.pitches[place] == pitch).then(|| pitch.wrapping_mul(self.shape[place]))
        };
        let is_aligned = self.data.0 & (size as usize).wrapping_sub(1) == 0;
        is_aligned
            && ((0..self.rank).rev().try_fold(size, row_major).is_some() || self.has_rows_apart())
            || self.is_empty()
    }

    fn has_rows_apart(&self) -> bool {
        let (size, long) = (self.element.size() as i64, self.axes().filter(|it| it.0 > 1));
        // Each step must clear all that the shorter steps span.
        let is_apart = |(place, (_, pitch)): (usize, (i64, i64))| {
            let inner = long
                .clone()
                .enumerate()
                .filter(|&(other, it)| other != place && it.1.abs() <= pitch.abs());
            pitch % size == 0
                && pitch.abs() >= size + inner.map(|(_, it)| (it.0 - 1) * it.1.abs()).sum::<i64>()
        };
        self.axes().last().is_some_and(|(count, pitch)| count == 1 || pitch == size)
            && long.clone().enumerate().all(is_apart)
    }

    fn region(&self) -> Region {
        let axes = self.axes().map(|(count, pitch)| (count, pitch as isize));
        Region::with_axes(self.locale, self.data, self.element.size(), axes)
    }

    fn bytes(&self) -> Range<Address> {
        let reaches = self.axes().map(|(count, pitch)| ((count - 1) * pitch) as isize);
        let (below, above) = reaches.fold((0, self.element.size() as isize), |sum, it| {
            (sum.0 + it.min(0), sum.1 + it.max(0))
        });
        if self.is_empty() {
            self.data..self.data
        } else {
            self.data.offset(below)..self.data.offset(above)
        }
    }

    fn is_empty(&self) -> bool {
        self.shape[..self.rank].contains(&0)
    }

    fn may_share(&self, other: &Tensor) -> bool {
        self.locale == other.locale && self.serves_in_place()
    }

    #[inline]
    fn dims(&self) -> impl ExactSizeIterator<Item = Dim> {
        let pitch = |it| {
            if it + 1 == self.rank { 1 } else { self.pitches[it] >> self.element.size().ilog2() }
        };
        (0..self.rank).map(move |it| Dim { pitch: pitch(it), ..list::dim(self.shape[it] as usize) })
    }
}

/// The first of `arrays` that is on another GPU than an earlier one.
pub fn stray(arrays: &[(usize, Tensor)]) -> Option<usize> {
    let mut on_gpus = arrays.iter().filter(|it| it.1.locale != Locale::Host);
    let first = on_gpus.next()?.1.locale;
    on_gpus.find(|it| it.1.locale != first).map(|it| it.0)
}

/// Most calls have few arrays, and allocate nothing for them.
pub type Few<T> = SmallVec<[T; 3]>;

#[derive(Default)]
pub struct Loans {
    on_host: Few<BorrowedHeader>,
    /// Those on a GPU, and copies. Each comes after the place of its array.
    owned: Vec<(usize, OwnedHeader)>,
}

impl Loans {
    /// Gives each of `arrays` a header, in the slot that it names.
    pub fn lend(&mut self, arrays: &[(usize, Tensor)], slots: &mut [Slot]) {
        self.on_host.reserve(arrays.len());
        for (place, (slot, tensor)) in arrays.iter().enumerate() {
            tensor.locale.gpu().inspect(|&gpu| check_gpu(gpu, tensor.is_emulated));
            if !tensor.serves_in_place() {
                self.owned.push((place, copy_of(tensor)));
                continue;
            }
            // Loops take arrays to be apart unless they share their storage.
            let (size, extent) = (tensor.element.size(), || extent_with_overlaps(tensor, arrays));
            let shares = |bytes: &Range<Address>, other: &Tensor| {
                other.may_share(tensor) && meet(bytes, &other.bytes())
            };
            let bytes = (place > 0).then(extent);
            let first =
                bytes.and_then(|bytes| arrays[..place].iter().position(|it| shares(&bytes, &it.1)));
            if tensor.locale == Locale::Host {
                self.on_host.push(BorrowedHeader::BLANK);
                let room = self.on_host.last_mut().expect("it has been added");
                slots[*slot].value[0] =
                    room.fill(tensor.data, size, tensor.dims(), first.unwrap_or(place)).0 as u64;
                continue;
            }
            let dims = &Vec::from_iter(tensor.dims());
            let header = match self.owned.iter().find(|it| Some(it.0) == first) {
                Some((_, first)) => {
                    first.header().with_elements_of(size).at(tensor.data, dims).whole_view()
                }
                None => OwnedHeader::over_storage(
                    Storage::borrowed(tensor.locale, extent()),
                    tensor.data,
                    size,
                    dims,
                ),
            };
            self.owned.push((place, header));
        }
        for (place, header) in &self.owned {
            slots[arrays[*place].0].value[0] = header.pointer().addr() as u64;
        }
    }

    /// Sends to a GPU what the host has stored in its arrays.
    pub fn write_back(&self) {
        self.owned.iter().for_each(|it| _ = it.1.header().settled_region());
    }
}

impl Drop for Loans {
    fn drop(&mut self) {
        if !self.owned.is_empty() {
            _ = super::run_quietly(Locale::Host, None, || self.owned.clear());
        }
    }
}

fn meet(one: &Range<Address>, other: &Range<Address>) -> bool {
    one.start < other.end && other.start < one.end
}

fn check_gpu(gpu: usize, is_emulated: bool) {
    if gpu >= gpu::count() || gpu::is_emulated(gpu) != is_emulated {
        let advice = "run 'belfry doctor', and compile it again on this machine";
        output::fail(
            "",
            format_args!("an argument is on GPU {gpu}, which this library cannot use; {advice}"),
        );
    }
}

/// The bytes of `tensor`, and of all that overlap it at any remove.
fn extent_with_overlaps(tensor: &Tensor, all: &[(usize, Tensor)]) -> Range<Address> {
    let spans = all.iter().filter(|it| it.1.may_share(tensor)).map(|it| it.1.bytes());
    let widened = |bytes: Range<Address>| {
        let near = spans.clone().filter(|it| meet(it, &bytes));
        near.fold(bytes.clone(), |all, it| all.start.min(it.start)..all.end.max(it.end))
    };
    let mut bytes = tensor.bytes();
    while let Some(wider) = Some(widened(bytes.clone())).filter(|it| *it != bytes) {
        bytes = wider;
    }
    bytes
}

fn new_array(locale: Locale, element_size: usize, dims: &[Dim]) -> OwnedHeader {
    let new = Declaration {
        line: LINE,
        name: Label::NONE,
        element_size,
        dims,
        is_zeroed: false,
        is_unified: false,
    };
    OwnedHeader::adopt(task::visit(locale, || array::create(&new)))
}

fn copy_of(tensor: &Tensor) -> OwnedHeader {
    let copy = new_array(tensor.locale, tensor.element.size(), &Vec::from_iter(tensor.dims()));
    array::transfer(LINE, copy.header().region(), tensor.region());
    copy
}

/// The elements of an array that a call has returned. Any thread may drop it, at any time.
#[derive(Clone)]
pub struct Returned {
    view: Arc<Kept>,
    pub element: Number,
}

struct Kept(Option<OwnedHeader>);

impl Returned {
    /// Takes the view in `slot`.
    pub fn take(slot: Slot, element: Number) -> Returned {
        let view = OwnedHeader::adopt(Address(slot.value[0] as usize).pointer().cast());
        Returned { view: Arc::new(Kept(Some(view))), element }
    }

    pub fn header(&self) -> Header<'_> {
        self.view.0.as_ref().expect("it has not been dropped").header()
    }

    pub fn on_host(&self) -> Result<Returned, Failure> {
        let (own, element) = (self.header(), self.element);
        if own.locale == Locale::Host {
            return Ok(self.clone());
        }
        super::run_quietly(Locale::Host, None, || {
            let copy = new_array(Locale::Host, own.element_size, own.dims);
            own.locale
                .gpu()
                .inspect(|&gpu| task::with_stream(gpu, LINE, |it| it.wait_for_c_code()));
            array::copy(LINE, copy.header(), own, Handling::Bits);
            Returned { view: Arc::new(Kept(Some(copy))), element }
        })
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        let mut view = std::mem::ManuallyDrop::new(self.0.take());
        let gpu = view.as_ref().and_then(|it| it.header().locale.gpu());
        _ = super::run_quietly(Locale::Host, None, || {
            // The caller's own kernels may still be using it.
            gpu.inspect(|&gpu| task::with_stream(gpu, LINE, |it| it.wait_for_c_code()));
            drop(view.take());
        });
    }
}
