//! Runs of neighbouring bytes that each iteration loads or stores, such as a record or a short row.
//!
//! A warp that moves one field of 32 records touches as much memory as if it moved them whole. So
//! for a long run its lanes do better to take the words of all 32 in turn.

use belfry_dialects::ops::{Extract, Field, Load, Store};
use belfry_dialects::{Type, TypeKind, Value};

use super::accesses::{Access, reference_of};
use super::layout::{alignment_of, bytes_of, offsets_of};
use super::nest::{Nest, Pace};

/// The cache makes up for shorter runs. It does less for stores.
const MIN_LOADED_BYTES: usize = 48;
const MIN_STORED_BYTES: usize = 24;
/// A longer run goes in pieces.
pub const MAX_BYTES: usize = 72;

pub struct Run {
    /// In the order of their addresses, each with how far it is from the first.
    pub parts: Vec<(Access, usize)>,
    pub bytes: usize,
    /// What the address and the length are multiples of: 4 or 8.
    pub word: usize,
}

impl Run {
    pub fn all(nest: &Nest) -> Vec<Self> {
        if nest.may_fail() {
            return Vec::new();
        }
        let mut groups: Vec<Vec<(Access, i64)>> = Vec::new();
        let moves = |it: &&Access| it.is_certain() && nest.pace(it, nest.lanes()) != Pace::Still;
        for (access, offset) in
            nest.accesses.iter().filter(moves).filter_map(|it| Some((*it, offset_of(it)?)))
        {
            match groups.iter_mut().find(|group| are_neighbours(&group[0].0, &access)) {
                Some(group) => group.push((access, offset)),
                None => groups.push(vec![(access, offset)]),
            }
        }
        let mut runs = Vec::new();
        for mut group in groups {
            group.sort_by_key(|part| part.1);
            let touches =
                |(one, at): &(Access, i64), next: &(Access, i64)| at + size(one) as i64 == next.1;
            runs.extend(
                group
                    .chunk_by(touches)
                    .map(Self::of)
                    .filter(|run| run.pays() && run.can_gather(nest)),
            );
        }
        runs
    }

    fn of(parts: &[(Access, i64)]) -> Self {
        let parts =
            Vec::from_iter(parts.iter().map(|&(it, offset)| (it, (offset - parts[0].1) as usize)));
        let bytes = parts.iter().map(|(it, _)| size(it)).sum();
        let word = if alignment_of(parts[0].0.moved_type()) == 8 && bytes % 8 == 0 { 8 } else { 4 };
        Self { parts, bytes, word }
    }

    pub fn writes(&self) -> bool {
        self.parts[0].0.writes()
    }

    fn pays(&self) -> bool {
        self.bytes >= if self.writes() { MIN_STORED_BYTES } else { MIN_LOADED_BYTES }
    }

    /// Whether nothing between its parts could tell if they were all made at once.
    fn can_gather(&self, nest: &Nest) -> bool {
        let is_part = |touch| self.parts.iter().any(|(it, _)| it.operation == touch);
        let from_first = nest.touches.iter().copied().skip_while(|&it| !is_part(it));
        let mut between = Vec::from_iter(from_first);
        between.truncate(between.iter().rposition(|&it| is_part(it)).expect("it has parts"));
        nest.rivals(self.parts[0].0.operation, *nest.body)
            .all(|it| is_part(it) || !between.contains(&it))
    }
}

fn size(access: &Access) -> usize {
    bytes_of(access.moved_type())
}

/// Whether the two differ at most by a constant in their last coordinate.
fn are_neighbours(one: &Access, other: &Access) -> bool {
    let [first, second] = [one, other].map(|access| {
        let mut place = access.place();
        place.last_mut().expect("an array has a dimension").constant = 0;
        place
    });
    one.is_comparable_with(other) && one.writes() == other.writes() && first == second
}

/// In bytes, from a place that its neighbours share. `None` if it cannot be a part of a run.
fn offset_of(access: &Access) -> Option<i64> {
    let array = access.array().ty().as_array();
    let is_plain = access
        .operation
        .to::<Load>()
        .map_or(access.operation.is::<Store>(), |it| is_all_used(it.result()));
    if array.strided || !is_plain || !is_made_of_words(access.moved_type()) {
        return None;
    }
    let steps = i32::try_from(access.place().pop()?.constant).ok()?;
    let mut offset = i64::from(steps) * bytes_of(array.element) as i64;
    let mut reference = reference_of(access.operation)?;
    while reference != access.element.result() {
        let field = reference.defined_by::<Field>()?;
        reference = field.reference();
        offset += offsets_of(reference.ty().element())[field.index()] as i64;
    }
    Some(offset)
}

fn is_all_used(value: Value) -> bool {
    let TypeKind::Tuple(parts) = value.ty().kind() else { return true };
    let taken: Option<Vec<_>> = value.users().into_iter().map(|it| it.to::<Extract>()).collect();
    taken.is_none_or(|taken| (0..parts.len()).all(|part| taken.iter().any(|it| it.index() == part)))
}

/// Whether it has only numbers of 32 or 64 bits, and no padding.
fn is_made_of_words(ty: Type) -> bool {
    let size = |&ty: &Type| bytes_of(ty);
    match ty.kind() {
        TypeKind::Integer(bits) | TypeKind::Float(bits) => bits >= 32,
        TypeKind::Tuple(parts) => {
            parts.iter().map(size).sum::<usize>() == size(&ty)
                && parts.into_iter().all(is_made_of_words)
        }
        _ => false,
    }
}
