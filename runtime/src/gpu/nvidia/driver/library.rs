//! The driver's library, and the functions in it.
//!
//! cudarc gives only their types. Its own loader tries `libcuda.so` first, which is also the name of
//! the toolkit's stub.

use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use cudarc::driver::sys::CUresult;

use crate::memory::Address;
use crate::output::trace;

static LIBRARY: LazyLock<Option<Address>> = LazyLock::new(|| {
    // SAFETY: loading the driver runs only its own initialisers. It is never unloaded.
    let handle = unsafe { libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_LAZY) };
    if handle.is_null() {
        // SAFETY: after a failure, `dlerror` returns a C string.
        trace!("{}", unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy());
    }
    (!handle.is_null()).then(|| Address::of(handle))
});

pub fn is_present() -> bool {
    LIBRARY.is_some()
}

pub fn find(name: &str) -> Option<Address> {
    let (library, name) = ((*LIBRARY)?, CString::new(name).ok()?);
    // SAFETY: a live handle and a C string.
    let function = unsafe { libc::dlsym(library.pointer().cast(), name.as_ptr()) };
    (!function.is_null()).then(|| Address::of(function))
}

/// The first of these `names`, which spaces separate, that the driver lacks.
pub fn first_missing(names: &str) -> Option<&str> {
    names.split(' ').find(|name| find(name).is_none())
}

/// One of cudarc's declarations.
pub trait Declaration {
    type InC;

    /// # Safety
    /// The function at `address` is the one that this declares.
    unsafe fn at(self, address: Address) -> Self::InC;
}

/// For every number of parameters, up to that of these.
macro_rules! declarations {
    (@one $($parameter:ident)*) => {
        impl<$($parameter),*> Declaration for unsafe fn($($parameter),*) -> CUresult {
            type InC = unsafe extern "C" fn($($parameter),*) -> CUresult;

            unsafe fn at(self, address: Address) -> Self::InC {
                // SAFETY: the caller's promise.
                unsafe { std::mem::transmute::<*mut u8, Self::InC>(address.pointer()) }
            }
        }
    };
    () => { declarations!(@one); };
    ($first:ident $($rest:ident)*) => {
        declarations!(@one $first $($rest)*);
        declarations!($($rest)*);
    };
}
declarations!(A B C D E F G H I J K);
