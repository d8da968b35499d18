//! The automatic modules that are loaded only once a program needs them, since most never do.

use belfry_syntax::ast::Ident;
use belfry_typed::Name;

use super::{ModuleId, ScopeId, Visible};
use crate::call::{Call, Callee};
use crate::resolver::Resolver;
use crate::types::Builtin;

#[derive(Clone, Copy)]
pub enum Late {
    Bytes,
    Complex,
    Extern,
    /// Associative and sparse domains.
    Irregular,
    /// Unpacks long array literals.
    Table,
    /// The methods that `string` and `bytes` have beyond the few that every program needs.
    Text,
    Union,
}

impl Late {
    fn name(self) -> Name {
        Name::from(match self {
            Late::Bytes => "ChapelBytes",
            Late::Complex => "ChapelComplex",
            Late::Extern => "ChapelExtern",
            Late::Irregular => "ChapelIrregular",
            Late::Table => "ChapelTable",
            Late::Text => "ChapelText",
            Late::Union => "ChapelUnion",
        })
    }
}

/// What [`Late::Text`] declares for programs to name.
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
        let module = match builtin {
            Builtin::Imag | Builtin::Complex => Late::Complex,
            Builtin::Bytes => Late::Bytes,
            Builtin::Opaque => Late::Extern,
            _ => return,
        };
        self.load_late(module);
    }

    /// Loads the module that declares `name`, and says whether there is one.
    pub fn load_declaration_named(&mut self, name: Name) -> bool {
        let is_late =
            TEXT_NAMES.contains(&name.as_str()) && self.scope_if_loaded(Late::Text).is_none();
        is_late.then(|| self.load_late(Late::Text)).is_some()
    }

    /// A call's candidates are looked up before its actuals, which may be what loads a module.
    pub fn add_late_candidates(&mut self, call: &mut Call) {
        match &mut call.callee {
            Callee::Among(found) => {
                let Some(scope) = self.scope_if_loaded(Late::Complex) else { return };
                for &proc in self.scopes[scope].procs.get(&call.name).into_iter().flatten() {
                    if !self.procs[proc].private && found.iter().all(|other| other.proc != proc) {
                        found.push(Visible { proc, depth: Visible::AUTOMATIC });
                    }
                }
            }
            Callee::Method if self.is_text(call.actuals[0].operand.ty()) => {
                let decl = self.builtin_decl(Builtin::String);
                if !self.scopes[self.record_decls[decl].scope].methods.contains_key(&call.name) {
                    self.load_late(Late::Text);
                }
            }
            _ => {}
        }
    }

    fn scope_if_loaded(&self, module: Late) -> Option<ScopeId> {
        Some(self.modules[*self.top_level_modules.get(&module.name())?].scope)
    }

    pub fn load_late(&mut self, module: Late) -> ScopeId {
        self.scope_if_loaded(module).unwrap_or_else(|| {
            let (name, span) = (module.name(), self.modules[ModuleId::new(0)].span);
            let loaded = self.load_module(Ident { name, span });
            let loaded = loaded.unwrap_or_else(|_| unreachable!("{name} is built in"));
            self.use_automatically(loaded);
            self.modules[loaded].scope
        })
    }
}
