//! `simplify-par`: forwards the values of variables, and folds tuples and known dimensions.
//!
//! ```mlir
//! %r = par.variable : !par.ref<tuple<i64, i64>>
//! par.store %t, %r                                  // %t = par.tuple(%low, %high)
//! %f = par.field %r[1]
//! %x = par.load %f                                  =>     %x is %high
//! ```
//!
//! Ranges and domains are built and taken apart this way, and their constants must reach a loop
//! before it is outlined. A variable is removed when it is only loaded and stored, whole or by
//! field, and every store is in the block that declares it. The rest are left to LLVM.

use belfry_dialects::ops::{DimField, Elemental, Load, Store, Tuple, Variable, View, Zero};
use belfry_dialects::{Builder, Module, Operation, Region, Value};

use crate::rewrite::loads::merge_repeated_loads;
use crate::rewrite::outline::is_constant;

pub fn run(module: &Module) {
    simplify(module.operation());
    let regions = module.operation().descendants().into_iter().flat_map(Operation::regions);
    regions.flat_map(Region::blocks).collect::<Vec<_>>().into_iter().for_each(merge_repeated_loads);
}

/// Simplifies what is nested in `scope`.
pub fn simplify(scope: Operation) {
    scope.find_all::<Variable>().into_iter().for_each(forward);
    for operation in scope.descendants() {
        if let Some(value) = fold(operation) {
            operation.replace_with(&[value]);
        }
    }
    for operation in scope.descendants().into_iter().rev() {
        if is_removable(operation) && !operation.result().is_used() {
            operation.erase();
        }
    }
}

fn fold(operation: Operation) -> Option<Value> {
    let b = || Builder::before(operation);
    match operation.view() {
        View::Extract(extract) => match extract.tuple().defined_by::<Tuple>() {
            Some(tuple) => Some(tuple.parts()[extract.index()]),
            None => extract.tuple().defined_by::<Zero>().and_then(|_| zero(&b(), operation)),
        },
        View::Zero(_) if operation.result().ty().integer_width().is_some() => zero(&b(), operation),
        View::Component(component) => {
            let parts = component.reference().ty().element().parts().len();
            let index = usize::try_from(component.index().as_constant()?).ok()?;
            (index < parts).then(|| b().field(component.reference(), index))
        }
        View::Dim(dim) => {
            known_dim(dim.array(), dim.dimension(), dim.field()).map(|value| b().i64(value))
        }
        _ => None,
    }
}

/// A zero in place of the result of `operation`, as a constant that `arith` can fold if possible.
fn zero(b: &Builder, operation: Operation) -> Option<Value> {
    use belfry_dialects::TypeKind::{Integer, Ref};
    let ty = operation.result().ty();
    match ty.kind() {
        Integer(_) => Some(b.int(ty, 0)),
        Ref(_) => None,
        _ => Some(b.zero(ty)),
    }
}

/// What an array's type says about one of its dimensions.
pub fn known_dim(array: Value, dimension: usize, field: DimField) -> Option<i64> {
    let array = array.ty().as_array();
    let is_one = field == DimField::Step || field == DimField::Pitch && dimension + 1 == array.rank;
    (is_one && !array.strided).then_some(1)
}

fn is_removable(operation: Operation) -> bool {
    use View::{Extract, Field, GlobalRef, Load, Tuple};
    matches!(operation.view(), Extract(_) | Field(_) | GlobalRef(_) | Load(_) | Tuple(_))
        || is_constant(operation)
}

/// A store into a larger tuple would rebuild too much of it.
const MAX_REBUILT_PARTS: usize = 16;

/// A load or store of a variable, through these fields.
struct Access {
    operation: Operation,
    path: Vec<usize>,
}

fn forward(variable: Variable) {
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
        let mut nested = access.operation.ancestors().filter(|it| it.parent().is_some());
        nested.find(|it| it.block() == home).or(home.terminator()).expect("the block is terminated")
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
