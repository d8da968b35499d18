//! Filling and copying memory on one card.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use cudarc::driver::sys::{self, CUmemorytype, CUpointer_attribute};

use super::{Context, Error, HAS_CALLED_C, Result, Status, Stream};
use crate::gpu::device::{Direction, Transfer};
use crate::memory::Address;

impl Context {
    /// Returns whether it did. It leaves the memory to C code that may want to lock it itself.
    pub fn lock_pages(self, start: Address, size: usize) -> bool {
        let (start, flags) = (start.pointer().cast(), sys::CU_MEMHOSTREGISTER_PORTABLE);
        !HAS_CALLED_C.load(Relaxed)
            && self
                .make_current()
                .and_then(|()| call!(cuMemHostRegister_v2(start, size, flags)))
                .is_ok()
    }

    pub fn unlock_pages(self, start: Address) {
        _ = self.make_current().and_then(|()| call!(cuMemHostUnregister(start.pointer().cast())));
    }
}

impl Stream {
    pub fn zero(&self, start: Address, size: usize) -> Result<()> {
        self.context.make_current()?;
        call!(cuMemsetD8Async(start.0 as u64, 0, size, self.handle))
    }

    /// Whether an upload from `source` may read it after [`Stream::copy`] has returned. That is so
    /// if C code has pinned it.
    pub fn reads_late(&self, source: Address) -> bool {
        let (mut kind, mut which) = (0_u32, CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
        let mut answer = (&raw mut kind).cast();
        // Pageable memory has no type.
        HAS_CALLED_C.load(Relaxed)
            && call!(cuPointerGetAttributes(1, &mut which, &mut answer, source.0 as u64)).is_ok()
            && kind != 0
    }

    pub fn copy(&self, transfer: &Transfer) -> Result<()> {
        let &Transfer { direction, to, from, width, height, .. } = transfer;
        self.context.make_current()?;
        match direction {
            _ if height > 1 => self.copy_rectangle(transfer),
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

    fn copy_rectangle(&self, transfer: &Transfer) -> Result<()> {
        let rectangle = describe(transfer);
        match call!(cuMemcpy2DAsync_v2(&rectangle, self.handle)) {
            // Within a card, it may refuse a pitch that `cuMemAllocPitch` did not choose.
            Err(Error { status: Status::CUDA_ERROR_INVALID_VALUE, .. })
                if transfer.direction == Direction::Within =>
            {
                call!(cuMemcpy2DUnaligned_v2(&rectangle))
            }
            outcome => outcome,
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
