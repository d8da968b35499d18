//! The buffer through which an outlined loop gets its arguments.
//!
//! It is one tuple: the runtime's `KernelHeader`, then the operands of the `par.launch`, which are
//! the extents, the identities and the captures.

use belfry_abi::{KernelHeader, MAX_PARAMETER_BYTES};
use belfry_dialects::ops::{Function, Iteration, LaunchValue, Loop};
use belfry_dialects::{Builder, Operation, SymbolTable, Type, Value};

use super::layout::{ArrayForm, WORD};

/// A `par.loop` with its functions and the layout of its buffer.
pub struct OutlinedLoop {
    pub op: Loop,
    pub body: Function,
    pub combine: Option<Function>,
    pub buffer: Type,
    pub form: ArrayForm,
}

/// The contents of a buffer, or any other list with an item for each of its parts.
#[derive(Clone)]
pub struct Arguments<T = Value> {
    pub header: T,
    pub extents: Vec<T>,
    pub identities: Vec<T>,
    pub captures: Vec<T>,
}

impl OutlinedLoop {
    pub fn of(op: Loop, symbols: &SymbolTable) -> Self {
        let function =
            |name| -> Function { symbols.find(name).expect("the verifier found the function") };
        let body = function(op.body());
        let header = Type::tuple(&[Type::pointer(); size_of::<KernelHeader>() / WORD]);
        let buffer = Type::tuple(&[vec![header], body.inputs()].concat());
        let form = if op.is_eligible() { ArrayForm::Header } else { ArrayForm::Pointer };
        Self { op, body, combine: op.combine().map(function), buffer, form }
    }

    /// The body's: the positions, the accumulators and the captures.
    pub fn parameters(&self) -> Vec<Value> {
        self.body.body().entry().arguments()
    }

    pub fn positions(&self) -> Vec<Value> {
        self.parameters()[..self.op.rank()].to_vec()
    }

    pub fn accumulators(&self) -> Vec<Value> {
        self.parameters()[self.op.rank()..][..self.body.outputs().len()].to_vec()
    }

    pub fn captures(&self) -> Vec<Value> {
        self.parameters().split_off(self.op.rank() + self.body.outputs().len())
    }

    /// Whether the body has code that runs once for each task, around a `par.iteration`.
    pub fn has_tasks(&self) -> bool {
        iteration_of(self.body).is_some()
    }

    /// The accumulators, as they lie in memory.
    pub fn accumulator(&self) -> Type {
        Type::tuple(&self.body.outputs())
    }

    pub fn buffer_size(&self) -> usize {
        self.form.size_of(self.buffer)
    }

    pub fn is_passed_by_address(&self) -> bool {
        self.buffer_size() > MAX_PARAMETER_BYTES
    }

    pub fn divide<T>(&self, mut parts: Vec<T>) -> Arguments<T> {
        let mut identities = parts.split_off(1 + self.op.rank());
        let captures = identities.split_off(self.body.outputs().len());
        let header = parts.remove(0);
        Arguments { header, extents: parts, identities, captures }
    }

    /// Where the buffer holds the capture at this place.
    pub fn offset_of_capture(&self, place: usize) -> usize {
        self.divide(self.form.offsets(self.buffer)).captures[place]
    }

    /// Where the runtime finds a `value` of the body, if that is a constant or a capture.
    pub fn launch_value(&self, value: Value) -> Option<LaunchValue> {
        if let Some(constant) = value.as_constant() {
            return Some(LaunchValue { offset: 0, constant });
        }
        let place = self.captures().iter().position(|&it| it == value)?;
        Some(LaunchValue { offset: self.offset_of_capture(place), constant: 0 })
    }

    /// The parts of the buffer at `address`, loaded one by one so that LLVM can drop unused ones.
    pub fn load_parts(&self, b: &Builder, address: Value) -> Vec<Value> {
        let load = |(offset, ty): (usize, Type)| match b.offset_bytes(address, offset) {
            header if ty.is_array() && self.form == ArrayForm::Header => b.array_at(ty, header),
            part => b.load(b.as_reference(part, ty)),
        };
        self.form.offsets(self.buffer).into_iter().zip(self.buffer.parts()).map(load).collect()
    }
}

pub fn iteration_of(body: Function) -> Option<Iteration> {
    body.body().blocks().flat_map(|block| block.operations()).find_map(Operation::to)
}
