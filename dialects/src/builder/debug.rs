//! The operations that only a debugger has a use for.

use super::Builder;
use crate::dwarf::Variable;
use crate::ir::Recipe;
use crate::ops::DebugVariable;
use crate::{Attribute, Operation, SourceType, Type, Value, intern};

impl Builder {
    /// `value` is the variable's value, or a reference to the variable.
    pub fn debug_variable(&self, value: Value, name: &str, ty: SourceType) -> DebugVariable {
        self.make::<DebugVariable>(&[value], &[])
            .set_chapel_name(intern(name))
            .set_chapel_type(ty)
            .set_by_address(value.ty().is_reference())
    }

    /// An `alloca` for a function that holds only the `llvm` dialect.
    pub fn debug_slot(&self, ty: Type) -> Value {
        let attributes = [("elem_type", Attribute::of_type(ty))];
        self.value("llvm.alloca", &[self.llvm_i64(1)], Type::pointer(), &attributes)
    }

    /// Says that `variable` lives in `slot`.
    pub fn debug_declare(&self, slot: Value, variable: Variable) {
        let (name, attributes) = ("llvm.intr.dbg.declare", &[("varInfo", variable.0)]);
        self.emit(Recipe { name, operands: &[slot], attributes, ..Recipe::default() });
    }
}

impl Operation {
    /// Whether this is a constant in LLVM IR, rather than an instruction.
    pub fn is_llvm_constant(self) -> bool {
        self.name().starts_with("llvm.mlir.")
    }
}
