//! Which places may be stored to.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{Expr, ExprKind, Primitive, Type, VariableId};

use crate::error::{Result, error, unsupported};
use crate::resolver::Resolver;

impl Resolver<'_> {
    /// Fails unless the program may change `place`, and records that it does.
    pub fn require_mutable(&mut self, place: &Expr) -> Result<()> {
        if self.promoted_place(place).is_some() {
            return unsupported(place.span, "a reference to a promoted expression");
        }
        self.require_mutable_part(place, false, place.span)
    }

    /// The place that each element of `lazy` is, if it is lazy and they are places.
    pub fn promoted_place<'e>(&self, lazy: &'e Expr) -> Option<&'e Expr> {
        let ExprKind::Elemental(elemental) = &lazy.last_value().kind else { return None };
        elemental.place(&self.program)
    }

    /// Makes `alias` exactly as mutable as `target`, which is checked only if it is stored to.
    pub fn follow_mutability(&mut self, alias: VariableId, target: &Expr) {
        if self.is_never_a_place(target) && !self.types().is_array(target.ty) {
            self.program.variables[alias].constant = true;
        } else {
            self.aliases.insert(alias, target.clone());
        }
    }

    /// `in_array` says that the part to be changed is an array's element or an atomic variable,
    /// which a parallel loop shares without being asked.
    fn require_mutable_part(&mut self, place: &Expr, in_array: bool, span: Span) -> Result<()> {
        let array = self.types().array(place.ty);
        let in_array = in_array || array.is_some() || self.types().synchronizes(place.ty);
        match &place.kind {
            ExprKind::Call { .. } if self.choose_ref_overload(place)? => Ok(()),
            ExprKind::Variable(variable) => {
                self.require_mutable_variable(*variable, in_array, span)
            }
            ExprKind::Field(base, index) => {
                if let Type::Record(record) = self.types()[base.ty] {
                    let field = self.types().records[record].fields[*index];
                    if field.constant
                        && !self.in_library(span)
                        && self.frame().construction.is_none()
                    {
                        return error(
                            span,
                            format!("cannot assign to const field '{}'", field.name),
                        );
                    }
                }
                match self.require_mutable_part(base, in_array, span) {
                    // Chapel's tuples refer to the arrays that they are built from; ours hold copies.
                    Err(_) if in_array && self.types().is_tuple(base.ty) => {
                        unsupported(span, "changing an array through a tuple that refers to it")
                    }
                    outcome => outcome,
                }
            }
            ExprKind::Component { tuple: base, .. }
            | ExprKind::Element { array: base, .. }
            | ExprKind::Stream(base)
            | ExprKind::OrHalt(base)
            | ExprKind::Sequence { value: base, .. } => {
                self.require_mutable_part(base, in_array, span)
            }
            ExprKind::If { then, otherwise, .. } => {
                self.require_mutable_part(then, in_array, span)?;
                self.require_mutable_part(otherwise, in_array, span)
            }
            ExprKind::Call { arguments, .. }
                if array.is_some_and(|array| array.view) && !arguments.is_empty() =>
            {
                self.require_mutable_part(&arguments[0], true, span)
            }
            ExprKind::Call { function, .. } if self.const_references.contains(function) => {
                error(span, "cannot assign to the result of a procedure that returns a 'const ref'")
            }
            ExprKind::Primitive {
                primitive: Primitive::Dereference | Primitive::Pointee | Primitive::Object,
                ..
            } => Ok(()),

            _ if !place.is_temporary(&self.program) || array.is_some() => Ok(()),
            ExprKind::Elemental(elemental) if let Some(each) = self.promoted_place(place) => {
                let mut indices = elemental.iterands.iter().map(|iterand| Some(iterand.index));
                let is_element = indices.any(|index| index == each.root_variable());
                self.require_mutable_part(each, is_element, span)
            }
            ExprKind::Constant(_) => error(span, "cannot assign to a param"),
            _ => error(span, "cannot assign to a temporary value"),
        }
    }

    fn require_mutable_variable(
        &mut self,
        id: VariableId,
        in_array: bool,
        span: Span,
    ) -> Result<()> {
        let variable = &self.program.variables[id];
        let name = variable.name;
        if variable.constant {
            return match name.is_empty() {
                true => error(span, "cannot assign to a temporary value"),
                false => Err(Diagnostic::error(
                    span,
                    format!("cannot assign to const variable '{name}'"),
                )
                .with_note(variable.span, format!("'{name}' is declared here"))
                .into()),
            };
        }
        if let Some((a_loop, what)) = self.loop_that_copies(id).filter(|_| !in_array) {
            return Err(Diagnostic::error(span, format!("cannot assign to const variable '{name}'"))
                .with_note(a_loop, format!("this {what} sees a constant copy of '{name}'; add 'with (ref {name})' or a reduce intent"))
                .into());
        }
        self.program.variables[id].mutated = true;
        self.note_change(id);
        match self.aliases.get(&id).cloned() {
            Some(target) => self.require_mutable_part(&target, in_array, span),
            None => Ok(()),
        }
    }
}
