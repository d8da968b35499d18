//! `callee(actuals)`, which may be a call, a method call, an indexing or a type constructor.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, ExprKind, Ident};
use belfry_typed::{Constant, Expr, Stmt, Type, TypeId, VariableId};

use crate::body::BodyResolver;
use crate::body::call::{Call, Callee, Outcome};
use crate::body::types::Missing;
use crate::declarations::{Binding, Found, RecordDeclId, Visible};
use crate::error::{Result, error, follow_on};
use crate::instances::Generic;
use crate::lang_items::{Builtin, Item, Lang, Member};
use crate::operand::{Actual, Operand, has_error};

#[derive(Default)]
pub struct Actuals {
    pub list: Vec<Actual>,
    /// Evaluates the tuples that were expanded into `list`.
    pub before: Vec<Stmt>,
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn application(
        &mut self,
        callee: &'a ast::Expr,
        written: &'a [ast::Actual],
        span: Span,
    ) -> Result<Operand> {
        self.note_callee(callee, span);
        let found = self.find(callee)?;
        match (&found, &callee.kind, written) {
            (Some(Found::Binding(Binding::Record(decl), _)), ..) => {
                return self.type_constructor(*decl, written, span);
            }
            (Some(Found::Binding(Binding::Known(base), _)), ExprKind::Name(name), [width])
                if ["int", "uint", "real"].contains(&name.as_str()) =>
            {
                return self.sized_type(base.ty(), &width.value).map(Operand::from);
            }
            (Some(Found::Binding(Binding::Pack(_), _)), _, [index]) => {
                if let Some(Constant::Int(index)) = self.value(&index.value)?.as_constant() {
                    let mut parts = self.pack(callee)?.unwrap_or_default();
                    return Ok(parts.swap_remove(tuple_position(index, parts.len(), span)?));
                }
            }
            _ => {}
        }
        let (result, before) = match (found, &callee.kind) {
            (Some(found), ExprKind::Member { member: name, .. }) => {
                self.apply_found(found, *name, written, span)?
            }
            (Some(found), ExprKind::Name(name)) => {
                self.apply_found(found, Ident { name: *name, span: callee.span }, written, span)?
            }
            (_, ExprKind::Member { base, member })
                if base.is_name("this")
                    && let Some(field) = self.member_under_construction(*member)? =>
            {
                let actuals = self.actuals(written)?;
                (self.index(field, actuals.list, span)?, actuals.before)
            }
            (_, ExprKind::Member { base, member }) => {
                let base = if base.is_name("this") {
                    self.receiver_of(*member)?
                } else {
                    self.operand(base)?
                };
                let actuals = self
                    .actuals_or_errors(written, self.decls.has_out_formal.contains(&member.name))?;
                let waiting = self.waiting_among(&actuals.list);
                match self.apply_member(base, *member, actuals.list, span)? {
                    Outcome::Resolved(result) => {
                        waiting
                            .into_iter()
                            .try_for_each(|(variable, span)| self.note_use(variable, span))?;
                        (result, actuals.before)
                    }
                    Outcome::NoMatch(call) => return self.unresolved(&call),
                }
            }
            _ => {
                let (base, actuals) = (self.operand(callee)?, self.actuals(written)?);
                (self.index(base, actuals.list, span)?, actuals.before)
            }
        };
        Ok(match result {
            Operand::Value(value) if value.as_constant().is_none() => value.after(before).into(),
            known => known,
        })
    }

    fn apply_found(
        &mut self,
        found: Found,
        name: Ident,
        written: &'a [ast::Actual],
        span: Span,
    ) -> Result<(Operand, Vec<Stmt>)> {
        let Actuals { list, before } =
            self.actuals_or_errors(written, self.decls.has_out_formal.contains(&name.name))?;
        let waiting = self.waiting_among(&list);
        let has_parentheses =
            |this: &Self, visible: &Visible| this.decls.procs[visible.proc].decl.formals.is_some();
        let result = match found {
            Found::Procs(procs)
                if procs.is_empty()
                    || procs.iter().any(|visible| has_parentheses(self, visible)) =>
            {
                self.call(Call::among(procs, name.name, list, span))?
            }
            Found::Member => self.apply_member_of_receiver(name, list, span)?,
            found => {
                self.found_operand(found, name).and_then(|base| self.index(base, list, span))?
            }
        };
        waiting.into_iter().try_for_each(|(variable, span)| self.note_use(variable, span))?;
        Ok((result, before))
    }

    fn waiting_among(&self, actuals: &[Actual]) -> Vec<(VariableId, Span)> {
        let values =
            actuals.iter().filter_map(|it| it.operand.as_value()).filter(|it| self.is_waiting(it));
        values.filter_map(|it| Some((it.as_variable()?, it.span))).collect()
    }

    /// In a method, `f(x)` is `this.f(x)` if that fits, and otherwise an ordinary call.
    fn apply_member_of_receiver(
        &mut self,
        name: Ident,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Operand> {
        if let Some(field) = self.member_under_construction(name)? {
            return self.index(field, actuals, span);
        }
        let this = self.receiver_of(name)?;
        match (
            self.apply_member(this, name, actuals, span)?,
            self.decls.lookup_outside_receiver(name, self.scope)?,
        ) {
            (Outcome::Resolved(result), _) => Ok(result),
            (Outcome::NoMatch(mut call), Found::Procs(procs)) => {
                call.actuals.remove(0);
                self.call(Call { callee: Callee::Among(procs), ..call })
            }
            (Outcome::NoMatch(call), _) => self.unresolved(&call),
        }
    }

    /// `base.member(actuals)`: a method call, or else an indexing of what `base.member` is.
    fn apply_member(
        &mut self,
        base: Operand,
        member: Ident,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Outcome> {
        let is_indexed = base.as_value().is_some() && self.has_accessor(base.ty(), member.name);
        let call = Call::method(base, member.name, actuals, span);
        let mut call = match if is_indexed { Outcome::NoMatch(call) } else { self.try_call(call)? }
        {
            Outcome::NoMatch(call) => call,
            resolved => return Ok(resolved),
        };
        match self.own_member(call.actuals[0].operand.clone(), member)? {
            Outcome::Resolved(field) => {
                self.index(field, call.actuals.split_off(1), span).map(Outcome::Resolved)
            }
            Outcome::NoMatch(_) => self.forwarded(call, |this, mut call| {
                let base = call.actuals.remove(0).operand;
                this.apply_member(base, Ident { name: call.name, ..member }, call.actuals, span)
            }),
        }
    }

    fn type_constructor(
        &mut self,
        decl: RecordDeclId,
        written: &'a [ast::Actual],
        span: Span,
    ) -> Result<Operand> {
        let open = written.last().is_some_and(|actual| actual.value.is_question_mark());
        if let [.., first, _] = written
            .iter()
            .filter(|actual| actual.name.is_none() && actual.value.is_question_mark())
            .collect::<Vec<_>>()[..]
        {
            return error(
                first.value.span,
                "one '?' at the end leaves all the remaining fields open",
            );
        }
        let actuals = self.actuals(&written[..written.len() - usize::from(open)])?.list;
        self.link(decl)?;
        let is_index_type = |first: &Actual| {
            first.name.is_none_or(|name| name == Member::IndexType.name() && actuals.len() == 1)
                && first.operand.as_value().is_none()
                && !self.types().is_generic(first.operand.ty())
        };
        let is_domain = self.decls.records[decl].builtin == Some(Builtin::Domain);
        if is_domain && actuals.first().is_some_and(is_index_type) {
            return self.library_call(Lang::AssociativeType, actuals, span);
        }
        let names: Vec<_> =
            self.decls.records[decl].generic_fields().map(|field| field.name.name).collect();
        let mut given = self.arrange(&names, actuals, self.decls.records[decl].name, span)?;
        let any = self.generic(Generic::Any);
        let holes = given.iter_mut().filter_map(|it| it.take_if(|it| it.ty() == any)).count();
        let missing = if open || holes > 0 { Missing::StayOpen } else { Missing::TakeDefaults };
        let record = self.construct_type(decl, given, missing, span)?;
        Ok(self.named_type(record).into())
    }

    pub fn actuals(&mut self, written: &'a [ast::Actual]) -> Result<Actuals> {
        let actuals = self.actuals_or_errors(written, false)?;
        if has_error(&actuals.list) { follow_on() } else { Ok(actuals) }
    }

    /// One that fails gets the error type, so that the procedure that is called is still resolved.
    fn actuals_or_errors(
        &mut self,
        written: &'a [ast::Actual],
        may_initialize: bool,
    ) -> Result<Actuals> {
        let mut actuals = Actuals::default();
        for actual in written {
            let name = actual.name.map(|name| name.name);
            // What is passed twice needs a value for the other time.
            if let Some(variable) = self.awaiting_value(&actual.value)?
                && self.waiting_among(&actuals.list).iter().any(|it| it.0 == variable)
            {
                self.note_use(variable, actual.value.span)?;
            }
            // An `out` formal may initialise a variable, and only that can take one with no type yet.
            if let Some(variable) = self.awaiting_value(&actual.value)?
                && (self.program.type_of(variable) == TypeId::VOID || may_initialize)
            {
                actuals.list.push(Actual {
                    name,
                    operand: self.variable(variable, actual.value.span).into(),
                });
                continue;
            }
            let operands = match actual.value.kind {
                ExprKind::Expand(_) => self.expanded(&actual.value, &mut actuals.before)?,
                _ => vec![self.operand_or_error(&actual.value)?],
            };
            actuals.list.extend(operands.into_iter().map(|operand| Actual { name, operand }));
        }
        Ok(actuals)
    }

    pub fn operands(&mut self, written: &'a [ast::Expr]) -> Result<Vec<Operand>> {
        let (mut before, mut operands) = (Vec::new(), Vec::new());
        for expr in written {
            let first = operands.len();
            operands.extend(self.expanded(expr, &mut before)?);
            // A tuple is evaluated along with its first component.
            if let Some(Operand::Value(value)) = operands.get_mut(first) {
                *value = std::mem::replace(value, Expr::void(expr.span))
                    .after(std::mem::take(&mut before));
            }
        }
        Ok(operands)
    }

    /// The one operand that `expr` is, or the several if it is `(...tuple)`.
    fn expanded(&mut self, expr: &'a ast::Expr, before: &mut Vec<Stmt>) -> Result<Vec<Operand>> {
        let ExprKind::Expand(tuple) = &expr.kind else { return Ok(vec![self.operand(expr)?]) };
        if let Some(parts) = self.pack(tuple)? {
            return Ok(parts);
        }
        let tuple = self.operand(tuple)?;
        let Type::Tuple(parts) = self.types()[tuple.ty()].clone() else {
            return error(
                expr.span,
                format!("only a tuple can be expanded, not '{}'", self.type_name(tuple.ty())),
            );
        };
        Ok(match tuple {
            Operand::Type(_) => parts.into_iter().map(TypeId::into).collect(),
            Operand::Value(tuple) => {
                self.tuple_parts(tuple, before).into_iter().map(Operand::from).collect()
            }
        })
    }
}

pub(super) fn tuple_position(index: i128, size: usize, span: Span) -> Result<usize> {
    match usize::try_from(index) {
        Ok(position) if position < size => Ok(position),
        _ => error(
            span,
            format!("tuple index {index} is out of bounds; it must be in 0..{}", size - 1),
        ),
    }
}
