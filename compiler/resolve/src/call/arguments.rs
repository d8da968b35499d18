//! The call itself, once its procedure is chosen: each argument prepared as its intent asks.

use belfry_diagnostics::Note;
use belfry_syntax::ast::{Ident, Intent};
use belfry_typed::{Expr, Holds, Name, Node, Stmt, VariableId};

use super::Call;
use super::instance::Instance;
use super::matching::{Argument, ArgumentSource, Match};
use super::proc::Formal;
use crate::error::Result;
use crate::operand::Operand;
use crate::resolver::Resolver;

impl Resolver<'_> {
    pub(super) fn complete_call(&mut self, found: Match, call: Call) -> Result<Operand> {
        let span = call.span;
        let function = match self.instance(&found, &call)? {
            Instance::Known(result) => return Ok(result.at(span)),
            Instance::Function(function) | Instance::InProgress(function) => function,
        };
        let formals = self.procs[found.proc].formals.clone();
        let named_by_defaults = variables_in_defaults(&found);
        let (mut statements, mut arguments, mut actuals) = (Vec::new(), Vec::new(), Vec::new());
        // Actuals are evaluated as written, which names can make differ from the formals' order.
        let is_reordered =
            !found.arguments.iter().flatten().filter_map(Argument::actual).is_sorted();
        for actual in call.actuals {
            actuals.push(Some(match actual.operand {
                Operand::Value(value) if is_reordered && !self.types().is_lazy(value.ty) => {
                    self.evaluated_once(value, &mut statements).into()
                }
                operand => operand,
            }));
        }
        for (formal, argument) in formals
            .iter()
            .zip(found.arguments)
            .flat_map(|(formal, all)| all.into_iter().map(move |one| (formal, one)))
        {
            let Argument::Value { variable, source } = argument else { continue };
            let value = match source {
                ArgumentSource::Actual(index) => self
                    .expect_value(actuals[index].take().expect("an actual has one formal"), span)?,
                // With no actual, what the procedure writes back goes nowhere.
                ArgumentSource::Default(value)
                    if matches!(formal.intent, Intent::InOut | Intent::Out)
                        || formal.intent == Intent::Ref && value.is_temporary(&self.program) =>
                {
                    let value = self.initialize(
                        self.program.variables[variable].ty.into(),
                        value,
                        Name::default(),
                    )?;
                    let scratch = self.new_variable("", value.ty, Holds::Value, span);
                    statements.push(Stmt::declare(scratch, value));
                    self.variable(scratch, span)
                }
                ArgumentSource::Default(value) => value,
            };
            if matches!(formal.intent, Intent::Default | Intent::Const) {
                self.check_tuple_argument(&value, function)?;
            }
            let ty = self.program.variables[variable].ty;
            let value = if self.lacks_type(&value) {
                self.give_type(value, ty, &mut statements)?
            } else {
                value
            };
            let mut value = match self.types().is_lazy(value.ty) {
                true => Expr { ty, ..self.materialized(value, Name::default()) },
                false => self.coerce(value, ty)?,
            };
            if named_by_defaults.contains(&variable) {
                self.follow_mutability(variable, &value);
                statements.push(Stmt::alias(variable, value));
                value = self.variable(variable, span);
            }
            let parameter = self.program.functions[function].parameters[arguments.len()];
            arguments.push(self.passed(value, formal, parameter)?);
        }
        self.note_changes_of(function);
        self.pass_locales(function, &mut arguments)?;
        let ty = self.program.functions[function].result;
        let mut result = Expr::call(function, arguments, ty, span);
        if self.program.functions[function].is_iterator {
            result = self.stream(result)?;
        }
        Ok(result.after(statements).into())
    }

    pub(super) fn passed(
        &mut self,
        value: Expr,
        formal: &Formal,
        parameter: VariableId,
    ) -> Result<Expr> {
        let changes_it = match formal.intent {
            Intent::In | Intent::ConstIn => return self.owned(value),
            Intent::Ref | Intent::InOut | Intent::Out => true,
            // An array or a `this` with no intent is `ref` only if the body changes it.
            _ => self.program.variables[parameter].mutated,
        };
        if changes_it && !(formal.is_this() && self.is_never_a_place(&value)) {
            self.require_mutable(&value).map_err(|mut failure| {
                let Ident { name, span } = formal.name;
                if !self.in_library(span) {
                    failure.0[0].notes.push(Note {
                        span: Some(span),
                        message: format!(
                            "it is passed to '{name}', which the procedure may change"
                        ),
                    });
                }
                failure
            })?;
        }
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
