//! Finding the place of an expression, and reading and writing places.

use belfry_dialects::ops::IntPredicate;
use belfry_dialects::{Purpose, Type, Value};
use belfry_typed::{self as typed, Constant, Expr, ExprKind, Primitive, TypeId, VariableId};

use crate::body::Body;
use crate::place::{Coordinates, Element, Pin, Place, Step};
use crate::scope::Cleanup;

impl<'p> Body<'_, 'p> {
    /// A temporary is given a place too, and is destroyed at the end of the current scope.
    pub fn place(&mut self, expr: &'p Expr) -> Place {
        self.at(expr.span, |body| match &expr.kind {
            ExprKind::Variable(variable) => body.variable(*variable),
            ExprKind::Field(base, index) => {
                let (types, position) = (&body.program.types, body.unit.position(base.ty, *index));
                let is_owner = matches!(types[base.ty], typed::Type::Record(_))
                    && types.array(expr.ty).is_some_and(|array| !array.view);
                match body.place(base) {
                    Place::Address(base) if is_owner => {
                        Place::Address(body.b.owner_field(base, position))
                    }
                    base => body.part(base, Step::Field(position)),
                }
            }
            ExprKind::Referring(parts) => {
                Place::Parts(parts.iter().map(|part| body.place(part)).collect())
            }
            ExprKind::Component { tuple, index } => {
                let size = body.program.types.parts(tuple.ty).len();
                let (base, index) = (body.place(tuple), body.value(index));
                body.check(
                    |b| b.compare(IntPredicate::LessUnsigned, index, b.i64(size as i64)),
                    "tuple index {} is out of bounds",
                    &[index],
                );
                body.part(base, Step::Component(index))
            }
            ExprKind::Element { array, indices } => {
                let (dealing, array, indices) =
                    (body.dealing(array.ty), body.value(array), body.values(indices));
                match dealing {
                    _ if !body.unit.checks => {}
                    typed::Dealing::Halos => body.check_with_fluff(array, &indices),
                    _ => body.b.check_bounds(array, &indices),
                }
                Place::element(array, Coordinates::Indices(indices))
            }
            ExprKind::Primitive { primitive: Primitive::Pointee, arguments } => {
                let operands = body.values(arguments);
                Place::Address(body.b.pointee(operands[0], operands[1], body.unit.ty(expr.ty)))
            }
            ExprKind::Primitive { primitive: Primitive::Dereference, arguments } => {
                let operands = body.values(arguments);
                Place::Address(body.b.deref(operands[0], operands[1], body.unit.ty(expr.ty)))
            }
            ExprKind::Primitive { primitive: Primitive::Object, arguments } => {
                let pointer = body.value(&arguments[0]);
                body.check(|b| b.is_set(pointer), "attempt to dereference nil", &[]);
                Place::Address(body.b.object(pointer, body.unit.ty(expr.ty)))
            }
            ExprKind::OrHalt(operand) => body.halting(|body| body.place(operand)),
            ExprKind::Sequence { statements, value } => {
                body.statements(statements);
                body.place(value)
            }
            _ if expr.is_temporary(body.program) => body.temporary(expr),
            ExprKind::Call { function, arguments, .. } => {
                Place::passed(body.call(*function, arguments).expect("it returns a reference"))
            }
            ExprKind::If { condition, then, otherwise } => {
                let (condition, ty) = (body.value(condition), body.unit.reference_type(expr.ty));
                let arm = |arm| {
                    move |body: &mut Self| {
                        let place = body.place(arm);
                        vec![body.passable(&place, expr.ty)]
                    }
                };
                Place::passed(body.select(expr, condition, &[ty], arm(then), arm(otherwise))[0])
            }
            _ => unreachable!("every other expression is a temporary"),
        })
    }

    fn temporary(&mut self, expr: &'p Expr) -> Place {
        let value = self.take(expr);
        if self.program.types.is_lazy(expr.ty) {
            return self.join(&mut self.b.unpack(value).into_iter().map(Place::passed), expr.ty);
        }
        let is_literal =
            matches!(expr.kind, ExprKind::Constant(Constant::String(_) | Constant::Bytes(_)));
        if is_literal || !self.program.types.needs_destructor(expr.ty) {
            return Place::Value(value);
        }
        let place = Place::passed(self.passable(&Place::Value(value), expr.ty));
        self.add_cleanup(Cleanup::Destroy { place: place.clone(), ty: expr.ty, variable: None });
        place
    }

    pub fn variable(&mut self, id: VariableId) -> Place {
        match self.variables.get(&id) {
            Some(&Place::Indirect(cell)) => {
                let ty = self.unit.ty(self.program.type_of(id));
                return Place::Address(self.b.as_reference(self.b.load(cell), ty));
            }
            Some(place) => return place.clone(),
            None => {}
        }
        let variable = &self.program.variables[id];
        assert!(variable.owner.is_none(), "the local '{}' is not in scope", variable.name);
        let global = self.b.global_ref(self.unit.global(id));
        Place::Address(match self.unit.holds_address(id) {
            true => {
                self.b.as_reference(self.b.load(global), self.unit.ty(self.program.type_of(id)))
            }
            false => global,
        })
    }

    /// The value that a variable has now.
    pub fn read(&mut self, id: VariableId) -> Value {
        let place = self.variable(id);
        self.load(&place)
    }

    pub fn part(&mut self, whole: Place, step: Step) -> Place {
        match (whole, step) {
            (Place::Value(whole), Step::Field(index)) => Place::Value(self.b.extract(whole, index)),
            (Place::Parts(mut parts), Step::Field(index)) => parts.swap_remove(index),
            (Place::Parts(parts), Step::Component(index)) => self.choose_part(parts, index),
            (Place::Element(mut element), _) => {
                element.path.push(step);
                Place::Element(element)
            }
            (whole, _) => {
                let address = self.address(&whole, Purpose::Read);
                Place::Address(self.follow(address, &[step]))
            }
        }
    }

    /// The one of `parts`, which are all of one type, whose position is `index`.
    fn choose_part(&mut self, parts: Vec<Place>, index: Value) -> Place {
        let mut parts: Vec<_> = parts.into_iter().map(|part| self.with_addresses(part)).collect();
        let (b, last) = (self.b, parts.pop().expect("a tuple has a component"));
        parts.into_iter().zip(0..).fold(last, |chosen, (part, position)| {
            let is_it = b.compare(IntPredicate::Equal, index, b.i64(position));
            let mut values = Vec::new();
            part.map_values(&mut |value| {
                values.push(value);
                value
            });
            let mut values = values.into_iter();
            chosen.map_values(&mut |other| {
                b.select(is_it, values.next().expect("they are alike"), other)
            })
        })
    }

    /// The same place with an address for each part, so that any two of one type are alike.
    fn with_addresses(&mut self, place: Place) -> Place {
        match place {
            Place::Parts(parts) => {
                Place::Parts(parts.into_iter().map(|part| self.with_addresses(part)).collect())
            }
            Place::Value(array) if array.ty().is_array() => place,
            _ => Place::Address(self.address(&place, Purpose::Read)),
        }
    }

    fn follow(&self, address: Value, path: &[Step]) -> Value {
        path.iter().fold(address, |address, &step| match step {
            Step::Field(index) => self.b.field(address, index),
            Step::Component(index) => self.b.component(address, index),
        })
    }

    pub fn address(&mut self, place: &Place, purpose: Purpose) -> Value {
        match place {
            Place::Address(address) => *address,
            Place::Indirect(_) => unreachable!("looking a variable up follows its pointer"),
            Place::Value(_) | Place::Parts(_) => {
                let value = self.load(place);
                self.spill(value)
            }
            Place::Element(element) => self.follow(self.whole(element, purpose), &element.path),
        }
    }

    /// The one value that stands for `place` in a call or a return by reference.
    pub fn passable(&mut self, place: &Place, ty: TypeId) -> Value {
        if self.program.types.is_array(ty) {
            self.load(place)
        } else {
            self.address(place, Purpose::Write)
        }
    }

    /// An address that stays good across launches, and what to unpin once it is no longer used.
    pub fn pinned_address(&mut self, place: &Place, purpose: Purpose) -> (Value, Option<Pin>) {
        let Place::Element(element) = place else { return (self.address(place, purpose), None) };
        let pin = Pin { array: element.array, element: self.whole(element, purpose) };
        self.b.pin(pin.array, pin.element);
        (self.follow(pin.element, &element.path), Some(pin))
    }

    pub fn unpin(&mut self, pins: &[Pin]) {
        pins.iter().for_each(|pin| self.b.unpin(pin.array, pin.element));
    }

    /// The address of the element itself, whatever part of it is meant.
    fn whole(&self, element: &Element, purpose: Purpose) -> Value {
        match &element.coordinates {
            Coordinates::Indices(indices) => self.b.element(element.array, indices, purpose),
            Coordinates::Positions(positions) => {
                self.b.element_at(element.array, positions, purpose)
            }
        }
    }

    /// A new variable that holds `value`.
    pub fn spill(&self, value: Value) -> Value {
        let variable = self.b.variable(value.ty(), None);
        self.b.store(value, variable);
        variable
    }

    /// A new variable that holds a null pointer.
    pub fn empty_pointer(&mut self) -> Value {
        self.spill(self.b.zero(Type::pointer()))
    }

    pub fn load(&mut self, place: &Place) -> Value {
        match place {
            Place::Value(value) => *value,
            Place::Parts(parts) => {
                let values: Vec<_> = parts.iter().map(|part| self.load(part)).collect();
                self.b.tuple(&values)
            }
            _ => {
                let address = self.address(place, Purpose::Read);
                self.b.load(address)
            }
        }
    }

    pub fn store(&mut self, value: Value, place: &Place) {
        let address = self.address(place, Purpose::Write);
        self.b.store(value, address);
    }
}
