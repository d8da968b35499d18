//! Putting what is known of each module-level `const` where it is used.

use belfry_dialects::ops::{Global, GlobalRef, Store, Tuple, View};
use belfry_dialects::{Builder, Module, Operation, SymbolTable, Value};
use indexmap::IndexMap;

use super::outline::is_constant;
use crate::analysis::effects::Effects;

/// Returns whether anything was known.
pub fn forward_constants(module: &Module) -> bool {
    let (symbols, mut uses) = (module.symbols(), IndexMap::<_, Vec<_>>::new());
    for reference in module.operation().find_all::<GlobalRef>() {
        uses.entry(reference.global()).or_default().push(reference);
    }
    uses.retain(|name, _| symbols.find(name).is_some_and(Global::is_constant));
    let known = uses.values().filter_map(|uses| Some((uses, only_value(uses, &symbols)?)));
    let known = Vec::from_iter(known.filter(|&(_, value)| has_constant(value)));
    for &(uses, value) in &known {
        uses.iter().for_each(|reference| forward(reference.result(), value));
    }
    !known.is_empty()
}

/// What the initialiser stores, if that is all that may change it.
fn only_value(uses: &[GlobalRef], symbols: &SymbolTable) -> Option<Value> {
    let users =
        uses.iter().flat_map(|it| it.result().users().into_iter().map(|user| (it.result(), user)));
    let mut changes = users.filter(|&(reference, user)| {
        Effects::through(reference, user, symbols).may(Effects::WRITE)
    });
    let (reference, change) = changes.next()?;
    let store = change.to::<Store>().filter(|it| it.reference() == reference)?;
    changes.next().is_none().then(|| store.value())
}

fn has_constant(value: Value) -> bool {
    match value.defined_by::<Tuple>() {
        Some(tuple) => tuple.parts().into_iter().any(has_constant),
        None => value.definition().is_some_and(is_number),
    }
}

/// A string's address is the host's, and a capture in a kernel.
pub fn is_number(operation: Operation) -> bool {
    is_constant(operation) && !matches!(operation.view(), View::StringLiteral(_))
}

/// Gives the constant parts of `value` to those that read it through `reference`.
fn forward(reference: Value, value: Value) {
    for user in reference.users() {
        let b = Builder::before(user);
        let known = || with_constants_of(&b, value, b.load(reference));
        match (user.view(), value.defined_by::<Tuple>()) {
            (View::Load(_), _) => user.replace_with(&[known()]),
            (View::Field(field), Some(tuple)) if has_constant(tuple.parts()[field.index()]) => {
                forward(field.result(), tuple.parts()[field.index()]);
            }
            _ => {}
        }
    }
}

/// `loaded`, with a constant for each part that is one in `stored`.
fn with_constants_of(b: &Builder, stored: Value, loaded: Value) -> Value {
    if let Some(tuple) = stored.defined_by::<Tuple>() {
        let parts = tuple.parts().into_iter().zip(b.unpack(loaded));
        return b
            .tuple(&parts.map(|(part, own)| with_constants_of(b, part, own)).collect::<Vec<_>>());
    }
    let constant = stored.definition().filter(|&it| is_number(it));
    constant.map_or(loaded, |it| b.clone_operation(it).result())
}
