//! Two versions of a loop, of which the host picks one for each launch.

use belfry_dialects::ops::{Function, Launch, Loop};
use belfry_dialects::{Builder, SymbolTable, Value};

use crate::analysis::site::Site;

/// From here on the site's loop runs only if `condition` holds, and may be changed to rely on that.
/// Otherwise a copy runs, which is returned. Its name ends in `suffix`.
pub fn assume(site: &Site, condition: Value, suffix: &str, symbols: &mut SymbolTable) -> Loop {
    let other = copy_loop(site, suffix, symbols);
    let (launch, totals) = (site.launch, site.launch.results());
    let choice = Builder::before(*launch).scf_if(condition, &Value::types(&totals));
    totals.iter().zip(choice.results()).for_each(|(old, new)| old.replace_uses_with(new));

    let arm = Builder::at_end(choice.else_region().entry(), launch.location());
    let relaunch = arm.clone_operation(*launch).to::<Launch>().expect("it is a copy of one");
    arm.scf_yield(&relaunch.set_target(other.symbol()).results());
    let arm = arm.in_block(choice.then_region().entry());
    arm.scf_yield(&arm.insert(*launch).results());
    other
}

fn copy_loop(site: &Site, suffix: &str, symbols: &mut SymbolTable) -> Loop {
    let source = &site.source;
    let top = Builder::after(*source.op);
    let name = symbols.unused_name(&format!("{}{suffix}", source.op.symbol()));
    let mut copy_function = |function: Function, role: &str| {
        let copy = top.clone_operation(*function).to::<Function>().expect("it is a copy of one");
        symbols.insert(*copy.set_symbol(belfry_dialects::intern(&format!("{name}.{role}"))));
        copy.symbol()
    };
    let body = copy_function(source.body, "body");
    let combine = source.combine.map(|combine| copy_function(combine, "combine"));
    let copy = top.clone_operation(*source.op).to::<Loop>().expect("it is a copy of one");
    copy.set_symbol(belfry_dialects::intern(&name)).set_body(body);
    if let Some(combine) = combine {
        copy.set_combine(combine);
    }
    symbols.insert(*copy);
    copy
}
