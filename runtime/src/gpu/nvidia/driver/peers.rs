//! The driver's calls that involve two cards.

use std::ptr;

use cudarc::driver::sys::{self, CUmemorytype};

use super::{Card, Context, Error, Result, Status, Stream};
use crate::gpu::device::Transfer;

impl Card {
    pub fn can_access(&self, peer: &Card) -> Result<bool> {
        let mut answer = 0;
        call!(cuDeviceCanAccessPeer(&mut answer, self.handle, peer.handle))?;
        Ok(answer != 0)
    }
}

impl Context {
    pub fn set_access(self, peer: Context, is_enabled: bool) -> Result<()> {
        self.make_current()?;
        match is_enabled {
            true => call!(cuCtxEnablePeerAccess(peer.0.pointer().cast(), 0)),
            false => call!(cuCtxDisablePeerAccess(peer.0.pointer().cast())),
        }
    }
}

impl Stream {
    /// A copy to this stream's card from the one whose context is `source`.
    pub fn copy_from(&self, source: Context, transfer: &Transfer) -> Result<()> {
        let &Transfer { to, from, width, height, .. } = transfer;
        let (to, from) = (to.0 as u64, from.0 as u64);
        let (target, source) = (self.context.0.pointer().cast(), source.0.pointer().cast());
        self.context.make_current()?;
        if height == 1 {
            return call!(cuMemcpyPeerAsync(to, target, from, source, width, self.handle));
        }
        let rows = sys::CUDA_MEMCPY3D_PEER {
            srcXInBytes: 0,
            srcY: 0,
            srcZ: 0,
            srcLOD: 0,
            srcMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
            srcHost: ptr::null(),
            srcDevice: from,
            srcArray: ptr::null_mut(),
            srcContext: source,
            srcPitch: transfer.from_pitch as usize,
            srcHeight: height,
            dstXInBytes: 0,
            dstY: 0,
            dstZ: 0,
            dstLOD: 0,
            dstMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
            dstHost: ptr::null_mut(),
            dstDevice: to,
            dstArray: ptr::null_mut(),
            dstContext: target,
            dstPitch: transfer.to_pitch as usize,
            dstHeight: height,
            WidthInBytes: width,
            Height: height,
            Depth: 1,
        };
        call!(cuMemcpy3DPeerAsync(&rows, self.handle))
    }
}
