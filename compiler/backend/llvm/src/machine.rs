//! The processors that code is generated for.

use std::ptr;
use std::sync::Once;

use belfry_dialects::Target;
use llvm_sys::target::*;
use llvm_sys::target_machine::*;

use crate::{Error, c_string, take_message};

pub struct Machine {
    pub(crate) raw: LLVMTargetMachineRef,
    pub(crate) effort: Effort,
}

/// How hard LLVM works on the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Variables stay in memory and lines stay in order, for a debugger.
    None,
    Light,
    Full,
}

impl Effort {
    pub fn for_target(target: &Target) -> Self {
        match (target.fast, target.debug) {
            (true, _) => Self::Full,
            (false, true) => Self::None,
            (false, false) => Self::Light,
        }
    }
}

const NVIDIA: &str = "nvptx64-nvidia-cuda";

impl Machine {
    /// This machine's architecture and system, with `cpu`, which LLVM must know, or `native`.
    pub fn host(cpu: &str, effort: Effort) -> Result<Self, Error> {
        // SAFETY: the string is ours to free.
        let triple = unsafe { take_message(LLVMGetDefaultTargetTriple()) };
        if cpu != "native" {
            return Self::new(&triple, cpu, "", effort);
        }
        // SAFETY: as above.
        let cpu = unsafe { take_message(LLVMGetHostCPUName()) };
        Self::new(&triple, &cpu, &Self::native_features(), effort)
    }

    /// An NVIDIA `architecture` such as `sm_80`, with that major and minor version of PTX.
    pub fn nvidia(architecture: &str, ptx: (u8, u8), effort: Effort) -> Result<Self, Error> {
        Self::new(NVIDIA, architecture, &format!("+ptx{}{}", ptx.0, ptx.1), effort)
    }

    /// What this machine's processor has and lacks, such as `+avx2,-avx512f`.
    pub fn native_features() -> String {
        // SAFETY: the string is ours to free.
        unsafe { take_message(LLVMGetHostCPUFeatures()) }
    }

    fn new(triple: &str, cpu: &str, features: &str, effort: Effort) -> Result<Self, Error> {
        register_targets();
        let level = match effort {
            Effort::None | Effort::Light => LLVMCodeGenOptLevel::LLVMCodeGenLevelNone,
            Effort::Full => LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
        };
        let [triple, cpu, features] = [triple, cpu, features].map(c_string);
        let (mut target, mut message) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the strings outlive the calls, and `target` is used only once it has been found.
        let raw = unsafe {
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut message) != 0 {
                return Err(Error { action: "find the target", message: take_message(message) });
            }
            LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                cpu.as_ptr(),
                features.as_ptr(),
                level,
                LLVMRelocMode::LLVMRelocPIC,
                LLVMCodeModel::LLVMCodeModelDefault,
            )
        };
        Ok(Self { raw, effort })
    }

    pub(crate) fn triple(&self) -> String {
        // SAFETY: the machine is live, and the string is ours to free.
        unsafe { take_message(LLVMGetTargetMachineTriple(self.raw)) }
    }

    pub(crate) fn data_layout(&self) -> String {
        // SAFETY: the machine is live, and the layout and the string are ours to free.
        unsafe {
            let layout = LLVMCreateTargetDataLayout(self.raw);
            let text = take_message(LLVMCopyStringRepOfTargetData(layout));
            LLVMDisposeTargetData(layout);
            text
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { LLVMDisposeTargetMachine(self.raw) }
    }
}

/// Registers only the host and NVPTX, so that no other back end is linked.
fn register_targets() {
    static REGISTERED: Once = Once::new();
    // SAFETY: these only add to LLVM's registry, and `Once` keeps other threads out.
    REGISTERED.call_once(|| unsafe {
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
        #[cfg(target_arch = "x86_64")]
        {
            LLVMInitializeX86TargetInfo();
            LLVMInitializeX86Target();
            LLVMInitializeX86TargetMC();
            LLVMInitializeX86AsmPrinter();
            LLVMInitializeX86AsmParser();
        }
        #[cfg(target_arch = "aarch64")]
        {
            LLVMInitializeAArch64TargetInfo();
            LLVMInitializeAArch64Target();
            LLVMInitializeAArch64TargetMC();
            LLVMInitializeAArch64AsmPrinter();
            LLVMInitializeAArch64AsmParser();
        }
    });
}
