//! Names that Chapel's library has and ours lacks, so that using one is reported as our limit and
//! not as the user's mistake. A name leaves these lists when it is implemented.

use belfry_diagnostics::Diagnostic;
use belfry_syntax::ast::Ident;
use belfry_typed::Name;

use super::{ScopeId, Sought};
use crate::error::{Result, unsupported};
use crate::resolver::Resolver;

/// A `use` of one is accepted, as real programs use modules that only dead code calls.
const MODULES: &str = "
    AtomicObjects AutoGpu BLAS BigInteger BlockCycDim BlockDim Buffers CPtr Channel Communication
    CompressedSparseLayout ConcurrentMap Crypto Curl DSIUtil DateTime DimensionalDist2D
    DistributedBag DistributedDeque DistributedIters DistributedMap DynamicLoading EpochManager
    FFTW Futures GMP HDF5 Help Image LAPACK LayoutCS LinearAlgebra LinkedLists LockFreeQueue
    LockFreeStack MPI MemMove NetCDF ParallelIO PeekPoke ProtobufProtocolSupport Python
    RecordParser Regex ReplicatedDim ReplicatedVar Socket SortedSet Spawn Sys SysBasic SysCTypes
    SysError TOML URL UnitTest UnorderedAtomics UnorderedCopy UnrolledLinkedList Vector VisualDebug
    WeakPointer YAML ZMQ Zarr";

/// Of the automatic modules and the language itself.
const AUTOMATIC_NAMES: &str = "
    BoundedRangeType contextManager defaultDist dmap hashable initDeserializable isAssignable
    isCopyable isDmapType lambda opaque readDeserializable serializable vectorizeOnly
    writeSerializable";

/// Of the library's types.
const METHODS: &str = "
    aligned alignedHigh alignedLow back boundedType boundsCheck callStackSize dist distribution
    dsiNumIndices front getFieldRef head lock numColocales position reverse stridable tail these
    unlock";

/// Of the modules that we have in part.
const MEMBERS: [(&str, &str); 9] = [
    ("BlockCycDist", "BlockCyclic"),
    ("BlockDist", "Block newBlockArr newBlockDom"),
    ("CyclicDist", "Cyclic newCyclicArr newCyclicDom"),
    ("StencilDist", "Stencil"),
    ("CTypes", "c_fn_ptr c_memcpy"),
    ("IO", "defaultIOStyle ioLiteral ioNewline iokind ionative iostyle readline"),
    ("Random", "RandomStream SeedGenerator createRandomStream permutation"),
    (
        "MemDiagnostics",
        "memoryUsed printMemAllocStats printMemAllocs printMemAllocsByType startVerboseMem
         startVerboseMemHere stopVerboseMem stopVerboseMemHere",
    ),
    ("Time", "Timer day getCurrentDate getCurrentDayOfWeek Timezone"),
];

fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

pub fn is_missing_module(name: &str) -> bool {
    lists(MODULES, name)
}

pub fn is_missing_method(name: &str) -> bool {
    lists(METHODS, name)
}

/// Whether `name` may be something of `module` that we lack.
fn may_lack(module: &str, name: &str) -> bool {
    is_missing_module(module)
        || MEMBERS.iter().any(|&(owner, names)| owner == module && lists(names, name))
}

impl Resolver<'_> {
    /// The error for a name that lookup did not find.
    pub fn undeclared<T>(&self, Ident { name, span }: Ident) -> Result<T> {
        if lists(AUTOMATIC_NAMES, &name) {
            return unsupported(span, format!("'{name}'"));
        }
        let is_in = |code: &str| {
            code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| name == it)
        };
        if self.program.foreign.blocks.iter().any(|(code, _)| is_in(code)) {
            return unsupported(span, format!("'{name}' as its extern block has it"));
        }
        let suspects: Vec<_> =
            self.used_modules(self.scope).filter(|module| may_lack(module, &name)).collect();
        match suspects.as_slice() {
            [] => {
                let message = format!("'{name}' undeclared (first use this function)");
                self.not_found(Diagnostic::error(span, message), &name, Sought::InScope)
            }
            [module] => unsupported(span, format!("'{name}' of module {module}")),
            modules => {
                let modules: Vec<_> = modules.iter().map(Name::as_str).collect();
                unsupported(span, format!("'{name}' of module {}", modules.join(" or ")))
            }
        }
    }

    /// The error for `owner.name`, where `scope` is that of the module or enum `owner`.
    pub fn no_such_export<T>(
        &self,
        scope: ScopeId,
        owner: Name,
        Ident { name, span }: Ident,
    ) -> Result<T> {
        let module = self.scopes[scope].module.map(|module| &self.modules[module]);
        match module.filter(|module| self.in_library(module.span) && may_lack(&module.name, &name))
        {
            Some(module) => unsupported(span, format!("'{name}' of module {}", module.name)),
            None => {
                let message = format!("'{owner}' has no public member named '{name}'");
                self.not_found(Diagnostic::error(span, message), &name, Sought::Export(scope))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::library;

    #[test]
    fn no_module_of_the_library_is_listed_as_missing() {
        for module in super::MODULES.split_ascii_whitespace() {
            assert!(library::source(module).is_none(), "{module} is implemented");
        }
    }
}
