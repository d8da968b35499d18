//! A second version of a loop over an array of arrays, for when it runs on the host.
//!
//! An eligible loop needs a table of all the inner arrays, however few it uses. Host code follows
//! their pointers instead.

use belfry_abi::HOST;
use belfry_dialects::ops::{Forall, IntPredicate};
use belfry_dialects::{Builder, Module, Operation, Value};

use crate::analysis::call_graph::reachable_from;
use crate::analysis::nested::reads_inner_array;
use crate::lowering::Scope;

pub fn add_host_twins(module: &Module) {
    let mut scope = Scope::of(module.body());
    let mut pending = module.operation().find_all::<Forall>();
    let is_eligible = |it: Operation| it.to::<Forall>().is_some_and(Forall::is_eligible);
    while let Some(forall) = pending.pop() {
        if !forall.is_eligible() || forall.ancestors().skip(1).any(is_eligible) {
            continue;
        }
        let code = reachable_from(*forall, &scope.symbols);
        if code.into_iter().flat_map(Operation::descendants).any(reads_inner_array) {
            pending.extend(add_twin(forall, &mut scope).find_all::<Forall>());
        }
    }
}

fn add_twin(forall: Forall, scope: &mut Scope) -> Forall {
    let (b, totals) = (Builder::before(*forall), forall.results());
    let here = scope.current_sublocale(&b);
    let choice =
        b.scf_if(b.compare(IntPredicate::Equal, here, b.i64(HOST)), &Value::types(&totals));
    totals.iter().zip(choice.results()).for_each(|(old, new)| old.replace_uses_with(new));

    let arm = b.in_block(choice.then_region().entry());
    let twin = arm.clone_operation(*forall).to::<Forall>().expect("it is a copy of one");
    arm.scf_yield(&twin.results());
    let arm = b.in_block(choice.else_region().entry());
    arm.scf_yield(&arm.insert(*forall).results());
    twin.set_eligible(false).set_assertion(None)
}
