//! How values lie in memory, by C's rules.

use std::mem::offset_of;

use belfry_abi::{Array, Dim};
use belfry_dialects::ops::DimField;
use belfry_dialects::{Type, TypeKind};

/// The size of a pointer, and of every field of the runtime's structures.
pub const WORD: usize = 8;

/// What an array value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayForm {
    /// A pointer to the runtime's header.
    Pointer,
    /// In an eligible loop, and in its arguments: a copy of the header. In any other memory an array
    /// is a pointer there too.
    Header,
}

impl ArrayForm {
    pub fn size_of(self, ty: Type) -> usize {
        match ty.kind() {
            TypeKind::Integer(bits) | TypeKind::Float(bits) => bits.div_ceil(8) as usize,
            TypeKind::Tuple(parts) => {
                let end = parts.iter().fold(0, |end, &part| self.place(end, part).end);
                end.next_multiple_of(alignment_of(ty))
            }
            TypeKind::Array(array) if self == Self::Header => header_size(array.rank),
            _ => WORD,
        }
    }

    /// Where each part of a tuple starts.
    pub fn offsets(self, tuple: Type) -> Vec<usize> {
        let mut end = 0;
        let start_of = |part| {
            let bytes = self.place(end, part);
            end = bytes.end;
            bytes.start
        };
        tuple.parts().into_iter().map(start_of).collect()
    }

    fn place(self, after: usize, ty: Type) -> std::ops::Range<usize> {
        let start = after.next_multiple_of(alignment_of(ty));
        start..start + self.size_of(ty)
    }
}

/// What a value takes in a variable, an element or an object.
pub fn bytes_of(ty: Type) -> usize {
    ArrayForm::Pointer.size_of(ty)
}

/// Where each part of a tuple starts in such memory.
pub fn offsets_of(tuple: Type) -> Vec<usize> {
    ArrayForm::Pointer.offsets(tuple)
}

pub fn alignment_of(ty: Type) -> usize {
    match ty.kind() {
        TypeKind::Tuple(parts) => parts.into_iter().map(alignment_of).max().unwrap_or(1),
        _ => bytes_of(ty),
    }
}

/// The size of an array's header with its dimensions.
pub fn header_size(rank: usize) -> usize {
    size_of::<Array>() + rank * size_of::<Dim>()
}

/// Where a header holds one fact about a dimension.
pub fn dim_offset(dimension: usize, field: DimField) -> usize {
    header_size(dimension)
        + match field {
            DimField::First => offset_of!(Dim, first),
            DimField::Step => offset_of!(Dim, step),
            DimField::Count => offset_of!(Dim, count),
            DimField::Low => offset_of!(Dim, low),
            DimField::High => offset_of!(Dim, high),
            DimField::Pitch => offset_of!(Dim, pitch),
        }
}

/// Whether a value of this type holds an array or a reference, which only mean something on the
/// host unless the launch knows of them.
pub fn holds_handles(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Array(_) | TypeKind::Ref(_) => true,
        TypeKind::Tuple(parts) => parts.into_iter().any(holds_handles),
        _ => false,
    }
}

/// The types of the arrays that a value of this type holds.
pub fn arrays_in(ty: Type) -> Vec<Type> {
    match ty.kind() {
        TypeKind::Array(_) => vec![ty],
        TypeKind::Tuple(parts) => parts.into_iter().flat_map(arrays_in).collect(),
        _ => Vec::new(),
    }
}

/// Whether a value of this type holds a raw pointer, as a string does.
pub fn holds_pointers(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Pointer => true,
        TypeKind::Ref(pointee) => holds_pointers(pointee),
        TypeKind::Tuple(parts) => parts.into_iter().any(holds_pointers),
        _ => false,
    }
}
