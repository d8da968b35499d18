//! A loop that walks one array along its rows and another along its columns.
//!
//! The *crosswise* accesses are those that are contiguous in the dimension before the last. A block
//! can make them for a square of iterations at once, with its threads turned by a right angle.

use belfry_abi::BLOCK_THREADS;
use belfry_dialects::Type;
use belfry_dialects::ops::Atomic;

use super::accesses::{Access, accesses_of};
use super::arguments::OutlinedLoop;
use super::checks::checks_of;
use super::indices::Indices;
use super::nest::Nest;
use crate::report::remarks::Reason;

/// More would keep fewer blocks on a multiprocessor than it needs to hide memory's latency.
const MAX_SHARED_BYTES: usize = 18 << 10;
/// For all the iterations of a thread, each of which is a copy of the body.
const MAX_OPERATIONS: usize = 640;

pub struct Turning {
    pub side: usize,
    /// Every access, by its place in the body.
    pub accesses: Vec<Step>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub place: usize,
    pub writes: bool,
    /// The type of its tile, if it is crosswise.
    pub tiled: Option<Type>,
}

impl Turning {
    pub fn of(source: &OutlinedLoop, nest: &Nest) -> Result<Self, Reason> {
        let [.., row, column] = source.positions()[..] else {
            return Err("it has one dimension".into());
        };
        let (accesses, indices) = (accesses_of(source)?, Indices::of(source));
        let is_crosswise = |access: &Access| {
            nest.is_crosswise(access, [row, column])
                // Its address is computed again in another phase, where memory may differ.
                && [access.coordinates(), access.components()].concat().iter().all(|&index| indices.term(index).is_some())
        };
        let crosswise: Vec<_> = accesses.iter().map(is_crosswise).collect();
        if !crosswise.contains(&true) {
            return Err("no access walks down a column".into());
        }
        check_order(source, &accesses, &crosswise, &indices)?;
        Self::choose_side(source, &accesses, &crosswise)
    }

    fn choose_side(
        source: &OutlinedLoop,
        accesses: &[Access],
        crosswise: &[bool],
    ) -> Result<Self, Reason> {
        let operations = source.body.body().entry().operations();
        let step = |(access, &is_crosswise): (&Access, _)| Step {
            place: operations.iter().position(|&it| it == access.operation).expect("it is certain"),
            writes: access.writes(),
            tiled: Some(access.moved_type()).filter(|_| is_crosswise),
        };
        let accesses: Vec<_> = accesses.iter().zip(crosswise).map(step).collect();
        let bytes: usize =
            accesses.iter().filter_map(|it| Some(source.form.size_of(it.tiled?))).sum();
        let length = source.body.descendants().len();
        let fits = |&side: &usize| {
            side * (side + 1) * bytes <= MAX_SHARED_BYTES
                && side * side / BLOCK_THREADS as usize * length <= MAX_OPERATIONS
        };
        let side = [64, 32, 16].into_iter().find(fits).ok_or("an iteration is too large")?;
        Ok(Self { side, accesses })
    }
}

/// The phases keep the order of an iteration's accesses only if it has this form.
fn check_order(
    source: &OutlinedLoop,
    accesses: &[Access],
    crosswise: &[bool],
    indices: &Indices,
) -> Result<(), Reason> {
    let is_overtaken = |(place, early): (usize, &Access)| {
        let mut later = accesses.iter().zip(crosswise).skip(place + 1);
        let may_meet = |it: &Access| {
            early.operation.partition().zip(it.operation.partition()).is_none_or(|(a, b)| a == b)
        };
        early.writes()
            && later.any(|(late, &is_crosswise)| {
                !late.writes() || crosswise[place] && !is_crosswise && may_meet(late)
            })
    };
    if source.combine.is_some() {
        Err("it reduces".into())
    } else if !checks_of(source, indices).is_empty() {
        Err("a check in it may fail".into())
    } else if !accesses.iter().all(|it| it.is_certain() && !it.operation.is::<Atomic>()) {
        Err("an access is atomic, conditional or in an inner loop".into())
    } else if accesses.iter().enumerate().any(is_overtaken) {
        Err("an access must follow one of its stores".into())
    } else {
        Ok(())
    }
}
