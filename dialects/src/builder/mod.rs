//! Making IR, one line for each operation.

mod atomic;
mod control;
mod debug;
mod gpu;
mod llvm;
mod matrix;
mod par;
mod scalar;
mod thread;

pub use atomic::Reach;
pub use llvm::{Linkage, MemoryClass};
pub use par::Purpose;

use crate::ir::Recipe;
use crate::ops::{Op, SEGMENT_SIZES};
use crate::{Attribute, Block, Location, Operation, Type, Value};

/// An insertion point and a location. It is `Copy`, and its methods take `&self`, so calls nest.
///
/// A method that makes an operation with regions returns its view, with empty first blocks that
/// the caller fills and terminates.
#[derive(Clone, Copy)]
pub struct Builder {
    block: Block,
    anchor: Option<Operation>,
    pub location: Location,
}

impl Builder {
    pub fn at_end(block: Block, location: Location) -> Self {
        Self { block, anchor: None, location }
    }

    pub fn at_start(block: Block, location: Location) -> Self {
        Self { block, anchor: block.first(), location }
    }

    /// Inserts just before `operation`, with its location.
    pub fn before(operation: Operation) -> Self {
        Self { block: operation.block(), anchor: Some(operation), location: operation.location() }
    }

    /// Inserts just after `operation`, with its location.
    pub fn after(operation: Operation) -> Self {
        Self { anchor: operation.next(), ..Self::before(operation) }
    }

    /// The same location, at the end of another block.
    pub fn in_block(&self, block: Block) -> Self {
        Self::at_end(block, self.location)
    }

    /// The same insertion point, with another location.
    pub fn located(&self, location: Location) -> Self {
        Self { location, ..*self }
    }

    pub fn block(&self) -> Block {
        self.block
    }

    /// Adds a block to the region that is being filled.
    pub fn new_block(&self, arguments: &[Type]) -> Block {
        self.block.region().add_block(arguments)
    }

    /// Moves an existing operation here.
    pub fn insert(&self, operation: Operation) -> Operation {
        self.block.insert(operation, self.anchor);
        operation
    }

    /// Inserts a deep copy of `operation`, which uses the same outside values.
    pub fn clone_operation(&self, operation: Operation) -> Operation {
        self.insert(operation.detached_copy())
    }

    /// As [`Builder::clone_operation`], for an operation of a known kind.
    pub fn clone_op<T: Op>(&self, op: T) -> T {
        T::of(self.clone_operation(*op)).expect("a copy is of the same kind")
    }

    /// An operation like `operation`, which takes its regions, and has one more result and
    /// perhaps one more operand. The old one is erased.
    pub fn extend(operation: Operation, operand: Option<Value>, result: Type) -> Operation {
        let old = operation.results();
        let extended = Self::before(operation).emit(Recipe {
            name: operation.name(),
            operands: &Vec::from_iter(operation.operands().into_iter().chain(operand)),
            results: &[Value::types(&old), vec![result]].concat(),
            regions: operation.regions().count(),
            ..Recipe::default()
        });
        extended.take_attributes_of(operation);
        extended.regions().zip(operation.regions()).for_each(|(new, old)| new.take_blocks(old));
        operation.replace_with(&extended.results()[..old.len()]);
        extended
    }

    fn emit(&self, recipe: Recipe) -> Operation {
        self.location.mark_as_latest();
        self.insert(Operation::create(recipe, self.location))
    }

    fn make<T: Op>(&self, operands: &[Value], results: &[Type]) -> T {
        self.make_from(Recipe { operands, results, ..Recipe::default() })
    }

    fn make_from<T: Op>(&self, recipe: Recipe) -> T {
        T::of(self.emit(Recipe { name: T::NAME, ..recipe })).expect("it has that name")
    }

    /// An operation with one result and no view.
    fn value(
        &self,
        name: &str,
        operands: &[Value],
        result: Type,
        attributes: &[(&str, Attribute)],
    ) -> Value {
        let results = &[result];
        self.emit(Recipe { name, operands, results, attributes, ..Recipe::default() }).result()
    }
}

/// The attribute that says how an operation's operands divide into groups.
fn segments(groups: &[&[Value]]) -> (&'static str, Attribute) {
    let sizes: Vec<i32> = groups.iter().map(|group| group.len() as i32).collect();
    (SEGMENT_SIZES, Attribute::dense_i32(&sizes))
}
