//! Launches and `on` blocks.

use belfry_dialects::ops::{CountLaunch, Launch, On};
use belfry_dialects::{Builder, MemoryClass, Type, TypeKind, Value};

use super::{LaunchTarget, Lowering};
use crate::Runtime;
use crate::analysis::layout::{ArrayForm, WORD};
use crate::rewrite::splice::splice;

impl Lowering {
    pub(super) fn launch(&mut self, b: &Builder, launch: Launch) -> Vec<Value> {
        let LaunchTarget { buffer: layout, form, is_parallel } = self.loops[launch.target()];
        let buffer = self.stack_slot(b, Type::llvm_array(Type::i64(), form.size_of(layout) / WORD));
        // The header comes first, and is the runtime's to fill in.
        let offsets = form.offsets(layout).split_off(1);
        for (value, &offset) in launch.operands().into_iter().zip(&offsets) {
            let address = b.offset_bytes(buffer, offset);
            match (value.ty().kind(), form) {
                (TypeKind::Array(_), ArrayForm::Header) => {
                    b.copy_bytes(address, self.header_in_reach(b, value), form.size_of(value.ty()))
                }
                _ => _ = b.llvm_store(value, address),
            }
        }

        let identities = launch.identities();
        let accumulator = Type::tuple(&Value::types(&identities));
        let result = match identities.is_empty() {
            true => b.llvm_zero(Type::pointer()),
            false => self.stack_slot(b, self.llvm_type(accumulator)),
        };
        let totals: Vec<_> =
            self.form.offsets(accumulator).iter().map(|&it| b.offset_bytes(result, it)).collect();
        for (&identity, &total) in identities.iter().zip(&totals) {
            b.llvm_store(identity, total);
        }

        let (record, extents) =
            (b.address_of(launch.target(), 0), b.offset_bytes(buffer, offsets[0]));
        let is_parallel = b.i64(is_parallel.into());
        self.call(b, Runtime::Launch, &[record, buffer, extents, is_parallel, result]);
        let load = |(total, ty)| b.llvm_load(total, ty, MemoryClass::Data).result();
        totals.into_iter().zip(accumulator.parts()).map(load).collect()
    }

    pub(super) fn count_launch(&mut self, b: &Builder, count: CountLaunch) {
        let is_initializer = b.i64(count.is_initializer().into());
        let arguments = [self.site(b), b.product(&count.extents()), is_initializer];
        self.call(b, Runtime::CountLaunch, &arguments);
    }

    pub(super) fn on(&mut self, b: &Builder, on: On) {
        let site = self.site(b);
        let previous = self.call(b, Runtime::OnEnter, &[site, on.node(), on.sublocale()]);
        splice(b, on.body(), &[], &[]);
        self.call(b, Runtime::OnExit, &previous);
    }
}
