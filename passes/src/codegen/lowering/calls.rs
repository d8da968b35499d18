//! Functions, calls, and the arithmetic that needs a library or a floating-point mode.

use belfry_abi::Returns;
use belfry_dialects::ops::{Call, FastMath, FloatPredicate, Function, MathOp};
use belfry_dialects::{
    Builder, Diagnostic, FloatMode, Linkage, MemoryClass, Operation, Type, Value,
};

use super::{Lowering, Processor, form_in};
use crate::analysis::call_graph::callee_of;
use crate::analysis::layout::ArrayForm;
use crate::{Outcome, Runtime};

impl Lowering {
    /// Replaces `function`, whose body has been lowered, by an `llvm.func`.
    pub(super) fn convert_function(&mut self, function: Function) -> Outcome {
        if function.outputs().len() > 1 {
            return Err(Diagnostic::at(function.location(), "a function has at most one result"));
        }
        self.form = form_in(function);
        let inputs: Vec<_> = function.inputs().into_iter().map(|ty| self.llvm_type(ty)).collect();
        let result = function.outputs().pop().map(|ty| self.llvm_type(ty));
        let is_visible = function.is_extern() || function.visibility().is_none();
        let linkage = if is_visible { Linkage::External } else { Linkage::Internal };

        let symbol = self.symbol_of(function);
        let lowered = Builder::before(*function).llvm_function(symbol, &inputs, result, linkage);
        lowered.body().take_blocks(function.body());
        let entry = Runtime::of(symbol);
        if entry.is_some_and(|entry| entry.returns() == Returns::Never) {
            lowered.mark_never_returns();
        } else if entry == Some(Runtime::ArrayTouch) {
            lowered.mark_always_returns();
        } else if self.kept_small.contains(&function) {
            lowered.keep_small();
        } else if self.never_inlined.contains(&function) {
            lowered.mark_never_inlined();
        }
        function.erase();
        Ok(())
    }

    fn symbol_of(&self, function: Function) -> &'static str {
        let twin = function.libdevice_twin().filter(|_| self.processor == Processor::Nvidia);
        twin.unwrap_or_else(|| function.symbol())
    }

    pub(super) fn lower_call(&mut self, b: &Builder, call: Call) -> Vec<Value> {
        let callee = callee_of(call, &self.scope.symbols);
        // C code may look at anything that a kernel is still writing, and start kernels of its own.
        let is_foreign = callee.is_extern()
            && self.form == ArrayForm::Pointer
            && callee.libdevice_twin().is_none()
            && callee.runtime_entry().is_none();
        if is_foreign {
            let is_address = |it: &Value| it.ty() == Type::pointer() || it.ty().is_reference();
            for address in call
                .arguments()
                .into_iter()
                .filter(|it| self.is_wide() && is_address(it))
                .collect::<Vec<_>>()
            {
                // C's own sentinels, such as -1, have higher bits still.
                let is_remote = b.is_below(
                    b.sub(b.node_tag(b.offset_bytes(address, 0)), b.i64(1)),
                    b.i64(1 << 15),
                );
                b.if_then(is_remote, |b| {
                    self.fail(
                        &b,
                        Some("data on another locale cannot be passed to an extern procedure"),
                        &[],
                    )
                });
            }
            self.call(b, Runtime::BeforeExtern, &[]);
        }
        let lowered = b.llvm_call(self.symbol_of(callee), &call.arguments(), &callee.outputs());
        if is_foreign {
            self.call(b, Runtime::AfterExtern, &[]);
        }
        lowered.results()
    }

    pub(super) fn call(&mut self, b: &Builder, entry: Runtime, arguments: &[Value]) -> Vec<Value> {
        let call = b.llvm_call(entry.symbol(), arguments, &self.scope.runtime(entry).outputs());
        // This is what lets LLVM keep a header in registers throughout a serial loop.
        if matches!(
            entry,
            Runtime::ArrayTouch
                | Runtime::Get
                | Runtime::Put
                | Runtime::Header
                | Runtime::UpdateLater
        ) {
            call.set_memory_class(MemoryClass::Data);
        }
        call.results()
    }

    /// Applies the floating-point mode to `operation`, or returns a value to use in its place.
    pub(super) fn lower_arithmetic(&mut self, b: &Builder, operation: Operation) -> Option<Value> {
        let math = MathOp::from_name(operation.name());
        match (self.processor, math) {
            // libdevice's square root is approximate.
            (Processor::Nvidia, Some(MathOp::Sqrt)) => {
                return Some(
                    b.llvm_sqrt(operation.operands()[0], self.float_mode == FloatMode::Fast),
                );
            }
            // MLIR has no lowering of this one for a CPU.
            (Processor::Host, Some(MathOp::IsInfinite)) => {
                let size = b.math(MathOp::AbsFloat, &operation.operands());
                let infinity = b.float(size.ty(), f64::INFINITY);
                return Some(b.compare_floats(FloatPredicate::Equal, size, infinity));
            }
            (Processor::Host, Some(math)) if let Some(name) = libm_name(math) => {
                let ty = operation.result().ty();
                let name = format!("{name}{}", if ty == Type::f32() { "f" } else { "" });
                let callee = self.scope.function(&name, &[ty], &[ty]);
                return Some(b.llvm_call(callee.symbol(), &operation.operands(), &[ty]).result());
            }
            _ => {}
        }
        if operation.is_strict_float() {
            operation.set_fast_math(match self.float_mode {
                FloatMode::Ieee => FastMath::None,
                FloatMode::Default => FastMath::Fuse,
                FloatMode::Fast => FastMath::Approximate,
            });
        }
        None
    }
}

/// The functions that LLVM has no intrinsic for. MLIR would refuse them, or expand them inexactly.
fn libm_name(math: MathOp) -> Option<&'static str> {
    use MathOp::{Acosh, Asinh, Atanh, Cbrt, Erf, Erfc, ExpM1, Log1p};
    let is_missing = matches!(math, Acosh | Asinh | Atanh | Cbrt | Erf | Erfc | ExpM1 | Log1p);
    math.name().strip_prefix("math.").filter(|_| is_missing)
}
