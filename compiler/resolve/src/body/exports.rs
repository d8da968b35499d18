//! The exports of a library. Each gets a thunk, which takes its arguments from slots and leaves its result in others.

use belfry_abi::MAX_RANK;
use belfry_abi::library::{Export, Kind, Number, Parameter};
use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, BinaryOp, Intent};
use belfry_typed::{
    ArrayType, Block, Body, CType, Constant, Dealing, Expr, FunctionId, Holds, Name, Stmt,
    StmtKind, Thunk, Type, TypeId, VariableId,
};

use super::BodyResolver;
use crate::declarations::{Binding, Formal, FormalType, ProcId};
use crate::error::{Result, error, unsupported};
use crate::lang_items::{Builtin, Item, Lang, Member};
use crate::operand::Operand;
use crate::request::Caller;

/// Each is compiled, so a loose `where` clause must not make hundreds.
const MAX_INSTANCES: usize = 16;

/// What a thunk has so far.
struct Draft {
    slots: VariableId,
    used: usize,
    statements: Vec<Stmt>,
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn export_from_library(&mut self, proc: ProcId) -> Result<()> {
        let (name, scope) = (self.decls.procs[proc].decl.name, self.scope);
        let mut instances = Vec::new();
        self.in_new_scope(|this| this.choose_ranks(proc, &mut Vec::new(), &mut instances))?;
        match instances.len() {
            0 => {
                return error(
                    name.span,
                    "no ranks of its arrays satisfy this procedure's 'where' clause",
                );
            }
            1..=MAX_INSTANCES => {}
            _ => {
                return error(
                    name.span,
                    "this 'where' clause allows too many ranks; say which each array has",
                );
            }
        }
        instances.into_iter().try_for_each(|ranks| {
            let function = self.new_function(name.name, name.span);
            self.in_body(function, scope, |this| {
                this.in_new_scope(|this| this.thunk(proc, &ranks, function))
            })
        })
    }

    /// Adds to `all` each way to go on from the `chosen` ranks of the first formals. An array has one
    /// dimension, unless its domain or the `where` clause says otherwise.
    fn choose_ranks(
        &mut self,
        proc: ProcId,
        chosen: &mut Vec<usize>,
        all: &mut Vec<Vec<usize>>,
    ) -> Result<()> {
        let (decl, formals) = (self.decls.procs[proc].decl, self.decls.procs[proc].formals.clone());
        let conditions = decl.where_clause.as_ref().map_or(Vec::new(), conjuncts);
        let Some(formal) = formals.get(chosen.len()) else {
            all.push(chosen.clone());
            return Ok(());
        };
        let (query, ranks) = match array_type(formal).map(|it| it.0) {
            None => (None, 0..=0),
            Some([ast::Expr { kind: ast::ExprKind::Query(query), .. }]) => (*query, 1..=1),
            Some([only]) => {
                let domain = self
                    .attempt(|this| this.value(only))
                    .ok()
                    .filter(|it| self.types().is_domain(it.ty));
                let rank = domain.map_or(1, |it| self.types().rank(it.ty));
                (None, rank..=rank)
            }
            Some(ranges) => (None, ranges.len().max(1)..=ranges.len().max(1)),
        };
        let names = [Some(formal.name), query].map(|it| it.map(|it| it.name));
        let is_open = *ranks.start() > 0 && conditions.iter().any(|it| asks_rank(it, &names));
        for rank in if is_open { 1..=MAX_RANK } else { ranks } {
            chosen.push(rank);
            self.in_new_scope(|this| {
                if rank > 0 {
                    let (domain, span) =
                        (this.domain_of_rank(rank, formal.name.span)?, formal.name.span);
                    let array =
                        this.intern(Type::Array(this.types().array_over(domain, TypeId::INT)));
                    for (name, ty) in
                        [(formal.name, array)].into_iter().chain(query.map(|it| (it, domain)))
                    {
                        let stand_in = this.stand_in(ty, span);
                        this.bind(name, Binding::Known(stand_in.into()));
                    }
                }
                // One that names a later formal cannot be resolved yet.
                let is_refuted =
                    conditions.iter().filter(|it| asks_rank(it, &names)).any(|condition| {
                        let answer = this.attempt(|this| this.condition_of(condition));
                        answer.is_ok_and(|it| it.as_constant() == Some(Constant::Bool(false)))
                    });
                if is_refuted || all.len() > MAX_INSTANCES {
                    Ok(())
                } else {
                    this.choose_ranks(proc, chosen, all)
                }
            })?;
            chosen.pop();
        }
        Ok(())
    }

    fn domain_of_rank(&mut self, rank: usize, span: Span) -> Result<TypeId> {
        Ok(self
            .library_operand(Lang::DomainOfRank, [Expr::int(rank as i128, span).into()], span)?
            .ty())
    }

    fn thunk(&mut self, proc: ProcId, ranks: &[usize], function: FunctionId) -> Result<()> {
        let (decl, formals) = (self.decls.procs[proc].decl, self.decls.procs[proc].formals.clone());
        let span = decl.name.span;
        let address = self.library_operand(Lang::SlotsType, [], span)?.ty();
        let [slots, results] =
            [(); 2].map(|()| self.new_variable("", address, Holds::Borrowed, span));
        let mut draft = Draft { slots, used: 0, statements: Vec::new() };
        let (call, arguments) = self.with_tries(self.tries.inside_try(true, true), |this| {
            let each = formals
                .iter()
                .zip(ranks)
                .map(|(formal, &rank)| this.take_argument(formal, rank, &mut draft));
            let arguments = each.collect::<Result<Vec<_>>>()?;
            let values = arguments.iter().map(|it| this.variable(it.0, span)).collect();
            Ok::<_, crate::error::Failure>((this.call_proc(proc, values, span)?, arguments))
        })?;
        let call = self.materialized(call, Name::default());
        let result = self.kind_for_caller(call.ty, true, span)?;
        let last = match result {
            Kind::Nothing => call,
            Kind::Value(_) => self.call_library(
                Lang::StoreResult,
                [self.variable(results, span).into(), call.into()],
                span,
            )?,
            _ => self.call_library(
                Lang::GiveResult,
                [self.variable(results, span).into(), call.into()],
                span,
            )?,
        };
        draft.statements.push(last.into());
        let mut body = Block::new(draft.statements);
        self.apply_ref_overloads(belfry_typed::NodeMut::Block(&mut body));
        if belfry_typed::Node::Block(&body).may_throw(self.program) {
            let error = self.caught_error(span)?;
            let give =
                self.call_library(Lang::GiveError, [self.program.moved(error, span).into()], span)?;
            body = Block::new(vec![Stmt::new(
                StmtKind::Try { body, error, handler: Block::new(vec![give.into()]) },
                span,
            )]);
        }
        let entry = &mut self.program.functions[function];
        (entry.parameters, entry.body) = (vec![slots, results], Body::Chapel(body));

        let parameters = formals.iter().zip(arguments).map(|(formal, (variable, kind))| {
            let is_changed =
                formal.intent.changes_actual() || self.program.variables[variable].mutated;
            Parameter { name: formal.name.name.to_string(), kind, is_changed, default: None }
        });
        let (parameters, name) =
            (parameters.collect(), self.c_name(&decl.linkage, decl.name)?.to_string());
        let export =
            Export { name, documentation: String::new(), parameters, result, is_quick: false };
        let defaults = formals.iter().map(|it| it.default.map(|it| it.span)).collect();
        if let Some(thunks) = &mut self.program.foreign.library {
            thunks.push(Thunk { function, export, defaults });
        }
        Ok(())
    }

    /// Declares a variable with the name of `formal`, for the types and the defaults of later ones too.
    fn take_argument(
        &mut self,
        formal: &Formal<'a>,
        rank: usize,
        draft: &mut Draft,
    ) -> Result<(VariableId, Kind)> {
        let span = formal.name.span;
        let default = formal.default.map(|it| self.value(it)).transpose()?;
        let ty = match (array_type(formal), formal.ty, &default) {
            _ if formal.variadic.is_some()
                || matches!(formal.intent, Intent::Param | Intent::Type) =>
            {
                None
            }
            (Some((_, Some(element))), ..) if !matches!(element.kind, ast::ExprKind::Query(_)) => {
                let (domain, element) =
                    (self.domain_of_rank(rank, span)?, self.type_expr(element)?.ty);
                Some(self.intern(Type::Array(self.types().array_over(domain, element))))
            }
            (None, FormalType::Written(written), _)
                if !matches!(written.kind, ast::ExprKind::Query(_)) =>
            {
                Some(self.type_expr(written)?.ty)
            }
            (None, FormalType::Omitted, Some(default)) => Some(default.ty),
            _ => None,
        };
        let Some(ty) = ty.filter(|&it| !self.types().is_generic(it)) else {
            return error(
                span,
                "an exported procedure cannot be generic; export an overload for each type",
            );
        };
        let mut kind = self.kind_for_caller(ty, false, span)?;
        if formal.intent.changes_actual() && !matches!(kind, Kind::Array { .. }) {
            if self.request.caller == Some(Caller::Python)
                || !matches!(kind, Kind::Number(_) | Kind::Value(_))
            {
                return error(
                    span,
                    format!(
                        "the caller's '{}' cannot be changed; return a new one instead",
                        self.type_name(ty)
                    ),
                );
            }
            kind = Kind::Reference(self.spelled_in_c(ty, span)?);
        }
        let place: [Operand; 2] =
            [self.variable(draft.slots, span).into(), Expr::int(draft.used as i128, span).into()];
        draft.used += kind.leaves().len();
        let mut take = |how| self.call_library(how, place.iter().cloned().chain([ty.into()]), span);
        let variable = match kind {
            Kind::Array { .. } | Kind::Value(_) | Kind::Reference(_) if default.is_some() => {
                return unsupported(span, "a default for such a formal of an exported procedure");
            }
            Kind::Array { .. } | Kind::Value(_) | Kind::Reference(_) => {
                let mut value =
                    take(if rank > 0 { Lang::ArrayArgument } else { Lang::ReferredArgument })?;
                // As a slice, it neither gives up its elements nor changes its size.
                if let Some(array) = self.types().array(ty) {
                    value.ty = self.intern(Type::Array(ArrayType { view: true, ..array }));
                }
                let variable = self.new_reference(formal.name.name, value.ty, span);
                draft.statements.push(Stmt::alias(variable, value));
                variable
            }
            _ => {
                let mut value = take(Lang::Argument)?;
                if let Some(default) = default {
                    let is_given = self.call_library(Lang::IsGiven, place, span)?;
                    let default = self.initialize(ty.into(), default, formal.name.name)?;
                    value = Expr::conditional(is_given, value, default, span);
                }
                let variable = self.new_variable(formal.name.name, ty, Holds::Value, span);
                draft.statements.push(Stmt::declare(variable, value));
                variable
            }
        };
        self.bind(formal.name, Binding::Variable(variable));
        if let Some(([ast::Expr { kind: ast::ExprKind::Query(Some(query)), .. }], _)) =
            array_type(formal)
        {
            let domain = self.domain_of(self.variable(variable, span), span)?;
            self.bind(*query, Binding::Known(domain.into()));
        }
        Ok((variable, kind))
    }

    fn kind_for_caller(&mut self, ty: TypeId, is_result: bool, span: Span) -> Result<Kind> {
        let kind = match (&self.types()[ty], self.types().builtin_of(ty)) {
            (Type::Void, _) => Some(Kind::Nothing),
            (Type::Real(16), _) => None,
            (_, Some(Builtin::String)) => Some(Kind::String),
            (_, Some(Builtin::Bytes)) => Some(Kind::Bytes),
            (Type::Tuple(parts), _) => {
                let parts = parts
                    .clone()
                    .into_iter()
                    .map(|it| self.kind_for_caller(it, is_result, span))
                    .collect::<Result<Vec<_>>>()?;
                let fits = |it: &Kind| {
                    !matches!(it, Kind::Value(_))
                        && (is_result || !matches!(it, Kind::Array { .. }))
                };
                parts.iter().all(fits).then_some(Kind::Tuple(parts))
            }
            (&Type::Array(ArrayType { element, rank, dealing, .. }), _) => {
                let is_plain = dealing == Dealing::None && !self.types().is_irregular(ty);
                self.number_of(element)
                    .filter(|_| is_plain)
                    .map(|element| Kind::Array { element, rank })
            }
            _ if let Some(number) = self.number_of(ty) => Some(Kind::Number(number)),
            _ if self.request.caller != Some(Caller::Python) => {
                Some(Kind::Value(self.spelled_in_c(ty, span)?))
            }
            _ => None,
        };
        let verb = if is_result { "returning" } else { "passing" };
        kind.map_or_else(
            || {
                unsupported(
                    span,
                    format!("{verb} a '{}' between a library and its caller", self.type_name(ty)),
                )
            },
            Ok,
        )
    }

    fn number_of(&self, ty: TypeId) -> Option<Number> {
        let (class, bits) = match (&self.types()[ty], self.types().builtin_of(ty)) {
            (Type::Bool, _) => (Number::BOOL, 8),
            (Type::Int(int), _) => (if int.signed { Number::INT } else { Number::UINT }, int.bits),
            (&Type::Real(bits), _) => (Number::REAL, bits),
            (_, Some(Builtin::Complex)) => (Number::COMPLEX, 2 * self.types().num_bits(ty)?),
            _ => return None,
        };
        Some(Number { class, bits })
    }

    fn spelled_in_c(&mut self, ty: TypeId, span: Span) -> Result<String> {
        Ok(match self.c_type(ty, span)? {
            CType::Named(name) => name.to_string(),
            _ if self.types().builtin_of(ty) == Some(Builtin::ConstPointer) => {
                "const void *".to_owned()
            }
            _ => "void *".to_owned(),
        })
    }
}

/// Its domain and its type of element, if `formal` is written as an array.
fn array_type<'a>(formal: &Formal<'a>) -> Option<(&'a [ast::Expr], Option<&'a ast::Expr>)> {
    let FormalType::Written(ast::Expr {
        kind: ast::ExprKind::ArrayType { domain, element }, ..
    }) = formal.ty
    else {
        return None;
    };
    Some((domain, element.as_deref()))
}

fn conjuncts(condition: &ast::Expr) -> Vec<&ast::Expr> {
    match &condition.kind {
        ast::ExprKind::Binary { op: BinaryOp::And, left, right } => {
            [conjuncts(left), conjuncts(right)].concat()
        }
        _ => vec![condition],
    }
}

/// Whether it has `X.rank` or `X.domain.rank` for one of `names`.
fn asks_rank(condition: &ast::Expr, names: &[Option<Name>]) -> bool {
    fn root(expr: &ast::Expr) -> &ast::Expr {
        if let ast::ExprKind::Member { base, .. } = &expr.kind { root(base) } else { expr }
    }
    match &condition.kind {
        ast::ExprKind::Member { base, member } => {
            member.name == Member::Rank.name()
                && names.iter().flatten().any(|it| root(base).is_name(it))
        }
        ast::ExprKind::Binary { left, right, .. } => {
            asks_rank(left, names) || asks_rank(right, names)
        }
        ast::ExprKind::Unary { operand, .. } => asks_rank(operand, names),
        _ => false,
    }
}
