//! The part of Chapel that generated programs use.
//!
//! Much of it is only a *spelling*, which the printer heeds and the interpreter can ignore: where
//! an array has its [`Home`], or in which [`Style`] a loop is written.

mod nests;
mod values;

pub use self::nests::*;
pub use self::values::*;
use crate::number::{Operator, Scalar};

/// A procedure of the [`PARAMETERS`], and the calls that are made of it.
#[derive(Clone)]
pub struct Program {
    pub seed: u64,
    pub body: Vec<Statement>,
    pub runs: Vec<Run>,
    /// A run in which the program indexes out of bounds, and so must halt.
    pub stray: Option<Run>,
    /// Whether there is just one input, which the compiler gets to see.
    pub is_constant: bool,
    pub is_distributed: bool,
}

#[derive(Clone)]
pub struct Run {
    pub input: Input,
    pub output: String,
}

pub type Input = [i64; PARAMETERS.len()];

pub const SIZES: [Name; 3] = [Name('n', 0), Name('n', 1), Name('n', 2)];
pub const ORIGINS: [Name; 3] = [Name('o', 3), Name('o', 4), Name('o', 5)];
/// An offset of 0 or 1, so that only the run can tell whether two accesses meet.
pub const SHIFT: Name = Name('k', 6);
pub const STEPS: Name = Name('t', 7);
/// The first size or one less, so that only the run can tell whether two extents agree.
pub const NEAR_SIZE: Name = Name('m', 8);
pub const PARAMETERS: [Name; 9] =
    [SIZES[0], SIZES[1], SIZES[2], ORIGINS[0], ORIGINS[1], ORIGINS[2], SHIFT, STEPS, NEAR_SIZE];

/// A letter for the reader, and a number that no other name of the program has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub char, pub usize);

#[derive(Clone)]
pub enum Statement {
    Constant(Name, Expr),
    Variable {
        name: Name,
        element: Element,
        value: Expr,
        storage: Storage,
    },
    Domain(Name, Access, Domain),
    Array(Declaration),
    Alias(Name, Alias),
    Reference {
        name: Name,
        access: Access,
        place: Place,
        /// Whether it passes through a procedure that returns by reference.
        is_returned: bool,
    },
    /// An object of the class with this number among the [`VIRTUAL_OPERATORS`], or else an array
    /// with one of each.
    Operation(Name, Scalar, Option<Expr>),
    /// Assigns to a domain, or to the one in an array's home.
    Resize(Name, Vec<Range>),
    UpdateFluff(Name),
    /// Stores a pseudo-random sequence, from serial code.
    Fill(Name, u32),
    Assign(Place, Option<Operator>, Expr),
    AssignAll(View, Option<Operator>, Elemental),
    Swap(View, View),
    Atomic(Place, Operator, Expr),
    Reduce(Name, Operator, Elemental),
    /// Updates what a loop reduces into.
    Accumulate(Place, Operator, Expr),
    Print(Expr),
    /// Prints a hash of the elements, from serial code.
    Digest(Name),
    /// With a positive code.
    Throw(u8),
    Break,
    Nest(Header, Vec<Statement>),
}

#[derive(Clone)]
pub struct Declaration {
    pub name: Name,
    /// Without one, it has that of its initial value.
    pub domain: Option<Domain>,
    pub element: Element,
    pub value: Option<Elemental>,
    pub home: Home,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Constant,
    Mutable,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Local,
    /// Declared by the `forall` around it, once for each task.
    Task,
    Module,
}

/// Another name for an array, or for a part of one.
#[derive(Clone)]
pub enum Alias {
    Direct(Access, View),
    Reindexed(View, Vec<Range>),
    /// What a procedure returns by reference.
    Returned(Name),
    /// Through another name for the record or the object that holds it.
    Holder(Name),
    Choice(Condition, [Name; 2]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Here,
    On(Site),
    Record,
    TupleOfRecords,
    Owned,
    /// An object that is indexed through its `this`.
    Shared,
    ArrayOfArrays,
    Module(Site),
    /// Declared by the `forall` around it, once for each task.
    Task,
}

/// A locale. Without GPUs, a card is the node that would have it.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Host,
    FirstCard,
    LastCard,
}

impl Home {
    /// Whether it keeps a copy of the domain that it is given.
    pub fn has_own_domain(self) -> bool {
        use Home::*;
        matches!(self, Record | TupleOfRecords | Owned | Shared | Module(_))
    }
}

impl Statement {
    pub fn variable(name: Name, value: Expr) -> Self {
        Self::Variable { name, element: Element::Plain(value.ty()), value, storage: Storage::Local }
    }
}
