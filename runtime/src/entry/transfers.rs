//! Swaps, copies that run beside the task, and access between GPUs.

use std::ffi::c_char;
use std::sync::Arc;

use belfry_abi::Array;

use crate::cluster::headers::in_reach;
use crate::compiled::{Header, SourceLine};
use crate::distribution::Handling;
use crate::memory::Address;
use crate::task::Group;
use crate::{array, gpu};

/// Exchanges the values of two whole arrays, unless a loop would do as well. Returns whether it did.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_swap(
    line: *const c_char,
    a: *mut Array,
    b: *mut Array,
) -> i64 {
    if [a, b].iter().any(|&it| Address::of(it).remote_node().is_some()) {
        return 0;
    }
    // SAFETY: the source line is a constant and both arrays are live.
    let (line, first, second) = unsafe { (SourceLine::new(line), Header::new(a), Header::new(b)) };
    let is_mapped =
        first.map != 0 || second.map != 0 || first.is_elsewhere() || second.is_elsewhere();
    let are_alike =
        first.map == second.map && first.dims == second.dims && first.locale == second.locale;
    if !first.has_shape_of(second) || is_mapped && !are_alike {
        return 0;
    }
    if first.locale != second.locale {
        array::swap(line, first, second);
    } else if first.is_sole_owner()
        && second.is_sole_owner()
        && first.is_unified() == second.is_unified()
    {
        // SAFETY: whole arrays of one shape have the same pitches, and we are done with both.
        unsafe { Header::exchange_elements(a, b) }
    } else {
        return 0;
    }
    1
}

/// Starts a task that assigns one array to the other, and returns its group.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_start_copy(
    line: *const c_char,
    to: *const Array,
    from: *const Array,
) -> *const Group {
    // SAFETY: the source line is a constant and both arrays are live.
    let (line, sides) = unsafe {
        (SourceLine::new(line), [to, from].map(|it| Header::new(in_reach(SourceLine::NONE, it))))
    };
    // The caller's may be slices that end with its statement.
    let views = sides.map(|side| Address::of(side.view(0, side.dims)));
    let group = Arc::<Group>::default();
    Arc::clone(&group).start(line, move || {
        let [to, from] = views.map(|view| view.pointer().cast::<Array>());
        // SAFETY: the views are this task's own.
        unsafe {
            array::copy(line, Header::new(to), Header::new(from), Handling::Bits);
            Header::free(to);
            Header::free(from);
        }
    });
    Arc::into_raw(group)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_can_access_peer(
    line: *const c_char,
    gpu: i64,
    peer: i64,
) -> i64 {
    // SAFETY: the source line is a constant.
    gpu::can_access_peer(unsafe { SourceLine::new(line) }, gpu as usize, peer as usize).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_set_peer_access(
    line: *const c_char,
    gpu: i64,
    peer: i64,
    on: i64,
) {
    // SAFETY: the source line is a constant.
    gpu::set_peer_access(unsafe { SourceLine::new(line) }, gpu as usize, peer as usize, on != 0);
}
