//! What a procedure's signature may not say, whether or not anything calls it.

use belfry_diagnostics::Diagnostic;
use belfry_syntax::ast::{self, Intent, Linkage, Pattern, ProcKind, StmtKind};

use super::ids::RecordDeclId;
use super::items::Proc;
use super::scope::Binding;
use super::table::Declarations;

impl Declarations<'_> {
    pub fn mistakes_in_signatures(&self) -> Vec<Diagnostic> {
        let of_user = self.procs.iter().filter(|proc| !self.in_library(proc.decl.name.span));
        let located = |proc: &Proc| {
            Some(Diagnostic::error(
                proc.decl.name.span,
                mistake(proc).or_else(|| self.mistake_of_receiver(proc))?,
            ))
        };
        of_user.filter_map(located).collect()
    }

    fn mistake_of_receiver(&self, proc: &Proc) -> Option<&'static str> {
        let receiver =
            proc.receiver_name.map(|name| (name, self.lookup_in_scope(proc.scope, name)));
        let is_class = |decl: Option<RecordDeclId>| decl.is_some_and(|decl| self.is_class(decl));
        Some(match (proc.decl.name.name.as_str(), receiver) {
            ("=", _) if is_class(self.find_record_of_first_formal(proc)) => {
                "assignment cannot be overloaded for a class"
            }
            ("init=", Some((_, Some(Binding::Record(decl))))) if self.is_class(decl) => {
                "a class cannot have an 'init='"
            }
            ("init" | "init=" | "deinit", Some((name, None)))
                if proc.decl.receiver.as_ref().is_some_and(|it| it.is_name(&name)) =>
            {
                "only a record, a class or a union that is declared can have an initializer or a 'deinit'"
            }
            (_, None) if proc.decl.is_override && proc.decl.is_named_by_word() => {
                "only a class's method can say 'override'"
            }
            (_, Some((_, Some(Binding::Record(decl)))))
                if proc.decl.is_override && !self.is_class(decl) =>
            {
                "only a class's method can say 'override'"
            }
            _ => return None,
        })
    }
}

fn mistake(proc: &Proc) -> Option<&'static str> {
    let decl = proc.decl;
    let formals = decl.formals.as_deref().unwrap_or_default();
    let is_word = decl.is_named_by_word();
    let is_plain = is_word && proc.receiver_name.is_none();
    Some(match (decl.name.name.as_str(), decl.kind) {
        ("deinit", _) if decl.formals.is_none() => "'deinit' needs parentheses",
        ("deinit", _) if !formals.is_empty() => "'deinit' cannot take arguments",
        ("deinit", _) if decl.throws => "'deinit' cannot throw",
        ("init" | "deinit", _)
            if !is_plain && decl.return_type.as_ref().is_some_and(|it| !it.is_name("void")) =>
        {
            "an initializer or a 'deinit' has no result"
        }
        ("init=", _) if formals.len() != 1 => "'init=' takes exactly one argument",
        ("=", _) if returns_value(decl) => "an assignment operator has no result",

        ("main", _) if is_plain && decl.return_intent.is_static() => {
            "'main' cannot return a type or a param"
        }
        (":", _) if !matches!(formals, [_, to] if to.intent == Intent::Type) => {
            "a cast takes a value and then a 'type' formal"
        }
        ("by" | "align", ProcKind::Operator) => return None,
        (_, ProcKind::Operator) if is_word => "an operator must have the name of one of Chapel's",
        (_, ProcKind::Iter) if matches!(decl.linkage, Linkage::Extern(_)) => {
            "an iterator cannot be 'extern'"
        }
        _ if is_plain && decl.this_intent != Intent::Default => {
            "only a method can have an intent for 'this'"
        }
        _ if formals.iter().any(|formal| matches!(formal.pattern, Pattern::Ignored(_))) => {
            "each formal of a procedure needs a name"
        }
        _ if formals.iter().filter(|formal| formal.variadic.is_some()).count() > 1 => {
            "only one formal can take a variable number of arguments"
        }
        _ => return None,
    })
}

fn returns_value(decl: &ast::ProcDecl) -> bool {
    let mut statements = decl.body.iter().flat_map(|body| &body.statements);
    decl.return_type.as_ref().is_some_and(|ty| !ty.is_name("void"))
        || statements.any(|it| matches!(it.kind, StmtKind::Return(Some(_))))
}
