//! The calls that are left in a kernel, and what the `gpu.module` needs in order to make them.
//!
//! A recursive function gets a device version, whose first parameter is the `KernelHeader`. The
//! runtime's text functions become [`printing`], and an extern of libdevice is declared again.

use std::mem::offset_of;

use belfry_abi::KernelHeader;
use belfry_dialects::ops::{AssertOnGpu, Call, Function};
use belfry_dialects::{Builder, Operation, SymbolTable, Type, Value, intern};

use super::{atomics, printing};
use crate::Runtime;
use crate::analysis::call_graph::callee_of;
use crate::analysis::layout::WORD;
use crate::rewrite::scope::Scope;
use crate::runtime::TextCall;

/// Makes `code`, which is in `kernels`, independent of the `host`'s functions.
pub fn connect(code: Operation, header: Value, host: &SymbolTable, kernels: &mut Scope) {
    code.find_all::<AssertOnGpu>().iter().for_each(|assertion| assertion.erase());
    for call in code.find_all::<Call>() {
        let callee = callee_of(call, host);
        if let Some(meaning) = TextCall::of(call.callee()) {
            let b = Builder::before(*call);
            let log = b.extract(header, offset_of!(KernelHeader, log) / WORD);
            printing::record(call, meaning, log, kernels);
        } else if callee.runtime_entry() == Some(Runtime::Deallocate) {
            // The strings of an eligible loop are literals or the host's, so it owns none.
            call.erase();
        } else if callee.runtime_entry() == Some(Runtime::Spin) {
            // A task yields while it waits for an atomic variable. A kernel's thread just goes on.
            call.erase();
        } else if !callee.is_extern() {
            call.set_callee(device_version(callee, header.ty(), host, kernels));
            call.set_operands(&[vec![header], call.arguments()].concat());
        } else if kernels.symbols.get(call.callee()).is_none() {
            kernels.symbols.insert(kernels.top().clone_operation(*callee));
        }
    }
}

fn device_version(
    original: Function,
    header: Type,
    host: &SymbolTable,
    kernels: &mut Scope,
) -> &'static str {
    let name = intern(&format!("{}.device", original.symbol()));
    if kernels.symbols.get(name).is_none() {
        let copy = kernels.top().clone_op(original);
        kernels.symbols.insert(*copy.set_symbol(name));
        atomics::make_private_ones_plain(*copy);
        connect(*copy, copy.insert_parameter(0, header), host, kernels);
    }
    name
}
