//! What a program says about a kernel's threads, in `par` and in `nvvm`.

use super::Builder;
use crate::ir::{Key, Recipe};
use crate::ops::{self, GeometrySetting, Kernel, ThreadFact};
use crate::{Attribute, Type, Value};

impl Builder {
    pub fn geometry(&self, setting: GeometrySetting, value: Value) {
        self.make::<ops::Geometry>(&[value], &[]).set_setting(setting);
    }

    pub fn thread(&self, fact: ThreadFact, axis: usize) -> Value {
        self.make::<ops::Thread>(&[], &[Type::i64()]).set_fact(fact).set_axis(axis).result()
    }

    pub fn sync_block(&self) {
        self.make::<ops::SyncBlock>(&[], &[]);
    }

    pub fn sync_warp(&self, mask: Value) {
        self.make::<ops::SyncWarp>(&[mask], &[]);
    }

    pub fn block_memory(&self, count: usize, element: Type) -> Value {
        let memory = self.make::<ops::BlockMemory>(&[], &[Type::pointer()]);
        memory.set_count(count).set_element(element).result()
    }

    pub fn clock(&self) -> Value {
        self.make::<ops::Clock>(&[], &[Type::i64()]).result()
    }

    pub fn nvvm_sync_warp(&self, mask: Value) {
        self.emit(Recipe { name: "nvvm.bar.warp.sync", operands: &[mask], ..Recipe::default() });
    }

    pub fn nvvm_clock(&self) -> Value {
        self.value("nvvm.read.ptx.sreg.clock64", &[], Type::i64(), &[])
    }
}

impl Kernel {
    /// Promises blocks of so many threads along x, so that they are given few enough registers.
    pub fn set_block_size(self, threads: usize) {
        self.set(Key::new("known_block_size"), Attribute::dense_i32(&[threads as i32, 1, 1]));
    }
}
