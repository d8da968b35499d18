//! What an editor needs beyond the program: each mention of a name, and the procedures that nothing calls.

use belfry_diagnostics::{Diagnostic, Severity, Span};
use belfry_syntax::ast::{self, ExprKind, Ident, Linkage};
use belfry_typed::TypeId;
use rustc_hash::FxHashSet;

use super::BodyResolver;
use crate::declarations::{Binding, Found, ProcId};
use crate::error::Result;
use crate::lang_items::Late;

impl BodyResolver<'_, '_> {
    fn is_watched(&self, span: Span) -> bool {
        self.request.is_for_editor && !self.in_library(span)
    }

    /// Does nothing if the compiler has made the name up, and the source has other text there.
    fn note_mention(&mut self, name: Ident, declared: Span) {
        if self.is_watched(name.span)
            && self.decls.sources[name.span.file].text.get(name.span.range())
                == Some(name.name.as_str())
        {
            self.instances.mentions.names.insert((name.span, declared));
        }
    }

    pub(super) fn note_found(&mut self, name: Ident, found: &Found) {
        match *found {
            Found::Binding(Binding::Module(module), _) => {
                self.note_mention(name, self.decls.modules[module].span)
            }
            Found::Binding(_, declared) => self.note_mention(name, declared),
            // Even if the call turns out not to fit.
            Found::Procs(ref procs) if let [only] = procs[..] => {
                self.note_mention(name, self.decls.procs[only.proc].decl.name.span)
            }
            _ => {}
        }
    }

    pub(super) fn note_callee(&mut self, callee: &ast::Expr, call: Span) {
        if self.is_watched(call) {
            let name = match callee.kind {
                ExprKind::Member { member, .. } => member.span,
                _ => callee.span,
            };
            self.instances.mentions.callees.insert(call, name);
        }
    }

    pub(super) fn note_call(&mut self, proc: ProcId, call: Span) {
        if self.is_watched(call) {
            let declared = self.decls.procs[proc].decl.name;
            let span = self.instances.mentions.callees.get(&call).copied().unwrap_or(call);
            self.note_mention(Ident { span, ..declared }, declared.span);
        }
    }

    /// If `member` is a field of an `owner` or of its elements, or one of its constants.
    pub(super) fn note_member(&mut self, owner: TypeId, member: Ident) {
        if self.is_watched(member.span) {
            let mut fields = crate::index::fields_of(self.types(), owner);
            fields.retain(|it| it.name == member.name);
            fields.into_iter().for_each(|declared| self.note_mention(member, declared.span));
        }
    }

    /// Their mistakes are only warnings, since the program is right without them.
    pub(super) fn resolve_uncalled(&mut self) {
        self.loader().load_late(Late::Text);
        let resolved: FxHashSet<_> = self.program.functions.iter().map(|it| it.span).collect();
        let mut known: Vec<_> =
            self.failure.iter().flat_map(|it| it.mistakes.iter().map(|it| it.span)).collect();
        for proc in self.decls.procs.indices() {
            let (decl, scope) = (self.decls.procs[proc].decl, self.decls.procs[proc].scope);
            let is_of_module =
                self.decls.scope_chain(scope).take(2).any(|it| self.decls.module_at(it).is_some())
                    && (self.decls.module_at(scope).is_some()
                        || self.decls.procs[proc].receiver_name.is_some());
            if !is_of_module
                || self.in_library(decl.name.span)
                || resolved.contains(&decl.name.span)
                || matches!(decl.linkage, Linkage::Extern(_))
                || ["init", "init="].contains(&decl.name.name.as_str())
            {
                continue;
            }
            let Err(failure) = self.attempt(|this| this.in_scope(scope, |this| this.try_out(proc)))
            else {
                continue;
            };
            for mistake in failure.mistakes.into_iter().filter(|it| it.severity == Severity::Error)
            {
                if !known.contains(&mistake.span) {
                    known.push(mistake.span);
                    let message =
                        format!("{} (nothing calls '{}' yet)", mistake.message, decl.name.name);
                    self.decls.warnings.push(Diagnostic {
                        severity: Severity::Warning,
                        message,
                        ..mistake
                    });
                }
            }
        }
    }

    fn try_out(&mut self, proc: ProcId) -> Result<()> {
        self.sample_of(proc)?.map_or(Ok(()), |call| self.try_call(call).map(drop))
    }
}
