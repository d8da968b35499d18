//! Types, interned so that equal types have equal ids.

use std::ops::Index;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::Name;

index_vec::define_index_type! { pub struct TypeId = u32; }
index_vec::define_index_type! { pub struct RecordId = u32; }
index_vec::define_index_type! { pub struct IteratorId = u32; }
index_vec::define_index_type! { pub struct EnumId = u32; }
index_vec::define_index_type! { pub struct GenericId = u32; }

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// What a procedure with no result returns.
    Void,
    /// The type of `none`.
    Nothing,
    Bool,
    Int(IntType),
    /// With its width in bits.
    Real(u8),
    /// Held as the ordinal of the constant.
    Enum(EnumId),
    /// A C pointer to the given type.
    Pointer(TypeId),
    Tuple(Vec<TypeId>),
    /// Strings, ranges, domains and locales are records too, declared in the library.
    Record(RecordId),
    /// A pointer to an object.
    Class(ClassType),
    /// The type of `nil`.
    Nil,
    Array(ArrayType),
    /// The type of a *lazy* value, whose elements are computed when a loop asks for them. Each iterator
    /// has its own, and so has each loop expression and each promoted call.
    Iterator(IteratorId),
    /// Only what is stored has such a type, or such a part: a variable, a result, a component of a
    /// tuple or a field of an iterator record. An expression that names it is a place of the `target`.
    Ref(RefType),
    /// A set of types, such as `integral`. Only resolution sees one; no value has it.
    Generic(GenericId),
    /// That of a name whose declaration has a mistake. It matches anything, and whatever depends on it
    /// fails in silence. No program that resolves has it.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntType {
    pub bits: u8,
    pub signed: bool,
}

impl IntType {
    pub fn min(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        (1 << (self.bits - u8::from(self.signed))) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.min()..=self.max()).contains(&value)
    }

    /// `value` modulo 2 to the width.
    pub fn wrap(self, value: i128) -> i128 {
        value.wrapping_sub(self.min()).rem_euclid(1 << self.bits) + self.min()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassType {
    /// A record whose first field is the object of the parent class.
    pub object: TypeId,
    pub management: Management,
    pub nilable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Management {
    Owned,
    Shared,
    Borrowed,
    Unmanaged,
}

impl Management {
    /// Whether the end of such a value may be the end of its object.
    pub fn is_managed(self) -> bool {
        matches!(self, Self::Owned | Self::Shared)
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Owned => "owned",
            Self::Shared => "shared",
            Self::Borrowed => "borrowed",
            Self::Unmanaged => "unmanaged",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    pub domain: TypeId,
    pub element: TypeId,
    pub rank: usize,
    /// Whether indices or elements may be more than one apart along the last dimension.
    pub strided: bool,
    /// A slice, which shares the elements of another array.
    pub view: bool,
    pub dealing: Dealing,
}

/// How a distribution deals out indices. The library's `chpl_dealing` has the same constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dealing {
    None,
    /// Every locale has all, and a loop stays where it is.
    Copies,
    Blocks,
    /// Blocks with copies of their neighbours' edges.
    Halos,
    /// Boxes that may have gaps.
    Strides,
    /// Each locale lists its own indices of a domain that is not rectangular.
    Lists,
}

impl Dealing {
    pub const ALL: [Dealing; 6] =
        [Self::None, Self::Copies, Self::Blocks, Self::Halos, Self::Strides, Self::Lists];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RefType {
    pub target: TypeId,
    pub constant: bool,
}

pub struct IteratorType {
    /// What it would fill if a variable kept its elements.
    pub array: ArrayType,
    /// What its *record* holds, which is how it is passed or returned: the arguments of the iterator, or
    /// the variables that the expression uses. Empty until some call needs that record.
    pub fields: Vec<TypeId>,
}

pub struct Enum {
    pub name: Name,
    pub constants: Vec<Name>,
}

pub struct Record {
    /// As messages print it, with any generic arguments.
    pub name: String,
    /// Those that exist at run time.
    pub fields: Vec<Field>,
    /// Whether it has a `deinit` of its own.
    pub has_deinit: bool,
    /// Whether it has an `init=` of its own, or a `postinit` that runs after each copy.
    pub has_copy_init: bool,
    /// Whether tasks communicate through it, as through an atomic variable. By default they share
    /// it, and so does a procedure with its caller.
    pub synchronizes: bool,
    /// Whether it is the object of a class, which no variable holds.
    pub is_object: bool,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: Name,
    /// The same, unless it is declared as `extern "other" var name`.
    pub c_name: Name,
    pub ty: TypeId,
    pub constant: bool,
}

pub struct Types {
    types: IndexVec<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
    /// See [`Self::value_of`].
    values: IndexVec<TypeId, TypeId>,
    pub iterators: IndexVec<IteratorId, IteratorType>,
    pub records: IndexVec<RecordId, Record>,
    pub enums: IndexVec<EnumId, Enum>,
}

impl TypeId {
    pub const VOID: Self = Self::from_raw_unchecked(0);
    pub const NOTHING: Self = Self::from_raw_unchecked(1);
    pub const BOOL: Self = Self::from_raw_unchecked(2);
    pub const INT: Self = Self::from_raw_unchecked(3);
    pub const UINT: Self = Self::from_raw_unchecked(4);
    pub const REAL: Self = Self::from_raw_unchecked(5);
    /// A pointer to nothing in particular.
    pub const ADDRESS: Self = Self::from_raw_unchecked(6);
    pub const NIL: Self = Self::from_raw_unchecked(7);
    pub const ERROR: Self = Self::from_raw_unchecked(8);
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Types {
            types: IndexVec::new(),
            ids: FxHashMap::default(),
            values: IndexVec::new(),
            iterators: IndexVec::new(),
            records: IndexVec::new(),
            enums: IndexVec::new(),
        };
        let predefined = [
            (TypeId::VOID, Type::Void),
            (TypeId::NOTHING, Type::Nothing),
            (TypeId::BOOL, Type::Bool),
            (TypeId::INT, Type::Int(IntType { bits: 64, signed: true })),
            (TypeId::UINT, Type::Int(IntType { bits: 64, signed: false })),
            (TypeId::REAL, Type::Real(64)),
            (TypeId::ADDRESS, Type::Pointer(TypeId::VOID)),
            (TypeId::NIL, Type::Nil),
            (TypeId::ERROR, Type::Error),
        ];
        for (id, ty) in predefined {
            assert_eq!(types.intern(ty), id);
        }
        types
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let value = match &ty {
            Type::Ref(reference) => Some(reference.target),
            Type::Tuple(parts) if parts.iter().any(|&part| self.value_of(part) != part) => {
                let values = parts.iter().map(|&part| self.value_of(part)).collect();
                Some(self.intern(Type::Tuple(values)))
            }
            _ => None,
        };
        let id = self.types.push(ty.clone());
        self.values.push(value.unwrap_or(id));
        self.ids.insert(ty, id);
        id
    }

    pub fn reference_to(&mut self, target: TypeId, constant: bool) -> TypeId {
        self.intern(Type::Ref(RefType { target, constant }))
    }

    /// A new type of lazy values.
    pub fn add_iterator(&mut self, array: ArrayType) -> TypeId {
        let id = self.iterators.push(IteratorType { array, fields: Vec::new() });
        self.intern(Type::Iterator(id))
    }

    /// The type of an expression that names what is `stored`: the same without its references.
    pub fn value_of(&self, stored: TypeId) -> TypeId {
        self.values[stored]
    }

    pub fn reference(&self, stored: TypeId) -> Option<RefType> {
        match self[stored] {
            Type::Ref(reference) => Some(reference),
            _ => None,
        }
    }

    /// How each part is stored, if `stored` is an iterator record or a tuple that refers to some.
    pub fn referring_parts(&self, stored: TypeId) -> Option<&[TypeId]> {
        match &self[stored] {
            Type::Tuple(parts) if self.value_of(stored) != stored => Some(parts),
            Type::Iterator(id) => Some(&self.iterators[*id].fields),
            Type::Ref(reference) => self.referring_parts(reference.target),
            _ => None,
        }
    }

    /// An array's type, or that of the array which a lazy value would fill.
    pub fn array_like(&self, ty: TypeId) -> Option<ArrayType> {
        match self[ty] {
            Type::Iterator(id) => Some(self.iterators[id].array),
            _ => self.array(ty),
        }
    }

    /// Every type from the `first` on, oldest first.
    pub fn ids_from(&self, first: usize) -> impl Iterator<Item = TypeId> + use<> {
        (first..self.types.len()).map(TypeId::new)
    }

    pub fn int(&self, ty: TypeId) -> Option<IntType> {
        match self[ty] {
            Type::Int(int) => Some(int),
            _ => None,
        }
    }

    pub fn array(&self, ty: TypeId) -> Option<ArrayType> {
        match self[ty] {
            Type::Array(array) => Some(array),
            _ => None,
        }
    }

    pub fn class(&self, ty: TypeId) -> Option<ClassType> {
        match self[ty] {
            Type::Class(class) => Some(class),
            _ => None,
        }
    }

    /// Whether a value of this type is, or has a part that is, a class value managed in this way.
    pub fn holds_class(&self, ty: TypeId, management: Management) -> bool {
        match self[ty] {
            Type::Class(class) => class.management == management,
            Type::Array(array) => self.holds_class(array.element, management),
            Type::Record(record) if self.records[record].has_copy_init => false,
            _ => self.parts(ty).into_iter().any(|part| self.holds_class(part, management)),
        }
    }

    /// Whether a value of this type is a borrow, or has one outside any object.
    pub fn holds_borrow(&self, ty: TypeId) -> bool {
        self.holds_borrow_beyond(ty, &mut Vec::new())
    }

    /// A container points to its elements, which may hold that very container.
    fn holds_borrow_beyond(&self, ty: TypeId, followed: &mut Vec<TypeId>) -> bool {
        match &self[ty] {
            Type::Class(class) => class.management == Management::Borrowed,
            _ if let Some(array) = self.array_like(ty) => {
                self.holds_borrow_beyond(array.element, followed)
            }
            &Type::Pointer(target)
                if matches!(self[target], Type::Record(_)) && !followed.contains(&target) =>
            {
                followed.push(target);
                self.holds_borrow_beyond(target, followed)
            }
            Type::Tuple(parts) => {
                parts.iter().any(|&part| self.holds_borrow_beyond(part, followed))
            }
            Type::Record(id) => {
                self.records[*id].fields.iter().any(|it| self.holds_borrow_beyond(it.ty, followed))
            }
            _ => false,
        }
    }

    pub fn is_lazy(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Iterator(_))
    }

    pub fn is_array(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Array(_))
    }

    /// See [`ArrayType::view`].
    pub fn is_view(&self, ty: TypeId) -> bool {
        self.array(ty).is_some_and(|array| array.view)
    }

    pub fn is_tuple(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Tuple(_))
    }

    /// The types of a tuple's components or of a record's fields.
    pub fn parts(&self, ty: TypeId) -> Vec<TypeId> {
        match &self[ty] {
            Type::Tuple(parts) => parts.clone(),
            Type::Record(record) => {
                self.records[*record].fields.iter().map(|field| field.ty).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn needs_destructor(&self, ty: TypeId) -> bool {
        self.holds_array_or(ty, &|record| record.has_deinit)
    }

    /// Whether a copy is just the same bits, and nothing need be destroyed.
    pub fn is_plain(&self, ty: TypeId) -> bool {
        !self.holds_array_or(ty, &|record| record.has_deinit || record.has_copy_init)
    }

    /// See [`Record::synchronizes`].
    pub fn synchronizes(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Record(record) if self.records[record].synchronizes)
    }

    /// Whether a value synchronizes or has a part that does, so that a copy cannot stand for it.
    pub fn holds_synchronizer(&self, ty: TypeId) -> bool {
        self.synchronizes(ty) || self.parts(ty).into_iter().any(|it| self.holds_synchronizer(it))
    }

    fn holds_array_or(&self, ty: TypeId, test: &dyn Fn(&Record) -> bool) -> bool {
        match self[ty] {
            Type::Array(_) => true,
            Type::Class(class) => class.management.is_managed(),
            Type::Record(record) if self.records[record].is_object => false,
            Type::Record(record) if test(&self.records[record]) => true,
            _ => self.parts(ty).into_iter().any(|part| self.holds_array_or(part, test)),
        }
    }

    /// How many numbers, bools and pointers a value is made of.
    pub fn scalar_count(&self, ty: TypeId) -> usize {
        match self[ty] {
            Type::Tuple(_) | Type::Record(_) => {
                self.parts(ty).into_iter().map(|part| self.scalar_count(part)).sum()
            }
            _ => 1,
        }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

#[cfg(test)]
mod tests {
    use super::IntType;

    #[test]
    fn integers_wrap_as_twos_complement() {
        let (int8, uint8) = (IntType { bits: 8, signed: true }, IntType { bits: 8, signed: false });
        assert_eq!([127, 128, -129, 300].map(|n| int8.wrap(n)), [127, -128, 127, 44]);
        assert_eq!([-1, 256, 300].map(|n| uint8.wrap(n)), [255, 0, 44]);
    }
}
