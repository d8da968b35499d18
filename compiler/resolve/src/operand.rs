//! What an expression resolves to: a value or a type.

use belfry_diagnostics::Span;
use belfry_typed::{Constant, Expr, Name, TypeId};

#[derive(Clone)]
pub enum Operand {
    /// A `param` is a value whose expression is a constant.
    Value(Expr),
    Type(TypeExpr),
}

/// A type, with the part of it that is known only at run time.
#[derive(Clone)]
pub struct TypeExpr {
    pub ty: TypeId,
    pub shape: Option<Box<Shape>>,
}

/// What `[domain] element` says beyond an array's static type.
#[derive(Clone)]
pub struct Shape {
    pub domain: Expr,
    pub element: TypeExpr,
}

/// An argument that is known at compile time, by which instantiations differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Static {
    Type(TypeId),
    Param(Constant, TypeId),
}

/// An argument at a call.
#[derive(Clone)]
pub struct Actual {
    pub name: Option<Name>,
    pub operand: Operand,
}

impl Operand {
    /// The type of a value, or the type itself.
    pub fn ty(&self) -> TypeId {
        match self {
            Operand::Value(value) => value.ty,
            Operand::Type(ty) => ty.ty,
        }
    }

    pub fn as_value(&self) -> Option<&Expr> {
        match self {
            Operand::Value(value) => Some(value),
            Operand::Type(_) => None,
        }
    }

    pub fn as_constant(&self) -> Option<Constant> {
        self.as_value()?.as_constant()
    }

    pub fn as_static(&self) -> Option<Static> {
        match self {
            Operand::Value(value) => Some(Static::Param(value.as_constant()?, value.ty)),
            Operand::Type(ty) => Some(Static::Type(ty.ty)),
        }
    }
}

impl Static {
    pub fn at(self, span: Span) -> Operand {
        match self {
            Static::Type(ty) => ty.into(),
            Static::Param(constant, ty) => Expr::constant(constant, ty, span).into(),
        }
    }
}

impl From<Expr> for Operand {
    fn from(value: Expr) -> Self {
        Operand::Value(value)
    }
}

impl From<TypeId> for Operand {
    fn from(ty: TypeId) -> Self {
        Operand::Type(ty.into())
    }
}

impl From<TypeId> for TypeExpr {
    fn from(ty: TypeId) -> Self {
        TypeExpr { ty, shape: None }
    }
}

impl Actual {
    pub fn positional(operand: impl Into<Operand>) -> Self {
        Actual { name: None, operand: operand.into() }
    }
}

pub fn has_error(actuals: &[Actual]) -> bool {
    actuals.iter().any(|actual| actual.operand.ty() == TypeId::ERROR)
}
