//! `atomic T`, which is a record of the library.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Expr, Type, TypeId};

use crate::body::BodyResolver;
use crate::error::{Result, error, unsupported};
use crate::instances::Generic;
use crate::lang_items::Builtin;
use crate::operand::Static;

impl<'a> BodyResolver<'_, 'a> {
    pub fn atomic_type(&mut self, written: &'a ast::Expr, span: Span) -> Result<TypeId> {
        let (value, decl) = (self.type_expr(written)?.ty, self.builtin_decl(Builtin::Atomic));
        let arguments = vec![Static::Type(value)];
        match self.types()[value] {
            Type::Real(16) => unsupported(span, "an atomic variable of type 'real(16)'"),
            Type::Bool | Type::Int(_) | Type::Real(_) => self.record_type(decl, arguments, span),
            Type::Generic(_) => {
                Ok(self.generic(Generic::Record(decl, arguments.into_iter().map(Some).collect())))
            }
            _ => error(
                span,
                format!(
                    "an atomic variable holds a bool, an integer or a real, not '{}'",
                    self.type_name(value)
                ),
            ),
        }
    }

    /// An atomic variable of type `ty` that starts as `value`.
    pub fn new_atomic(&mut self, ty: TypeId, value: Expr) -> Result<Expr> {
        let (held, span) = (self.types().parts(ty)[0], value.span);
        Ok(Expr::aggregate(vec![self.coerce(value, held)?], ty, span))
    }
}
