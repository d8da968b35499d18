//! Where the program meets C.
//!
//! Only a C compiler knows what a header declares, so the program never names a C symbol itself.
//! Generated C stands between them, and every argument and result crosses it by address.

use belfry_diagnostics::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Constant, FunctionId, Name, Program, Type, TypeId};

#[derive(Default)]
pub struct Foreign {
    /// The strings of the `require` statements.
    pub requirements: Vec<(Name, Span)>,
    /// The C of the `extern { }` blocks.
    pub blocks: Vec<(String, Span)>,
    /// Each is an extern function that takes the address of its result, then of each parameter.
    pub imports: FxHashMap<FunctionId, Link>,
    /// Those of them that the program has marked for kernels.
    pub on_device: FxHashSet<FunctionId>,
    /// Each is a function whose parameters are references in that same order.
    pub exports: Vec<(FunctionId, Link)>,
    /// What a library has in place of those. Each is the function of a `belfry_abi::library::Library`.
    pub library: Option<Vec<Thunk>>,
    /// The names of a library's own modules.
    pub modules: Vec<String>,
    pub begins_tasks: bool,
    /// The extern records and types, with their names in C.
    pub records: Vec<(TypeId, Name, Span)>,
    /// Of those records that C defines. They are measured after resolution.
    pub layouts: FxHashMap<TypeId, CLayout>,
}

pub struct Thunk {
    pub function: FunctionId,
    /// Without what only the source or the whole program shows.
    pub export: belfry_abi::library::Export,
    /// For each parameter.
    pub defaults: Vec<Option<Span>>,
}

/// One use of a name in C.
pub struct Link {
    pub name: Name,
    pub access: Access,
    pub result: Option<CType>,
}

pub enum Access {
    /// The arguments from `variadic` on are those of a `...`.
    Call { arguments: Vec<CArgument>, variadic: Option<usize> },
    /// The value of a constant, which may be a macro.
    Read,
    /// The address of a variable of this type.
    Address(CType),
}

#[derive(Clone, Copy)]
pub enum CArgument {
    Value(CType),
    /// The address itself, for a `ref` formal or an array.
    Reference,
    /// These two take no parameter.
    Type(CType),
    Param(Constant, CType),
}

#[derive(Clone, Copy, PartialEq)]
pub enum CType {
    /// As C spells it.
    Named(Name),
    Pointer,
    /// A `string` or a `bytes`, which C sees as a `const char *`.
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CLayout {
    pub size: usize,
    pub alignment: usize,
    /// The bytes of each field that the Chapel record declares. C may have more, in any order.
    pub fields: Vec<std::ops::Range<usize>>,
}

impl Foreign {
    /// The symbol by which the program and the generated C know an import or an export.
    pub fn symbol(function: FunctionId) -> String {
        format!("chpl_c_link{}", function.index())
    }
}

impl Program {
    /// The size and the alignment of a value, by C's rules.
    pub fn size_and_alignment(&self, ty: TypeId) -> (usize, usize) {
        let scalar = match self.types[ty] {
            _ if let Some(layout) = self.foreign.layouts.get(&ty) => {
                return (layout.size, layout.alignment);
            }
            Type::Tuple(_) | Type::Record(_) => {
                let parts = self.types.parts(ty).into_iter().map(|it| self.size_and_alignment(it));
                let (end, alignment) =
                    parts.fold((0_usize, 1), |(end, most), (size, alignment)| {
                        (end.next_multiple_of(alignment) + size, alignment.max(most))
                    });
                return (end.next_multiple_of(alignment), alignment);
            }
            Type::Bool => 1,
            Type::Int(int) => usize::from(int.bits / 8),
            Type::Real(bits) => usize::from(bits / 8),
            _ => 8,
        };
        (scalar, scalar)
    }
}
