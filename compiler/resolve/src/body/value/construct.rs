//! Building a record field by field.
//!
//! Each field is a variable of its own until the last has a value. Only then is the record's type
//! known, since any field may be generic, and only then does the record exist.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Ident, VarKind};
use belfry_typed::{Expr, Name, Primitive, Stmt, TypeId, VariableId};

use super::phases::{Nesting, Part};
use crate::body::BodyResolver;
use crate::declarations::{Binding, FieldDecl, RecordDeclId, ScopeId};
use crate::error::{Result, error};
use crate::lang_items::Lang;
use crate::operand::{Actual, Operand, Static};

pub struct Construction {
    pub(super) decl: RecordDeclId,
    /// The type asked for, which may leave generic fields open.
    pub(super) wanted: TypeId,
    /// Binds the fields so far, for the types and defaults of the later ones.
    pub(super) scope: ScopeId,
    /// The memory of a class's object.
    pub(super) memory: Option<VariableId>,
    pub(super) progress: Progress,
    pub(super) nesting: Nesting,
    /// Whether the body says where its first phase ends.
    pub(super) has_explicit_end: bool,
    /// Not yet handed to the enclosing block.
    pub(super) statements: Vec<Stmt>,
}

#[derive(Clone, Default)]
pub struct Progress {
    /// The object as its parent class, once that part has been initialised.
    pub(super) parent: Option<VariableId>,
    /// The first field without a value.
    pub(super) next: usize,
    /// The fields that have got their defaults since a later one was initialised, each with where.
    pub(super) passed_over: Vec<(Name, Span)>,
    pub(super) arguments: Vec<Static>,
    values: Vec<VariableId>,
    /// `this`, after the first phase.
    pub(super) whole: Option<VariableId>,
}

impl Construction {
    /// Whether the first phase has ended.
    pub fn is_complete(&self) -> bool {
        self.progress.whole.is_some()
    }
}

impl Progress {
    pub(super) fn extent(&self) -> (bool, usize, bool) {
        (self.whole.is_some(), self.next, self.parent.is_some())
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub fn begin_construction(
        &mut self,
        decl: RecordDeclId,
        wanted: TypeId,
        memory: Option<VariableId>,
    ) -> Construction {
        let scope = self.decls.new_scope(self.decls.records[decl].scope);
        Construction {
            decl,
            wanted,
            scope,
            memory,
            progress: Progress::default(),
            nesting: Nesting::default(),
            has_explicit_end: false,
            statements: Vec::new(),
        }
    }

    /// `super.init(actuals)`, unless there is no parent or it has been initialised.
    pub(super) fn initialize_parent(
        &mut self,
        record: &mut Construction,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<()> {
        self.initialize_parent_by(record, span, |this, wanted, memory| {
            this.initialized(wanted, actuals, Some(memory), span)
        })
    }

    /// The same, where `make` initialises the parent's type in the object's memory.
    pub(super) fn initialize_parent_by(
        &mut self,
        record: &mut Construction,
        span: Span,
        make: impl FnOnce(&mut Self, TypeId, VariableId) -> Result<Expr>,
    ) -> Result<()> {
        let (Some(memory), None) = (record.memory, record.progress.parent) else { return Ok(()) };
        let known = self.types().known_arguments(record.wanted);
        let Some(wanted) = self.parent_with(record.decl, &known, span)? else { return Ok(()) };
        let made = make(self, wanted, memory)?;
        let declared = self.decls.records[record.decl].parent.expect("it has a parent");
        let arguments = self
            .types()
            .known_arguments(declared)
            .into_iter()
            .zip(self.types().known_arguments(made.ty));
        record
            .progress
            .arguments
            .extend(arguments.filter(|pair| pair.0.is_none()).filter_map(|pair| pair.1));
        let parent = self.keep(record, Part::Parent, "super".into(), made)?;
        record.progress.parent = Some(parent);
        self.in_scope(record.scope, |this| this.bind_inherited(this.variable(parent, span)))
    }

    /// Gives the next field `value`, or else its default.
    pub(super) fn initialize_next_field(
        &mut self,
        record: &mut Construction,
        value: Option<Operand>,
        span: Span,
    ) -> Result<()> {
        self.initialize_parent(record, Vec::new(), span)?;
        let field = self.decls.records[record.decl].fields[record.progress.next];
        record.progress.next += 1;
        let wanted = self
            .types()
            .known_arguments(record.wanted)
            .get(record.progress.arguments.len())
            .copied()
            .flatten();
        let wanted = wanted.filter(|_| field.is_generic);
        self.in_scope(record.scope, |this| {
            let value = match (value, wanted, field.init) {
                (Some(value), ..) => Some(value),
                (None, Some(wanted), _) if field.is_static() => Some(wanted.at(span)),
                (None, _, None) if let (VarKind::Param, Some(ty)) = (field.kind, field.ty) => {
                    let ty = this.type_expr(ty)?;
                    Some(this.default_value(ty, field.name.name, span)?.into())
                }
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
        let argument = self.generic_argument(field, value.clone(), span)?;
        // The later fields may need the domain of an array type.
        let known = if value.as_value().is_some() { argument.at(span) } else { value };
        self.bind(field.name, Binding::Known(known));
        record.progress.arguments.push(argument);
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
        if field.is_generic {
            record.progress.arguments.push(Static::Type(value.ty));
        }
        let variable = self.keep(record, Part::Field(record.progress.next), name, value)?;
        self.bind(field.name, Binding::Variable(variable));
        record.progress.values.push(variable);

        Ok(())
    }

    /// The record, once the fields that are left have taken their defaults.
    pub(super) fn finish_construction(
        &mut self,
        record: &mut Construction,
        span: Span,
    ) -> Result<Expr> {
        self.initialize_parent(record, Vec::new(), span)?;
        while record.progress.next < self.decls.records[record.decl].fields.len() {
            self.initialize_next_field(record, None, span)?;
        }
        let ty = self.record_type(record.decl, record.progress.arguments.clone(), span)?;
        if !self.types().is_instance(ty, record.wanted) {
            let (made, wanted) = (self.type_name(ty), self.type_name(record.wanted));
            return error(span, format!("the initializer makes a '{made}', not a '{wanted}'"));
        }
        let fields =
            record.progress.values.iter().map(|&field| self.program.moved(field, span)).collect();
        match record.memory {
            None => Ok(Expr::aggregate(fields, ty, span)),
            Some(memory) => self.finish_object(memory, ty, fields, span),
        }
    }

    /// Stores `fields` after the parent's part. From here on the object is of its own class.
    fn finish_object(
        &mut self,
        memory: VariableId,
        object: TypeId,
        fields: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let memory = vec![self.variable(memory, span)];
        let pointer = Expr::primitive(Primitive::Borrow, memory, self.borrowed(object), span);
        let place = self.object_of(pointer.clone())?;
        let mut statements: Vec<Stmt> = (fields.into_iter().zip(1..))
            .map(|(value, index)| Expr::store(self.field(place.clone(), index), value).into())
            .collect();
        statements.push(self.call_library(Lang::SetClass, [pointer.clone().into()], span)?.into());
        self.instances.overrides.note_class(object);
        Ok(pointer.after(statements))
    }
}
