//! Scans: a reduction that also stores each of its prefixes.

use belfry_dialects::Value;
use belfry_dialects::ops::LoopKind;
use belfry_typed::{Assertion, Expr, FunctionId, TypeId};

use crate::body::Body;
use crate::place::Place;

impl<'p> Body<'_, 'p> {
    /// A new array of type `ty` with the running totals of `lazy`.
    pub fn scan(
        &mut self,
        lazy: &'p Expr,
        ty: TypeId,
        identity: &'p Expr,
        combine: FunctionId,
        assertion: Option<Assertion>,
    ) -> Value {
        let combined = |body: &mut Self, sides: [Value; 2]| {
            body.call_with(combine, sides.map(Place::Value).to_vec()).expect("it returns a total")
        };
        self.scoped(|body| {
            let (space, identity) = (body.elements(lazy, false), body.take(identity));
            let (axes, ty) = (body.axes_of(&space), body.unit.ty(ty));
            let array = body.b.alloc(ty, &axes, "", false);
            let iteration = |body: &mut Self, positions: &[Value], totals: &[Value]| {
                let element = body.element_of_lazy(&space, positions);
                let total = combined(body, [totals[0], element]);
                body.b.store_prefix(total, array, positions);
                vec![total]
            };
            let forall =
                body.forall(LoopKind::Scan, &space.extents, &[identity], assertion, iteration);
            let start = forall.combine().entry();
            body.in_par_region(start, |body| {
                vec![combined(body, [start.argument(0), start.argument(1)])]
            });
            array
        })
    }
}
