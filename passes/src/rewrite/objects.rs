//! Reading objects on the host, for a loop that is to become a kernel.
//!
//! Where every iteration reaches the same objects, each field that the loop only reads is loaded before
//! it, and one that it may change is captured by reference. So is one that a reference may lead to,
//! if the loop stores through that. The kernel then follows no pointer, and the host need not wait.

use belfry_dialects::ops::{Field, Forall, Function, Load, Object, View};
use belfry_dialects::{Builder, Operation, SymbolTable, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scope;
use super::simplify::simplify;
use crate::Runtime;
use crate::analysis::aliases::OuterStores;
use crate::analysis::effects::Effects;
use crate::analysis::layout::holds_handles;

/// The loop's callees must have been inlined.
pub fn hoist_objects(forall: Forall, scope: &mut Scope) {
    if forall.find_all::<Object>().is_empty() {
        return;
    }
    simplify(*forall);
    let (objects, blank_array) = (forall.find_all::<Object>(), scope.runtime(Runtime::ArrayBlank));
    let symbols = &scope.symbols;
    let fields = Vec::from_iter(objects.iter().flat_map(|object| declared_fields(object.result())));
    let is_changed =
        |field: &&Field| Effects::through(field.result(), *forall, symbols).may(Effects::WRITE);
    let mut hoister = Hoister {
        forall,
        symbols,
        blank_array,
        changed: fields.iter().filter(is_changed).map(|&it| identity(it)).collect(),
        stores: OuterStores::of(forall, symbols),
        made: FxHashMap::default(),
    };
    let places = Vec::from_iter(fields.iter().map(|&field| hoister.place_of(field)));
    for (field, place) in fields.into_iter().zip(places) {
        let may_change =
            hoister.changed.contains(&identity(field)) || hoister.stores.may_change(field.result());
        match place {
            Some(place) if !may_change => hoister.read_outside(field.result(), place),
            Some(place) => field.result().replace_uses_with(place),
            None => {}
        }
    }
    objects.into_iter().for_each(|object| _ = erase_unused(*object));
}

struct Hoister<'a> {
    forall: Forall,
    symbols: &'a SymbolTable,
    blank_array: Function,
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
    Copy,
}

impl Hoister<'_> {
    fn place_of(&mut self, field: Field) -> Option<Value> {
        let is_replaced =
            self.changed.contains(&identity(field)) && holds_handles(field.result().ty().element());
        self.outside(field.result()).filter(|_| !is_replaced)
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
        let definition = value.definition()?;
        let (operand, step) = match definition.view() {
            // As a virtual call has them, where it asks for an object's class.
            View::Select(_) | View::Compare(_) | View::Constant(_) | View::Zero(_) => {
                return self.copy_outside(definition);
            }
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

    fn copy_outside(&mut self, operation: Operation) -> Option<Value> {
        let key = (operation.result(), Step::Copy);
        if !self.made.contains_key(&key) {
            let operands = operation.operands().into_iter().map(|it| self.outside(it));
            let operands: Vec<_> = operands.collect::<Option<_>>()?;
            let copy = Builder::before(*self.forall).clone_operation(operation);
            copy.set_operands(&operands);
            self.made.insert(key, copy.result());
        }
        self.made.get(&key).copied()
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
        let (b, blank_array) = (Builder::before(*self.forall), self.blank_array);
        *self.made.entry((operand, step)).or_insert_with(|| match step {
            Step::Object(ty) => object_or_blank(&b, operand, ty, blank_array),
            Step::Field(index) => b.field(operand, index),
            Step::Extract(index) => b.extract(operand, index),
            Step::Load => b.load(operand),
            Step::Copy => unreachable!("a copy may take several operands"),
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
fn object_or_blank(b: &Builder, pointer: Value, ty: Type, blank_array: Function) -> Value {
    let stand_in = |b: Builder| {
        let variable = b.variable(ty, None);
        b.store(blank(&b, ty, blank_array), variable);
        vec![variable]
    };
    let real = |b: Builder| vec![b.object(pointer, ty)];
    b.if_else(b.is_set(pointer), &[Type::reference(ty)], real, stand_in)[0]
}

fn blank(b: &Builder, ty: Type, blank_array: Function) -> Value {
    match ty.kind() {
        TypeKind::Array(array) => {
            let header = b.call(blank_array, &[b.i64(array.rank as i64)]);
            b.array_at(ty, header.expect("it has a result"))
        }
        TypeKind::Tuple(parts) if holds_handles(ty) => {
            b.tuple(&parts.into_iter().map(|part| blank(b, part, blank_array)).collect::<Vec<_>>())
        }
        _ => b.zero(ty),
    }
}
