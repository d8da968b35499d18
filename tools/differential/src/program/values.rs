//! Expressions: of numbers, of places, of domains and of arrays.

use super::Name;
use crate::number::{INT, Number, Operator, Scalar};

/// Both operands of an operator have the same type.
#[derive(Clone, PartialEq)]
pub enum Expr {
    Literal(Scalar, Number),
    Read(Place),
    Cast(Scalar, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// A call of the object in this place, whose class has one of the [`VIRTUAL_OPERATORS`].
    Virtual(Place, Box<[Expr; 2]>),
    Choice(Box<Condition>, Box<[Expr; 2]>),
    Compound(Element, Vec<Expr>),
}

pub const VIRTUAL_OPERATORS: [Operator; 2] = [Operator::Add, Operator::Max];

/// That the first is less than the second.
#[derive(Clone, PartialEq)]
pub struct Condition(pub [Expr; 2]);

/// A variable or an element, or one part of its tuple or record.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub name: Name,
    pub indices: Vec<Expr>,
    pub element: Element,
    pub part: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Plain(Scalar),
    Atomic(Scalar),
    Tuple([Scalar; 2]),
    Record([Scalar; 2]),
    TupleOfRecords([Scalar; 2]),
    /// A tuple of so many alike, up to [`MAX_PARTS`].
    Vector(Scalar, u8),
}

pub const MAX_PARTS: usize = 6;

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
    /// A slice of a named one, which keeps its distribution.
    Part(Name, Vec<Range>),
    Distributed(Distribution, Vec<Range>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Distribution {
    Block,
    Cyclic,
    Stencil,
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
    /// With an operator, it stands for the running totals of its values.
    pub scan: Option<Operator>,
}

impl Element {
    pub fn part_count(self) -> usize {
        match self {
            Self::Plain(_) | Self::Atomic(_) => 1,
            Self::Tuple(_) | Self::Record(_) | Self::TupleOfRecords(_) => 2,
            Self::Vector(_, count) => count.into(),
        }
    }

    pub fn part(self, part: usize) -> Scalar {
        match self {
            Self::Plain(ty) | Self::Atomic(ty) | Self::Vector(ty, _) => ty,
            Self::Tuple(types) | Self::Record(types) | Self::TupleOfRecords(types) => types[part],
        }
    }

    pub fn parts(self) -> impl Iterator<Item = Scalar> {
        (0..self.part_count()).map(move |it| self.part(it))
    }

    pub fn is_atomic(self) -> bool {
        matches!(self, Self::Atomic(_))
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
        self.element.part(self.part.unwrap_or(0))
    }

    /// What it holds.
    pub fn content(&self) -> Element {
        if self.part.is_some() { Element::Plain(self.ty()) } else { self.element }
    }

    pub fn is_compound(&self) -> bool {
        self.content().part_count() > 1
    }
}

impl Iterand {
    pub fn over(index: Name, range: Range) -> Self {
        Self::Indices(vec![index], Domain::Literal(vec![range]))
    }
}

impl Elemental {
    pub fn looped(iterands: Vec<Iterand>, value: Expr) -> Self {
        Self { iterands, value, is_promoted: false, scan: None }
    }

    pub fn promoted(iterands: Vec<Iterand>, value: Expr) -> Self {
        Self { iterands, value, is_promoted: true, scan: None }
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

    pub fn less_than(self, other: Self) -> Condition {
        Condition([self, other])
    }

    pub fn to(self, ty: Scalar) -> Self {
        if self.ty() == ty { self } else { Self::Cast(ty, Box::new(self)) }
    }

    /// For a tuple or a record, that of its first part.
    pub fn ty(&self) -> Scalar {
        match self {
            Self::Literal(ty, _) | Self::Cast(ty, _) => *ty,
            Self::Read(place) => place.ty(),
            Self::Binary(_, both) | Self::Virtual(_, both) | Self::Choice(_, both) => both[0].ty(),
            Self::Compound(element, _) => element.part(0),
        }
    }
}
