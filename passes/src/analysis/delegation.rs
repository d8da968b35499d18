//! The calls that a kernel has the host make for it.
//!
//! Those are the runtime's functions that print, and on a rare path also any procedure of the library
//! that needs the host's heap. So a kernel can build the message of a `halt`, and throw or catch an
//! error, with no code of its own for either.

use belfry_abi::{PAYLOAD_BYTES, Runtime, Subject};
use belfry_dialects::ops::{Call, Forall, Function, View};
use belfry_dialects::{Operation, SymbolTable, Type, Value};
use rustc_hash::FxHashSet;

use super::accesses::whole_of;
use super::call_graph::CallGraph;
use super::effects::Effects;
use super::layout::{bytes_of, holds_handles};
use super::slices::is_inside;

pub struct Delegation {
    need_host: FxHashSet<Function>,
}

impl Delegation {
    pub fn of(calls: &CallGraph) -> Self {
        let needs_host = |entry| is_output(entry) || uses_heap(entry);
        Self { need_host: calls.reaching(|it| it.runtime_entry().is_some_and(needs_host)) }
    }

    /// Whether the host makes `call` for the kernel of `root`, which is a loop or a function.
    pub fn takes(
        &self,
        call: Call,
        callee: Function,
        is_rare: bool,
        root: Operation,
        symbols: &SymbolTable,
    ) -> bool {
        let is_wanted = match callee.runtime_entry() {
            Some(entry) if is_output(entry) => return true,
            Some(entry) => uses_heap(entry),
            None => {
                let is_in_library = callee.location().site().is_some_and(|it| it.is_in_library());
                is_in_library && self.need_host.contains(&callee)
            }
        };
        let can_pass = |argument: Value| {
            !argument.ty().is_reference()
                || !Effects::through(argument, *call, symbols).may(Effects::WRITE)
                || is_own(argument, root)
                || is_on_heap(argument)
                || is_left_to_host(argument, root)
        };
        is_rare && is_wanted && fits(callee) && call.arguments().into_iter().all(can_pass)
    }
}

fn is_output(entry: Runtime) -> bool {
    use Runtime::{TextData, TextFree, TextSize};
    matches!(entry.subject(), Subject::Text | Subject::Format)
        || matches!(entry, TextData | TextSize | TextFree)
}

fn uses_heap(entry: Runtime) -> bool {
    matches!(
        entry.subject(),
        Subject::Strings | Subject::Objects | Subject::Casts | Subject::Characters
    )
}

/// What travels to the host and back: the arguments, or what they refer to, and the result.
pub fn payload(callee: Function, is_copied: impl Fn(usize) -> bool) -> Type {
    let travelling = |(place, ty): (usize, Type)| match ty.is_reference() {
        true if is_copied(place) => ty.element(),
        true => Type::pointer(),
        false => ty,
    };
    let inputs = callee.inputs().into_iter().enumerate().map(travelling);
    Type::tuple(&Vec::from_iter(inputs.chain(callee.outputs())))
}

fn fits(callee: Function) -> bool {
    let [copied, referred] = [true, false].map(|is_copied| payload(callee, |_| is_copied));
    !holds_handles(copied) && bytes_of(copied).max(bytes_of(referred)) <= PAYLOAD_BYTES
}

/// Whether no other thread has it, so that the host may change a copy.
fn is_own(reference: Value, root: Operation) -> bool {
    let whole = whole_of(reference);
    let is_private =
        || whole.block().parent().to::<Forall>().is_some_and(|it| it.privates().contains(&whole));
    let is_outer = whole.block().parent().contains(root) && !is_inside(whole, root);
    !is_outer
        && (matches!(whole.definition().map(Operation::view), Some(View::Variable(_)))
            || is_private())
}

/// Whether the host knows it by the same address.
pub fn is_on_heap(reference: Value) -> bool {
    match whole_of(reference).definition().map(Operation::view) {
        Some(View::Object(_)) => true,
        Some(View::Dereference(it)) => !it.is_reachable(),
        _ => false,
    }
}

/// Whether it is an outer variable that the loop only passes to rare calls of one procedure, as it
/// does the list of its errors.
pub fn is_left_to_host(reference: Value, root: Operation) -> bool {
    let users = Vec::from_iter(reference.users().into_iter().filter(|&it| root.contains(it)));
    let callee = |user: &Operation| user.to::<Call>().filter(|it| it.is_rare()).map(Call::callee);
    !is_inside(reference, root)
        && users
            .first()
            .and_then(callee)
            .is_some_and(|first| users.iter().all(|it| callee(it) == Some(first)))
}
