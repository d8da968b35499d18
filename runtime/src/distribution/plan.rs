//! How one locale runs its share of a loop, given the elements of each array that the iterations use.
//!
//! The *interior* is the box of iterations that find all of those here. It runs first, on the arrays' own
//! memory. Meanwhile copies arrive for the boxes around it.

use std::collections::VecDeque;

use belfry_abi::{Dim, Reach};

use super::bulk::{self, Arrival, Handling};
use super::spans::{self, Span, Spans};
use crate::array::{self, Declaration, Storage};
use crate::compiled::{Footprint, Header, Label, OwnedHeader, SourceLine};
use crate::task;

pub struct Plan<'a> {
    line: SourceLine,
    footprints: Vec<Footprint<'a>>,
    waiting: VecDeque<Step>,
    current: Option<Step>,
}

/// A box of iterations, with an array for each footprint that starts at its first element.
pub struct Step {
    pub iterations: Spans,
    pub arrays: Vec<OwnedHeader>,
    arrivals: Vec<Arrival>,
    /// The places among `arrays` of the copies that must go back.
    changed: Vec<usize>,
}

impl<'a> Plan<'a> {
    /// `users` are the loop's other arrays, each with whether it is written.
    pub fn new(
        line: SourceLine,
        extents: &[i64],
        mut footprints: Vec<Footprint<'a>>,
        mut users: Vec<(Header<'a>, bool)>,
        may_divide: bool,
    ) -> Plan<'a> {
        // A store that has been held back must not land after the loop's own.
        crate::cluster::flush();
        users.splice(..0, footprints.iter().map(|it| (it.array, it.is_written)));
        for (own, footprint) in footprints.iter_mut().enumerate() {
            let is_rival = |(place, &(array, is_written)): (usize, &(Header, bool))| {
                place != own
                    && (footprint.is_written || is_written)
                    && array.shares_elements_with(footprint.array)
            };
            footprint.may_copy &= !users.iter().enumerate().any(is_rival);
        }
        let all = Vec::from_iter(extents.iter().map(|&it| spans::whole(it)));
        let interior = footprints
            .iter()
            .try_fold(all.clone(), |within, it| interior(it, within))
            .filter(|_| may_divide);
        let boxes = interior
            .map_or(vec![all.clone()], |it| [vec![it.clone()], spans::around(&all, &it)].concat());
        let mut plan = Plan { line, footprints, waiting: VecDeque::new(), current: None };
        plan.waiting =
            boxes.into_iter().filter(|it| spans::size(it) > 0).map(|it| plan.prepare(it)).collect();
        plan
    }

    /// Ends the last step, and returns the next once its elements are here.
    pub fn advance(&mut self) -> Option<&Step> {
        if let Some(Step { iterations, arrays, changed, .. }) = self.current.take() {
            for place in changed {
                let footprint = &self.footprints[place];
                let original = footprint.array.part(&window(footprint, &iterations));
                bulk::scatter(
                    self.line,
                    original.header(),
                    arrays[place].header().settled_region(),
                    Handling::Bits,
                );
            }
        }
        self.current = self.waiting.pop_front();
        self.current.as_mut()?.arrivals.drain(..).for_each(Arrival::wait);
        self.current.as_ref()
    }

    fn prepare(&self, iterations: Spans) -> Step {
        let mut step =
            Step { iterations, arrays: Vec::new(), arrivals: Vec::new(), changed: Vec::new() };
        for (place, footprint) in self.footprints.iter().enumerate() {
            let window = window(footprint, &step.iterations);
            let array = in_place(footprint, &window)
                .or_else(|| self.copy_of(footprint, &window, &mut step, place));
            step.arrays.push(array.unwrap_or_else(|| footprint.array.part(&window)));
        }
        step
    }

    fn copy_of(
        &self,
        footprint: &Footprint,
        window: &[Span],
        step: &mut Step,
        place: usize,
    ) -> Option<OwnedHeader> {
        let &Footprint { array, is_read, is_written, is_filled, may_copy, .. } = footprint;
        let inside = existing(array, window, false).unwrap_or(vec![spans::whole(0); window.len()]);
        let is_whole = spans::size(&inside) == spans::size(window);
        (may_copy && (is_whole || !is_written && !array.has_fluff()) && (is_filled || !is_written))
            .then_some(())?;
        let dims = &Vec::from_iter(window.iter().map(|it| array::list::dim(it.count as usize)));
        let (line, element_size) = (self.line, array.element_size);
        let copy = OwnedHeader::adopt(array::create(&Declaration {
            line,
            name: Label::NONE,
            element_size,
            dims,
            is_zeroed: false,
            is_unified: false,
        }));
        if is_read && spans::size(&inside) > 0 {
            if step.arrivals.is_empty() {
                task::wait();
            }
            step.arrivals.push(bulk::gather(
                line,
                copy.header().region().part(&inside),
                array.part(&parts(window, &inside)).header(),
                Handling::Bits,
            ));
        }
        step.changed.extend(is_written.then_some(place));
        Some(copy)
    }
}

/// The positions in the array that `iterations` use.
fn window(footprint: &Footprint, iterations: &[Span]) -> Spans {
    let span = |&Reach { dimension, first, step, halo }: &Reach| {
        let moving = usize::try_from(dimension).map_or(spans::whole(1), |it| iterations[it]);
        spans::part(Span { first, step, count: 0 }, Span { count: moving.count + halo, ..moving })
    };
    footprint.reaches.iter().map(span).collect()
}

fn parts(window: &[Span], positions: &[Span]) -> Spans {
    window.iter().zip(positions).map(|(&span, &it)| spans::part(span, it)).collect()
}

/// The positions in `window` that `array` has. A loop may guard against the others.
fn existing(array: Header, window: &[Span], counts_fluff: bool) -> Option<Spans> {
    let margin = |dimension: usize| match array.storage() {
        Storage::Distributed(it) if counts_fluff && it.is_whole(array) => it.map.fluff[dimension],
        _ => 0,
    };
    let bounds = |(dimension, dim): (usize, &Dim)| Span {
        first: -margin(dimension),
        step: 1,
        count: dim.count + 2 * margin(dimension),
    };
    spans::all_shared(window, &Vec::from_iter(array.dims.iter().enumerate().map(bounds)))
}

/// The positions in `window` that the task's locale has, and where.
fn at_hand(footprint: &Footprint, window: &[Span]) -> Option<(Spans, bulk::Site)> {
    let inside = existing(footprint.array, window, footprint.may_use_fluff)?;
    let fragment = bulk::nearby(
        footprint.array.part(&parts(window, &inside)).header(),
        !footprint.may_use_fluff,
    )?;
    Some((parts(&inside, &fragment.within), fragment.site))
        .filter(|it| it.1.region.locale == task::locale())
}

/// Those of `iterations` that find their part of `footprint` here, or all if none does.
fn interior(footprint: &Footprint, mut iterations: Spans) -> Option<Spans> {
    let Some((found, _)) = at_hand(footprint, &window(footprint, &iterations)) else {
        return Some(iterations);
    };
    let outer = iterations.clone();
    for (reach, found) in footprint.reaches.iter().zip(found).filter(|(_, found)| found.step == 1) {
        if let Ok(dimension) = usize::try_from(reach.dimension) {
            let served = Span {
                first: outer[dimension].first + found.first,
                step: 1,
                count: found.count - reach.halo,
            };
            iterations[dimension] =
                spans::part(iterations[dimension], spans::shared(iterations[dimension], served)?);
        }
    }
    Some(iterations)
}

fn in_place(footprint: &Footprint, window: &[Span]) -> Option<OwnedHeader> {
    let array = footprint.array;
    if !array.is_elsewhere()
        && array.locale == task::locale()
        && existing(array, window, false).is_some_and(|it| spans::size(&it) == spans::size(window))
    {
        return Some(array.part(window));
    }
    let (_, site) = at_hand(footprint, window)
        .filter(|(found, _)| spans::size(found) == spans::size(window))?;
    let is_dense =
        site.region.axes().last().is_some_and(|it| it.pitch == site.region.width as isize);
    (is_dense || !footprint.is_dense).then(|| site.array().over(&site.region))
}
