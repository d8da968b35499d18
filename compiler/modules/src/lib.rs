//! The standard modules, built into the compiler.

pub mod missing;

use std::path::PathBuf;
use std::{env, fs};

/// What the names of the library's files start with. Later phases tell its code by this.
pub const FOLDER: &str = "$BELFRY/";

macro_rules! source {
    ($folder:literal, $module:ident) => {
        include_str!(concat!("../", $folder, "/", stringify!($module), ".chpl"))
    };
}

macro_rules! modules {
    (
        automatic: [$($automatic:ident,)*],
        late: [$($late:ident,)*],
        on_request: [$($other:ident,)*],
    ) => {
        /// Those that every program uses without saying so.
        pub const AUTOMATIC: &[&str] = &[$(stringify!($automatic)),*];

        pub const ON_REQUEST: &[&str] = &[$(stringify!($other)),*];

        fn built_in(module: &str) -> Option<&'static str> {
            match module {
                $(stringify!($automatic) => Some(source!("automatic", $automatic)),)*
                $(stringify!($late) => Some(source!("late", $late)),)*
                $(stringify!($other) => Some(source!("standard", $other)),)*
                _ => None,
            }
        }
    };
}

modules! {
    automatic: [
        Atomics, AutoMath, ChapelArray, ChapelBase, ChapelClass, ChapelConfig, ChapelDomain,
        ChapelEnum, ChapelError, ChapelIO, ChapelInterfaces, ChapelIteration, ChapelLayout, ChapelLocale, ChapelRange,
        ChapelRecord, ChapelReduce, ChapelResize, ChapelSlice, ChapelString, ChapelTasks,
        ChapelTuple, Errors, Types,
    ],
    late: [
        ChapelBlocks, ChapelBuffer, ChapelBytes, ChapelComplex, ChapelDealtTable, ChapelDistribution, ChapelEncoding, ChapelExtern,
        ChapelHash, ChapelIndexTable, ChapelIrregular, ChapelLibrary, ChapelParcel, ChapelPrivatization, ChapelReducers, ChapelScan, ChapelSystem, ChapelTable, ChapelText,
        ChapelTextIndex, ChapelUnion, IOChannel, IOFile, IOReader, IOScan, IOSerializers, IOWriter,
        SortInPlace, TimeCalendar,
    ],
    on_request: [
        AllLocalesBarriers, ArgumentParser, Barriers, BitOps, BlockCycDist, BlockDist, CTypes, ChapelRemoteVars,
        ChplConfig, Collection, Collectives, CommDiagnostics, Communication, CopyAggregation, CyclicDist, Debugger, DistributedIters,
        DynamicIters, FileSystem, GPU, GPUDiagnostics, GpuAlgorithms, GpuAttributes, GpuDiagnostics,
        GpuSorting, GpuTransfers, GpuWarps, HashedDist, Heap, IO, JSON, LinkedLists, List, Map, Math, MemDiagnostics,
        Memory, OS, Path, PrecisionSerializer, PrivateDist, Random, RangeChunk, Reflection,
        ReplicatedDist, ReplicatedVar, Search, Set, Sort, SortedMap, StencilDist, Subprocess, Time, Version, VisualDebug,
    ],
}

/// `BELFRY_MODULES` names a folder like this crate's, so that work on the library takes no rebuilding.
pub fn source(module: &str) -> Option<&'static str> {
    let Some(root) = env::var_os("BELFRY_MODULES").map(PathBuf::from) else {
        return built_in(module);
    };
    let read = |folder| fs::read_to_string(root.join(folder).join(format!("{module}.chpl"))).ok();
    ["automatic", "late", "standard"].into_iter().find_map(read).map(|text| &*text.leak())
}

pub fn file_name(module: &str) -> String {
    format!("{FOLDER}{module}.chpl")
}
