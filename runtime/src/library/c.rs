//! What the C that is generated for a library calls, and the procedures that `chpl`'s libraries have.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::Mutex;
use std::{ptr, slice};

use belfry_abi::library::{Export, Kind, Slot};

use super::INTERFACE;
use super::arrays::{self, Returned};
use super::dlpack::{Description, Managed};
use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::{self, Address};
use crate::system::ERROR_STATUS;
use crate::task::call::Failure;
use crate::{heap, output};

/// What a call returns, as the header names them.
const HALTED: i32 = 1;
const THROWN: i32 = 2;
const REFUSED: i32 = 3;
const EXITED: i32 = 4;

/// The arrays that C knows only by their elements, each with the address of its [`Returned`].
static EXTERNAL: Mutex<BTreeMap<Address, Address>> = Mutex::new(BTreeMap::new());

#[unsafe(no_mangle)]
pub unsafe extern "C" fn chpl_library_init(count: i32, arguments: *const *const c_char) {
    // SAFETY: they are as those of `main`.
    let each = |place| unsafe { CStr::from_ptr(*arguments.add(place)) }.to_bytes().to_vec();
    super::start(|| (0..count.max(0) as usize).map(each).collect()).unwrap_or_else(|it| stop(it));
}

#[unsafe(no_mangle)]
pub extern "C" fn chpl_library_finalize() {
    super::finish().unwrap_or_else(|it| stop(it));
}

/// Calls the export with this `number`. Among the `arguments` an array is the address of DLPack's description.
/// Among the `results` it becomes a managed one, or if that slot `is_given`, the address and the number of its
/// elements. Without a place for the `message`, a failure ends the process.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_library_call(
    number: usize,
    arguments: *mut Slot,
    results: *mut Slot,
    message: Option<&mut *const c_char>,
) -> i32 {
    thread_local!(static LATEST: RefCell<CString> = RefCell::default());
    let export = &INTERFACE.exports[number];
    let counts = [
        export.parameters.iter().map(|it| it.kind.leaves().len()).sum(),
        export.result.leaves().len(),
    ];
    // SAFETY: there is one for each leaf.
    let (arguments, results) = unsafe {
        (
            slice::from_raw_parts_mut(arguments, counts[0]),
            slice::from_raw_parts_mut(results, counts[1]),
        )
    };
    // SAFETY: the caller's promise.
    let outcome = match unsafe { arrays_among(export, arguments) } {
        Ok(arrays) => super::call(number, arguments, &arrays, results)
            .and_then(|()| hand_over(export, results))
            .map_err(|it| (status_of(&it), it)),
        Err(text) => Err((REFUSED, Failure::Halt(format!("error: {}(): {text}\n", export.name)))),
    };
    let Err((status, failure)) = outcome else { return 0 };
    let Some(message) = message else { stop(failure) };
    let text = match failure {
        Failure::Halt(text) | Failure::Thrown(text) => text.trim_end().replace('\0', " "),
        Failure::Exit(status) => format!("exit({status})"),
    };
    LATEST.set(CString::new(text).unwrap_or_default());
    *message = LATEST.with_borrow(|it| it.as_ptr());
    status
}

/// The `freer` of an array that has been returned.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_library_free(elements: *mut c_void) {
    let array = lock(&EXTERNAL).remove(&Address::of(elements));
    // SAFETY: `hand_over` has boxed it.
    drop(array.map(|it| unsafe { Box::from_raw(it.pointer().cast::<Returned>()) }));
}

/// # Safety
/// The slot of each array holds null or the address of a description.
unsafe fn arrays_among(
    export: &Export,
    slots: &[Slot],
) -> Result<Vec<(usize, arrays::Tensor)>, String> {
    let leaves = export
        .parameters
        .iter()
        .flat_map(|it| it.kind.leaves().into_iter().map(move |leaf| (it, leaf)));
    let mut arrays = Vec::new();
    for (slot, (parameter, leaf)) in leaves.enumerate() {
        let &Kind::Array { element, rank } = leaf else { continue };
        // SAFETY: the caller's promise.
        let tensor = unsafe {
            (slots[slot].value[0] as *const Description).as_ref().map(|it| it.tensor(true))
        };
        let tensor = tensor.unwrap_or(Err("is null".to_owned()));
        let tensor =
            tensor.and_then(|it| it.check(element, rank, parameter.is_changed).map(|()| it));
        arrays
            .push((slot, tensor.map_err(|text| format!("argument '{}' {text}", parameter.name))?));
    }
    arrays::stray(&arrays)
        .map_or(Ok(arrays), |_| Err("its arrays are on different GPUs".to_owned()))
}

fn hand_over(export: &Export, results: &mut [Slot]) -> Result<(), Failure> {
    for (leaf, slot) in export.result.leaves().into_iter().zip(results) {
        match *leaf {
            Kind::Array { element, .. } if slot.is_given != 0 => {
                let array = Returned::take(*slot, element).on_host()?;
                let (data, count) = (array.header().data, array.header().dims[0].count);
                slot.value = [data.0 as u64, count as u64];
                lock(&EXTERNAL).insert(data, Address::of(Box::into_raw(Box::new(array))));
            }
            Kind::Array { element, .. } => {
                slot.value[0] = Managed::of(Returned::take(*slot, element)).addr() as u64
            }
            Kind::String | Kind::Bytes => {
                let (own, size) = (Address(slot.value[0] as usize), slot.value[1] as usize + 1);
                let copy = memory::allocate(SourceLine::NONE, size);
                // SAFETY: both have that many bytes, the last of which is a NUL. The thunk made `own` for us.
                unsafe {
                    ptr::copy_nonoverlapping(own.pointer(), copy, size);
                    heap::free(own);
                }
                slot.value[0] = copy.addr() as u64;
            }
            _ => {}
        }
    }
    Ok(())
}

fn status_of(failure: &Failure) -> i32 {
    match failure {
        Failure::Halt(_) => HALTED,
        Failure::Thrown(_) => THROWN,
        Failure::Exit(_) => EXITED,
    }
}

fn stop(failure: Failure) -> ! {
    match failure {
        Failure::Halt(text) | Failure::Thrown(text) => output::stop(&text, ERROR_STATUS),
        Failure::Exit(status) => output::exit(status),
    }
}
