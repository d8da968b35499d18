//! Building a record field by field.
//!
//! Each field is a variable of its own until the last has a value. Only then is the record's type
//! known, since any field may be generic, and only then does the record exist.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Ident, VarKind};
use belfry_typed::{Expr, ExprKind, Holds, Name, Stmt, TypeId, VariableId};

use crate::call::{Call, Callee, Outcome};
use crate::error::{Result, error};
use crate::names::{Binding, ScopeId};
use crate::operand::{Actual, Operand, Static};
use crate::resolver::Resolver;
use crate::types::{FieldDecl, RecordDeclId};

pub struct Construction {
    pub(super) decl: RecordDeclId,
    /// The type asked for, which may leave generic fields open.
    pub(super) wanted: TypeId,
    /// Binds the fields so far, for the types and defaults of the later ones.
    pub(super) scope: ScopeId,
    /// The first field without a value.
    pub(super) next: usize,
    arguments: Vec<Static>,
    values: Vec<VariableId>,
    /// Not yet handed to the enclosing block.
    pub(super) statements: Vec<Stmt>,
}

impl<'a> Resolver<'a> {
    /// `new ty(actuals)`
    pub fn new_expression(
        &mut self,
        ty: &'a ast::Expr,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Expr> {
        let ty = match self.named_record(ty)? {
            Some(decl) => self.open_record_type(decl, span)?,
            None => self.type_expr(ty)?.ty,
        };
        self.construct(ty, actuals, span)
    }

    pub fn construct(&mut self, ty: TypeId, mut actuals: Vec<Actual>, span: Span) -> Result<Expr> {
        let Some(decl) = self.decl_of(ty) else {
            return error(span, format!("'new' needs a record type, not '{}'", self.type_name(ty)));
        };
        self.check_record_is_supported(decl)?;
        for (field, argument) in
            self.record_decls[decl].generic_fields().zip(self.known_arguments(ty))
        {
            if let Some(argument) = argument.filter(|_| field.is_static()) {
                actuals.push(Actual { name: Some(field.name.name), operand: argument.at(span) });
            }
        }
        let value = match self.methods_of(decl, "init".into()).is_empty() {
            true => self.default_initializer(decl, ty, actuals, span)?,
            false => self.call_initializer(ty, actuals, span)?,
        };
        self.with_postinit(decl, value)
    }

    pub(super) fn call_initializer(
        &mut self,
        ty: TypeId,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Expr> {
        let call = Call { callee: Callee::Initializer(ty), ..Call::new("init", actuals, span) };
        let made = self.call(call)?;
        self.expect_value(made, span)
    }

    /// A `ty` made from `source` by the record's own `init=`, if one applies.
    pub fn copy_initialize(&mut self, ty: TypeId, source: Expr) -> Result<Option<Expr>> {
        let span = source.span;
        let Some(decl) = self.decl_of(ty) else { return Ok(None) };
        let call = Call {
            callee: Callee::Initializer(ty),
            ..Call::new("init=", vec![Actual::positional(source)], span)
        };
        match self.try_call(call)? {
            Outcome::Resolved(made) => self
                .expect_value(made, span)
                .and_then(|made| self.with_postinit(decl, made))
                .map(Some),
            Outcome::NoMatch(_) => Ok(None),
        }
    }

    fn with_postinit(&mut self, decl: RecordDeclId, value: Expr) -> Result<Expr> {
        if self.methods_of(decl, "postinit".into()).is_empty() {
            return Ok(value);
        }
        self.filled(value, Name::default(), |this, record| {
            let span = record.span;
            let call = this.call(Call::method(record.into(), "postinit", Vec::new(), span))?;
            Ok(vec![this.expect_value(call, span)?.into()])
        })
    }

    /// What a record with no `init` has: one optional argument for each field, in order.
    fn default_initializer(
        &mut self,
        decl: RecordDeclId,
        ty: TypeId,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Expr> {
        let names: Vec<_> =
            self.record_decls[decl].fields.iter().map(|field| field.name.name).collect();
        let given = self.arrange(&names, actuals, self.record_decls[decl].name, span)?;
        let mut construction = self.begin_construction(decl, ty);
        for value in given {
            self.initialize_next_field(&mut construction, value, span)?;
        }
        let value = self.finish_construction(&mut construction, span)?;
        Ok(value.after(construction.statements))
    }

    /// For each of `fields`, the actual that names it or stands in its place.
    pub fn arrange(
        &self,
        fields: &[Name],
        actuals: Vec<Actual>,
        record: Name,
        span: Span,
    ) -> Result<Vec<Option<Operand>>> {
        let mut given = vec![None; fields.len()];
        let (named, positional): (Vec<_>, Vec<_>) =
            actuals.into_iter().partition(|actual| actual.name.is_some());
        for Actual { name, operand } in named.into_iter().chain(positional) {
            let free = (0..fields.len()).find(|&index| {
                given[index].is_none() && name.is_none_or(|name| fields[index] == name)
            });
            match (free, name) {
                (Some(index), _) => given[index] = Some(operand),
                (None, Some(name)) => {
                    return error(
                        span,
                        format!("'{record}' has no field '{name}' left to take this argument"),
                    );
                }
                (None, None) => return error(span, format!("too many arguments for '{record}'")),
            }
        }
        Ok(given)
    }

    pub fn begin_construction(&mut self, decl: RecordDeclId, wanted: TypeId) -> Construction {
        let scope = self.new_scope(self.record_decls[decl].scope);
        Construction {
            decl,
            wanted,
            scope,
            next: 0,
            arguments: Vec::new(),
            values: Vec::new(),
            statements: Vec::new(),
        }
    }

    /// Gives the next field `value`, or else its default.
    pub(super) fn initialize_next_field(
        &mut self,
        record: &mut Construction,
        value: Option<Operand>,
        span: Span,
    ) -> Result<()> {
        let field = self.record_decls[record.decl].fields[record.next];
        record.next += 1;
        let wanted =
            self.known_arguments(record.wanted).get(record.arguments.len()).copied().flatten();
        let wanted = wanted.filter(|_| field.is_generic());
        self.in_scope(record.scope, |this| {
            let value = match (value, wanted, field.init) {
                (Some(value), ..) => Some(value),
                (None, Some(wanted), _) if field.is_static() => Some(wanted.at(span)),
                (None, _, init) => init.map(|init| this.operand(init)).transpose()?,
            };
            match field.is_static() {
                true => this.initialize_static_field(record, field, value, span),
                false => this.initialize_runtime_field(record, field, value, wanted, span),
            }
        })
    }

    fn initialize_static_field(
        &mut self,
        record: &mut Construction,
        field: FieldDecl<'a>,
        value: Option<Operand>,
        span: Span,
    ) -> Result<()> {
        let Some(value) = value else {
            let kind = if field.kind == VarKind::Type { "type" } else { "param" };
            return error(
                span,
                format!("the {kind} field '{}' is given no value", field.name.name),
            );
        };
        let argument = self.generic_argument(field, value, span)?;
        self.bind(field.name, Binding::Known(argument.at(span)));
        record.arguments.push(argument);
        Ok(())
    }

    fn initialize_runtime_field(
        &mut self,
        record: &mut Construction,
        field: FieldDecl<'a>,
        value: Option<Operand>,
        wanted: Option<Static>,
        span: Span,
    ) -> Result<()> {
        let name = field.name.name;
        let value = value.map(|value| self.expect_value(value, span)).transpose()?;
        let implied = match (wanted, field.ty, field.init) {
            (Some(wanted), ..) => Some(wanted.at(span).ty()),
            (None, None, Some(init)) => {
                Some(self.value(init).map(|init| self.stored_type(init.ty))?)
            }
            _ => None,
        };
        let value = match (implied, value) {
            (Some(ty), Some(value)) => self.initialize(ty.into(), value, name)?,
            (Some(ty), None) => self.default_value(ty.into(), name, span)?,
            (None, value) => self.initial_value(Ident { name, span }, field.ty, value)?,
        };
        if field.is_generic() {
            record.arguments.push(Static::Type(value.ty));
        }
        let variable = self.new_variable(name, value.ty, Holds::Borrowed, span);
        self.bind(field.name, Binding::Variable(variable));
        record.values.push(variable);
        record.statements.push(Stmt::declare(variable, value));
        Ok(())
    }

    /// The record, once the fields that are left have taken their defaults.
    pub(super) fn finish_construction(
        &mut self,
        record: &mut Construction,
        span: Span,
    ) -> Result<Expr> {
        while record.next < self.record_decls[record.decl].fields.len() {
            self.initialize_next_field(record, None, span)?;
        }
        let ty = self.record_type(record.decl, record.arguments.clone(), span)?;
        if !self.is_instance(ty, record.wanted) {
            let (made, wanted) = (self.type_name(ty), self.type_name(record.wanted));
            return error(span, format!("the initializer makes a '{made}', not a '{wanted}'"));
        }
        let fields = record
            .values
            .iter()
            .map(|&field| Expr::new(ExprKind::Move(field), self.program.variables[field].ty, span));
        Ok(Expr::new(ExprKind::Aggregate(fields.collect()), ty, span))
    }
}
