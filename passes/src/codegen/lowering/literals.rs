//! String literals. If a kernel may read them, they lie in one block, which the runtime copies to
//! where kernels can reach it.

use belfry_dialects::{Builder, Linkage, MemoryClass, Type, Value};
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::rewrite::scope::{Scope, Word, record};

#[derive(Default)]
pub struct Literals {
    bytes: Vec<u8>,
    offsets: FxHashMap<&'static [u8], usize>,
}

impl Literals {
    /// The program's `belfry_abi::Literals`.
    pub const SYMBOL: &str = "belfry.literals";

    pub fn define(self, scope: &Scope) {
        let bytes = scope.top().llvm_bytes("belfry.literals.bytes", &self.bytes, Linkage::Private);
        let words = record!(belfry_abi::Literals { start: bytes.symbol(), size: self.bytes.len() });
        scope.define_words(Self::SYMBOL, &words);
    }
}

impl Lowering {
    pub(super) fn literal(&mut self, b: &Builder, text: &'static [u8]) -> Value {
        let Some(Literals { bytes, offsets }) = &mut self.literals else {
            return self.string(b, text);
        };
        let offset = *offsets.entry(text).or_insert_with(|| {
            bytes.extend(text.iter().chain(&[0]));
            bytes.len() - text.len() - 1
        });
        let start =
            b.llvm_load(b.address_of(Literals::SYMBOL, 0), Type::pointer(), MemoryClass::Header);
        b.offset_bytes(start.result(), offset)
    }
}
