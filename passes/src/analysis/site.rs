//! A launch together with the loop that it runs. No other launch runs that loop.

use belfry_dialects::ops::Launch;
use belfry_dialects::{Location, Module, SymbolTable, Value};

use super::arguments::OutlinedLoop;

pub struct Site {
    pub launch: Launch,
    pub source: OutlinedLoop,
}

impl Site {
    /// Those that are worth optimising.
    pub fn all(module: &Module, symbols: &SymbolTable) -> Vec<Self> {
        let launches = module.operation().find_all::<Launch>();
        launches.into_iter().filter_map(|launch| Self::of(launch, symbols)).collect()
    }

    pub fn of(launch: Launch, symbols: &SymbolTable) -> Option<Self> {
        let source = OutlinedLoop::of(symbols.get(launch.target())?.to()?, symbols);
        (source.op.is_eligible() && !source.op.is_fallback()).then_some(Self { launch, source })
    }

    pub fn location(&self) -> Location {
        self.source.op.location()
    }

    /// What the launch passes for a parameter of the body. For a position, that is the extent.
    pub fn operand(&self, parameter: Value) -> Option<Value> {
        let place = self.source.parameters().iter().position(|&it| it == parameter)?;
        Some(self.launch.operands()[place])
    }
}
