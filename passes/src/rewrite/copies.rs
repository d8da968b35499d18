//! A `par.copy` inside an eligible loop, where no runtime can make it.

use belfry_dialects::ops::{ArrayCopy, CastOp, DimField, IntPredicate};
use belfry_dialects::{Builder, Type, Value};

/// Replaces `copy` by loops. Like `memmove`, they run backwards if that is what an overlap needs.
pub fn copy_serially(copy: ArrayCopy) {
    let (b, arrays) = (Builder::before(*copy), [copy.destination(), copy.source()]);
    let [to, from] = arrays.map(|array| {
        let first = b.element_at(array, &vec![b.i64(0); array.ty().as_array().rank], false);
        b.cast(CastOp::PointerToInt, b.address(first), Type::i64())
    });
    let run = |backwards| {
        move |b: Builder| {
            nest(&b, arrays, &[], backwards);
            Vec::new()
        }
    };
    b.if_else(b.compare(IntPredicate::GreaterUnsigned, to, from), &[], run(true), run(false));
    copy.erase();
}

fn nest(b: &Builder, [to, from]: [Value; 2], positions: &[Value], backwards: bool) {
    if positions.len() == to.ty().as_array().rank {
        return b.store(
            b.load(b.element_at(from, positions, false)),
            b.element_at(to, positions, true),
        );
    }
    let (count, one) = (b.dim(to, positions.len(), DimField::Count), b.i64(1));
    b.for_each([b.i64(0), count, one], &[], |b, turn, _| {
        let position = if backwards { b.sub(b.sub(count, one), turn) } else { turn };
        nest(&b, [to, from], &[positions, &[position]].concat(), backwards);
        Vec::new()
    });
}
