//! What a class may declare, given what its ancestors do. Methods that nothing calls count too.

use belfry_diagnostics::Diagnostic;
use belfry_syntax::ast::{self, Ident, Intent};
use belfry_typed::{Name, TypeId};
use rustc_hash::FxHashMap;

use super::query::has_named_query;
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

/// The type of a method's formal at each position, where that is written and is not generic.
type FormalTypes = FxHashMap<(ProcId, usize), TypeId>;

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
        let types = self.types_of_overriding_formals();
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
                mistakes.extend(self.check_override(method, class, &types));
            }
        }
        mistakes.into_iter().for_each(|mistake| self.report(mistake.into()));
    }

    /// Those of the user's methods that have the name of an override.
    fn types_of_overriding_formals(&mut self) -> FormalTypes {
        let is_involved = |proc: &Proc| {
            proc.receiver_name.is_some()
                && self.decls.overrides.contains_key(&proc.decl.name.name)
                && !self.in_library(proc.decl.name.span)
        };
        let methods: Vec<_> =
            self.decls.procs.indices().filter(|&it| is_involved(&self.decls.procs[it])).collect();
        let mut types = FormalTypes::default();
        for method in methods {
            let Proc { decl, scope, .. } = self.decls.procs[method];
            for (position, formal) in decl.formals.iter().flatten().enumerate() {
                let Some(written) = formal.ty.as_ref().filter(|it| !has_named_query(it)) else {
                    continue;
                };
                let ty =
                    self.in_scope(scope, |this| this.attempt(|this| this.type_expr(written))).ok();
                types.extend(
                    ty.filter(|it| !self.types().is_generic(it.ty))
                        .map(|it| ((method, position), it.ty)),
                );
            }
        }
        types
    }

    fn check_override(
        &self,
        method: ProcId,
        class: RecordDeclId,
        types: &FormalTypes,
    ) -> Option<Diagnostic> {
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
        let differs = |other: ProcId| {
            (0..proc.formals.len()).find(|&at| {
                types
                    .get(&(method, at))
                    .zip(types.get(&(other, at)))
                    .is_some_and(|(own, other)| own != other)
            })
        };
        let alike: Vec<_> = inherited
            .filter(|&other| formal_names(&decls.procs[other]).eq(formal_names(proc)))
            .collect();
        if may_lack || field.is_some() || alike.iter().any(|&other| differs(other).is_none()) {
            return None;
        }
        if let Some((other, at)) = alike.first().and_then(|&other| Some((other, differs(other)?))) {
            let [own, wanted] = [method, other].map(|it| self.type_name(types[&(it, at)]));
            let mistake = Diagnostic::error(
                span,
                format!(
                    "'{name}' says 'override', but takes a '{own}' where the inherited method takes a '{wanted}'"
                ),
            );
            return Some(
                mistake.with_note(decls.procs[other].decl.name.span, "that one is declared here"),
            );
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
        let outline =
            |proc: &Proc| (proc.decl.formals.is_some(), proc.decl.this_intent == Intent::Type);
        let clauses = [own, inherited].map(|proc| text(proc.decl.where_clause.as_ref()));
        let mut pairs =
            own.decl.formals.iter().flatten().zip(inherited.decl.formals.iter().flatten());
        outline(own) == outline(inherited)
            && (clauses[0] == clauses[1] || clauses[1].is_none())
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
