//! Arithmetic that LLVM takes for one cheap instruction, and that on a GPU is a routine.

use belfry_dialects::ops::{BinaryOp, If, MathOp};
use belfry_dialects::{Builder, Operation};

/// LLVM would compute a square root or a quotient ahead of the test that makes it rare, and the
/// operands that the test keeps away are just those that take the routine's slow path.
pub fn keep_costly_math_in_place(kernels: Operation) {
    for operation in kernels.descendants() {
        let is_costly =
            [MathOp::Sqrt.name(), BinaryOp::DivideFloat.name()].contains(&operation.name());
        if is_costly && operation.block().parent().is::<If>() && is_short(operation) {
            let mut operands = operation.operands();
            let Some(varying) = operands
                .iter_mut()
                .find(|it| !it.definition().is_some_and(crate::rewrite::outline::is_constant))
            else {
                continue;
            };
            *varying = Builder::before(operation).pinned(*varying);
            operation.set_operands(&operands);
        }
    }
}

/// LLVM leaves a longer arm alone, such as that which holds a whole iteration.
fn is_short(operation: Operation) -> bool {
    const MAX_OPERATIONS: usize = 24;
    operation.block().operations().len() <= MAX_OPERATIONS
}
