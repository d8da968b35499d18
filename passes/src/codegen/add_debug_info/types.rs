//! Chapel's types, as a debugger that knows only C's can show them.

use std::mem::offset_of;

use belfry_abi::{Array, Dim};
use belfry_dialects::dwarf::{Encoding, Member, Type};
use belfry_dialects::{SourceType, TypeKind};

use crate::analysis::layout::{ArrayForm, WORD, header_size};

pub fn describe(source: &SourceType, form: ArrayForm) -> Type {
    let size = form.size_of(source.lowered);
    let scalar = |encoding| Type::scalar(source.name, size, encoding);
    // Elements are in memory that the host shares, where an array is always a pointer.
    let target = || source.parts.iter().flatten().next().map(|it| describe(it, ArrayForm::Pointer));
    match source.lowered.kind() {
        TypeKind::Integer(1) => scalar(Encoding::Bool),
        TypeKind::Integer(_) if source.is_signed => scalar(Encoding::Signed),
        TypeKind::Integer(_) => scalar(Encoding::Unsigned),
        TypeKind::Float(_) => scalar(Encoding::Float),
        TypeKind::Tuple(_) => aggregate(source, form),
        TypeKind::Array(array) => {
            let header = header(source.name, array.rank, target());
            if form == ArrayForm::Header { header } else { header.reference() }
        }
        TypeKind::Pointer | TypeKind::Ref(_) | TypeKind::Other => Type::pointer(target()),
    }
}

/// A homogeneous tuple is indexed as in Chapel. The components of another are `_0`, `_1`...
fn aggregate(source: &SourceType, form: ArrayForm) -> Type {
    let (parts, size) = (source.parts.as_deref().unwrap_or_default(), form.size_of(source.lowered));
    let names: Vec<String> = match (&source.field_names, parts.first()) {
        (Some(names), _) => names.iter().map(|&name| name.into()).collect(),
        (None, Some(first)) if parts.iter().all(|part| part == first) => {
            return describe(first, form).repeated(parts.len(), size);
        }
        (None, _) => (0..parts.len()).map(|index| format!("_{index}")).collect(),
    };
    let members = names.iter().zip(parts).zip(form.offsets(source.lowered));
    let members =
        members.map(|((name, part), offset)| Member { name, ty: describe(part, form), offset });
    Type::structure(source.name, size, &members.collect::<Vec<_>>())
}

/// What of the runtime's `Array` means something in Chapel.
fn header(name: &str, rank: usize, element: Option<Type>) -> Type {
    let int = Type::scalar("int(64)", WORD, Encoding::Signed);
    let number = |name, offset| Member { name, ty: int, offset };
    let bounds = [
        number("low", offset_of!(Dim, low)),
        number("high", offset_of!(Dim, high)),
        number("stride", offset_of!(Dim, step)),
        number("size", offset_of!(Dim, count)),
        number("pitch", offset_of!(Dim, pitch)),
    ];
    let dimension = Type::structure("dimension", size_of::<Dim>(), &bounds);
    let dimensions = dimension.repeated(rank, rank * size_of::<Dim>());
    let members = [
        Member { name: "data", ty: Type::pointer(element), offset: offset_of!(Array, data) },
        Member { name: "dims", ty: dimensions, offset: header_size(0) },
    ];
    Type::structure(name, header_size(rank), &members)
}
