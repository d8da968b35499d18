//! Lets a `belfry` that was built with glibc 2.36 or later run with 2.35, as on Ubuntu 22.04.
#![allow(unsafe_code)]

/// LLVM's one use of anything newer. It only names temporary files.
// SAFETY: this is the signature of glibc's function, whose place it takes.
#[unsafe(no_mangle)]
extern "C" fn arc4random() -> u32 {
    fastrand::u32(..)
}
