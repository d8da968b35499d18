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

    /// The `i32` that lane `source` passes. All the lanes of `mask` take part.
    pub fn shuffle(&self, word: Value, source: Value, mask: Value) -> ops::Shuffle {
        self.make(&[word, source, mask], &[Type::i32()])
    }

    pub fn ballot(&self, vote: Value) -> Value {
        self.make::<ops::Ballot>(&[vote], &[Type::i32()]).result()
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

    pub fn nvvm_shuffle(&self, shuffle: ops::Shuffle) -> Value {
        let name =
            format!("llvm.nvvm.shfl.sync.{}.i32", if shuffle.is_by_xor() { "bfly" } else { "idx" });
        let last_lane = self.int(Type::i32(), Self::WARP_SIZE - 1);
        let operands = [shuffle.mask(), shuffle.word(), shuffle.source(), last_lane];
        self.intrinsic(&name, &operands, Type::i32())
    }

    pub fn nvvm_ballot(&self, vote: Value) -> Value {
        self.intrinsic("llvm.nvvm.vote.ballot.sync", &[self.i32(-1), vote], Type::i32())
    }

    pub fn nvvm_lane(&self) -> Value {
        self.value("nvvm.read.ptx.sreg.laneid", &[], Type::i32(), &[])
    }

    /// The lanes that happen to be running this very instruction.
    pub fn nvvm_active_lanes(&self) -> Value {
        self.intrinsic("llvm.nvvm.activemask", &[], Type::i32())
    }

    /// `mma.sync` on 64-bit reals, with one element of `left` for each 8 rows.
    pub fn nvvm_multiply(&self, left: &[Value], right: Value, sums: &[Value]) -> Vec<Value> {
        let operands = [left, &[right], sums].concat();
        let mut registers = (0..).map(|number| format!("${number}"));
        let lists = [sums.len(), left.len(), 1, sums.len()].map(|count| {
            format!("{{{}}}", Vec::from_iter(registers.by_ref().take(count)).join(", "))
        });
        let (rows, lists) = (8 * left.len(), lists.join(", "));
        let text = format!("mma.sync.aligned.m{rows}n8k4.row.col.f64.f64.f64.f64 {lists};");
        let constraints = [vec!["=d"; sums.len()], vec!["d"; operands.len()]].concat().join(",");
        self.assembly_with_results(&text, &constraints, &operands, &Value::types(sums))
    }

    pub fn nvvm_clock(&self) -> Value {
        self.value("nvvm.read.ptx.sreg.clock64", &[], Type::i64(), &[])
    }
}

impl Kernel {
    /// Leaves registers for `blocks` blocks of up to so many `threads` on a multiprocessor.
    pub fn set_launch_bounds(self, threads: usize, blocks: usize) {
        self.set(Key::new("nvvm.maxntid"), Attribute::dense_i32(&[threads as i32]));
        self.set_resident_blocks(blocks);
    }

    /// Tells ptxas to use as many registers as leave room for so many blocks on a multiprocessor.
    pub fn set_resident_blocks(self, blocks: usize) {
        self.set(Key::new("nvvm.minctasm"), Attribute::integer(Type::i32(), blocks as i64));
    }

    /// Promises blocks of so many threads along x, so that they are given few enough registers.
    pub fn set_block_size(self, threads: usize) {
        self.set(Key::new("known_block_size"), Attribute::dense_i32(&[threads as i32, 1, 1]));
    }
}
