//! Replacing a variable by the values that are stored in it.

use belfry_dialects::ops::{Store, Variable};
use belfry_dialects::{Builder, Type, Value};

use crate::analysis::variables::{Access, Uses};

/// A store into a larger tuple would rebuild too much of it.
const MAX_REBUILT_PARTS: usize = 16;

/// Does nothing unless it is only loaded and stored, and every store is in its own block.
pub fn forward(variable: Variable) {
    let (home, ty) = (variable.block(), variable.result().ty().element());
    let is_simple = |store: &Access| store.operation.block() == home && is_small(ty, &store.path);
    let uses = Uses::of(variable.result()).filter(|uses| uses.stores().all(is_simple));
    let Some(Uses { accesses, fields }) = uses else { return };
    // A load in another block of the region runs after the whole of this one.
    let anchor = |access: &Access| {
        home.ancestor_of(access.operation).or(home.terminator()).expect("the block is terminated")
    };
    let mut accesses: Vec<_> = accesses.into_iter().map(|it| (anchor(&it), it)).collect();
    accesses.sort_by(|(a, _), (b, _)| b.precedes(*a).cmp(&a.precedes(*b)));

    let mut current = Builder::before(*variable).poison(ty);
    for (_, Access { operation, path }) in accesses {
        let b = Builder::before(operation);
        if let Some(store) = operation.to::<Store>() {
            current = with_part(&b, current, &path, store.value());
            operation.erase();
        } else {
            let part = path.iter().fold(current, |tuple, &index| b.extract(tuple, index));
            operation.replace_with(&[part]);
        }
    }
    fields.iter().for_each(|field| field.erase());
    variable.erase();
}

/// Whether every tuple along `path` is worth rebuilding.
fn is_small(whole: Type, path: &[usize]) -> bool {
    path.split_first().is_none_or(|(&index, rest)| {
        whole.parts().len() <= MAX_REBUILT_PARTS && is_small(whole.part(index), rest)
    })
}

/// `whole`, with `part` at the end of `path`.
fn with_part(b: &Builder, whole: Value, path: &[usize], part: Value) -> Value {
    let Some((&index, rest)) = path.split_first() else { return part };
    let mut parts = b.unpack(whole);
    parts[index] = with_part(b, parts[index], rest, part);
    b.tuple(&parts)
}
