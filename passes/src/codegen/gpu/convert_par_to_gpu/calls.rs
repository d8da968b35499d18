//! The calls that are left in a kernel, and what the `gpu.module` needs in order to make them.
//!
//! One that is not inlined gets a device version, whose first parameter is the `KernelHeader`. Some
//! calls are [the host's](delegation), and an extern of libdevice is declared again.

use belfry_dialects::ops::{AssertOnGpu, Call, Function};
use belfry_dialects::{Operation, Type, Value, intern};

use super::{atomics, delegation};
use crate::Runtime;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::call_graph::{callee_of, reachable_from};
use crate::rewrite::scope::Scope;

pub struct Linker<'a> {
    host: &'a mut Scope,
    kernels: &'a mut Scope,
    /// Whether the host may give the kernel a string to own. Otherwise it only has others' bytes.
    owns_strings: bool,
}

impl<'a> Linker<'a> {
    pub fn new(source: &OutlinedLoop, host: &'a mut Scope, kernels: &'a mut Scope) -> Self {
        let code = reachable_from(*source.body, &host.symbols);
        let calls = code.into_iter().flat_map(Operation::find_all::<Call>);
        let may_allocate = |call: Call| {
            let passes_place = || call.arguments().iter().any(|it| it.ty().is_reference());
            call.callee() != Runtime::TextNew.symbol()
                && (!call.results().is_empty() || passes_place())
        };
        Self { host, kernels, owns_strings: calls.filter(|it| it.is_delegated()).any(may_allocate) }
    }

    /// Makes `code`, which is among the kernels, independent of the host's functions.
    pub fn connect(&mut self, code: Operation, header: Value) {
        code.find_all::<AssertOnGpu>().iter().for_each(|assertion| assertion.erase());
        for call in code.find_all::<Call>() {
            let callee = callee_of(call, &self.host.symbols);
            match callee.runtime_entry() {
                // A kernel's lines are whole. And where a task would yield, its thread just goes on.
                Some(Runtime::TextComesFirst | Runtime::Spin) => call.erase(),
                Some(Runtime::Deallocate) if !self.owns_strings && !call.is_delegated() => {
                    call.erase()
                }
                Some(Runtime::Duplicate) if !call.is_delegated() => {
                    call.replace_with(&[call.arguments()[1]]);
                }
                entry if entry.is_some() || call.is_delegated() => {
                    delegation::send(call, callee, header, self.host, self.kernels);
                }
                _ if !callee.is_extern() => {
                    call.set_callee(self.device_version(callee, header.ty()));
                    call.set_operands(&[vec![header], call.arguments()].concat());
                }
                _ if self.kernels.symbols.get(call.callee()).is_some() => {}
                _ => self.kernels.symbols.insert(self.kernels.top().clone_operation(*callee)),
            }
        }
    }

    fn device_version(&mut self, original: Function, header: Type) -> &'static str {
        let name = intern(&format!("{}.device", original.symbol()));
        if self.kernels.symbols.get(name).is_none() {
            let copy = self.kernels.top().clone_op(original);
            self.kernels.symbols.insert(*copy.set_symbol(name));
            atomics::make_private_ones_plain(*copy);
            self.connect(*copy, copy.insert_parameter(0, header));
        }
        name
    }
}
