//! The box of an array's elements that a box of a loop's iterations uses.

use belfry_dialects::Value;
use belfry_dialects::ops::{BinaryOp, View};

use super::accesses::Access;
use super::affine::Affine;
use super::indices::{Indices, Term};
use super::launch_site::LaunchSite;

/// Accesses to one array whose coordinates each move evenly with one position, or with none, and
/// differ only by constants.
pub struct Footprint {
    /// The capture.
    pub array: Value,
    /// Each with how far its coordinates are beyond those of the first.
    pub accesses: Vec<(Access, Vec<i64>)>,
    /// For each coordinate, the dimension of the loop that moves it.
    pub movers: Vec<Option<usize>>,
}

/// Accesses that are further apart are better served by two boxes.
const MAX_HALO: i64 = 64;

impl Footprint {
    /// Those of `accesses`, which are to one array. `None` unless each is in one.
    pub fn all(accesses: &[Access], site: &LaunchSite, indices: &Indices) -> Option<Vec<Self>> {
        let (positions, mut all) = (site.source.positions(), Vec::<Self>::new());
        for &access in accesses {
            (!access.is_by_index() || !access.array().ty().as_array().strided).then_some(())?;
            let mover = |it| {
                Some(
                    mover_of(it, site, indices)?
                        .and_then(|it| positions.iter().position(|&own| own == it)),
                )
            };
            let movers: Vec<_> =
                access.coordinates().into_iter().map(mover).collect::<Option<_>>()?;
            let is_repeated =
                |(place, it): (usize, &Option<usize>)| it.is_some() && movers[..place].contains(it);
            (!movers.iter().enumerate().any(is_repeated)).then_some(())?;
            match all.iter_mut().find_map(|it| Some((it.distances_to(&access, &positions)?, it))) {
                Some((distances, near)) => near.accesses.push((access, distances)),
                None => all.push(Self {
                    array: access.array(),
                    accesses: vec![(access, vec![0; movers.len()])],
                    movers,
                }),
            }
        }
        Some(all)
    }

    pub fn first(&self) -> Access {
        self.accesses[0].0
    }

    /// The least and the greatest distance along one dimension of the array.
    pub fn extremes(&self, dimension: usize) -> [i64; 2] {
        let each = self.accesses.iter().map(|(_, distances)| distances[dimension]);
        each.fold([0, 0], |[least, most], it| [least.min(it), most.max(it)])
    }

    pub fn any(&self, test: impl Fn(&Access) -> bool) -> bool {
        self.accesses.iter().any(|(access, _)| test(access))
    }

    /// Whether it surely stores each element of its box.
    pub fn is_filled(&self) -> bool {
        (0..self.movers.len()).all(|it| self.extremes(it) == [0, 0])
            && self.any(|it| it.overwrites_with().is_some())
    }

    /// Whether the next iteration along its mover uses the next element along `dimension`.
    pub fn is_dense(&self, dimension: usize, positions: &[Value]) -> bool {
        self.movers[dimension]
            .is_none_or(|it| self.first().place()[dimension].factor(positions[it]) == 1)
    }

    fn distances_to(&self, access: &Access, positions: &[Value]) -> Option<Vec<i64>> {
        self.first().is_comparable_with(access).then_some(())?;
        let distance = |(dimension, (own, other)): (usize, (Affine, Affine))| {
            let distance =
                other.constant.checked_sub(own.constant).filter(|_| own.terms == other.terms)?;
            (distance == 0
                || (-MAX_HALO..=MAX_HALO).contains(&distance)
                    && self.is_dense(dimension, positions))
            .then_some(distance)
        };
        self.first().place().into_iter().zip(access.place()).enumerate().map(distance).collect()
    }
}

/// The position of which `value` is a multiple other than 0, plus something that the host can compute.
/// `Some(None)` if it is only the latter.
fn mover_of(value: Value, site: &LaunchSite, indices: &Indices) -> Option<Option<Value>> {
    match indices.term(value)? {
        Term::Invariant => is_harmless(value).then_some(None),
        Term::Position => Some(Some(value)),
        Term::Binary(
            op @ (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply),
            left,
            right,
        ) => {
            let (mover, other) =
                match [mover_of(left, site, indices)?, mover_of(right, site, indices)?] {
                    [mover, None] => (mover, right),
                    [None, mover] => (mover, left),
                    _ => return None,
                };
            (op != BinaryOp::Multiply || is_never_zero(site.operand(other).unwrap_or(other)))
                .then_some(mover)
        }
        _ => None,
    }
}

/// Whether computing it cannot fault, even if the loop would never get to it.
fn is_harmless(invariant: Value) -> bool {
    invariant.definition().is_none_or(|it| {
        let may_fault = matches!(it.view(), View::If(_))
            || BinaryOp::from_name(it.name()).is_some_and(BinaryOp::divides_integers);
        !may_fault && it.operands().into_iter().all(is_harmless)
    })
}

fn is_never_zero(value: Value) -> bool {
    let greater =
        value.definition().filter(|it| BinaryOp::from_name(it.name()) == Some(BinaryOp::MaxSigned));
    value.as_constant().is_some_and(|it| it != 0)
        || greater.is_some_and(|it| it.operands()[1].as_constant() > Some(0))
}
