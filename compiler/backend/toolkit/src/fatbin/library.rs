//! A thin wrapper of `libnvfatbin`, loaded at run time.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;

use libloading::Library;

use super::{Image, packer_flags};
use crate::{CodeOptions, Error};

pub(super) fn pack(path: &Path, images: &[Image], options: &CodeOptions) -> Result<Vec<u8>, Error> {
    let functions = Functions::load(path)
        .map_err(|error| Error::CannotLoad { library: path.into(), message: error.to_string() })?;
    let mut fatbin = Fatbin::new(&functions, packer_flags(options))?;
    let driver_flags = c_string(&options.flags().join(" "));
    for image in images {
        fatbin.add(image, &driver_flags)?;
    }
    fatbin.bytes()
}

type Status = c_int;
type Handle = *mut c_void;
type Text = *const c_char;

struct Functions {
    error_string: unsafe extern "C" fn(Status) -> Text,
    create: unsafe extern "C" fn(*mut Handle, *const Text, usize) -> Status,
    destroy: unsafe extern "C" fn(*mut Handle) -> Status,
    add_cubin: unsafe extern "C" fn(Handle, *const u8, usize, Text, Text) -> Status,
    add_ptx: unsafe extern "C" fn(Handle, *const u8, usize, Text, Text, Text) -> Status,
    size: unsafe extern "C" fn(Handle, *mut usize) -> Status,
    get: unsafe extern "C" fn(Handle, *mut u8) -> Status,
}

impl Functions {
    fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the signatures are those of `nvFatbin.h`. The library is never unloaded, so the
        // pointers stay valid.
        unsafe {
            let library = Box::leak(Box::new(Library::new(path)?));
            Ok(Self {
                error_string: *library.get(b"nvFatbinGetErrorString")?,
                create: *library.get(b"nvFatbinCreate")?,
                destroy: *library.get(b"nvFatbinDestroy")?,
                add_cubin: *library.get(b"nvFatbinAddCubin")?,
                add_ptx: *library.get(b"nvFatbinAddPTX")?,
                size: *library.get(b"nvFatbinSize")?,
                get: *library.get(b"nvFatbinGet")?,
            })
        }
    }

    fn check(&self, status: Status, action: &str) -> Result<(), Error> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: the result is a static C string, or null for a status that has none.
        let text = unsafe { (self.error_string)(status).as_ref().map(|text| CStr::from_ptr(text)) };
        let message = match text {
            Some(text) => text.to_string_lossy().into_owned(),
            None => format!("status {status}"),
        };
        Err(Error::Packing { action: action.into(), message })
    }
}

/// A fatbin under construction. It owns `handle`, which is live until it is dropped.
struct Fatbin<'a> {
    functions: &'a Functions,
    handle: Handle,
}

impl<'a> Fatbin<'a> {
    fn new(functions: &'a Functions, flags: &[&str]) -> Result<Self, Error> {
        let flags: Vec<_> = flags.iter().map(|flag| c_string(flag)).collect();
        let pointers: Vec<_> = flags.iter().map(|flag| flag.as_ptr()).collect();
        let mut handle = ptr::null_mut();
        // SAFETY: `pointers` holds that many C strings, which outlive the call.
        let status = unsafe { (functions.create)(&mut handle, pointers.as_ptr(), pointers.len()) };
        functions.check(status, "start a fatbin")?;
        Ok(Self { functions, handle })
    }

    fn add(&mut self, image: &Image, driver_flags: &CStr) -> Result<(), Error> {
        let (Image::Cubin(architecture, _) | Image::Ptx(architecture, _)) = image;
        let short_name = c_string(&architecture.short_name());
        let (target, name) = (short_name.as_ptr(), c"kernels".as_ptr());
        match image {
            Image::Cubin(_, code) => {
                // SAFETY: the code has that length, and the others are C strings.
                let status = unsafe {
                    (self.functions.add_cubin)(self.handle, code.as_ptr(), code.len(), target, name)
                };
                self.functions.check(status, &format!("add the cubin for {architecture}"))
            }
            Image::Ptx(_, text) => {
                let (code, flags) = (format!("{text}\0"), driver_flags.as_ptr());
                let add_ptx = self.functions.add_ptx;
                // SAFETY: the code has that length with its NUL, and the others are C strings.
                let status =
                    unsafe { add_ptx(self.handle, code.as_ptr(), code.len(), target, name, flags) };
                self.functions.check(status, &format!("add the PTX for {architecture}"))
            }
        }
    }

    fn bytes(&self) -> Result<Vec<u8>, Error> {
        let mut size = 0;
        // SAFETY: the call writes to a live local.
        let status = unsafe { (self.functions.size)(self.handle, &mut size) };
        self.functions.check(status, "measure the fatbin")?;
        let mut bytes = vec![0; size];
        // SAFETY: the buffer has the size that the library asked for.
        let status = unsafe { (self.functions.get)(self.handle, bytes.as_mut_ptr()) };
        self.functions.check(status, "write the fatbin")?;
        Ok(bytes)
    }
}

impl Drop for Fatbin<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        unsafe { (self.functions.destroy)(&mut self.handle) };
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("flags and names of architectures hold no NUL")
}
