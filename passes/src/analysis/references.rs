//! Where a reference ends up.

use belfry_dialects::ops::{Function, View};
use belfry_dialects::{Operation, SymbolTable, Value};
use rustc_hash::FxHashSet;

/// Each operation in `scope`, or called from it, that does more with `reference` or a part of it
/// than pass it on. With each comes the reference that it uses.
pub fn final_uses(
    reference: Value,
    scope: Operation,
    symbols: &SymbolTable,
) -> Vec<(Operation, Value)> {
    let (mut uses, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![reference];
    while let Some(derived) = pending.pop() {
        let is_relevant = |user: &Operation| derived != reference || scope.contains(*user);
        for user in derived.users().into_iter().filter(is_relevant) {
            match aliases_from(user, derived, symbols) {
                Some(aliases) => {
                    let is_new = |it: &Value| it.ty().is_reference() && seen.insert(*it);
                    pending.extend(aliases.into_iter().filter(is_new));
                }
                None => uses.push((user, derived)),
            }
        }
    }
    uses
}

/// What `user` may turn `reference` into, if that is all that it does with it.
fn aliases_from(user: Operation, reference: Value, symbols: &SymbolTable) -> Option<Vec<Value>> {
    match user.view() {
        // What a function returns is followed from its call.
        View::Return(_) => Some(Vec::new()),
        View::Field(_) | View::Component(_) => Some(user.results()),
        View::ScfYield(_) => {
            let parent = user.block().parent();
            matches!(parent.view(), View::If(_) | View::ExecuteRegion(_)).then(|| parent.results())
        }
        View::Call(call) => {
            let callee = symbols.find::<Function>(call.callee()).filter(|it| !it.is_extern())?;
            let pairs = call.arguments().into_iter().zip(callee.body().entry().arguments());
            let formals = pairs.filter(|pair| pair.0 == reference).map(|pair| pair.1);
            Some(formals.chain(call.results()).collect())
        }
        _ => None,
    }
}
