//! How Python's objects lend their elements: as a buffer, by DLPack's table of functions, or by `__dlpack__`.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::ptr;
use std::sync::{LazyLock, OnceLock};

use belfry_abi::MAX_RANK;
use belfry_abi::library::Number;

use super::api::{self, Buffer, Object, Owned};
use super::support;
use crate::library::arrays::{Tensor, figures};
use crate::library::dlpack::{self, Exchange, Managed, Unversioned};
use crate::memory::Address;

pub const VERSIONED: &CStr = c"dltensor_versioned";
pub const UNVERSIONED: &CStr = c"dltensor";

pub struct Lent {
    pub tensor: Tensor,
    /// One on which the caller may have work for it, unless ours follow that anyway.
    pub stream: Option<Address>,
    _keeper: Keeper,
}

#[allow(dead_code, reason = "they are only dropped")]
enum Keeper {
    Buffer(Box<Buffer>),
    Managed(Exported),
    Capsule(Owned),
}

struct Exported(*mut Managed);

impl Drop for Exported {
    fn drop(&mut self) {
        // SAFETY: it is ours to delete.
        unsafe { (*self.0).deleter.inspect(|delete| delete(self.0)) };
    }
}

/// An error is what to say after the argument's name.
pub fn borrow(object: Object) -> Result<Lent, String> {
    if object.class().as_type_name() == c"numpy.ndarray" {
        _ = NUMPY_ARRAY.set(object.class());
    }
    match object.as_buffer() {
        Some(buffer) => of_buffer(buffer),
        None => exchanged(object).map_or_else(|| by_method(object), Ok),
    }
}

/// How NumPy's C interface has its arrays and their types start.
#[repr(C)]
struct NumpyArray {
    _object: [usize; 2],
    data: *mut u8,
    rank: i32,
    shape: *const i64,
    strides: *const i64,
    _base: usize,
    element: &'static NumpyType,
    flags: i32,
}

#[repr(C)]
struct NumpyType {
    _object: [usize; 3],
    _kind: u8,
    code: u8,
    byte_order: u8,
}

/// It is known once one has lent a buffer.
static NUMPY_ARRAY: OnceLock<Object> = OnceLock::new();

/// An ordinary array of NumPy's, whose buffer would take as long as the rest of a call.
#[inline]
pub fn of_numpy(object: Object) -> Option<Tensor> {
    const WRITABLE: i32 = 0x400;
    (NUMPY_ARRAY.get() == Some(&object.class())).then_some(())?;
    // SAFETY: it is of that type.
    let array = unsafe { &*object.raw().cast::<NumpyArray>() };
    let (class, bits) = match array.element.code {
        b'd' => (Number::REAL, 64),
        b'f' => (Number::REAL, 32),
        b'l' | b'q' => (Number::INT, 64),
        b'i' => (Number::INT, 32),
        _ => return None,
    };
    let rank = Some(array.rank as usize)
        .filter(|it| (1..=MAX_RANK).contains(it) && array.element.byte_order != b'>')?;
    // SAFETY: it has one of each for each dimension.
    let [shape, strides] = unsafe { [figures(array.shape, rank), figures(array.strides, rank)] };
    let mut tensor = Tensor::new(
        Address::of(array.data),
        Number { class, bits },
        shape,
        array.flags & WRITABLE != 0,
    );
    tensor.pitches.iter_mut().zip(strides).for_each(|(pitch, &stride)| *pitch = stride);
    Some(tensor)
}

fn of_buffer(buffer: Box<Buffer>) -> Result<Lent, String> {
    let rank =
        Some(buffer.rank as usize).filter(|&it| it <= MAX_RANK).ok_or("has too many dimensions")?;
    // SAFETY: the buffer has these.
    let [shape, strides] = unsafe { [figures(buffer.shape, rank), figures(buffer.strides, rank)] };
    // SAFETY: as above.
    let format = unsafe { buffer.format.as_ref().map_or(c"B", |it| CStr::from_ptr(it)) }.to_bytes();
    let class = match format
        .strip_prefix(b"<")
        .or(format.strip_prefix(b"="))
        .or(format.strip_prefix(b"@"))
        .unwrap_or(format)
    {
        b"d" | b"f" | b"e" => Number::REAL,
        b"b" | b"h" | b"i" | b"l" | b"q" | b"n" => Number::INT,
        b"B" | b"H" | b"I" | b"L" | b"Q" | b"N" => Number::UINT,
        b"Zd" | b"Zf" => Number::COMPLEX,
        b"?" => Number::BOOL,
        [b'>' | b'!', ..] => {
            return Err("is big-endian; convert it to this machine's byte order".to_owned());
        }
        _ => u8::MAX,
    };
    let element = Number { class, bits: (8 * buffer.element_size) as u8 };
    let mut tensor =
        Tensor::new(Address::of(buffer.data), element, shape, buffer.is_read_only == 0);
    tensor.pitches.iter_mut().zip(strides).for_each(|(pitch, &stride)| *pitch = stride);
    Ok(Lent { tensor, stream: None, _keeper: Keeper::Buffer(buffer) })
}

/// `None` also for what only `__dlpack__` checks: a gradient, or a conjugate that has not been computed.
fn exchanged(object: Object) -> Option<Lent> {
    static NAMES: LazyLock<Option<[Object; 2]>> = LazyLock::new(|| {
        let name = |text| Owned::string(text).ok().map(Owned::leak);
        Some([name("__dlpack_c_exchange_api__")?, name("requires_grad")?])
    });
    let [table, gradient] = (*NAMES)?;
    let table =
        object.class().get_if_there(table)?.as_capsule::<Exchange>(c"dlpack_exchange_api")?;
    // SAFETY: the table lasts as long as the process, and what it exports until that is deleted.
    unsafe {
        let (table, mut managed, mut stream) = (&*table, ptr::null_mut(), ptr::null_mut());
        if table.version[0] != dlpack::VERSION[0]
            || object.get_if_there(gradient).is_some_and(|it| it.is_true())
        {
            return None;
        }
        let succeeds =
            |status| (status == 0).then_some(()).or_else(|| (api::forget_exception(), None).1);
        succeeds((table.export)(object.raw(), &mut managed))?;
        let (keeper, Managed { description, flags, .. }) = (Exported(managed), &*managed);
        let tensor = description.tensor(flags & dlpack::READ_ONLY == 0).ok();
        let tensor =
            tensor.filter(|it| it.element.class != Number::COMPLEX && it.serves_in_place())?;
        if let [dlpack::CUDA, gpu] = description.device {
            succeeds((table.current_stream)(dlpack::CUDA, gpu, &mut stream))?;
        }
        let stream = (!stream.is_null()).then(|| Address::of(stream));
        Some(Lent { tensor, stream, _keeper: Keeper::Managed(keeper) })
    }
}

fn by_method(object: Object) -> Result<Lent, String> {
    let answer =
        support(c"exported", [Ok(object.share())]).inspect_err(|_| api::forget_exception());
    let answer = answer.map_err(|_| "cannot be lent")?;
    let Some((capsule, is_writable)) =
        answer.as_tuple().and_then(|mut it| it.next().zip(it.next()))
    else {
        return Err(String::from_utf8_lossy(answer.as_string().unwrap_or_default()).into_owned());
    };
    // SAFETY: a capsule of either name holds that structure, and deletes it in the end.
    let tensor = unsafe {
        match (
            capsule.as_capsule::<Managed>(VERSIONED),
            capsule.as_capsule::<Unversioned>(UNVERSIONED),
        ) {
            (Some(it), _) if (*it).version[0] == dlpack::VERSION[0] => (*it)
                .description
                .tensor(is_writable.is_true() && (*it).flags & dlpack::READ_ONLY == 0),
            (_, Some(it)) => (*it).description.tensor(is_writable.is_true()),
            _ => Err("has a version of DLPack other than 1".to_owned()),
        }
    };
    Ok(Lent { tensor: tensor?, stream: None, _keeper: Keeper::Capsule(capsule.share()) })
}
