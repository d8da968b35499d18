//! What a class may declare, given what its ancestors do. Methods that nothing calls count too.

use belfry_diagnostics::Diagnostic;
use belfry_syntax::ast::{self, Ident, Intent};
use belfry_typed::Name;

use crate::body::BodyResolver;
use crate::declarations::{Binding, FormalType, Proc, ProcId, RecordDeclId};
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
            !self.in_library(proc.decl.name.span)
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
        let fields =
            ancestors.iter().flat_map(|&it| &decls.records[it].fields).map(|field| field.name);
        let field = fields
            .filter(|_| proc.decl.formals.is_none())
            .find(|it| it.name == name)
            .map(|it| it.span);
        if !proc.decl.is_override {
            // As in `chpl`, it is a mistake only if some call could have been dispatched to it.
            let overrides = &self.instances.overrides;
            let descends = |object| {
                self.types().lineage(object).any(|it| self.types().decl_of(it) == Some(class))
            };
            let is_dispatched = proc.decl.formals.is_some()
                && proc.decl.this_intent != Intent::Type
                && !proc.decl.return_intent.is_static();
            let is_replaced = |&other: &ProcId| {
                (!is_dispatched || overrides.is_called(other) || overrides.is_called(method))
                    && self.replaces(proc, &decls.procs[other])
            };
            let replaced =
                inherited.find(is_replaced).map(|it| decls.procs[it].decl.name.span).or(field);
            let replaced = replaced.filter(|&at| {
                if is_dispatched { overrides.classes().any(descends) } else { !self.in_library(at) }
            })?;
            let what = if Some(replaced) == field { "field" } else { "method" };
            let mistake = Diagnostic::error(
                span,
                format!("'{name}' replaces an inherited {what}, so it must say 'override'"),
            );
            let at = Some(replaced).filter(|&at| !self.in_library(at));
            return Some(
                at.into_iter()
                    .fold(mistake, |it, at| it.with_note(at, "that one is declared here")),
            );
        }
        // One of the library's classes may lack a method that Chapel's has.
        let may_lack = ancestors.iter().any(|&it| {
            self.in_library(decls.records[it].span) && decls.records[it].builtin.is_none()
        });
        if may_lack
            || field.is_some()
            || inherited.any(|other| formal_names(&decls.procs[other]).eq(formal_names(proc)))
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

    /// By their text, so it is sure only if it says yes. An untyped formal of `own` stands for any.
    fn replaces(&self, own: &Proc, inherited: &Proc) -> bool {
        let text = |expr: Option<&ast::Expr>| expr.map(|it| self.decls.sources.text(it.span));
        let outline = |proc: &Proc| {
            (
                proc.decl.formals.is_some(),
                proc.decl.this_intent == Intent::Type,
                text(proc.decl.where_clause.as_ref()),
            )
        };
        let mut pairs =
            own.decl.formals.iter().flatten().zip(inherited.decl.formals.iter().flatten());
        outline(own) == outline(inherited)
            && formal_names(own).eq(formal_names(inherited))
            && pairs.all(|(own, other)| {
                (own.intent, own.variadic.is_some()) == (other.intent, other.variadic.is_some())
                    && (own.ty.is_none() && own.default.is_none()
                        || text(own.ty.as_ref()) == text(other.ty.as_ref()))
            })
    }
}

fn formal_names(proc: &Proc) -> impl Iterator<Item = Name> {
    proc.formals.iter().map(|formal| formal.name.name)
}
