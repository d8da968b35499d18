//! What a class may declare, given what its ancestors do. Methods that nothing calls count too.

use belfry_diagnostics::Diagnostic;
use belfry_syntax::ast::{self, Ident, Intent};

use crate::body::BodyResolver;
use crate::declarations::{Binding, FormalType, Proc, ProcId, RecordDeclId, names_in};
use crate::error::Result;

/// Every class has these without declaring them, or need not say that it overrides them.
const UNIVERSAL: [&str; 10] = [
    "init",
    "init=",
    "deinit",
    "postinit",
    "serialize",
    "deserialize",
    "writeThis",
    "readThis",
    "encodeTo",
    "hash",
];

impl BodyResolver<'_, '_> {
    pub(super) fn check_fields_are_new(
        &self,
        class: RecordDeclId,
        parent: RecordDeclId,
    ) -> Result<()> {
        let inherited =
            self.decls.decl_lineage(parent).flat_map(|it| &self.decls.records[it].fields);
        for first in inherited.filter(|field| !self.in_library(field.name.span)) {
            let name = first.name.name;
            if let Some(second) =
                self.decls.records[class].fields.iter().find(|it| it.name.name == name)
            {
                let mistake = Diagnostic::error(
                    second.name.span,
                    format!("the field '{name}' has the name of an inherited one"),
                );
                return Err(mistake.with_note(first.name.span, "that one is declared here").into());
            }
        }
        Ok(())
    }

    /// Reports each method of the classes in use that lacks `override`, or says it in vain.
    pub fn check_overrides(&mut self) {
        let is_checked = |proc: &Proc| {
            proc.decl.formals.is_some()
                && !self.in_library(proc.decl.name.span)
                && !UNIVERSAL.contains(&proc.decl.name.name.as_str())
        };
        let mut mistakes = Vec::new();
        for (method, proc) in
            self.decls.procs.iter_enumerated().filter(|(_, proc)| is_checked(proc))
        {
            let receiver = match proc.formals.first().map(|this| this.ty) {
                Some(FormalType::Enclosing(decl)) => Some(Binding::Record(decl)),
                Some(FormalType::Receiver(_)) => {
                    proc.receiver_name.and_then(|name| self.decls.lookup_in_scope(proc.scope, name))
                }
                _ => None,
            };
            if let Some(Binding::Record(class)) = receiver {
                mistakes.extend(self.check_override(method, class));
            }
        }
        mistakes.into_iter().for_each(|mistake| self.report(mistake.into()));
    }

    fn check_override(&self, method: ProcId, class: RecordDeclId) -> Option<Diagnostic> {
        let parent = self.decls.records[class].parent_decl?;
        let (proc, decls) = (&self.decls.procs[method], &*self.decls);
        let Ident { name, span } = proc.decl.name;
        let ancestors: Vec<_> = decls.decl_lineage(parent).collect();
        let visible = ancestors
            .iter()
            .flat_map(|&it| decls.methods_visible_from(decls.records[it].scope, name));
        let mut inherited = visible
            .chain(decls.methods_visible_from(proc.scope, name))
            .filter(|&other| ancestors.iter().any(|&it| decls.is_method_of(other, it)));
        if !proc.decl.is_override {
            // As in `chpl`, it is a mistake only if some call could have been dispatched to it.
            let overrides = &self.instances.overrides;
            let descends = |object| {
                self.types().lineage(object).any(|it| self.types().decl_of(it) == Some(class))
            };
            let is_replaced = |&other: &ProcId| {
                overrides.is_called(other) && self.have_one_signature(proc, &decls.procs[other])
            };
            let replaced = &decls.procs
                [inherited.find(is_replaced).filter(|_| overrides.classes().any(descends))?];
            let mistake = Diagnostic::error(
                span,
                format!("'{name}' replaces an inherited method, so it must say 'override'"),
            );
            let at = Some(replaced.decl.name.span).filter(|&at| !self.in_library(at));
            return Some(
                at.into_iter()
                    .fold(mistake, |it, at| it.with_note(at, "that one is declared here")),
            );
        }
        // One of the library's classes may lack a method that Chapel's has.
        let may_lack = ancestors.iter().any(|&it| {
            self.in_library(decls.records[it].span) && decls.records[it].builtin.is_none()
        });
        if may_lack || inherited.any(|other| decls.procs[other].formals.len() == proc.formals.len())
        {
            return None;
        }
        let message = format!(
            "'{name}' says 'override', but '{}' has no such method",
            decls.records[parent].name
        );
        Some(
            Diagnostic::error(span, message)
                .with_note(decls.records[parent].span, "the parent class is declared here"),
        )
    }

    /// By their text, so it is sure only if it says yes.
    fn have_one_signature(&self, first: &Proc, second: &Proc) -> bool {
        let text = |expr: Option<&ast::Expr>| expr.map(|it| self.decls.sources.text(it.span));
        let outline = |proc: &Proc| {
            let formal = |it: &ast::Formal| {
                (
                    names_in(&it.pattern).first().map(|it| it.name),
                    it.intent,
                    text(it.ty.as_ref()),
                    it.variadic.is_some(),
                )
            };
            let formals =
                proc.decl.formals.as_ref().map(|all| all.iter().map(formal).collect::<Vec<_>>());
            (formals, proc.decl.this_intent == Intent::Type, text(proc.decl.where_clause.as_ref()))
        };
        outline(first) == outline(second)
    }
}
