//! Matching a type against a pattern with queries, such as `[?D] int(?w)`.

use belfry_syntax::ast::{self, BinaryOp, ExprKind, Ident, UnaryOp};
use belfry_typed::{ClassType, Constant, Type, TypeId};

use super::class::management;
use crate::body::BodyResolver;
use crate::body::call::assign_fields;
use crate::declarations::Binding;
use crate::error::{Result, error, unsupported};
use crate::instances::Generic;
use crate::operand::Static;

/// What the brackets of an array pattern hold.
pub enum DomainPattern<'a> {
    /// `[]` or `[?]`
    Any,
    Query(Ident),
    Given(&'a [ast::Expr]),
}

impl<'a> DomainPattern<'a> {
    pub fn of(ty: &'a ast::Expr) -> Option<Self> {
        let ExprKind::ArrayType { domain, .. } = &ty.kind else { return None };
        Some(match domain.as_slice() {
            [] | [ast::Expr { kind: ExprKind::Query(None), .. }] => Self::Any,
            [ast::Expr { kind: ExprKind::Query(Some(name)), .. }] => Self::Query(*name),
            ranges => Self::Given(ranges),
        })
    }
}

/// Whether `pattern` must be matched part by part, rather than evaluated as a type.
pub fn has_named_query(pattern: &ast::Expr) -> bool {
    match &pattern.kind {
        ExprKind::Query(name) => name.is_some(),
        ExprKind::ArrayType { .. } => true,
        ExprKind::Call { actuals, .. } => {
            actuals.iter().any(|actual| has_named_query(&actual.value))
        }
        ExprKind::Binary { op: BinaryOp::Multiply, left, right } => {
            has_named_query(left) || has_named_query(right)
        }
        ExprKind::Tuple(parts) => parts.iter().any(has_named_query),
        ExprKind::Decorated { ty, .. } | ExprKind::Unary { op: UnaryOp::Nilable, operand: ty } => {
            has_named_query(ty)
        }
        _ => false,
    }
}

impl<'a> BodyResolver<'_, 'a> {
    /// Whether `ty` fits `pattern` with no conversion. Its queries are bound in the current scope.
    pub fn matches_pattern(&mut self, pattern: &'a ast::Expr, ty: TypeId) -> Result<bool> {
        if !has_named_query(pattern) {
            let wanted = self.type_expr(pattern)?.ty;
            return self.is_among(ty, wanted);
        }
        match (&pattern.kind, self.types()[ty].clone()) {
            (ExprKind::Query(_), _) => self.matches_static(pattern, Static::Type(ty)),
            (ExprKind::ArrayType { domain, .. }, _)
                if domain.len() > 1 && domain.iter().any(has_named_query) =>
            {
                unsupported(pattern.span, "queries of an array's single dimensions")
            }
            (ExprKind::ArrayType { domain, element }, Type::Array(array)) => {
                let is_range =
                    matches!(domain[..], [ast::Expr { kind: ExprKind::Range { .. }, .. }]);
                let fits = domain.len() <= 1 && !is_range || domain.len() == array.rank;
                match element {
                    Some(element) if fits => self.matches_pattern(element, array.element),
                    _ => Ok(fits),
                }
            }
            (ExprKind::Binary { left: count, right: element, .. }, Type::Tuple(parts)) => {
                Ok(parts.iter().all(|part| *part == parts[0])
                    && self.matches_int(count, parts.len())?
                    && self.matches_pattern(element, parts[0])?)
            }
            (ExprKind::Tuple(patterns), Type::Tuple(parts)) if patterns.len() == parts.len() => {
                self.all_match(patterns.iter().zip(parts.into_iter().map(Static::Type)).collect())
            }
            (ExprKind::Decorated { decorator, ty: inner }, Type::Class(class)) => {
                Ok(management(*decorator) == Some(class.management)
                    && self.matches_pattern(inner, ty)?)
            }
            (ExprKind::Unary { operand, .. }, Type::Class(class)) if class.nilable => {
                let sure = self.intern(Type::Class(ClassType { nilable: false, ..class }));
                self.matches_pattern(operand, sure)
            }
            (ExprKind::Call { .. }, Type::Class(class)) if class.nilable => Ok(false),
            (ExprKind::Call { callee, actuals, .. }, _) => {
                self.matches_constructor(callee, actuals, ty)
            }
            _ => Ok(false),
        }
    }

    fn matches_constructor(
        &mut self,
        callee: &'a ast::Expr,
        actuals: &'a [ast::Actual],
        ty: TypeId,
    ) -> Result<bool> {
        let base = match self.named_record(callee)? {
            Some(decl) => self.open_record_type(decl, callee.span)?,
            None => self.type_expr(callee)?.ty,
        };
        let Some(decl) = self.types().decl_of(base) else {
            let family = self.generic(Generic::AnyWidth(base));
            return match (self.types().num_bits(ty), actuals) {
                (Some(bits), [width]) if self.types().is_instance(ty, family) => {
                    self.matches_int(&width.value, bits.into())
                }
                _ => Ok(false),
            };
        };
        if self.types().decl_of(ty) != Some(decl) {
            return Ok(false);
        }
        // An alias may have settled some of the fields.
        let (mut fields, mut arguments) = (Vec::new(), Vec::new());
        let both =
            self.types().known_arguments(base).into_iter().zip(self.types().known_arguments(ty));
        for (field, (settled, argument)) in self.decls.records[decl].generic_fields().zip(both) {
            if settled.is_none() {
                fields.push(field.name.name);
                arguments.push(argument);
            } else if settled != argument {
                return Ok(false);
            }
        }
        let names: Vec<_> = actuals.iter().map(|actual| actual.name.map(|it| it.name)).collect();
        let mut pairs = Vec::new();
        for (actual, position) in actuals.iter().zip(assign_fields(&fields, &names)) {
            match position.and_then(|position| arguments.get(position)) {
                Some(Some(argument)) => pairs.push((&actual.value, *argument)),
                Some(None) => return Ok(false),
                None if actual.value.is_question_mark() => {}
                None => {
                    return error(
                        actual.value.span,
                        format!("'{}' has no such generic field", self.decls.records[decl].name),
                    );
                }
            }
        }
        self.all_match(pairs)
    }

    fn all_match(&mut self, pairs: Vec<(&'a ast::Expr, Static)>) -> Result<bool> {
        for (pattern, argument) in pairs {
            if !self.matches_static(pattern, argument)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn matches_int(&mut self, pattern: &'a ast::Expr, value: usize) -> Result<bool> {
        self.matches_static(pattern, Static::Param(Constant::Int(value as i128), TypeId::INT))
    }

    fn matches_static(&mut self, pattern: &'a ast::Expr, argument: Static) -> Result<bool> {
        match (&pattern.kind, argument) {
            (ExprKind::Query(name), _) => {
                if let Some(name) = name {
                    self.bind(*name, Binding::Known(argument.at(pattern.span)));
                }
                Ok(true)
            }
            (_, Static::Type(ty)) => self.matches_pattern(pattern, ty),
            (_, Static::Param(constant, _)) => {
                Ok(self.value(pattern)?.as_constant() == Some(constant))
            }
        }
    }
}
