//! New arrays: with the elements of a lazy value or a stream, or with their running totals.

use std::rc::Rc;

use belfry_dialects::ops::LoopKind;
use belfry_dialects::{Purpose, Value};
use belfry_typed::{
    Assertion, Block, Dealing, Elemental, Expr, ExprKind, FunctionId, Node, TypeId,
};

use crate::body::{Body, Sink};
use crate::loops::Header;
use crate::place::Place;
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
            if body.unwinds_in_elements(lazy) {
                let buffer = body.new_buffer(ty);
                body.count(&space.extents, true, &mut |body, positions| {
                    let element = body.element_of_lazy(&space, positions);
                    body.append(buffer, element);
                });
                let array = body.array_like(&space, ty, name);
                body.empty_into(buffer, array, &space.extents);
                return array;
            }
            let array = body.array_like(&space, ty, name);
            let mut fill = |body: &mut Self, positions: &[Value]| {
                let element = body.element_of_lazy(&space, positions);
                body.store(element, &Place::at(array, positions));
            };
            if lazy.is_serial() {
                body.count(&space.extents, false, &mut fill);
            } else {
                let header = Header {
                    dealt: body.dealt(&space),
                    is_distant: body.meets_distribution(&[Node::Expr(lazy)]),
                    ..expression_header(&space.extents, Vec::new(), assertion)
                };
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
        let array = self.array_like(zip.leader(), ty, name);
        let header = Header {
            dealt: self.dealt(zip.leader()),
            ..expression_header(zip.extents(), vec![&elemental.privates], assertion)
        };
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

    /// A new array of type `ty` with the elements of `stream`.
    fn collect(&mut self, stream: &'p Expr, ty: TypeId, name: &str) -> Value {
        let buffer = self.new_buffer(ty);
        let receive = move |body: &mut Body<'_, 'p>, element: Place| {
            let element = body.load(&element);
            body.append(buffer, element);
        };
        self.drive(stream, Sink { receive: Rc::new(receive), leaves: false, parallel: None });

        let count = buffer.size(self.b);
        let array = self.b.alloc(self.unit.ty(ty), &[axis_from_zero(self.b, count)], name).result();
        self.empty_into(buffer, array, &[count]);
        array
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
            let axes = body.axes_of(&space);
            let array = body.allocate(ty, &axes, "", false, None);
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
            let start = forall.combiners[0];
            body.in_par_region(start, |body| {
                vec![body.combine(combine, [start.argument(0), start.argument(1)])]
            });
            if body.dealing(ty) == Dealing::None {
                return array;
            }
            let dealt = body.array_like(&space, ty, "");
            body.b.copy(dealt, array);
            body.b.free(array);
            dealt
        })
    }
}

fn expression_header<'v, 'p>(
    extents: &'v [Value],
    privates: Vec<&'p Block>,
    assertion: Option<Assertion>,
) -> Header<'v, 'p> {
    Header {
        kind: LoopKind::Expression,
        extents,
        identities: &[],
        privates,
        assertion,
        dealt: None,
        is_distant: false,
    }
}
