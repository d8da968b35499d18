//! The body of an `init` or an `init=`, which becomes a function that returns the new record.
//!
//! In its first phase, assigning to the next field initialises it. The phase ends at `init this`,
//! at the end of the body, or where `this` is first needed whole.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AssignOp, Ident};
use belfry_typed::{Expr, ExprKind, Holds, Name, Stmt, StmtKind, TypeId};

use super::Construction;
use crate::error::{Result, error};
use crate::names::{Binding, Found};
use crate::operand::Operand;
use crate::resolver::Resolver;

impl<'a> Resolver<'a> {
    pub fn initializer_body(&mut self, wanted: TypeId, body: &'a ast::Block) -> Result<Vec<Stmt>> {
        let decl = self.decl_of(wanted).expect("only a record has initializers");
        self.frame_mut().construction = Some(self.begin_construction(decl, wanted));
        self.bind(this_at(body.span), Binding::UnderConstruction);
        self.in_new_scope(|this| {
            this.declare_block(&body.statements)?;
            let mut statements = Vec::new();
            for stmt in &body.statements {
                let resolved = match this.first_phase_statement(stmt)? {
                    true => Vec::new(),
                    false => this.statement(stmt)?,
                };
                // The fields that this statement needed come before it.
                statements.extend(
                    this.with_construction(|_, record| Ok(std::mem::take(&mut record.statements)))?,
                );
                statements.extend(resolved);
            }
            let result = this.finished_record(body.span)?;
            statements.extend(
                this.with_construction(|_, record| Ok(std::mem::take(&mut record.statements)))?,
            );
            statements.push(result);
            Ok(statements)
        })
    }

    /// `return this`, which is what leaving an initializer means.
    pub fn finished_record(&mut self, span: Span) -> Result<Stmt> {
        let this = self.this_value(span)?;
        let ExprKind::Variable(variable) = this.kind else {
            unreachable!("a finished record is a variable")
        };
        let function = self.frame().function;
        self.program.functions[function].result = this.ty;
        Ok(Stmt::new(StmtKind::Return(Some(Expr { kind: ExprKind::Move(variable), ..this })), span))
    }

    /// Handles `stmt` if it initialises a field, delegates, or ends the first phase.
    fn first_phase_statement(&mut self, stmt: &'a ast::Stmt) -> Result<bool> {
        if !self.is_under_construction(stmt.span)? {
            return Ok(false);
        }
        match &stmt.kind {
            ast::StmtKind::InitThis => self.complete_record(None, stmt.span)?,
            ast::StmtKind::Expr(ast::Expr {
                kind: ast::ExprKind::Call { callee, actuals, .. },
                ..
            }) => match self.member_of_this(callee)?.as_ref().map(Name::as_str) {
                Some("complete") => self.complete_record(None, stmt.span)?,
                Some("init") => {
                    let actuals = self.actuals(actuals)?.list;
                    let wanted = self.with_construction(|_, record| Ok(record.wanted))?;
                    let made = self.call_initializer(wanted, actuals, stmt.span)?;
                    self.complete_record(Some(made), stmt.span)?;
                }
                _ => return Ok(false),
            },
            ast::StmtKind::Assign { op: AssignOp::Plain, target, value } => {
                let Some(name) = self.member_of_this(target)? else { return Ok(false) };
                if self.waiting_field(name).is_none() {
                    return Ok(false);
                }
                let value = self.operand(value)?;
                let Some(index) = self.waiting_field(name) else {
                    return error(
                        stmt.span,
                        format!("the field '{name}' is used before it is initialized"),
                    );
                };
                self.initialize_fields_through(index, Some(value), stmt.span)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `name`, if `expr` is `this.name` or means it.
    fn member_of_this(&self, expr: &ast::Expr) -> Result<Option<Name>> {
        Ok(match &expr.kind {
            ast::ExprKind::Member { base, member } if is_this(base) => Some(member.name),
            ast::ExprKind::Name(name) => {
                matches!(self.lookup(Ident { name: *name, span: expr.span })?, Found::Member)
                    .then_some(*name)
            }
            _ => None,
        })
    }

    /// The position of the field `name`, if it has no value yet.
    fn waiting_field(&self, name: Name) -> Option<usize> {
        let record = self.frame().construction.as_ref()?;
        let index = self.record_decls[record.decl]
            .fields
            .iter()
            .position(|field| field.name.name == name)?;
        (index >= record.next).then_some(index)
    }

    fn initialize_fields_through(
        &mut self,
        index: usize,
        value: Option<Operand>,
        span: Span,
    ) -> Result<()> {
        self.with_construction(|this, record| {
            while record.next < index {
                this.initialize_next_field(record, None, span)?;
            }
            this.initialize_next_field(record, value, span)
        })
    }

    /// `this.member` in the first phase, if that needs no finished record.
    pub fn member_under_construction(&mut self, member: Ident) -> Result<Option<Operand>> {
        if self.frame().construction.is_none() || !self.is_under_construction(member.span)? {
            return Ok(None);
        }
        if let Some(index) = self.waiting_field(member.name) {
            self.initialize_fields_through(index, None, member.span)?;
        }
        let (scope, wanted) =
            self.with_construction(|_, record| Ok((record.scope, record.wanted)))?;
        match self.scopes[scope].names.get(&member.name).map(|entry| entry.binding.clone()) {
            Some(binding) => self.bound_operand(binding, member).map(Some),
            None => Ok((member.name == "type").then(|| wanted.into())),
        }
    }

    fn is_under_construction(&self, span: Span) -> Result<bool> {
        Ok(matches!(self.lookup(this_at(span))?, Found::Binding(Binding::UnderConstruction, _)))
    }

    /// Ends the first phase, with the record that another initializer `made` or with our fields.
    pub fn complete_record(&mut self, made: Option<Expr>, span: Span) -> Result<()> {
        if self.frame().construction.is_none() {
            return error(span, "a nested procedure cannot use 'this' before 'init this'");
        }
        let variable = self.with_construction(|this, record| {
            let value = match made {
                Some(made) => made,
                None => this.finish_construction(record, span)?,
            };
            let variable = this.new_variable("this", value.ty, Holds::Borrowed, span);
            record.statements.push(Stmt::declare(variable, value));
            Ok(variable)
        })?;
        let name = this_at(span);
        let owner = self
            .scope_chain(self.scope)
            .find(|&scope| self.scopes[scope].names.contains_key(&name.name));
        self.in_scope(owner.expect("an initializer binds 'this'"), |this| {
            this.bind(name, Binding::Variable(variable))
        });
        Ok(())
    }

    fn with_construction<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Construction) -> Result<T>,
    ) -> Result<T> {
        let mut record =
            self.frame_mut().construction.take().expect("only an initializer gets here");
        let result = work(self, &mut record);
        self.frame_mut().construction = Some(record);
        result
    }

    pub fn this_operand(&mut self, span: Span) -> Result<Operand> {
        self.name(this_at(span))
    }

    fn this_value(&mut self, span: Span) -> Result<Expr> {
        let this = self.this_operand(span)?;
        self.expect_value(this, span)
    }
}

fn this_at(span: Span) -> Ident {
    Ident { name: "this".into(), span }
}

pub fn is_this(expr: &ast::Expr) -> bool {
    matches!(expr.kind, ast::ExprKind::Name(name) if name == "this")
}
