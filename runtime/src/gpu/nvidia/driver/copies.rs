//! Filling and copying memory on one card.

use std::ptr;

use cudarc::driver::sys::{self, CUmemorytype};

use super::{Error, Result, Status, Stream};
use crate::gpu::device::{Direction, Transfer};
use crate::memory::Address;

impl Stream {
    pub fn zero(&self, start: Address, size: usize) -> Result<()> {
        self.context.make_current()?;
        call!(cuMemsetD8Async(start.0 as u64, 0, size, self.handle))
    }

    /// Host memory is pageable, so the driver has read an upload's source when this returns.
    pub fn copy(&self, transfer: &Transfer) -> Result<()> {
        let &Transfer { direction, to, from, width, height, .. } = transfer;
        self.context.make_current()?;
        match direction {
            _ if height > 1 => call!(cuMemcpy2DAsync_v2(&describe(transfer), self.handle)),
            Direction::Upload => {
                call!(cuMemcpyHtoDAsync_v2(to.0 as u64, from.pointer().cast(), width, self.handle))
            }
            Direction::Download => {
                call!(cuMemcpyDtoHAsync_v2(to.pointer().cast(), from.0 as u64, width, self.handle))
            }
            Direction::Within | Direction::FromPeer(_) => {
                call!(cuMemcpyDtoDAsync_v2(to.0 as u64, from.0 as u64, width, self.handle))
            }
        }
    }
}

fn describe(transfer: &Transfer) -> sys::CUDA_MEMCPY2D {
    let memory = |host_side| match transfer.direction == host_side {
        true => CUmemorytype::CU_MEMORYTYPE_HOST,
        false => CUmemorytype::CU_MEMORYTYPE_DEVICE,
    };
    sys::CUDA_MEMCPY2D {
        srcXInBytes: 0,
        srcY: 0,
        srcMemoryType: memory(Direction::Upload),
        srcHost: transfer.from.pointer().cast(),
        srcDevice: transfer.from.0 as u64,
        srcArray: ptr::null_mut(),
        srcPitch: transfer.from_pitch as usize,
        dstXInBytes: 0,
        dstY: 0,
        dstMemoryType: memory(Direction::Download),
        dstHost: transfer.to.pointer().cast(),
        dstDevice: transfer.to.0 as u64,
        dstArray: ptr::null_mut(),
        dstPitch: transfer.to_pitch as usize,
        WidthInBytes: transfer.width,
        Height: transfer.height,
    }
}
