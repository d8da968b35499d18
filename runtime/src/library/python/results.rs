//! From the slots of a result to Python's objects.
#![allow(unsafe_code)]

use std::ffi::CStr;

use belfry_abi::library::{Kind, Number, Slot};

use super::api::{self, Object, Owned, Raw, Result};
use super::tensors::{UNVERSIONED, VERSIONED};
use super::{raise, support};
use crate::heap;
use crate::library::arrays::Returned;
use crate::library::dlpack::{self, Managed, Unversioned};
use crate::memory::Address;

const ARRAY: &CStr = c"belfry.array";

pub fn object_of(kind: &Kind, slots: &mut std::slice::Iter<Slot>) -> Result<Owned> {
    let slot = match kind {
        Kind::Nothing => return Ok(Owned::none()),
        Kind::Tuple(parts) => return Owned::tuple(parts.iter().map(|it| object_of(it, slots))),
        _ => *slots.next().expect("each leaf has one"),
    };
    match *kind {
        Kind::Number(number) => number_of(number, slot.value),
        Kind::Array { element, .. } => array_of(Returned::take(slot, element)),
        _ => {
            let start = Address(slot.value[0] as usize);
            let text = start.read(slot.value[1] as usize);
            let object =
                if *kind == Kind::String { Owned::string(text) } else { Owned::bytes(text) };
            // SAFETY: the thunk made it for us.
            unsafe { heap::free(start) };
            object
        }
    }
}

fn number_of(number: Number, [low, high]: [u64; 2]) -> Result<Owned> {
    let (unused, narrow) =
        (64 - u32::from(number.bits).min(64), |it: u64| f64::from(f32::from_bits(it as u32)));
    match (number.class, number.bits) {
        (Number::BOOL, _) => Owned::bool(low & 1 != 0),
        (Number::INT, _) => Owned::integer(((low << unused).cast_signed() >> unused).into()),
        (Number::UINT, _) => Owned::integer((low << unused >> unused).into()),
        (Number::REAL, 32) => Owned::real(narrow(low)),
        (Number::REAL, _) => Owned::real(f64::from_bits(low)),
        (_, 64) => Owned::complex(narrow(low), narrow(low >> 32)),
        _ => Owned::complex(f64::from_bits(low), f64::from_bits(high)),
    }
}

fn array_of(array: Returned) -> Result<Owned> {
    unsafe extern "C" fn destroy(capsule: Raw) {
        let array = Object::at(capsule).and_then(|it| it.as_capsule::<Returned>(ARRAY));
        // SAFETY: it was boxed below.
        drop(array.map(|it| unsafe { Box::from_raw(it) }));
    }
    let header = array.header();
    let facts = [
        Owned::integer(header.data.0 as i128),
        Owned::tuple(header.dims.iter().map(|it| Owned::integer(it.count.into()))),
        Owned::string(array.element.to_string()),
        Owned::tuple(dlpack::device_of(header.locale).map(|it| Owned::integer(it.into()))),
    ];
    let owner = Owned::capsule(Box::into_raw(Box::new(array)), ARRAY, destroy);
    support(c"adopted", [owner].into_iter().chain(facts))
}

fn array_in(owner: Object) -> Returned {
    // SAFETY: only `support.py` passes one, which holds this.
    unsafe { &*owner.as_capsule::<Returned>(ARRAY).expect("it is an array's") }.clone()
}

/// Takes an array's owner.
pub fn copy_to_host(arguments: &[Object]) -> Result<Owned> {
    let array = array_in(arguments[0]);
    array_of(api::without_lock(|| array.on_host()).map_err(raise)?)
}

/// Takes an array's owner, and whether the capsule is to have a version.
pub fn export(arguments: &[Object]) -> Result<Owned> {
    /// Whoever takes the array renames the capsule.
    unsafe extern "C" fn destroy(capsule: Raw) {
        let Some(capsule) = Object::at(capsule) else { return };
        // SAFETY: nothing else has either.
        unsafe {
            capsule
                .as_capsule::<Managed>(VERSIONED)
                .inspect(|&it| (*it).deleter.into_iter().for_each(|delete| delete(it)));
            capsule
                .as_capsule::<Unversioned>(UNVERSIONED)
                .inspect(|&it| (*it).deleter.into_iter().for_each(|delete| delete(it)));
        }
    }
    match (array_in(arguments[0]), arguments[1].is_true()) {
        (array, true) => Owned::capsule(Managed::of(array), VERSIONED, destroy),
        (array, false) => Owned::capsule(Unversioned::of(array), UNVERSIONED, destroy),
    }
}
