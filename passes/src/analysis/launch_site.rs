//! A launch together with the loop that it runs. No other launch runs that loop.

use belfry_dialects::ops::{Capture, Launch, Mapping};
use belfry_dialects::{Location, Module, SymbolTable, Value};

use super::arguments::OutlinedLoop;
use super::arrays::LocalArray;

pub struct LaunchSite {
    pub launch: Launch,
    pub source: OutlinedLoop,
}

impl LaunchSite {
    /// Those that are worth optimising.
    pub fn all(module: &Module, symbols: &SymbolTable) -> Vec<Self> {
        let launches = module.operation().find_all::<Launch>();
        launches.into_iter().filter_map(|launch| Self::of(launch, symbols)).collect()
    }

    pub fn of(launch: Launch, symbols: &SymbolTable) -> Option<Self> {
        let source = OutlinedLoop::of(symbols.find(launch.target())?, symbols);
        let is_merged = source.op.schedule().is_some_and(|it| it.mapping == Mapping::Resident);
        (source.op.is_eligible() && !source.op.is_fallback() && !is_merged)
            .then_some(Self { launch, source })
    }

    pub fn location(&self) -> Location {
        self.source.op.location()
    }

    pub fn extents(&self) -> Vec<Value> {
        self.launch.operands()[..self.source.op.rank()].to_vec()
    }

    /// The host's values, each with what the runtime is told about it.
    pub fn captures(&self) -> impl Iterator<Item = (Value, Capture)> + use<> {
        let leading = self.source.op.rank() + self.launch.results().len();
        let described = self.source.op.captures().into_iter().flatten();
        let unknown = std::iter::repeat(Capture { name: None, written: true });
        self.launch.operands().into_iter().skip(leading).zip(described.chain(unknown))
    }

    /// The host's arrays that it captures.
    pub fn arrays(&self) -> Vec<Value> {
        let mut captures = self.launch.operands();
        captures.retain(|it| it.ty().is_array());
        captures
    }

    /// How a remark names a capture of the body, or an array that it makes.
    pub fn name_of(&self, capture: Value) -> String {
        let described = self.captures().find(|(value, _)| Some(*value) == self.operand(capture));
        let own = || capture.definition().and_then(LocalArray::of).map(|it| it.name);
        match described.and_then(|(_, it)| it.name).or_else(own) {
            None | Some("") => "an array".into(),
            Some(name) => format!("'{name}'"),
        }
    }

    /// The host's value for a capture of the body.
    pub fn on_host(&self, capture: Value) -> Value {
        self.operand(capture).expect("it is a capture")
    }

    /// What the launch passes for a parameter of the body. For a position, that is the extent.
    pub fn operand(&self, parameter: Value) -> Option<Value> {
        let place = self.source.parameters().iter().position(|&it| it == parameter)?;
        Some(self.launch.operands()[place])
    }
}
