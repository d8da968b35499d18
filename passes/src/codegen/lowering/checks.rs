//! Run-time checks, and what happens when one fails.

use std::mem::offset_of;

use belfry_abi::{Failure, KernelHeader};
use belfry_dialects::ops::{Check, CheckBounds, DimField, IntPredicate, Kernel, KernelCheck};
use belfry_dialects::{Builder, MemoryClass, Operation, Type, Value};

use super::{Lowering, Processor, entry_block};
use crate::Runtime;
use crate::analysis::call_graph::reachable_from;
use crate::analysis::layout::WORD;

impl Lowering {
    pub(super) fn check(&mut self, b: &Builder, check: Check) {
        b.if_then(b.not(check.ok()), |b| self.fail(&b, Some(check.message()), &check.values()));
    }

    pub(super) fn check_bounds(&mut self, b: &Builder, check: CheckBounds) {
        let (array, indices) = (check.array(), check.indices());
        let is_missing = |(dimension, &index)| {
            let dim = |field| self.dim(b, array, dimension, field);
            let [distance, position] = self.locate(b, array, dimension, index);
            let is_outside =
                b.compare(IntPredicate::GreaterOrEqualUnsigned, position, dim(DimField::Count));
            if !array.ty().as_array().strided {
                return is_outside;
            }
            let reached = b.mul(position, dim(DimField::Step));
            b.or(is_outside, b.compare(IntPredicate::NotEqual, reached, distance))
        };
        let any = indices.iter().enumerate().map(is_missing).reduce(|any, next| b.or(any, next));
        b.if_then(any.unwrap_or_else(|| b.bool(false)), |b| {
            let report = |(dimension, &index)| {
                let dim = |field| self.dim(&b, array, dimension, field);
                [index, dim(DimField::Low), dim(DimField::High), dim(DimField::Step)]
            };
            let values: Vec<_> = indices.iter().enumerate().flat_map(report).collect();
            self.fail(&b, None, &values);
        });
    }

    /// Stops the program, or in an NVIDIA kernel the thread. No `message` means a bounds check.
    pub(super) fn fail(&mut self, b: &Builder, message: Option<&'static str>, values: &[Value]) {
        let check = KernelCheck { at: b.location, message, values: values.len() };
        match self.processor {
            Processor::Host => {
                let words = self.scope.check(&check);
                let record = self.scope.constant("check", &words).expect("it is not empty");
                let values = self.spill(b, values);
                self.call(b, Runtime::CheckFailed, &[b.address_of(record, 0), values]);
            }
            Processor::Nvidia => {
                let number = b.i32(self.number_of(check) as i32);
                let record = header_field(b, offset_of!(KernelHeader, failure));
                let arguments = [&[record, number], values].concat();
                b.llvm_call(self.reporter(&Value::types(&arguments)), &arguments, &[]);
                b.llvm_store(b.i32(1), header_field(b, offset_of!(KernelHeader, stopped)));
                b.exit_thread();
            }
        }
    }

    /// Makes a kernel that has checks do nothing once one has failed, here or in an earlier kernel.
    pub(super) fn skip_after_failure(&self, kernel: Kernel) {
        let is_check = |it: Operation| it.is::<Check>() || it.is::<CheckBounds>();
        let code = reachable_from(*kernel, &self.scope.symbols);
        if code.iter().flat_map(|part| part.descendants()).any(is_check) {
            let b = &Builder::at_start(kernel.body().entry(), kernel.location());
            let flag = header_field(b, offset_of!(KernelHeader, stopped));
            let stopped = b.llvm_load(flag, Type::i32(), MemoryClass::Data).result();
            b.if_then(b.compare(IntPredicate::NotEqual, stopped, b.i32(0)), |b| b.exit_thread());
        }
    }

    fn number_of(&mut self, check: KernelCheck) -> usize {
        let key = |it: &KernelCheck| {
            (it.at.site().map(|site| (site.file, site.line)), it.message, it.values)
        };
        self.kernel_checks.iter().position(|known| key(known) == key(&check)).unwrap_or_else(|| {
            self.kernel_checks.push(check);
            self.kernel_checks.len() - 1
        })
    }

    /// The device function that fills in the `Failure`, unless another thread got there first. It
    /// takes the record, the check's number and its values.
    fn reporter(&mut self, inputs: &[Type]) -> &'static str {
        let function =
            self.scope.function(&format!("belfry.report.{}", inputs.len() - 2), inputs, &[]);
        if !function.is_extern() {
            return function.symbol();
        }
        let b = Builder::at_end(function.add_entry(), function.location());
        let parameters = b.block().arguments();
        let (record, number, values) = (parameters[0], parameters[1], &parameters[2..]);
        let raised = b.offset_bytes(record, offset_of!(Failure, raised));
        let is_zero = |b: &Builder, value| b.compare(IntPredicate::Equal, value, b.i32(0));
        // The plain load spares most threads an atomic operation on the host's memory.
        b.if_then(is_zero(&b, b.llvm_load(raised, Type::i32(), MemoryClass::Data).result()), |b| {
            b.if_then(is_zero(&b, b.fetch_add(raised, b.i32(1))), |b| {
                b.llvm_store(number, b.offset_bytes(record, offset_of!(Failure, check)));
                for (index, &value) in values.iter().enumerate() {
                    let offset = offset_of!(Failure, values) + index * WORD;
                    b.llvm_store(value, b.offset_bytes(record, offset));
                }
            });
        });
        b.llvm_return(&[]);
        function.symbol()
    }
}

/// A field of the `KernelHeader`. A kernel's parameter starts with that, or points at it, and a
/// device function's first parameter is it.
fn header_field(b: &Builder, offset: usize) -> Value {
    let mut header = entry_block(b).argument(0);
    if header.ty() == Type::pointer() {
        let address = b.offset_bytes(header, offset);
        return b.llvm_load(address, Type::pointer(), MemoryClass::Data).result();
    }
    if header.ty().part(0) != Type::pointer() {
        header = b.extract_value(header, 0, header.ty().part(0));
    }
    b.extract_value(header, offset / WORD, Type::pointer())
}
