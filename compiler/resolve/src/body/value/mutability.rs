//! Which places may be stored to.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{Expr, ExprKind, Type, TypeId, Variable, VariableId};

use crate::body::BodyResolver;
use crate::error::{Result, error, unsupported};

/// How a parallel loop sees the part of a variable that is to be changed.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    AsCopy,
    /// An array's element or an atomic variable, which it shares without being asked.
    Shared,
}

impl BodyResolver<'_, '_> {
    /// Fails unless the program may change `place`, and records that it does.
    pub fn require_mutable(&mut self, place: &Expr) -> Result<()> {
        if self.is_only_typed {
            return Ok(());
        }
        if self.promoted_place(place).is_some() {
            return unsupported(place.span, "a reference to a promoted expression");
        }
        self.require_mutable_part(place, Seen::AsCopy, place.span)
    }

    /// The same of the places that the lazy value `elements` yields.
    pub fn require_mutable_elements(&mut self, elements: &Expr) -> Result<()> {
        let opened = self.opened(elements.clone());
        self.require_mutable_part(&opened, Seen::Shared, elements.span)
    }

    /// The place that each element of `lazy` is, if it is lazy and they are places.
    pub fn promoted_place<'e>(&self, lazy: &'e Expr) -> Option<&'e Expr> {
        let ExprKind::Elemental(elemental) = &lazy.last_value().kind else { return None };
        elemental.place(self.program)
    }

    /// Makes `alias` exactly as mutable as `target`, which is checked only if it is stored to.
    pub fn follow_mutability(&mut self, alias: VariableId, target: &Expr) {
        if self.is_never_a_place(target) && !self.types().is_array(target.ty) {
            self.program.set_constant(alias, true);
        } else {
            self.instances.variables.aliases.insert(alias, target.clone());
        }
    }

    fn require_mutable_part(&mut self, place: &Expr, seen: Seen, span: Span) -> Result<()> {
        let array = self.types().array(place.ty);
        let is_shared = array.is_some() || self.types().synchronizes(place.ty);
        let seen = if is_shared { Seen::Shared } else { seen };
        match &place.kind {
            ExprKind::Call { .. } if self.choose_ref_overload(place)? => Ok(()),
            ExprKind::Variable(variable) => self.require_mutable_variable(*variable, seen, span),
            ExprKind::Field(..) | ExprKind::Component { .. }
                if array.is_some() && self.unlock_in_formal(place) =>
            {
                Ok(())
            }
            // The caller knows what the record refers to, and checks it.
            ExprKind::Field(record, _) if self.types().is_lazy(record.ty) => {
                self.require_mutable_part(record, Seen::Shared, span)
            }
            ExprKind::Field(base, index) => {
                self.require_mutable_field(base.ty, *index, span)?;
                self.require_mutable_part(base, seen, span)
            }
            ExprKind::Referring(_) => Ok(()),
            ExprKind::Materialize { lazy, .. } if self.promoted_place(lazy).is_some() => {
                error(span, "this would change only a copy of the promoted expression; use a loop")
            }
            ExprKind::Component { tuple: base, .. }
            | ExprKind::Element { array: base, .. }
            | ExprKind::IteratorCall(base)
            | ExprKind::OrHalt(base)
            | ExprKind::Sequence { value: base, .. } => self.require_mutable_part(base, seen, span),
            ExprKind::If { then, otherwise, .. } => {
                self.require_mutable_part(then, seen, span)?;
                self.require_mutable_part(otherwise, seen, span)
            }
            ExprKind::Call { arguments, .. }
                if array.is_some_and(|array| array.view) && !arguments.is_empty() =>
            {
                self.require_mutable_part(&arguments[0], Seen::Shared, span)
            }
            ExprKind::Call { function, .. }
                if self
                    .types()
                    .reference(self.program.functions[*function].result)
                    .is_some_and(|it| it.constant) =>
            {
                error(span, "cannot assign to the result of a procedure that returns a 'const ref'")
            }

            _ if !place.is_temporary(self.program) || array.is_some() => Ok(()),
            ExprKind::Elemental(elemental) if let Some(each) = self.promoted_place(place) => {
                let mut indices = elemental.iterands.iter().map(|iterand| Some(iterand.index));
                let is_element = indices.any(|index| index == each.root_variable());
                let seen = if is_element { Seen::Shared } else { Seen::AsCopy };
                self.require_mutable_part(each, seen, span)
            }
            ExprKind::Constant(_) => error(span, "cannot assign to a param"),
            _ => error(span, "cannot assign to a temporary value"),
        }
    }

    fn require_mutable_field(&self, ty: TypeId, index: usize, span: Span) -> Result<()> {
        let Type::Record(record) = self.types()[ty] else { return Ok(()) };
        let field = self.types().records[record].fields[index];
        if field.constant && !self.in_library(span) && self.construction.is_none() {
            return error(span, format!("cannot assign to const field '{}'", field.name));
        }
        Ok(())
    }

    fn require_mutable_variable(&mut self, id: VariableId, seen: Seen, span: Span) -> Result<()> {
        let Variable { name, span: declared, .. } = self.program.variables[id];
        let constant = self.program.is_constant(id);
        let refuse = |at: Span, why: String| {
            let message = format!("cannot assign to const variable '{name}'");
            Err(Diagnostic::error(span, message).with_note(at, why).into())
        };
        if constant && name.is_empty() {
            return error(span, "cannot assign to a temporary value");
        }
        if constant {
            return refuse(declared, format!("'{name}' is declared here"));
        }
        if let Some((at, what)) = self.loop_that_copies(id).filter(|_| seen == Seen::AsCopy) {
            let remedy = format!("add 'with (ref {name})' or a reduce intent");
            return refuse(at, format!("this {what} sees a constant copy of '{name}'; {remedy}"));
        }
        self.program.variables[id].mutated = true;
        match self.instances.variables.aliases.get(&id).cloned() {
            Some(target) => self.require_mutable_part(&target, seen, span),
            None => Ok(()),
        }
    }
}
