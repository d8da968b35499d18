//! SSA values and their uses.

use super::{Block, Operation, Region, Type};

handle! {
    /// An operation's result or a block's argument.
    Value(MlirValue)
}
printed_by!(Value, mlirValuePrint);

impl Value {
    pub fn ty(self) -> Type {
        Type(mlir!(mlirValueGetType(self.0)))
    }

    pub fn set_type(self, ty: Type) {
        mlir!(mlirValueSetType(self.0, ty.0));
    }

    pub fn types(values: &[Value]) -> Vec<Type> {
        values.iter().map(|value| value.ty()).collect()
    }

    /// The operation whose result this is.
    pub fn definition(self) -> Option<Operation> {
        mlir!(mlirValueIsAOpResult(self.0)).then(|| Operation(mlir!(mlirOpResultGetOwner(self.0))))
    }

    /// The block that holds the definition, or takes this value as an argument.
    pub fn block(self) -> Block {
        match self.definition() {
            Some(definition) => definition.block(),
            None => Block(mlir!(mlirBlockArgumentGetOwner(self.0))),
        }
    }

    pub fn is_used(self) -> bool {
        !mlir!(mlirValueGetFirstUse(self.0)).ptr.is_null()
    }

    /// The operation at each use.
    pub fn users(self) -> Vec<Operation> {
        let mut users = Vec::new();
        let mut operand = mlir!(mlirValueGetFirstUse(self.0));
        while !operand.ptr.is_null() {
            users.push(Operation(mlir!(mlirOpOperandGetOwner(operand))));
            operand = mlir!(mlirOpOperandGetNextUse(operand));
        }
        users
    }

    pub fn replace_uses_with(self, replacement: Value) {
        if self != replacement {
            mlir!(mlirValueReplaceAllUsesOfWith(self.0, replacement.0));
        }
    }

    /// Replaces only the uses in `scope`, at any depth.
    pub fn replace_uses_within(self, scope: Region, replacement: Value) {
        for user in self.users().into_iter().filter(|&user| scope.contains(user)) {
            mlir!(mlirOperationReplaceUsesOfWith(user.0, self.0, replacement.0));
        }
    }
}
