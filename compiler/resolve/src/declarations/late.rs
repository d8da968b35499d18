//! The automatic modules that are loaded only once a program needs them, since most never do.

use belfry_syntax::ast::Ident;
use belfry_typed::Name;

use super::ids::{ModuleId, ScopeId};
use super::table::{Declarations, Loader};
use crate::lang_items::{Item, Late, LateName};

impl Loader<'_, '_> {
    pub fn load_module_of(&mut self, item: impl Item) {
        if let Some(module) = item.module() {
            self.load_late(module);
        }
    }

    /// Loads the module that declares `name`, and says whether that is new.
    pub fn load_declaration_named(&mut self, name: Name) -> bool {
        LateName::named(&name).and_then(Item::module).is_some_and(|module| self.load_late(module))
    }

    /// Whether it had not been loaded before.
    pub fn load_late(&mut self, module: Late) -> bool {
        if self.decls.scope_if_loaded(module).is_some_and(|it| self.decls.scopes[it].automatic) {
            return false;
        }
        let (name, span) = (module.name(), self.decls.modules[ModuleId::new(0)].span);
        let loaded = self.load_module(Ident { name, span });
        self.use_automatically(loaded.unwrap_or_else(|_| unreachable!("{name} is built in")));
        true
    }
}

impl Declarations<'_> {
    pub fn scope_if_loaded(&self, module: Late) -> Option<ScopeId> {
        Some(self.modules[*self.top_level_modules.get(&module.name())?].scope)
    }
}
