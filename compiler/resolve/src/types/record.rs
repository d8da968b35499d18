//! Records: their declarations, and a type for each set of generic arguments.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AggregateKind, ExprKind, Ident, Pattern, StmtKind, VarKind};
use belfry_typed::{Field, Holds, Name, Record, Type, TypeId};

use super::{Builtin, Generic};
use crate::call::ProcId;
use crate::error::{Result, error, unsupported};
use crate::names::{Binding, ScopeId};
use crate::operand::{Operand, Static};
use crate::resolver::Resolver;
use crate::stmt::declarators;

index_vec::define_index_type! { pub struct RecordDeclId = u32; }

pub struct RecordDecl<'a> {
    pub name: Name,
    pub span: Span,
    pub scope: ScopeId,
    pub fields: Vec<FieldDecl<'a>>,
    pub builtin: Option<Builtin>,
    /// Reported when the type is first needed, so that a program may declare what it never uses.
    unsupported: Option<(Span, &'static str)>,
}

#[derive(Clone, Copy)]
pub struct FieldDecl<'a> {
    pub name: Ident,
    pub kind: VarKind,
    pub ty: Option<&'a ast::Expr>,
    pub init: Option<&'a ast::Expr>,
}

pub struct RecordInstance {
    pub decl: RecordDeclId,
    /// One for each generic field.
    pub arguments: Vec<Static>,
    has_fields: bool,
}

impl FieldDecl<'_> {
    /// Whether it is a `type` or a `param`, and so takes no room in a value.
    pub fn is_static(&self) -> bool {
        matches!(self.kind, VarKind::Type | VarKind::Param)
    }

    pub fn is_generic(&self) -> bool {
        let is_open = |ty: &ast::Expr| match &ty.kind {
            ExprKind::Name(name) => {
                ["integral", "numeric", "record", "enum"].contains(&name.as_str())
            }
            ExprKind::Call { actuals, .. } => {
                actuals.iter().any(|actual| matches!(actual.value.kind, ExprKind::Query(None)))
            }
            _ => false,
        };
        self.is_static() || self.ty.map_or(self.init.is_none(), is_open)
    }
}

impl<'a> RecordDecl<'a> {
    pub fn generic_fields(&self) -> impl Iterator<Item = FieldDecl<'a>> {
        self.fields.iter().copied().filter(FieldDecl::is_generic)
    }
}

impl<'a> Resolver<'a> {
    pub fn declare_record(&mut self, decl: &'a ast::AggregateDecl) -> Result<RecordDeclId> {
        let span = decl.name.span;
        let builtin = Builtin::declared_as(&decl.name.name).filter(|_| self.in_library(span));
        let name = if builtin.is_some() {
            decl.name.name.trim_start_matches('_').into()
        } else {
            decl.name.name
        };
        let unsupported = match (decl.kind, &decl.linkage) {
            (AggregateKind::Class, _) => Some((span, "classes")),
            (AggregateKind::Union, _) => Some((span, "unions")),
            (_, ast::Linkage::Extern(_)) => Some((span, "extern records")),
            _ => None,
        };
        let id = self.record_decls.push(RecordDecl {
            name,
            span,
            scope: self.scope,
            fields: Vec::new(),
            builtin,
            unsupported,
        });
        for member in &decl.body.statements {
            let missing = match &member.kind {
                StmtKind::Proc(method) => {
                    self.declare_proc(member, method, Some(id)).map(|()| None)?
                }
                StmtKind::Var(fields) => self.declare_fields(id, fields)?,
                StmtKind::Empty => None,
                StmtKind::Forwarding(_) => Some("forwarding"),
                _ => Some("nested declarations in a record"),
            };
            let unsupported = &mut self.record_decls[id].unsupported;
            *unsupported = unsupported.or(missing.map(|what| (member.span, what)));
        }
        Ok(id)
    }

    /// Returns what is not supported about them, if anything.
    fn declare_fields(
        &mut self,
        record: RecordDeclId,
        decl: &'a ast::VarDecl,
    ) -> Result<Option<&'static str>> {
        if matches!(decl.kind, VarKind::Ref | VarKind::ConstRef) {
            return Ok(Some("'ref' fields"));
        }
        for declarator in declarators(decl) {
            let Pattern::Name(name) = *declarator.pattern else {
                return Ok(Some("tuples of fields"));
            };
            let fields = &mut self.record_decls[record].fields;
            if fields.iter().any(|field| field.name.name == name.name) {
                return error(name.span, format!("the field '{}' is already defined", name.name));
            }
            fields.push(FieldDecl {
                name,
                kind: decl.kind,
                ty: declarator.ty,
                init: declarator.init,
            });
        }
        Ok(None)
    }

    pub fn check_record_is_supported(&self, decl: RecordDeclId) -> Result<()> {
        self.record_decls[decl].unsupported.map_or(Ok(()), |(span, what)| unsupported(span, what))
    }

    /// The type with every generic field left open: the record itself if it has none.
    pub fn open_record_type(&mut self, decl: RecordDeclId, span: Span) -> Result<TypeId> {
        match self.record_decls[decl].generic_fields().count() {
            0 => self.record_type(decl, Vec::new(), span),
            count => Ok(self.generic(Generic::Record(decl, vec![None; count]))),
        }
    }

    /// `R(arguments)`, given one for each generic field or none. The missing ones take their
    /// defaults unless the type is `open`, as in `R(int, ?)`.
    pub fn construct_type(
        &mut self,
        decl: RecordDeclId,
        given: Vec<Option<Operand>>,
        open: bool,
        span: Span,
    ) -> Result<TypeId> {
        self.check_record_is_supported(decl)?;
        let fields: Vec<_> = self.record_decls[decl].generic_fields().collect();
        let scope = self.new_scope(self.record_decls[decl].scope);
        let mut arguments: Vec<Option<Static>> = Vec::new();
        for (field, given) in fields.into_iter().zip(given) {
            // A default may depend on an earlier field, so it can be used only if all those are known.
            let default = field
                .init
                .filter(|_| field.is_static() && !open && arguments.iter().all(Option::is_some));
            let argument = self.in_scope(scope, |this| -> Result<_> {
                let operand = match (given, default) {
                    (Some(given), _) => given,
                    (None, Some(default)) => this.operand(default)?,
                    (None, None) => return Ok(None),
                };
                let argument = this.generic_argument(field, operand, span)?;
                this.bind(field.name, Binding::Known(argument.at(span)));
                Ok(Some(argument))
            })?;
            arguments.push(argument);
        }
        let is_concrete =
            |argument: &Static| !matches!(argument, Static::Type(ty) if self.is_generic(*ty));
        match arguments.iter().map(|argument| argument.filter(is_concrete)).collect() {
            Some(arguments) => self.record_type(decl, arguments, span),
            None => Ok(self.generic(Generic::Record(decl, arguments))),
        }
    }

    /// `operand` as the argument for the generic field `field`, in a scope with the earlier ones.
    pub fn generic_argument(
        &mut self,
        field: FieldDecl<'a>,
        operand: Operand,
        span: Span,
    ) -> Result<Static> {
        let name = field.name.name;
        match (field.kind, operand) {
            (VarKind::Param, Operand::Value(mut value)) if value.as_constant().is_some() => {
                // Without a type of its own, it has that of its default.
                if let Some(typed) = field.ty.or(field.init) {
                    let declared = self.operand(typed)?.ty();
                    value = self.coerce(value, declared)?;
                }
                Ok(Operand::Value(value).as_static().expect("a converted param is a param"))
            }
            (VarKind::Param, _) => error(span, format!("the field '{name}' needs a param value")),
            (_, Operand::Type(ty)) => Ok(Static::Type(ty.ty)),
            (_, Operand::Value(_)) => {
                error(span, format!("the field '{name}' needs a type here, not a value"))
            }
        }
    }

    pub fn record_type(
        &mut self,
        decl: RecordDeclId,
        arguments: Vec<Static>,
        span: Span,
    ) -> Result<TypeId> {
        let key = (decl, arguments);
        if let Some(&ty) = self.record_types.get(&key) {
            return Ok(ty);
        }
        self.check_record_is_supported(decl)?;
        let name = self.record_name(decl, key.1.iter().copied().map(Some));
        if name.len() > 10_000 {
            return error(
                span,
                format!("'{}' is instantiated without end", self.record_decls[decl].name),
            );
        }
        let has = |method: &str| !self.methods_of(decl, method.into()).is_empty();
        let record = Record {
            name,
            fields: Vec::new(),
            has_deinit: has("deinit"),
            has_copy_init: has("init="),
            synchronizes: matches!(
                self.record_decls[decl].builtin,
                Some(Builtin::Atomic | Builtin::Sync)
            ),
        };
        let id = self.program.types.records.push(record);
        self.record_instances.push(RecordInstance {
            decl,
            arguments: key.1.clone(),
            has_fields: false,
        });
        let ty = self.intern(Type::Record(id));
        let arguments = key.1.clone();
        self.record_types.insert(key, ty);

        let scope = self.new_scope(self.record_decls[decl].scope);
        self.program.types.records[id].fields =
            self.in_scope(scope, |this| this.field_types(decl, arguments))?;
        self.record_instances[id].has_fields = true;
        Ok(ty)
    }

    fn field_types(&mut self, decl: RecordDeclId, arguments: Vec<Static>) -> Result<Vec<Field>> {
        let mut arguments = arguments.into_iter();
        let mut fields = Vec::new();
        for field in self.record_decls[decl].fields.clone() {
            let Ident { name, span } = field.name;
            let argument = field
                .is_generic()
                .then(|| arguments.next().expect("one argument a generic field").at(span));
            let ty = match (argument, field.ty, field.init) {
                (Some(argument), ..) if field.is_static() => {
                    self.bind(field.name, Binding::Known(argument));
                    continue;
                }
                (Some(argument), ..) => argument.ty(),
                (None, Some(ty), _) => self.type_expr(ty)?.ty,
                (None, None, init) => {
                    self.value(init.expect("a field with neither is generic"))?.ty
                }
            };
            if self.is_generic(ty) {
                return unsupported(
                    span,
                    format!("a field of the generic type '{}' without '(?)'", self.type_name(ty)),
                );
            }
            if self.is_incomplete(ty) {
                return error(
                    span,
                    format!("the field '{name}' would make the record contain itself"),
                );
            }
            // Later fields may mention this one in their types and values.
            let ty = self.stored_type(ty);
            let stand_in = self.new_variable(name, ty, Holds::Borrowed, span);
            self.bind(field.name, Binding::Variable(stand_in));
            fields.push(Field { name, ty, constant: field.kind == VarKind::Const });
        }
        Ok(fields)
    }

    fn is_incomplete(&self, ty: TypeId) -> bool {
        match &self.types()[ty] {
            Type::Record(record) => !self.record_instances[*record].has_fields,
            Type::Tuple(parts) => parts.iter().any(|&part| self.is_incomplete(part)),
            Type::Array(array) => self.is_incomplete(array.element),
            _ => false,
        }
    }

    pub fn decl_of(&self, ty: TypeId) -> Option<RecordDeclId> {
        match (&self.types()[ty], self.as_generic(ty)) {
            (Type::Record(record), _) => Some(self.record_instances[*record].decl),
            (_, Some(Generic::Record(decl, _))) => Some(*decl),
            _ => None,
        }
    }

    /// What a record type says of each generic field.
    pub fn known_arguments(&self, ty: TypeId) -> Vec<Option<Static>> {
        match (&self.types()[ty], self.as_generic(ty)) {
            (Type::Record(record), _) => {
                self.record_instances[*record].arguments.iter().copied().map(Some).collect()
            }
            (_, Some(Generic::Record(_, arguments))) => arguments.clone(),
            _ => Vec::new(),
        }
    }

    /// The value of a `type` or `param` field.
    pub fn static_field(&self, ty: TypeId, name: Name) -> Option<Static> {
        let mut fields = self.record_decls[self.decl_of(ty)?].generic_fields();
        let position = fields.position(|field| field.is_static() && field.name.name == name)?;
        self.known_arguments(ty)[position]
    }

    /// The methods called `name` that are declared with or beside a record.
    pub fn methods_of(&self, decl: RecordDeclId, name: Name) -> Vec<ProcId> {
        let record = &self.record_decls[decl];
        let declared = self.scopes[record.scope].methods.get(&name).into_iter().flatten().copied();
        declared.filter(|&method| self.procs[method].receiver_name == Some(record.name)).collect()
    }

    pub fn has_member(&self, decl: RecordDeclId, name: Name) -> bool {
        let record = &self.record_decls[decl];
        let is_text = matches!(record.builtin, Some(Builtin::String | Builtin::Bytes));
        let mut methods =
            self.methods_visible_from(self.scope, name).chain(self.methods_of(decl, name));
        record.fields.iter().any(|field| field.name.name == name)
            || methods.any(|method| {
                let receiver = self.procs[method].receiver_name;
                receiver == Some(record.name) || is_text && receiver == Some("chpl_text".into())
            })
    }
}
