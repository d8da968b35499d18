//! Which variables a place or a borrowed class value depends on to stay alive.
//!
//! It takes no account of the order of statements: a variable depends on all that it is ever given.

use std::rc::Rc;

use belfry_diagnostics::Span;
use belfry_typed::{Expr, ExprKind, FunctionId, Management, Primitive, Program, VariableId};
use rustc_hash::FxHashMap;

use crate::flows::Summary;

/// What must stay alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The storage of the variable, and any object that it owns.
    Variable(VariableId),
    /// Whatever the borrows in a formal's actual depend on.
    LentTo(VariableId),
    /// A value that ends with its statement.
    Temporary(Span),
    /// One that is in the first value of this variable, and so lasts as long.
    KeptBy(VariableId),
}

pub struct Origins<'p> {
    pub program: &'p Program,
    /// The storage that each `ref` variable may name.
    pub named: FxHashMap<VariableId, Vec<Origin>>,
    /// What the borrows in each variable may depend on.
    pub held: FxHashMap<VariableId, Vec<Origin>>,
    pub summaries: FxHashMap<FunctionId, Rc<Summary>>,
}

impl<'p> Origins<'p> {
    pub fn new(program: &'p Program) -> Self {
        let (named, held, summaries) = Default::default();
        Origins { program, named, held, summaries }
    }

    /// What the storage that `place` names depends on.
    pub fn of_place(&mut self, place: &Expr) -> Vec<Origin> {
        match &place.kind {
            ExprKind::Variable(id) if self.program.is_reference(*id) => {
                self.named.get(id).cloned().unwrap_or_default()
            }
            ExprKind::Variable(id) => vec![Origin::Variable(*id)],
            // Its parts are elsewhere.
            ExprKind::Field(whole, _) | ExprKind::Component { tuple: whole, .. }
                if self.program.types.is_lazy(whole.ty) =>
            {
                Vec::new()
            }
            ExprKind::Field(whole, _)
            | ExprKind::Component { tuple: whole, .. }
            | ExprKind::Element { array: whole, .. }
            | ExprKind::Sequence { value: whole, .. }
            | ExprKind::IteratorCall(whole)
            | ExprKind::OrHalt(whole) => self.of_place(whole),
            ExprKind::If { then, otherwise, .. } if !place.is_temporary(self.program) => {
                [self.of_place(then), self.of_place(otherwise)].concat()
            }
            ExprKind::Primitive { primitive: Primitive::Object, arguments } => {
                self.of_object(&arguments[0])
            }
            ExprKind::Call { arguments, .. } if self.program.types.is_view(place.ty) => {
                arguments.first().map_or(Vec::new(), |array| self.of_place(array))
            }
            ExprKind::Call { function, arguments, .. }
                if self.program.returns_reference(*function) =>
            {
                self.of_result(*function, arguments)
            }
            ExprKind::Constant(_) | ExprKind::Elemental(_) => Vec::new(),
            _ if place.is_temporary(self.program) => vec![Origin::Temporary(place.span)],
            _ => Vec::new(),
        }
    }

    /// What the object that `pointer` points to depends on.
    fn of_object(&mut self, pointer: &Expr) -> Vec<Origin> {
        match self.program.types.class(pointer.ty).map(|class| class.management) {
            Some(Management::Owned | Management::Shared) => self.of_place(pointer),
            Some(Management::Borrowed) => self.of_borrows(pointer),
            Some(Management::Unmanaged) => Vec::new(),
            // An initializer is lent the memory of its object.
            None => pointer.as_variable().map_or(Vec::new(), |memory| self.held_by(memory)),
        }
    }

    /// What the borrows in `value` depend on.
    pub fn of_borrows(&mut self, value: &Expr) -> Vec<Origin> {
        if !self.program.types.holds_borrow(value.ty) {
            return Vec::new();
        }
        match &value.kind {
            ExprKind::Move(id) => self.held_by(*id),
            ExprKind::Primitive {
                primitive: Primitive::Borrow | Primitive::Upcast | Primitive::Downcast,
                arguments,
            } => self.of_object(&arguments[0]),
            ExprKind::Sequence { value, .. }
            | ExprKind::OrHalt(value)
            | ExprKind::Materialize { lazy: value, .. }
            | ExprKind::Copy { source: value, .. } => self.of_borrows(value),
            ExprKind::IteratorCall(call) => self.of_borrows(call),
            ExprKind::Elemental(each) => self.of_borrows(&each.value),
            ExprKind::If { then, otherwise, .. } => {
                [self.of_borrows(then), self.of_borrows(otherwise)].concat()
            }
            ExprKind::Aggregate(parts) | ExprKind::Referring(parts) => {
                parts.iter().flat_map(|part| self.of_borrows(part)).collect()
            }
            ExprKind::Field(whole, _) | ExprKind::Component { tuple: whole, .. }
                if whole.is_temporary(self.program) =>
            {
                self.of_borrows(whole)
            }
            ExprKind::Call { function, arguments, .. }
                if !self.program.returns_reference(*function)
                    && !self.program.types.is_view(value.ty) =>
            {
                self.of_result(*function, arguments)
            }
            _ => {
                let own = value.as_variable().map_or(Vec::new(), |id| self.held_by(id));
                self.of_place(value).into_iter().flat_map(|it| self.inside(it)).chain(own).collect()
            }
        }
    }

    /// What the borrows that are stored in `storage` depend on.
    fn inside(&self, storage: Origin) -> Vec<Origin> {
        match storage {
            Origin::Variable(id) | Origin::KeptBy(id) => self.held_by(id),
            Origin::LentTo(_) | Origin::Temporary(_) => Vec::new(),
        }
    }

    pub fn held_by(&self, variable: VariableId) -> Vec<Origin> {
        self.held.get(&variable).cloned().unwrap_or_default()
    }

    /// What `result`, which `function` returns or yields, depends on.
    pub fn of_returned(&mut self, function: FunctionId, result: &Expr) -> Vec<Origin> {
        match self.program.returns_reference(function) {
            true => self.of_place(result),
            false => self.of_borrows(result),
        }
    }

    fn of_result(&mut self, function: FunctionId, arguments: &[Expr]) -> Vec<Origin> {
        let summary = self.summary(function);
        self.in_caller(&summary.result, function, arguments)
    }

    /// What `origins`, which are in terms of the formals of `callee`, mean at one call of it.
    pub fn in_caller(
        &mut self,
        origins: &[Origin],
        callee: FunctionId,
        arguments: &[Expr],
    ) -> Vec<Origin> {
        let formals = &self.program.functions[callee].parameters;
        let actual = |formal| arguments.get(formals.iter().position(|&it| it == formal)?);
        let translated = |&origin: &Origin| match origin {
            Origin::Variable(id) if let Some(actual) = actual(id) => self.of_place(actual),
            Origin::LentTo(id) if let Some(actual) = actual(id) => self.of_borrows(actual),
            outer => vec![outer],
        };
        origins.iter().flat_map(translated).collect()
    }
}
