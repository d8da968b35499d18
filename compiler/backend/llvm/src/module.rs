//! LLVM IR, from translation to emission.

mod constants;

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::iter::successors;
use std::{fmt, ptr, slice};

use belfry_dialects::Operation;
use llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::*;
use llvm_sys::target_machine::{LLVMCodeGenFileType, LLVMTargetMachineEmitToMemoryBuffer};
use llvm_sys::transforms::pass_builder::*;
use llvm_sys::{LLVMDiagnosticSeverity, LLVMLinkage};

use crate::{Effort, Error, Machine, c_string, take_message};

/// A module in a context of its own. It displays as LLVM IR.
pub struct Module {
    raw: LLVMModuleRef,
    context: Context,
    machine: Machine,
}

// SAFETY: LLVM ties nothing to a thread, and nothing else refers to the context or the machine.
unsafe impl Send for Module {}

const DEBUG_PIPELINE: &CStr = c"always-inline,globaldce";
/// Enough to turn variables and tuples into registers.
const LIGHT_PIPELINE: &CStr = c"always-inline,globaldce,\
    function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";
const FULL_PIPELINE: &CStr = c"default<O3>";

impl Module {
    /// Translates a `module` or `gpu.module` that holds only the `llvm` and `nvvm` dialects.
    pub fn translate(module: Operation, machine: Machine) -> Result<Self, Error> {
        module.set_data_layout(&machine.data_layout());
        let context = Context::new();
        let translated = module.reporting(|operation| {
            // SAFETY: both handles are live; the two crates declare the same context type.
            let raw =
                unsafe { mlir_sys::mlirTranslateModuleToLLVMIR(operation, context.raw.cast()) };
            (!raw.is_null()).then_some(raw.cast())
        });
        let raw = translated
            .map_err(|error| Error { action: "take this module", message: error.message })?;
        let translated = Self { raw, context, machine };
        translated.set_target_of(raw);
        Ok(translated)
    }

    /// Whether the module uses, without defining it, a function whose name starts with `prefix`.
    pub fn needs(&self, prefix: &str) -> bool {
        functions(self.raw).any(|function| function.is_declaration() && function.is_named(prefix))
    }

    /// Adds private copies of the functions that this module needs from a library of bitcode.
    pub fn link_library(&self, bitcode: &[u8]) -> Result<(), Error> {
        let mut library = ptr::null_mut();
        // SAFETY: the library takes over the buffer, and reads a function only when it is needed.
        let failed = unsafe {
            LLVMGetBitcodeModuleInContext2(self.context.raw, buffer(bitcode), &mut library) != 0
        };
        self.context.check(failed, "read the library")?;
        let definitions = |module| functions(module).filter(|function| !function.is_declaration());
        // The linker brings in a function with this linkage only if it is used.
        for function in definitions(library).filter(|it| it.has(LLVMLinkage::LLVMExternalLinkage)) {
            function.set_linkage(LLVMLinkage::LLVMLinkOnceODRLinkage);
        }
        self.link(library)?;
        for function in
            definitions(self.raw).filter(|it| it.has(LLVMLinkage::LLVMLinkOnceODRLinkage))
        {
            function.set_linkage(LLVMLinkage::LLVMInternalLinkage);
        }
        Ok(())
    }

    /// Adds the whole of a module that is written in LLVM IR.
    pub fn link_text(&self, text: &str) -> Result<(), Error> {
        let (mut parsed, mut message) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the parser only borrows the buffer, and the message is ours to free.
        unsafe {
            let source = buffer(text.as_bytes());
            let failed = LLVMParseIRInContext2(self.context.raw, source, &mut parsed, &mut message);
            LLVMDisposeMemoryBuffer(source);
            if failed != 0 {
                return Err(Error { action: "parse a module", message: take_message(message) });
            }
        }
        self.link(parsed)
    }

    fn link(&self, other: LLVMModuleRef) -> Result<(), Error> {
        self.set_target_of(other);
        // SAFETY: both modules are in one context, and the linker takes over `other`.
        self.context.check(unsafe { LLVMLinkModules2(self.raw, other) } != 0, "link two modules")
    }

    fn set_target_of(&self, module: LLVMModuleRef) {
        // SAFETY: the module is live, and LLVM copies the strings.
        unsafe {
            LLVMSetTarget(module, c_string(&self.machine.triple()).as_ptr());
            LLVMSetDataLayout(module, c_string(&self.machine.data_layout()).as_ptr());
        }
    }

    pub fn optimize(&self) -> Result<(), Error> {
        let is_full = self.machine.effort == Effort::Full;
        let pipeline = match self.machine.effort {
            Effort::None => DEBUG_PIPELINE,
            Effort::Light => LIGHT_PIPELINE,
            Effort::Full => FULL_PIPELINE,
        };
        // SAFETY: the handles are live, and the options and the error are freed once each.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetSLPVectorization(options, is_full.into());
            let error = LLVMRunPasses(self.raw, pipeline.as_ptr(), self.machine.raw, options);
            LLVMDisposePassBuilderOptions(options);
            if error.is_null() {
                return Ok(());
            }
            let text = LLVMGetErrorMessage(error);
            let message = CStr::from_ptr(text).to_string_lossy().into_owned();
            LLVMDisposeErrorMessage(text);
            Err(Error { action: "optimise", message })
        }
    }

    /// Has each function touch the pages of a large frame in turn, so that none steps over the guard
    /// page at the end of its stack.
    pub fn probe_stacks(&self) {
        for function in functions(self.raw).filter(|function| !function.is_declaration()) {
            function.set_attribute(c"probe-stack", c"inline-asm");
        }
    }

    /// Lets a failure in the runtime unwind through every function.
    pub fn describe_frames(&self) {
        for function in functions(self.raw).filter(|function| !function.is_declaration()) {
            function.keep_unwind_table();
        }
    }

    /// Assembly text, which for an NVIDIA machine is PTX.
    pub fn into_assembly(self) -> Result<String, Error> {
        let bytes = self.emit(LLVMCodeGenFileType::LLVMAssemblyFile)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn into_object(self) -> Result<Vec<u8>, Error> {
        self.emit(LLVMCodeGenFileType::LLVMObjectFile)
    }

    fn emit(self, kind: LLVMCodeGenFileType) -> Result<Vec<u8>, Error> {
        const ACTION: &str = "generate code";
        let (mut message, mut output) = (ptr::null_mut(), ptr::null_mut());
        let machine = self.machine.raw;
        // SAFETY: on success the buffer is ours, and it is copied before it is freed.
        let bytes = unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(
                machine,
                self.raw,
                kind,
                &mut message,
                &mut output,
            ) != 0
            {
                return Err(Error { action: ACTION, message: take_message(message) });
            }
            let start = LLVMGetBufferStart(output).cast::<u8>();
            let bytes = slice::from_raw_parts(start, LLVMGetBufferSize(output)).to_vec();
            LLVMDisposeMemoryBuffer(output);
            bytes
        };
        self.context.check(false, ACTION).map(|()| bytes)
    }
}

impl fmt::Display for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the module is live, and the string is ours to free.
        formatter.write_str(&unsafe { take_message(LLVMPrintModuleToString(self.raw)) })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and the context is dropped afterwards.
        unsafe { LLVMDisposeModule(self.raw) }
    }
}

/// A context that keeps its errors. Left alone, LLVM prints one and exits.
struct Context {
    raw: LLVMContextRef,
    errors: Box<RefCell<Vec<String>>>,
}

impl Context {
    fn new() -> Self {
        extern "C" fn record(diagnostic: LLVMDiagnosticInfoRef, errors: *mut c_void) {
            // SAFETY: the diagnostic is live, and `errors` is the box below.
            unsafe {
                if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
                    let message = take_message(LLVMGetDiagInfoDescription(diagnostic));
                    (*errors.cast::<RefCell<Vec<String>>>()).borrow_mut().push(message);
                }
            }
        }
        let errors = Box::<RefCell<Vec<String>>>::default();
        // SAFETY: the box outlives the context.
        let raw = unsafe {
            let raw = LLVMContextCreate();
            LLVMContextSetDiagnosticHandler(
                raw,
                Some(record),
                (&raw const *errors).cast_mut().cast(),
            );
            raw
        };
        Self { raw, errors }
    }

    /// An error if a call `failed`, or has reported one.
    fn check(&self, failed: bool, action: &'static str) -> Result<(), Error> {
        let errors = self.errors.take();
        if failed || !errors.is_empty() {
            return Err(Error { action, message: errors.join("\n") });
        }
        Ok(())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { LLVMContextDispose(self.raw) }
    }
}

/// A copy of `bytes`, which the caller must free or hand over.
fn buffer(bytes: &[u8]) -> LLVMMemoryBufferRef {
    // SAFETY: the pointer and the length describe one slice.
    unsafe {
        LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c"".as_ptr())
    }
}

/// A function of a module that is live.
struct Function(LLVMValueRef);

fn functions(module: LLVMModuleRef) -> impl Iterator<Item = Function> {
    let present = |raw: LLVMValueRef| (!raw.is_null()).then_some(Function(raw));
    // SAFETY: the module is live.
    let first = present(unsafe { LLVMGetFirstFunction(module) });
    // SAFETY: so are its functions.
    successors(first, move |function| present(unsafe { LLVMGetNextFunction(function.0) }))
}

impl Function {
    fn is_declaration(&self) -> bool {
        // SAFETY: the function is live.
        unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    fn is_named(&self, prefix: &str) -> bool {
        let mut length = 0;
        // SAFETY: the function is live, and owns `length` bytes of name.
        let name = unsafe {
            let start = LLVMGetValueName2(self.0, &mut length);
            slice::from_raw_parts(start.cast::<u8>(), length)
        };
        name.starts_with(prefix.as_bytes())
    }

    fn has(&self, linkage: LLVMLinkage) -> bool {
        // SAFETY: the function is live.
        unsafe { LLVMGetLinkage(self.0) == linkage }
    }

    fn set_attribute(&self, name: &CStr, value: &CStr) {
        // SAFETY: the function is live, and LLVM copies the strings.
        unsafe { LLVMAddTargetDependentFunctionAttr(self.0, name.as_ptr(), value.as_ptr()) }
    }

    fn keep_unwind_table(&self) {
        const AT_CALLS: u64 = 1;
        let name = c"uwtable";
        // SAFETY: the function is live, and so is its context.
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr(), name.count_bytes());
            let attribute =
                LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(self.0)), kind, AT_CALLS);
            LLVMAddAttributeAtIndex(self.0, llvm_sys::LLVMAttributeFunctionIndex, attribute);
        }
    }

    fn set_linkage(&self, linkage: LLVMLinkage) {
        // SAFETY: the function is live.
        unsafe { LLVMSetLinkage(self.0, linkage) }
    }
}
