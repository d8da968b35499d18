//! The part of Chapel that generated programs use.

use crate::number::{INT, Number, Operator, Scalar};

/// A procedure of the [`PARAMETERS`], and the calls that are made of it.
#[derive(Clone)]
pub struct Program {
    pub seed: u64,
    pub body: Vec<Statement>,
    pub inputs: Vec<Input>,
    /// An input with which the program indexes out of bounds, and so must halt.
    pub stray: Option<Input>,
    /// Whether there is just one input, which the compiler gets to see.
    pub is_constant: bool,
}

pub type Input = [i64; PARAMETERS.len()];

pub const SIZES: [Name; 3] = [Name('n', 0), Name('n', 1), Name('n', 2)];
pub const ORIGINS: [Name; 3] = [Name('o', 3), Name('o', 4), Name('o', 5)];
/// An offset of 0 or 1, so that only the run can tell whether two accesses meet.
pub const SHIFT: Name = Name('k', 6);
pub const STEPS: Name = Name('t', 7);
pub const PARAMETERS: [Name; 8] =
    [SIZES[0], SIZES[1], SIZES[2], ORIGINS[0], ORIGINS[1], ORIGINS[2], SHIFT, STEPS];

/// A letter for the reader, and a number that no other name of the program has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub char, pub usize);

#[derive(Clone)]
pub enum Statement {
    Scalar {
        name: Name,
        is_constant: bool,
        value: Expr,
    },
    Domain(Name, Vec<Range>),
    /// Without a domain, it has that of its initial value.
    Array {
        name: Name,
        domain: Option<Domain>,
        element: Element,
        value: Option<Elemental>,
        home: Home,
    },
    /// With ranges, it is reindexed.
    Alias(Name, View, Vec<Range>),
    /// `ref name = place`.
    Reference(Name, Place),
    /// Stores a pseudo-random sequence, from serial code.
    Fill(Name, u32),
    Assign(Place, Option<Operator>, Expr),
    AssignAll(View, Option<Operator>, Elemental),
    Swap(View, View),
    Atomic(Place, Operator, Expr),
    Reduce(Name, Operator, Elemental),
    /// `name reduce= value`, under a reduce intent.
    Accumulate(Name, Operator, Expr),
    Scan(View, Operator, Elemental),
    Print(Expr),
    /// Prints a hash of the elements, from serial code.
    Digest(Name),
    Nest(Header, Vec<Statement>),
}

#[derive(Clone)]
pub enum Header {
    Block,
    If(Condition),
    For(Name, Range),
    Forall(Vec<Iterand>, Option<(Operator, Name)>),
    Foreach(Vec<Iterand>),
    /// The body is that of a procedure, which also takes every constant in scope.
    Call(Name, Vec<(Name, View)>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Plain(Scalar),
    Atomic(Scalar),
    Tuple([Scalar; 2]),
    Record([Scalar; 2]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Here,
    /// Wherever the program runs.
    Host,
    /// In a record.
    Field,
}

/// `low..high by stride`.
#[derive(Clone)]
pub struct Range {
    pub low: Expr,
    pub high: Expr,
    pub stride: i64,
}

#[derive(Clone)]
pub enum Domain {
    Named(Name),
    Of(Name),
    Literal(Vec<Range>),
}

/// An array, or with subscripts a slice of it.
#[derive(Clone)]
pub struct View(pub Name, pub Vec<Subscript>);

#[derive(Clone)]
pub enum Subscript {
    Range(Range),
    Index(Expr),
}

#[derive(Clone)]
pub enum Iterand {
    Indices(Vec<Name>, Domain),
    Elements(Name, View),
}

/// A loop expression, or the promoted expression that means the same.
#[derive(Clone)]
pub struct Elemental {
    pub iterands: Vec<Iterand>,
    pub value: Expr,
    pub is_promoted: bool,
}

/// A variable or an element, or one part of its tuple or record.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub name: Name,
    pub indices: Vec<Expr>,
    pub element: Element,
    pub part: Option<usize>,
}

/// Both operands of an operator have the same type.
#[derive(Clone, PartialEq)]
pub enum Expr {
    Literal(Scalar, Number),
    Read(Place),
    Cast(Scalar, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Choice(Box<Condition>, Box<[Expr; 2]>),
    Pair(Element, Box<[Expr; 2]>),
}

/// That the first is less than the second.
#[derive(Clone, PartialEq)]
pub struct Condition(pub [Expr; 2]);

impl Element {
    pub fn parts(&self) -> &[Scalar] {
        match self {
            Self::Plain(only) | Self::Atomic(only) => std::slice::from_ref(only),
            Self::Tuple(parts) | Self::Record(parts) => parts,
        }
    }
}

impl Place {
    pub fn variable(name: Name, ty: Scalar) -> Self {
        Self::whole(name, Element::Plain(ty))
    }

    /// All of what `name` stands for.
    pub fn whole(name: Name, element: Element) -> Self {
        Self { name, indices: Vec::new(), element, part: None }
    }

    pub fn ty(&self) -> Scalar {
        self.element.parts()[self.part.unwrap_or(0)]
    }

    /// Whether it is a whole tuple or record.
    pub fn is_pair(&self) -> bool {
        self.part.is_none() && self.element.parts().len() > 1
    }
}

impl Expr {
    pub fn int(value: i64) -> Self {
        Self::Literal(INT, value.into())
    }

    pub fn variable(name: Name, ty: Scalar) -> Self {
        Self::Read(Place::variable(name, ty))
    }

    pub fn with(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub fn to(self, ty: Scalar) -> Self {
        if self.ty() == ty { self } else { Self::Cast(ty, Box::new(self)) }
    }

    /// For a pair, that of its first part.
    pub fn ty(&self) -> Scalar {
        match self {
            Self::Literal(ty, _) | Self::Cast(ty, _) => *ty,
            Self::Read(place) => place.ty(),
            Self::Binary(_, both) | Self::Choice(_, both) | Self::Pair(_, both) => both[0].ty(),
        }
    }
}
