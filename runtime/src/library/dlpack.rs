//! DLPack, by which arrays pass between libraries. These are its structures, as of version 1.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr;

use belfry_abi::MAX_RANK;
use belfry_abi::library::Number;

use super::arrays::{Returned, Tensor, figures};
use crate::gpu;
use crate::memory::Address;
use crate::task::Locale;

pub const VERSION: [u32; 2] = [1, 0];
pub const READ_ONLY: u64 = 1;

const CPU: i32 = 1;
pub const CUDA: i32 = 2;
const PINNED: i32 = 3;
/// The format leaves this one to its users.
const EMULATED: i32 = 12;
const MANAGED: i32 = 13;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Description {
    data: *mut u8,
    pub device: [i32; 2],
    rank: i32,
    element: Number,
    lanes: u16,
    shape: *const i64,
    /// In elements, or null for row-major order.
    strides: *const i64,
    offset: u64,
}

#[repr(C)]
pub struct Managed {
    pub version: [u32; 2],
    context: *mut c_void,
    pub deleter: Option<unsafe extern "C" fn(*mut Managed)>,
    pub flags: u64,
    pub description: Description,
}

/// What came before version 1.
#[repr(C)]
pub struct Unversioned {
    pub description: Description,
    context: *mut c_void,
    pub deleter: Option<unsafe extern "C" fn(*mut Unversioned)>,
}

/// The functions that a type of Python's may offer, which spare a call of `__dlpack__`.
#[repr(C)]
pub struct Exchange {
    pub version: [u32; 2],
    _unused: [*const c_void; 2],
    pub export: unsafe extern "C" fn(object: *mut c_void, exported: &mut *mut Managed) -> i32,
    _also_unused: [*const c_void; 2],
    pub current_stream: unsafe extern "C" fn(kind: i32, number: i32, stream: &mut *mut u8) -> i32,
}

impl Description {
    /// # Safety
    /// Its shape and strides are live.
    pub unsafe fn tensor(&self, is_writable: bool) -> Result<Tensor, String> {
        let locale = match self.device {
            [CPU | PINNED, _] => Locale::Host,
            [CUDA | MANAGED | EMULATED, gpu] if gpu >= 0 => Locale::Gpu(gpu as usize),
            _ => return Err("is on a device that is not an NVIDIA GPU".to_owned()),
        };
        let rank = usize::try_from(self.rank).ok().filter(|&it| it <= MAX_RANK && self.lanes == 1);
        let rank = rank.ok_or("has too many dimensions, or elements that are vectors")?;
        // SAFETY: the caller's promise.
        let [shape, strides] = unsafe { [figures(self.shape, rank), figures(self.strides, rank)] };
        let data = Address::of(self.data) + self.offset as usize;
        let mut tensor = Tensor::new(data, self.element, shape, is_writable);
        for (pitch, stride) in tensor.pitches.iter_mut().zip(strides) {
            *pitch = stride * self.element.size() as i64;
        }
        Ok(Tensor { locale, is_emulated: self.device[0] == EMULATED, ..tensor })
    }
}

/// It keeps the array until its deleter is called.
#[repr(C)]
struct Exported<T> {
    managed: T,
    _kept: Box<(Returned, [[i64; MAX_RANK]; 2])>,
}

pub fn device_of(locale: Locale) -> [i32; 2] {
    locale
        .gpu()
        .map_or([CPU, 0], |gpu| [if gpu::is_emulated(gpu) { EMULATED } else { CUDA }, gpu as i32])
}

fn export<T>(
    array: Returned,
    wrap: impl FnOnce(Description, unsafe extern "C" fn(*mut T)) -> T,
) -> *mut T {
    unsafe extern "C" fn delete<T>(managed: *mut T) {
        // SAFETY: it is the first field of what `export` has boxed.
        drop(unsafe { Box::from_raw(managed.cast::<Exported<T>>()) });
    }
    let mut kept = Box::new((array, [[0; MAX_RANK]; 2]));
    let (array, [shape, strides]) = &mut *kept;
    let header = array.header();
    for (place, dim) in header.dims.iter().enumerate() {
        (shape[place], strides[place]) = (dim.count, dim.pitch);
    }
    let description = Description {
        data: header.data.pointer(),
        device: device_of(header.locale),
        rank: header.dims.len() as i32,
        element: array.element,
        lanes: 1,
        shape: shape.as_ptr(),
        strides: strides.as_ptr(),
        offset: 0,
    };
    Box::into_raw(Box::new(Exported { managed: wrap(description, delete::<T>), _kept: kept }))
        .cast()
}

impl Managed {
    pub fn of(array: Returned) -> *mut Managed {
        let context = ptr::null_mut();
        export(array, |description, it| Managed {
            version: VERSION,
            context,
            deleter: Some(it),
            flags: 0,
            description,
        })
    }
}

impl Unversioned {
    pub fn of(array: Returned) -> *mut Unversioned {
        export(array, |description, it| Unversioned {
            description,
            context: ptr::null_mut(),
            deleter: Some(it),
        })
    }
}
