//! Where a reference ends up.

use belfry_dialects::ops::{Call, Function, Load, View};
use belfry_dialects::{Operation, SymbolTable, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::holds_handles;

/// Each operation in `scope`, or called from it, that does more with `reference` or a part of it
/// than pass it on. With each comes the reference that it uses.
pub fn final_uses(
    reference: Value,
    scope: Operation,
    symbols: &SymbolTable,
) -> Vec<(Operation, Value)> {
    let mut search = Search {
        symbols,
        seen: FxHashSet::default(),
        pending: Vec::new(),
        callers: FxHashMap::default(),
        returning: FxHashSet::default(),
    };
    let mut uses = Vec::new();
    search.reach([reference]);
    while let Some(derived) = search.pending.pop() {
        let users = match derived == reference {
            true if scope.regions().next().is_none() => {
                Vec::from_iter(scope.operands().contains(&reference).then_some(scope))
            }
            true => derived.users().into_iter().filter(|&user| scope.contains(user)).collect(),
            false => derived.users(),
        };
        for user in users {
            if search.pass_on(user, derived).is_none() {
                uses.push((user, derived));
            }
        }
    }
    uses
}

/// Whether `scope` may free an array that it loads through `reference`.
pub fn frees_through(reference: Value, scope: Operation, symbols: &SymbolTable) -> bool {
    let loads = final_uses(reference, scope, symbols).into_iter().filter(|it| it.0.is::<Load>());
    let mut pending = Vec::from_iter(loads.map(|it| it.0.result()));
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !holds_handles(value.ty()) || !seen.insert(value) {
            continue;
        }
        for user in value.users() {
            match user.view() {
                View::Free(_) => return true,
                View::Extract(_) => pending.push(user.result()),
                View::Call(call) => {
                    pending.extend(formals_given(call, value, symbols).into_iter().flatten())
                }
                _ => {}
            }
        }
    }
    false
}

/// The formals that get `value`, unless the callee is extern.
fn formals_given(call: Call, value: Value, symbols: &SymbolTable) -> Option<Vec<Value>> {
    let callee = symbols.find::<Function>(call.callee()).filter(|it| !it.is_extern())?;
    let pairs = call.arguments().into_iter().zip(callee.body().entry().arguments());
    Some(pairs.filter(|pair| pair.0 == value).map(|pair| pair.1).collect())
}

struct Search<'a> {
    symbols: &'a SymbolTable,
    seen: FxHashSet<Value>,
    pending: Vec<Value>,
    /// The calls that have passed it to each function.
    callers: FxHashMap<Function, Vec<Call>>,
    /// The functions that may return it, or a part of it.
    returning: FxHashSet<Function>,
}

impl Search<'_> {
    fn reach(&mut self, aliases: impl IntoIterator<Item = Value>) {
        let is_new = |it: &Value| it.ty().is_reference() && self.seen.insert(*it);
        self.pending.extend(aliases.into_iter().filter(is_new));
    }

    /// Follows what `user` may turn `reference` into, if that is all that it does with it.
    fn pass_on(&mut self, user: Operation, reference: Value) -> Option<()> {
        match user.view() {
            View::Field(_) | View::Component(_) | View::Select(_) => self.reach(user.results()),
            View::ScfYield(_) => {
                let parent = user.block().parent();
                matches!(parent.view(), View::If(_) | View::ExecuteRegion(_)).then_some(())?;
                self.reach(parent.results());
            }
            View::Return(_) => {
                let function = user.enclosing::<Function>()?;
                self.returning.insert(function);
                let calls = self.callers.get(&function).cloned().unwrap_or_default();
                self.reach(calls.iter().flat_map(|call| call.results()));
            }
            View::Call(call) => {
                self.reach(formals_given(call, reference, self.symbols)?);
                let callee = self.symbols.find::<Function>(call.callee())?;
                self.callers.entry(callee).or_default().push(call);
                if self.returning.contains(&callee) {
                    self.reach(call.results());
                }
            }
            _ => return None,
        }
        Some(())
    }
}
