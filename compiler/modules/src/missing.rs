//! Names that Chapel's library has and ours lacks, so that using one is reported as our limit and
//! not as the user's mistake. A name leaves these lists when it is implemented.

/// A `use` of one is accepted, as real programs use modules that only dead code calls.
const MODULES: &str = "
    AtomicObjects AutoGpu BLAS BigInteger BlockCycDim BlockDim Buffers CPtr Channel
    CompressedSparseLayout ConcurrentMap Crypto Curl DSIUtil DateTime DimensionalDist2D
    DistributedBag DistributedDeque DistributedMap DynamicLoading EpochManager
    FFTW Futures GMP HDF5 Help Image LAPACK LayoutCS LinearAlgebra LockFreeQueue
    LockFreeStack MPI MemMove NetCDF ParallelIO PeekPoke ProtobufProtocolSupport Python
    RecordParser Regex ReplicatedDim Socket SortedSet Spawn Sys SysBasic SysCTypes
    SysError TOML URL UnitTest UnorderedAtomics UnorderedCopy UnrolledLinkedList Vector
    WeakPointer YAML ZMQ Zarr";

/// Of the automatic modules and the language itself.
const AUTOMATIC_NAMES: &str = "
    BoundedRangeType contextManager dmap hashable initDeserializable isDmapType lambda
    opaque readDeserializable serializable vectorizeOnly writeSerializable";

/// Of upstream's own modules. Build lines set them, and they would change nothing here.
const IDLE_CONFIGS: &str = "
    debugBulkTransfer debugDataPar disableAliasedBulkTransfer newRangeLiteralType
    noParSafeWarning parallelAssignThreshold useBulkTransfer useBulkTransferDist useBulkTransferStride";

/// Of the library's types.
const METHODS: &str = "
    aligned alignedHigh alignedLow back boundedType boundsCheck callStackSize choice dist
    dsiNumIndices front getFieldRef head lock numColocales position reverse stridable strptime tail
    these unlock";

/// Of the modules that we have in part.
const MEMBERS: [(&str, &str); 10] = [
    ("ArgumentParser", "HelpHandler"),
    ("BlockCycDist", "BlockCyclic"),
    ("BlockDist", "Block newBlockArr newBlockDom"),
    ("CyclicDist", "Cyclic newCyclicArr newCyclicDom"),
    ("StencilDist", "Stencil"),
    ("CTypes", "c_memcpy"),
    ("IO", "defaultIOStyle ioLiteral ioNewline iokind ionative iostyle readline"),
    (
        "POSIX",
        "chmod close creat fcntl gettimeofday kill localtime mode_t off_t open pipe read select stat
         struct_stat struct_timeval struct_tm time time_t write",
    ),
    ("Random", "RandomStream SeedGenerator createRandomStream permutation"),
    ("Time", "Timer day getCurrentDate getCurrentDayOfWeek Timezone"),
];

fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

pub fn is_missing_module(name: &str) -> bool {
    lists(MODULES, name)
}

pub fn is_missing_name(name: &str) -> bool {
    lists(AUTOMATIC_NAMES, name)
}

pub fn is_missing_method(name: &str) -> bool {
    lists(METHODS, name)
}

pub fn is_idle_config(name: &str) -> bool {
    lists(IDLE_CONFIGS, name)
}

/// Whether `name` may be something of `module` that we lack.
pub fn may_lack(module: &str, name: &str) -> bool {
    is_missing_module(module)
        || MEMBERS.iter().any(|&(owner, names)| owner == module && lists(names, name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_module_of_the_library_is_listed_as_missing() {
        for module in super::MODULES.split_ascii_whitespace() {
            assert!(crate::source(module).is_none(), "{module} is implemented");
        }
    }
}
