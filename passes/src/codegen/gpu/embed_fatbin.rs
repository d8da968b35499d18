//! `embed-fatbin`: turns the module's `par.fatbin` into globals of the program.
//!
//! ```mlir
//! llvm.mlir.global external constant @chpl_gpuBinary("...") {alignment = 8}
//! llvm.mlir.global external constant @chpl_gpuBinarySize() : i64 { ... }
//! ```
//!
//! The bytes are exact: they hold NULs, and get no terminator. Without a fatbin it does nothing.

use belfry_dialects::{Builder, Linkage, Location, Module, Type};

pub const FATBIN: &str = "chpl_gpuBinary";
pub const FATBIN_SIZE: &str = "chpl_gpuBinarySize";

pub fn run(module: &Module) {
    let Some(bytes) = module.fatbin() else { return };
    let top = Builder::at_end(module.body(), Location::unknown());
    top.llvm_bytes(FATBIN, bytes, Linkage::External).set_alignment(Some(8));

    let size = top.llvm_global(FATBIN_SIZE, Type::i64(), Linkage::External, 0);
    let b = top.in_block(size.set_constant(true).initializer().add_block(&[]));
    b.llvm_return(&[b.llvm_i64(bytes.len() as i64)]);
    module.set_fatbin(None);
}

/// Has the host's code refer to a fatbin that the linker will find in a [`fatbin_module`].
pub fn declare_fatbin(module: &Module) {
    let top = Builder::at_end(module.body(), Location::unknown());
    for (name, ty) in [(FATBIN, Type::llvm_array(Type::i8(), 0)), (FATBIN_SIZE, Type::i64())] {
        top.llvm_global(name, ty, Linkage::External, 0).set_constant(true);
    }
}

/// A module that holds just the two globals.
pub fn fatbin_module(fatbin: &[u8]) -> Module {
    let module = Module::new();
    module.set_fatbin(Some(fatbin));
    run(&module);
    module
}
