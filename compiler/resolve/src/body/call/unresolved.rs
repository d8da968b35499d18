//! The error for a call that no procedure fits.

use belfry_diagnostics::Diagnostic;
use belfry_modules::missing;
use belfry_syntax::ast::Intent;
use belfry_typed::{Name, Type};

use super::{Call, Callee};
use crate::body::BodyResolver;
use crate::declarations::{ProcId, Sought, with_replacement};
use crate::error::{Result, unsupported};

/// How many candidates get a note.
const MOST_EXPLAINED: usize = 3;

/// Why a procedure does not apply to a call.
pub enum Mismatch {
    Parentheses,
    /// No formal of this name is free.
    Name(Name),
    /// This formal has neither an actual nor a default.
    Missing(Name),
    /// This formal cannot take its own default.
    Default(Name),
    Count,
    Argument {
        formal: usize,
        actual: usize,
    },
    Where,
}

impl BodyResolver<'_, '_> {
    pub fn unresolved<T>(&mut self, call: &Call) -> Result<T> {
        for value in call.actuals.iter().filter_map(|actual| actual.operand.as_value()) {
            if let Some(variable) = value.as_variable().filter(|_| self.lacks_type(value)) {
                self.note_use(variable, value.span)?;
            }
        }
        let mut candidates = self.candidates(call, self.scope);
        if matches!(call.callee, Callee::Method) {
            self.check_receiver(call)?;
            if candidates.is_empty() && call.name != "this" {
                return self.no_such_member(call);
            }
        }
        let message = format!("unresolved call '{}'", self.describe_call(call));
        let mut error = Diagnostic::error(call.span, message);
        if let Some(new) = self.replacement_of(call) {
            error = with_replacement(error, &call.name, new);
        }
        candidates
            .retain(|candidate| !self.in_library(self.decls.procs[candidate.proc].decl.name.span));
        for candidate in candidates.into_iter().take(MOST_EXPLAINED) {
            if let Ok(Err(mismatch)) = self.match_call(candidate, call) {
                let reason = self.explain(mismatch, candidate.proc, call);
                let span = self.decls.procs[candidate.proc].decl.name.span;
                error = error.with_note(span, format!("this candidate did not match: {reason}"));
            }
        }
        Err(error.into())
    }

    /// Fails if our library lacks the method, or if the call lacks only a `!`.
    fn check_receiver(&self, call: &Call) -> Result<()> {
        let (receiver, name) = (call.actuals[0].operand.ty(), call.name);
        let is_librarys =
            self.types().users_decl_of(receiver).is_none() || self.types().is_union(receiver);
        if is_librarys && missing::is_missing_method(&name) {
            return unsupported(call.span, format!("'{}'", self.describe_call(call)));
        }
        if let Some(class) = self.types().class(receiver).filter(|class| class.nilable)
            && self
                .types()
                .decl_of(class.object)
                .is_some_and(|decl| self.decls.has_member(decl, name, self.scope))
        {
            return self.may_be_nil(receiver, name, call.span);
        }
        Ok(())
    }

    fn no_such_member<T>(&self, call: &Call) -> Result<T> {
        let (receiver, name) = (call.actuals[0].operand.ty(), call.name);
        let what =
            if matches!(self.types()[receiver], Type::Enum(_)) { "constant" } else { "field" };
        let message =
            format!("'{}' has no {what} or method named '{name}'", self.type_name(receiver));
        if let Some(new) = self.replacement_of(call) {
            return Err(with_replacement(Diagnostic::error(call.span, message), &name, new).into());
        }
        let sought = match (&self.types()[receiver], self.types().decl_of(receiver)) {
            (&Type::Enum(id), _) => Sought::Export(self.decls.enums[id].scope, self.scope),
            (_, Some(decl)) => Sought::Member(decl, self.scope),
            (Type::Array(_), _) => Sought::ArrayMethod(self.scope),
            _ => Sought::Among(&[]),
        };
        self.decls.not_found(Diagnostic::error(call.span, message), &name, sought)
    }

    /// If it is of a method that the library's type has lost.
    fn replacement_of(&self, call: &Call) -> Option<&'static str> {
        let receiver =
            call.actuals.first().filter(|_| matches!(call.callee, Callee::Method))?.operand.ty();
        let has_it = self
            .types()
            .decl_of(receiver)
            .is_some_and(|it| self.decls.has_member(it, call.name, self.scope));
        let is_librarys = self.types().users_decl_of(receiver).is_none()
            && !matches!(self.types()[receiver], Type::Enum(_));
        missing::replacement_of_method(&call.name).filter(|_| is_librarys && !has_it)
    }

    fn explain(&self, mismatch: Mismatch, proc: ProcId, call: &Call) -> String {
        match mismatch {
            Mismatch::Parentheses if call.has_parentheses => {
                "it is declared without parentheses".into()
            }
            Mismatch::Parentheses => "it must be called with parentheses".into(),
            Mismatch::Name(name) => format!("it has no formal '{name}' to take that argument"),
            Mismatch::Missing(name) => format!("nothing is passed for '{name}'"),
            Mismatch::Default(name) => {
                format!("the default value does not suit the formal '{name}'")
            }
            Mismatch::Count => "it takes another number of arguments".into(),
            Mismatch::Where => "its 'where' clause does not hold".into(),
            Mismatch::Argument { formal, actual } => {
                let (formal, actual) =
                    (&self.decls.procs[proc].formals[formal], &call.actuals[actual].operand);
                let because = match formal.intent {
                    Intent::Ref | Intent::InOut => ", as a reference allows no conversion",
                    Intent::Param if actual.as_constant().is_none() => ", which is not a param",
                    Intent::Type if actual.as_value().is_some() => {
                        ", which is a value and not a type"
                    }
                    _ => "",
                };
                format!(
                    "'{}' cannot take '{}'{because}",
                    formal.name.name,
                    self.types().operand_name(actual)
                )
            }
        }
    }

    pub fn describe_call(&self, call: &Call) -> String {
        let mut actuals = call.actuals.iter().map(|actual| {
            let name = actual.name.map(|name| format!("{name}=")).unwrap_or_default();
            name + &self.types().operand_name(&actual.operand)
        });
        let receiver = match call.callee {
            Callee::Method => actuals.next().unwrap_or_default() + ".",
            Callee::Initializer(ty) => self.type_name(ty) + ".",
            _ => String::new(),
        };
        match call.has_parentheses {
            true => format!("{receiver}{}({})", call.name, actuals.collect::<Vec<_>>().join(", ")),
            false => format!("{receiver}{}", call.name),
        }
    }
}
