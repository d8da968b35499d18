//! Moving 64-bit reals from a kernel's instructions into NVIDIA's constant memory.
//!
//! An instruction has room for only the high half of such a number, so `ptxas` builds any other
//! with two moves at each use. From constant memory it takes one load or none. The polynomials of
//! libdevice are mostly such numbers, which is why this works on LLVM's IR, after linking.

use std::collections::HashMap;
use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMLinkage, LLVMOpcode};

use super::{Function, Module, functions};
use crate::c_string;

const CONSTANT_SPACE: u32 = 4;
/// An eighth of the space.
const MAX_CONSTANTS: usize = 1024;

impl Module {
    /// To be called after [`Module::optimize`], which can no longer fold what this moves.
    pub fn pool_constants(&self) {
        let mut pool = HashMap::new();
        for instruction in
            functions(self.raw).flat_map(instructions).filter(|it| it.is_arithmetic())
        {
            for (place, constant) in instruction.wide_constants() {
                let number = pool.len();
                if number < MAX_CONSTANTS || pool.contains_key(&constant) {
                    let global = *pool
                        .entry(constant)
                        .or_insert_with(|| self.add_constant(number, constant));
                    self.load_operand(&instruction, place, global);
                }
            }
        }
    }

    fn add_constant(&self, number: usize, value: LLVMValueRef) -> LLVMValueRef {
        let name = c_string(&format!("belfry_real_{number}"));
        // SAFETY: the module and the value are live, and LLVM copies the name.
        unsafe {
            let global = LLVMAddGlobalInAddressSpace(
                self.raw,
                LLVMTypeOf(value),
                name.as_ptr(),
                CONSTANT_SPACE,
            );
            LLVMSetInitializer(global, value);
            LLVMSetLinkage(global, LLVMLinkage::LLVMInternalLinkage);
            // Or the code generator would put the number back.
            LLVMSetExternallyInitialized(global, 1);
            global
        }
    }

    fn load_operand(&self, user: &Instruction, place: u32, global: LLVMValueRef) {
        // SAFETY: the instruction has that operand, of the global's type. The builder is freed once.
        unsafe {
            let builder = LLVMCreateBuilderInContext(self.context.raw);
            LLVMPositionBuilderBefore(builder, user.0);
            let loaded =
                LLVMBuildLoad2(builder, LLVMGlobalGetValueType(global), global, c"".as_ptr());
            LLVMSetOperand(user.0, place, loaded);
            LLVMDisposeBuilder(builder);
        }
    }
}

/// An instruction of a module that is live.
struct Instruction(LLVMValueRef);

fn instructions(function: Function) -> impl Iterator<Item = Instruction> {
    let present = |raw: LLVMBasicBlockRef| (!raw.is_null()).then_some(raw);
    // SAFETY: the function is live.
    let first = present(unsafe { LLVMGetFirstBasicBlock(function.0) });
    // SAFETY: so are its blocks.
    successors(first, move |&block| present(unsafe { LLVMGetNextBasicBlock(block) })).flat_map(
        |block| {
            let present = |raw: LLVMValueRef| (!raw.is_null()).then_some(Instruction(raw));
            // SAFETY: as above.
            let first = present(unsafe { LLVMGetFirstInstruction(block) });
            // SAFETY: and their instructions.
            successors(first, move |it| present(unsafe { LLVMGetNextInstruction(it.0) }))
        },
    )
}

impl Instruction {
    /// Whether it adds or multiplies reals.
    fn is_arithmetic(&self) -> bool {
        // SAFETY: the instruction is live.
        match unsafe { LLVMGetInstructionOpcode(self.0) } {
            LLVMOpcode::LLVMFAdd | LLVMOpcode::LLVMFSub | LLVMOpcode::LLVMFMul => true,
            LLVMOpcode::LLVMCall => {
                // SAFETY: it is a call. A callee that is no function has an empty name.
                let callee = Function(unsafe { LLVMGetCalledValue(self.0) });
                callee.is_named("llvm.fma.") || callee.is_named("llvm.nvvm.fma.")
            }
            _ => false,
        }
    }

    /// Each operand that is a 64-bit real with something in its low half, after its place.
    fn wide_constants(&self) -> Vec<(u32, LLVMValueRef)> {
        // SAFETY: the instruction is live, and an operand is asked for its value only if it has one.
        unsafe {
            let operands =
                (0..LLVMGetNumOperands(self.0) as u32).map(|it| (it, LLVMGetOperand(self.0, it)));
            let is_wide = |&(_, operand): &(u32, LLVMValueRef)| {
                !LLVMIsAConstantFP(operand).is_null()
                    && LLVMGetTypeKind(LLVMTypeOf(operand))
                        == llvm_sys::LLVMTypeKind::LLVMDoubleTypeKind
                    && LLVMConstRealGetDouble(operand, &mut 0).to_bits() as u32 != 0
            };
            operands.filter(is_wide).collect()
        }
    }
}
