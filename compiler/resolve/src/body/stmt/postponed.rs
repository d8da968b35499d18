//! A `param` or a `type` that is declared without a value. It has no storage to set aside,
//! so its declaration takes effect at its first assignment.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Ident};
use belfry_typed::Stmt;

use crate::body::BodyResolver;
use crate::declarations::{Binding, Declarator, Found, Postponed, PostponedId};
use crate::error::{Result, unsupported};

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn postpone(
        &mut self,
        decl: &'a ast::VarDecl,
        declarator: Declarator<'a>,
        name: Ident,
    ) {
        let postponed =
            self.decls.postponed.push(Postponed { decl, declarator, scope: self.scope });
        self.bind(name, Binding::Postponed(postponed));
    }

    /// The declaration that `target = ...` would complete, if any.
    pub(super) fn postponed_by(&mut self, target: &ast::Expr) -> Result<Option<PostponedId>> {
        if !matches!(target.kind, ast::ExprKind::Name(_)) {
            return Ok(None);
        }
        Ok(match self.find(target)? {
            Some(Found::Binding(Binding::Postponed(postponed), _)) => Some(postponed),
            _ => None,
        })
    }

    pub(super) fn complete(
        &mut self,
        postponed: PostponedId,
        value: &'a ast::Expr,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        let Postponed { decl, declarator, scope } = self.decls.postponed[postponed];
        let (value, mut statements) = (self.operand(value)?, Vec::new());
        self.in_scope(scope, |this| {
            this.declare_variable(decl, declarator, Some(value), &mut statements)
        })?;
        // What these statements declare would end with the inner block.
        if scope != self.scope && !statements.is_empty() {
            return unsupported(span, "giving an array type its value in an inner block");
        }
        Ok(statements)
    }
}
