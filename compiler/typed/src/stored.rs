//! Variables and results, whose types as they are stored may be references.

use crate::{FunctionId, Program, TypeId, VariableId};

impl Program {
    /// That of an expression which names `variable`.
    pub fn type_of(&self, variable: VariableId) -> TypeId {
        self.types.value_of(self.variables[variable].stored)
    }

    pub fn is_reference(&self, variable: VariableId) -> bool {
        self.types.reference(self.variables[variable].stored).is_some()
    }

    pub fn is_constant(&self, variable: VariableId) -> bool {
        let variable = &self.variables[variable];
        self.types.reference(variable.stored).map_or(variable.constant, |it| it.constant)
    }

    pub fn set_constant(&mut self, variable: VariableId, constant: bool) {
        let variable = &mut self.variables[variable];
        match self.types.reference(variable.stored) {
            Some(it) => variable.stored = self.types.reference_to(it.target, constant),
            None => variable.constant = constant,
        }
    }

    /// The type of a call of `function`, or for an iterator, that of what it yields.
    pub fn result_of(&self, function: FunctionId) -> TypeId {
        self.types.value_of(self.functions[function].result)
    }

    pub fn returns_reference(&self, function: FunctionId) -> bool {
        self.types.reference(self.functions[function].result).is_some()
    }

    /// Whether a call gives something back, which that of an iterator does not.
    pub fn returns_value(&self, function: FunctionId) -> bool {
        !self.functions[function].is_iterator && self.result_of(function) != TypeId::VOID
    }

    /// Makes `function` return a `ty`, by reference if it did so far.
    pub fn set_result(&mut self, function: FunctionId, ty: TypeId) {
        let result = &mut self.functions[function].result;
        *result =
            self.types.reference(*result).map_or(ty, |it| self.types.reference_to(ty, it.constant));
    }
}
