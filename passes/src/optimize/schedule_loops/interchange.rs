//! `interchange-loops`: reorders a loop's dimensions so that the last one walks along memory.
//!
//! ```mlir
//! par.launch @k(%n, %m)   // The body takes (%i, %j) and uses %A[%j, %i].
//! =>
//! par.launch @k(%m, %n)   // The body takes (%j, %i).
//! ```
//!
//! The last dimension lies along a warp on a GPU, and is the inner loop on the host. It becomes the
//! one along which most accesses are contiguous. The runner-up comes just before it, where a tile
//! can serve it. Iterations may run in any order, so this is always legal. It still skips a loop
//! that prints or may fail, where a person would see the order.

use belfry_dialects::{Builder, Optimization, Type};

use super::Scheduler;
use crate::analysis::accesses::Access;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::Nest;

impl Scheduler<'_> {
    pub(super) fn interchange(&mut self, site: &LaunchSite, nest: &Nest) {
        let Some(order) = choose_order(nest) else { return };
        let mut remarks = self.about(Optimization::InterchangeLoops);
        if nest.may_fail() {
            return remarks.declined(site.source.op, "a check in it may fail");
        }
        reorder(site, &order);
        remarks.applied(site.source.op, format!("its dimensions run in the order {order:?}"));
    }
}

/// The dimensions, outermost first, if that is a change.
fn choose_order(nest: &Nest) -> Option<Vec<usize>> {
    let positions = &nest.positions;
    let votes = |dimension: usize| {
        let cares = |access: &&Access| {
            nest.pace(access, positions[dimension]).is_near()
                && positions.iter().any(|&it| nest.pace(access, it).is_apart())
        };
        // An access in an inner loop is made many times.
        let weight = |access: &Access| {
            if access.operation.ancestors().any(|it| it.is_serial_loop()) { 8 } else { 1 }
        };
        nest.accesses.iter().filter(cares).map(weight).sum::<usize>()
    };
    let mut order: Vec<_> = (0..positions.len()).collect();
    order.sort_by_cached_key(|&dimension| votes(dimension));
    (!order.is_sorted()).then_some(order)
}

fn reorder(site: &LaunchSite, order: &[usize]) {
    let (positions, extents) = (site.source.positions(), site.extents());
    let b = Builder::at_start(site.source.body.body().entry(), site.location());
    let mut operands = site.launch.operands();
    let mut stand_ins = Vec::new();
    for (place, &dimension) in order.iter().enumerate() {
        operands[place] = extents[dimension];
        stand_ins.push(b.poison(Type::i64()));
        positions[dimension].replace_uses_with(stand_ins[place]);
    }
    site.launch.set_operands(&operands);
    for (stand_in, position) in stand_ins.into_iter().zip(positions) {
        stand_in.definition().expect("it is a result").replace_with(&[position]);
    }
}
