//! Two versions of a loop, of which the host picks one for each launch.

use belfry_dialects::ops::{Function, Launch, Loop};
use belfry_dialects::{Block, Builder, Operation, SymbolTable, Value, intern};

use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::launch_site::LaunchSite;

/// From here on the site's loop runs only if `condition` holds, and may be changed to rely on that.
/// Otherwise a copy runs, which is returned. Its name ends in `suffix`.
pub fn assume(
    site: &LaunchSite,
    condition: Value,
    suffix: &str,
    symbols: &mut SymbolTable,
) -> LaunchSite {
    let (other, launch) = (copy_loop(site, suffix, symbols), site.launch);
    let [assumed, otherwise] = choice_instead_of(&Builder::before(*launch), *launch, condition);
    let copy = otherwise.clone_op(launch).set_target(other.symbol());
    otherwise.scf_yield(&copy.results());
    assumed.scf_yield(&assumed.insert(*launch).results());
    LaunchSite { launch: copy, source: OutlinedLoop::of(other, symbols) }
}

/// If `condition` holds, a copy of the site's loop runs instead, whose site is returned.
pub fn prefer(
    site: &LaunchSite,
    condition: Value,
    suffix: &str,
    symbols: &mut SymbolTable,
) -> LaunchSite {
    let copy = copy_loop(site, suffix, symbols);
    let preferred = instead_if(site.launch, condition, |b| {
        b.clone_op(site.launch).set_target(copy.symbol()).results()
    });
    let launch = preferred.first().and_then(Operation::to).expect("it has just been made");
    LaunchSite { launch, source: OutlinedLoop::of(copy, symbols) }
}

/// If `condition` holds, runs what `fill` makes in place of `launch`. Returns the block of that.
pub fn instead_if(
    launch: Launch,
    condition: Value,
    fill: impl FnOnce(&Builder) -> Vec<Value>,
) -> Block {
    let [instead, otherwise] = choice_instead_of(&Builder::before(*launch), *launch, condition);
    instead.scf_yield(&fill(&instead));
    otherwise.scf_yield(&otherwise.insert(*launch).results());
    instead.block()
}

/// Makes an `scf.if` whose results are used instead of those of `operation`. Returns its two arms,
/// which the caller fills and ends.
pub fn choice_instead_of(b: &Builder, operation: Operation, condition: Value) -> [Builder; 2] {
    let results = operation.results();
    let choice = b.scf_if(condition, &Value::types(&results));
    results.iter().zip(choice.results()).for_each(|(old, new)| old.replace_uses_with(new));
    [choice.then_region(), choice.else_region()].map(|arm| b.in_block(arm.entry()))
}

fn copy_loop(site: &LaunchSite, suffix: &str, symbols: &mut SymbolTable) -> Loop {
    let source = &site.source;
    let top = Builder::after(*source.op);
    let name = symbols.unused_name(&format!("{}{suffix}", source.op.symbol()));
    let mut copy_function = |function: Function, role: &str| {
        let copy = top.clone_op(function);
        symbols.insert(*copy.set_symbol(intern(&format!("{name}.{role}"))));
        copy.symbol()
    };
    let body = copy_function(source.body, "body");
    let combine = source.combine.map(|combine| copy_function(combine, "combine"));
    let copy = top.clone_op(source.op);
    copy.set_symbol(intern(&name)).set_body(body);
    if let Some(combine) = combine {
        copy.set_combine(combine);
    }
    symbols.insert(*copy);
    copy
}
