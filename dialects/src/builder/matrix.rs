//! Products of half precision on tensor cores, and the copies that feed them.

use super::Builder;
use crate::ops::{self, CastOp};
use crate::{Type, Value};

impl Builder {
    pub fn multiply_strips(
        &self,
        strips: [Value; 2],
        along_trips: [bool; 2],
        sums: &[Value],
    ) -> Vec<Value> {
        let product =
            self.make::<ops::MultiplyStrips>(&[&strips, sums].concat(), &Value::types(sums));
        product
            .set_along_trips(usize::from(along_trips[0]) | usize::from(along_trips[1]) << 1)
            .results()
    }

    pub fn start_copy(&self, to: Value, from: Value) {
        self.make::<ops::StartCopy>(&[to, from], &[]);
    }

    pub fn await_copies(&self, pending: usize) {
        self.make::<ops::AwaitCopies>(&[], &[]).set_pending(pending);
    }

    /// The 32 bits by which instructions know an address in shared memory.
    pub fn shared_address(&self, pointer: Value) -> Value {
        let shared = self.cast(CastOp::AddressSpace, pointer, Type::pointer_in(3));
        self.cast(CastOp::PointerToInt, shared, Type::i32())
    }

    pub fn nvvm_start_copy(&self, to: Value, from: Value) {
        let from = self.cast(CastOp::AddressSpace, from, Type::pointer_in(1));
        let operands = [self.shared_address(to), from];
        self.assembly("cp.async.cg.shared.global [$0], [$1], 16;", "r,l", &operands, &[]);
    }

    /// With `for_wgmma`, that instruction then sees all that this thread has stored.
    pub fn nvvm_await_copies(&self, pending: usize, for_wgmma: bool) {
        let fence = if for_wgmma { " fence.proxy.async.shared::cta;" } else { "" };
        let text = format!("cp.async.commit_group; cp.async.wait_group {pending};{fence}");
        self.assembly(&text, "~{memory}", &[], &[]);
    }

    /// `ldmatrix`: four matrices of 8 by 8, each row of which one lane points at.
    pub fn nvvm_load_matrices(&self, address: Value, transposes: bool) -> Vec<Value> {
        let how = if transposes { ".trans" } else { "" };
        let text =
            format!("ldmatrix.sync.aligned.m8n8.x4{how}.shared.b16 {}, [$4];", registers(0..4));
        self.assembly_with_results(&text, "=r,=r,=r,=r,r,~{memory}", &[address], &[Type::i32(); 4])
    }

    /// `mma.sync` on 16 rows, 8 columns and 16 trips.
    pub fn nvvm_multiply_halves(
        &self,
        left: &[Value],
        right: &[Value],
        sums: &[Value],
    ) -> Vec<Value> {
        let lists = [0..4, 4..8, 8..10, 10..14].map(registers).join(", ");
        let text = format!("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {lists};");
        let operands = [left, right, sums].concat();
        self.assembly_with_results(
            &text,
            "=f,=f,=f,=f,r,r,r,r,r,r,f,f,f,f",
            &operands,
            &[Type::f32(); 4],
        )
    }

    /// A `wgmma` on 64 rows, 128 columns and 16 trips for each of the `steps`, which name the first of
    /// its 64 `sums` and give the descriptors of its operands. It waits for them all.
    pub fn nvvm_multiply_in_group(
        &self,
        steps: &[(usize, [Value; 2])],
        transposes: [bool; 2],
        sums: &[Value],
    ) -> Vec<Value> {
        let ([left, right], mut text) =
            (transposes.map(u8::from), "wgmma.fence.sync.aligned;\n".to_owned());
        for (number, &(first, _)) in steps.iter().enumerate() {
            let (own, descriptor) = (registers(first..first + 64), sums.len() + 2 * number);
            text += &format!(
                "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {own}, ${descriptor}, ${}, 1, 1, 1, {left}, {right};\n",
                descriptor + 1
            );
        }
        text += "wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;";
        let tied = String::from_iter((0..sums.len()).map(|place| format!("{place},")));
        let constraints =
            "=f,".repeat(sums.len()) + &"l,l,".repeat(steps.len()) + &tied + "~{memory}";
        let operands = Vec::from_iter(steps.iter().flat_map(|it| it.1).chain(sums.iter().copied()));
        self.assembly_with_results(&text, &constraints, &operands, &Value::types(sums))
    }

    pub(super) fn assembly_with_results(
        &self,
        text: &str,
        constraints: &str,
        operands: &[Value],
        results: &[Type],
    ) -> Vec<Value> {
        let all =
            self.assembly(text, constraints, operands, &[Type::llvm_struct(results)]).result();
        results.iter().enumerate().map(|(index, &ty)| self.extract_value(all, index, ty)).collect()
    }
}

fn registers(numbers: std::ops::Range<usize>) -> String {
    format!("{{{}}}", Vec::from_iter(numbers.map(|number| format!("${number}"))).join(", "))
}
