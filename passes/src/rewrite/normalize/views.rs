//! Turning an access through a slice into one to the array that it is a slice of.
//!
//! A slice's offset and pitches are sums and multiples of the array's pitches, which shows the
//! dimension that each part of them belongs to.

use belfry_dialects::ops::{ArrayView, BinaryOp, Dim, DimField, View};
use belfry_dialects::{Builder, Operation, Purpose, Value};

use crate::analysis::arrays::known_dim;
use crate::analysis::indices::inputs_of;

pub fn fold_views(scope: Operation) {
    for view in scope.find_all::<ArrayView>().into_iter().rev() {
        let Some(slice) = Slice::of(view) else { continue };
        view.result().users().into_iter().for_each(|user| slice.fold(user));
    }
}

struct Slice {
    view: ArrayView,
    /// Where it starts, as a sum of positions.
    origin: Vec<Along>,
    /// How far a step takes it, for each of its own dimensions.
    steps: Vec<Along>,
}

/// A number of positions along one dimension of the array. No number means 1.
#[derive(Clone, Copy)]
struct Along {
    dimension: usize,
    count: Option<Value>,
}

impl Slice {
    fn of(view: ArrayView) -> Option<Self> {
        let (array, rank) = (view.array(), view.result().ty().as_array().rank);
        let origin: Vec<_> =
            terms(view.offset()).into_iter().map(|it| along(array, it)).collect::<Option<_>>()?;
        let steps: Vec<_> = (0..rank)
            .map(|it| along(array, view.dim(it, DimField::Pitch)))
            .collect::<Option<_>>()?;
        // Otherwise it may run on from one row into the next.
        let is_placed = |dimension| origin.iter().chain(&steps).any(|it| it.dimension == dimension);
        let is_plain = steps.is_sorted_by(|a, b| a.dimension < b.dimension)
            && (0..array.ty().as_array().rank).all(is_placed);
        is_plain.then_some(Self { view, origin, steps })
    }

    fn fold(&self, access: Operation) {
        let b = Builder::before(access);
        let position = |(dimension, index)| {
            let distance = b.sub(index, self.view.dim(dimension, DimField::First));
            b.binary(BinaryOp::DivideSigned, distance, self.view.dim(dimension, DimField::Step))
        };
        let (positions, writes) = match access.view() {
            View::ElementAt(it) => (it.positions(), it.writes()),
            View::Element(it) => {
                (it.indices().into_iter().enumerate().map(position).collect(), it.writes())
            }
            _ => return,
        };
        let (array, count) = (self.view.array(), |it: &Along| it.count.unwrap_or_else(|| b.i64(1)));
        let shape = array.ty().as_array();
        let mut coordinates = vec![b.i64(0); shape.rank];
        for start in &self.origin {
            coordinates[start.dimension] = b.add(coordinates[start.dimension], count(start));
        }
        // The program's other accesses are most likely by index.
        for (dimension, coordinate) in coordinates.iter_mut().enumerate().filter(|_| !shape.strided)
        {
            *coordinate = b.add(*coordinate, b.dim(array, dimension, DimField::First));
        }
        for (step, position) in self.steps.iter().zip(positions) {
            coordinates[step.dimension] =
                b.add(coordinates[step.dimension], b.mul(position, count(step)));
        }
        let element = if shape.strided { Builder::element_at } else { Builder::element };
        access.replace_with(&[element(&b, array, &coordinates, Purpose::write_if(writes))]);
    }
}

fn terms(sum: Value) -> Vec<Value> {
    match sum.definition().filter(|it| it.name() == BinaryOp::Add.name()) {
        Some(addition) => addition.operands().into_iter().flat_map(terms).collect(),
        None => vec![sum],
    }
}

/// What a number of elements of `array` amounts to.
fn along(array: Value, elements: Value) -> Option<Along> {
    let pitch_of = |value: Value| {
        let dim = value.defined_by::<Dim>()?;
        (dim.array() == array && dim.field() == DimField::Pitch).then(|| dim.dimension())
    };
    let product = elements.definition().filter(|it| it.name() == BinaryOp::Multiply.name());
    let last = array.ty().as_array().rank - 1;
    match product.map(Operation::operands).as_deref() {
        _ if let Some(dimension) = pitch_of(elements) => Some(Along { dimension, count: None }),
        Some(&[count, pitch] | &[pitch, count]) if let Some(dimension) = pitch_of(pitch) => {
            Some(Along { dimension, count: Some(count) })
        }
        _ => (known_dim(array, last, DimField::Pitch).is_some() && !uses_a_pitch(elements))
            .then_some(Along { dimension: last, count: Some(elements) }),
    }
}

fn uses_a_pitch(value: Value) -> bool {
    let mut pending = indexmap::IndexSet::from([value]);
    let mut searched = 0;
    while let Some(&next) = pending.get_index(searched) {
        searched += 1;
        match next.definition() {
            Some(it) if it.to::<Dim>().is_some_and(|it| it.field() == DimField::Pitch) => {
                return true;
            }
            Some(it) if it.is_arithmetic() || it.regions().next().is_some() => {
                pending.extend(inputs_of(it, next));
            }
            _ => {}
        }
    }
    false
}
