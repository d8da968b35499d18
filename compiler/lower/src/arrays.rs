//! New arrays: with the elements of a lazy value or a stream, or with their running totals.

use std::rc::Rc;

use belfry_dialects::ops::{IntPredicate, LoopKind};
use belfry_dialects::{Purpose, Type, Value};
use belfry_typed::{Assertion, Block, Elemental, Expr, ExprKind, FunctionId, Node, TypeId};

use crate::body::{Body, Sink};
use crate::loops::Header;
use crate::place::Place;
use crate::runtime::Runtime;
use crate::space::axis_from_zero;

impl<'p> Body<'_, 'p> {
    /// A new array of type `ty` with the elements of `lazy`.
    pub fn materialize(
        &mut self,
        lazy: &'p Expr,
        ty: TypeId,
        name: &str,
        assertion: Option<Assertion>,
    ) -> Value {
        self.scoped(|body| {
            if lazy.is_stream() {
                return body.collect(lazy, ty, name);
            }
            if let ExprKind::Elemental(elemental) = &lazy.kind
                && !elemental.privates.statements.is_empty()
            {
                return body.fill_by_tasks(elemental, ty, name, assertion);
            }
            let space = body.elements(lazy, Purpose::Read);
            let (axes, ty) = (body.axes_of(&space), body.unit.ty(ty));
            let array = body.b.alloc(ty, &axes, name).result();
            let mut fill = |body: &mut Self, positions: &[Value]| {
                let element = body.element_of_lazy(&space, positions);
                body.store(element, &Place::at(array, positions));
            };
            let unwinds = body.unwinds_in_elements(lazy);
            if lazy.is_serial() || unwinds {
                body.count(&space.extents, unwinds, &mut fill);
            } else {
                let header = expression_header(&space.extents, Vec::new(), assertion);
                body.forall(header, |body, positions, _| {
                    fill(body, positions);
                    Vec::new()
                });
            }
            array
        })
    }

    /// The same, for an expression whose tasks have variables of their own.
    fn fill_by_tasks(
        &mut self,
        elemental: &'p Elemental,
        ty: TypeId,
        name: &str,
        assertion: Option<Assertion>,
    ) -> Value {
        let zip = self.zip(&elemental.iterands, false);
        let (axes, ty) = (self.axes_of(zip.leader()), self.unit.ty(ty));
        let array = self.b.alloc(ty, &axes, name).result();
        let header = expression_header(zip.extents(), vec![&elemental.privates], assertion);
        let code = [Node::Block(&elemental.privates), Node::Expr(&elemental.value)];
        self.with_captures(&code, &elemental.shared, |body| {
            body.forall(header, |body, positions, _| {
                body.bind_indices(&zip, positions);
                let element = body.take(&elemental.value);
                body.store(element, &Place::at(array, positions));
                Vec::new()
            })
        });
        array
    }

    /// A new array of type `ty` with the elements of `stream`, which wait in a buffer until their
    /// number is known.
    fn collect(&mut self, stream: &'p Expr, ty: TypeId, name: &str) -> Value {
        let ty = self.unit.ty(ty);
        let (size, buffer) = (self.spill(self.b.i64(0)), self.empty_pointer());
        let receive = move |body: &mut Body<'_, 'p>, element: Place| {
            let (value, count) = (body.load(&element), body.b.load(size));
            body.make_room(buffer, count, ty.element());
            let b = body.b;
            b.store(value, b.deref(b.load(buffer), count, ty.element()));
            b.store(b.add(count, b.i64(1)), size);
        };
        self.drive(stream, Sink { receive: Rc::new(receive), leaves: false, parallel: None });

        let (b, count, buffer) = (self.b, self.b.load(size), self.b.load(buffer));
        let axis = axis_from_zero(b, count);
        let array = b.alloc(ty, &[axis], name).result();
        self.count(&[count], false, &mut |body, positions| {
            let element = body.b.load(body.b.deref(buffer, positions[0], ty.element()));
            body.store(element, &Place::at(array, positions));
        });
        self.call_runtime(Runtime::Deallocate, &[buffer]);
        array
    }

    /// Doubles `buffer` if `count` is a power of two, which is when it is full.
    fn make_room(&mut self, buffer: Value, count: Value, element: Type) {
        let b = self.b;
        let is_full =
            b.compare(IntPredicate::Equal, b.and(count, b.sub(count, b.i64(1))), b.i64(0));
        let grow = |body: &mut Self| {
            let (source_line, b) = (body.source_line(), body.b);
            let bytes =
                b.add(b.mul(b.add(count, b.add(count, b.i64(1))), b.size_of(element)), b.i64(1));
            let arguments = [source_line, b.load(buffer), bytes];
            let larger = body.call_runtime(Runtime::Reallocate, &arguments).result();
            body.b.store(larger, buffer);
        };
        self.either(is_full, grow, |_| {});
    }

    /// A new array of type `ty` with the running totals of `lazy`.
    pub fn scan(
        &mut self,
        lazy: &'p Expr,
        ty: TypeId,
        identity: &'p Expr,
        combine: FunctionId,
        assertion: Option<Assertion>,
    ) -> Value {
        self.scoped(|body| {
            let (space, identity) = (body.elements(lazy, Purpose::Read), body.take(identity));
            let (axes, ty) = (body.axes_of(&space), body.unit.ty(ty));
            let array = body.b.alloc(ty, &axes, "").result();
            let iteration = |body: &mut Self, positions: &[Value], totals: &[Value]| {
                let element = body.element_of_lazy(&space, positions);
                let total = body.combine(combine, [totals[0], element]);
                body.b.store_prefix(total, array, positions);
                vec![total]
            };
            let header = expression_header(&space.extents, Vec::new(), assertion);
            let forall = body.forall(
                Header { kind: LoopKind::Scan, identities: &[identity], ..header },
                iteration,
            );
            let start = forall.combine().entry();
            body.in_par_region(start, |body| {
                vec![body.combine(combine, [start.argument(0), start.argument(1)])]
            });
            array
        })
    }
}

fn expression_header<'v, 'p>(
    extents: &'v [Value],
    privates: Vec<&'p Block>,
    assertion: Option<Assertion>,
) -> Header<'v, 'p> {
    Header { kind: LoopKind::Expression, extents, identities: &[], privates, assertion }
}
