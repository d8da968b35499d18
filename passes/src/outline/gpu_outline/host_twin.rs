//! A second version of a loop over an array of arrays, for when it runs on the host.
//!
//! An eligible loop needs a table of all the inner arrays, however few it uses. Host code follows
//! their pointers instead.

use belfry_abi::HOST;
use belfry_dialects::ops::{Call, Forall};
use belfry_dialects::{Builder, Module, Operation};

use crate::analysis::call_graph::reachable_from;
use crate::analysis::eligibility::becomes_kernel;
use crate::analysis::nested::reads_inner_array;
use crate::rewrite::scope::Scope;
use crate::rewrite::versions::choice_instead_of;

pub fn add_host_twins(module: &Module) {
    let mut scope = Scope::of(module.body());
    let mut pending = module.operation().find_all::<Forall>();
    while let Some(forall) = pending.pop() {
        if !becomes_kernel(forall) {
            continue;
        }
        let code = reachable_from(*forall, &scope.symbols);
        if code.into_iter().flat_map(Operation::descendants).any(reads_inner_array) {
            pending.extend(add_twin(forall, &mut scope).find_all::<Forall>());
        }
    }
}

fn add_twin(forall: Forall, scope: &mut Scope) -> Forall {
    let b = Builder::before(*forall);
    let here = scope.current_sublocale(&b);
    here.defined_by::<Call>().expect("the runtime knows it").set_chooses_twin(true);
    let is_on_host = b.equals(here, HOST);
    let [on_host, on_gpu] = choice_instead_of(&b, *forall, is_on_host);
    let twin = on_host.clone_op(forall);
    on_host.scf_yield(&twin.results());
    on_gpu.scf_yield(&on_gpu.insert(*forall).results());
    twin.set_eligible(false).set_assertion(None)
}
