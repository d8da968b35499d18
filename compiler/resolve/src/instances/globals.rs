//! Module-level variables and configs.

use belfry_typed::{Expr, Name, Stmt, TypeId, VariableId};
use rustc_hash::FxHashMap;

use crate::declarations::{GlobalId, ModuleId};
use crate::error::Failure;

#[derive(Default)]
pub struct Globals {
    /// Of the declarations that have been needed.
    pub states: FxHashMap<GlobalId, GlobalState>,
    /// Those of each module, in the order of their initialisation.
    pub variables: FxHashMap<ModuleId, Vec<VariableId>>,
    /// The library's declarations in the order that they were needed, which is a sound order to
    /// initialise them in.
    pub of_library: Vec<GlobalId>,
    /// Those that are `@functionStatic`, each with what says whether it has a value.
    pub of_procedures: Vec<(VariableId, Expr)>,
    pub configs: Vec<Config>,
    /// Of every kind of config, for a setting that misspells one.
    pub config_names: Vec<Name>,
    /// The positions of those of the request that some config has taken.
    pub used_settings: Vec<usize>,
}

pub enum GlobalState {
    InProgress,
    /// With what initialises it, until that has been given its place.
    Resolved(Vec<Stmt>),
    Failed(Failure),
}

/// One that the executable takes a flag for.
#[derive(Clone, Copy)]
pub struct Config {
    pub module: Name,
    pub name: Name,
    pub ty: TypeId,
}
