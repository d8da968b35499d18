//! Array types and tuple types.

use belfry_diagnostics::Span;
use belfry_typed::{Constant, Dealing, Expr, Type, TypeId};

use crate::body::BodyResolver;
use crate::error::{Result, error, unsupported};
use crate::lang_items::Lang;
use crate::operand::{Operand, Shape, TypeExpr};

impl BodyResolver<'_, '_> {
    /// `[domain] element`
    pub fn array_type_expr(&mut self, domain: Expr, element: TypeExpr) -> Result<TypeExpr> {
        if self.types().is_generic(element.ty) {
            return error(
                domain.span,
                format!("the element type '{}' is generic", self.type_name(element.ty)),
            );
        }
        let array = self.types().array_over(domain.ty, element.ty);
        Ok(TypeExpr {
            ty: self.intern(Type::Array(array)),
            shape: Some(Box::new(Shape { domain, element })),
        })
    }

    /// The type of a variable that is initialised from a value of type `ty`.
    pub fn stored_type(&mut self, ty: TypeId) -> TypeId {
        match self.types()[ty] {
            _ if let Some(array) = self.types().array_like(ty) => {
                self.intern(Type::Array(self.types().array_over(array.domain, array.element)))
            }
            _ => ty,
        }
    }

    /// `value.type`
    pub fn type_of(&mut self, value: Expr) -> Result<TypeExpr> {
        let (ty, span) = (self.stored_type(value.ty), value.span);
        let (domain, element) = match self.types().array(value.ty) {
            // The library only asks questions of `.type`, some of them to build the very domain.
            _ if self.in_library(span) => return Ok(ty.into()),
            Some(array) => (self.domain_of(value, span)?, array.element),
            // One sparse domain can stand for the parent of another.
            None if self.types().is_sparse(ty) => (value, TypeId::VOID),
            None if self.types().is_domain(ty) && self.types().dealing(ty) != Dealing::None => {
                (self.call_library(Lang::Emptied, [value.into()], span)?, TypeId::VOID)
            }
            None => return Ok(ty.into()),
        };
        Ok(TypeExpr { ty, shape: Some(Box::new(Shape { domain, element: element.into() })) })
    }

    pub fn domain_of(&mut self, array: Expr, span: Span) -> Result<Expr> {
        self.call_library(Lang::DomainOf, [array.into()], span)
    }

    /// `count * element`
    pub fn star_tuple_type(
        &mut self,
        count: &Operand,
        element: TypeExpr,
        span: Span,
    ) -> Result<TypeId> {
        const LARGEST: i128 = crate::limits::MOST_PARTS as i128;
        match count.as_constant() {
            Some(Constant::Int(count @ 1..=LARGEST)) => {
                self.tuple_type(vec![element; count as usize], span)
            }
            Some(Constant::Int(count)) => {
                error(span, format!("a tuple's size must be 1 to {LARGEST}, not {count}"))
            }
            _ => error(span, "a tuple's size must be a param integer"),
        }
    }

    pub fn tuple_type(&mut self, parts: Vec<TypeExpr>, span: Span) -> Result<TypeId> {
        if parts.iter().any(|part| part.shape.is_some()) {
            return unsupported(span, "array types inside a tuple type");
        }
        let parts: Vec<_> = parts.into_iter().map(|part| part.ty).collect();
        self.types().check_size(parts.clone(), span)?;
        Ok(self.intern(Type::Tuple(parts)))
    }
}
