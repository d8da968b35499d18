//! `collapse-loops`: makes a loop's inner loop one more of its dimensions, so that it goes to threads.
//!
//! ```mlir
//! par.launch @k(%n)       // The body takes %i, and has scf.for %j = 0 to %m { ... }.
//! =>
//! par.launch @k(%n, %m)   // The body takes (%i, %j).
//! ```
//!
//! The inner loop's trips must be independent. Those of a `forall` or a `foreach` are. Those of a
//! `for` are if each has elements of its own in every array that it writes, and passes on nothing
//! but the outer loop's totals. Where two arrays may be one, the host tests that they are not.
//!
//! The code before the inner loop then runs in each trip, so it must be short and only read what the
//! loop leaves alone. No code may follow. It skips a loop that may fail a check, where a person
//! would see the order.

use belfry_abi::MAX_RANK;
use belfry_dialects::ops::{BinaryOp, Call, For, IntPredicate};
use belfry_dialects::{Builder, Operation, Optimization, SymbolTable, Type, Value};

use super::Scheduler;
use crate::analysis::accesses::Access;
use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::effects::only_computes;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::{Nest, holds_loop};
use crate::analysis::trips::{Provisos, changes_outer_variable};
use crate::report::remarks::{Reason, line_of};
use crate::rewrite::guard::Guard;
use crate::rewrite::stores::sink_stores;
use crate::rewrite::versions::assume;

/// Repeating more than this in each trip could cost more than the threads gain.
const MAX_REPEATED_OPERATIONS: usize = 96;

impl Scheduler<'_> {
    pub(super) fn collapse(&mut self, site: &LaunchSite, nest: &Nest) {
        if !nest.body.descendants().into_iter().any(Operation::is_serial_loop) {
            return;
        }
        let indices = Indices::of(&site.source);
        let plan = match Plan::of(site, nest, &indices) {
            Ok(plan) => plan,
            Err(reason) => {
                return self.about(Optimization::CollapseLoops).declined(site.source.op, reason);
            }
        };
        let what =
            format!("the loop of line {} goes to threads too", line_of(plan.inner.location()));
        self.about(Optimization::CollapseLoops).applied(site.source.op, what);
        let nested = plan.apply(site, &indices, &mut self.scope.symbols);
        nested.into_iter().for_each(|site| self.quietly(|this| this.choose_points(&site.source)));
        sink_stores(&nest.accesses);
        self.consider(Optimization::CollapseLoops, Self::collapse, site);
    }
}

struct Plan {
    inner: For,
    /// With the host's arrays.
    provisos: Provisos,
}

impl Plan {
    fn of(site: &LaunchSite, nest: &Nest, indices: &Indices) -> Result<Self, Reason> {
        let inner = only_inner_loop(site, nest)?;
        if !indices.is_invariant(inner.end()) {
            return Err("its inner loop's bounds depend on the iteration".into());
        } else if nest.may_fail() {
            return Err("a check in it may fail".into());
        } else if nest.positions.len() == MAX_RANK {
            return Err("it has as many dimensions as a loop can".into());
        }
        let shared = |array: Option<Value>| {
            let name = array
                .map_or("a variable".into(), |it| format!("an element of {}", site.name_of(it)));
            Reason::from(format!("the trips of its inner loop may share {name}"))
        };
        // A parallel loop's own accesses meet no other trip's.
        let provisos = Provisos::of(nest, inner, |it| !inner.is_parallel() || !inner.contains(it));
        let mut provisos =
            provisos.map_err(|write| shared(Access::of(write).map(|it| it.array())))?;
        for (one, other) in std::mem::take(&mut provisos.apart) {
            let pair =
                site.operand(one).zip(site.operand(other)).ok_or_else(|| shared(Some(one)))?;
            match sharing(pair.0, pair.1) {
                Sharing::Same => return Err(shared(Some(one))),
                Sharing::Apart => {}
                Sharing::Unknown => provisos.apart.push(pair),
            }
        }
        Ok(Self { inner, provisos })
    }

    /// Returns the version that runs if the provisos fail.
    fn apply(
        self,
        site: &LaunchSite,
        indices: &Indices,
        symbols: &mut SymbolTable,
    ) -> Option<LaunchSite> {
        let (inner, mut guard) = (self.inner, Guard::before(*site.launch));
        let end = guard.of_loop(site, indices).repeat(inner.end());
        let extent = guard.b.binary(BinaryOp::MaxSigned, end, guard.b.i64(0));
        self.provisos.apart.iter().for_each(|&(one, other)| guard.require_apart(one, other));
        if self.provisos.needs_short_count {
            guard.require_that(extent, IntPredicate::LessUnsigned, guard.b.i64(1 << 16));
        }
        let nested = guard.finish().map(|condition| assume(site, condition, "nested", symbols));

        let rank = site.source.op.rank();
        site.launch.add_extent(extent);
        site.source.op.set_rank(rank + 1);
        let position = site.source.body.insert_parameter(rank, Type::i64());
        inner.body().entry().bind_arguments(&[vec![position], inner.initial()].concat());
        inner
            .trip()
            .into_iter()
            .for_each(|operation| _ = Builder::before(*inner).insert(operation));
        inner.replace_with(&inner.yielded());
        nested
    }
}

/// The inner loop, if the code around it may run once for each trip.
fn only_inner_loop(site: &LaunchSite, nest: &Nest) -> Result<For, Reason> {
    const IRREGULAR: &str = "its inner loop may end early, or be skipped";
    let mut before = nest.operations().ok_or(IRREGULAR)?;
    let mut after =
        before.split_off(before.iter().position(|&it| holds_loop(it)).ok_or(IRREGULAR)?);
    let inner = after.remove(0).to::<For>().filter(|it| it.counts()).ok_or(IRREGULAR)?;
    let returned = nest.body.body().entry().terminator().expect("it returns").operands();
    let accumulators = site.source.accumulators();
    let passes_only_totals = inner.results().is_empty() && returned == accumulators
        || inner.initial() == accumulators
            && inner.results() == returned
            && accumulators.iter().all(|it| it.users().len() == 1);
    let repeated = Vec::from_iter(before.iter().flat_map(|it| it.descendants_and_self()));
    let stays_inside = nest.writes_in(*nest.body).all(|it| inner.contains(it));
    if after.iter().any(|&it| holds_loop(it)) {
        Err("it has several inner loops".into())
    } else if !passes_only_totals && !inner.results().is_empty() || changes_outer_variable(inner) {
        Err("its inner loop passes a value from trip to trip".into())
    } else if !passes_only_totals || !stays_inside || !after.into_iter().all(only_computes) {
        Err("it does more than run its inner loop".into())
    } else if repeated.len() > MAX_REPEATED_OPERATIONS || repeated.iter().any(|it| it.is::<Call>())
    {
        Err("the code before its inner loop is too long to repeat".into())
    } else {
        Ok(inner)
    }
}
