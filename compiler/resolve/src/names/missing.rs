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
    AutoGpu BLAS BigInteger BlockCycDist BlockDist
    Buffers CPtr CommDiagnostics Communication CompressedSparseLayout ConcurrentMap
    CopyAggregation Crypto Curl CyclicDist DSIUtil DateTime Debugger DimensionalDist2D DistributedBag
    DistributedDeque DistributedIters DynamicIters FFTW FormattedIO Futures GMP HDF5 HashedDist Heap
    Help Image JSON LAPACK LayoutCS LinearAlgebra LinkedLists MPI MemMove NetCDF PeekPoke
    PrivateDist Python Random RecordParser Regex ReplicatedDim BlockDim BlockCycDim ReplicatedDist ReplicatedVar Search
    Socket SortedSet Spawn StencilDist Sys SysBasic SysCTypes SysError TOML URL
    UnitTest UnorderedAtomics UnorderedCopy VisualDebug WeakPointer YAML Zarr ZMQ";

/// Of the automatic modules and the language itself.
const AUTOMATIC_NAMES: &str = "
    defaultDist dmap hashable
    initDeserializable opaque readDeserializable
    serializable vectorizeOnly writeSerializable
    contextManager
    isCopyable isAssignable
    BoundedRangeType
    isUnionType isDmapType lambda";

/// Of the library's types.
const METHODS: &str = "
    back
    distribution dsiNumIndices front getFieldRef
    localSubdomains reverse
    these
    position lock unlock head tail callStackSize boundsCheck stridable aligned alignedLow alignedHigh boundedType dist
    numColocales";

/// Of the modules that we have in part.
const MEMBERS: [(&str, &str); 5] = [
    ("CTypes", "c_fn_ptr c_memcpy"),
    ("IO", "defaultIOStyle ioLiteral ioNewline iokind ionative iostyle readline"),
    ("Random", "RandomStream SeedGenerator createRandomStream permutation"),
    (
        "MemDiagnostics",
        "memoryUsed printMemAllocStats printMemAllocs printMemAllocsByType startVerboseMem startVerboseMemHere
         stopVerboseMem stopVerboseMemHere",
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
