//! "Did you mean": the errors for names that are not found, with a similar one that would be.

use std::path::Path;

use belfry_diagnostics::{Diagnostic, similar_names};
use belfry_syntax::ast::Ident;
use belfry_typed::{Name, Type, TypeId};

use super::{Binding, Found, ModuleId, ScopeId, library};
use crate::Wanted;
use crate::error::Result;
use crate::resolver::Resolver;

/// Where a name was looked for.
#[derive(Clone, Copy)]
pub enum Sought {
    InScope,
    /// In the scope of a module or an enum.
    Export(ScopeId),
    /// A field, a method or a constant.
    Member(TypeId),
    /// With the likeliest of the user's files.
    Module(Option<Name>),
    Config,
}

impl Resolver<'_> {
    pub fn not_found<T>(&self, error: Diagnostic, name: &str, sought: Sought) -> Result<T> {
        Err(match self.request.suggests.then(|| self.suggestion(name, sought)).flatten() {
            Some(meant) => error.with_note(None, format!("did you mean '{meant}'?")),
            None => error,
        }
        .into())
    }

    pub(super) fn no_such_module<T>(&mut self, Ident { name, span }: Ident) -> Result<T> {
        let file = (self.find_module)(Wanted::ModuleLike(&name), self.sources).ok().flatten();
        let stem = file.and_then(|file| Path::new(&self.sources[file].name).file_stem()?.to_str());
        let error = Diagnostic::error(span, format!("cannot find a module or enum named '{name}'"));
        self.not_found(error, &name, Sought::Module(stem.map(Name::from)))
    }

    fn suggestion(&self, written: &str, sought: Sought) -> Option<Name> {
        let known: Vec<Name> = match sought {
            Sought::Config => self.config_names.clone(),
            Sought::Module(file) => {
                let standard = library::ON_REQUEST.iter().map(|&name| name.into());
                standard.chain(self.top_level_modules.keys().copied()).chain(file).collect()
            }
            _ => self.declared_names().collect(),
        };
        let is_internal = |name: &Name| name.starts_with("chpl_") || name.starts_with('_');
        similar_names(written, known.into_iter().filter(|name| !is_internal(name)))
            .find(|&name| self.would_find(name, sought))
    }

    /// Of the whole program, visible or not.
    fn declared_names(&self) -> impl Iterator<Item = Name> {
        let in_scopes = self.scopes.iter().flat_map(|scope| {
            scope.names.keys().chain(scope.procs.keys()).chain(scope.methods.keys()).copied()
        });
        let fields = self.record_decls.iter().flat_map(|record| &record.fields);
        in_scopes.chain(fields.map(|field| field.name.name))
    }

    fn would_find(&self, name: Name, sought: Sought) -> bool {
        // The span would only locate an ambiguity.
        let ident = Ident { name, span: self.modules[ModuleId::new(0)].span };
        let is_usable = |found| {
            !matches!(found, Err(_) | Ok(Found::Nothing | Found::Binding(Binding::Later, _)))
        };
        match sought {
            Sought::InScope => is_usable(self.lookup(ident)),
            Sought::Export(scope) => is_usable(self.lookup_in(scope, ident)),
            Sought::Member(ty) => match (&self.types()[ty], self.decl_of(ty)) {
                (&Type::Enum(id), _) => is_usable(self.lookup_in(self.enums[id].scope, ident)),
                (_, Some(decl)) => self.has_member(decl, name),
                (Type::Array(_), _) => self
                    .methods_visible_from(self.scope, name)
                    .any(|method| self.procs[method].receiver_name == Some("_array".into())),
                _ => false,
            },
            Sought::Module(_) | Sought::Config => true,
        }
    }
}
