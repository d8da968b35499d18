//! `return` and `yield`, and what they tell of a procedure's result.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Intent, ProcKind};
use belfry_typed::{Expr, FunctionId, Name, Stmt, StmtKind, Type, TypeId, VariableId};

use super::Call;
use crate::body::BodyResolver;
use crate::body::types::DomainPattern;
use crate::declarations::ProcId;
use crate::error::{Result, error, unsupported};
use crate::operand::{Operand, Static};

/// What is known of the result of the body being resolved.
pub struct Returns<'a> {
    pub(super) decl: &'a ast::ProcDecl,
    /// The declared type, or the one that an earlier pass over the body inferred.
    pub(super) settled: Option<TypeId>,
    /// A stand-in for the value of each `return` so far.
    pub(super) seen: Vec<Expr>,
    /// What a `param` or `type` procedure returns.
    pub(super) known: Option<Static>,
    /// Whether a recursive call has relied on the type of the first `return`.
    pub(super) assumed: bool,
    /// Whether a statement that may return has been left out for a mistake.
    pub is_in_doubt: bool,
}

impl<'a> Returns<'a> {
    pub fn new(decl: &'a ast::ProcDecl, settled: Option<TypeId>) -> Self {
        Returns { decl, settled, seen: Vec::new(), known: None, assumed: false, is_in_doubt: false }
    }

    pub(super) fn is_static(&self) -> bool {
        self.decl.return_intent.is_static()
    }

    pub fn is_param(&self) -> bool {
        self.decl.return_intent == Intent::Param
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn returns(&mut self) -> &mut Returns<'a> {
        self.returns.as_mut().expect("the frame is a procedure's")
    }

    /// Settles the result's type before the body, if the declaration says all of it.
    pub(super) fn declare_result(&mut self) -> Result<()> {
        if let Some(declared) = self.returns().decl.return_type.as_ref()
            && !matches!(
                DomainPattern::of(declared),
                Some(DomainPattern::Any | DomainPattern::Query(_))
            )
        {
            let ty = self.static_type(declared)?;
            if !self.types().is_generic(ty) {
                self.returns().settled = Some(ty);
            }
        }
        let settled = self.returns().settled;
        self.program.set_result(self.id, settled.unwrap_or(TypeId::VOID));
        Ok(())
    }

    /// How the procedure `decl` stores a result of type `ty`.
    pub(super) fn stored_result(&mut self, decl: &ast::ProcDecl, ty: TypeId) -> TypeId {
        match decl.return_intent {
            Intent::Ref => self.program.types.reference_to(ty, false),
            Intent::ConstRef => self.program.types.reference_to(ty, true),
            _ => ty,
        }
    }

    pub(super) fn has_certain_result(&mut self) -> bool {
        let (result, is_iterator) = (self.program.result_of(self.id), self.function().is_iterator);
        let returns = self.returns();
        let agree = !returns.is_in_doubt && returns.seen.iter().all(|value| value.ty == result);
        !returns.is_static()
            && (returns.settled.is_some() || agree)
            && !(is_iterator && result == TypeId::VOID)
    }

    /// The type without the domains of its arrays, which each `return` applies.
    fn static_type(&mut self, written: &'a ast::Expr) -> Result<TypeId> {
        let ast::ExprKind::Tuple(parts) = &written.kind else {
            return Ok(self.type_expr(written)?.ty);
        };
        let parts = parts.iter().map(|part| self.static_type(part).map(Into::into));
        let parts = parts.collect::<Result<_>>()?;
        self.tuple_type(parts, written.span)
    }

    pub fn return_statement(
        &mut self,
        value: Option<&'a ast::Expr>,
        span: Span,
    ) -> Result<Vec<Stmt>> {
        if self.returns.is_none() {
            return error(span, "'return' is outside a procedure");
        }
        self.check_can_return(span)?;
        let leave = |result| Stmt::new(StmtKind::Return(result), span);
        match (self.returns().decl.kind, value) {
            (ProcKind::Iter, None) => return Ok(vec![leave(None)]),
            (ProcKind::Iter, Some(_)) => return error(span, "returning a value in an iterator"),
            _ => {}
        }
        if self.construction.is_some() {
            return Ok(vec![self.finished_record(span)?]);
        }
        let operand =
            value.map(|value| self.operand(value)).transpose()?.unwrap_or(Expr::void(span).into());
        if self.returns().is_static() {
            let domains = self.returned_domains(&operand, span)?;
            self.return_static(operand, span)?;
            return Ok(vec![leave(domains)]);
        }
        let value = self.expect_value(operand, span)?;
        self.need_outputs(span)?;
        let result = self.result(value)?;
        Ok(match result.ty {
            TypeId::VOID => vec![result.into(), leave(None)],
            _ => vec![leave(Some(result))],
        })
    }

    pub fn yield_statement(&mut self, value: &'a ast::Expr, span: Span) -> Result<StmtKind> {
        if self.returns.as_ref().is_none_or(|returns| returns.decl.kind != ProcKind::Iter) {
            return error(span, "'yield' is outside an iterator");
        }
        self.check_can_yield(span)?;
        match self.value(value)? {
            value if value.ty == TypeId::VOID => error(value.span, "this expression has no value"),
            value => self.result(value).map(StmtKind::Yield),
        }
    }

    /// `value` as what is returned or yielded, whose type it may be the first to tell.
    fn result(&mut self, value: Expr) -> Result<Expr> {
        let result = self.returned_value(value)?;
        let stand_in = match result.as_constant() {
            Some(_) => result.clone(),
            None => self.stand_in(result.ty, result.span),
        };
        self.returns().seen.push(stand_in);
        let first = self.returns().seen[0].ty;
        self.program.set_result(self.id, first);
        Ok(result)
    }

    fn return_static(&mut self, mut operand: Operand, span: Span) -> Result<()> {
        if let (Operand::Value(value), Some(ty)) = (&operand, self.returns().settled) {
            operand = self.coerce(value.clone(), ty)?.into();
        }
        let known = match (self.returns().decl.return_intent, &operand) {
            (Intent::Type, Operand::Value(_)) => {
                return error(span, "a procedure that returns a 'type' cannot return a value");
            }
            (Intent::Param, _) if operand.as_constant().is_none() => {
                return error(span, "a 'param' procedure must return a param value");
            }
            _ => operand.as_static(),
        };
        match std::mem::replace(&mut self.returns().known, known) {
            Some(earlier) if Some(earlier) != known => {
                error(span, "which value is returned must be known at compile time")
            }
            _ => Ok(()),
        }
    }

    fn returned_value(&mut self, value: Expr) -> Result<Expr> {
        let (span, decl, settled) = (value.span, self.returns().decl, self.returns().settled);
        if decl.return_intent.is_reference() {
            return self.returned_reference(value, decl.return_intent, settled);
        }
        // An override would return a record of another type.
        let hands_on =
            decl.name.name == "these" && !self.decls.overrides.contains_key(&decl.name.name);
        if hands_on
            && decl.kind == ProcKind::Proc
            && settled.is_none()
            && decl.return_type.is_none()
            && let Some(record) = self.returnable_record(&value)?
        {
            return Ok(record);
        }
        match (settled, &decl.return_type) {
            (Some(TypeId::VOID), _) if value.ty != TypeId::VOID => {
                error(span, "a procedure with no result cannot return a value")
            }
            (Some(ty), _) if value.ty == TypeId::VOID && ty != TypeId::VOID => {
                error(span, "this 'return' needs a value")
            }
            _ if value.ty == TypeId::VOID => Ok(value),
            // Slicing is a procedure of the library. A slice that the user's procedure returns is copied.
            _ if self.in_library(span) && self.types().is_view(value.ty) => Ok(value),
            (Some(ty), Some(declared)) if self.is_tuple_with_arrays(ty) => {
                self.over_domains(value, declared)
            }
            (Some(ty), declared) if !self.types().is_array(ty) => {
                let declared = declared.as_ref().filter(|_| !self.in_library(span));
                self.initialize(ty.into(), value, Name::default()).map_err(|failure| match declared
                {
                    Some(declared) => failure.with_note(
                        declared.span,
                        format!("'{}' returns this type", decl.name.name),
                    ),
                    None => failure,
                })
            }
            (_, declared) => {
                self.initial_value(ast::Ident::unnamed(span), declared.as_ref(), Some(value))
            }
        }
    }

    fn is_tuple_with_arrays(&self, ty: TypeId) -> bool {
        let holds_arrays =
            |&part: &TypeId| self.types().is_array(part) || self.is_tuple_with_arrays(part);
        matches!(&self.types()[ty], Type::Tuple(parts) if parts.iter().any(holds_arrays))
    }

    /// `value` as the `declared` type, whose arrays may each name a domain.
    fn over_domains(&mut self, value: Expr, declared: &'a ast::Expr) -> Result<Expr> {
        let (span, mut before) = (value.span, Vec::new());
        let ast::ExprKind::Tuple(types) = &declared.kind else {
            return self.initial_value(ast::Ident::unnamed(span), Some(declared), Some(value));
        };
        self.check_tuple_size(value.ty, types.len(), span)?;
        let parts = self.tuple_parts(value, &mut before).into_iter().zip(types);
        let parts = parts
            .map(|(part, ty)| self.over_domains(part, ty).map(Operand::from))
            .collect::<Result<_>>()?;
        let tuple = self.tuple(parts, span)?;
        Ok(self.expect_value(tuple, span)?.after(before))
    }

    fn returned_reference(
        &mut self,
        place: Expr,
        intent: Intent,
        settled: Option<TypeId>,
    ) -> Result<Expr> {
        // An iterator's variables outlive the loop's body.
        let yields = self.function().is_iterator;
        let outlives = place.as_variable().is_some_and(|it| {
            self.program.variables[it].owner.is_none() || self.function().parameters.contains(&it)
        });
        if !yields && !outlives && self.types().is_view(place.ty) {
            return unsupported(place.span, "returning a new slice by reference");
        }
        let is_temporary = match intent {
            Intent::Ref => self.is_never_a_place(&place),
            _ => !self.choose_const_ref_overload(&place)? && place.is_temporary(self.program),
        };
        let is_local = |id: VariableId| {
            let variable = &self.program.variables[id];
            variable.owner == Some(self.id) && variable.holds.owns()
        };
        let referents = std::iter::successors(place.root_variable(), |&id| self.referent_of(id));
        if !yields && (is_temporary || referents.last().is_some_and(is_local)) {
            return error(
                place.span,
                "a reference to a local or temporary value cannot be returned",
            );
        }
        if settled.is_some_and(|ty| ty != place.ty) {
            return error(
                place.span,
                "a reference that is returned must have exactly the result's type",
            );
        }
        if intent == Intent::Ref {
            self.require_mutable(&place)?;
        }
        Ok(place)
    }

    /// A call of a function whose body is still being resolved can only assume its result's type.
    pub(super) fn recursive_call(
        &mut self,
        function: FunctionId,
        proc: ProcId,
        call: &Call,
    ) -> Result<()> {
        if self.decls.procs[proc].decl.return_intent.is_static() {
            return error(call.span, format!("'{}' needs its own result to compute it", call.name));
        }
        let body = self.instances.stack.iter_mut().rfind(|body| body.function == function);
        body.expect("a body in progress is on the stack").is_recursive = true;
        Ok(())
    }
}
