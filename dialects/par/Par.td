// The `par` dialect. docs/par-dialect.md gives the reasons for its shape.

include "Types.td"

include "ArrayOps.td"
include "AtomicOps.td"
include "ControlOps.td"
include "DebugOps.td"
include "KernelOps.td"
include "MemoryOps.td"
include "ScanOps.td"
include "ThreadOps.td"
