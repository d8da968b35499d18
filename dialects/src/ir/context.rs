//! The thread's MLIR context, with only the dialects and passes that Belfry uses.

use std::sync::Once;

use melior::Context;
use melior::diagnostic::DiagnosticSeverity;
use melior::dialect::DialectRegistry;
use mlir_sys::{MlirContext, MlirDialectHandle, MlirDialectRegistry};

use super::Location;
use crate::{Diagnostic, Note};

unsafe extern "C" {
    safe fn mlirGetDialectHandle__par__() -> MlirDialectHandle;
    fn belfryRegisterExtensions(registry: MlirDialectRegistry);
}

thread_local! {
    static CONTEXT: &'static Context = Box::leak(Box::new(create()));
}

pub(super) fn context() -> &'static Context {
    CONTEXT.with(|context| *context)
}

pub(super) fn raw() -> MlirContext {
    context().to_raw()
}

fn create() -> Context {
    let registry = DialectRegistry::new();
    for dialect in [
        mlirGetDialectHandle__par__(),
        mlir!(mlirGetDialectHandle__arith__()),
        mlir!(mlirGetDialectHandle__cf__()),
        mlir!(mlirGetDialectHandle__func__()),
        mlir!(mlirGetDialectHandle__gpu__()),
        mlir!(mlirGetDialectHandle__llvm__()),
        mlir!(mlirGetDialectHandle__math__()),
        mlir!(mlirGetDialectHandle__nvvm__()),
        mlir!(mlirGetDialectHandle__scf__()),
        mlir!(mlirGetDialectHandle__ub__()),
    ] {
        mlir!(mlirDialectHandleInsertDialect(dialect, registry.to_raw()));
    }
    // SAFETY: the registry is live.
    unsafe { belfryRegisterExtensions(registry.to_raw()) };
    let context = Context::new_with_registry(&registry, false);
    context.load_all_available_dialects();
    context
}

pub(super) fn register_passes() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        mlir!(mlirRegisterTransformsCanonicalizer());
        mlir!(mlirRegisterTransformsCSE());
        mlir!(mlirRegisterTransformsSymbolDCE());
        mlir!(mlirRegisterConversionSCFToControlFlowPass());
        mlir!(mlirRegisterConversionConvertGpuOpsToNVVMOps());
        mlir!(mlirRegisterConversionConvertMathToLLVMPass());
        mlir!(mlirRegisterConversionConvertToLLVMPass());
        mlir!(mlirRegisterConversionReconcileUnrealizedCastsPass());
    });
}

/// Runs `action`, and if it fails returns the first error that MLIR reported meanwhile.
pub(super) fn reporting<T>(action: impl FnOnce() -> Option<T>) -> Result<T, Diagnostic> {
    let mut first = None;
    let handler = context().attach_diagnostic_handler(|reported| {
        if matches!(reported.severity(), DiagnosticSeverity::Error) && first.is_none() {
            let mut error =
                Diagnostic::at(Location(reported.location().to_raw()), reported.to_string());
            error.notes = (0..reported.note_count())
                .filter_map(|index| reported.note(index).ok())
                .map(|note| Note::at(Location(note.location().to_raw()), note.to_string()))
                .filter(|note| !note.message.starts_with("see current operation"))
                .collect();
            first = Some(error);
        }
        true
    });
    let outcome = action();
    context().detach_diagnostic_handler(handler);
    outcome.ok_or_else(|| first.unwrap_or_else(|| Diagnostic::unlocated("MLIR gave no reason")))
}
