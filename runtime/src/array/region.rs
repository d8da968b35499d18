//! The bytes that an array or a view covers.

use std::ops::Range;

use belfry_abi::{Dim, MAX_RANK, Span};
use serde::{Deserialize, Serialize};

use crate::memory::Address;
use crate::task::Locale;

/// Runs of `width` bytes, laid out along some axes in one locale's memory.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Region {
    pub locale: Locale,
    pub start: Address,
    pub width: usize,
    rank: usize,
    axes: [Axis; MAX_RANK],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axis {
    pub count: usize,
    /// In bytes.
    pub pitch: isize,
}

impl Region {
    pub fn new(locale: Locale, start: Address, element_size: usize, dims: &[Dim]) -> Region {
        let axis =
            |dim: &Dim| (dim.count, (dim.pitch as isize).wrapping_mul(element_size as isize));
        Region::with_axes(locale, start, element_size, dims.iter().map(axis))
    }

    /// Each of the `axes` is a count and a pitch.
    pub fn with_axes(
        locale: Locale,
        start: Address,
        width: usize,
        axes: impl Iterator<Item = (i64, isize)>,
    ) -> Region {
        let mut region = Region::bytes(locale, start, width);
        for (count, pitch) in axes {
            region.axes[region.rank] = Axis { count: count.max(0) as usize, pitch };
            region.rank += 1;
        }
        region
    }

    /// The runs at `positions`.
    pub fn part(&self, positions: &[Span]) -> Region {
        let each = || self.axes().iter().zip(positions);
        let start =
            self.start.offset(each().map(|(axis, it)| axis.pitch * it.first as isize).sum());
        Region::with_axes(
            self.locale,
            start,
            self.width,
            each().map(|(axis, it)| (it.count, axis.pitch * it.step as isize)),
        )
    }

    pub fn bytes(locale: Locale, start: Address, size: usize) -> Region {
        Region { locale, start, width: size, rank: 0, axes: Default::default() }
    }

    /// The same shape without gaps, somewhere else.
    pub fn packed_at(mut self, locale: Locale, start: Address) -> Region {
        let mut pitch = self.width;
        for axis in self.axes[..self.rank].iter_mut().rev() {
            axis.pitch = pitch as isize;
            pitch *= axis.count;
        }
        Region { locale, start, ..self }
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes[..self.rank]
    }

    pub fn size(&self) -> usize {
        // A product can wrap only on its way to 0.
        self.axes().iter().fold(self.width, |size, axis| size.wrapping_mul(axis.count))
    }

    /// From the lowest byte to just past the highest.
    pub fn span(&self) -> Range<Address> {
        if self.size() == 0 {
            return self.start..self.start;
        }
        let reaches = || self.axes().iter().map(|axis| axis.pitch * (axis.count as isize - 1));
        let below = reaches().map(|reach| reach.min(0)).sum();
        let above = reaches().map(|reach| reach.max(0)).sum();
        self.start.offset(below)..self.start.offset(above) + self.width
    }

    pub fn overlaps(&self, other: &Region) -> bool {
        let (ours, theirs) = (self.span(), other.span());
        self.locale == other.locale && ours.start < theirs.end && theirs.start < ours.end
    }

    /// Where run number `run` starts, counting in row-major order.
    pub fn run_start(&self, mut run: usize) -> Address {
        self.axes().iter().rev().fold(self.start, |address, axis| {
            let position = run % axis.count;
            run /= axis.count;
            address.offset(position as isize * axis.pitch)
        })
    }

    pub fn remove_axis(&mut self, index: usize) -> Axis {
        let axis = self.axes[index];
        self.axes.copy_within(index + 1.., index);
        self.rank -= 1;
        axis
    }

    /// Restates two regions of one shape with as few axes and as wide runs as they allow, keeping
    /// which byte pairs with which. The pitches of `first` end up positive.
    pub fn simplify(first: &mut Region, second: &mut Region) {
        for index in (0..first.rank).rev() {
            let Axis { count, pitch } = first.axes[index];
            if pitch < 0 {
                first.reverse(index);
                second.reverse(index);
            }
            if count == 1 {
                first.remove_axis(index);
                second.remove_axis(index);
            } else if first.continues_inner(index) && second.continues_inner(index) {
                first.merge_into_inner(index);
                second.merge_into_inner(index);
            }
        }
    }

    fn reverse(&mut self, index: usize) {
        let axis = &mut self.axes[index];
        self.start = self.start.offset(axis.pitch * (axis.count as isize - 1));
        axis.pitch = -axis.pitch;
    }

    /// Whether a step along this axis lands just where the next axis, or the run, ends.
    fn continues_inner(&self, index: usize) -> bool {
        let inner = self.axes().get(index + 1);
        let length = inner.map_or(self.width as isize, |axis| axis.pitch * axis.count as isize);
        self.axes[index].pitch == length
    }

    fn merge_into_inner(&mut self, index: usize) {
        let count = self.remove_axis(index).count;
        if index < self.rank {
            self.axes[index].count *= count;
        } else {
            self.width *= count;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn region(start: usize, axes: &[(i64, i64)]) -> Region {
        let dim = |&(count, pitch)| Dim { first: 0, step: 1, count, low: 0, high: 0, pitch };
        Region::new(Locale::Host, Address(start), 8, &axes.iter().map(dim).collect::<Vec<_>>())
    }

    #[test]
    fn whole_arrays_become_one_run_even_when_both_are_reversed() {
        let (mut to, mut from) =
            (region(1088, &[(3, -4), (4, -1)]), region(88, &[(3, -4), (4, -1)]));
        Region::simplify(&mut to, &mut from);
        assert_eq!((to.start, from.start, to.width), (Address(1000), Address(0), 96));
        assert_eq!(to.axes(), []);
    }

    #[test]
    fn a_block_of_columns_keeps_one_axis() {
        let mut to = region(0, &[(5, 20), (10, 2), (1, 7), (2, 1)]);
        let mut from = region(0, &[(5, 100), (10, 10), (1, 3), (2, 1)]);
        Region::simplify(&mut to, &mut from);
        assert_eq!((from.width, from.axes()), (16, &[Axis { count: 50, pitch: 80 }][..]));
    }

    #[test]
    fn the_span_reaches_both_ways() {
        assert_eq!(region(1000, &[(3, -10), (2, 1)]).span(), Address(840)..Address(1016));
        assert!(region(1000, &[(3, 1), (0, 1)]).span().is_empty());
    }
}
