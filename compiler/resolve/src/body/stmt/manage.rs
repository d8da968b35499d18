//! `manage manager as resource { body }`, which means:
//!
//! ```chapel
//! ref resource = manager.enterContext();
//! var failed = false;
//! defer if !failed then manager.exitContext(nil);
//! try { body } catch error { failed = true; manager.exitContext(error); }
//! ```

use belfry_syntax::ast::{self, Pattern, VarKind};
use belfry_typed::{Block, Expr, Holds, Node, Stmt, StmtKind, TypeId};

use crate::body::BodyResolver;
use crate::body::call::{Call, Outcome};
use crate::error::{Result, error};
use crate::operand::Actual;

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn manage(
        &mut self,
        managers: &'a [ast::Manager],
        body: &'a ast::Block,
    ) -> Result<Block> {
        let Some((first, rest)) = managers.split_first() else { return self.block(body) };
        self.in_new_scope(|this| {
            let (mut statements, span) = (Vec::new(), first.manager.span);
            let manager = this.enter(first, &mut statements)?;
            let failed = this.new_variable("", TypeId::BOOL, Holds::Value, span);
            this.program.variables[failed].mutated = true;
            statements.push(Stmt::declare(failed, Expr::bool(false, span)));
            let failed = this.variable(failed, span);

            let nil = Expr::zero(TypeId::NIL, span);
            let otherwise = Block::new(vec![this.leave(&manager, nil)?]);
            let unless =
                StmtKind::If { condition: failed.clone(), then: Block::default(), otherwise };
            statements.push(Stmt::defer(vec![Stmt::new(unless, span)], span));

            let body = this.manage(rest, body)?;
            let guarded = if Node::Block(&body).may_throw(this.program) {
                let error = this.caught_error(span)?;
                let taken = this.program.moved(error, span);
                let fail = Expr::store(failed, Expr::bool(true, span)).into();
                StmtKind::Try {
                    body,
                    error,
                    handler: Block::new(vec![fail, this.leave(&manager, taken)?]),
                }
            } else {
                StmtKind::Block(body)
            };
            statements.push(Stmt::new(guarded, span));
            Ok(Block::new(statements))
        })
    }

    /// Binds the resource, and returns the manager.
    fn enter(&mut self, written: &'a ast::Manager, statements: &mut Vec<Stmt>) -> Result<Expr> {
        let (mut manager, span) = (self.value(&written.manager)?, written.manager.span);
        if manager.is_temporary(self.program) {
            manager = self.hold(manager, Holds::Value, span, statements);
        }
        let manager = self.evaluated_once(manager, statements);
        let resource = self.context_method(&manager, ["enterContext", "enterThis"], Vec::new())?;
        match (written.resource.map(Pattern::Name), written.kind) {
            (None, _) => statements.push(resource.into()),
            (Some(name), Some(kind @ (VarKind::Var | VarKind::Const))) => {
                self.bind_copies(kind, &name, resource, statements)?
            }
            (Some(name), None) if self.has_return_overloads(&resource) => {
                return error(
                    name.span(),
                    "the manager has overloads with several return intents; say 'var', 'ref' or 'const ref' before this name",
                );
            }
            (Some(name), None) if self.is_never_a_place(&resource) => {
                self.bind_copies(VarKind::Var, &name, resource, statements)?
            }

            (Some(name), kind) => {
                if kind == Some(VarKind::Ref) {
                    self.require_mutable(&resource)?;
                }
                self.choose_const_ref_overload(&resource)?;
                self.bind_aliases(&name, resource, statements)?
            }
        }
        Ok(manager)
    }

    fn leave(&mut self, manager: &Expr, error: Expr) -> Result<Stmt> {
        self.context_method(manager, ["exitContext", "leaveThis"], vec![Actual::positional(error)])
            .map(Stmt::from)
    }

    /// Calls the method by its name, or else by that of 1.28.
    fn context_method(
        &mut self,
        manager: &Expr,
        [name, old]: [&str; 2],
        actuals: Vec<Actual>,
    ) -> Result<Expr> {
        let span = manager.span;
        let call = Call::method(manager.clone().into(), name, actuals, span);
        let result = match self.try_call(Call { name: old.into(), ..call.clone() })? {
            Outcome::Resolved(result) => result,
            Outcome::NoMatch(_) => self.call(call)?,
        };
        self.expect_value(result, span)
    }
}
