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

pub fn run(module: &Module) {
    let Some(bytes) = module.fatbin() else { return };
    let top = Builder::at_end(module.body(), Location::unknown());
    top.llvm_bytes(FATBIN, bytes, Linkage::External).set_alignment(Some(8));

    let size = top.llvm_global("chpl_gpuBinarySize", Type::i64(), Linkage::External, 0);
    let b = top.in_block(size.set_constant(true).initializer().add_block(&[]));
    b.llvm_return(&[b.llvm_i64(bytes.len() as i64)]);
    module.set_fatbin(None);
}
