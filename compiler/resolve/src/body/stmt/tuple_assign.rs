//! Assignment to several places, as in `(i, A[i]) = (j, x)`. The places are found first, then the
//! values, and then each is stored in turn.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AssignOp};
use belfry_typed::{Expr, ExprKind, Holds, Program, Stmt};

use crate::body::BodyResolver;
use crate::error::{Result, error};

enum Target {
    Ignored,
    Place(Expr),
    Parts(Vec<Target>, Span),
}

impl Target {
    fn places(&mut self) -> Vec<&mut Expr> {
        match self {
            Target::Ignored => Vec::new(),
            Target::Place(place) => vec![place],
            Target::Parts(parts, _) => parts.iter_mut().flat_map(Target::places).collect(),
        }
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn tuple_assignment(
        &mut self,
        op: AssignOp,
        target: &'a ast::Expr,
        value: &'a ast::Expr,
        span: Span,
    ) -> Result<Stmt> {
        let mut statements = Vec::new();
        let mut target = self.target(target)?;
        self.find_places(target.places(), &mut statements);
        match (target, &value.kind) {
            (Target::Parts(targets, _), ast::ExprKind::Tuple(values)) => {
                let parts = self.captured_parts(values, &mut statements)?;
                let (given, wanted) = (parts.len(), targets.len());
                if given != wanted {
                    return error(
                        span,
                        format!("{given} values cannot be assigned to {wanted} places"),
                    );
                }
                for (target, part) in targets.into_iter().zip(parts) {
                    self.assign_parts(op, target, self.expect_value(part, span)?, &mut statements)?;
                }
            }
            (target, _) => {
                // A copy, since the targets may be parts of the value.
                let value = self.value(value).and_then(|value| self.owned(value))?;
                let copy = self.hold(value, Holds::Value, span, &mut statements);
                self.assign_parts(op, target, copy, &mut statements)?;
            }
        }
        Ok(Stmt::block(statements, span))
    }

    fn target(&mut self, written: &'a ast::Expr) -> Result<Target> {
        let parts: Result<_> = match &written.kind {
            ast::ExprKind::Ignored => return Ok(Target::Ignored),
            ast::ExprKind::Tuple(parts) => parts.iter().map(|part| self.target(part)).collect(),
            _ if let Some(parts) = self.pack(written)? => {
                let places = parts.into_iter().map(|part| self.expect_value(part, written.span));
                places.map(|place| place.map(Target::Place)).collect()
            }
            _ => return self.value(written).map(Target::Place),
        };
        Ok(Target::Parts(parts?, written.span))
    }

    /// Of several references that the library's containers return, only the keys are worked out now: a map
    /// that adds the second key may move the first value.
    fn find_places(&mut self, mut places: Vec<&mut Expr>, statements: &mut Vec<Stmt>) {
        let returned = places.iter_mut().filter_map(|place| library_arguments(place, self.program));
        let may_move = returned.count() > 1;
        for place in places {
            if let Some(arguments) = library_arguments(place, self.program).filter(|_| may_move) {
                for key in arguments.iter_mut().skip(1) {
                    *key = match self.types().is_plain(key.ty) {
                        true => self.hold(key.clone(), Holds::Borrowed, key.span, statements),
                        false if key.is_temporary(self.program) => continue,
                        false => self.evaluated_once(key.clone(), statements),
                    };
                }
            } else if !self.types().is_lazy(place.ty) {
                *place = self.evaluated_once(place.clone(), statements);
            }
        }
    }

    fn assign_parts(
        &mut self,
        op: AssignOp,
        target: Target,
        value: Expr,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        match target {
            Target::Ignored => {}
            Target::Place(place) => {
                let span = place.span;
                statements.push(self.assign(op, place, value, span)?.into());
            }
            Target::Parts(targets, span) => {
                self.check_tuple_size(value.ty, targets.len(), span)?;
                for (index, target) in targets.into_iter().enumerate() {
                    self.assign_parts(op, target, self.field(value.clone(), index), statements)?;
                }
            }
        }
        Ok(())
    }
}

/// Those of the call, if `place` is what the library returns, or a part of that.
fn library_arguments<'e>(place: &'e mut Expr, program: &Program) -> Option<&'e mut Vec<Expr>> {
    match &mut place.kind {
        ExprKind::Field(whole, _)
        | ExprKind::Component { tuple: whole, .. }
        | ExprKind::OrHalt(whole) => library_arguments(whole, program),
        ExprKind::Call { function, arguments, .. } if program.functions[*function].in_library => {
            Some(arguments)
        }
        _ => None,
    }
}
