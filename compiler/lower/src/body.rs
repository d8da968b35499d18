//! The state of one function's body while it is lowered.

use std::mem;
use std::rc::Rc;

use belfry_diagnostics::Span;
use belfry_dialects::{Builder, Location, Value};
use belfry_typed::{FunctionId, Loop, Program, VariableId};
use rustc_hash::FxHashMap;

use crate::place::Place;
use crate::scope::{Blocks, Handler, Landing, Scope};
use crate::unit::Unit;

pub struct Body<'u, 'p> {
    pub unit: &'u mut Unit<'p>,
    pub program: &'p Program,
    pub function: FunctionId,
    pub b: Builder,
    /// Where the builder's location comes from.
    pub span: Span,
    /// False once the current block has its terminator.
    pub reachable: bool,
    /// Of the region that is being filled.
    pub blocks: Blocks,
    pub variables: FxHashMap<VariableId, Place>,
    /// Where a variable that only sometimes holds a value records whether it does now.
    pub live_flags: FxHashMap<VariableId, Value>,
    pub scopes: Vec<Scope<'p>>,
    /// Where an error goes, innermost last.
    pub handlers: Vec<Handler>,
    /// The iterators that are being lowered, each inside the one before.
    pub consumers: Vec<Consumer<'p>>,
    /// The loop that the current code has been inlined into.
    pub inlined_at: Option<Location>,
    /// The `file:line` that a library function was passed.
    pub source_line: Option<Value>,
    /// Whether the current code only prints, or is on the way to or from an error.
    pub is_rare: bool,
}

/// The code that takes each element.
#[derive(Clone)]
pub struct Sink<'p> {
    pub receive: Rc<Receive<'p>>,
    /// Whether control may leave `receive` other than at its end.
    pub leaves: bool,
    /// The loop that it belongs to, if it may take several elements at once.
    pub parallel: Option<&'p Loop>,
}

type Receive<'p> = dyn Fn(&mut Body<'_, 'p>, Place) + 'p;

/// An iterator whose body is being lowered, with what it yields to.
pub struct Consumer<'p> {
    pub iterator: FunctionId,
    pub sink: Sink<'p>,
    /// Where its `return` goes.
    pub end: Landing,
    /// Those of the loop, which its body gets back.
    pub outer: Surroundings,
    pub location: Location,
}

/// What differs between the code of an iterator and that of the loop over it.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub handler: Handler,
    pub source_line: Option<Value>,
    pub inlined_at: Option<Location>,
}

impl Consumer<'_> {
    pub fn source_line(&self) -> Option<Value> {
        self.outer.source_line
    }

    /// Returns the one that it had.
    pub fn set_source_line(&mut self, source_line: Option<Value>) -> Option<Value> {
        mem::replace(&mut self.outer.source_line, source_line)
    }
}

impl Body<'_, '_> {
    /// Runs `emit` with the location of `span` on what it makes.
    pub fn at<T>(&mut self, span: Span, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.span, self.b.location);
        if span != self.span {
            let location = self.unit.location(span);
            let location = self.inlined_at.map_or(location, |call| location.inlined_at(call));
            (self.span, self.b.location) = (span, location);
        }
        let result = emit(self);
        (self.span, self.b.location) = outer;
        result
    }

    /// Runs `emit`, and marks the calls that it makes if it `is_rare`.
    pub fn rare_if<T>(&mut self, is_rare: bool, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_rare;
        self.is_rare |= is_rare;
        let result = emit(self);
        self.is_rare = outer;
        result
    }
}
