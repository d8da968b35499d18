//! Generic types and classes: which types stand for which others.

use belfry_diagnostics::Span;
use belfry_typed::{ClassType, Management, Type, TypeId};

use super::types::{Class, Generic, TypeFacts};
use crate::error::{Result, error};
use crate::operand::Static;

impl<'r> TypeFacts<'r, '_> {
    pub fn as_generic(self, ty: TypeId) -> Option<&'r Generic> {
        match self.types[ty] {
            Type::Generic(id) => Some(&self.made.generics[id.index()]),
            _ => None,
        }
    }

    pub fn is_generic(self, ty: TypeId) -> bool {
        match &self.types[ty] {
            Type::Generic(_) => true,
            Type::Tuple(parts) => parts.iter().any(|&part| self.is_generic(part)),
            _ => false,
        }
    }

    /// Whether `ty` is `set`, or one of the types that it stands for.
    pub fn is_instance(self, ty: TypeId, set: TypeId) -> bool {
        let types = self.types;
        if let (Type::Tuple(parts), Type::Tuple(sets)) = (&types[ty], &types[set]) {
            return parts.len() == sets.len()
                && parts.iter().zip(sets).all(|(&part, &set)| self.is_instance(part, set));
        }
        let Some(generic) = self.as_generic(set).filter(|_| ty != set) else { return ty == set };
        match (generic, &types[ty]) {
            (Generic::Any, _)
            | (Generic::Integral | Generic::Numeric, Type::Int(_))
            | (Generic::Numeric, Type::Real(_))
            | (Generic::Enum, Type::Enum(_))
            | (Generic::Tuple, Type::Tuple(_))
            | (Generic::Iterator, Type::Iterator(_))
            | (Generic::Array, Type::Array(_)) => true,
            (Generic::AnyWidth(base), Type::Int(int)) => {
                types.int(*base).is_some_and(|base| base.signed == int.signed)
            }
            (Generic::AnyWidth(base), Type::Real(_)) => *base == TypeId::REAL,
            (Generic::Numeric, _) => self.has_imaginary_part(ty),
            (Generic::Text, _) => self.is_text(ty),
            (Generic::Class(set), _) => self.is_class_instance(ty, *set),
            (Generic::AnyRecord, _) if self.open_class(ty).is_none() => {
                self.decl_of(ty).is_some() && self.builtin_of(ty).is_none()
            }
            (Generic::Record(decl, wanted), Type::Record(_) | Type::Generic(_)) => {
                self.decl_of(ty) == Some(*decl)
                    && wanted.iter().zip(self.known_arguments(ty)).all(|pair| match pair {
                        (None, _) => true,
                        (Some(Static::Type(set)), Some(Static::Type(ty))) => {
                            self.is_instance(ty, *set)
                        }
                        (wanted, argument) => *wanted == argument,
                    })
            }
            _ => false,
        }
    }

    pub fn open_class(self, ty: TypeId) -> Option<Class> {
        match (self.types.class(ty), self.as_generic(ty)) {
            (Some(ClassType { object, management, nilable }), _) => {
                Some(Class { object, management: Some(management), nilable: Some(nilable) })
            }
            (_, Some(Generic::Class(class))) => Some(*class),
            _ => None,
        }
    }

    pub fn expect_class(self, ty: TypeId, keyword: &str, span: Span) -> Result<Class> {
        let message = || format!("'{keyword}' applies to classes, not to '{}'", self.type_name(ty));
        self.open_class(ty).map_or_else(|| error(span, message()), Ok)
    }

    /// The object type of the parent of `object`'s class.
    pub fn parent_object(self, object: TypeId) -> Option<TypeId> {
        match self.types[object] {
            Type::Record(record) => self.made.records[record].parent,
            _ => self.decls.records[self.decl_of(object)?].parent,
        }
    }

    /// `object`, and then the object type of each of its class's ancestors.
    pub fn lineage(self, object: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(object), move |&object| self.parent_object(object))
    }

    pub fn is_class_instance(self, ty: TypeId, set: Class) -> bool {
        self.open_class(ty).is_some_and(|class| {
            self.is_instance(class.object, set.object)
                && set.management.is_none_or(|wanted| class.management == Some(wanted))
                && set.nilable.is_none_or(|wanted| class.nilable == Some(wanted))
        })
    }

    /// Whether `ty` is an instance of `set`, or a class that inherits from one.
    pub fn is_subtype(self, ty: TypeId, set: TypeId) -> bool {
        let (Some(class), Some(set)) = (self.open_class(ty), self.open_class(set)) else {
            return self.is_instance(ty, set);
        };
        self.lineage(class.object).any(|object| self.is_instance(object, set.object))
            && (set.management.is_none_or(|wanted| class.management == Some(wanted))
                || set.management == Some(Management::Borrowed)
                    && self.decl_of(set.object).is_some())
            && (set.nilable != Some(false) || class.nilable == Some(false))
    }

    pub fn class_converts(self, from: ClassType, to: ClassType) -> bool {
        let may_be_managed_so = from.management == to.management
            || to.management == Management::Borrowed
            || (from.management, to.management) == (Management::Owned, Management::Shared);
        may_be_managed_so
            && (to.nilable || !from.nilable)
            && self.lineage(from.object).any(|object| object == to.object)
    }
}
