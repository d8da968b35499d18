//! Statements.

mod assign;
mod attributes;
mod branch;
mod config;
mod errors;
mod global;
mod handling;
mod iterand;
mod jump;
mod leader;
mod loops;
mod manage;
mod on;
mod parallel;
mod postponed;
mod reducers;
mod shares;
mod split_init;
mod tasks;
mod tuple_assign;
mod unrolled;
mod variables;

use belfry_diagnostics::Progress;
use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, StmtKind as Written};
use belfry_typed::{Block, Elemental, Expr, Stmt, StmtKind};
pub use handling::Tries;
use jump::Construct;
pub use jump::Enclosing;
pub use leader::Division;

use crate::body::BodyResolver;
use crate::error::{Result, error, unsupported};
use crate::lang_items::Lang;
use crate::operand::Operand;

impl<'a> BodyResolver<'_, 'a> {
    pub fn block(&mut self, block: &'a ast::Block) -> Result<Block> {
        self.in_new_scope(|this| {
            this.loader().declare_block(&block.statements)?;
            this.statements(&block.statements).map(Block::new)
        })
    }

    /// Statements whose names the current scope has already declared.
    pub fn statements(&mut self, written: &'a [ast::Stmt]) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        for (position, stmt) in written.iter().enumerate() {
            statements.extend(match self.is_initializing() {
                true => self.initializer_statement(stmt)?,
                false => self.statement_or_nothing(stmt)?,
            });
            // What follows a jump under a `param` condition may not make sense for these types. But a
            // `return` straight after a `throw` is there to tell the result's type.
            let tells_type = matches!(
                (&stmt.kind, written.get(position + 1).map(|it| &it.kind)),
                (Written::Throw(_), Some(Written::Return(_)))
            );
            if statements.last().is_some_and(Stmt::jumps) && !tells_type {
                break;
            }
        }
        let closed = self.close_split_inits(&mut statements);
        self.recover(closed)?;
        Ok(statements)
    }

    /// `stmt`, unless it has a mistake that the rest of the body can do without.
    pub fn statement_or_nothing(&mut self, stmt: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let resolved = self.statement(stmt);
        let resolved = self.blaming(stmt.span, resolved);
        self.recover(resolved)?.map_or_else(|| self.leave_out(stmt), Ok)
    }

    fn statement(&mut self, stmt: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let span = stmt.span;
        let _progress =
            (!self.in_library(span)).then(|| Progress::at(self.decls.sources.position(span)));
        if self.decls.module_at(self.scope).is_some() {
            self.module_statement = Some(span);
        }
        self.check_attributes(stmt)?;
        let one = |kind: StmtKind| vec![Stmt::new(kind, span)];
        Ok(match &stmt.kind {
            Written::Empty
            | Written::Module(_)
            | Written::Include(_)
            | Written::Use(_)
            | Written::ExternBlock(_)
            | Written::Proc(_)
            | Written::Interface(_) => vec![],
            Written::Aggregate(decl) => self.check_interfaces_of(decl).map(|()| Vec::new())?,
            Written::Implements { ty, interface } => {
                let (interface, types) = self.implements_parts(ty.as_ref(), interface)?;
                self.check_implementation(interface, &types, span).map(|()| Vec::new())?
            }
            Written::Enum(decl) => self.check_enum(decl).map(|()| Vec::new())?,
            Written::Var(_) | Written::RemoteVar { .. }
                if self.decls.module_at(self.scope).is_some() =>
            {
                self.global_initialization(stmt)?
            }
            Written::Var(_) | Written::RemoteVar { .. } => self.variable_statement(stmt)?,
            Written::Expr(expr) => match self.operand(expr)? {
                Operand::Value(value) => vec![self.run_for_effects(value)?.into()],
                Operand::Type(_) => vec![],
            },
            Written::Require(written) => self.require(written).map(|()| Vec::new())?,
            Written::Assign { op, target, value } => self.assignment(*op, target, value, span)?,
            Written::Block(body) => one(StmtKind::Block(self.block(body)?)),
            Written::Local { condition, body } => {
                self.guarded_block(Lang::EnterLocal, condition.as_ref(), body, span)?
            }
            Written::Try { body, catches, halts } => {
                one(self.try_statement(body, catches, *halts)?)
            }
            Written::Yield(value) => one(self.yield_statement(value, span)?),
            Written::Manage { managers, body } => {
                one(StmtKind::Block(self.manage(managers, body)?))
            }
            Written::Throw(error) => one(self.throw(error, span)?),
            Written::Delete(objects) => {
                objects.iter().map(|object| self.delete(object)).collect::<Result<_>>()?
            }
            Written::If { condition, then, otherwise } => {
                self.if_statement(condition, then, otherwise.as_ref(), span)?
            }
            Written::Select { subject, cases } => self.select(subject, cases, span)?,
            Written::While { .. } | Written::DoWhile { .. } | Written::Loop { .. } => {
                self.loop_statement(stmt, None)?
            }
            Written::Labeled { label, body } => self.loop_statement(body, Some(label.name))?,
            Written::Break(label) => one(StmtKind::Exit(self.break_target(*label, span)?)),
            Written::Continue(label) => one(StmtKind::Exit(self.continue_target(*label, span)?)),
            Written::Return(value) => self.return_statement(value.as_ref(), span)?,
            Written::Defer(body) => one(self.defer(body, span)?),
            Written::On { target, body } => self.on_statement(target, body, span)?,
            Written::Begin { intents, body } => self.begin(intents, body, span)?,
            Written::Cobegin { intents, body } => {
                self.with_reducers(intents, span, |this| this.cobegin(intents, body, span))?
            }
            Written::Sync(body) => self.sync_block(body, span)?,
            Written::Serial { condition, body } => {
                self.guarded_block(Lang::EnterSerial, condition.as_ref(), body, span)?
            }
            other => return reject(other, span),
        })
    }

    /// A lazy value that nothing reads is still computed, for what computing it does.
    fn run_for_effects(&mut self, value: Expr) -> Result<Expr> {
        if !self.types().is_lazy(value.ty) {
            return Ok(value);
        }
        let (span, domain) = (value.span, self.domain_type_of(&value)?);
        let iterand = self.iterand(value)?;
        self.elemental(Elemental::new(vec![iterand], Expr::void(span)), domain, span)
    }

    fn defer(&mut self, body: &'a ast::Block, span: Span) -> Result<StmtKind> {
        if self.decls.module_at(self.scope).is_some() {
            return error(
                span,
                "'defer' must be in a procedure or a block; a module can have a 'deinit'",
            );
        }
        let block = |this: &mut Self| {
            this.enclosed(Enclosing::Sealed(Construct::Defer), |this| this.block(body))
        };
        self.with_tries(self.tries.inside_defer(), block).map(StmtKind::Defer)
    }

    fn delete(&mut self, written: &'a ast::Expr) -> Result<Stmt> {
        let object = self.value(written)?;
        self.call_library(Lang::Delete, [object.into()], written.span).map(Stmt::from)
    }
}

/// The error for a statement that means nothing where it stands, or nothing to us yet.
fn reject<T>(kind: &Written, span: Span) -> Result<T> {
    let what = match kind {
        Written::Forwarding(_) => {
            return error(span, "'forwarding' is outside a record or a class");
        }
        Written::InitThis => {
            return error(span, "'init this' must be in an initializer, outside any loop or 'try'");
        }

        _ => "this statement",
    };
    unsupported(span, what)
}
