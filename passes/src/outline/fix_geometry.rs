//! `fix-geometry`: settles the blocks of each loop that depends on which thread runs what.
//!
//! ```mlir
//! ^body(%p: i64, %A: ...):                     ^body(%p: i64, %A: ..., %size: i64):
//!   %size = par.dim "count" %A[0]         =>     par.geometry "block_size" %size
//!   scf.if ... { par.geometry "block_size" %size }
//! ```
//!
//! Afterwards such a body starts with its block size, the target's if it names none, and each
//! setting is a constant or a capture that the host computes. The runtime counts these launches
//! itself, since it has the true block size. What no GPU could run is an error here.

use belfry_abi::MAX_BLOCK_MEMORY;
use belfry_dialects::ops::{
    BlockMemory, CountLaunch, Geometry, GeometrySetting, LoopKind, SyncBlock,
};
use belfry_dialects::{Builder, Diagnostic, Module, Operation, SymbolTable};
use rustc_hash::FxHashMap;

use crate::Outcome;
use crate::analysis::call_graph::reachable_from;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::threads::{
    BLOCK_MEMORY_ALIGNMENT, FixedGeometry, SharedMemory, fixes_geometry, reduction_memory,
};
use crate::rewrite::outline::{add_capture, on_host};

pub fn run(module: &Module) -> Outcome {
    let (symbols, default_size) = (module.symbols(), module.target().gpu_block_size);
    for site in LaunchSite::all(module, &symbols) {
        check_callees(&site, &symbols)?;
        if site.source.body.descendants().into_iter().any(fixes_geometry) {
            settle(&site, default_size)?;
            check_limits(&site)?;
            if let Some(count) = count_of(&site) {
                count.erase();
            }
        }
    }
    Ok(())
}

fn settle(site: &LaunchSite, default_size: usize) -> Outcome {
    let body = site.source.body;
    let (sizes, shares): (Vec<_>, Vec<_>) = body
        .find_all::<Geometry>()
        .into_iter()
        .partition(|it| it.setting() == GeometrySetting::BlockSize);
    if let Some(second) = sizes.get(1).or(shares.get(1)) {
        let message = "Can only set GPU block size once per GPU-eligible loop.";
        return Err(Diagnostic::at(second.location(), message));
    }
    let start = || Builder::at_start(body.body().entry(), body.location());
    for setting in shares.iter().chain(&sizes) {
        let Some(outside) = on_host(setting.value(), site, &mut FxHashMap::default()) else {
            let message = "a loop's block size must be known before the loop starts; \
                compute it there, or use @gpu.blockSize";
            return Err(Diagnostic::at(setting.location(), message));
        };
        let b = start();
        let value = match outside.as_constant() {
            Some(constant) => b.i64(constant),
            None => add_capture(site, outside),
        };
        b.geometry(setting.setting(), value);
        setting.erase();
    }
    if sizes.is_empty() {
        let b = start();
        b.geometry(GeometrySetting::BlockSize, b.i64(default_size as i64));
    }
    Ok(())
}

/// The `par.count_launch` that `mark-gpu-eligibility` put before the loop.
fn count_of(site: &LaunchSite) -> Option<Operation> {
    let is_count =
        |it: &Operation| it.is::<CountLaunch>() && it.location() == site.launch.location();
    site.launch.ancestors().take_while(|it| it.parent().is_some()).find_map(|within| {
        let earlier = within.block().operations().into_iter().take_while(|&it| it != within);
        earlier.filter(is_count).last()
    })
}

fn check_callees(site: &LaunchSite, symbols: &SymbolTable) -> Outcome {
    let callees = reachable_from(*site.source.body, symbols).into_iter().skip(1);
    match callees.flat_map(Operation::descendants).find(|&it| fixes_geometry(it)) {
        Some(found) => Err(Diagnostic::at(
            found.location(),
            "not supported yet: barriers, shared memory and thread indices in a recursive procedure",
        )),
        None => Ok(()),
    }
}

fn check_limits(site: &LaunchSite) -> Outcome {
    let source = &site.source;
    let geometry = FixedGeometry::of(source).expect("it has just been settled");
    if source.op.kind() == Some(LoopKind::Scan) {
        let message = "not supported yet: block sizes, barriers and thread indices in a scan";
        return Err(Diagnostic::at(site.location(), message));
    }
    let reduces = source.combine.is_some();
    if reduces && geometry.share.is_some() && !source.body.find_all::<SyncBlock>().is_empty() {
        let message = "not supported yet: @gpu.itersPerThread on a reduction with barriers";
        return Err(Diagnostic::at(site.location(), message));
    }
    let reserved = if reduces { source.form.size_of(reduction_memory(source)) } else { 0 };
    let needed =
        SharedMemory::of(*source.body).size + reserved.next_multiple_of(BLOCK_MEMORY_ALIGNMENT);
    if needed > MAX_BLOCK_MEMORY {
        let last = source.body.find_all::<BlockMemory>().pop();
        let message = format!(
            "this loop needs {needed} bytes of shared memory, and a block has {MAX_BLOCK_MEMORY}"
        );
        return Err(Diagnostic::at(last.map_or(site.location(), |it| it.location()), message));
    }
    Ok(())
}
