//! What a procedure's signature may not say, whether or not anything calls it.

use belfry_diagnostics::Diagnostic;
use belfry_syntax::ast::{Intent, Linkage, ProcKind};

use super::items::Proc;
use super::table::Declarations;

impl Declarations<'_> {
    pub fn mistakes_in_signatures(&self) -> Vec<Diagnostic> {
        let of_user = self.procs.iter().filter(|proc| !self.in_library(proc.decl.name.span));
        let located = |proc: &Proc| Some(Diagnostic::error(proc.decl.name.span, mistake(proc)?));
        of_user.filter_map(located).collect()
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
        _ if matches!(decl.linkage, Linkage::Export(_)) && decl.where_clause.is_some() => {
            "an exported procedure cannot have a 'where' clause"
        }
        _ if is_plain && decl.this_intent != Intent::Default => {
            "only a method can have an intent for 'this'"
        }
        _ if formals.iter().filter(|formal| formal.variadic.is_some()).count() > 1 => {
            "only one formal can take a variable number of arguments"
        }
        _ => return None,
    })
}
