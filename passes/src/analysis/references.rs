//! Where a reference ends up.

use belfry_dialects::ops::{Call, Function, View};
use belfry_dialects::{Operation, SymbolTable, Value};
use rustc_hash::{FxHashMap, FxHashSet};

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
        let is_relevant = |user: &Operation| derived != reference || scope.contains(*user);
        for user in derived.users().into_iter().filter(is_relevant) {
            if search.pass_on(user, derived).is_none() {
                uses.push((user, derived));
            }
        }
    }
    uses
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
                let callee =
                    self.symbols.find::<Function>(call.callee()).filter(|it| !it.is_extern())?;
                let pairs = call.arguments().into_iter().zip(callee.body().entry().arguments());
                self.reach(pairs.filter(|pair| pair.0 == reference).map(|pair| pair.1));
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
