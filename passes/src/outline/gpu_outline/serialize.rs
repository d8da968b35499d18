//! What a parallel loop or a `par.copy` becomes inside an eligible loop, where there is no runtime.

use belfry_dialects::ops::{
    ArrayCopy, CastOp, DimField, For, Forall, Geometry, IntPredicate, LoopKind, View,
};
use belfry_dialects::{Builder, Operation, Purpose, SymbolTable, Type, Value};

use crate::rewrite::outline::outline_combine;
use crate::rewrite::scan::scan_serially;
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::splice;
use crate::rewrite::tasks::splice_task;

/// Makes the loops in `code` serial, and drops what only the host needs.
pub fn serialize_contents(code: Operation, symbols: &mut SymbolTable) {
    for operation in code.descendants().into_iter().rev() {
        match operation.view() {
            View::Forall(inner) => serialize(inner, symbols),
            View::ArrayCopy(copy) => copy_serially(copy),
            // An eligible loop holds its views by value, and its own arrays on the stack.
            View::CountLaunch(_) | View::Pin(_) | View::Unpin(_) | View::Free(_) => {
                operation.erase()
            }
            _ => {}
        }
    }
}

/// The serial loops keep what later passes need to make them parallel again.
fn serialize(forall: Forall, symbols: &mut SymbolTable) {
    // It has no blocks of its own any more.
    forall.find_all::<Geometry>().iter().for_each(|setting| setting.erase());
    scan_serially(*forall);
    let b = Builder::before(*forall);
    if forall.has_init() {
        return forall.replace_with(&one_task(&b, forall));
    }
    let totals = serial_nest(&b, forall, &[], &forall.identities(), &[]);
    let outermost = totals.first().and_then(|total| total.defined_by::<For>());
    if let Some(outermost) = outermost.filter(|it| it.is_parallel())
        && let Some(combine) = outline_combine(forall, symbols)
    {
        simplify(*combine);
        outermost.set_combine(combine.set_combiner(true).symbol());
    }
    forall.replace_with(&totals);
}

/// Runs all the iterations as one task, if there are any.
fn one_task(b: &Builder, forall: Forall) -> Vec<Value> {
    let has_some = |extent| b.compare(IntPredicate::NotEqual, extent, b.i64(0));
    let has_any = forall.extents().into_iter().map(has_some).reduce(|all, it| b.and(all, it));
    let identities = forall.identities();
    let run = |b: Builder| {
        splice_task(&b, forall, |privates| serial_nest(&b, forall, &[], &identities, privates))
    };
    let types = Value::types(&identities);
    b.if_else(has_any.expect("a loop has an extent"), &types, run, |_| identities.clone())
}

/// Serial loops over the dimensions of `forall` that come after those of `positions`.
fn serial_nest(
    b: &Builder,
    forall: Forall,
    positions: &[Value],
    totals: &[Value],
    privates: &[Value],
) -> Vec<Value> {
    let Some(&extent) = forall.extents().get(positions.len()) else {
        return splice(
            b,
            forall.body(),
            &[positions, totals, privates].concat(),
            &Value::types(totals),
        );
    };
    let body = |b: Builder, position, totals: &[Value]| {
        serial_nest(&b, forall, &[positions, &[position]].concat(), totals, privates)
    };
    let serial = b.fold([b.i64(0), extent, b.i64(1)], totals, body);
    serial.set_parallel(forall.kind() != Some(LoopKind::Scan) && privates.is_empty()).results()
}

#[derive(Clone, Copy)]
enum Direction {
    Forwards,
    Backwards,
}

/// Replaces `copy` by loops. Like `memmove`, they run backwards if that is what an overlap needs.
fn copy_serially(copy: ArrayCopy) {
    let (b, arrays) = (Builder::before(*copy), [copy.destination(), copy.source()]);
    let [to, from] = arrays.map(|array| {
        let origin = vec![b.i64(0); array.ty().as_array().rank];
        let first = b.element_at(array, &origin, Purpose::Read);
        b.cast(CastOp::PointerToInt, b.address(first), Type::i64())
    });
    b.either(
        b.compare(IntPredicate::GreaterUnsigned, to, from),
        |b| copy_nest(&b, arrays, &[], Direction::Backwards),
        |b| copy_nest(&b, arrays, &[], Direction::Forwards),
    );
    copy.erase();
}

/// Copies the elements whose first positions are `positions`.
fn copy_nest(b: &Builder, [to, from]: [Value; 2], positions: &[Value], direction: Direction) {
    if positions.len() == to.ty().as_array().rank {
        let value = b.load(b.element_at(from, positions, Purpose::Read));
        return b.store(value, b.element_at(to, positions, Purpose::Write));
    }
    let (count, one) = (b.dim(to, positions.len(), DimField::Count), b.i64(1));
    b.for_each([b.i64(0), count, one], |b, turn| {
        let position = match direction {
            Direction::Forwards => turn,
            Direction::Backwards => b.sub(b.sub(count, one), turn),
        };
        copy_nest(&b, [to, from], &[positions, &[position]].concat(), direction);
    });
}
