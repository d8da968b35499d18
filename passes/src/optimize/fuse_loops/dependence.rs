//! Whether two loops meet only in iterations that have the same positions.

use belfry_dialects::Value;

use super::member::Member;
use crate::analysis::accesses::Access;
use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::linear::Linear;
use crate::report::remarks::Reason;

/// Something that only the run can tell.
pub enum Requirement {
    Apart(Value, Value),
    /// Two coordinates along one dimension of an array start at the same element.
    Aligned {
        array: Value,
        dimension: usize,
        sides: Box<[Coordinate; 2]>,
    },
}

pub struct Coordinate {
    /// The place in the group of the loop that computes it.
    pub member: usize,
    pub value: Value,
    pub linear: Linear,
    pub is_index: bool,
}

/// What must hold for `next` to run in step with the `earlier` members, unless nothing would do.
pub(super) fn requirements(earlier: &[Member], next: &Member) -> Result<Vec<Requirement>, Reason> {
    let mut found = Vec::new();
    for later in Side::all_of(earlier.len(), next) {
        let firsts = earlier.iter().enumerate().flat_map(|(place, it)| Side::all_of(place, it));
        for first in firsts.filter(|first| first.access.writes() || later.access.writes()) {
            let name = || next.site.name_of(later.access.array());
            match sharing(first.array, later.array) {
                Sharing::Apart => {}
                Sharing::Unknown => found.push(Requirement::Apart(first.array, later.array)),
                Sharing::Same if first.array != later.array => {
                    return Err(format!("they may use {} through different slices", name()).into());
                }
                Sharing::Same => found.extend(align([first, later]).ok_or_else(|| {
                    format!("different iterations may use the same element of {}", name())
                })?),
            }
        }
    }
    Ok(found)
}

/// One access, by the member at `place` in its group.
#[derive(Clone, Copy)]
struct Side<'a> {
    place: usize,
    member: &'a Member,
    access: &'a Access,
    array: Value,
}

/// What makes two accesses to one array meet only if all their positions are equal. Each position
/// must move both at the same pace along some dimension.
fn align(sides: [Side; 2]) -> Option<Vec<Requirement>> {
    let array = sides[0].array;
    let shape = array.ty().as_array();
    if shape.strided && sides[0].access.is_by_index() != sides[1].access.is_by_index() {
        return None;
    }
    let along = |position: usize, dimension: usize| {
        let [first, second] = sides.map(|side| side.coordinate(dimension, position));
        let ((first, pace), (second, other_pace)) = (first?, second?);
        let is_shifted = first.is_index == second.is_index
            && first.linear.constant != second.linear.constant
            && sides[0]
                .invariants(&first)
                .is_some_and(|it| Some(it) == sides[1].invariants(&second));
        let sides = Box::new([first, second]);
        (pace == other_pace && !is_shifted).then_some(Requirement::Aligned {
            array,
            dimension,
            sides,
        })
    };
    let positions = 0..sides[0].member.site.source.op.rank();
    positions.map(|position| (0..shape.rank).find_map(|it| along(position, it))).collect()
}

impl<'a> Side<'a> {
    fn all_of(place: usize, member: &'a Member) -> impl Iterator<Item = Self> {
        let side = move |access| Self { place, member, access, array: member.array_of(access) };
        member.accesses.iter().map(side)
    }

    /// The coordinate and its pace, if it follows that position alone.
    fn coordinate(self, dimension: usize, position: usize) -> Option<(Coordinate, i64)> {
        let value = self.access.coordinates()[dimension];
        let linear = Linear::of(value, &self.member.indices)?;
        let (followed, pace) = linear.position()?;
        let is_index = self.access.is_by_index();
        let coordinate = Coordinate { member: self.place, value, linear, is_index };
        (followed == self.member.site.source.positions()[position]).then_some((coordinate, pace))
    }

    /// The invariants of the offset as the host knows them, if they are all captures.
    fn invariants(self, coordinate: &Coordinate) -> Option<Vec<(Value, i64)>> {
        let on_host = |&(capture, factor)| Some((self.member.site.operand(capture)?, factor));
        coordinate.linear.invariants.iter().map(on_host).collect()
    }
}
