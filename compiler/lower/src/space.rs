//! Iteration spaces. Every iterand is a box of positions counted from zero, with a way to get the
//! index or element at each. That is what makes zipping, strides and promotion one mechanism.

use belfry_dialects::ops::{DimField, IntPredicate};
use belfry_dialects::{Builder, Purpose, Value};
use belfry_typed::{AxisField, Dealing, Expr, ExprKind, Iterand, Source, Type, TypeId, VariableId};

use crate::body::Body;
use crate::place::{Place, Step};
use crate::primitive::{axes, map_among};
use crate::spread::Dealt;

/// The first, step, count, low and high of one dimension.
pub type Axis = [Value; 5];

pub const UNEQUAL_LENGTHS: &str = "zippered iterations have non-equal lengths";

pub struct Space<'p> {
    pub extents: Vec<Value>,
    pub bounded: bool,
    contents: Contents<'p>,
    /// How its indices are distributed, and the number of the distribution.
    map: Option<(Dealing, Value)>,
}

enum Contents<'p> {
    Indices(Vec<Axis>),
    Array(Value),
    /// With the space that leads it, whose indices it has.
    Lazy(Value, Box<Space<'p>>),
    /// A lazy value that is stored to: the place that each iteration of the zip names.
    Places(&'p Expr, Box<Zip<'p>>),
    /// A lazy value that may throw, and so is computed where it is used.
    Values(&'p Expr, Box<Zip<'p>>),
    Tuple(Place),
}

/// Spaces that are walked together.
pub struct Zip<'p> {
    members: Vec<(VariableId, Space<'p>)>,
    /// The one that gives the shape: the first that has an end.
    leader: usize,
    serial: bool,
}

impl Space<'_> {
    pub fn lazy(expr: Value, leader: Space) -> Space {
        Space {
            extents: leader.extents.clone(),
            bounded: true,
            map: leader.map,
            contents: Contents::Lazy(expr, leader.into()),
        }
    }
}

impl<'p> Zip<'p> {
    pub fn leader(&self) -> &Space<'p> {
        &self.members[self.leader].1
    }

    pub fn extents(&self) -> &[Value] {
        &self.leader().extents
    }

    /// Where `member` is when the leader is at `positions`.
    fn positions_in(&self, b: Builder, member: &Space, positions: &[Value]) -> Vec<Value> {
        let (from, to) = (self.extents(), &member.extents[..]);
        if from.len() != to.len() {
            return reshape(b, positions, from, to);
        }
        if !self.serial || from.len() == 1 || from == to {
            return positions.to_vec();
        }
        // The shapes nearly always agree, and then no division is needed.
        b.if_else(
            all_equal(b, from, to),
            &Value::types(positions),
            |_| positions.to_vec(),
            |b| reshape(b, positions, from, to),
        )
    }

    pub fn into_leader(mut self) -> Space<'p> {
        self.members.swap_remove(self.leader).1
    }
}

impl<'p> Body<'_, 'p> {
    /// Evaluates the iterands, and checks that they have the same size.
    /// A parallel loop also needs the same shape, where the ranks agree.
    pub fn zip(&mut self, iterands: &'p [Iterand], serial: bool) -> Zip<'p> {
        let members: Vec<_> =
            iterands.iter().map(|iterand| (iterand.index, self.space(iterand, serial))).collect();
        let leader = members.iter().position(|(_, space)| space.bounded).unwrap_or(0);
        let (led, checks) = (&members[leader].1.extents, self.unit.checks);
        for (_, follower) in
            members[leader + 1..].iter().filter(|(_, space)| checks && space.bounded)
        {
            let holds = |b: Builder| match !serial && led.len() == follower.extents.len() {
                true => all_equal(b, led, &follower.extents),
                false => all_equal(b, &[b.product(led)], &[b.product(&follower.extents)]),
            };
            self.check(holds, UNEQUAL_LENGTHS, &[]);
        }
        Zip { members, leader, serial }
    }

    pub fn space(&mut self, iterand: &'p Iterand, serial: bool) -> Space<'p> {
        match &iterand.source {
            Source::Indices { axes: tuple, bounded, dealing } => {
                let tuple = self.value(tuple);
                let axes: Vec<Axis> = axes(self.b, tuple);
                let extents = axes.iter().map(|axis| axis[AxisField::Count as usize]).collect();
                let map = map_among(self.b, tuple).map(|it| (*dealing, it));
                Space { extents, bounded: *bounded, contents: Contents::Indices(axes), map }
            }
            // Each iteration must see what the earlier ones did to the tuple.
            Source::Elements(tuple) if serial && self.program.types.is_tuple(tuple.ty) => {
                let place = self.place(tuple);
                self.components(place, tuple.ty)
            }
            Source::Elements(elements) => {
                let is_place = self.program.variables[iterand.index].mutated
                    || self.program.types.is_lazy(elements.ty)
                        && self.program.is_reference(iterand.index);
                self.elements(elements, Purpose::write_if(is_place))
            }
        }
    }

    /// The space of an array, a lazy value or a tuple.
    pub fn elements(&mut self, expr: &'p Expr, purpose: Purpose) -> Space<'p> {
        let (extents, contents) = match (&self.program.types[expr.ty], &expr.kind) {
            (Type::Iterator(_), ExprKind::Sequence { statements, value }) => {
                self.statements(statements);
                return self.elements(value, purpose);
            }
            (Type::Iterator(_), ExprKind::Elemental(elemental))
                if let Some(place) =
                    elemental.place(self.program).filter(|_| purpose == Purpose::Write) =>
            {
                let zip = self.zip(&elemental.iterands, elemental.serial);
                (zip.extents().to_vec(), Contents::Places(place, zip.into()))
            }
            (Type::Iterator(_), ExprKind::Elemental(elemental))
                if self.unwinds_in_elements(expr) =>
            {
                let zip = self.zip(&elemental.iterands, elemental.serial);
                (zip.extents().to_vec(), Contents::Values(&elemental.value, zip.into()))
            }
            (Type::Iterator(_), ExprKind::Elemental(elemental)) => {
                return self.at(expr.span, |body| body.elemental(elemental, elemental.value.ty));
            }
            (Type::Array(array), _) => {
                let value = self.value(expr);
                let count = |dimension| self.b.dim(value, dimension, DimField::Count);
                ((0..array.rank).map(count).collect(), Contents::Array(value))
            }
            (Type::Tuple(_), _) => {
                let place = self.place(expr);
                let place = match purpose {
                    Purpose::Write => Place::Address(self.address(&place, purpose)),
                    Purpose::Read => Place::Value(self.load(&place)),
                };
                return self.components(place, expr.ty);
            }
            _ => unreachable!("nothing else has elements"),
        };
        let map = match &contents {
            Contents::Places(_, zip) | Contents::Values(_, zip) => zip.leader().map,
            &Contents::Array(array) if self.dealing(expr.ty) != Dealing::None => {
                Some((self.dealing(expr.ty), self.b.array_map(array)))
            }
            _ => None,
        };
        Space { extents, bounded: true, contents, map }
    }

    fn components(&self, tuple: Place, ty: TypeId) -> Space<'p> {
        let size = self.b.i64(self.program.types.parts(ty).len() as i64);
        Space { extents: vec![size], bounded: true, contents: Contents::Tuple(tuple), map: None }
    }

    /// `None` unless a parallel loop that `space` leads runs on several locales.
    pub fn dealt(&mut self, space: &Space) -> Option<Dealt> {
        let (dealing, map) = space.map.filter(|it| it.0 != Dealing::Copies)?;
        Some(Dealt { map, axes: self.axes_of(space), dealing })
    }

    /// A new array of type `ty` with the indices of `space`, and nothing in its elements.
    pub fn array_like(&mut self, space: &Space, ty: TypeId, name: &str) -> Value {
        let axes = self.axes_of(space);
        self.allocate(ty, &axes, name, false, space.map.map(|it| it.1))
    }

    /// The indices that an array made from `space` has.
    pub fn axes_of(&mut self, space: &Space) -> Vec<Axis> {
        let b = self.b;
        match &space.contents {
            Contents::Indices(axes) => axes.clone(),
            Contents::Array(array) => (0..space.extents.len())
                .map(|dimension| {
                    std::array::from_fn(|field| b.dim(*array, dimension, DimField::ALL[field]))
                })
                .collect(),
            Contents::Lazy(_, leader) => self.axes_of(leader),
            Contents::Places(_, zip) | Contents::Values(_, zip) => self.axes_of(zip.leader()),
            Contents::Tuple(_) => vec![axis_from_zero(b, space.extents[0])],
        }
    }

    /// Binds each iterand's index for the iteration at the leader's `positions`.
    pub fn bind_indices(&mut self, zip: &Zip<'p>, positions: &[Value]) {
        for (index, space) in &zip.members {
            self.bind_index(*index, space, zip.positions_in(self.b, space, positions));
        }
    }

    pub fn bind_index(&mut self, index: VariableId, space: &Space<'p>, positions: Vec<Value>) {
        let place = match &space.contents {
            Contents::Indices(axes) => {
                let ty = self.program.type_of(index);
                if !space.bounded {
                    self.check_representable(axes, &positions, ty);
                }
                Place::Value(self.index_at(axes, &positions, ty))
            }
            Contents::Array(array) => Place::at(*array, &positions),
            Contents::Tuple(tuple) => self.part(tuple.clone(), Step::Component(positions[0])),
            Contents::Places(place, inner) => {
                self.bind_indices(inner, &positions);
                self.place(place)
            }
            Contents::Lazy(..) | Contents::Values(..) => {
                let element = self.element_of_lazy(space, &positions);
                return self.declare(index, Some(element));
            }
        };
        self.variables.insert(index, place);
    }

    pub fn element_of_lazy(&mut self, space: &Space<'p>, positions: &[Value]) -> Value {
        match &space.contents {
            Contents::Lazy(expr, _) => self.b.apply(*expr, positions),
            Contents::Values(value, inner) => self.scoped(|body| {
                body.bind_indices(inner, positions);
                body.take(value)
            }),
            _ => unreachable!("the space is that of a lazy value"),
        }
    }

    fn index_at(&mut self, axes: &[Axis], positions: &[Value], ty: TypeId) -> Value {
        let index_type = self.program.types.parts(ty).first().copied().unwrap_or(ty);
        let indices = axes.iter().zip(positions).map(|(&[first, step, ..], &position)| {
            let index = self.b.add(first, self.b.mul(position, step));
            self.convert(index, TypeId::INT, index_type)
        });
        let indices: Vec<_> = indices.collect();
        if index_type == ty { indices[0] } else { self.b.tuple(&indices) }
    }

    /// An unbounded range of a narrow type runs out of indices.
    fn check_representable(&mut self, axes: &[Axis], positions: &[Value], ty: TypeId) {
        if self.unit.checks && self.program.types.int(ty).is_some_and(|int| int.bits < 64) {
            let [wide, narrow] = [TypeId::INT, ty].map(|ty| self.index_at(axes, positions, ty));
            let kept = self.convert(narrow, ty, TypeId::INT);
            self.check(
                |b| b.compare(IntPredicate::Equal, wide, kept),
                "Loop over unbounded range surpassed representable values",
                &[],
            );
        }
    }
}

/// The positions in a box of extents `to` that come at the same turn as `positions` in `from`.
fn reshape(b: Builder, positions: &[Value], from: &[Value], to: &[Value]) -> Vec<Value> {
    let inner = positions[1..].iter().zip(&from[1..]);
    let turn =
        inner.fold(positions[0], |turn, (&position, &extent)| b.add(b.mul(turn, extent), position));
    b.delinearize(turn, to)
}

/// The indices `0..<count`.
pub fn axis_from_zero(b: Builder, count: Value) -> Axis {
    [b.i64(0), b.i64(1), count, b.i64(0), b.sub(count, b.i64(1))]
}

fn all_equal(b: Builder, left: &[Value], right: &[Value]) -> Value {
    let each =
        left.iter().zip(right).map(|(&left, &right)| b.compare(IntPredicate::Equal, left, right));
    each.reduce(|all, next| b.and(all, next)).expect("a space has a dimension")
}
