//! The library's records that the compiler knows.

use belfry_typed::{ArrayType, Constant, Dealing, Type, TypeId};

use super::types::TypeFacts;
use crate::lang_items::{Builtin, Case, INTERNAL_PREFIX, Item, Member};
use crate::operand::Static;

impl TypeFacts<'_, '_> {
    pub fn builtin_of(self, ty: TypeId) -> Option<Builtin> {
        self.decls.records[self.decl_of(ty)?].builtin
    }

    pub fn is_domain(self, ty: TypeId) -> bool {
        self.builtin_of(ty) == Some(Builtin::Domain)
    }

    pub fn is_range(self, ty: TypeId) -> bool {
        self.builtin_of(ty) == Some(Builtin::Range)
    }

    /// Whether it is a `c_ptr` or a `c_ptrConst`, whose one field is a raw pointer.
    pub fn is_c_pointer(self, ty: TypeId) -> bool {
        matches!(self.builtin_of(ty), Some(Builtin::Pointer | Builtin::ConstPointer))
    }

    pub fn is_text(self, ty: TypeId) -> bool {
        matches!(self.builtin_of(ty), Some(Builtin::String | Builtin::Bytes))
    }

    pub fn has_imaginary_part(self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Record(_))
            && matches!(self.builtin_of(ty), Some(Builtin::Imag | Builtin::Complex))
    }

    /// For a complex number, those of each part.
    pub fn num_bits(self, ty: TypeId) -> Option<u8> {
        match self.types[ty] {
            Type::Int(int) => Some(int.bits),
            Type::Real(bits) => Some(bits),
            _ if self.has_imaginary_part(ty) => self.num_bits(self.types.parts(ty)[0]),
            _ => None,
        }
    }

    /// Whether `ty` is a domain that is not rectangular, or an array over one.
    pub fn is_irregular(self, ty: TypeId) -> bool {
        let domain = self.types.array(ty).map_or(ty, |array| array.domain);
        self.is_domain(domain) && self.differs_in(domain, Member::DomainKind, Case::Rectangular)
    }

    pub fn is_sparse(self, domain: TypeId) -> bool {
        self.is_irregular(domain) && self.differs_in(domain, Member::DomainKind, Case::Associative)
    }

    /// Whether no `dmapped` has given the domain type its distribution.
    pub fn is_default_distributed(self, domain: TypeId) -> bool {
        let distribution = self.static_field(domain, Member::Distribution.name());
        matches!(distribution, Some(Static::Type(ty)) if self.type_name(ty).starts_with(INTERNAL_PREFIX))
    }

    /// Whether a value of this type is a domain or has one as a part.
    pub fn holds_domain(self, ty: TypeId) -> bool {
        self.is_domain(ty) || self.types.parts(ty).into_iter().any(|it| self.holds_domain(it))
    }

    /// The type of an array that owns its elements.
    pub fn array_over(self, domain: TypeId, element: TypeId) -> ArrayType {
        ArrayType {
            domain,
            element,
            rank: if self.is_irregular(domain) { 1 } else { self.rank(domain) },
            strided: self.differs_in(domain, Member::Strides, Case::UnitStride),
            view: false,
            dealing: self.dealing(domain),
        }
    }

    /// Of a domain, or of anything else that has indices.
    pub fn dealing(self, indices: TypeId) -> Dealing {
        match self.static_field(indices, Member::Dealing.name()) {
            Some(Static::Param(Constant::Int(order), _)) => Dealing::ALL[order as usize],
            _ => Dealing::None,
        }
    }

    /// Of a domain.
    pub fn rank(self, domain: TypeId) -> usize {
        match self.static_field(domain, Member::Rank.name()) {
            Some(Static::Param(Constant::Int(rank), _)) => rank as usize,
            _ => unreachable!("a domain has a rank"),
        }
    }

    /// Whether `ty` has the `param` field `field`, with a value other than `case`.
    pub fn differs_in(self, ty: TypeId, field: Member, case: Case) -> bool {
        let Some(Static::Param(value, of)) = self.static_field(ty, field.name()) else {
            return false;
        };
        self.types.constant_text(value, of) != case.text()
    }

    /// The `idxType` of a range or a domain.
    pub fn index_type(self, indices: TypeId) -> TypeId {
        match self.static_field(indices, Member::IndexType.name()) {
            Some(Static::Type(ty)) => ty,
            _ => unreachable!("ranges and domains have a type field 'idxType'"),
        }
    }
}
