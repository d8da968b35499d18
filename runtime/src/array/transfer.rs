//! Copies between any two regions, as few and as large as their layouts allow.

use super::region::{Axis, Region};
use crate::compiled::SourceLine;
use crate::gpu::{self, DeviceMemory, Direction, Transfer};
use crate::memory::HostMemory;
use crate::task::{self, Locale};

/// The largest pitch that a GPU's copy engine takes.
const MAX_PITCH: isize = i32::MAX as isize;

/// Copies `from` to `to`, which has the same shape and may overlap it. Mirrors play no part.
pub fn transfer(line: SourceLine, mut to: Region, mut from: Region) {
    if to.size() == 0 {
        return;
    }
    match from.locale {
        Locale::Host => Region::simplify(&mut to, &mut from),
        Locale::Gpu(_) => Region::simplify(&mut from, &mut to),
    }
    let (direction, gpu) = match (to.locale, from.locale) {
        (Locale::Host, Locale::Host) => return copy_on_host(line, to, from),
        (Locale::Gpu(gpu), Locale::Host) => (Direction::Upload, gpu),
        (Locale::Host, Locale::Gpu(gpu)) => (Direction::Download, gpu),
        (Locale::Gpu(gpu), Locale::Gpu(other)) if gpu == other => (Direction::Within, gpu),
        (Locale::Gpu(gpu), Locale::Gpu(peer)) => (Direction::FromPeer(peer), gpu),
    };
    // A GPU copies only forwards, so the host does any reversing.
    if to.axes().iter().chain(from.axes()).any(|axis| axis.pitch < 0) {
        copy_through_host(line, to, from);
    } else if let Direction::FromPeer(_) = direction {
        gpu::copy_between_gpus(line, gpu, rectangles(direction, to, from));
    } else if to.overlaps(&from) {
        let buffer = DeviceMemory::new(line, gpu, to.size(), &"a copy between overlapping arrays");
        copy_through(line, to, from.packed_at(to.locale, buffer.start()), from);
    } else {
        let transfers = rectangles(direction, to, from);
        task::with_stream(gpu, line, |stream| stream.copy(line, transfers));
    }
}

fn copy_on_host(line: SourceLine, to: Region, from: Region) {
    if !to.axes().is_empty() && to.overlaps(&from) {
        return copy_through_host(line, to, from);
    }
    rectangles(Direction::Within, to, from).for_each(|rectangle| rectangle.run_on_host());
}

fn copy_through_host(line: SourceLine, to: Region, from: Region) {
    let buffer = HostMemory::scratch(line, to.size());
    copy_through(line, to, from.packed_at(Locale::Host, buffer.start()), from);
}

fn copy_through(line: SourceLine, to: Region, buffer: Region, from: Region) {
    transfer(line, buffer, from);
    transfer(line, to, buffer);
}

/// Splits a copy into two-dimensional ones.
fn rectangles(
    direction: Direction,
    mut to: Region,
    mut from: Region,
) -> impl Iterator<Item = Transfer> {
    let width = to.width;
    let (to_rows, from_rows) = match row_axis(&to, &from) {
        Some(index) => (to.remove_axis(index), from.remove_axis(index)),
        None => [Axis { count: 1, pitch: width as isize }; 2].into(),
    };
    (0..to.size() / width).map(move |index| Transfer {
        direction,
        to: to.run_start(index),
        from: from.run_start(index),
        width,
        height: to_rows.count,
        to_pitch: to_rows.pitch,
        from_pitch: from_rows.pitch,
    })
}

/// The host takes the innermost axis, for its cache; a GPU the longest it can, for fewer calls.
fn row_axis(to: &Region, from: &Region) -> Option<usize> {
    let indices = 0..to.axes().len();
    if (to.locale, from.locale) == (Locale::Host, Locale::Host) {
        return indices.last();
    }
    let fits = |axis: Axis| (to.width as isize..=MAX_PITCH).contains(&axis.pitch);
    indices
        .filter(|&index| fits(to.axes()[index]) && fits(from.axes()[index]))
        .max_by_key(|&index| to.axes()[index].count)
}
