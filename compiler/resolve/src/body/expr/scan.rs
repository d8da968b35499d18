//! Scans, with the operators of reductions.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, ReduceOp};
use belfry_typed::{
    Constant, Dealing, Elemental, Expr, ExprKind, Holds, Iterand, Name, Reduction, TypeId,
};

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
        if let [arrays] = &values[..]
            && self.element_type(arrays.ty).is_some_and(|it| self.types().is_array(it))
        {
            return self.call_library(Lang::ScanArrays, [op.into(), arrays.clone().into()], span);
        }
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
        let Reduction { identity, combine, .. } = self.reduction(op.clone(), total.clone())?;
        let alone = total.after(vec![declaration, step]);
        let lazy = self.elemental(Elemental::new(iterands, alone), domain, span)?;
        if self.scans_blocks(&op, domain)? {
            let totals = self.materialized(lazy, Name::default());
            return self.filled(totals, Name::default(), |this, totals| {
                Ok(vec![
                    this.call_library(Lang::ScanBlocks, [op.into(), totals.into()], span)?.into(),
                ])
            });
        }
        let ty = self.stored_type(lazy.ty);
        let (lazy, identity) = (lazy.into(), identity.into());
        Ok(Expr::new(ExprKind::Scan { lazy, identity, combine, assertion: None }, ty, span))
    }

    /// Whether each locale can scan its own part of an array over `domain`.
    fn scans_blocks(&mut self, op: &Expr, domain: TypeId) -> Result<bool> {
        if !matches!(self.types().dealing(domain), Dealing::Blocks | Dealing::Halos) {
            return Ok(false);
        }
        let answer =
            self.call_library(Lang::ScansBlocks, [op.clone().into(), domain.into()], op.span)?;
        Ok(answer.as_constant() == Some(Constant::Bool(true)))
    }
}
