//! Distributions, and the arrays and loops that they deal out.

use std::cell::Cell;
use std::ffi::c_char;
use std::mem;
use std::sync::Arc;

use belfry_abi::{Array, Dim, Span};

use super::{elements, slice};
use crate::array::{Declaration, Storage};
use crate::cluster::{self, Constant, Manner, headers};
use crate::compiled::{Footprint, Header, Label, OwnedHeader, Shape, SourceLine};
use crate::distribution::{
    self, Callbacks, Layout, Map, Place, Plan, STRETCHING, Spread, Targets, tally,
};
use crate::memory::Address;
use crate::pointers;

/// A number that stands for these locales on every node.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_targets_number(places: *const Place, count: i64) -> i64 {
    // SAFETY: there are that many.
    Targets::number(&unsafe { elements(places, count) })
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_target(targets: i64, target: usize, place: &mut Place) {
    *place = Targets::numbered(targets).get(target);
}

/// The same for the distribution at `state`, which from now on is the runtime's.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_map_number(
    state: *const u8,
    shape: *const belfry_abi::Shape,
    owner: *const u8,
    boxes: *const u8,
    targets: i64,
    fluff: *const i64,
    rank: i64,
    is_elastic: i64,
) -> i64 {
    // SAFETY: the two are functions of those types, the shape is a constant, and each dimension has fluff.
    unsafe {
        let callbacks = Callbacks {
            owner: Constant(mem::transmute_copy(&owner)),
            boxes: Constant(mem::transmute_copy(&boxes)),
        };
        Map::number(
            Address::of(state),
            Shape::new(shape),
            callbacks,
            targets,
            slice(fluff, rank),
            is_elastic != 0,
        )
    }
}

/// This node's copy of a distribution.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_map_state(map: i64) -> *mut u8 {
    Map::numbered(map).state.start().pointer()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_boxes_add(list: &mut Vec<Span>, first: i64, step: i64, count: i64) {
    list.push(Span { first, step, count });
}

/// As `belfry_array_new`, where the distribution `map` says. That may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_distribute(
    line: *const c_char,
    name: *const c_char,
    element_size: usize,
    rank: i64,
    dims: *const Dim,
    zeroed: i64,
    map: i64,
) -> *mut Array {
    // SAFETY: the strings are constants, and there are `rank` dimensions.
    let (line, name, dims) =
        unsafe { (SourceLine::new(line), Label::new(name), slice(dims, rank)) };
    let declaration =
        Declaration { line, name, element_size, dims, is_zeroed: zeroed != 0, is_unified: true };
    if map == 0 {
        crate::array::create(&declaration)
    } else {
        distribution::create(&declaration, map)
    }
}

/// The address of a variable that holds the ordinary array with the first box of a `target`, and any fluff.
/// Null if it has none, or if `array` is not divided.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_tile(
    array: *const Array,
    target: usize,
) -> *const Address {
    // The variable is in there, and must outlast another task's stretching of the array.
    thread_local!(static LATEST: Cell<Option<Arc<Layout>>> = Cell::default());
    // SAFETY: the array is live.
    let Some(layout) = (unsafe { layout_of(array) }) else { return std::ptr::null() };
    let variable = layout.tiles_of(target).first().map_or(std::ptr::null(), |it| &it.header);
    LATEST.set(Some(layout));
    variable
}

/// # Safety
/// The array is live.
unsafe fn layout_of(array: *const Array) -> Option<Arc<Layout>> {
    let array = headers::in_reach(SourceLine::NONE, array);
    let _steady = STRETCHING.read();
    // SAFETY: the caller's promise.
    match unsafe { Header::new(array) }.storage() {
        Storage::Distributed(whole) => Some(whole.layout()),
        _ => None,
    }
}

/// Makes `tile` the box of an elastic array's `target`, on that target's node. It stays the caller's.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_lend_tile(
    array: *const Array,
    target: usize,
    tile: *const Array,
) {
    // SAFETY: the array is live.
    let layout = unsafe { layout_of(array) }.expect("an elastic array is distributed");
    distribution::lend(layout.description.number, target, Address::of(tile));
}

/// Tells an elastic array, on its own node, that its boxes have `size` elements in all, where `map` says.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_stretch(array: *mut Array, size: i64, map: i64) {
    // SAFETY: the array is live and has one dimension. Its old storage is read only under the lock.
    unsafe {
        let Storage::Distributed(old) = Header::new(array).storage() else {
            unreachable!("it is elastic")
        };
        let (new, _changing) = (old.stretched(size, map), STRETCHING.write());
        Header::replace(array, new.release());
        (*array).map = map;
    }
}

/// Gives a new view the distribution of its own indices.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_array_set_map(array: &mut Array, map: i64) {
    array.map = map;
}

/// Fills `spans` with the positions of the `nth` box of an array's elements that the node `owner` has.
/// Returns whether there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_array_box_on(
    array: *const Array,
    owner: usize,
    nth: usize,
    spans: *mut Span,
) -> i64 {
    // SAFETY: the array is live.
    let array = unsafe { Header::new(headers::in_reach(SourceLine::NONE, array)) };
    let all = distribution::fragments(SourceLine::NONE, array).into_iter();
    let found = all.filter(|it| it.site.header.node() == owner).nth(nth);
    // SAFETY: there is room for a span for each dimension.
    found.map(|it| unsafe { spans.copy_from(it.within.as_ptr(), it.within.len()) }).is_some().into()
}

/// Which of its node's GPUs has the element that the program sees at `address`, if any.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_sublocale_at(address: *const u8) -> i64 {
    let ask = |address| pointers::home_of(address).0.sublocale();
    cluster::ask(Address::of(address).node(), Manner::Quick, ask, Address::of(address))
}

/// Runs a loop over `indices` where `map` says. `totals` hold any identities, and then the results.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_spread(
    line: *const c_char,
    map: i64,
    rank: i64,
    indices: *const Span,
    piece: extern "C-unwind" fn(*mut u8, *const Span, *mut u8),
    combine: extern "C-unwind" fn(*mut u8, *mut u8, *mut u8),
    arguments: *mut u8,
    shape: *const belfry_abi::Shape,
    totals: *mut u8,
    totals_shape: *const belfry_abi::Shape,
) {
    // SAFETY: the source line and the shapes are constants, and there are `rank` spans.
    let (line, indices, shape, kept) = unsafe {
        (
            SourceLine::new(line),
            slice(indices, rank).to_vec(),
            Shape::new(shape),
            Shape::new(totals_shape),
        )
    };
    let spread =
        Spread { map, indices, piece: Constant(piece), combine: Constant(combine), totals: kept };
    spread.run(line, (Address::of(arguments), shape), Address::of(totals));
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_plan_new(
    line: *const c_char,
    rank: i64,
    extents: *const i64,
    count: i64,
    footprints: *const belfry_abi::Footprint,
    other_count: i64,
    others: *const belfry_abi::OtherArray,
    may_divide: i64,
) -> *mut Plan<'static> {
    // SAFETY: the source line is a constant, there are that many of each, and they outlive the plan.
    unsafe {
        let (site, line) = (line, SourceLine::new(line));
        let footprints = slice(footprints, count).iter().map(|it| Footprint::new(line, it));
        let other = |it: &belfry_abi::OtherArray| (at_line(site, it.array).1, it.is_written != 0);
        Box::into_raw(Box::new(Plan::new(
            line,
            slice(extents, rank),
            footprints.collect(),
            slice(others, other_count).iter().map(other).collect(),
            may_divide != 0,
        )))
    }
}

/// Fills `words` with the first position and the extent of each dimension of the next box of iterations,
/// and then a header for each footprint. After the last box it returns 0, and frees the plan.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_plan_next(plan: *mut Plan<'static>, words: *mut i64) -> i64 {
    // SAFETY: the plan is live, and there is room for those words.
    unsafe {
        let Some(step) = (*plan).advance() else { return (0, drop(Box::from_raw(plan))).0 };
        let bounds = step.iterations.iter().flat_map(|it| [it.first, it.count]);
        let all = bounds.chain(step.arrays.iter().map(|it| Address::of(it.pointer()).0 as i64));
        all.enumerate().for_each(|(place, word)| words.add(place).write(word));
    }
    1
}

/// What a loop of so many `iterations` should add to in place of `array`: zeros with its indices, or itself.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_tally_new(
    line: *const c_char,
    array: *const Array,
    iterations: i64,
) -> *const Array {
    // SAFETY: the source line is a constant, and the array is live.
    let (line, header) = unsafe { at_line(line, array) };
    tally::start(line, header, iterations).map_or(array, |it| it.release())
}

/// Adds what that has returned to `array`, and frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_tally_add(
    line: *const c_char,
    array: *const Array,
    tally: *mut Array,
    is_real: i64,
) {
    if tally.cast_const() != array {
        // SAFETY: the source line is a constant, and the array is live.
        let (line, array) = unsafe { at_line(line, array) };
        tally::add(line, array, OwnedHeader::adopt(tally).header(), is_real != 0);
    }
}

/// # Safety
/// The source line is a constant, and the array is live.
unsafe fn at_line<'a>(line: *const c_char, array: *const Array) -> (SourceLine, Header<'a>) {
    // SAFETY: the caller's promise.
    unsafe { (SourceLine::new(line), Header::new(headers::in_reach(SourceLine::new(line), array))) }
}
