//! The loads that neighbouring iterations of a stencil have in common.

use belfry_dialects::{Operation, Value};
use rustc_hash::FxHashMap;

use super::accesses::Access;
use super::affine::Affine;
use super::arguments::OutlinedLoop;
use super::nest::Nest;

/// A load of the body, in one of a few consecutive iterations.
pub type PointLoad = (Operation, usize);

/// For each load of an element that another has, the first of those. The `points` are consecutive
/// in the position `across`, and go through the body together.
pub fn repeated_loads(
    nest: &Nest,
    across: Value,
    points: usize,
) -> FxHashMap<PointLoad, PointLoad> {
    let mut distinct: Vec<(&Access, Vec<Affine>, usize)> = Vec::new();
    let mut repeats = FxHashMap::default();
    for access in nest.accesses.iter().filter(|it| !it.writes() && it.is_whole()) {
        let place = access.place();
        let is_hidden = |term: &Value| *term != across && nest.varies_with(*term, across);
        if place.iter().any(|it| it.terms.keys().any(is_hidden)) {
            continue;
        }
        for point in 0..points {
            let place = Vec::from_iter(place.iter().map(|it| it.moved(across, point as i64)));
            match distinct.iter().find(|it| it.1 == place && it.0.is_comparable_with(access)) {
                Some((first, _, at)) => {
                    _ = repeats.insert((access.operation, point), (first.operation, *at))
                }
                None => distinct.push((access, place, point)),
            }
        }
    }
    repeats
}

/// What so many `points` load between them.
pub fn loaded_bytes(source: &OutlinedLoop, nest: &Nest, across: Value, points: usize) -> usize {
    let repeats = repeated_loads(nest, across, points);
    let moved = |load: &Access| {
        let own = (0..points).filter(|&point| !repeats.contains_key(&(load.operation, point)));
        own.count() * source.form.size_of(load.moved_type())
    };
    nest.accesses.iter().filter(|it| !it.writes()).map(moved).sum()
}
