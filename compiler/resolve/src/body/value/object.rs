//! What can be done with a class value: reaching its object, converting it, and casting it.

use belfry_diagnostics::Span;
use belfry_syntax::ast::Ident;
use belfry_typed::{
    BinaryOp, ClassType, Comparison, Expr, ExprKind, Management, Name, Primitive, Type, TypeId,
};

use crate::body::BodyResolver;
use crate::declarations::Binding;
use crate::error::{Result, error};
use crate::instances::Class;
use crate::lang_items::Lang;
use crate::operand::Operand;

impl BodyResolver<'_, '_> {
    /// The object that the class value `pointer` points to.
    pub fn object_of(&mut self, pointer: Expr) -> Result<Expr> {
        let (class, span) = (self.class_of(&pointer), pointer.span);
        self.complete_fields(class.object)?;
        Ok(Expr::primitive(Primitive::Object, vec![pointer], class.object, span))
    }

    fn class_of(&self, pointer: &Expr) -> ClassType {
        self.types().class(pointer.ty).expect("it is a class value")
    }

    /// `pointer.name`
    pub fn object_field(&mut self, pointer: Expr, Ident { name, span }: Ident) -> Result<Expr> {
        let (whole, ty) = (pointer.span.to(span), pointer.ty);
        if self.class_of(&pointer).nilable {
            return self.may_be_nil(ty, name, span);
        }
        let mut object = self.object_of(pointer)?;
        while matches!(self.types()[object.ty], Type::Record(_)) {
            if let Some(index) = self.types().field_index(object.ty, name) {
                return Ok(Expr { span: whole, ..self.field(object, index) });
            }
            if self.types().parent_object(object.ty).is_none() {
                break;
            }
            object = self.field(object, 0);
        }
        error(span, format!("the type of the field '{name}' depends on itself; declare it"))
    }

    /// The error for `pointer.member`, where `pointer` has the nilable type `ty`.
    pub fn may_be_nil<T>(&self, ty: TypeId, member: Name, span: Span) -> Result<T> {
        let ty = self.type_name(ty);
        error(span, format!("'{ty}' may be nil, so apply '!' to it before '.{member}'"))
    }

    /// Lets the current scope name every field that `parent` has, for the fields that follow them.
    pub fn bind_inherited(&mut self, parent: Expr) -> Result<()> {
        let decl = self.types().decl_of(parent.ty).expect("a parent is a class");
        let lineage = self.decls.decl_lineage(decl);
        let fields: Vec<_> = lineage.flat_map(|it| self.decls.records[it].fields.clone()).collect();
        for field in fields.into_iter().rev() {
            let known = match self.types().static_field(parent.ty, field.name.name) {
                Some(known) => known.at(parent.span),
                None => self.object_field(parent.clone(), field.name)?.into(),
            };
            self.bind(field.name, Binding::Known(known));
        }
        Ok(())
    }

    /// `value`, a class value or `nil`, as a `to`. Ownership moves only from `owned` to `shared`.
    pub fn convert_class(&mut self, value: Expr, to: TypeId) -> Result<Expr> {
        let span = value.span;
        let management = |ty| self.types().class(ty).map(|class| class.management);
        Ok(match (management(value.ty), management(to)) {
            (Some(from), Some(managed)) if managed.is_managed() && from == managed => {
                Expr { ty: to, ..value }
            }
            (Some(_), Some(managed)) if managed.is_managed() => {
                Expr { ty: to, ..self.owned(value)? }
            }
            _ => Expr::primitive(Primitive::Borrow, vec![value], to, span),
        })
    }

    /// `pointer != nil`
    pub fn is_not_nil(&self, pointer: Expr) -> Expr {
        let span = pointer.span;
        let address = Expr::primitive(Primitive::Borrow, vec![pointer], TypeId::ADDRESS, span);
        let null = Expr::zero(TypeId::ADDRESS, span);
        let differs = BinaryOp::Compare(Comparison::NotEqual);
        Expr::new(ExprKind::Binary(differs, address.into(), null.into()), TypeId::BOOL, span)
    }

    /// `operand!`
    pub fn unwrap(&mut self, operand: Operand, span: Span) -> Result<Operand> {
        self.types().expect_class(operand.ty(), "!", span)?;
        let ty = self.unwrapped_type(operand.ty()).expect("it is a class");
        match operand {
            Operand::Type(_) => Ok(ty.into()),
            Operand::Value(value) => {
                let nilable = self.nilable_type(ty, span)?;
                let value = self.convert_class(value, nilable)?;
                self.library_operand(Lang::Unwrap, [value.into(), ty.into()], span)
            }
        }
    }

    /// The type of `x!`, if `x` is of a class: it leaves any ownership with `x`.
    pub fn unwrapped_type(&mut self, ty: TypeId) -> Option<TypeId> {
        let class = self.types().open_class(ty)?;
        let kept = class.management.filter(|&it| it == Management::Unmanaged);
        let management = kept.or(Some(Management::Borrowed));
        Some(self.class_type(Class { management, nilable: Some(false), ..class }))
    }

    /// `pointer` as its parent class, whose own methods a call on it gets.
    pub fn as_parent(&mut self, pointer: Expr) -> Result<Expr> {
        let class = self.types().class(pointer.ty);
        let Some(parent) = class.and_then(|class| self.types().parent_object(class.object)) else {
            return error(pointer.span, format!("'{}' has no parent", self.type_name(pointer.ty)));
        };
        let (span, parent) = (pointer.span, self.borrowed(parent));
        Ok(Expr::primitive(Primitive::Upcast, vec![pointer], parent, span))
    }

    /// `operand?`
    pub fn made_nilable(&mut self, operand: Operand, span: Span) -> Result<Operand> {
        let ty = self.nilable_type(operand.ty(), span)?;
        if self.types().open_class(operand.ty()).is_some_and(|it| it.nilable.is_none())
            && !self.in_library(span)
        {
            return error(
                span,
                format!(
                    "write '{} class?' for any nilable class that is managed so",
                    self.type_name(operand.ty())
                ),
            );
        }
        match operand {
            Operand::Type(_) => Ok(ty.into()),
            Operand::Value(value)
                if !value.is_temporary(self.program) && !self.in_library(span) =>
            {
                error(span, "'?' makes a type nilable; for a value, cast it with ': class?'")
            }
            Operand::Value(value) => self.convert_class(value, ty).map(Operand::from),
        }
    }

    /// `operand: to`, if both are classes. What `to` leaves open stays as it is.
    pub fn cast_class(
        &mut self,
        operand: &Operand,
        to: TypeId,
        span: Span,
    ) -> Result<Option<Operand>> {
        let (Some(from), Some(to)) =
            (self.types().open_class(operand.ty()), self.types().open_class(to))
        else {
            return Ok(None);
        };
        let ancestor = self
            .types()
            .lineage(from.object)
            .find(|&object| self.types().is_instance(object, to.object));
        let target = Class {
            object: ancestor.unwrap_or(to.object),
            management: to.management.or(from.management),
            nilable: to.nilable.or(from.nilable),
        };
        let ty = self.class_type(target);
        let Operand::Value(value) = operand else { return Ok(Some(ty.into())) };
        let (from, Some(to)) = (self.class_of(value), self.types().class(ty)) else {
            return Ok(None);
        };
        let source = ClassType { management: to.management, ..from };
        let is_related =
            ancestor.is_some() || self.types().lineage(to.object).any(|it| it == from.object);
        if !is_related || to.management.is_managed() && !self.types().class_converts(from, source) {
            return Ok(None);
        }
        if (from.management, to.management) == (Management::Owned, Management::Shared)
            && source != to
            && !self.in_library(span)
        {
            return error(
                span,
                "a cast from 'owned' to 'shared' cannot change the class or its nilability too; cast twice",
            );
        }
        if self.types().class_converts(source, to) {
            return Ok(Some(self.convert_class(value.clone(), ty)?.into()));
        }
        let source = self.intern(Type::Class(source));
        let value = self.convert_class(value.clone(), source)?;
        self.library_operand(Lang::Downcast, [value.into(), ty.into()], span).map(Some)
    }
}

pub fn is_super(receiver: &Expr) -> bool {
    matches!(receiver.last_value().kind, ExprKind::Primitive { primitive: Primitive::Upcast, .. })
}
