//! The errors for names that are not found: our limit, or a slip for a name that would be found.

use std::path::Path;

use belfry_diagnostics::{Diagnostic, similar_names};
use belfry_modules::missing;
use belfry_syntax::ast::Ident;
use belfry_typed::{Foreign, Name};

use super::ids::{ModuleId, RecordDeclId, ScopeId};
use super::lookup::Found;
use super::scope::Binding;
use super::table::Declarations;
use crate::error::{Result, UNDECLARED, unsupported};
use crate::lang_items::{Family, INTERNAL_PREFIX, Item};
use crate::request::Wanted;

/// Where a name was looked for, and last from which scope.
#[derive(Clone, Copy)]
pub enum Sought<'n> {
    InScope(ScopeId),
    /// In the scope of a module or an enum.
    Export(ScopeId, ScopeId),
    /// Among the fields and methods of a record or a class.
    Member(RecordDeclId, ScopeId),
    ArrayMethod(ScopeId),
    Among(&'n [Name]),
}

impl Declarations<'_> {
    /// The error for a name that lookup did not find.
    pub fn undeclared<T>(
        &self,
        Ident { name, span }: Ident,
        from: ScopeId,
        foreign: &Foreign,
    ) -> Result<T> {
        if missing::lacks(missing::AUTOMATIC, &name) {
            return unsupported(span, format!("'{name}'"));
        }
        let is_in = |code: &str| {
            code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| name == it)
        };
        if foreign.blocks.iter().any(|(code, _)| is_in(code)) {
            return unsupported(span, format!("'{name}' as its extern block has it"));
        }
        let elsewhere = match self.lookup_across_modules(Ident { name, span }, from) {
            Ok(Found::Binding(Binding::Module(module), _)) => Some(self.modules[module].span),
            Ok(Found::Binding(_, declared)) => Some(declared),
            Ok(Found::Procs(procs)) => Some(self.procs[procs[0].proc].decl.name.span),
            _ => None,
        };
        if let Some(declared) = elsewhere {
            let remedy = format!(
                "this '{name}' is outside the module, which needs a 'use' or an 'import' to see it"
            );
            return Err(Diagnostic::error(span, format!("'{name}' {UNDECLARED}"))
                .with_note(declared, remedy)
                .into());
        }
        if let Some(module) = self.used_modules(from).find(|module| missing::lacks(module, &name)) {
            return unsupported(span, format!("'{name}' of module {module}"));
        }
        let error = Diagnostic::error(span, format!("'{name}' {UNDECLARED}"));
        let mut removed = self
            .used_modules(from)
            .filter_map(|it| Some((it, missing::replacement_of_module(&it)?)));
        let replaced = missing::replacement_of_name(&name).map(|it| (name, it));
        match replaced.or_else(|| removed.next()) {
            Some((old, new)) => Err(with_replacement(error, &old, new).into()),
            None => self.not_found(error, &name, Sought::InScope(from)),
        }
    }

    /// The error for `owner.name`, where `scope` is that of the module or enum `owner`.
    pub fn no_such_export<T>(
        &self,
        scope: ScopeId,
        owner: Name,
        Ident { name, span }: Ident,
        from: ScopeId,
    ) -> Result<T> {
        let module = self.scopes[scope].module.map(|module| &self.modules[module]);
        match module
            .filter(|module| self.in_library(module.span) && missing::lacks(&module.name, &name))
        {
            Some(module) => unsupported(span, format!("'{name}' of module {}", module.name)),
            None => {
                let message = format!("'{owner}' has no public member named '{name}'");
                let error = Diagnostic::error(span, message);
                match missing::replacement_of_name(&name)
                    .filter(|_| module.is_some_and(|it| self.in_library(it.span)))
                {
                    Some(new) => Err(with_replacement(error, &name, new).into()),
                    None => self.not_found(error, &name, Sought::Export(scope, from)),
                }
            }
        }
    }

    pub(super) fn no_such_module<T>(&mut self, Ident { name, span }: Ident) -> Result<T> {
        let file = (self.find_module)(Wanted::ModuleLike(&name), self.sources).ok().flatten();
        let stem = file.and_then(|file| Path::new(&self.sources[file].name).file_stem()?.to_str());
        let standard = belfry_modules::standard().map(Name::from);
        let mut known: Vec<_> =
            self.top_level_modules.keys().copied().chain(stem.map(Name::from)).collect();
        if similar_names(&name, &known).next().is_none() {
            known.extend(standard);
        }
        let error = Diagnostic::error(span, format!("cannot find a module or enum named '{name}'"));
        self.not_found(error, &name, Sought::Among(&known))
    }

    pub fn not_found<T>(&self, error: Diagnostic, name: &str, sought: Sought) -> Result<T> {
        Err(match self.suggests.then(|| self.suggestion(name, sought)).flatten() {
            Some(meant) => error.with_note(None, format!("did you mean '{meant}'?")),
            None => error,
        }
        .into())
    }

    fn suggestion(&self, written: &str, sought: Sought) -> Option<Name> {
        let known: Vec<Name> = match sought {
            Sought::Among(names) => names.to_vec(),
            _ => self.declared_names().collect(),
        };
        let is_internal = |name: &Name| name.starts_with(INTERNAL_PREFIX) || name.starts_with('_');
        similar_names(written, known.into_iter().filter(|name| !is_internal(name)))
            .find(|&name| self.would_find(name, sought))
    }

    /// Of the whole program, visible or not.
    fn declared_names(&self) -> impl Iterator<Item = Name> {
        let in_scopes = self.scopes.iter().flat_map(|scope| {
            scope.names.keys().chain(scope.procs.keys()).chain(scope.methods.keys()).copied()
        });
        let fields = self.records.iter().flat_map(|record| &record.fields);
        in_scopes.chain(fields.map(|field| field.name.name))
    }

    fn would_find(&self, name: Name, sought: Sought) -> bool {
        // The span would only locate an ambiguity.
        let ident = Ident { name, span: self.modules[ModuleId::new(0)].span };
        let is_usable = |found| {
            !matches!(found, Err(_) | Ok(Found::Nothing | Found::Binding(Binding::Later, _)))
        };
        match sought {
            Sought::InScope(from) => is_usable(self.lookup(ident, from)),
            Sought::Export(scope, from) => is_usable(self.lookup_in(scope, ident, from)),
            Sought::Member(decl, from) => self.has_member(decl, name, from),
            Sought::ArrayMethod(from) => self
                .methods_visible_from(from, name)
                .any(|method| self.procs[method].receiver_name == Some(Family::Array.name())),
            Sought::Among(_) => true,
        }
    }
}

pub fn with_replacement(error: Diagnostic, old: &str, new: &str) -> Diagnostic {
    error.with_note(None, format!("Chapel 2 has removed '{old}'; use '{new}'"))
}
