//! Kernels and what their threads can do.

use super::Builder;
use crate::ir::Recipe;
use crate::ops::{Axis, Barrier, CastOp, GpuModule, Kernel, KernelReturn, ThreadQuery};
use crate::{Attribute, Type, Value, intern};

impl Builder {
    /// The threads that a shuffle spans.
    pub const WARP_SIZE: i64 = 32;

    pub fn gpu_module(&self, symbol: &str) -> GpuModule {
        let module: GpuModule = self.make_from(Recipe { regions: 1, ..Recipe::default() });
        module.body().add_block(&[]);
        module.set_symbol(intern(symbol))
    }

    pub fn kernel(&self, symbol: &str, inputs: &[Type]) -> Kernel {
        let kernel: Kernel = self.make_from(Recipe { regions: 1, ..Recipe::default() });
        kernel.body().add_block(inputs);
        kernel.update_signature();
        kernel.set_symbol(intern(symbol)).set_entry_point(true)
    }

    pub fn kernel_return(&self) {
        self.make::<KernelReturn>(&[], &[]);
    }

    /// The answer, as an `i64`.
    pub fn thread_query(&self, query: ThreadQuery, axis: Axis) -> Value {
        let axis = (ThreadQuery::AXIS, Attribute::parse(axis.name()));
        self.cast(CastOp::Index, self.value(query.name(), &[], Type::index(), &[axis]), Type::i64())
    }

    pub fn barrier(&self) {
        self.make::<Barrier>(&[], &[]);
    }

    /// Ends this thread of an NVIDIA kernel.
    pub fn exit_thread(&self) {
        self.emit(Recipe { name: "nvvm.exit", ..Recipe::default() });
    }
}
