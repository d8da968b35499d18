//! `on`, before a statement or a declaration.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Ident, VarKind};
use belfry_typed::{Block, Expr, Holds, Stmt, StmtKind};

use super::jump::{Construct, Enclosing};
use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::lang_items::Builtin;

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn on_statement(
        &mut self,
        target: &'a ast::Expr,
        body: &'a ast::Block,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        let locale = self.on_target(target)?;
        let (mut statements, body) = self.elsewhere(span, |this| {
            this.enclosed(Enclosing::Sealed(Construct::On), |this| this.block(body))
        })?;
        statements.push(Stmt::new(StmtKind::On { locale, body }, span));
        Ok(statements)
    }

    /// `on target var x = value;` declares `x` here, and initialises it there.
    pub(super) fn remote_variables(
        &mut self,
        target: &'a ast::Expr,
        decl: &'a ast::VarDecl,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        if !matches!(decl.kind, VarKind::Var | VarKind::Const) || decl.config {
            return error(span, "only a 'var' or a 'const' can be declared on another locale");
        }
        let locale = self.on_target(target)?;
        let home = self.declared_variable(VarKind::Const, Ident::unnamed(span), locale.ty);
        let (mut statements, declarations) = self.elsewhere(span, |this| this.variables(decl))?;
        statements.push(Stmt::declare(home, locale));
        let locale = self.variable(home, span);
        for mut stmt in declarations {
            if let StmtKind::Declare { variable, value } = &mut stmt.kind {
                let (variable, Some(value)) = (*variable, value.take()) else {
                    return error(stmt.span, "a remote variable needs a complete type or a value");
                };
                self.instances.variables.split_inits.remove(&variable);
                self.program.variables[variable].holds = Holds::MaybeInitialized;
                self.note_home(variable, locale.clone());
                let initialize = Stmt::new(StmtKind::Initialize { variable, value }, stmt.span);
                let (locale, body) = (locale.clone(), Block::new(vec![initialize]));
                statements.extend([stmt, Stmt::new(StmtKind::On { locale, body }, span)]);
            } else {
                statements.push(stmt);
            }
        }
        Ok(statements)
    }

    fn on_target(&mut self, target: &'a ast::Expr) -> Result<Expr> {
        let target = self.value(target)?;
        match self.types().builtin_of(target.ty) {
            Some(Builtin::Locale) => Ok(target),
            _ => self.locale_of(target),
        }
    }
}
