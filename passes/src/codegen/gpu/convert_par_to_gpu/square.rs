//! A block's square of the iterations of a [`Product`], apart from the trips of its inner loop.
//!
//! The last square of a side moves back to fit, and drops the totals that the one before it has. The
//! code before and after the inner loop runs in a loop over the thread's points, which keeps the kernel
//! short.

use belfry_dialects::{Builder, Type, Value};

use super::grid::own_square;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::nest::Nest;
use crate::analysis::product::Product;
use crate::codegen::gpu::layout::Layout;
use crate::rewrite::copier::Copier;

/// Within these limits the loop over the points is unrolled, so that their totals stay in registers.
const MAX_UNROLLED_POINTS: usize = 64;
const MAX_UNROLLED_OPERATIONS: usize = 16;

pub struct Square<'a> {
    source: &'a OutlinedLoop,
    nest: &'a Nest,
    product: &'a Product,
    identities: &'a [Value],
    sides: [Side; 2],
    pub layouts: [Layout; 2],
    /// It knows all that is the same throughout the square.
    pub shared: Copier,
    pub trips: Value,
}

/// The rows or the columns of the square.
struct Side {
    /// In the body.
    position: Value,
    origin: Value,
    /// How many of them are another square's. This and all else within the square is an `i32`.
    repeated: Value,
}

impl Square<'_> {
    /// Lets `run_points` do the work if the square exists, and returns this thread's accumulators.
    pub fn run(
        b: &Builder,
        (source, arguments, nest, product): (&OutlinedLoop, &Arguments, &Nest, &Product),
        side: usize,
        layouts: [Layout; 2],
        run_points: impl FnOnce(&Builder, &Square) -> Vec<Value>,
    ) -> Vec<Value> {
        let (origin, exists) = own_square(b, &arguments.extents, b.i64(side as i64));
        let (outer, identities) = (origin.len() - 2, &arguments.identities);
        let run = |b: Builder| {
            let mut shared = Copier::binding(&source.captures(), &arguments.captures);
            shared.bind(&nest.positions[..outer], &origin[..outer]);
            product.fixed.iter().for_each(|&value| _ = shared.compute(&b, value));
            let place = |dimension: usize| {
                let last = b.sub(arguments.extents[dimension], b.i64(side as i64));
                let moved = b.min(origin[dimension], last);
                let repeated = b.narrow(b.sub(origin[dimension], moved));
                Side { position: nest.positions[dimension], origin: moved, repeated }
            };
            let (sides, trips) =
                ([outer, outer + 1].map(place), shared.compute(&b, product.inner.end()));
            run_points(
                &b,
                &Square { source, nest, product, identities, sides, layouts, shared, trips },
            )
        };
        b.if_else(exists, &Value::types(identities), run, |_| identities.clone())
    }

    pub fn move_to(&self, b: &Builder, copier: &mut Copier, side: usize, place: Value) {
        let Side { position, origin, .. } = self.sides[side];
        copier.bind(&[position], &[b.add(origin, b.widen(place))]);
    }

    fn points(&self) -> usize {
        (self.layouts[0].count() * self.layouts[1].count()) as usize
    }

    /// Of each of this thread's points in turn, row by row.
    pub fn initial_totals(&self, b: &Builder) -> Vec<Value> {
        let initial = self.product.inner.initial();
        let is_shared =
            |&value: &Value| self.sides.iter().all(|it| !self.nest.varies_with(value, it.position));
        if initial.iter().all(is_shared) {
            let mut copier = self.shared.clone();
            return Vec::from_iter(initial.iter().map(|&it| copier.compute(b, it)))
                .repeat(self.points());
        }
        let all = self.room_for_totals(b);
        self.for_each_point(b, &[], |b, point, mut copier, _, _| {
            let own = Vec::from_iter(initial.iter().map(|&it| copier.compute(b, it)));
            b.store(b.tuple(&own), b.component(all, point));
            Vec::new()
        });
        (0..self.points()).flat_map(|point| b.unpack(b.load(b.field(all, point)))).collect()
    }

    /// Runs the rest of each iteration that exists, given what the inner loop made of those totals.
    pub fn finish(&self, b: &Builder, totals: &[Value]) -> Vec<Value> {
        let all = self.room_for_totals(b);
        for (point, own) in totals.chunks(self.product.inner.results().len()).enumerate() {
            b.store(b.tuple(own), b.field(all, point));
        }
        self.finish_with(b, |b, point, _| b.unpack(b.load(b.component(all, point))))
    }

    /// The same, where `totals_of` takes a point's number and its initial totals.
    pub fn finish_with(
        &self,
        b: &Builder,
        totals_of: impl FnOnce(&Builder, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let Product { before, inner, after, .. } = self.product;
        let returned = self.source.body.body().entry().terminator().expect("it returns").operands();
        self.for_each_point(b, self.identities, |b, point, mut copier, exists, accumulators| {
            let run = |b: Builder| {
                copier.bind(&self.source.accumulators(), accumulators);
                copier.copy_all(&b, before);
                let initial =
                    Vec::from_iter(inner.initial().into_iter().map(|it| copier.compute(&b, it)));
                copier.bind(&inner.results(), &totals_of(&b, point, &initial));
                copier.copy_all(&b, after);
                copier.get_all(&returned)
            };
            b.if_else(exists, &Value::types(accumulators), run, |_| accumulators.to_vec())
        })
    }

    fn room_for_totals(&self, b: &Builder) -> Value {
        let own = Type::tuple(&Value::types(&self.product.inner.results()));
        b.variable(Type::tuple(&vec![own; self.points()]), None)
    }

    /// `visit` takes a point's number, a copier that has its positions, whether it exists, and what
    /// the point before returned.
    fn for_each_point(
        &self,
        b: &Builder,
        carried: &[Value],
        visit: impl FnOnce(&Builder, Value, Copier, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let points = b.fold(b.times(b.i32(self.points() as i32)), carried, |b, point, carried| {
            let columns = b.i32(self.layouts[1].count());
            let own = [b.div(point, columns), b.rem(point, columns)];
            let places = [0, 1].map(|side| self.layouts[side].place(&b, own[side]));
            let mut copier = self.shared.clone();
            (0..2).for_each(|side| self.move_to(&b, &mut copier, side, places[side]));
            let exists = b
                .all([0, 1].map(|side| b.not(b.is_below(places[side], self.sides[side].repeated))));
            visit(&b, b.widen(point), copier, exists, carried)
        });
        let rest = self.product.before.iter().chain(&self.product.after);
        let operations = rest.flat_map(|it| it.descendants_and_self()).count();
        match self.points() <= MAX_UNROLLED_POINTS && operations <= MAX_UNROLLED_OPERATIONS {
            true => points.unroll_fully(),
            false => points.keep_rolled(),
        };
        points.results()
    }
}
