//! Safe owners for LLVM modules and target machines.
//!
//! A [`Module`] is translated from the `llvm` and `nvvm` dialects for one [`Machine`], which then
//! optimises it and emits it as PTX or as an object file.
#![allow(unsafe_code)]

mod machine;
mod module;

use std::ffi::{CStr, CString, c_char};

pub use machine::{Effort, Machine};
pub use module::Module;

/// What LLVM could not do, in its own words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("LLVM cannot {action}: {message}")]
pub struct Error {
    pub action: &'static str,
    pub message: String,
}

/// `text`, up to any NUL that it holds.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).expect("no NUL is left")
}

/// Copies and frees a string that LLVM handed over.
///
/// # Safety
/// `message` is null, or the caller's to dispose of.
unsafe fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: by the contract, it is NUL-terminated and nobody else frees it.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}
