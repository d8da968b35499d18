//! Where a kernel's threads keep their scratch arrays.
//!
//! The runtime provides `belfry_abi::Scratch::bytes` of each array for each thread of the grid. A warp
//! has one run of that memory, in which its lanes' elements take turns. So lanes that are at the same
//! index use neighbouring addresses.

use std::mem::offset_of;

use belfry_abi::{KernelHeader, SCRATCH_ALIGNMENT};
use belfry_dialects::ops::{Address, Grid, Scratch, ScratchArray};
use belfry_dialects::{Builder, Operation, Type};

use super::grid::{block_number, thread_in_block};
use crate::analysis::accesses::whole_of;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::layout::{WORD, bytes_of};
use crate::analysis::nest::is_private;
use crate::rewrite::scratch::place;

pub fn makes_scratch(source: &OutlinedLoop) -> bool {
    !source.body.find_all::<Scratch>().is_empty()
}

/// `start` is before any use of scratch in the kernel, and after its `arguments` are known.
pub fn place_all(start: &Builder, source: &OutlinedLoop, arguments: &Arguments) {
    let (b, kernel) = (start, start.block().parent());
    let arrays = kernel.find_all::<Scratch>();
    if arrays.is_empty() {
        return;
    }
    let described = Vec::from_iter(arrays.iter().map(|&it| describe(it, source, arguments)));
    let sizes = Vec::from_iter(arrays.iter().map(|it| {
        let room = it.room().as_constant().map_or(it.room(), |constant| b.i64(constant));
        let bytes = b.mul(room, b.i64(bytes_of(it.result().ty().element()) as i64));
        let alignment = b.i64(SCRATCH_ALIGNMENT as i64);
        b.mul(b.div_ceil(bytes, alignment), alignment)
    }));

    // A pointer to an element may be used to reach the others.
    let is_to_element = |it: Address| !is_private(whole_of(it.reference()));
    let lanes =
        if kernel.find_all().into_iter().any(is_to_element) { 1 } else { Builder::WARP_SIZE };
    let (in_block, block_size) = thread_in_block(b);
    let thread = b.add(b.mul(block_number(b), block_size), in_block);
    let lane = b.rem(thread, b.i64(lanes));
    let all = sizes.iter().fold(b.i64(0), |all, &it| b.add(all, it));
    let memory = b.extract(arguments.header, offset_of!(KernelHeader, scratch) / WORD);
    let mut run = b.offset(memory, b.mul(b.sub(thread, lane), all), Type::i8());
    for ((&array, size), described) in arrays.iter().zip(sizes).zip(&described) {
        let own = b.offset(run, b.mul(lane, b.i64(described.element_size as i64)), Type::i8());
        place(array, own, lanes as usize);
        run = b.offset(run, b.mul(size, b.i64(lanes)), Type::i8());
    }
    let grid = source.op.grid().expect("its mapping has said");
    source.op.set_grid(Some(Grid { scratch: Some(described), ..grid }));
}

fn describe(array: Scratch, source: &OutlinedLoop, arguments: &Arguments) -> ScratchArray {
    let place = arguments.captures.iter().position(|&it| it == array.room());
    let room = source.launch_value(place.map_or(array.room(), |it| source.captures()[it]));
    ScratchArray {
        name: array.chapel_name(),
        at: Operation::location(*array),
        room: room.expect("the host knows the room"),
        element_size: bytes_of(array.result().ty().element()),
    }
}
