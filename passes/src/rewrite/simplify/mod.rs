//! Forwarding the values of variables, and folding tuples and known dimensions.

mod variables;

use belfry_dialects::ops::{ArrayView, Dim, Tuple, Variable, View, Zero};
use belfry_dialects::{Builder, Operation, Value};

use super::outline::is_constant;
use crate::analysis::arrays::known_dim;

/// Simplifies what is nested in `scope`.
pub fn simplify(scope: Operation) {
    scope.find_all::<Variable>().into_iter().for_each(variables::forward);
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
            let known = known_dim(dim.array(), dim.dimension(), dim.field());
            known.map(|value| b().i64(value)).or_else(|| dim_of_view(dim))
        }
        _ => None,
    }
}

fn dim_of_view(dim: Dim) -> Option<Value> {
    let view = dim.array().defined_by::<ArrayView>().filter(|&it| is_only_a_value(it))?;
    Some(view.dim(dim.dimension(), dim.field()))
}

/// In an eligible loop a view takes no memory, and nothing can change it.
fn is_only_a_value(view: ArrayView) -> bool {
    view.ancestors().any(|it| match it.view() {
        View::Forall(forall) => forall.is_eligible(),
        View::Function(function) => function.holds_headers(),
        _ => false,
    })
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

fn is_removable(operation: Operation) -> bool {
    use View::{Extract, Field, GlobalRef, Load, Tuple};
    matches!(operation.view(), Extract(_) | Field(_) | GlobalRef(_) | Load(_) | Tuple(_))
        || is_constant(operation)
        || operation.to().is_some_and(is_only_a_value)
}
