//! What a library offers its callers.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What the compiler defines in place of `main`, under the name [`Library::SYMBOL`].
#[repr(C)]
pub struct Library {
    pub program: *const crate::Program,
    /// An [`Interface`], as `postcard` writes it.
    pub interface: *const u8,
    pub interface_size: usize,
    /// One for each of its exports. It takes a [`Slot`] for each [leaf](Kind::leaves) of the parameters, and
    /// fills one for each leaf of the result.
    pub thunks: *const unsafe extern "C-unwind" fn(arguments: *mut Slot, results: *mut Slot),
}

impl Library {
    pub const SYMBOL: &str = "belfry_library";
}

/// The bits of a number, the address and the size of a text, the header of an array, or the address of
/// anything else.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Slot {
    pub value: [u64; 2],
    /// 0 if the parameter takes its default.
    pub is_given: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Interface {
    pub name: String,
    pub documentation: String,
    /// Whether a task may outlive the statement that starts it.
    pub begins_tasks: bool,
    /// Overloads are next to each other.
    pub exports: Vec<Export>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Export {
    pub name: String,
    pub documentation: String,
    pub parameters: Vec<Parameter>,
    pub result: Kind,
    /// Whether it surely returns in a moment: it has no loop, task or output.
    pub is_quick: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub is_changed: bool,
    /// As it is written.
    pub default: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Nothing,
    Number(Number),
    String,
    Bytes,
    Array {
        element: Number,
        rank: usize,
    },
    Tuple(Vec<Kind>),
    /// A value of this type of C's, such as a pointer or a record.
    Value(String),
    /// The same, as a variable of the caller's.
    Reference(String),
}

/// It has the layout of DLPack's first two fields for a type of element.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Number {
    pub class: u8,
    pub bits: u8,
}

impl Kind {
    /// The parts that are not tuples, in order.
    pub fn leaves(&self) -> Vec<&Kind> {
        match self {
            Kind::Nothing => Vec::new(),
            Kind::Tuple(parts) => parts.iter().flat_map(Kind::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}

impl Number {
    pub const INT: u8 = 0;
    pub const UINT: u8 = 1;
    pub const REAL: u8 = 2;
    pub const COMPLEX: u8 = 5;
    pub const BOOL: u8 = 6;

    /// In bytes.
    pub fn size(self) -> usize {
        usize::from(self.bits / 8)
    }
}

/// As NumPy names it.
impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const BRAIN_FLOAT: u8 = 4;
        let stem = match self.class {
            Number::BOOL => return write!(formatter, "bool"),
            Number::INT => "int",
            Number::UINT => "uint",
            Number::REAL => "float",
            Number::COMPLEX => "complex",
            BRAIN_FLOAT => "bfloat",
            _ => return write!(formatter, "another type"),
        };
        write!(formatter, "{stem}{}", self.bits)
    }
}
