//! Finding the `for` loops whose trips need no order, so that they count as parallel.
//!
//! Each trip must have elements of its own, and pass on only totals whose order is open: those of
//! integers, those of reals under `--no-ieee-float`, and those of the outer loop's own reduction.

use belfry_dialects::ops::{BinaryOp, For, Return};
use belfry_dialects::{Builder, FloatMode, Value};

use super::Scheduler;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;
use crate::analysis::trips::{Provisos, accumulation, changes_outer_variable};

impl Scheduler<'_> {
    pub(super) fn free_trips(&mut self, site: &LaunchSite) {
        let Ok(nest) = Nest::of(&site.source) else { return };
        let is_unknown =
            |it: &For| !it.is_parallel() && it.counts() && !changes_outer_variable(*it);
        for inner in nest.body.find_all::<For>().into_iter().filter(is_unknown) {
            let provisos = Provisos::of(&nest, inner, |it| inner.contains(it));
            let is_sure = provisos.is_ok_and(|it| it.apart.is_empty() && !it.needs_short_count);
            let operators =
                (0..inner.results().len()).map(|it| self.open_operator(site, inner, it));
            if let Some(operators) = operators.collect::<Option<Vec<_>>>().filter(|_| is_sure) {
                self.make_reduction(inner.set_parallel(true), &operators, &nest);
            }
        }
    }

    fn open_operator(&self, site: &LaunchSite, inner: For, place: usize) -> Option<BinaryOp> {
        let operator = accumulation(inner.carried()[place], inner.yielded()[place])?;
        let is_reduced = || {
            let exit = site.source.body.find_all::<Return>().pop()?;
            let mut ends = site.source.accumulators().into_iter().zip(exit.values());
            ends.find(|&(start, end)| {
                start == inner.initial()[place] && accumulation(start, end).is_some()
            })
        };
        let is_open = operator != BinaryOp::AddFloat
            || self.target.float_mode == FloatMode::Fast
            || is_reduced().is_some();
        is_open.then_some(operator)
    }

    /// Has `inner` start from the identities, as one that was a reduction does.
    fn make_reduction(&mut self, inner: For, operators: &[BinaryOp], nest: &Nest) {
        if operators.is_empty() {
            return;
        }
        let merge = |b: &Builder, left: &[Value], right: &[Value]| {
            Vec::from_iter(
                (0..operators.len()).map(|it| b.binary(operators[it], left[it], right[it])),
            )
        };
        let (top, types) = (Builder::before(*nest.body), Value::types(&inner.results()));
        let name = self.scope.symbols.unused_name(&format!("{}.combine", nest.body.symbol()));
        let combiner = top.function(&name, &types.repeat(2), &types).set_combiner(true);
        let b = top.in_block(combiner.add_entry());
        let sides = b.block().arguments();
        b.ret(&merge(&b, &sides[..types.len()], &sides[types.len()..]));
        self.scope.symbols.insert(*combiner);

        let (b, after, initial) =
            (Builder::before(*inner), Builder::after(*inner), inner.initial());
        let identities = operators.iter().zip(&types).map(|(&operator, &ty)| match operator {
            BinaryOp::AddFloat => b.float(ty, -0.0),
            BinaryOp::And => b.int(ty, -1),
            _ => b.int(ty, 0),
        });
        let bounds = [inner.start(), inner.end(), inner.step()];
        inner
            .set_combine(&name)
            .set_operands(&Vec::from_iter(bounds.into_iter().chain(identities)));
        let stand_ins = Vec::from_iter(types.iter().map(|&ty| b.poison(ty)));
        let totals = merge(&after, &initial, &stand_ins);
        for ((result, total), stand_in) in inner.results().into_iter().zip(totals).zip(stand_ins) {
            result.replace_uses_with(total);
            stand_in.definition().expect("it is a result").replace_with(&[result]);
        }
    }
}
