//! Generic types, each of which stands for a set of concrete ones.

use belfry_typed::{GenericId, Type, TypeId};

use super::{Class, RecordDeclId};
use crate::operand::Static;
use crate::resolver::Resolver;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Generic {
    /// `?`
    Any,
    Integral,
    Numeric,
    /// `int(?)`, `uint(?)` or `real(?)`, given the type of the default width.
    AnyWidth(TypeId),
    /// `string` and `bytes`, which share most of their methods.
    Text,
    Enum,
    /// A record of the user's, or one of the library's that is not built in.
    AnyRecord,
    Tuple,
    Array,
    /// A record with some of its generic fields left open.
    Record(RecordDeclId, Vec<Option<Static>>),
    Class(Class),
}

impl Resolver<'_> {
    pub fn generic(&mut self, generic: Generic) -> TypeId {
        let id = GenericId::new(self.generics.insert_full(generic).0);
        self.intern(Type::Generic(id))
    }

    pub fn as_generic(&self, ty: TypeId) -> Option<&Generic> {
        match self.types()[ty] {
            Type::Generic(id) => Some(&self.generics[id.index()]),
            _ => None,
        }
    }

    pub fn is_generic(&self, ty: TypeId) -> bool {
        match &self.types()[ty] {
            Type::Generic(_) => true,
            Type::Tuple(parts) => parts.iter().any(|&part| self.is_generic(part)),
            _ => false,
        }
    }

    /// Whether `ty` is `set`, or one of the types that it stands for.
    pub fn is_instance(&self, ty: TypeId, set: TypeId) -> bool {
        let types = self.types();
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
            | (Generic::Array, Type::Array(_)) => true,
            (Generic::AnyWidth(base), Type::Int(int)) => {
                types.int(*base).is_some_and(|base| base.signed == int.signed)
            }
            (Generic::AnyWidth(base), Type::Real(_)) => *base == TypeId::REAL,
            (Generic::Numeric, _) => self.has_imaginary_part(ty),
            (Generic::Text, _) => self.is_text(ty),
            (Generic::Class(set), _) => self.is_class_instance(ty, *set),
            (Generic::AnyRecord, Type::Record(_)) => self.builtin_of(ty).is_none(),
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
}
