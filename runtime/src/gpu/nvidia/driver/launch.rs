//! Launching kernels, one at a time or as a graph.

use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;

use belfry_abi::Geometry;
use cudarc::driver::sys;

use super::library::first_missing;
use super::{Context, Error, Result, Status, Stream};
use crate::memory::Address;

/// These came with CUDA 12.3 at the latest. An older driver launches every kernel by itself.
const GRAPH_SYMBOLS: &str = "cuGraphCreate cuGraphAddKernelNode_v2 cuGraphInstantiateWithFlags \
    cuGraphAddDependencies_v2 cuGraphDestroy cuGraphLaunch cuGraphExecDestroy";

/// All that a launch consists of.
#[derive(PartialEq, Eq)]
pub struct KernelCall {
    pub function: Address,
    pub geometry: Geometry,
    /// In bytes, besides what the kernel declares.
    pub shared: u32,
    pub parameters: Vec<u8>,
    /// Whether the kernel itself waits for the one before.
    pub overlaps: bool,
}

/// Launches that run one after another. It may be dropped while they do.
pub struct Graph {
    context: Context,
    handle: sys::CUgraphExec,
}

impl Stream {
    pub fn launch(&self, call: &KernelCall) -> Result<()> {
        let Geometry { grid, block } = call.geometry;
        self.context.make_current()?;
        call.with_parameters(|extra| {
            call!(cuLaunchKernel(
                call.function.pointer().cast(),
                grid[0],
                grid[1],
                grid[2],
                block[0],
                block[1],
                block[2],
                call.shared,
                self.handle,
                ptr::null_mut(),
                extra,
            ))
        })
    }

    /// As [`Stream::launch`], but no block starts until there is room for all.
    pub fn launch_at_once(&self, call: &KernelCall) -> Result<()> {
        let Geometry { grid, block } = call.geometry;
        let mut parameters = [call.parameters.as_ptr().cast_mut().cast::<c_void>()];
        self.context.make_current()?;
        call!(cuLaunchCooperativeKernel(
            call.function.pointer().cast(),
            grid[0],
            grid[1],
            grid[2],
            block[0],
            block[1],
            block[2],
            call.shared,
            self.handle,
            parameters.as_mut_ptr(),
        ))
    }

    /// `None` if the driver has no graphs.
    pub fn build_graph(&self, calls: &[KernelCall]) -> Option<Result<Graph>> {
        static HAS_GRAPHS: OnceLock<bool> = OnceLock::new();
        let has_graphs = *HAS_GRAPHS.get_or_init(|| first_missing(GRAPH_SYMBOLS).is_none());
        has_graphs.then(|| {
            let (mut outline, mut handle) = (ptr::null_mut(), ptr::null_mut());
            self.context.make_current()?;
            call!(cuGraphCreate(&mut outline, 0))?;
            let built = add_chain(outline, calls)
                .and_then(|()| call!(cuGraphInstantiateWithFlags(&mut handle, outline, 0)));
            _ = call!(cuGraphDestroy(outline));
            built.map(|()| Graph { context: self.context, handle })
        })
    }

    pub fn replay(&self, graph: &Graph) -> Result<()> {
        self.context.make_current()?;
        call!(cuGraphLaunch(graph.handle, self.handle))
    }
}

/// Adds a node for each call, which waits for the one before.
fn add_chain(outline: sys::CUgraph, calls: &[KernelCall]) -> Result<()> {
    let mut node: sys::CUgraphNode = ptr::null_mut();
    for call in calls {
        let (Geometry { grid, block }, previous) = (call.geometry, node);
        call.with_parameters(|extra| {
            let description = sys::CUDA_KERNEL_NODE_PARAMS {
                func: call.function.pointer().cast(),
                gridDimX: grid[0],
                gridDimY: grid[1],
                gridDimZ: grid[2],
                blockDimX: block[0],
                blockDimY: block[1],
                blockDimZ: block[2],
                sharedMemBytes: call.shared,
                kernelParams: ptr::null_mut(),
                extra,
                kern: ptr::null_mut(),
                ctx: ptr::null_mut(),
            };
            call!(cuGraphAddKernelNode_v2(&mut node, outline, ptr::null(), 0, &description))
        })?;
        if !previous.is_null() {
            call!(cuGraphAddDependencies_v2(outline, &previous, &node, &edge_to(call), 1))?;
        }
    }
    Ok(())
}

fn edge_to(call: &KernelCall) -> sys::CUgraphEdgeData {
    let mut edge = sys::CUgraphEdgeData { from_port: 0, to_port: 0, type_: 0, reserved: [0; 5] };
    if call.overlaps {
        edge.from_port = sys::CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC as u8;
        edge.type_ = sys::CUgraphDependencyType::CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC as u8;
    }
    edge
}

impl KernelCall {
    /// Lends the list through which the driver takes the parameters as one buffer.
    fn with_parameters<T>(&self, work: impl FnOnce(*mut *mut c_void) -> T) -> T {
        let key = |key: u32| ptr::without_provenance_mut::<c_void>(key as usize);
        let mut size = self.parameters.len();
        let mut extra = [
            key(sys::CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT),
            self.parameters.as_ptr().cast_mut().cast(),
            key(sys::CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT),
            ptr::from_mut(&mut size).cast(),
            key(sys::CU_LAUNCH_PARAM_END_AS_INT),
        ];
        work(extra.as_mut_ptr())
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        _ = self.context.make_current().and_then(|()| call!(cuGraphExecDestroy(self.handle)));
    }
}
