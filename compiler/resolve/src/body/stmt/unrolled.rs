//! Loops whose body is resolved anew for each iteration: `for param`, and loops over tuples whose
//! components differ in type or must not be copied.

use belfry_syntax::ast::{self, BinaryOp, ExprKind, LoopKind, Pattern};
use belfry_typed::{Constant, Expr, Stmt, StmtKind, Type, TypeId};

use super::jump::Labels;
use crate::body::BodyResolver;
use crate::declarations::Binding;
use crate::error::{Result, error, unsupported};
use crate::limits;
use crate::operand::Operand;

struct ParamRange {
    low: Option<i128>,
    high: Option<i128>,
    stride: i128,
    ty: TypeId,
}

impl ParamRange {
    /// `None` if it is unbounded.
    fn size(&self) -> Option<i128> {
        let (low, high) = (self.low?, self.high?);
        Some(if low > high { 0 } else { (high - low) / self.stride.abs() + 1 })
    }
}

impl<'a> BodyResolver<'_, 'a> {
    /// If the loop must be unrolled: what runs before it, and the index of each iteration.
    pub(super) fn unrolled_iterations(
        &mut self,
        header: &'a ast::LoopHeader,
    ) -> Result<Option<(Vec<Stmt>, Vec<Operand>)>> {
        let (iterand, mut before) = (&header.iterand, Vec::new());
        let iterations = match (header.kind, &iterand.kind) {
            (LoopKind::For | LoopKind::ForParam | LoopKind::Coforall, _)
                if let Some(parts) = self.pack(iterand)? =>
            {
                parts
            }
            (LoopKind::ForParam, _) => self.param_iterations(iterand)?,
            (LoopKind::For, ExprKind::Tuple(parts)) => self.captured_parts(parts, &mut before)?,
            (
                LoopKind::For | LoopKind::Coforall,
                ExprKind::Name(_)
                | ExprKind::Member { .. }
                | ExprKind::Call { .. }
                | ExprKind::Tuple(_),
            ) => {
                let Operand::Value(tuple) = self.operand(iterand)? else { return Ok(None) };
                match &self.types()[tuple.ty] {
                    Type::Tuple(parts) if parts.iter().any(|part| *part != parts[0]) => {}
                    _ => return Ok(None),
                }
                self.tuple_parts(tuple, &mut before).into_iter().map(Operand::from).collect()
            }
            _ => return Ok(None),
        };
        Ok(Some((before, iterations)))
    }

    pub(super) fn unroll(
        &mut self,
        header: &ast::LoopHeader,
        iterations: Vec<Operand>,
        labels: Labels,
        body: &'a ast::Block,
    ) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        for index in iterations {
            let iteration = self.in_new_scope(|this| {
                let mut prologue = Vec::new();
                match (&header.index, index) {
                    (None, _) => {}
                    (Some(pattern), Operand::Value(value)) if header.kind == LoopKind::For => {
                        this.bind_aliases(pattern, value, &mut prologue)?
                    }
                    (Some(Pattern::Name(name)), known) => this.bind(*name, Binding::Known(known)),
                    (Some(pattern), _) => {
                        return error(pattern.span(), "this loop's index must be a single name");
                    }
                }
                this.loop_body(labels, prologue, body)
            })?;
            statements.push(Stmt::new(StmtKind::Block(iteration), body.span));
            if statements.last().is_some_and(Stmt::returns) {
                break;
            }
        }
        Ok(statements)
    }

    fn param_iterations(&mut self, written: &'a ast::Expr) -> Result<Vec<Operand>> {
        let span = written.span;
        let range = self.param_range(written)?;
        let (Some(low), Some(high), Some(count)) = (range.low, range.high, range.size()) else {
            return error(span, "the range of a 'for param' loop must be bounded");
        };
        let ParamRange { stride, ty, .. } = range;
        self.unrolled += count as u128;
        limits::check_unrolled(self.unrolled, span)?;
        let first = if stride > 0 { low } else { high };
        Ok((0..count)
            .map(|order| self.convert_scalar(Expr::int(first + order * stride, span), ty).into())
            .collect())
    }

    fn param_range(&mut self, written: &'a ast::Expr) -> Result<ParamRange> {
        match &written.kind {
            ExprKind::Range { low, high, open } => {
                let (low, high) =
                    (self.param_bound(low.as_deref())?, self.param_bound(high.as_deref())?);
                let [first, last] = [low.or(high), high.or(low)]
                    .map(|bound| bound.unwrap_or((0, TypeId::INT)))
                    .map(|(bound, ty)| Expr::constant(Constant::Int(bound), ty, written.span));
                let common = (first.ty != last.ty).then(|| self.type_of_bounds(&first, &last));
                let ty = common.flatten().unwrap_or(first.ty);
                // As in any range, both bounds convert to its type.
                let convert =
                    |(bound, _)| self.types().int(ty).map_or(bound, |int| int.wrap(bound));
                Ok(ParamRange {
                    low: low.map(convert),
                    high: high.map(convert).map(|high| high - i128::from(*open)),
                    stride: 1,
                    ty,
                })
            }
            ExprKind::Binary { op: op @ (BinaryOp::By | BinaryOp::Count), left, right } => {
                let (range, amount) = (self.param_range(left)?, self.param_int(right)?);
                match (op, range.low, range.high) {
                    (BinaryOp::By, ..) if amount == 0 => {
                        error(right.span, "the step of a range cannot be 0")
                    }
                    (BinaryOp::By, ..) if range.stride.abs() == 1 => {
                        Ok(ParamRange { stride: range.stride * amount, ..range })
                    }
                    (BinaryOp::Count, ..)
                        if range.size().is_some_and(|size| size < amount.abs()) =>
                    {
                        let message = format!(
                            "bounded range is too small to access {} elements",
                            amount.abs()
                        );
                        error(right.span, message)
                    }
                    (BinaryOp::Count, Some(low), _) if range.stride > 0 && amount >= 0 => {
                        Ok(ParamRange { high: Some(low + (amount - 1) * range.stride), ..range })
                    }
                    (BinaryOp::Count, _, Some(high)) if range.stride == 1 && amount < 0 => {
                        Ok(ParamRange { low: Some(high + amount + 1), ..range })
                    }
                    _ => unsupported(written.span, "this range in a 'for param' loop"),
                }
            }
            _ => error(written.span, "a 'for param' loop needs a range literal with param bounds"),
        }
    }

    fn param_bound(&mut self, bound: Option<&'a ast::Expr>) -> Result<Option<(i128, TypeId)>> {
        let Some(bound) = bound else { return Ok(None) };
        let value = self.value(bound)?;
        match value.as_constant() {
            Some(Constant::Int(number)) => Ok(Some((number, value.ty))),
            Some(Constant::Bool(truth)) => Ok(Some((truth.into(), value.ty))),
            _ => {
                error(bound.span, "the bounds of a 'for param' loop must be known at compile time")
            }
        }
    }
}
