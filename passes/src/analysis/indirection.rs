//! What an eligible loop reaches by way of memory, and not as a capture.
//!
//! Objects, the bytes of strings, collections and the headers of arrays all lie on the program's
//! heap. If any kernel follows pointers, the runtime keeps that heap where GPUs can reach it.

use belfry_dialects::ops::{Alloc, Function, GlobalRef, Load, Loop, Store, View};
use belfry_dialects::{Module, Operation, Type, Value};
use rustc_hash::FxHashSet;

use super::accesses::whole_of;
use super::arrays::private_allocation;
use super::layout::{arrays_in, holds_pointers};
use crate::Runtime;

/// Whether `operation` leads from a pointer or an array to more of the heap.
pub fn follows_pointer(operation: Operation) -> bool {
    match operation.view() {
        View::Object(_) => true,
        View::Dereference(it) if !it.is_reachable() => true,
        // A function of C's may be given a string.
        View::Call(call) => {
            let is_to_pointer = |it: &Value| it.ty().is_reference() && holds_pointers(it.ty());
            call.look_up(call.callee()).and_then(Operation::to).is_some_and(Function::is_on_device)
                && call.arguments().iter().any(is_to_pointer)
        }
        _ => !held_arrays(operation).is_empty(),
    }
}

/// The types of the arrays that lie in the memory that `operation` names.
fn held_arrays(operation: Operation) -> Vec<Type> {
    use View::{Dereference, Element, ElementAt, Object};
    match operation.view() {
        Element(_) | ElementAt(_) | Object(_) | Dereference(_) => {
            arrays_in(operation.result().ty().element())
        }
        _ => Vec::new(),
    }
}

/// Whether `array` has just been loaded from such memory.
pub fn is_loaded_indirectly(array: Value) -> bool {
    let holder = array.defined_by::<Load>().and_then(|it| whole_of(it.reference()).definition());
    holder.is_some_and(follows_pointer)
}

/// Whether a GPU may follow any pointer of the program's, or read the keys of a domain.
pub fn needs_unified_heap(module: &Module) -> bool {
    let symbols = module.symbols();
    let calls = |entry: Runtime| symbols.get(entry.symbol()).is_some();
    let may_follow =
        |it: Loop| it.follows_pointers() || it.is_eligible() && calls(Runtime::ArrayListKeys);
    calls(Runtime::GpuCount) && module.top_level::<Loop>().into_iter().any(may_follow)
}

/// The arrays that a kernel may come upon, going by their types of element.
pub fn arrays_in_reach(module: &Module) -> FxHashSet<Alloc> {
    let bodies = module.top_level::<Function>().into_iter().filter(|it| it.holds_headers());
    let mut held = Vec::new();
    for body in bodies {
        let captured = body.inputs().into_iter().filter(|it| it.is_reference());
        held.extend(captured.flat_map(|it| arrays_in(it.element())));
        held.extend(body.descendants().into_iter().flat_map(held_arrays));
    }
    let elements: FxHashSet<_> = held.into_iter().map(Type::element).collect();
    let is_global = |array: Value| {
        let mut stores = array.users().into_iter().filter_map(Operation::to::<Store>);
        stores.any(|it| it.reference().defined_by::<GlobalRef>().is_some())
    };
    let may_be_held = |array: Value| private_allocation(array).is_none() && !is_global(array);
    let arrays = module.operation().find_all::<Alloc>().into_iter();
    arrays
        .filter(|it| elements.contains(&it.result().ty().element()) && may_be_held(it.result()))
        .collect()
}
