//! The arrays that a caller lends to a call, and those that it gets from one.

use std::ops::Range;
use std::sync::Arc;

use belfry_abi::library::{Number, Slot};
use belfry_abi::{Dim, MAX_RANK};

use crate::array::{self, Declaration, Region, Storage, list};
use crate::compiled::{Header, Label, OwnedHeader, SourceLine};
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

impl Tensor {
    /// One of the host's, in row-major order.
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

    pub fn serves_in_place(&self) -> bool {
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
        self.axes().any(|it| it.0 == 0)
            || self.data.0.is_multiple_of(size as usize)
                && self.axes().last().is_some_and(|(count, pitch)| count == 1 || pitch == size)
                && long.clone().enumerate().all(is_apart)
    }

    fn region(&self) -> Region {
        let axes = self.axes().map(|(count, pitch)| (count, pitch as isize));
        Region::with_axes(self.locale, self.data, self.element.size(), axes)
    }

    fn dims(&self) -> [Dim; MAX_RANK] {
        let size = self.element.size() as i64;
        let pitch = |it| if it + 1 == self.rank { 1 } else { self.pitches[it] / size };
        std::array::from_fn(|it| Dim { pitch: pitch(it), ..list::dim(self.shape[it] as usize) })
    }
}

/// The first of `arrays` that is on another GPU than an earlier one.
pub fn stray(arrays: &[(usize, Tensor)]) -> Option<usize> {
    let mut on_gpus = arrays.iter().filter(|it| it.1.locale != Locale::Host);
    let first = on_gpus.next()?.1.locale;
    on_gpus.find(|it| it.1.locale != first).map(|it| it.0)
}

#[derive(Default)]
pub struct Loans {
    headers: Vec<OwnedHeader>,
    has_copies: bool,
}

impl Loans {
    /// Gives each of `arrays` a header, in the slot that it names.
    pub fn lend(&mut self, arrays: &[(usize, Tensor)], slots: &mut [Slot]) {
        // Loops take arrays to be apart unless they share their storage.
        let mut stores: Vec<(Range<Address>, Locale, usize)> = Vec::new();
        for (slot, tensor) in arrays {
            tensor.locale.gpu().inspect(|&gpu| check_gpu(gpu, tensor.is_emulated));
            let (dims, size) = (&tensor.dims()[..tensor.rank], tensor.element.size());
            let header = if !tensor.serves_in_place() {
                self.has_copies = true;
                copy_of(tensor)
            } else if arrays.len() == 1 && tensor.locale == Locale::Host {
                OwnedHeader::over_storage(Storage::Borrowed, tensor.data, size, dims)
            } else {
                let bytes = extent_with_overlaps(tensor, arrays);
                match stores.iter().find(|it| it.0 == bytes && it.1 == tensor.locale) {
                    Some(&(.., first)) => self.headers[first]
                        .header()
                        .with_elements_of(size)
                        .at(tensor.data, dims)
                        .whole_view(),
                    None => {
                        stores.push((bytes.clone(), tensor.locale, self.headers.len()));
                        OwnedHeader::over_storage(
                            Storage::borrowed(tensor.locale, bytes),
                            tensor.data,
                            size,
                            dims,
                        )
                    }
                }
            };
            slots[*slot].value[0] = Address::of(header.pointer()).0 as u64;
            self.headers.push(header);
        }
    }

    pub fn has_copies(&self) -> bool {
        self.has_copies
    }

    /// Sends to a GPU what the host has stored in its arrays.
    pub fn write_back(&self) {
        self.headers.iter().for_each(|it| _ = it.header().settled_region());
    }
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
    let others =
        all.iter().map(|it| &it.1).filter(|it| it.locale == tensor.locale && it.serves_in_place());
    let widened = |bytes: Range<Address>| {
        let spans = others.clone().map(|it| it.region().span());
        let near = spans.filter(|it| it.start < bytes.end && bytes.start < it.end);
        near.fold(bytes.clone(), |all, it| all.start.min(it.start)..all.end.max(it.end))
    };
    let mut bytes = tensor.region().span();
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
    let copy = new_array(tensor.locale, tensor.element.size(), &tensor.dims()[..tensor.rank]);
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
