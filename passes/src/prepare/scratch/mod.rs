//! Room for the arrays that a loop makes, if their sizes are no small constants.
//!
//! ```mlir
//! par.forall (%n) { %t = par.alloc "t" (.., %count, ..) }
//! =>
//! %most = ...
//! par.forall (%n) { %t = par.scratch "t" %most (.., %count, ..) }
//! ```
//!
//! Most sizes are the same in every iteration, so the host [computes them](Invariants). For any other
//! a [loop of its own](measure) finds the largest, or else a `min` bounds it. All need the callees in line.

mod measure;

use belfry_dialects::ops::{Alloc, DimField, Forall, IntPredicate};
use belfry_dialects::{Builder, Operation, Value};

use self::measure::measure;
use crate::analysis::arrays::LocalArray;
use crate::analysis::captures::HostValue;
use crate::analysis::eligibility::Eligibility;
use crate::rewrite::invariants::Invariants;
use crate::rewrite::outline::hoist;
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::inline_for_kernel;

/// Replaces `forall` by a loop whose arrays all have room, or names an array that cannot have any.
pub fn provide_room(forall: Forall, eligibility: &Eligibility) -> Result<Forall, &'static str> {
    let draft = Builder::before(*forall).execute_region(&[]);
    let copy = Builder::at_end(draft.body().entry(), forall.location()).clone_op(forall);
    inline_for_kernel(*copy.set_eligible(true), eligibility);
    hoist(copy, |value| matches!(value, HostValue::Global(_)));
    simplify(*copy);
    let outcome = give_room(copy, eligibility);
    if outcome.is_ok() {
        let b = Builder::before(*forall);
        draft.body().entry().operations().into_iter().for_each(|it| _ = b.insert(it));
        forall.replace_with(&copy.results());
    }
    draft.erase();
    outcome.map(|()| copy)
}

fn give_room(forall: Forall, eligibility: &Eligibility) -> Result<(), &'static str> {
    let is_on_stack = |it: &Operation| it.to::<Alloc>().is_some_and(|it| it.capacity().is_some());
    let arrays = forall.descendants().into_iter().filter(|it| !is_on_stack(it));
    let mut invariants = Invariants::before(forall, &eligibility.symbols);
    let (mut rooms, mut varying) = (Vec::new(), Vec::from_iter(arrays.filter_map(LocalArray::of)));
    for may_be_loose in [false, true] {
        varying.retain(|array| {
            let counts =
                array.each(DimField::Count).into_iter().map(|it| invariants.most(it, may_be_loose));
            let room =
                counts.collect::<Option<Vec<_>>>().map(|it| Builder::before(*forall).product(&it));
            rooms.extend(room.map(|it| (array.clone(), it)));
            room.is_none()
        });
        if !varying.is_empty()
            && let Some(measured) = measure(forall, &varying)
        {
            varying.iter().zip(&measured).for_each(|(array, &room)| check_room(array, room));
            rooms.extend(varying.drain(..).zip(measured));
        }
    }
    if let Some(array) = varying.first() {
        return Err(array.name);
    }
    for (LocalArray { operation, .. }, room) in rooms {
        // An earlier replacement may have changed its operands.
        let LocalArray { name, is_zeroed, bounds, .. } = LocalArray::of(operation).expect("it was");
        let scratch =
            Builder::before(operation).scratch(operation.result().ty(), room, &bounds, name);
        operation.replace_with(&[scratch.set_zeroed(is_zeroed).result()]);
    }
    Ok(())
}

/// The loop may change what a size depends on, under a name that does not show it.
fn check_room(array: &LocalArray, room: Value) {
    let b = Builder::before(array.operation);
    let size = b.product(&array.each(DimField::Count));
    let message = "this array needs {} elements, but none needed more than {} when its loop began";
    b.check(b.compare(IntPredicate::LessOrEqualSigned, size, room), message, &[size, room]);
}
