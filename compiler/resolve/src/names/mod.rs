//! Modules, scopes and lookup.

mod declare;
mod global;
mod include;
mod late;
mod library;
mod lookup;
mod missing;
mod module;
mod scope;
mod suggest;
mod uses;

pub use global::{Global, GlobalId};
pub use late::Late;
pub use lookup::{Found, Visible};
pub use missing::is_missing_method;
pub use module::{Module, ModuleId};
pub use scope::{Binding, Scope, ScopeId};
pub use suggest::Sought;
