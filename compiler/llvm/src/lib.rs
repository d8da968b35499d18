//! Safe owners for LLVM modules and target machines.
