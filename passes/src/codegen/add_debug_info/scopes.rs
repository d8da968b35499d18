//! The scopes of one function: itself, the procedures inlined into it, and their blocks.
//!
//! The IR has lost the source's nesting, so an operation's scope follows from its position. Each
//! variable opens a block, which is the text that can name it.

use belfry_dialects::dwarf::{Scope, Type, Unit, Variable};
use belfry_dialects::ops::{DebugVariable, GpuModule, LlvmFunction};
use belfry_dialects::{Location, Position, SourceInfo, SourceRange};
use rustc_hash::FxHashMap;

pub struct Scopes<'a> {
    unit: Unit,
    source: &'a SourceInfo,
    function: LlvmFunction,
    own: Frame,
    /// By the calls that lead to each, and where its procedure starts: one position may call several.
    inlined: FxHashMap<(Vec<Position>, Option<Position>), Frame>,
    locations: FxHashMap<Vec<Position>, Location>,
}

/// The function, or one inlined call.
struct Frame {
    scope: Scope,
    start: Position,
    /// Each comes after those around it.
    blocks: Vec<(SourceRange, Scope)>,
}

impl<'a> Scopes<'a> {
    pub fn new(
        unit: Unit,
        source: &'a SourceInfo,
        function: LlvmFunction,
        start: Position,
    ) -> Self {
        let procedure = source.procedures.iter().find(|it| it.symbol == function.symbol());
        let own =
            Frame::new(unit, function, procedure.map_or(function.symbol(), |it| it.name), start);
        let (inlined, locations) = Default::default();
        Self { unit, source, function, own, inlined, locations }
    }

    /// The location of the function itself.
    pub fn start(&self) -> Location {
        self.own.scope.at(self.own.start)
    }

    /// Opens the block of a variable that is declared at `frames`.
    pub fn add_block(&mut self, frames: &[Position], text: Option<SourceRange>) {
        let unit = self.unit;
        if let Some(text) = text
            && let Some(start) = text.start.site()
            && let Some((&position, calls)) = frames.split_last()
        {
            let frame = self.frame(calls, position);
            if frame.block(&text).is_none() {
                frame.blocks.push((text, unit.block(frame.scope_at(start), start)));
            }
        }
    }

    /// The location of code at `frames`. Every block must have been added.
    pub fn locate(&mut self, frames: &[Position]) -> Location {
        let Some((&position, calls)) = frames.split_last() else { return self.start() };
        if let Some(&known) = self.locations.get(frames) {
            return known;
        }
        let unit = self.unit;
        let frame = self.frame(calls, position);
        let mut scope = frame.scope_at(position);
        if position.file != frame.start.file {
            scope = unit.in_file(scope, position.file);
        }
        let location = self.within(scope.at(position), calls);
        self.locations.insert(frames.to_vec(), location);
        location
    }

    /// The entry for `shown`, which is at `frames`, and a location in that entry's scope.
    pub fn variable(
        &mut self,
        frames: &[Position],
        shown: DebugVariable,
        ty: Type,
    ) -> (Variable, Location) {
        let (&position, calls) = frames.split_last().expect("the variable is the user's");
        let frame = self.frame(calls, position);
        let scope = shown.visible().and_then(|text| frame.block(&text)).unwrap_or(frame.scope);
        // A function of the library may hold the formals of any number of the user's procedures.
        let formal = shown.formal().filter(|_| position == frame.start);
        let variable = self.unit.local(scope, shown.chapel_name(), position, ty, formal);
        (variable, self.within(scope.at(position), calls))
    }

    fn within(&mut self, location: Location, calls: &[Position]) -> Location {
        if calls.is_empty() { location } else { location.inlined_at(self.locate(calls)) }
    }

    /// The frame that `calls` lead to, which has code at `position`.
    fn frame(&mut self, calls: &[Position], position: Position) -> &mut Frame {
        if calls.is_empty() {
            return &mut self.own;
        }
        let around = self.source.procedures.iter().filter(|it| it.text.contains(position));
        let procedure = around.max_by_key(|it| it.text.nesting_key());
        let start = procedure.and_then(|it| it.text.start.site());
        let (name, at) = (procedure.map_or("inlined", |it| it.name), start.unwrap_or(position));
        let new = || Frame::new(self.unit, self.function, name, at);
        self.inlined.entry((calls.to_vec(), start)).or_insert_with(new)
    }
}

impl Frame {
    fn new(unit: Unit, function: LlvmFunction, name: &str, start: Position) -> Self {
        // NVIDIA's tools look a function up by this, whereas gdb would show it instead of the name.
        let symbol = function.enclosing::<GpuModule>().map(|_| name);
        Self { scope: unit.function(name, symbol, start), start, blocks: Vec::new() }
    }

    fn scope_at(&self, position: Position) -> Scope {
        let around = self.blocks.iter().filter(|(text, _)| text.contains(position));
        around.max_by_key(|(text, _)| text.nesting_key()).map_or(self.scope, |block| block.1)
    }

    fn block(&self, text: &SourceRange) -> Option<Scope> {
        self.blocks.iter().find(|block| block.0 == *text).map(|block| block.1)
    }
}
