//! The effects that an operation's definition declares.

use std::ffi::c_void;

use mlir_sys::{MlirAttribute, MlirOperation, MlirStringRef, MlirValue};

use super::{Attribute, Operation, Value, interned_bytes};

#[derive(Clone, Copy)]
pub struct DeclaredEffect {
    pub action: Action,
    /// `None` for one of another dialect's.
    pub resource: Option<Resource>,
    /// The operand or result through which it acts, if the definition says.
    pub value: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Action {
    Read,
    Write,
    Allocate,
    Free,
}

named_enum! {
    /// What an effect is on. All but the first two are described in `par/Types.td`.
    Resource {
        /// Variables and elements.
        Memory = "<Default>",
        Stack = "AutomaticAllocationScope",
        Headers = "Headers",
        Mirrors = "Mirrors",
        Addresses = "Addresses",
        Heap = "Heap",
        Failure = "Failure",
        HostFailure = "HostFailure",
        State = "State",
        Threads = "Threads",
    }
}

/// Keep in step with `RawEffect` in par/Effects.cpp.
#[repr(C)]
struct RawEffect {
    action: Action,
    resource: MlirStringRef,
    value: MlirValue,
}

unsafe extern "C" {
    fn belfryOperationEffects(
        operation: MlirOperation,
        add: extern "C" fn(RawEffect, *mut c_void),
        list: *mut c_void,
    ) -> bool;
    fn belfryLookUpSymbol(from: MlirOperation, name: MlirAttribute) -> MlirOperation;
}

impl Operation {
    /// Leaving aside what is in its regions. `None` if it may have any.
    pub fn declared_effects(self) -> Option<Vec<DeclaredEffect>> {
        extern "C" fn add(RawEffect { action, resource, value }: RawEffect, list: *mut c_void) {
            // A resource's name is a literal, so it lasts.
            let resource =
                str::from_utf8(interned_bytes(resource)).ok().and_then(Resource::from_name);
            let value = (!value.ptr.is_null()).then_some(Value(value));
            // SAFETY: `list` is the vector below, which nothing else uses meanwhile.
            let list = unsafe { &mut *list.cast::<Vec<DeclaredEffect>>() };
            list.push(DeclaredEffect { action, resource, value });
        }
        let mut list = Vec::<DeclaredEffect>::new();
        // SAFETY: the operation is live, and `add` is only called before this returns.
        unsafe { belfryOperationEffects(self.0, add, (&raw mut list).cast()) }.then_some(list)
    }

    /// The symbol that `name` means here. It searches the module, so for many use a `SymbolTable`.
    pub fn look_up(self, name: &str) -> Option<Operation> {
        // SAFETY: the operation is live, and the attribute is a string.
        Self::non_null(unsafe { belfryLookUpSymbol(self.0, Attribute::string(name).0) })
    }
}
