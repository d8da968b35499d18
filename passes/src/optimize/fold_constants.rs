//! `fold-constants`: puts the value of a module-level `const` where it is read, if that is known.
//!
//! ```mlir
//! par.store %nine, %ref_to_q      // in the module's initialiser
//! %q = par.load %ref_to_q         =>     %q = arith.constant 9
//! ```
//!
//! A tuple or a record gets its known parts. Outlining reads each constant that a loop names before
//! the launch, so the pass then also gives the loop its own copy of each capture that is known.
//! The value of a `config const` is never known.
//!
//! A program without an `on` is also known to stay on the host, so its code for GPUs can go.

use belfry_abi::HOST;
use belfry_dialects::ops::{Call, On, Tuple};
use belfry_dialects::{Builder, Module, Value};

use crate::Runtime;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Recorder;
use crate::rewrite::constants::{forward_constants, is_number};
use crate::rewrite::copier::Copier;
use crate::rewrite::simplify::simplify;

pub fn run(module: &Module, _: &mut Recorder) {
    if !module.names_nodes() && module.operation().find_all::<On>().is_empty() {
        stay_on_host(module);
    }
    if !forward_constants(module) {
        return;
    }
    simplify(module.operation());
    for site in LaunchSite::all(module, &module.symbols()) {
        let b = Builder::at_start(site.source.body.body().entry(), site.location());
        for (parameter, (value, _)) in site.source.captures().into_iter().zip(site.captures()) {
            if is_known(value) {
                parameter.replace_uses_with(Copier::default().compute(&b, value));
            }
        }
    }
}

fn stay_on_host(module: &Module) {
    let asks = module
        .operation()
        .find_all::<Call>()
        .into_iter()
        .filter(|it| it.callee() == Runtime::Sublocale.symbol());
    asks.for_each(|call| call.replace_with(&[Builder::before(*call).i64(HOST)]));
}

fn is_known(value: Value) -> bool {
    match value.defined_by::<Tuple>() {
        Some(tuple) => tuple.parts().into_iter().all(is_known),
        None => value.definition().is_some_and(is_number),
    }
}
