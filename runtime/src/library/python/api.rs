//! The few parts of Python's stable interface that a module needs, as of 3.11.
//!
//! They are looked up in the process, so that a library for C has no use for Python. All but
//! [`with_lock`] need the interpreter's lock.
#![allow(unsafe_code, non_snake_case)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{self, NonNull};
use std::sync::LazyLock;

use crate::memory::Address;

pub type Raw = *mut c_void;

macro_rules! api {
    ($($data:ident),*; $($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Api {
            $(pub $data: Address,)*
            $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        pub static API: LazyLock<Api> = LazyLock::new(|| Api {
            $($data: find(concat!(stringify!($data), "\0")),)*
            // SAFETY: that is its type.
            $($name: unsafe { std::mem::transmute_copy(&find(concat!(stringify!($name), "\0"))) },)*
        });
    };
}

api! {
    PyBool_Type, PyLong_Type, PyFloat_Type, PyComplex_Type, _Py_NoneStruct;
    Py_IncRef(Raw);
    Py_DecRef(Raw);
    Py_CompileString(*const c_char, *const c_char, c_int) -> Raw;
    PyEval_EvalCode(Raw, Raw, Raw) -> Raw;
    PyEval_SaveThread() -> Raw;
    PyEval_RestoreThread(Raw);
    PyGILState_Ensure() -> c_int;
    PyGILState_Release(c_int);
    PyErr_Occurred() -> Raw;
    PyErr_Clear();
    PyModule_Create2(*mut ModuleDefinition, c_int) -> Raw;
    PyModule_New(*const c_char) -> Raw;
    PyModule_GetDict(Raw) -> Raw;
    PyCFunction_NewEx(*const Method, Raw, Raw) -> Raw;
    PyObject_GetAttrString(Raw, *const c_char) -> Raw;
    PyObject_GetAttr(Raw, Raw) -> Raw;
    PyObject_SetAttrString(Raw, *const c_char, Raw) -> c_int;
    PyObject_CallObject(Raw, Raw) -> Raw;
    PyObject_IsTrue(Raw) -> c_int;
    PyObject_CheckBuffer(Raw) -> c_int;
    PyObject_GetBuffer(Raw, *mut Buffer, c_int) -> c_int;
    PyBuffer_Release(*mut Buffer);
    PyBool_FromLong(i64) -> Raw;
    PyLong_FromLongLong(i64) -> Raw;
    PyLong_FromUnsignedLongLong(u64) -> Raw;
    PyLong_AsLongLong(Raw) -> i64;
    PyLong_AsUnsignedLongLong(Raw) -> u64;
    PyFloat_FromDouble(f64) -> Raw;
    PyFloat_AsDouble(Raw) -> f64;
    PyComplex_FromDoubles(f64, f64) -> Raw;
    PyComplex_RealAsDouble(Raw) -> f64;
    PyComplex_ImagAsDouble(Raw) -> f64;
    PyUnicode_DecodeUTF8(*const u8, isize, *const c_char) -> Raw;
    PyUnicode_AsUTF8AndSize(Raw, *mut isize) -> *const u8;
    PyBytes_FromStringAndSize(*const u8, isize) -> Raw;
    PyBytes_AsStringAndSize(Raw, *mut *const u8, *mut isize) -> c_int;
    PyTuple_New(isize) -> Raw;
    PyTuple_Size(Raw) -> isize;
    PyTuple_GetItem(Raw, isize) -> Raw;
    PyTuple_SetItem(Raw, isize, Raw) -> c_int;
    PyCapsule_New(*mut c_void, *const c_char, Option<unsafe extern "C" fn(Raw)>) -> Raw;
    PyCapsule_IsValid(Raw, *const c_char) -> c_int;
    PyCapsule_GetPointer(Raw, *const c_char) -> *mut c_void;
}

fn find(name: &str) -> Address {
    // SAFETY: it ends in a NUL.
    Address::of(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr().cast()) })
}

/// Calls one of Python's functions.
macro_rules! python {
    ($name:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: the thread has the lock, objects are live, and texts are C strings or have their sizes.
        unsafe { (API.$name)($($argument),*) }
    };
}

/// It takes `self`, the arguments, how many are positional, and a tuple of the others' names.
pub type Function = unsafe extern "C" fn(Raw, *const Raw, isize, Raw) -> Raw;

#[repr(C)]
pub struct Method {
    name: *const c_char,
    function: Function,
    flags: c_int,
    documentation: *const c_char,
}

#[repr(C)]
pub struct ModuleDefinition {
    /// A count of references, and what Python fills in.
    base: [usize; 5],
    name: *const c_char,
    documentation: *const c_char,
    state_size: isize,
    _unused: [usize; 5],
}

#[repr(C)]
pub struct Buffer {
    pub data: *mut u8,
    _owner: Raw,
    _size: isize,
    pub element_size: isize,
    pub is_read_only: c_int,
    pub rank: c_int,
    pub format: *const c_char,
    pub shape: *const i64,
    pub strides: *const i64,
    _unused: [Raw; 2],
}

/// An exception has been set.
pub struct Raised;

pub type Result<T> = std::result::Result<T, Raised>;

/// An object that something else keeps alive.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Object(NonNull<c_void>);

// SAFETY: it is used only under the lock.
unsafe impl Send for Object {}
// SAFETY: as above.
unsafe impl Sync for Object {}

/// One reference to an object.
pub struct Owned(Object);

impl Drop for Owned {
    fn drop(&mut self) {
        python!(Py_DecRef(self.raw()));
    }
}

impl std::ops::Deref for Owned {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl Owned {
    fn new(raw: Raw) -> Result<Owned> {
        Object::at(raw).map(Owned).ok_or(Raised)
    }

    pub fn leak(self) -> Object {
        std::mem::ManuallyDrop::new(self).0
    }

    pub fn none() -> Owned {
        Object::at(API._Py_NoneStruct.pointer().cast()).expect("Python has it").share()
    }

    pub fn bool(value: bool) -> Result<Owned> {
        Owned::new(python!(PyBool_FromLong(value.into())))
    }

    pub fn integer(value: i128) -> Result<Owned> {
        Owned::new(match i64::try_from(value) {
            Ok(value) => python!(PyLong_FromLongLong(value)),
            Err(_) => python!(PyLong_FromUnsignedLongLong(value as u64)),
        })
    }

    pub fn real(value: f64) -> Result<Owned> {
        Owned::new(python!(PyFloat_FromDouble(value)))
    }

    pub fn complex(real: f64, imaginary: f64) -> Result<Owned> {
        Owned::new(python!(PyComplex_FromDoubles(real, imaginary)))
    }

    /// Bytes that are not UTF-8 are escaped, as in the name of a file.
    pub fn string(text: impl AsRef<[u8]>) -> Result<Owned> {
        let text = text.as_ref();
        Owned::new(python!(PyUnicode_DecodeUTF8(
            text.as_ptr(),
            text.len() as isize,
            c"surrogateescape".as_ptr()
        )))
    }

    pub fn bytes(bytes: &[u8]) -> Result<Owned> {
        Owned::new(python!(PyBytes_FromStringAndSize(bytes.as_ptr(), bytes.len() as isize)))
    }

    pub fn tuple(parts: impl IntoIterator<Item = Result<Owned>>) -> Result<Owned> {
        let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
        let tuple = Owned::new(python!(PyTuple_New(parts.len() as isize)))?;
        (0..).zip(parts).for_each(|(place, it)| {
            _ = python!(PyTuple_SetItem(tuple.raw(), place, it.leak().raw()))
        });
        Ok(tuple)
    }

    pub fn capsule<T>(
        pointer: *mut T,
        name: &'static CStr,
        destroy: unsafe extern "C" fn(Raw),
    ) -> Result<Owned> {
        Owned::new(python!(PyCapsule_New(pointer.cast(), name.as_ptr(), Some(destroy))))
    }

    /// The module that an extension's initialiser returns.
    pub fn extension(name: &str, documentation: &str) -> Result<Owned> {
        const STABLE_INTERFACE: c_int = 3;
        let (name, documentation) = (lasting(name), lasting(documentation));
        let definition = ModuleDefinition {
            base: [1, 0, 0, 0, 0],
            name,
            documentation,
            state_size: -1,
            _unused: [0; 5],
        };
        Owned::new(python!(PyModule_Create2(Box::into_raw(Box::new(definition)), STABLE_INTERFACE)))
    }

    pub fn module(name: &str) -> Result<Owned> {
        Owned::new(python!(PyModule_New(lasting(name))))
    }
}

fn lasting(text: &str) -> *const c_char {
    format!("{text}\0").leak().as_ptr().cast()
}

/// Forgets the exception, if there is no value.
fn quietly<T>(value: Option<T>) -> Option<T> {
    value.or_else(|| (python!(PyErr_Clear()), None).1)
}

impl Object {
    pub fn at(raw: Raw) -> Option<Object> {
        NonNull::new(raw).map(Object)
    }

    pub fn raw(self) -> Raw {
        self.0.as_ptr()
    }

    pub fn share(self) -> Owned {
        python!(Py_IncRef(self.raw()));
        Owned(self)
    }

    pub fn class(self) -> Object {
        // SAFETY: every object starts with a count and its type.
        unsafe { *self.raw().cast::<Object>().add(1) }
    }

    /// It is a type, whose name follows a count, a type and a size.
    pub fn as_type_name<'a>(self) -> &'a CStr {
        // SAFETY: every type has had that since Python 2.
        unsafe { CStr::from_ptr(*self.raw().cast::<*const c_char>().add(3)) }
    }

    pub fn is(self, known: Address) -> bool {
        Address::of(self.raw()) == known
    }

    pub fn get(self, name: &CStr) -> Result<Owned> {
        Owned::new(python!(PyObject_GetAttrString(self.raw(), name.as_ptr())))
    }

    pub fn get_if_there(self, name: Object) -> Option<Owned> {
        quietly(Owned::new(python!(PyObject_GetAttr(self.raw(), name.raw()))).ok())
    }

    /// Gives this module a function, which gets `own` as its `self`.
    pub fn define(
        self,
        [name, documentation]: [&str; 2],
        function: Function,
        own: Object,
    ) -> Result<()> {
        const FAST_WITH_KEYWORDS: c_int = 0x82;
        let (name, documentation) = (lasting(name), lasting(documentation));
        let method = Box::leak(Box::new(Method {
            name,
            function,
            flags: FAST_WITH_KEYWORDS,
            documentation,
        }));
        let module_name = self.get(c"__name__")?;
        let made = Owned::new(python!(PyCFunction_NewEx(method, own.raw(), module_name.raw())))?;
        (python!(PyObject_SetAttrString(self.raw(), name, made.raw())) == 0)
            .then_some(())
            .ok_or(Raised)
    }

    /// Runs `source` as the body of this module.
    pub fn execute(self, source: &str) -> Result<()> {
        const STATEMENTS: c_int = 257;
        let code = Owned::new(python!(Py_CompileString(
            lasting(source),
            c"<belfry>".as_ptr(),
            STATEMENTS
        )))?;
        let names = python!(PyModule_GetDict(self.raw()));
        Owned::new(python!(PyEval_EvalCode(code.raw(), names, names))).map(drop)
    }

    pub fn call(self, arguments: impl IntoIterator<Item = Result<Owned>>) -> Result<Owned> {
        let arguments = Owned::tuple(arguments)?;
        Owned::new(python!(PyObject_CallObject(self.raw(), arguments.raw())))
    }

    pub fn is_true(self) -> bool {
        quietly(Some(python!(PyObject_IsTrue(self.raw()))).filter(|&it| it >= 0)) == Some(1)
    }

    /// `None` unless it is an integer of 64 bits, with a sign or without.
    pub fn as_integer(self) -> Option<i128> {
        let succeeded = |is_special: bool| !is_special || python!(PyErr_Occurred()).is_null();
        let signed =
            quietly(Some(python!(PyLong_AsLongLong(self.raw()))).filter(|&it| succeeded(it == -1)));
        let unsigned = || {
            Some(python!(PyLong_AsUnsignedLongLong(self.raw())))
                .filter(|&it| succeeded(it == u64::MAX))
        };
        signed.map(i128::from).or_else(|| quietly(unsigned()).map(i128::from))
    }

    pub fn as_real(self) -> Option<f64> {
        let value = python!(PyFloat_AsDouble(self.raw()));
        quietly((value != -1.0 || python!(PyErr_Occurred()).is_null()).then_some(value))
    }

    /// It is a `complex`.
    pub fn as_complex(self) -> [f64; 2] {
        [python!(PyComplex_RealAsDouble(self.raw())), python!(PyComplex_ImagAsDouble(self.raw()))]
    }

    /// The bytes last as long as the object.
    pub fn as_string<'a>(self) -> Option<&'a [u8]> {
        let mut size = 0;
        let start = python!(PyUnicode_AsUTF8AndSize(self.raw(), &mut size));
        quietly((!start.is_null()).then(|| Address::of(start).read(size as usize)))
    }

    pub fn as_bytes<'a>(self) -> Option<&'a [u8]> {
        let (mut start, mut size) = (ptr::null(), 0);
        let status = python!(PyBytes_AsStringAndSize(self.raw(), &mut start, &mut size));
        quietly((status == 0).then(|| Address::of(start).read(size as usize)))
    }

    pub fn as_tuple(self) -> Option<impl ExactSizeIterator<Item = Object> + Clone> {
        let size = quietly(Some(python!(PyTuple_Size(self.raw()))).filter(|&it| it >= 0))?;
        Some((0..size).map(move |it| {
            Object::at(python!(PyTuple_GetItem(self.raw(), it))).expect("it has the part")
        }))
    }

    pub fn as_capsule<T>(self, name: &CStr) -> Option<*mut T> {
        let is_one = python!(PyCapsule_IsValid(self.raw(), name.as_ptr())) != 0;
        is_one.then(|| python!(PyCapsule_GetPointer(self.raw(), name.as_ptr())).cast())
    }

    /// With its strides and its format.
    pub fn as_buffer(self) -> Option<Box<Buffer>> {
        const RECORDS: c_int = 0x1c;
        (python!(PyObject_CheckBuffer(self.raw())) != 0).then_some(())?;
        let mut buffer = Box::<Buffer>::new_uninit();
        let status = python!(PyObject_GetBuffer(self.raw(), buffer.as_mut_ptr(), RECORDS));
        // SAFETY: it has been filled in.
        quietly((status == 0).then(|| unsafe { buffer.assume_init() }))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        python!(PyBuffer_Release(self));
    }
}

/// Lets other threads have the interpreter during `work`.
pub fn without_lock<T>(work: impl FnOnce() -> T) -> T {
    let state = python!(PyEval_SaveThread());
    (work(), python!(PyEval_RestoreThread(state))).0
}

/// On any thread. An exception of `work`'s is dropped.
pub fn with_lock(work: impl FnOnce() -> Result<Owned>) {
    let state = python!(PyGILState_Ensure());
    drop(quietly(work().ok()));
    python!(PyGILState_Release(state));
}

pub fn forget_exception() {
    python!(PyErr_Clear());
}
