//! `on`, before a statement or a declaration.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Ident, VarKind};
use belfry_typed::{Block, Expr, Holds, Stmt, StmtKind, VariableId};

use super::jump::{Construct, Enclosing};
use crate::body::BodyResolver;
use crate::body::call::Call;
use crate::declarations::{Binding, Declarator, declarators};
use crate::error::{Result, error};
use crate::lang_items::{Builtin, Convention, Item, Lang};
use crate::operand::{Actual, Operand};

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
        let wrapped = self.wrapped_by_user(decl)?;
        let (mut statements, declarations) = self.elsewhere(span, |this| match wrapped {
            Some(declarator) => this.thunk_of(declarator.init),
            None => this.variables(decl),
        })?;
        let thunk = declarations.last().and_then(Stmt::declared_variable);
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
        if let Some(declarator) = wrapped {
            self.declare_in_wrapper(declarator, locale, thunk, &mut statements)?;
        }
        Ok(statements)
    }

    /// The one variable of `decl`, if the program overloads `chpl`'s procedure for making those of its type.
    fn wrapped_by_user(&mut self, decl: &'a ast::VarDecl) -> Result<Option<Declarator<'a>>> {
        let overloads =
            self.decls.procs_visible_from(self.scope, Convention::RemoteWrapper.name(), self.scope);
        let (
            &[declarator @ Declarator { pattern: ast::Pattern::Name(_), ty: Some(ty), .. }],
            false,
        ) = (&declarators(decl)[..], overloads.is_empty())
        else {
            return Ok(None);
        };
        let (here, span) = (self.call_library(Lang::Here, [], ty.span)?, ty.span);
        let mut operands = vec![here.clone().into(), Operand::Type(self.type_expr(ty)?)];
        if declarator.init.is_some() {
            operands.push(self.call_library(Lang::Thunk, [here.into()], span)?.into());
        }
        let actuals = operands.into_iter().map(Actual::positional).collect();
        Ok(self
            .has_candidate(Call::new(Convention::RemoteWrapper.name(), actuals, span))?
            .then_some(declarator))
    }

    /// Declares a variable that holds the value of `init`, if there is one.
    fn thunk_of(&mut self, init: Option<&'a ast::Expr>) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        if let Some(init) = init {
            let value = self.value(init)?;
            let thunk = self.call_library(Lang::Thunk, [value.into()], init.span)?;
            self.hold(thunk, Holds::Value, init.span, &mut statements);
        }
        Ok(statements)
    }

    /// The variable is what `get` finds in the wrapper that the program's overload makes.
    fn declare_in_wrapper(
        &mut self,
        declarator: Declarator<'a>,
        locale: Expr,
        thunk: Option<VariableId>,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (span, ty) = (locale.span, self.type_expr(declarator.ty.expect("it has a type"))?);
        let thunk = thunk.map(|it| self.program.moved(it, span).into());
        let actuals =
            [locale.into(), Operand::Type(ty)].into_iter().chain(thunk).map(Actual::positional);
        let wrapper = self.call_for_value(Call::new(
            Convention::RemoteWrapper.name(),
            actuals.collect(),
            span,
        ))?;
        let wrapper = self.hold(wrapper, Holds::Value, span, statements);
        let place = self.call_for_value(Call::method(
            wrapper.into(),
            Convention::Get.name(),
            Vec::new(),
            span,
        ))?;
        let name = declarator.name().expect("it has one");
        let variable = self.new_reference(name.name, place.ty, name.span);
        statements.push(Stmt::alias(variable, place));
        self.bind(name, Binding::Variable(variable));
        Ok(())
    }

    fn on_target(&mut self, target: &'a ast::Expr) -> Result<Expr> {
        let target = self.value(target)?;
        match self.types().builtin_of(target.ty) {
            Some(Builtin::Locale) => Ok(target),
            _ => self.locale_of(target),
        }
    }
}
