//! What a program says about a kernel's threads.

use belfry_dialects::ops::{GeometrySetting, ThreadFact};
use belfry_dialects::{Builder, Value};
use belfry_typed::GpuPrimitive;

use crate::unit::Unit;

pub fn primitive(
    b: Builder,
    unit: &mut Unit,
    primitive: GpuPrimitive,
    operands: &[Value],
) -> Option<Value> {
    match primitive {
        GpuPrimitive::Thread { fact, axis } => {
            let fact = ThreadFact::from_name(&fact).expect("resolution has checked the name");
            return Some(b.thread(fact, axis));
        }
        GpuPrimitive::BlockMemory { count, element } => {
            return Some(b.block_memory(count, unit.ty(element)));
        }
        GpuPrimitive::Shuffle => {
            return Some(b.shuffle(operands[0], operands[1], b.i32(-1)).result());
        }
        GpuPrimitive::Ballot => return Some(b.ballot(operands[0])),
        GpuPrimitive::Clock => return Some(b.clock()),

        GpuPrimitive::BlockSize => b.geometry(GeometrySetting::BlockSize, operands[0]),
        GpuPrimitive::IterationsPerThread { cyclic } => {
            let order = if cyclic { GeometrySetting::Cyclic } else { GeometrySetting::Consecutive };
            b.geometry(order, operands[0]);
        }
        GpuPrimitive::SyncBlock => b.sync_block(),
        GpuPrimitive::SyncWarp => b.sync_warp(operands[0]),
    }
    None
}
