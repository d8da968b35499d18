//! Groups of neighbouring iterations that share their inner loop, on the host.
//!
//! LLVM vectorises only inner loops, and may not reorder such a loop's sum of reals. It can put the
//! iterations of a group in the lanes of a vector instead.

use belfry_dialects::ops::BinaryOp;
use belfry_dialects::{Builder, Value};

use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::nest::Nest;
use crate::report::remarks::Recorder;
use crate::rewrite::jam::{check_jam, jam_body};

const LANES: i64 = 8;

pub fn pay(source: &OutlinedLoop, remarks: &mut Recorder) -> bool {
    let nest = Nest::of(source).ok().filter(|_| source.op.is_eligible());
    let Some(verdict) = nest.and_then(|nest| check_jam(source, &nest)) else { return false };
    match &verdict {
        Ok(_) => remarks
            .applied(source.op, format!("on the host, {LANES} iterations share their inner loop")),
        Err(reason) => remarks.declined(source.op, reason),
    }
    verdict.is_ok()
}

/// Runs as many whole groups as lie in a row, and returns where they end. `parameters` gives the
/// body's for one column.
pub fn run(
    b: &Builder,
    source: &OutlinedLoop,
    [from, to]: [Value; 2],
    parameters: impl Fn(Value) -> Vec<Value>,
) -> Value {
    let lanes = b.i64(LANES);
    let end = b.sub(to, b.binary(BinaryOp::RemainderUnsigned, b.sub(to, from), lanes));
    b.for_each([from, end, lanes], |b, first| {
        let columns: Vec<_> = (0..LANES).map(|lane| b.add(first, b.i64(lane))).collect();
        jam_body(&b, source, columns.into_iter().map(&parameters));
    });
    end
}
