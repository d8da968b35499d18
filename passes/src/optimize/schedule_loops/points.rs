//! The mapping that suits any loop: a thread for each iteration, or for a few.
//!
//! `tile-loops` turns the accesses that a warp would make far apart, and `coarsen-threads` gives a
//! thread several iterations.

use belfry_dialects::ops::{Element, Load, LoopKind, Mapping, Schedule, Scratch, While};
use belfry_dialects::{Builder, Operation, Optimization};

use super::Scheduler;
use crate::analysis::accesses::Access;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::effects::is_costly_function;
use crate::analysis::nest::{Nest, Pace, repeats};
use crate::analysis::records::Run;
use crate::analysis::reuse::loaded_bytes;
use crate::analysis::threads::{coarsened_dimension, fixes_geometry};
use crate::analysis::turning::Turning;
use crate::report::remarks::Reason;
use crate::rewrite::jam::check_jam;

/// How many rows share an inner loop.
const JAMMED_POINTS: usize = 4;
/// How many iterations a thread may take, best first. So it takes four if each loads at most 40
/// bytes, and two up to 80.
const POINTS: &[usize] = &[4, 2];
/// The same, for a body whose loads are all of at most [`NARROW_BYTES`].
const NARROW_POINTS: &[usize] = &[8, 4, 2];
const NARROW_BYTES: usize = 2;
/// For all of a thread's points. More would not fit in a fair share of the registers.
const MAX_LOADED_BYTES: usize = 160;
/// A longer iteration hides its own loads.
const MAX_COARSENED_OPERATIONS: usize = 128;
/// For all the points of a thread that goes across a wide stencil.
const MAX_STENCIL_BYTES: usize = 640;
const MAX_STENCIL_OPERATIONS: usize = 4000;
/// A warp then takes a patch of 8 by 4 iterations, which are more alike than 32 in a row.
const PATCH_WIDTH: usize = 8;
const WARP: usize = Builder::WARP_SIZE as usize;

impl Scheduler<'_> {
    pub(super) fn choose_points(&mut self, source: &OutlinedLoop) {
        let nest = Nest::of(source);
        let turned = self.try_choice(Optimization::TileLoops, source, || {
            turn(source, nest.as_ref().map_err(Reason::clone)?)
        });
        let coarsened = self.try_choice(Optimization::CoarsenThreads, source, || match turned {
            Some(_) => Err("it is tiled instead".into()),
            None => coarsen(source, nest.as_ref().ok()),
        });
        let is_patched =
            self.target.allows(Optimization::TileLoops) && nest.is_ok_and(|it| diverges(&it));
        let plain = Schedule {
            width: is_patched.then_some(PATCH_WIDTH),
            ..Schedule::new(Mapping::Points, 1)
        };
        source.op.set_schedule(turned.or(coarsened).or(Some(plain)));
    }

    fn try_choice(
        &mut self,
        optimization: Optimization,
        source: &OutlinedLoop,
        choose: impl FnOnce() -> Result<(Schedule, String), Reason>,
    ) -> Option<Schedule> {
        let choice = self.target.allows(optimization).then(choose)?;
        let mut remarks = self.about(optimization);
        let (schedule, what) = choice.map_err(|why| remarks.declined(source.op, why)).ok()?;
        remarks.applied(source.op, what);
        Some(schedule)
    }
}

fn turn(source: &OutlinedLoop, nest: &Nest) -> Result<(Schedule, String), Reason> {
    let (mapping, width, what) = match Turning::of(source, nest) {
        Ok(Turning { side, .. }) => (
            Mapping::Turned,
            Some(side),
            format!("a tile of {side} by {side} turns its strided accesses"),
        ),
        Err(_) if !nest.has_bins() && !Run::all(nest).is_empty() => {
            let width = (nest.positions.len() > 1).then_some(WARP);
            (Mapping::Records, width, "a warp moves its long elements side by side".into())
        }
        Err(reason) => return Err(reason),
    };
    Ok((Schedule { width, ..Schedule::new(mapping, 1) }, what))
}

fn coarsen(source: &OutlinedLoop, nest: Option<&Nest>) -> Result<(Schedule, String), Reason> {
    let schedule = match (nest, hiding_points(source)) {
        (Some(nest), _) if shares_inner_loads(source, nest) => {
            Schedule::new(Mapping::Jammed, JAMMED_POINTS)
        }
        (Some(nest), Err(_)) if let Some(points) = stencil_points(source, nest) => Schedule {
            width: (nest.positions.len() > 2).then_some(2 * WARP),
            ..Schedule::new(
                if source.combine.is_none() { Mapping::Jammed } else { Mapping::Points },
                points,
            )
        },
        (_, points) => Schedule::new(Mapping::Points, points?),
    };
    let what = format!("a thread takes {} iterations at once", schedule.points);
    Ok((schedule, what))
}

/// Whether the points of a thread would load the same elements in an inner loop.
fn shares_inner_loads(source: &OutlinedLoop, nest: &Nest) -> bool {
    let Some(Ok(inner)) = check_jam(source, nest).filter(|_| nest.positions.len() > 1) else {
        return false;
    };
    let across = nest.positions[coarsened_dimension(nest.positions.len())];
    nest.accesses_in(*inner).any(|it| nest.pace(it, across) == Pace::Still)
}

/// For a body that loads much, of which its neighbours load a good part too.
fn stencil_points(source: &OutlinedLoop, nest: &Nest) -> Option<usize> {
    let (rank, operations) = (nest.positions.len(), nest.body.descendants());
    let is_straight =
        operations.iter().all(|&it| it.regions().next().is_none() && !is_costly_function(it));
    (rank > 1 && is_straight && nest.operations().is_some() && !nest.may_fail()).then_some(())?;
    let across = nest.positions[coarsened_dimension(rank)];
    let bytes = |points| loaded_bytes(source, nest, across, points);
    let pays = |&points: &usize| {
        points * operations.len() <= MAX_STENCIL_OPERATIONS
            && bytes(points) <= MAX_STENCIL_BYTES.min(bytes(1) * points * 4 / 5)
    };
    [8, 4].into_iter().find(pays).filter(|_| bytes(1) > 0)
}

/// Whether neighbouring iterations compute for as long as they like, and hardly use memory.
fn diverges(nest: &Nest) -> bool {
    let loops = Vec::from_iter(nest.body.descendants_and_self().filter(|&it| repeats(it)));
    let is_open = |it: &Operation| it.is::<While>() || !it.is_serial_loop();
    let is_near = |it: &Access| nest.pace(it, nest.lanes()).is_near();
    nest.positions.len() == 2
        && loops.iter().any(is_open)
        && nest.accesses.iter().filter(|it| is_near(it)).count() <= 2
}

/// As many as it takes for their loads to hide each other's wait.
fn hiding_points(source: &OutlinedLoop) -> Result<usize, &'static str> {
    let operations = source.body.descendants();
    if source.op.kind() == Some(LoopKind::Scan) || operations.iter().any(|&it| fixes_geometry(it)) {
        return Err("it depends on which thread runs which iteration");
    }
    if operations.iter().any(|it| it.is::<Scratch>()) {
        return Err("each would need scratch arrays of its own");
    }
    if source.body.body().blocks().count() > 1 || operations.iter().any(|it| it.is_serial_loop()) {
        return Err("it has an inner loop or an early exit");
    }
    if operations.len() > MAX_COARSENED_OPERATIONS
        || operations.iter().any(|&it| is_costly_function(it))
    {
        return Err("an iteration is long enough to hide its loads");
    }
    let loads = source.body.find_all::<Load>();
    let sizes: Vec<_> = loads.iter().map(|load| source.form.size_of(load.result().ty())).collect();
    let widest = *sizes.iter().max().ok_or("it loads nothing")?;
    let choices = if widest <= NARROW_BYTES { NARROW_POINTS } else { POINTS };
    // The points of a stencil lie in neighbouring rows, and share about half of their loads.
    let sharing = if source.op.rank() == 2 && are_of_one_array(&loads) { 2 } else { 1 };
    let fits = |points: &usize| points * sizes.iter().sum::<usize>() <= sharing * MAX_LOADED_BYTES;
    choices.iter().copied().find(fits).ok_or("one iteration loads enough")
}

fn are_of_one_array(loads: &[Load]) -> bool {
    let array = |load: &Load| Some(load.reference().defined_by::<Element>()?.array());
    loads.iter().all(|load| array(load).is_some() && array(load) == array(&loads[0]))
}
