//! Loop expressions that filter, as `[i in D] if condition then value` does.
//!
//! Such a loop gives a pair for every iteration: whether to keep it, and its value. A reduction
//! skips the other pairs as it goes, and so does the iterator that stands for a serial loop. A parallel one fills an array.

use belfry_syntax::ast;
use belfry_typed::{Expr, Name, Type, TypeId};

use crate::body::BodyResolver;
use crate::error::Result;

impl<'a> BodyResolver<'_, 'a> {
    /// The lazy pairs of `written`, if it is such a loop.
    pub(super) fn filtered_pairs(&mut self, written: &'a ast::Expr) -> Result<Option<Expr>> {
        let ast::ExprKind::Loop { header, body } = &written.kind else { return Ok(None) };
        let ast::ExprKind::If { condition, then, otherwise: None } = &body.kind else {
            return Ok(None);
        };
        let pair = |this: &mut Self| this.pair(condition, then).map(Into::into);
        self.loop_expression(header, written.span, pair).map(Some)
    }

    fn pair(&mut self, condition: &'a ast::Expr, value: &'a ast::Expr) -> Result<Expr> {
        let span = value.span;
        let (condition, value) = (self.condition_of(condition)?, self.value(value)?);
        let value = self.initial_value(ast::Ident::unnamed(span), None, Some(value))?;
        let filler = match self.types().is_plain(value.ty) {
            true => Expr::zero(value.ty, span),
            false => self.default_value(value.ty.into(), Name::default(), span)?,
        };
        let ty = self.intern(Type::Tuple(vec![TypeId::BOOL, value.ty]));
        let [then, otherwise] = [(true, value), (false, filler)].map(|(is_kept, value)| {
            Expr::aggregate(vec![Expr::bool(is_kept, span), value], ty, span)
        });
        Ok(Expr::conditional(condition, then, otherwise, span))
    }
}
