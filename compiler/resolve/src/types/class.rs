//! Class types: an object's type, how the pointer to it is managed, and whether that may be `nil`.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AggregateKind, TypeDecorator};
use belfry_typed::{ClassType, Management, Type, TypeId};

use super::{Builtin, Generic, RecordDeclId};
use crate::error::{Result, error};
use crate::resolver::Resolver;

/// A class type, any part of which may be left open: `C` alone says nothing of management.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub object: TypeId,
    pub management: Option<Management>,
    pub nilable: Option<bool>,
}

pub fn management(decorator: TypeDecorator) -> Option<Management> {
    match decorator {
        TypeDecorator::Owned => Some(Management::Owned),
        TypeDecorator::Shared => Some(Management::Shared),
        TypeDecorator::Borrowed => Some(Management::Borrowed),
        TypeDecorator::Unmanaged => Some(Management::Unmanaged),
        _ => None,
    }
}

impl<'a> Resolver<'a> {
    pub fn class(&self, ty: TypeId) -> Option<Class> {
        match (self.types().class(ty), self.as_generic(ty)) {
            (Some(ClassType { object, management, nilable }), _) => {
                Some(Class { object, management: Some(management), nilable: Some(nilable) })
            }
            (_, Some(Generic::Class(class))) => Some(*class),
            _ => None,
        }
    }

    pub fn class_type(&mut self, class: Class) -> TypeId {
        match class {
            Class { object, management: Some(management), nilable: Some(nilable) }
                if !self.is_generic(object) =>
            {
                self.intern(Type::Class(ClassType { object, management, nilable }))
            }
            _ => self.generic(Generic::Class(class)),
        }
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
        match self.decl_of(record).is_some_and(|decl| self.is_class(decl)) {
            true => {
                self.class_type(Class { object: record, management: None, nilable: Some(false) })
            }
            false => record,
        }
    }

    pub fn is_class(&self, decl: RecordDeclId) -> bool {
        self.record_decls[decl].kind == AggregateKind::Class
    }

    /// `owned written`
    pub fn managed_type(
        &mut self,
        management: Management,
        written: &'a ast::Expr,
    ) -> Result<TypeId> {
        let ty = self.type_expr(written)?.ty;
        let class = self.expect_class(ty, management.keyword(), written.span)?;
        Ok(self.class_type(Class { management: Some(management), ..class }))
    }

    /// `ty?`
    pub fn nilable_type(&mut self, ty: TypeId, span: Span) -> Result<TypeId> {
        let class = self.expect_class(ty, "?", span)?;
        Ok(self.class_type(Class { nilable: Some(true), ..class }))
    }

    pub fn expect_class(&self, ty: TypeId, keyword: &str, span: Span) -> Result<Class> {
        let message = || format!("'{keyword}' applies to classes, not to '{}'", self.type_name(ty));
        self.class(ty).map_or_else(|| error(span, message()), Ok)
    }

    /// The object type of the parent of `object`'s class.
    pub fn parent_object(&self, object: TypeId) -> Option<TypeId> {
        match self.types()[object] {
            Type::Record(record) => self.record_instances[record].parent,
            _ => self.record_decls[self.decl_of(object)?].parent,
        }
    }

    /// `object`, and then the object type of each of its class's ancestors.
    pub fn lineage(&self, object: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(object), |&object| self.parent_object(object))
    }

    /// `decl`, and then each of its ancestors.
    pub fn decl_lineage(&self, decl: RecordDeclId) -> impl Iterator<Item = RecordDeclId> {
        std::iter::successors(Some(decl), |&decl| self.decl_of(self.record_decls[decl].parent?))
    }

    pub fn root_object(&mut self, span: Span) -> Result<TypeId> {
        let root = self.builtin_decl(Builtin::RootClass);
        self.open_record_type(root, span)
    }

    pub(super) fn is_class_instance(&self, ty: TypeId, set: Class) -> bool {
        self.class(ty).is_some_and(|class| {
            self.is_instance(class.object, set.object)
                && set.management.is_none_or(|wanted| class.management == Some(wanted))
                && set.nilable.is_none_or(|wanted| class.nilable == Some(wanted))
        })
    }

    /// Whether `ty` is an instance of `set`, or a class that inherits from one.
    pub fn is_subtype(&self, ty: TypeId, set: TypeId) -> bool {
        let (Some(class), Some(set)) = (self.class(ty), self.class(set)) else {
            return self.is_instance(ty, set);
        };
        self.lineage(class.object).any(|object| self.is_instance(object, set.object))
            && (set.management.is_none_or(|wanted| class.management == Some(wanted))
                || set.management == Some(Management::Borrowed)
                    && self.decl_of(set.object).is_some())
            && (set.nilable != Some(false) || class.nilable == Some(false))
    }

    /// The instance of `set` that its subtype `ty` inherits from.
    pub fn as_ancestor(&mut self, ty: TypeId, set: TypeId) -> TypeId {
        let (Some(class), Some(set)) = (self.class(ty), self.class(set)) else { return ty };
        let object =
            self.lineage(class.object).find(|&object| self.is_instance(object, set.object));
        self.class_type(Class {
            object: object.unwrap_or(class.object),
            management: set.management.or(class.management),
            nilable: set.nilable.or(class.nilable),
        })
    }

    pub fn class_converts(&self, from: ClassType, to: ClassType) -> bool {
        let may_be_managed_so = from.management == to.management
            || to.management == Management::Borrowed
            || (from.management, to.management) == (Management::Owned, Management::Shared);
        may_be_managed_so
            && (to.nilable || !from.nilable)
            && self.lineage(from.object).any(|object| object == to.object)
    }

    /// The types that a `class` value converts to without losing its object, the nearest first.
    pub fn class_conversions(&mut self, class: ClassType) -> Vec<TypeId> {
        let mut types = Vec::new();
        for object in self.lineage(class.object).collect::<Vec<_>>() {
            for management in [class.management, Management::Borrowed] {
                for nilable in [class.nilable, true] {
                    types.push(self.intern(Type::Class(ClassType { object, management, nilable })));
                }
            }
        }
        types
    }

    pub(super) fn class_name(&self, class: Class) -> String {
        let object = match self.as_generic(class.object) {
            Some(Generic::Any) => class.nilable.map(|_| "class".to_owned()),
            _ => Some(self.type_name(class.object)),
        };
        let words = class.management.map(|it| it.keyword().to_owned()).into_iter().chain(object);
        words.collect::<Vec<_>>().join(" ") + if class.nilable == Some(true) { "?" } else { "" }
    }
}
