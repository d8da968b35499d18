//! The first value of a variable, a field or a result.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Constant, Expr, ExprKind, Name, Primitive, StmtKind, Type, TypeId};

use crate::body::BodyResolver;
use crate::body::types::DomainPattern;
use crate::error::{Result, error, follow_on, unsupported};
use crate::lang_items::{Builtin, Lang};
use crate::operand::TypeExpr;

/// A longer tuple of zeros is made whole, not part by part.
const LONGEST_SPELT_ZERO: usize = 64;

impl<'a> BodyResolver<'_, 'a> {
    /// The temporary that `var name: declared = value` keeps.
    pub fn initial_value(
        &mut self,
        name: ast::Ident,
        declared: Option<&'a ast::Expr>,
        value: Option<Expr>,
    ) -> Result<Expr> {
        match (declared, value) {
            (_, Some(value)) if value.ty == TypeId::VOID => {
                error(value.span, "this expression has no value")
            }
            (Some(declared), Some(value)) if !is_open_array(declared) => {
                let declared = self.type_expr(declared)?;
                self.initialize(declared, value, name.name)
            }
            (_, Some(value)) if self.is_no_init(&value) => {
                error(value.span, "'noinit' needs a declared type")
            }
            // `[D]` alone takes its elements' type from the value.
            (Some(declared), Some(value))
                if let Some(DomainPattern::Given(ranges)) = DomainPattern::of(declared)
                    && let Some(element) =
                        self.element_type(value.ty).filter(|&it| !self.types().is_array(it)) =>
            {
                let domain = self.bracketed_domain(ranges, declared.span)?;
                let declared = self.array_type_expr(domain, element.into())?;
                self.initialize(declared, value, name.name)
            }
            (declared, Some(value)) => {
                let value = self.materialized_following(value, name.name)?;
                if let Some(pattern) = declared
                    && !self.in_new_scope(|this| this.matches_pattern(pattern, value.ty))?
                {
                    return error(
                        value.span,
                        format!("'{}' is not the declared array type", self.type_name(value.ty)),
                    );
                }
                self.owned(value)
            }
            (Some(declared), None) => {
                let declared = self.type_expr(declared)?;
                self.default_value(declared, name.name, name.span)
            }
            (None, None) => {
                error(name.span, format!("'{}' has neither a type nor a value", name.name))
            }
        }
    }

    /// A temporary of type `declared` made from `value`.
    pub fn initialize(&mut self, declared: TypeExpr, value: Expr, name: Name) -> Result<Expr> {
        let (ty, span) = (declared.ty, value.span);
        if self.is_no_init(&value) {
            return self.uninitialized(declared, name, span);
        }
        if self.types().is_domain(ty)
            && (self.types().is_irregular(ty) && value.ty != ty || declared.shape.is_some())
        {
            return self.declared_domain(declared, Some(value), span);
        }
        if let Some(mut shape) = declared.shape {
            let mut before = Vec::new();
            self.fix_domains(&mut shape, &mut before);
            return Ok(self.array_from(ty, *shape, value, name)?.after(before));
        }
        let stored = self.stored_type(value.ty);
        if self.types().is_instance(stored, ty) {
            return self.owned(value);
        }
        let ty = self.nearest_instance(value.ty, ty);
        if self.conversion(&value, ty)?.is_some() {
            return self.coerce(value, ty).and_then(|value| self.owned(value));
        }
        if self.types().builtin_of(ty) == Some(Builtin::Atomic) {
            return self.new_atomic(ty, value);
        }
        let first =
            if let Type::Tuple(parts) = &self.types()[value.ty] { parts[0] } else { value.ty };
        if self.types().is_domain(ty) && self.types().is_range(first) {
            return self
                .call_library(Lang::DomainFrom, [value.into()], span)
                .and_then(|domain| self.coerce(domain, ty));
        }
        match self.copy_initialize(ty, value.clone())? {
            Some(made) => self.check_has_cast(stored, ty, span).map(|()| made),
            None => {
                let (to, from) = (self.type_name(ty), self.type_name(value.ty));
                error(
                    span,
                    format!("cannot initialize a value of type '{to}' from one of type '{from}'"),
                )
            }
        }
    }

    /// For a caller that may do without.
    pub fn try_default_value(
        &mut self,
        declared: TypeExpr,
        name: Name,
        span: Span,
    ) -> Result<Expr> {
        self.attempt(|this| this.default_value(declared, name, span))
    }

    pub fn default_value(&mut self, declared: TypeExpr, name: Name, span: Span) -> Result<Expr> {
        let ty = declared.ty;
        if self.types().is_domain(ty)
            && (self.types().is_irregular(ty) || declared.shape.is_some())
            && !self.types().is_generic(ty)
        {
            return self.declared_domain(declared, None, span);
        }
        if let Some(mut shape) = declared.shape {
            let mut before = Vec::new();
            self.fix_domains(&mut shape, &mut before);
            return Ok(self.default_array(ty, *shape, name, span)?.after(before));
        }
        let constant = match self.types()[ty].clone() {
            Type::Nothing => Constant::None,
            Type::Bool => Constant::Bool(false),
            Type::Int(_) | Type::Enum(_) => Constant::Int(0),
            Type::Real(_) => Constant::real(0.0),
            Type::Class(class) if !class.nilable => {
                let ty = self.type_name(ty);
                return error(
                    span,
                    format!(
                        "'{ty}' cannot be nil, so it has no default value; give one, or use '{ty}?'"
                    ),
                );
            }
            Type::Pointer(_) | Type::Class(_) | Type::Nil => {
                return Ok(Expr::zero(ty, span));
            }
            Type::Record(_) if self.types().builtin_of(ty) == Some(Builtin::String) => {
                Constant::String(Name::default())
            }
            Type::Record(_) if self.types().has_imaginary_part(ty) => Constant::Complex(0, 0),
            Type::Record(_) => return self.construct(ty, Vec::new(), span),
            Type::Tuple(parts) => {
                let parts =
                    parts.into_iter().map(|part| self.default_value(part.into(), name, span));
                let parts: Vec<_> = parts.collect::<Result<_>>()?;
                if parts.len() > LONGEST_SPELT_ZERO && parts.iter().all(is_all_zero) {
                    return Ok(Expr::zero(ty, span));
                }
                return Ok(Expr::aggregate(parts, ty, span));
            }
            Type::Array(_) | Type::Iterator(_) => {
                return unsupported(
                    span,
                    "the default value of an array type that has been passed as a type",
                );
            }
            Type::Error => return follow_on(),
            Type::Void | Type::Generic(_) | Type::Ref(_) => {
                return error(
                    span,
                    format!("the type '{}' has no default value", self.type_name(ty)),
                );
            }
        };
        Ok(Expr::constant(constant, ty, span))
    }
}

/// `[] T` or `[D]`, which leave a part of the type to the value.
fn is_open_array(ty: &ast::Expr) -> bool {
    matches!(ty.kind, ast::ExprKind::ArrayType { element: None, .. })
        || matches!(DomainPattern::of(ty), Some(DomainPattern::Any | DomainPattern::Query(_)))
}

/// Whether memory with no bit set would do in place of evaluating `value`.
pub(super) fn is_all_zero(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Constant(Constant::String(text)) => text.is_empty(),
        ExprKind::Constant(constant) => {
            matches!(
                constant,
                Constant::None
                    | Constant::Bool(false)
                    | Constant::Int(0)
                    | Constant::Real(0)
                    | Constant::Complex(0, 0)
            )
        }
        ExprKind::Primitive { primitive: Primitive::Zero, .. } => true,
        ExprKind::Aggregate(parts)
        | ExprKind::Primitive { primitive: Primitive::Borrow, arguments: parts } => {
            parts.iter().all(is_all_zero)
        }
        // A record's default value: a variable for each field, then all of them together.
        ExprKind::Sequence { statements, value } => {
            let is_zero = |kind: &StmtKind| matches!(kind, StmtKind::Declare { value: Some(value), .. } if is_all_zero(value));
            matches!(value.kind, ExprKind::Aggregate(_))
                && statements.iter().all(|stmt| is_zero(&stmt.kind))
        }
        _ => false,
    }
}
