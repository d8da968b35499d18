//! Scans, with the operators of reductions.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, ReduceOp};
use belfry_typed::{Elemental, Expr, ExprKind, Holds, Iterand, Name, Reduction};

use crate::body::BodyResolver;
use crate::error::Result;
use crate::lang_items::Lang;

/// The most scalars in an element of a parallel scan, whose tile must fit in shared memory.
const LARGEST_IN_PARALLEL: usize = 12;

impl<'a> BodyResolver<'_, 'a> {
    /// `op scan operand`
    pub(super) fn scan(
        &mut self,
        op: &'a ReduceOp,
        operand: &'a ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        if let Some(result) = self.by_users_operator(Lang::ScanBy, op, operand, span)? {
            return Ok(result);
        }
        let (op, values) = (self.reduce_op(op, span)?, self.zipped_values(operand, true)?);
        let domain = self.domain_type_of(&values[0])?;
        let (iterands, element) = self.elements_to_combine(operand, values)?;
        let (declaration, total) = self.new_total(op.clone(), element.ty, Holds::Value, span)?;
        let step = self.accumulate(op.clone(), total.clone(), element)?.into();

        let is_serial = iterands.iter().any(Iterand::is_serial)
            || !self.types().is_plain(total.ty)
            || self.types().scalar_count(total.ty) > LARGEST_IN_PARALLEL;
        if is_serial {
            let so_far = self.owned(total)?.after(vec![step]);
            let lazy = self.elemental(
                Elemental { serial: true, ..Elemental::new(iterands, so_far) },
                domain,
                span,
            )?;
            return Ok(self.materialized(lazy, Name::default()).after(vec![declaration]));
        }
        // Each element becomes a total of its own, so that one function combines them all.
        let Reduction { identity, combine, .. } = self.reduction(op, total.clone())?;
        let alone = total.after(vec![declaration, step]);
        let lazy = self.elemental(Elemental::new(iterands, alone), domain, span)?;
        let ty = self.stored_type(lazy.ty);
        let (lazy, identity) = (lazy.into(), identity.into());
        Ok(Expr::new(ExprKind::Scan { lazy, identity, combine, assertion: None }, ty, span))
    }
}
