//! The call itself, once its procedure is chosen: each argument prepared as its intent asks.

use std::iter;

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Ident, Intent};
use belfry_typed::{Dispatch, Expr, Holds, Management, Name, Node, Stmt, TypeId, VariableId};

use super::Call;
use super::matching::{Argument, ArgumentSource, Match};
use super::overrides::set_dispatch;
use crate::body::BodyResolver;
use crate::body::value::is_super;
use crate::declarations::Formal;
use crate::error::{Result, unsupported};
use crate::instances::Instance;
use crate::operand::{Actual, Operand};

impl BodyResolver<'_, '_> {
    pub(super) fn complete_call(&mut self, mut found: Match, call: Call) -> Result<Operand> {
        let span = call.span;
        let mut function = match self.instance(&found, &call)? {
            Instance::Known(result) => return Ok(result.at(span)),
            Instance::Function(function) | Instance::InProgress(function) => function,
        };
        if self.program.functions[function].is_iterator {
            self.type_iterator(function, &found, span)?;
        }
        let is_virtual = self.may_be_overridden(&found)
            && !call.actuals.first().and_then(|it| it.operand.as_value()).is_some_and(is_super);
        if is_virtual && let Some(omitted) = self.disputed_defaults(&found) {
            function = self.without_formals(function, &found, omitted.clone())?;
            omitted.into_iter().for_each(|position| found.arguments[position].clear());
        }
        let formals = self.decls.procs[found.proc].formals.clone();
        let named_by_defaults = variables_in_defaults(&found);
        let (mut before, mut arguments, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let mut actuals = self.in_written_order(&found, call.actuals, &mut before);
        let by_formal = formals.iter().enumerate().zip(found.arguments);
        for ((position, formal), argument) in
            by_formal.flat_map(|(formal, all)| iter::repeat(formal).zip(all))
        {
            let Argument::Value { variable, source } = argument else { continue };
            let ty = self.program.type_of(variable);
            let value = match source {
                ArgumentSource::Actual(index) => {
                    let actual = actuals[index].take().expect("an actual has one formal");
                    self.expect_value(actual, span)?
                }
                ArgumentSource::Default(value) => {
                    self.default_argument(formal, value, ty, span, &mut before)?
                }
            };

            if formal.is_this() {
                self.note_indexed(&value);
            }
            let parameter = self.program.functions[function].parameters[arguments.len()];
            let mut value = match found.initializes.contains(&position) {
                true if self.instances.variables.boxed_outputs.contains(&parameter) => self
                    .box_for_output(
                        value,
                        self.program.type_of(parameter),
                        [&mut before, &mut after],
                    )?,
                true => {
                    self.initialized_by_call(value, self.program.type_of(parameter), &mut before)?
                }
                false => self.converted_argument(value, ty, &mut before)?,
            };
            if named_by_defaults.contains(&variable) {
                value = self.shown_to_defaults(value, formal, variable, &mut before)?;
            }
            arguments.push(self.passed(value, formal, parameter)?);
        }
        self.pass_locales(function, &mut arguments)?;
        let mut call = self.program.call(function, arguments, span);
        set_dispatch(&mut call, if is_virtual { Dispatch::Virtual } else { Dispatch::Direct });
        if !after.is_empty() {
            call = self.followed_by_statements(call, after)?;
        }
        let call = call.after(before);
        Ok(match self.instances.array_types.get(&function) {
            Some(&ty) => self.over_returned_domains(ty, call),
            None => call.into(),
        })
    }

    fn followed_by_statements(&mut self, call: Expr, after: Vec<Stmt>) -> Result<Expr> {
        match call.ty {
            TypeId::VOID => Ok(Expr::void(call.span).after([vec![call.into()], after].concat())),
            _ if call.is_temporary(self.program) => {
                self.filled(call, Name::default(), |_, _| Ok(after))
            }
            _ => unsupported(
                call.span,
                "an array as the first value of an 'out' actual, where a reference is returned",
            ),
        }
    }

    /// Actuals are evaluated as written. If their names put them in another order, `before` does that.
    fn in_written_order(
        &mut self,
        found: &Match,
        actuals: Vec<Actual>,
        before: &mut Vec<Stmt>,
    ) -> Vec<Option<Operand>> {
        let is_reordered =
            !found.arguments.iter().flatten().filter_map(Argument::actual).is_sorted();
        let operands = actuals.into_iter().map(|actual| match actual.operand {
            // A formal may take over what a temporary owns.
            Operand::Value(value)
                if is_reordered
                    && value.is_temporary(self.program)
                    && self.types().holds_class(value.ty, Management::Owned) =>
            {
                let (span, holds) = (value.span, Holds::MaybeInitialized);
                let variable = self.new_variable("", value.ty, holds, span);
                before.push(Stmt::declare(variable, value));
                self.program.moved(variable, span).into()
            }
            Operand::Value(value) if is_reordered && !self.types().is_lazy(value.ty) => {
                self.evaluated_once(value, before).into()
            }
            operand => operand,
        });
        operands.map(Some).collect()
    }

    /// Binds `variable`, by which later defaults name `formal`, and returns what to pass for it.
    fn shown_to_defaults(
        &mut self,
        value: Expr,
        formal: &Formal,
        variable: VariableId,
        before: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let span = value.span;
        let is_kept = matches!(formal.intent, Intent::In | Intent::ConstIn);
        // The defaults see the formal's own value, since making that may empty the actual, or be seen.
        if is_kept
            && (self.types().holds_class(value.ty, Management::Owned)
                || self.types().observes_initialization(value.ty))
        {
            self.program.variables[variable].holds = Holds::MaybeInitialized;
            before.push(Stmt::declare(variable, self.owned(value)?));
            return Ok(self.program.moved(variable, span));
        }
        let value = if self.types().is_lazy(value.ty) { self.closed(value)? } else { value };
        self.follow_mutability(variable, &value);
        before.push(Stmt::alias(variable, value));
        Ok(self.variable(variable, span))
    }

    /// With no actual, what the procedure writes back goes to a variable that nothing reads.
    fn default_argument(
        &mut self,
        formal: &Formal,
        default: Expr,
        ty: TypeId,
        span: Span,
        before: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let needs_variable = matches!(formal.intent, Intent::InOut | Intent::Out)
            || formal.intent == Intent::Ref && default.is_temporary(self.program);
        if !needs_variable {
            return Ok(default);
        }
        let value = self.initialize(ty.into(), default, Name::default())?;
        Ok(self.hold(value, Holds::Value, span, before))
    }

    fn converted_argument(
        &mut self,
        mut value: Expr,
        ty: TypeId,
        before: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        if self.lacks_type(&value) {
            if ty == TypeId::VOID {
                return unsupported(value.span, "leaving a variable's type to this 'out' formal");
            }
            value = self.give_type(value, ty, before)?;
        }
        match self.types().is_lazy(value.ty) {
            true if value.ty == ty => Ok(value),
            true if self.types().is_irregular(ty) => {
                self.materialized_following(value, Name::default())
            }
            true => Ok(Expr { ty, ..self.materialized(value, Name::default()) }),
            false => self.coerce(value, ty),
        }
    }

    pub(super) fn passed(
        &mut self,
        value: Expr,
        formal: &Formal,
        parameter: VariableId,
    ) -> Result<Expr> {
        if self.types().is_lazy(value.ty) {
            if self.program.variables[parameter].mutated {
                self.require_mutable_elements(&value)?;
            }
            return self.closed(value);
        }
        let changes_it = match formal.intent {
            Intent::In | Intent::ConstIn => return self.owned(value),
            Intent::Ref | Intent::InOut | Intent::Out => true,
            Intent::ConstRef => self.choose_const_ref_overload(&value).map(|_| false)?,
            // An array or a `this` with no intent is `ref` only if the body changes it.
            _ => self.program.variables[parameter].mutated,
        };
        if changes_it && !(formal.is_this() && self.is_never_a_place(&value)) {
            self.require_mutable(&value).map_err(|failure| {
                let Ident { name, span } = formal.name;
                let owner = self.program.variables[parameter].owner;
                let Some(callee) = owner.filter(|_| !self.in_library(span)) else { return failure };
                let callee = self.program.functions[callee].name;
                failure.with_note(
                    span,
                    format!("it is passed to '{name}', which '{callee}' may change"),
                )
            })?;
        }
        self.require_mutable_arrays(&value, self.program.variables[parameter].stored)?;
        Ok(self.referring(value))
    }
}

fn variables_in_defaults(found: &Match) -> Vec<VariableId> {
    let defaults = found.arguments.iter().flatten().filter_map(|argument| match argument {
        Argument::Value { source: ArgumentSource::Default(value), .. } => Some(Node::Expr(value)),
        _ => None,
    });
    defaults.flat_map(Node::mentions).collect()
}
