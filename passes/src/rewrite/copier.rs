//! Copying operations one by one, so that each copy uses the copies before it.

use belfry_dialects::{Builder, Operation, Value};
use rustc_hash::FxHashMap;

use crate::analysis::slices::inputs;

#[derive(Clone, Default)]
pub struct Copier(FxHashMap<Value, Value>);

impl Copier {
    pub fn binding(originals: &[Value], stand_ins: &[Value]) -> Self {
        Self::default().with(originals, stand_ins)
    }

    pub fn bind(&mut self, originals: &[Value], stand_ins: &[Value]) {
        assert_eq!(originals.len(), stand_ins.len(), "one stand-in for each value");
        self.0.extend(originals.iter().copied().zip(stand_ins.iter().copied()));
    }

    /// Another copier, which also has these stand-ins.
    pub fn with(&self, originals: &[Value], stand_ins: &[Value]) -> Self {
        let mut copier = self.clone();
        copier.bind(originals, stand_ins);
        copier
    }

    /// What stands for `value`, or else itself.
    pub fn get(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    pub fn get_all(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&it| self.get(it)).collect()
    }

    pub fn copy(&mut self, b: &Builder, operation: Operation) -> Operation {
        let copy = b.clone_operation(operation);
        for nested in copy.descendants_and_self() {
            nested.set_operands(&self.get_all(&nested.operands()));
        }
        self.bind(&operation.results(), &copy.results());
        copy
    }

    pub fn copy_all(&mut self, b: &Builder, operations: &[Operation]) {
        operations.iter().for_each(|&operation| _ = self.copy(b, operation));
    }

    /// What stands for `value`, after copying all that it comes from and that has no stand-in yet.
    pub fn compute(&mut self, b: &Builder, value: Value) -> Value {
        if let Some(definition) = value.definition().filter(|_| !self.0.contains_key(&value)) {
            inputs(definition).into_iter().for_each(|input| _ = self.compute(b, input));
            self.copy(b, definition);
        }
        self.get(value)
    }
}
