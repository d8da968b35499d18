//! The body of an `init` or an `init=`, which becomes a function that returns the new record.
//!
//! In its first phase, assigning to the next field initialises it. The phase ends at `init this`
//! or at the end of the body, and in the library also where `this` is first needed whole.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, AssignOp, Ident, Intent, VarKind};
use belfry_typed::{Block, Expr, ExprKind, Holds, Name, Stmt, StmtKind, TypeId};

use super::construct::Construction;
use super::phases::Part;
use crate::body::BodyResolver;
use crate::body::call::Call;
use crate::body::expr::Actuals;
use crate::body::stmt::Enclosing;
use crate::declarations::{Binding, Found, ProcId};
use crate::error::{Result, error};
use crate::operand::Operand;

impl<'a> BodyResolver<'_, 'a> {
    pub fn initializer_body(&mut self, wanted: TypeId, body: &'a ast::Block) -> Result<Vec<Stmt>> {
        let decl = self.types().decl_of(wanted).expect("only a record has initializers");
        let (function, is_class) = (self.id, self.decls.is_class(decl));
        let memory =
            is_class.then(|| self.new_variable("", TypeId::ADDRESS, Holds::Borrowed, body.span));
        self.program.functions[function].parameters.extend(memory);
        // It may make another of its own type.
        if !self.types().is_generic(wanted) {
            self.program.functions[function].result =
                if is_class { self.borrowed(wanted) } else { wanted };
        }
        let mut record = self.begin_construction(decl, wanted, memory);
        record.has_explicit_end = body.statements.iter().any(ends_first_phase);
        if !body.statements.iter().any(calls_initializer) {
            self.initialize_parent(&mut record, Vec::new(), body.span)?;
        }
        let first = std::mem::take(&mut record.statements);
        self.construction = Some(record);
        self.bind(Ident::this(body.span), Binding::UnderConstruction);
        let mut block = self.in_new_scope(|this| -> Result<_> {
            // A union starts with no active field, and its initializer assigns to one.
            if this.types().is_union(wanted) && !body.statements.iter().any(calls_initializer) {
                this.complete_record(None, body.span)?;
            }
            this.loader().declare_block(&body.statements)?;
            let start = this.with_construction(|_, it| Ok(std::mem::take(&mut it.statements)))?;
            Ok(Block::new([start, this.statements(&body.statements)?].concat()))
        })?;
        // One that always halts must still tell which type it would make.
        if block.reaches_end(self.program) || self.function().result == TypeId::VOID {
            let result = self.finished_record(body.span)?;
            self.with_construction(|_, record| {
                block.statements.append(&mut record.statements);
                Ok(())
            })?;
            block.statements.push(result);
        }
        Ok([first, block.statements].concat())
    }

    /// `return this`, which is what leaving an initializer means.
    pub fn finished_record(&mut self, span: Span) -> Result<Stmt> {
        if self.is_under_construction(span)? {
            self.complete_record(None, span)?;
        }
        let this = self.named_value(Ident::this(span))?;
        let variable = this.as_variable().expect("a finished record is a variable");
        self.program.set_result(self.id, this.ty);
        Ok(Stmt::new(StmtKind::Return(Some(Expr { kind: ExprKind::Move(variable), ..this })), span))
    }

    /// Handles `stmt` if it initialises a field, delegates, or ends the first phase.
    pub(super) fn first_phase_statement(&mut self, stmt: &'a ast::Stmt) -> Result<bool> {
        if !self.is_under_construction(stmt.span)? {
            if let ast::StmtKind::Assign { target, .. } = &stmt.kind
                && let Some(name) = self.member_of_this(target)?
            {
                self.check_constant_field(name, stmt.span)?;
            }
            return Ok(ends_first_phase(stmt));
        }
        match &stmt.kind {
            _ if ends_first_phase(stmt) => self.complete_record(None, stmt.span)?,
            _ if let Some(actuals) = call_of_parent(stmt, "init") => {
                let Actuals { list, before } = self.actuals(actuals)?;
                self.with_construction(|this, record| {
                    record.statements.extend(before);
                    match record.memory {
                        Some(_) if record.progress.parent.is_none() => {
                            this.initialize_parent(record, list, stmt.span)
                        }
                        Some(_) => error(
                            stmt.span,
                            "'super.init' must come once, before any field is used",
                        ),
                        None => error(stmt.span, "a record has no parent to initialize"),
                    }
                })?;
            }
            ast::StmtKind::Expr(ast::Expr {
                kind: ast::ExprKind::Call { callee, actuals, .. },
                ..
            }) if self.member_of_this(callee)?.is_some_and(|name| name == "init") => {
                if !self.in_library(stmt.span)
                    && self.construction.as_ref().is_some_and(|it| it.progress.next > 0)
                {
                    return error(
                        stmt.span,
                        "a call of another 'init' must come before any field is initialized",
                    );
                }
                let Actuals { list, before } = self.actuals(actuals)?;
                let (wanted, memory) =
                    self.with_construction(|_, it| Ok((it.wanted, it.memory)))?;
                let made = self.initialized(wanted, list, memory, stmt.span)?;
                self.complete_record(Some(made.after(before)), stmt.span)?;
            }
            ast::StmtKind::Assign { op: AssignOp::Plain, target, value } => {
                let Some(name) = self.member_of_this(target)? else { return Ok(false) };
                let span = Span {
                    start: target.span.end.saturating_sub(name.len() as u32),
                    ..target.span
                };
                let wanted = self.with_construction(|_, it| Ok(it.wanted))?;
                self.note_member(wanted, Ident { name, span });
                let Some(index) = self.waiting_field(name) else {
                    return self.check_reassignment(name, stmt.span).map(|()| false);
                };
                // The value may use the fields that are passed over.
                self.pass_over_fields(index, stmt.span)?;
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
            ast::ExprKind::Member { base, member } if base.is_name("this") => Some(member.name),
            ast::ExprKind::Name(name) => matches!(
                self.decls.lookup(Ident { name: *name, span: expr.span }, self.scope)?,
                Found::Member
            )
            .then_some(*name),
            _ => None,
        })
    }

    /// The position of the field `name`, if it has no value yet.
    fn waiting_field(&self, name: Name) -> Option<usize> {
        let record = self.construction.as_ref()?;
        let index = self.decls.records[record.decl]
            .fields
            .iter()
            .position(|field| field.name.name == name)?;
        (index >= record.progress.next).then_some(index)
    }

    /// For an assignment, in the first phase, to a field that has its value already.
    fn check_reassignment(&self, name: Name, span: Span) -> Result<()> {
        let record = self.construction.as_ref().filter(|_| !self.in_library(span));
        match record.and_then(|it| it.progress.passed_over.iter().find(|(field, _)| *field == name))
        {
            Some(&(_, later)) => Err(Diagnostic::error(
                span,
                format!("the field '{name}' is initialized out of order"),
            )
            .with_note(
                later,
                "a later field is initialized here, which has given it its default value",
            )
            .into()),
            None => self.check_constant_field(name, span),
        }
    }

    fn check_constant_field(&self, name: Name, span: Span) -> Result<()> {
        let record = self.construction.as_ref().filter(|_| !self.in_library(span));
        let lineage = record.into_iter().flat_map(|it| self.decls.decl_lineage(it.decl));
        let mut fields = lineage.flat_map(|decl| &self.decls.records[decl].fields);
        match fields.find(|field| field.name.name == name && field.kind == VarKind::Const) {
            Some(field) => {
                Err(Diagnostic::error(span, format!("cannot assign to const field '{name}' again"))
                    .with_note(field.name.span, format!("'{name}' is declared here"))
                    .into())
            }
            None => Ok(()),
        }
    }

    /// Gives the fields before the one at `index` their defaults, unless they have values.
    fn pass_over_fields(&mut self, index: usize, span: Span) -> Result<()> {
        self.with_construction(|this, record| {
            while record.progress.next < index {
                let field = this.decls.records[record.decl].fields[record.progress.next];
                record.progress.passed_over.push((field.name.name, span));
                this.initialize_next_field(record, None, span)?;
            }
            Ok(())
        })
    }

    fn initialize_fields_through(
        &mut self,
        index: usize,
        value: Option<Operand>,
        span: Span,
    ) -> Result<()> {
        self.pass_over_fields(index, span)?;
        self.with_construction(|this, record| this.initialize_next_field(record, value, span))
    }

    /// `this.member` in the first phase, if that needs no finished record.
    pub fn member_under_construction(&mut self, member: Ident) -> Result<Option<Operand>> {
        if self.construction.is_none() || !self.is_under_construction(member.span)? {
            return Ok(None);
        }
        if let Some(index) = self.waiting_field(member.name) {
            let decl = self.construction.as_ref().expect("a field is waiting").decl;
            let field = self.decls.records[decl].fields[index];
            // Inside an `on` or a `try`, this may be the assignment that initialises it.
            let may_initialize =
                !self.is_initializing() && self.enclosing.iter().all(Enclosing::is_on);
            if !field.is_static() && !may_initialize && !self.in_library(member.span) {
                let message =
                    format!("the field '{}' is used before it is initialized", member.name);
                let remedy = "assign to it first, or say 'init this' to give the fields that are left their defaults";
                return Err(Diagnostic::error(member.span, message)
                    .with_note(field.name.span, remedy)
                    .into());
            }
            self.initialize_fields_through(index, None, member.span)?;
        }
        let (scope, wanted) = self.with_construction(|this, record| {
            if member.name != "type" {
                this.initialize_parent(record, Vec::new(), member.span)?;
            }
            Ok((record.scope, record.wanted))
        })?;
        self.note_member(wanted, member);
        match self.decls.scopes[scope].names.get(&member.name).map(|entry| entry.binding.clone()) {
            Some(binding) => self.bound_operand(binding, member).map(Some),
            None => Ok((member.name == "type").then(|| wanted.into())),
        }
    }

    /// `super`
    pub fn parent_of_this(&mut self, span: Span) -> Result<Operand> {
        if let Some(parent) = self.parent_so_far(span)? {
            return Ok(parent.into());
        }
        match self.decls.lookup(Ident::this(span), self.scope)? {
            Found::Nothing => error(span, "'super' is outside a method"),
            _ => self
                .named_value(Ident::this(span))
                .and_then(|this| self.as_parent(this))
                .map(Operand::from),
        }
    }

    /// In the first phase of a class's initializer, the object is of its parent class.
    fn parent_so_far(&mut self, span: Span) -> Result<Option<Expr>> {
        if self.construction.is_none() || !self.is_under_construction(span)? {
            return Ok(None);
        }
        self.with_construction(|this, record| {
            this.initialize_parent(record, Vec::new(), span)?;
            Ok(record.progress.parent.map(|parent| this.variable(parent, span)))
        })
    }

    /// `this`, where the first phase has not ended. An object is then of its parent class.
    pub fn this_under_construction(&mut self, span: Span) -> Result<Operand> {
        let goes_on = !self.in_library(span)
            || self.construction.as_ref().is_some_and(|it| it.has_explicit_end);
        if goes_on && let Some(parent) = self.parent_so_far(span)? {
            return Ok(parent.into());
        }
        if !self.in_library(span) && self.construction.is_some() {
            return self.used_too_early("'this'", span);
        }
        self.complete_record(None, span)?;
        self.name(Ident::this(span))
    }

    fn used_too_early<T>(&self, what: &str, span: Span) -> Result<T> {
        let mistake = Diagnostic::error(span, format!("{what} is used before 'init this'"));
        Err(mistake
            .with_note(
                self.function().span,
                "until then, this initializer may not have given each field its value",
            )
            .into())
    }

    /// What `member` is looked for in: `this`, or as much of it as there is if that has one.
    pub fn receiver_of(&mut self, member: Ident) -> Result<Operand> {
        let is_inherited = |this: &Self, parent: &Expr| {
            this.types()
                .decl_of(parent.ty)
                .is_some_and(|decl| this.decls.has_member(decl, member.name, this.scope))
        };
        match self.parent_so_far(member.span)?.filter(|parent| is_inherited(self, parent)) {
            Some(parent) => Ok(parent.into()),
            None if self.construction.is_some()
                && !self.in_library(member.span)
                && self.is_under_construction(member.span)? =>
            {
                self.receiver_in_first_phase(member)
            }
            None => self.name(Ident::this(member.span)),
        }
    }

    /// Only a type method needs none of the fields.
    fn receiver_in_first_phase(&mut self, member: Ident) -> Result<Operand> {
        let Construction { decl, wanted, .. } =
            *self.construction.as_ref().expect("the phase has begun");
        let methods = self.decls.methods_of(decl, member.name);
        let is_of_type =
            |&method: &ProcId| self.decls.procs[method].decl.this_intent == Intent::Type;
        if !methods.is_empty() && methods.iter().all(is_of_type) {
            return Ok(self.named_type(wanted).into());
        }
        // A procedure of the same name may be meant, which the type has no method to hide.
        if matches!(self.decls.lookup_outside_receiver(member, self.scope)?, Found::Procs(_)) {
            return Ok(self.named_type(wanted).into());
        }
        self.used_too_early(&format!("the method '{}'", member.name), member.span)
    }

    /// What a `postinit` with this `body` does first, unless it calls its parent's itself.
    pub fn parent_postinit(&mut self, body: &ast::Block) -> Result<Option<Stmt>> {
        let (span, this) = (body.span, self.named_value(Ident::this(body.span))?);
        let parent =
            self.types().decl_of(this.ty).and_then(|decl| self.decls.decl_lineage(decl).nth(1));
        if calls_parent_postinit(body)? || !parent.is_some_and(|parent| self.has_postinit(parent)) {
            return Ok(None);
        }
        let call = Call::method(self.as_parent(this)?.into(), "postinit", Vec::new(), span);
        Ok(Some(self.call_for_value(call)?.into()))
    }

    fn is_under_construction(&self, span: Span) -> Result<bool> {
        Ok(matches!(
            self.decls.lookup(Ident::this(span), self.scope)?,
            Found::Binding(Binding::UnderConstruction, _)
        ))
    }

    /// Ends the first phase, with the record that another initializer `made` or with our fields.
    pub fn complete_record(&mut self, made: Option<Expr>, span: Span) -> Result<()> {
        if self.construction.is_none() {
            return error(span, "a nested procedure cannot use 'this' before 'init this'");
        }
        let variable = self.with_construction(|this, record| {
            let value = match made {
                Some(made) => made,
                None => this.finish_construction(record, span)?,
            };
            let variable = this.keep(record, Part::Whole, "this".into(), value)?;
            Ok(*record.progress.whole.insert(variable))
        })?;
        self.rebind_this(Binding::Variable(variable));
        Ok(())
    }

    pub(super) fn rebind_this(&mut self, binding: Binding) {
        let name = Ident::this(self.function().span);
        let owner = self
            .decls
            .scope_chain(self.scope)
            .find(|&scope| self.decls.scopes[scope].names.contains_key(&name.name));
        self.in_scope(owner.expect("an initializer binds 'this'"), |this| this.bind(name, binding));
    }

    pub(super) fn with_construction<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Construction) -> Result<T>,
    ) -> Result<T> {
        let mut record = self.construction.take().expect("only an initializer gets here");
        let result = work(self, &mut record);
        self.construction = Some(record);
        result
    }
}

/// Whether `stmt` is or holds `super.init(...)` or `this.init(...)`.
fn calls_initializer(stmt: &ast::Stmt) -> bool {
    let holds_one = |block: &ast::Block| block.statements.iter().any(calls_initializer);
    match &stmt.kind {
        ast::StmtKind::Expr(ast::Expr { kind: ast::ExprKind::Call { callee, .. }, .. }) => {
            match &callee.kind {
                ast::ExprKind::Name(name)
                | ast::ExprKind::Member { member: Ident { name, .. }, .. } => *name == "init",
                _ => false,
            }
        }
        ast::StmtKind::Block(block) => holds_one(block),
        ast::StmtKind::If { then, otherwise, .. } => {
            holds_one(then) || otherwise.as_ref().is_some_and(holds_one)
        }
        ast::StmtKind::Select { cases, .. } => cases.iter().any(|case| holds_one(&case.body)),
        _ => false,
    }
}

/// `init this`, or as 1.28 spells it, `this.complete()`.
fn ends_first_phase(stmt: &ast::Stmt) -> bool {
    match &stmt.kind {
        ast::StmtKind::Expr(ast::Expr {
            kind: ast::ExprKind::Call { callee, actuals, .. },
            ..
        }) if actuals.is_empty() => match &callee.kind {
            ast::ExprKind::Name(name) => *name == "complete",
            ast::ExprKind::Member { base, member } => {
                base.is_name("this") && member.name == "complete"
            }
            _ => false,
        },
        other => matches!(other, ast::StmtKind::InitThis),
    }
}

/// The arguments, if `stmt` is `super.method(arguments)`.
fn call_of_parent<'a>(stmt: &'a ast::Stmt, method: &str) -> Option<&'a [ast::Actual]> {
    let ast::StmtKind::Expr(call) = &stmt.kind else { return None };
    let ast::ExprKind::Call { callee, actuals, .. } = &call.kind else { return None };
    let ast::ExprKind::Member { base, member } = &callee.kind else { return None };
    (base.is_name("super") && member.name == method).then_some(actuals)
}

/// Fails unless `body` does that exactly once or never.
fn calls_parent_postinit(body: &ast::Block) -> Result<bool> {
    let mut has_called = false;
    for stmt in &body.statements {
        let calls = match &stmt.kind {
            ast::StmtKind::Block(inner) => calls_parent_postinit(inner)?,
            ast::StmtKind::If { then, otherwise, .. } => {
                let in_then = calls_parent_postinit(then)?;
                if in_then != otherwise.as_ref().map_or(Ok(false), calls_parent_postinit)? {
                    return error(
                        stmt.span,
                        "if one arm of a conditional calls 'super.postinit', so must the other",
                    );
                }
                in_then
            }
            _ => call_of_parent(stmt, "postinit").is_some(),
        };
        if calls && has_called {
            return error(stmt.span, "'super.postinit' is called a second time");
        }
        has_called |= calls;
    }
    Ok(has_called)
}
