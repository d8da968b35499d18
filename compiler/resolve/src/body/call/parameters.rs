//! A procedure's formals as its body sees them: how each is held, and what its intent adds.

use belfry_syntax::ast::{self, Intent};
use belfry_typed::{Expr, Holds, Lifetime, Stmt, StmtKind, Type, TypeId, VariableId};

use super::matching::{Argument, Match};
use super::outputs::Output;
use crate::body::BodyResolver;
use crate::body::types::{DomainPattern, has_named_query};
use crate::declarations::{Binding, Formal, FormalType, Found};
use crate::error::Result;
use crate::lang_items::Lang;
use crate::operand::Operand;

/// The most scalars that are passed by value rather than by address.
const LARGEST_BY_VALUE: usize = 16;

impl<'a> BodyResolver<'_, 'a> {
    /// Gives the function a variable for each argument. Returns what must run before its body, and what must be
    /// written back after it.
    pub(super) fn bind_parameters(&mut self, found: &Match) -> Result<(Vec<Stmt>, Vec<Output>)> {
        let (formals, function) = (self.decls.procs[found.proc].formals.clone(), self.id);
        self.program.functions[function].parameters.clear();
        self.forget_asked_locales(function);
        let (mut prologue, mut bound, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for (position, (formal, arguments)) in formals.iter().zip(&found.arguments).enumerate() {
            let span = formal.name.span;
            let mut operands: Vec<Operand> = Vec::new();
            for argument in arguments {
                operands.push(match argument {
                    Argument::Static(known) => known.at(span),
                    Argument::Value { variable, .. } => {
                        let parameter = self.parameter(formal, self.program.type_of(*variable));
                        self.program.functions[function].parameters.push(parameter);
                        bound.push((formal, parameter));
                        let seen = match formal.intent {
                            Intent::Out | Intent::InOut => {
                                let local = self.own_variable(formal, parameter, &mut prologue)?;
                                self.outputs.push(local);
                                outputs.push(Output {
                                    parameter,
                                    local,
                                    initializes: found.initializes.contains(&position),
                                });
                                local
                            }
                            Intent::In | Intent::ConstIn => {
                                self.over_formal_domain(formal, parameter, &mut prologue)?
                            }
                            _ if self.indexed_lazies.contains(&(bound.len() - 1)) => {
                                self.keep_as_array(parameter, &mut prologue)?
                            }
                            _ => parameter,
                        };
                        self.variable(seen, span).into()
                    }
                });
            }
            match (formal.pattern, operands.first()) {
                (Some(pattern), Some(Operand::Value(value))) => {
                    self.bind_aliases(pattern, value.clone(), &mut prologue)?;
                    for part in self.own_parts(formal) {
                        self.instances.variables.aliases.remove(&part);
                    }
                }
                _ => self.bind_formal(formal, operands),
            }
        }
        // A formal's domain may name a later formal.
        let is_initialized =
            |parameter| outputs.iter().any(|it| it.parameter == parameter && it.initializes);
        for (formal, parameter) in bound.into_iter().filter(|it| !is_initialized(it.1)) {
            self.check_formal_domain(formal, parameter, &mut prologue)?;
        }
        Ok((prologue, outputs))
    }

    /// The names of a formal such as `(x, y)`, which the body may change without changing the actual.
    fn own_parts(&self, formal: &Formal) -> Vec<VariableId> {
        let names = formal
            .pattern
            .filter(|_| formal.intent == Intent::Default)
            .into_iter()
            .flat_map(ast::Pattern::names);
        let variable = |name: ast::Ident| match self.decls.lookup_in_scope(self.scope, name.name)? {
            Binding::Variable(variable) => Some(variable),
            _ => None,
        };
        names.filter_map(variable).collect()
    }

    /// Each of those is another name for its part of the actual, unless `body` does change it.
    pub(super) fn copy_changed_parts(&mut self, found: &Match, body: &mut [Stmt]) -> Result<()> {
        let parts: Vec<_> =
            self.decls.procs[found.proc].formals.iter().flat_map(|it| self.own_parts(it)).collect();
        for stmt in body {
            if let StmtKind::Alias { variable, ref target } = stmt.kind
                && parts.contains(&variable)
                && self.program.variables[variable].mutated
            {
                let copy = self.owned(target.clone())?;
                let entry = &mut self.program.variables[variable];
                (entry.stored, entry.holds) = (copy.ty, Holds::Value);
                *stmt = Stmt::declare(variable, copy);
            }
        }
        Ok(())
    }

    pub(super) fn declare_lifetimes(&mut self, clause: &[ast::Lifetime]) -> Result<()> {
        let mut lifetimes = Vec::new();
        for &lifetime in clause {
            match lifetime {
                ast::Lifetime::Returns(name) => {
                    lifetimes.extend(self.variables_named(name)?.into_iter().map(Lifetime::Returns))
                }
                ast::Lifetime::Within { shorter, longer } => {
                    let longer = self.variables_named(longer)?;
                    for shorter in self.variables_named(shorter)? {
                        lifetimes.extend(
                            longer.iter().map(|&longer| Lifetime::Within { shorter, longer }),
                        );
                    }
                }
            }
        }
        self.function_mut().lifetimes = lifetimes;
        Ok(())
    }

    /// Variable arguments are several, and what is known at compile time is none.
    fn variables_named(&mut self, name: ast::Ident) -> Result<Vec<VariableId>> {
        Ok(match self.decls.lookup(name, self.scope)? {
            Found::Binding(Binding::Variable(variable), _) => vec![variable],
            Found::Binding(Binding::Global(_), _) => {
                Vec::from_iter(self.name(name)?.as_value().and_then(Expr::as_variable))
            }
            Found::Binding(Binding::Pack(parts), _) => {
                parts.iter().filter_map(|it| it.as_value()?.as_variable()).collect()
            }
            Found::Nothing => {
                return self.decls.undeclared(name, self.scope, &self.program.foreign);
            }
            _ => Vec::new(),
        })
    }

    pub(super) fn parameter(&mut self, formal: &Formal, ty: TypeId) -> VariableId {
        let is_array = self.types().is_array(ty);
        // A result that is a reference may point into an argument, which must then not be a copy.
        let may_escape =
            self.program.returns_reference(self.id) && !self.types().parts(ty).is_empty();
        let is_small = self.types().is_plain(ty)
            && !self.types().holds_synchronizer(ty)
            && (self.in_library(formal.name.span) || !self.types().holds_domain(ty))
            && self.types().scalar_count(ty) <= LARGEST_BY_VALUE;
        let is_default = matches!(formal.intent, Intent::Default | Intent::Const);
        let referring = (is_default && !may_escape).then(|| self.referring_type(ty)).flatten();
        let (stored, holds) = match formal.intent {
            Intent::In | Intent::ConstIn => (self.stored_type(ty), Holds::Value),
            _ if let Some(referring) = referring => (referring, Holds::Borrowed),
            _ if is_array || self.types().is_lazy(ty) => (ty, Holds::Borrowed),
            _ if is_default && is_small && !may_escape => (ty, Holds::Borrowed),
            _ => (self.program.types.reference_to(ty, false), Holds::Borrowed),
        };
        let parameter = self.new_variable(formal.name.name, stored, holds, formal.name.span);
        let is_constant = match formal.intent {
            Intent::Default => {
                !(is_array
                    || self.types().is_lazy(ty)
                    || self.types().synchronizes(ty)
                    || formal.is_this() && matches!(self.types()[ty], Type::Record(_)))
            }
            intent => matches!(intent, Intent::Const | Intent::ConstIn | Intent::ConstRef),
        };
        self.program.set_constant(parameter, is_constant);
        parameter
    }

    /// The formal `in A: [D] T` is a new array over `D`, and follows that.
    fn over_formal_domain(
        &mut self,
        formal: &Formal<'a>,
        parameter: VariableId,
        prologue: &mut Vec<Stmt>,
    ) -> Result<VariableId> {
        let (ast::Ident { name, span }, FormalType::Written(ty)) = (formal.name, formal.ty) else {
            return Ok(parameter);
        };
        let (Some(DomainPattern::Given(ranges)), Some(array)) =
            (DomainPattern::of(ty), self.types().array(self.program.type_of(parameter)))
        else {
            return Ok(parameter);
        };
        if self.types().is_array(array.element) || ranges.iter().any(has_named_query) {
            return Ok(parameter);
        }
        let declared = self
            .bracketed_domain(ranges, ty.span)
            .and_then(|it| self.array_type_expr(it, array.element.into()))?;
        let value = self.initialize(declared, self.variable(parameter, span), name)?;
        let local = self.new_variable(name, value.ty, Holds::Value, span);
        self.program.set_constant(local, formal.intent == Intent::ConstIn);
        prologue.push(Stmt::declare(local, value));
        Ok(local)
    }

    /// A formal `A: [D] T` takes only arrays over the indices of `D`.
    fn check_formal_domain(
        &mut self,
        formal: &Formal<'a>,
        parameter: VariableId,
        prologue: &mut Vec<Stmt>,
    ) -> Result<()> {
        if let FormalType::Written(ty) = formal.ty
            && let Some(DomainPattern::Given(ranges)) = DomainPattern::of(ty)
            && !matches!(formal.intent, Intent::In | Intent::ConstIn)
            && self.program.type_of(parameter) != TypeId::ERROR
        {
            let wanted = self.bracketed_domain(ranges, ty.span)?;
            let operands = [self.variable(parameter, ty.span).into(), wanted.into()];
            prologue.push(self.call_library(Lang::CheckFormalDomain, operands, ty.span)?.into());
        }
        Ok(())
    }
}
