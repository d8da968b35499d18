//! Other nodes, and their memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::c_char;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use belfry_abi::{Array, HOST, Update};

use crate::array::{self, Declaration, list};
use crate::cluster::{self, Atomic, Manner, headers, traffic};
use crate::compiled::{Label, Shape, SourceLine};
use crate::distribution::Place;
use crate::memory::Address;
use crate::task::{self, Locale};
use crate::{heap, leaks};

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_node() -> i64 {
    cluster::here() as i64
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_node_count() -> i64 {
    cluster::count() as i64
}

/// The address of a variable that holds this node's own array of all nodes.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_locales() -> *const Address {
    static ALL: LazyLock<Address> = LazyLock::new(|| {
        let (line, name, dims) = (SourceLine::NONE, Label::NONE, &[list::dim(cluster::count())]);
        let all = Declaration {
            line,
            name,
            element_size: size_of::<Place>(),
            dims,
            is_zeroed: false,
            is_unified: true,
        };
        let array = task::visit(Locale::Host, || array::create(&all));
        leaks::forget(array);
        // SAFETY: the array is new, and has room for each.
        (0..cluster::count()).for_each(|node| unsafe {
            (*array).data.cast::<Place>().add(node).write(Place { node, sublocale: HOST })
        });
        let variable = heap::allocate(line, size_of::<Address>());
        variable.store(Address::of(array));
        variable
    });
    ALL.pointer().cast()
}

/// A C string on this node with the bytes of another node's. It lasts while the thread asks for few more.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_near_string(start: *const u8, size: usize) -> *const u8 {
    const KEPT: usize = 64;
    thread_local!(static RECENT: RefCell<VecDeque<Vec<u8>>> = RefCell::default());
    let bytes = [cluster::fetch_bytes(Address::of(start), size), vec![0]].concat();
    RECENT.with_borrow_mut(|recent| {
        recent.truncate(KEPT);
        recent.push_front_mut(bytes).as_ptr()
    })
}

/// Calls `body` on a locale, with the `arguments` as that sees them.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_on(
    line: *const c_char,
    locale_node: i64,
    sublocale: i64,
    body: extern "C-unwind" fn(*mut u8),
    arguments: *mut u8,
    shape: *const belfry_abi::Shape,
) {
    // SAFETY: the source line and the shape are constants.
    let (line, shape) = unsafe { (SourceLine::new(line), Shape::new(shape)) };
    match task::find_node(line, locale_node) {
        node if node == cluster::here() => {
            task::visit(task::find_locale(line, sublocale), || body(arguments))
        }
        node => cluster::run_on(line, (node, sublocale), body, Address::of(arguments), shape),
    }
}

/// Copies the value at `from`, which is another node's.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_get(
    line: *const c_char,
    to: *mut u8,
    from: *const u8,
    shape: *const belfry_abi::Shape,
) {
    // SAFETY: the source line and the shape are constants.
    unsafe {
        cluster::get(SourceLine::new(line), Address::of(to), Address::of(from), Shape::new(shape))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_put(
    line: *const c_char,
    to: *mut u8,
    from: *const u8,
    shape: *const belfry_abi::Shape,
) {
    // SAFETY: the source line and the shape are constants.
    unsafe {
        cluster::put(SourceLine::new(line), Address::of(to), Address::of(from), Shape::new(shape))
    }
}

/// An atomic operation on `size` bytes of another node's. Returns the bits that they held.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_update(
    line: *const c_char,
    place: *mut u8,
    update: u32,
    size: u32,
    value: u64,
    desired: u64,
) -> u64 {
    // SAFETY: the source line is a constant, and `update` is one.
    let (line, atomic) = unsafe { (SourceLine::new(line), atomic(update, size)) };
    cluster::update(line, Address::of(place), atomic, [value, desired])
}

/// The same where neither the result nor the order among such updates matters.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_update_later(
    line: *const c_char,
    place: *mut u8,
    update: u32,
    size: u32,
    value: u64,
) {
    // SAFETY: the source line is a constant, and `update` is one.
    unsafe {
        cluster::update_later(
            SourceLine::new(line),
            Address::of(place),
            atomic(update, size),
            value,
        )
    }
}

unsafe fn atomic(update: u32, size: u32) -> Atomic {
    // SAFETY: the caller's promise.
    Atomic { update: unsafe { std::mem::transmute::<u8, Update>(update as u8) }, size: size as u8 }
}

/// A header on this node that stands for another node's. It is good for the next few operations.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_header(
    line: *const c_char,
    array: *const Array,
) -> *const Array {
    // SAFETY: the source line is a constant.
    headers::in_reach(unsafe { SourceLine::new(line) }, array)
}

/// Gives this node's copy of a module-level constant its value, and sets `is_ready`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_replicate(
    global: *mut u8,
    shape: *const belfry_abi::Shape,
    is_ready: &std::sync::atomic::AtomicI64,
) {
    // SAFETY: the shape is a constant.
    cluster::replicate(Address::of(global), unsafe { Shape::new(shape) });
    is_ready.store(1, std::sync::atomic::Ordering::Release);
}

/// Starts or ends a `local` block. Returns whether the task was in one.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_forbid_messages(are_forbidden: i64) -> i64 {
    traffic::forbid(are_forbidden != 0).into()
}

/// Makes every node count its requests (0) or print them (1), or stop; or forget its counts (2).
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_traffic_switch(which: i64, is_on: i64, is_everywhere: i64) {
    let switch = |(which, is_on): (i64, bool)| match which {
        0 => traffic::COUNTING.set(is_on),
        1 => traffic::VERBOSE.set(is_on),
        _ => traffic::COUNTS.iter().for_each(|it| it.store(0, Relaxed)),
    };
    task::wait();
    if is_everywhere != 0 {
        cluster::everywhere(switch, (which, is_on != 0))
    } else {
        switch((which, is_on != 0))
    }
}

/// How many requests of a [`traffic::Kind`] a node has counted. Asking is not counted.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_traffic_count(of_node: usize, kind: usize) -> u64 {
    task::wait();
    cluster::ask(of_node, Manner::Quick, |kind: usize| traffic::COUNTS[kind].load(Relaxed), kind)
}
