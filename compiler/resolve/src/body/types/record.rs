//! The types of records and of objects: one for each set of generic arguments.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, VarKind};
use belfry_typed::{Record, Type, TypeId};

use super::class::management;
use crate::body::BodyResolver;
use crate::declarations::{Binding, FieldDecl, Found, RecordDeclId};
use crate::error::{Result, error};
use crate::instances::{Class, Generic, Layout, RecordInstance};
use crate::lang_items::Builtin;
use crate::limits;
use crate::operand::{Actual, Operand, Static};

/// What becomes of the generic fields that a type expression gives no argument for.
#[derive(Clone, Copy, PartialEq)]
pub enum Missing {
    TakeDefaults,
    /// As in `R(int, ?)`.
    StayOpen,
}

impl<'a> BodyResolver<'_, 'a> {
    /// The type with every generic field left open: the record itself if it has none.
    pub fn open_record_type(&mut self, decl: RecordDeclId, span: Span) -> Result<TypeId> {
        self.link(decl)?;
        match self.decls.records[decl].generic_fields().count() {
            0 => self.record_type(decl, Vec::new(), span),
            count => Ok(self.generic(Generic::Record(decl, vec![None; count]))),
        }
    }

    /// The type `written`, in which a bare name leaves generic fields open even if they have defaults.
    pub fn open_type(&mut self, written: &'a ast::Expr) -> Result<TypeId> {
        match &written.kind {
            ast::ExprKind::Decorated { decorator, ty }
                if let Some(managed) = management(*decorator) =>
            {
                let ty = self.open_type(ty)?;
                self.with_management(ty, managed, written.span)
            }
            _ if let Some(decl) = self.named_record(written)? => {
                let record = self.open_record_type(decl, written.span)?;
                Ok(self.named_type(record))
            }
            _ => Ok(self.type_expr(written)?.ty),
        }
    }

    /// The record that `expr` names, if it is just the name of one.
    pub fn named_record(&mut self, expr: &'a ast::Expr) -> Result<Option<RecordDeclId>> {
        Ok(match self.find(expr)? {
            Some(Found::Binding(Binding::Record(record), _)) => {
                self.link(record)?;
                Some(record)
            }
            _ => None,
        })
    }

    /// `R(arguments)`, given one for each generic field or none.
    pub fn construct_type(
        &mut self,
        decl: RecordDeclId,
        given: Vec<Option<Operand>>,
        missing: Missing,
        span: Span,
    ) -> Result<TypeId> {
        self.link(decl)?;
        let fields: Vec<_> = self.decls.records[decl].generic_fields().collect();
        let scope = self.decls.new_scope(self.decls.records[decl].scope);
        let mut arguments: Vec<Option<Static>> = Vec::new();
        for (field, given) in fields.into_iter().zip(given) {
            // A default may depend on an earlier field, so it can be used only if all those are known.
            let may_default =
                missing == Missing::TakeDefaults && arguments.iter().all(Option::is_some);
            let default = field.init.filter(|_| field.is_static() && may_default);
            let argument = self.in_scope(scope, |this| -> Result<_> {
                let operand = match (given, default) {
                    (Some(given), _) => given,
                    (None, Some(default)) => this.generic_default(default)?,
                    (None, None) => return Ok(None),
                };
                let argument = this.generic_argument(field, operand, span)?;
                this.bind(field.name, Binding::Known(argument.at(span)));
                Ok(Some(argument))
            })?;
            arguments.push(argument);
        }
        self.type_with(decl, arguments, span)
    }

    /// `partial(actuals)`, which are for the generic fields that `partial` leaves open.
    pub fn instantiate_further(
        &mut self,
        decl: RecordDeclId,
        partial: TypeId,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<TypeId> {
        let known = self.types().known_arguments(partial);
        let fields = self.decls.records[decl].generic_fields().zip(&known);
        let open: Vec<_> =
            fields.filter(|(_, known)| known.is_none()).map(|(field, _)| field.name.name).collect();
        let mut given =
            self.arrange(&open, actuals, self.decls.records[decl].name, span)?.into_iter();
        let all =
            known.into_iter().map(|known| known.map(|it| it.at(span)).or_else(|| given.next()?));
        let object = self.construct_type(decl, all.collect(), Missing::TakeDefaults, span)?;
        Ok(match self.types().open_class(partial) {
            Some(class) => self.class_type(Class { object, ..class }),
            None => object,
        })
    }

    fn generic_default(&mut self, default: &'a ast::Expr) -> Result<Operand> {
        if self.instances.waiting.defaults > limits::DEEPEST_DEFAULT {
            return error(default.span, "the default of this generic field depends on itself");
        }
        self.instances.waiting.defaults += 1;
        let operand = self.operand(default);
        self.instances.waiting.defaults -= 1;
        operand
    }

    /// The type with these arguments, which is generic if any of them is, or is missing.
    fn type_with(
        &mut self,
        decl: RecordDeclId,
        arguments: Vec<Option<Static>>,
        span: Span,
    ) -> Result<TypeId> {
        let is_concrete = |argument: &Static| !matches!(argument, Static::Type(ty) if self.types().is_generic(*ty));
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
        if let Some(&ty) = self.instances.types.by_arguments.get(&key) {
            // Its fields are only missing if they have a mistake, which then comes again.
            return if self.decls.is_class(decl) {
                Ok(ty)
            } else {
                self.complete_fields(ty).map(|()| ty)
            };
        }
        self.link(decl)?;
        let known: Vec<_> = key.1.iter().copied().map(Some).collect();
        let name = self.types().record_name(decl, known.iter().copied());
        limits::require(name.len() <= limits::LONGEST_TYPE_NAME, span, || {
            format!("'{}' is instantiated without end", self.decls.records[decl].name)
        })?;
        limits::check_count(
            self.instances.types.records.len(),
            self.decls.records[decl].name,
            span,
        )?;
        limits::check_depth(self.instances.waiting.records, self.decls.records[decl].name, span)?;
        let (is_object, parent) =
            (self.decls.is_class(decl), self.parent_with(decl, &known, span)?);
        let has = |method: &str| !self.decls.methods_of(decl, method.into()).is_empty();
        let record = Record {
            name,
            fields: Vec::new(),
            has_deinit: has("deinit"),
            has_copy_init: has("init=")
                || !is_object && !self.in_library(self.decls.records[decl].span) && has("postinit"),
            synchronizes: matches!(
                self.decls.records[decl].builtin,
                Some(Builtin::Atomic | Builtin::Sync)
            ),
            is_object,
        };
        let id = self.program.types.records.push(record);
        self.instances.types.records.push(RecordInstance {
            decl,
            arguments: key.1.clone(),
            parent,
            layout: Layout::Waiting,
        });
        let ty = self.intern(Type::Record(id));
        self.instances.types.by_arguments.insert(key, ty);
        self.note_if_extern(decl, ty)?;
        // A pointer needs no layout, and the object may hold the very record that points to it.
        if !is_object {
            self.complete_fields(ty)?;
        }
        Ok(ty)
    }

    /// The object type of `decl`'s parent, given what is known of `decl`'s generic arguments.
    pub fn parent_with(
        &mut self,
        decl: RecordDeclId,
        arguments: &[Option<Static>],
        span: Span,
    ) -> Result<Option<TypeId>> {
        let Some(parent) = self.decls.records[decl].parent else { return Ok(None) };
        let mut given = arguments.iter().copied();
        let known = self.types().known_arguments(parent).into_iter();
        let arguments = known.map(|known| known.or_else(|| given.next()?)).collect();
        let decl = self.types().decl_of(parent).expect("an object's type has a declaration");
        self.type_with(decl, arguments, span).map(Some)
    }
}
