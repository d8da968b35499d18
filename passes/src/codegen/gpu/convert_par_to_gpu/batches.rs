//! A thread for each iteration, whose serial loops take their trips a [`Batch`] at a time.

use belfry_dialects::ops::{Mapping, Schedule};
use belfry_dialects::{Builder, Value};

use super::mapping;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::batch::Batch;
use crate::analysis::nest::Nest;
use crate::rewrite::copier::Copier;

pub fn run_iterations(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    nest: &Nest,
    schedule: &Schedule,
) -> Vec<Value> {
    Batch::all(nest).iter().for_each(|batch| take_together(batch, schedule.points as i64));
    mapping::run_iterations(b, source, arguments, &Schedule::new(Mapping::Batched, 1))
}

/// In the last batch, the trips that do not exist load what the last one does.
fn take_together(Batch { inner, early }: &Batch, trips: i64) {
    let (b, mut rest) = (Builder::before(**inner), inner.trip());
    rest.retain(|it| !early.contains(it));
    let last = b.sub(inner.end(), b.i64(1));
    let batches =
        b.fold([b.i64(0), inner.end(), b.i64(trips)], &inner.initial(), |b, first, carried| {
            let counters = Vec::from_iter((0..trips).map(|step| b.add(first, b.i64(step))));
            let start = |&counter: &Value| {
                let mut copier = Copier::binding(&[inner.counter()], &[b.min(counter, last)]);
                copier.copy_all(&b, early);
                copier
            };
            let copiers = Vec::from_iter(counters.iter().map(start));
            b.compiler_fence();
            counters.into_iter().zip(copiers).fold(
                carried.to_vec(),
                |carried, (counter, mut copier)| {
                    let finish = |b: Builder| {
                        copier.bind(
                            &[&[inner.counter()][..], &inner.carried()].concat(),
                            &[&[counter][..], &carried].concat(),
                        );
                        copier.copy_all(&b, &rest);
                        copier.get_all(&inner.yielded())
                    };
                    b.if_else(
                        b.is_below(counter, inner.end()),
                        &Value::types(&carried),
                        finish,
                        |_| carried.clone(),
                    )
                },
            )
        });
    batches.keep_rolled();
    inner.replace_with(&batches.results());
}
