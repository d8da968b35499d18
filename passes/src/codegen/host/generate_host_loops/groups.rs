//! Groups of neighbouring iterations that share their inner loop, on the host.
//!
//! LLVM vectorises only inner loops, and may not reorder such a loop's sum of reals. It can put the
//! iterations of a group in the lanes of a vector instead.

use belfry_dialects::ops::BinaryOp;
use belfry_dialects::{Builder, Value};

use crate::analysis::arguments::OutlinedLoop;
use crate::report::remarks::Recorder;
use crate::rewrite::jam::Jam;
use crate::rewrite::splice::copy_of_body;

const LANES: i64 = 8;

pub fn choose(source: &OutlinedLoop, remarks: &mut Recorder) -> Option<Jam> {
    let jam = Jam::of(source)?.map_err(|reason| remarks.declined(source.op, reason)).ok()?;
    remarks.applied(source.op, format!("on the host, {LANES} iterations share their inner loop"));
    Some(jam)
}

/// Runs as many whole groups as lie in a row, and returns where they end. `parameters` gives the
/// body's for one column.
pub fn run(
    jam: Jam,
    b: &Builder,
    source: &OutlinedLoop,
    [from, to]: [Value; 2],
    parameters: impl Fn(Value) -> Vec<Value>,
) -> Value {
    let lanes = b.i64(LANES);
    let end = b.sub(to, b.binary(BinaryOp::RemainderUnsigned, b.sub(to, from), lanes));
    b.for_each([from, end, lanes], |b, first| {
        let columns: Vec<_> = (0..LANES).map(|lane| b.add(first, b.i64(lane))).collect();
        let copy = |column| copy_of_body(&b, source.body, &[&parameters(column)]);
        jam.join(&columns.into_iter().map(copy).collect::<Vec<_>>());
    });
    end
}
