//! The automatic modules that are loaded only once a program needs them, since most never do.

use belfry_syntax::ast::Ident;
use belfry_typed::Name;

use super::{ModuleId, ScopeId, Visible};
use crate::call::{Call, Callee};
use crate::resolver::Resolver;
use crate::types::Builtin;

const COMPLEX: &str = "ChapelComplex";
const BYTES: &str = "ChapelBytes";
const EXTERN: &str = "ChapelExtern";
const TABLE: &str = "ChapelTable";
/// The methods that `string` and `bytes` have beyond the few that every program needs.
const TEXT: &str = "ChapelText";

/// What comes with those methods for programs to name.
const TEXT_NAMES: [&str; 6] = [
    "DecodeError",
    "byteIndex",
    "codepointIndex",
    "codepointToString",
    "decodePolicy",
    "encodePolicy",
];

impl Resolver<'_> {
    pub fn load_declaration_of(&mut self, builtin: Builtin) {
        match builtin {
            Builtin::Imag | Builtin::Complex => _ = self.load_late(COMPLEX),
            Builtin::Bytes => _ = self.load_late(BYTES),
            Builtin::Opaque => _ = self.load_late(EXTERN),
            _ => {}
        }
    }

    pub fn load_tables(&mut self) {
        self.load_late(TABLE);
    }

    /// Loads the module that declares `name`, and says whether there is one.
    pub fn load_declaration_named(&mut self, name: Name) -> bool {
        let is_late = TEXT_NAMES.contains(&name.as_str()) && self.scope_if_loaded(TEXT).is_none();
        is_late.then(|| self.load_late(TEXT)).is_some()
    }

    /// A call's candidates are looked up before its actuals, which may be what loads a module.
    pub fn add_late_candidates(&mut self, call: &mut Call) {
        match &mut call.callee {
            Callee::Among(found) => {
                let Some(scope) = self.scope_if_loaded(COMPLEX) else { return };
                for &proc in self.scopes[scope].procs.get(&call.name).into_iter().flatten() {
                    if !self.procs[proc].private && found.iter().all(|other| other.proc != proc) {
                        found.push(Visible { proc, depth: u32::MAX });
                    }
                }
            }
            Callee::Method if self.is_text(call.actuals[0].operand.ty()) => {
                let decl = self.builtin_decl(Builtin::String);
                if !self.scopes[self.record_decls[decl].scope].methods.contains_key(&call.name) {
                    self.load_late(TEXT);
                }
            }
            _ => {}
        }
    }

    fn scope_if_loaded(&self, module: &str) -> Option<ScopeId> {
        Some(self.modules[*self.top_level_modules.get(&Name::from(module))?].scope)
    }

    pub fn load_late(&mut self, module: &str) -> ScopeId {
        self.scope_if_loaded(module).unwrap_or_else(|| {
            let span = self.modules[ModuleId::new(0)].span;
            let loaded = self.load_module(Ident { name: module.into(), span });
            let loaded = loaded.unwrap_or_else(|_| unreachable!("{module} is built in"));
            self.use_automatically(loaded);
            self.modules[loaded].scope
        })
    }
}
