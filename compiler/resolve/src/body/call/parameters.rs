//! A procedure's formals as its body sees them: how each is held, and what its intent adds.

use belfry_syntax::ast::{self, AssignOp, Intent};
use belfry_typed::{Holds, Stmt, StmtKind, Type, TypeId, VariableId};

use super::matching::{Argument, Match};
use crate::body::BodyResolver;
use crate::body::types::DomainPattern;
use crate::declarations::{Formal, FormalType};
use crate::error::{Result, unsupported};
use crate::lang_items::Lang;
use crate::operand::Operand;

/// The most scalars that are passed by value rather than by address.
const LARGEST_BY_VALUE: usize = 16;

impl<'a> BodyResolver<'_, 'a> {
    /// Gives the function a variable for each argument. Returns what must run before its body.
    pub(super) fn bind_parameters(&mut self, found: &Match) -> Result<Vec<Stmt>> {
        let (formals, function) = (self.decls.procs[found.proc].formals.clone(), self.id);
        self.program.functions[function].parameters.clear();
        self.forget_asked_locales(function);
        let (mut prologue, mut bound) = (Vec::new(), Vec::new());
        for (formal, arguments) in formals.iter().zip(&found.arguments) {
            let span = formal.name.span;
            let mut operands: Vec<Operand> = Vec::new();
            for argument in arguments {
                operands.push(match argument {
                    Argument::Static(known) => known.at(span),
                    Argument::Value { variable, .. } => {
                        let parameter = self.parameter(formal, self.program.type_of(*variable));
                        self.program.functions[function].parameters.push(parameter);
                        bound.push((formal, parameter));
                        let seen = match self.indexed_lazies.contains(&(bound.len() - 1)) {
                            true => self.keep_as_array(parameter, &mut prologue)?,
                            false => self.write_back(formal, parameter, &mut prologue)?,
                        };
                        self.variable(seen, span).into()
                    }
                });
            }
            match (formal.pattern, operands.first()) {
                (Some(pattern), Some(Operand::Value(value))) => {
                    self.bind_aliases(pattern, value.clone(), &mut prologue)?
                }
                _ => self.bind_formal(formal, operands),
            }
        }
        // A formal's domain may name a later formal.
        for (formal, parameter) in bound {
            self.check_formal_domain(formal, parameter, &mut prologue)?;
        }
        // Write-backs come last, and in reverse, so that they run from the first formal to the last.
        let (write_backs, mut prologue): (Vec<_>, Vec<_>) =
            prologue.into_iter().partition(|stmt| matches!(stmt.kind, StmtKind::Defer(_)));
        prologue.extend(write_backs.into_iter().rev());
        Ok(prologue)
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

    /// The variable that the body sees. For `out` and `inout` that is one of its own, which is
    /// assigned to the actual on the way out.
    fn write_back(
        &mut self,
        formal: &Formal<'a>,
        parameter: VariableId,
        prologue: &mut Vec<Stmt>,
    ) -> Result<VariableId> {
        let ast::Ident { name, span } = formal.name;
        let actual = self.variable(parameter, span);
        let value = match formal.intent {
            Intent::InOut => self.owned(actual.clone())?,
            Intent::Out if self.types().observes_initialization(actual.ty) => {
                return unsupported(
                    span,
                    "an 'out' formal of a record type that has its own 'init=', 'deinit' or '='",
                );
            }
            Intent::Out if let Some(default) = formal.default => {
                let value = self.value(default)?;
                self.initialize(actual.ty.into(), value, name)?
            }
            Intent::Out => {
                self.type_of(actual.clone()).and_then(|ty| self.default_value(ty, name, span))?
            }
            _ => return Ok(parameter),
        };
        let local = self.new_variable(name, value.ty, Holds::Value, span);
        let assign = self.assign(AssignOp::Plain, actual, self.variable(local, span), span)?;
        prologue.extend([Stmt::declare(local, value), Stmt::defer(vec![assign.into()], span)]);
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
            && self.request.checks
            && self.program.type_of(parameter) != TypeId::ERROR
        {
            let wanted = self.bracketed_domain(ranges, ty.span)?;
            let operands = [self.variable(parameter, ty.span).into(), wanted.into()];
            prologue.push(self.call_library(Lang::CheckFormalDomain, operands, ty.span)?.into());
        }
        Ok(())
    }
}
