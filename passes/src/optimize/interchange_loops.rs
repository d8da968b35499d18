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

use belfry_dialects::{Builder, Module, Type};

use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::checks::checks_of;
use crate::analysis::indices::{Indices, Stride};
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Recorder;

pub fn run(module: &Module, remarks: &mut Recorder) {
    for site in LaunchSite::all(module, &module.symbols()) {
        let Some(order) = choose_order(&site) else { continue };
        if checks_of(&site.source, &Indices::of(&site.source)).is_empty() {
            reorder(&site, &order);
            remarks.applied(site.source.op, format!("its dimensions run in the order {order:?}"));
        } else {
            remarks.declined(site.source.op, "a check in it may fail");
        }
    }
}

/// The dimensions, outermost first, if that is a change.
fn choose_order(site: &LaunchSite) -> Option<Vec<usize>> {
    let positions = Some(site.source.positions()).filter(|all| all.len() > 1)?;
    let (accesses, indices) = (accesses_of(&site.source).ok()?, Indices::of(&site.source));
    let votes = |dimension: usize| {
        let cares = |access: &&Access| {
            let strides = positions.iter().map(|&it| access.stride(it, &indices));
            let strides: Vec<_> = strides.collect();
            strides[dimension] == Stride::Unit && strides.contains(&Stride::Other)
        };
        accesses.iter().filter(cares).count()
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
