//! Reading objects on the host, for a loop that is to become a kernel.
//!
//! An object lives in the host's memory. Where every iteration reaches the same one, each field that
//! the loop only reads is loaded before it, and one that it may change is captured by reference.
//! So is one that a reference may lead to, if the loop stores through that.

use belfry_dialects::ops::{Field, Forall, Load, Object, View};
use belfry_dialects::{Builder, Operation, SymbolTable, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplify::simplify;
use crate::analysis::aliases::OuterStores;
use crate::analysis::effects::Effects;
use crate::analysis::layout::holds_handles;

/// Returns the objects that had to stay. The loop's callees must have been inlined.
pub fn hoist_objects(forall: Forall, symbols: &SymbolTable) -> Vec<Object> {
    if forall.find_all::<Object>().is_empty() {
        return Vec::new();
    }
    simplify(*forall);
    let objects = forall.find_all::<Object>();
    let fields = objects.iter().flat_map(|object| declared_fields(object.result()));
    let changed = fields
        .filter(|field| Effects::through(field.result(), *forall, symbols).may(Effects::WRITE));
    let mut hoister = Hoister {
        forall,
        symbols,
        changed: changed.map(identity).collect(),
        stores: OuterStores::of(forall, symbols),
        made: FxHashMap::default(),
    };
    objects.into_iter().filter(|&object| hoister.hoist(object).is_none()).collect()
}

struct Hoister<'a> {
    forall: Forall,
    symbols: &'a SymbolTable,
    /// The fields that the loop may store to, in any object.
    changed: FxHashSet<(Type, usize)>,
    stores: OuterStores,
    /// What has been computed before the loop, so that each place is captured once.
    made: FxHashMap<(Value, Step), Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Object(Type),
    Field(usize),
    Extract(usize),
    Load,
}

impl Hoister<'_> {
    fn hoist(&mut self, object: Object) -> Option<()> {
        for field in declared_fields(object.result()) {
            let place = self.outside(field.result())?;
            let is_changed = self.changed.contains(&identity(field));
            if is_changed && holds_handles(place.ty().element()) {
                return None;
            }
            match is_changed || self.stores.may_change(field.result()) {
                true => field.result().replace_uses_with(place),
                false => self.read_outside(field.result(), place),
            }
        }
        erase_unused(*object).then_some(())
    }

    /// Replaces what is read through `reference` by the same, read from `place`.
    fn read_outside(&mut self, reference: Value, place: Value) {
        for user in reference.users() {
            if let Some(field) = user.to::<Field>() {
                let part = self.make(place, Step::Field(field.index()));
                self.read_outside(field.result(), part);
                user.erase();
            } else if user.is::<Load>() {
                user.replace_with(&[self.make(place, Step::Load)]);
            }
        }
        reference.replace_uses_with(place);
    }

    /// The equal of `value` before the loop, if it is the same in every iteration.
    fn outside(&mut self, value: Value) -> Option<Value> {
        if !self.forall.contains(value.block().parent()) {
            return Some(value);
        }
        let (operand, step) = match value.definition()?.view() {
            View::Field(field) if let Some(object) = object_around(field.reference()) => {
                // A parent's part has the address of the whole.
                let pointer = self.outside(object.pointer())?;
                let owner = self.make(pointer, Step::Object(field.reference().ty().element()));
                return Some(self.make(owner, Step::Field(field.index())));
            }
            View::Field(field) => (field.reference(), Step::Field(field.index())),
            View::Extract(extract) => (extract.tuple(), Step::Extract(extract.index())),
            View::Load(load) if self.stores.may_change_a_pointer_in(load.reference()) => {
                return None;
            }
            View::Load(load) if self.is_unchanged(load.reference()) => {
                (load.reference(), Step::Load)
            }
            _ => return None,
        };
        self.outside(operand).map(|operand| self.make(operand, step))
    }

    fn is_unchanged(&self, reference: Value) -> bool {
        match reference.defined_by::<Field>().filter(|field| self.forall.contains(**field)) {
            Some(field) if object_around(field.reference()).is_some() => {
                !self.changed.contains(&identity(field))
            }
            Some(field) => self.is_unchanged(field.reference()),
            None => !Effects::through(reference, *self.forall, self.symbols).may(Effects::WRITE),
        }
    }

    fn make(&mut self, operand: Value, step: Step) -> Value {
        let b = Builder::before(*self.forall);
        *self.made.entry((operand, step)).or_insert_with(|| match step {
            Step::Object(ty) => object_or_blank(&b, operand, ty),
            Step::Field(index) => b.field(operand, index),
            Step::Extract(index) => b.extract(operand, index),
            Step::Load => b.load(operand),
        })
    }
}

/// The fields that are taken of an object. Its first leads on to those that it inherits.
fn declared_fields(object: Value) -> Vec<Field> {
    let fields = object.users().into_iter().filter_map(Operation::to::<Field>);
    let each = fields.flat_map(|field| match is_inherited_part(field) {
        true => declared_fields(field.result()),
        false => vec![field],
    });
    each.collect()
}

fn is_inherited_part(field: Field) -> bool {
    field.index() == 0 && matches!(field.result().ty().element().kind(), TypeKind::Tuple(_))
}

/// The object that `reference` is, or is the inherited part of.
fn object_around(reference: Value) -> Option<Object> {
    match reference.defined_by::<Field>() {
        Some(field) if is_inherited_part(field) => object_around(field.reference()),
        _ => reference.defined_by::<Object>(),
    }
}

fn identity(field: Field) -> (Type, usize) {
    (field.reference().ty(), field.index())
}

/// Erases `operation` and the fields of it, and returns whether nothing else used them.
fn erase_unused(operation: Operation) -> bool {
    let users = operation.result().users();
    let is_unused = users.into_iter().all(|user| user.is::<Field>() && erase_unused(user));
    if is_unused {
        operation.erase();
    }
    is_unused
}

/// The loop may test for nil before it reads, so the host reads a blank object in place of none.
fn object_or_blank(b: &Builder, pointer: Value, ty: Type) -> Value {
    let stand_in = |b: Builder| {
        let variable = b.variable(ty, None);
        b.store(blank(&b, ty), variable);
        vec![variable]
    };
    let real = |b: Builder| vec![b.object(pointer, ty)];
    b.if_else(b.is_set(pointer), &[Type::reference(ty)], real, stand_in)[0]
}

fn blank(b: &Builder, ty: Type) -> Value {
    match ty.kind() {
        TypeKind::Array(array) => {
            let empty = [0, 1, 0, 0, -1].map(|number| b.i64(number));
            b.alloc(ty, &vec![empty; array.rank], "").result()
        }
        TypeKind::Tuple(parts) if holds_handles(ty) => {
            b.tuple(&parts.into_iter().map(|part| blank(b, part)).collect::<Vec<_>>())
        }
        _ => b.zero(ty),
    }
}
