//! What surrounds the code that is being lowered: scopes with their clean-ups, and the ways out.

use std::rc::Rc;

use belfry_dialects::{Block, Value};
use belfry_typed::{self as typed, LabelId, TypeId, VariableId};
use rustc_hash::FxHashMap;

use crate::buffer::Buffer;
use crate::place::{Pin, Place};

#[derive(Default)]
pub struct Scope<'p> {
    pub cleanups: Vec<Cleanup<'p>>,
    /// For a clean-up and a handler, the block that takes an error through that one and all before it.
    pub unwinding: FxHashMap<(usize, Option<Block>), Block>,
    /// If jumps may leave it: their label, and the block where they land.
    pub exit: Option<(LabelId, Block)>,
}

#[derive(Clone)]
pub enum Cleanup<'p> {
    /// Of `variable`, or of a temporary.
    Destroy {
        place: Place,
        ty: TypeId,
        variable: Option<VariableId>,
    },
    /// Of an operand that waits for later ones, for as long as `flag` is set.
    DestroyIf {
        place: Place,
        ty: TypeId,
        flag: Value,
    },
    Defer(&'p typed::Block),
    Buffer(Buffer),
    EndFiber {
        handle: Value,
        pinned: Vec<Pin>,
    },
    /// Gives the clean-ups further out the variables that they knew.
    Restore(Rc<Bindings>),
}

impl Cleanup<'_> {
    /// The same, with what `replace` makes of each value in it.
    pub fn map_values(self, replace: &mut dyn FnMut(Value) -> Value) -> Self {
        match self {
            Self::Destroy { place, ty, variable } => {
                Self::Destroy { place: place.map_values(replace), ty, variable }
            }
            Self::DestroyIf { place, ty, flag } => {
                Self::DestroyIf { place: place.map_values(replace), ty, flag: replace(flag) }
            }
            Self::Defer(_) => self,
            Self::Buffer(_) | Self::EndFiber { .. } | Self::Restore(_) => {
                unreachable!("these end with their loop")
            }
        }
    }
}

#[derive(Clone)]
pub struct Bindings {
    pub variables: FxHashMap<VariableId, Place>,
    pub live_flags: FxHashMap<VariableId, Value>,
}

/// How many blocks a region may hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Blocks {
    /// That of an `scf.if` or of one of `scf`'s loops.
    One,
    Several,
}

/// A block outside the scopes from `depth` inwards.
#[derive(Clone, Copy)]
pub struct Landing {
    pub depth: usize,
    pub block: Block,
}

#[derive(Clone, Copy)]
pub enum Handler {
    /// The place that the caller passed.
    Caller(Value),
    /// Its block takes the error.
    Catch(Landing),
    Halt,
}
