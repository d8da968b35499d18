//! What the emulated GPU says of itself.

use belfry_abi::MAX_BLOCK_THREADS;
use cudarc::driver::sys::CUdevice_attribute::*;

use crate::workers;

/// One of CUDA's attributes. What has no meaning here, such as a size of textures, is 0.
pub fn value(number: u32) -> i32 {
    const THREADS: i32 = MAX_BLOCK_THREADS as i32;
    let known = [
        (CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, THREADS),
        (CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, THREADS),
        (CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, THREADS),
        (CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, THREADS),
        (CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64),
        (CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, i32::MAX),
        (CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65_535),
        (CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65_535),
        (CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10),
        (CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 48 << 10),
        (CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32),
        (CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, workers::count() as i32),
        // In kilohertz: `gpuClock` counts nanoseconds.
        (CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1_000_000),
        (CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1),
        (CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, 1),
    ];
    known.into_iter().find(|&(which, _)| which as u32 == number).map_or(0, |(_, value)| value)
}
