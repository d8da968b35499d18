//! Class types: an object's type, how the pointer to it is managed, and whether that may be `nil`.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, TypeDecorator};
use belfry_typed::{ClassType, GenericId, Management, Type, TypeId};

use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::instances::{Class, Generic};
use crate::lang_items::Builtin;

pub fn management(decorator: TypeDecorator) -> Option<Management> {
    match decorator {
        TypeDecorator::Owned => Some(Management::Owned),
        TypeDecorator::Shared => Some(Management::Shared),
        TypeDecorator::Borrowed => Some(Management::Borrowed),
        TypeDecorator::Unmanaged => Some(Management::Unmanaged),
        _ => None,
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub fn class_type(&mut self, class: Class) -> TypeId {
        match class {
            Class { object, management: Some(management), nilable: Some(nilable) }
                if !self.types().is_generic(object) =>
            {
                self.intern(Type::Class(ClassType { object, management, nilable }))
            }
            _ => self.generic(Generic::Class(class)),
        }
    }

    pub fn generic(&mut self, generic: Generic) -> TypeId {
        let id = GenericId::new(self.instances.types.generics.insert_full(generic).0);
        self.intern(Type::Generic(id))
    }

    /// The type of `this` in a method of `object`'s class.
    pub fn borrowed(&mut self, object: TypeId) -> TypeId {
        let management = Some(Management::Borrowed);
        self.class_type(Class { object, management, nilable: Some(false) })
    }

    /// `owned`, `class` and their kin, alone.
    pub fn any_class(&mut self, management: Option<Management>) -> TypeId {
        let (object, nilable) = (self.generic(Generic::Any), management.is_none().then_some(false));
        self.class_type(Class { object, management, nilable })
    }

    /// What the name of a record or a class means, given the type of its values or its objects.
    pub fn named_type(&mut self, record: TypeId) -> TypeId {
        match self.types().decl_of(record).is_some_and(|decl| self.decls.is_class(decl)) {
            true => {
                self.class_type(Class { object: record, management: None, nilable: Some(false) })
            }
            false => record,
        }
    }

    /// `owned written`
    pub fn managed_type(
        &mut self,
        management: Management,
        written: &'a ast::Expr,
    ) -> Result<TypeId> {
        let ty = self.type_expr(written)?.ty;
        self.with_management(ty, management, written.span)
    }

    pub(super) fn with_management(
        &mut self,
        ty: TypeId,
        management: Management,
        span: Span,
    ) -> Result<TypeId> {
        let (class, keyword) =
            (self.types().expect_class(ty, management.keyword(), span)?, management.keyword());
        if class.management.is_some_and(|own| own != Management::Borrowed || own == management)
            && !self.in_library(span)
        {
            let ty = self.type_name(ty);
            return error(
                span,
                format!(
                    "'{ty}' says how it is managed already; to change that, cast the type with ': {keyword}'"
                ),
            );
        }
        Ok(self.class_type(Class { management: Some(management), ..class }))
    }

    /// `ty?`
    pub fn nilable_type(&mut self, ty: TypeId, span: Span) -> Result<TypeId> {
        let class = self.types().expect_class(ty, "?", span)?;
        Ok(self.class_type(Class { nilable: Some(true), ..class }))
    }

    pub fn root_object(&mut self, span: Span) -> Result<TypeId> {
        let root = self.builtin_decl(Builtin::RootClass);
        self.open_record_type(root, span)
    }

    /// The instance of `set` that its subtype `ty` inherits from.
    pub fn as_ancestor(&mut self, ty: TypeId, set: TypeId) -> TypeId {
        let (Some(class), Some(set)) = (self.types().open_class(ty), self.types().open_class(set))
        else {
            return ty;
        };
        let object = self
            .types()
            .lineage(class.object)
            .find(|&object| self.types().is_instance(object, set.object));
        self.class_type(Class {
            object: object.unwrap_or(class.object),
            management: set.management.or(class.management),
            nilable: set.nilable.or(class.nilable),
        })
    }

    /// The types that a `class` value converts to without losing its object, the nearest first.
    pub fn class_conversions(&mut self, class: ClassType) -> Vec<TypeId> {
        let mut types = Vec::new();
        for object in self.types().lineage(class.object).collect::<Vec<_>>() {
            for management in [class.management, Management::Borrowed] {
                for nilable in [class.nilable, true] {
                    types.push(self.intern(Type::Class(ClassType { object, management, nilable })));
                }
            }
        }
        types
    }
}
