//! Where LLVM would misjudge the cost of real arithmetic on a GPU, or fuse it by chance.

use belfry_dialects::ops::{BinaryOp, FastMath, If, MathOp};
use belfry_dialects::{Builder, Operation, Value};

use crate::rewrite::outline::is_constant;

/// LLVM would compute a square root or a quotient ahead of the test that makes it rare, and the
/// operands that the test keeps away are just those that take the routine's slow path.
pub fn keep_costly_math_in_place(kernels: Operation) {
    for operation in kernels.descendants() {
        let is_costly =
            [MathOp::Sqrt.name(), BinaryOp::DivideFloat.name()].contains(&operation.name());
        if is_costly && operation.block().parent().is::<If>() && is_short(operation) {
            let mut operands = operation.operands();
            let Some(varying) =
                operands.iter_mut().find(|it| !it.definition().is_some_and(is_constant))
            else {
                continue;
            };
            *varying = Builder::before(operation).pinned(*varying);
            operation.set_operands(&operands);
        }
    }
}

/// Makes `t + t + c` one instruction. LLVM would fuse a product `t` into its own double instead,
/// which saves nothing. The square of a complex number has this form.
pub fn fuse_doublings(kernels: Operation) {
    let adds = |it: &Operation| it.name() == BinaryOp::AddFloat.name();
    let half_of = |value: Value| {
        let terms = value.definition().filter(adds)?.operands();
        (terms[0] == terms[1]).then_some(terms[0])
    };
    for sum in kernels.descendants().into_iter().filter(adds) {
        let (b, terms) = (Builder::before(sum), sum.operands());
        if let Some((half, other)) =
            (0..2).find_map(|it| Some((half_of(terms[it])?, terms[1 - it])))
        {
            sum.replace_with(&[b.math(MathOp::Fma, &[half, b.float(half.ty(), 2.0), other])]);
        }
    }
}

/// Of two products in a sum LLVM fuses the first, unless a negative constant has made it turn the
/// sum round. This keeps the choice, so that a result does not depend on what has been folded.
pub fn fuse_first_products(kernels: Operation) {
    let product = |value: Value| {
        let is_product = |it: &Operation| it.name() == BinaryOp::MultiplyFloat.name();
        value.definition().filter(|it| is_product(it) && it.is_strict_float())
    };
    let has_constant =
        |it: Operation| it.operands().iter().any(|it| it.definition().is_some_and(is_constant));
    for sum in kernels.descendants() {
        if sum.name() == BinaryOp::AddFloat.name()
            && let [Some(first), Some(second)] = [0, 1].map(|it| product(sum.operands()[it]))
            && has_constant(first)
            && second.result().users().len() == 1
        {
            second.set_fast_math(FastMath::Rounded);
        }
    }
}

/// LLVM leaves a longer arm alone, such as that which holds a whole iteration.
fn is_short(operation: Operation) -> bool {
    const MAX_OPERATIONS: usize = 24;
    operation.block().operations().len() <= MAX_OPERATIONS
}
