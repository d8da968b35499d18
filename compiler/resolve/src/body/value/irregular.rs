//! Associative and sparse domains, whose layouts list their indices.
//!
//! An array over one is an array of one dimension, whose elements are in the order of the table's
//! indices. It finds the table by the number under which it follows its domain.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AssignOp};
use belfry_typed::{AxisField, Elemental, Expr, ExprKind, Name, Primitive, Stmt, TypeId};

use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::lang_items::Lang;
use crate::operand::{Operand, Shape, TypeExpr};

impl<'a> BodyResolver<'_, 'a> {
    /// `sparse written`, whose shape is the parent domain.
    pub fn sparse_type(&mut self, written: &'a ast::Expr) -> Result<TypeExpr> {
        let parent = match &written.kind {
            ast::ExprKind::Call { callee, actuals, .. }
                if let [parent] = &actuals[..]
                    && callee.is_name("subdomain") =>
            {
                self.value(&parent.value)?
            }
            _ => return error(written.span, "'sparse' must be followed by 'subdomain(parent)'"),
        };
        let ty =
            self.library_operand(Lang::SparseType, [parent.clone().into()], written.span)?.ty();
        let shape = Shape { domain: parent, element: TypeId::VOID.into() };
        Ok(TypeExpr { ty, shape: Some(shape.into()) })
    }

    /// A domain of type `declared` with the indices of `value`, or with none. The shape of a sparse
    /// one is its parent, and that of a distributed one is what it starts as.
    pub(super) fn declared_domain(
        &mut self,
        declared: TypeExpr,
        value: Option<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let empty = match declared.shape {
            Some(start) if !self.types().is_sparse(declared.ty) => self.owned(start.domain)?,
            Some(parent) => self.empty_sparse(declared.ty, parent.domain, span)?,
            None => self.construct(declared.ty, Vec::new(), span)?,
        };
        let Some(value) = value else { return Ok(empty) };
        self.filled(empty, Name::default(), |this, domain| {
            Ok(vec![this.assign(AssignOp::Plain, domain, value, span)?.into()])
        })
    }

    /// A sparse domain without indices, which follows `parent` as an array would.
    fn empty_sparse(&mut self, ty: TypeId, parent: Expr, span: Span) -> Result<Expr> {
        let mut before = Vec::new();
        let (parent, followed) = self.domain_and_followed(parent, &mut before);
        let empty = self.call_library(Lang::EmptySparse, [ty.into(), parent.into()], span)?;
        let Some(followed) = followed else { return Ok(empty) };
        Ok(self.following(empty, Name::default(), followed, None)?.after(before))
    }

    /// `{keys}`
    pub fn associative_domain(&mut self, keys: Vec<Operand>, span: Span) -> Result<Expr> {
        let keys = self.array_of(&[keys.len()], keys, span)?;
        self.call_library(Lang::AssociativeDomain, [keys.into()], span)
    }

    /// `[key => value]`
    pub fn associative_array(
        &mut self,
        pairs: &'a [(ast::Expr, ast::Expr)],
        span: Span,
    ) -> Result<Expr> {
        let both = pairs.iter().map(|(key, value)| Ok((self.operand(key)?, self.operand(value)?)));
        let (keys, values) = both.collect::<Result<(Vec<_>, Vec<_>)>>()?;
        let keys = self.array_of(&[pairs.len()], keys, span)?;
        let values = self.array_of(&[pairs.len()], values, span)?;
        self.call_library(Lang::AssociativeArray, [keys.into(), values.into()], span)
    }

    /// What a loop over `value` runs over: the array of its indices, if it has one.
    pub fn listed_indices(&mut self, value: Expr) -> Result<Expr> {
        let span = value.span;
        match self.types().is_domain(value.ty) && self.types().is_irregular(value.ty) {
            true => self.call_library(Lang::Keys, [value.into()], span),
            false => Ok(value),
        }
    }

    /// Makes those of the zipped `values` that are over associative or sparse domains agree with the first
    /// on the index at each position. In parallel, their indices must be the same. `before` works that out.
    pub fn align_indices(
        &mut self,
        values: Vec<&mut Expr>,
        is_parallel: bool,
        before: &mut Vec<Stmt>,
    ) -> Result<()> {
        let mut irregular: Vec<_> =
            values.into_iter().filter(|value| self.has_listed_indices(value)).collect();
        if irregular.len() < 2 {
            return Ok(());
        }
        // A lazy value that leads stays so, for an array that is made of it to follow the same domain.
        let leader = self
            .followed_by_lazy(irregular[0])
            .filter(|_| matches!(irregular[0].kind, ExprKind::Elemental(_)));
        for value in irregular.iter_mut().skip(leader.is_some().into()) {
            let stored = self.materialized_following((*value).clone(), Name::default())?;
            **value = self.evaluated_once(stored, before);
        }
        let first = leader.unwrap_or_else(|| irregular[0].clone());
        for value in irregular.into_iter().skip(1) {
            let span = value.span;
            let operands = [first.clone(), value.clone(), Expr::bool(is_parallel, span)];
            let alignment =
                self.call_library(Lang::Alignment, operands.map(Operand::from), span)?;
            let alignment = self.evaluated_once(alignment, before);
            *value = self.realigned(value.clone(), alignment)?;
        }
        Ok(())
    }

    pub(super) fn has_listed_indices(&mut self, value: &Expr) -> bool {
        let followed = match self.types().is_lazy(value.ty) {
            true if value.as_variable().is_some() => {
                let opened = self.opened(value.clone());
                self.followed_by_lazy(&opened)
            }
            true => self.followed_by_lazy(value),
            false => None,
        };
        self.types().is_irregular(followed.map_or(value.ty, |it| it.ty))
    }

    /// The elements or the indices of `value`, as places, in the order that `alignment` gives.
    fn realigned(&mut self, value: Expr, alignment: Expr) -> Result<Expr> {
        let (span, array) = (value.span, self.listed_indices(value)?);
        let size = Primitive::ArrayAxis { dimension: 0, field: AxisField::Count };
        let size = Expr::primitive(size, vec![array.clone()], TypeId::INT, span);
        let bounds = [Expr::int(0, span), size, Expr::bool(true, span)];
        let positions = self.call_library(Lang::Range, bounds.map(Operand::from), span)?;
        let (domain, iterand) = (self.domain_type_of(&positions)?, self.iterand(positions)?);
        let operands = [alignment.into(), self.variable(iterand.index, span).into()];
        let indices = vec![self.call_library(Lang::Aligned, operands, span)?];
        let element = self.element_type(array.ty).expect("it is an array");
        let place = Expr::new(ExprKind::Element { array: array.into(), indices }, element, span);
        let ty = self.iterator_type(domain, element, None);
        Ok(Expr::new(ExprKind::Elemental(Elemental::new(vec![iterand], place).into()), ty, span))
    }
}
