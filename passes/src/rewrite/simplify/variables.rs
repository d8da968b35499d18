//! Replacing a variable by the values that are stored in it.

use belfry_dialects::ops::{Elemental, Load, Store, Variable, View};
use belfry_dialects::{Builder, Operation, Value};

/// A store into a larger tuple would rebuild too much of it.
const MAX_REBUILT_PARTS: usize = 16;

/// A load or store of a variable, through these fields.
struct Access {
    operation: Operation,
    path: Vec<usize>,
}

/// Does nothing unless it is only loaded and stored, and every store is in its own block.
pub fn forward(variable: Variable) {
    let (mut accesses, mut references) = (Vec::new(), Vec::new());
    if collect_accesses(variable.result(), &[], &mut accesses, &mut references).is_none() {
        return;
    }
    let home = variable.block();
    if accesses.iter().any(|it| it.operation.is::<Store>() && it.operation.block() != home) {
        return;
    }
    // A load in another block of the region runs after the whole of this one.
    let anchor = |access: &Access| {
        home.ancestor_of(access.operation).or(home.terminator()).expect("the block is terminated")
    };
    let mut accesses: Vec<_> = accesses.into_iter().map(|it| (anchor(&it), it)).collect();
    accesses.sort_by(|(a, _), (b, _)| b.precedes(*a).cmp(&a.precedes(*b)));

    let mut current = Builder::before(*variable).poison(variable.result().ty().element());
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
    references.iter().for_each(|reference| reference.erase());
}

/// Finds the accesses through `reference`, and the operations that derive it and its fields, users
/// first. `None` if it is used in any other way.
fn collect_accesses(
    reference: Value,
    path: &[usize],
    accesses: &mut Vec<Access>,
    references: &mut Vec<Operation>,
) -> Option<()> {
    for operation in reference.users() {
        match operation.view() {
            // An elemental runs where it is applied, not where it stands.
            _ if operation.enclosing::<Elemental>().is_some() => return None,
            View::Field(field) => {
                let before = accesses.len();
                let path = [path, &[field.index()]].concat();
                collect_accesses(field.result(), &path, accesses, references)?;
                let is_large = reference.ty().element().parts().len() > MAX_REBUILT_PARTS;
                if is_large && !accesses[before..].iter().all(|it| it.operation.is::<Load>()) {
                    return None;
                }
            }
            View::Store(store) if store.value() == reference => return None,
            View::Load(_) | View::Store(_) => {
                accesses.push(Access { operation, path: path.to_vec() });
            }
            _ => return None,
        }
    }
    references.extend(reference.definition());
    Some(())
}

/// `whole`, with `part` at the end of `path`.
fn with_part(b: &Builder, whole: Value, path: &[usize], part: Value) -> Value {
    let Some((&index, rest)) = path.split_first() else { return part };
    let mut parts = b.unpack(whole);
    parts[index] = with_part(b, parts[index], rest, part);
    b.tuple(&parts)
}
