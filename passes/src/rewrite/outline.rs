//! Turning a `par.forall` into functions, a `par.loop` and a `par.launch`.

use std::path::Path;

use belfry_dialects::ops::{Capture, Forall, Function, Loop, View, Yield};
use belfry_dialects::{Builder, Location, Operation, Region, SymbolTable, Type, Value};
use rustc_hash::FxHashMap;

use crate::analysis::captures::{HostValue, free_values};
use crate::analysis::effects::only_computes;
use crate::analysis::launch_site::LaunchSite;

/// Outlines `forall` as a loop named `prefix`, its file and its line. `captures` must be all that
/// it uses from outside.
pub fn outline(
    forall: Forall,
    prefix: &str,
    captures: &[Value],
    symbols: &mut SymbolTable,
) -> Loop {
    let parent = forall.enclosing::<Function>().expect("a loop is in a function");
    let top = Builder::before(*parent).located(forall.location());
    let name = symbols.unused_name(&loop_name(forall.location(), prefix));
    let totals = Value::types(&forall.results());
    let extents = forall.extents();

    let mut outline_region = |region, role| {
        let function = into_function(&top, &format!("{name}.{role}"), region, captures, &totals);
        symbols.insert(*function);
        function.symbol()
    };
    let body = outline_region(forall.body(), "body");
    let combine = (!totals.is_empty()).then(|| outline_region(forall.combine(), "combine"));
    let outlined = top
        .outlined_loop(&name, extents.len(), body)
        .set_kind(forall.kind())
        .set_distant(forall.is_distant());
    if let Some(combine) = combine {
        outlined.set_combine(combine);
    }
    symbols.insert(*outlined);

    let b = Builder::before(*forall);
    forall.replace_with(&b.launch(outlined, &extents, &forall.identities(), captures));
    outlined
}

/// Makes a function of the `combine` region alone, if that needs nothing from outside.
pub fn outline_combine(forall: Forall, symbols: &mut SymbolTable) -> Option<Function> {
    sink_constants(*forall);
    let (region, parent) = (forall.combine(), forall.enclosing::<Function>()?);
    if !free_values([region]).is_empty() || HostValue::all_in(*forall).next().is_some() {
        return None;
    }
    let top = Builder::before(*parent).located(forall.location());
    let name = symbols.unused_name(&loop_name(forall.location(), "chpl_combine"));
    let function = into_function(&top, &name, region, &[], &Value::types(&forall.results()));
    symbols.insert(*function);
    Some(function)
}

pub fn loop_name(at: Location, prefix: &str) -> String {
    let (file, line) = at.site().map_or(("", 0), |site| (site.file, site.line));
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    format!("{prefix}_{stem}_line_{line}_")
}

/// Moves `region` into a new function, which takes its arguments and then the `captures`.
pub fn into_function(
    top: &Builder,
    symbol: &str,
    region: Region,
    captures: &[Value],
    results: &[Type],
) -> Function {
    let entry = region.entry();
    for &capture in captures {
        capture.replace_uses_within(region, entry.add_argument(capture.ty()));
    }
    let function = top.function(symbol, &Value::types(&entry.arguments()), results);
    function.body().take_blocks(region);
    for exit in function.body().blocks().filter_map(|block| block.terminator()?.to::<Yield>()) {
        Builder::before(*exit).ret(&exit.values());
        exit.erase();
    }
    function
}

/// Gives the regions of `owner` their own copy of each constant that they use.
pub fn sink_constants(owner: Operation) {
    for region in owner.regions().filter(|region| !region.is_empty()) {
        let inside = Builder::at_start(region.entry(), owner.location());
        for value in free_values([region]) {
            if let Some(constant) = value.definition().filter(|&it| is_constant(it)) {
                value.replace_uses_within(region, inside.clone_operation(constant).result());
            }
        }
    }
}

pub fn is_constant(operation: Operation) -> bool {
    use View::{Constant, Poison, ShapeOf, SizeOf, StringLiteral, Zero};
    matches!(
        operation.view(),
        Constant(_) | Poison(_) | SizeOf(_) | ShapeOf(_) | StringLiteral(_) | Zero(_)
    )
}

/// Makes one capture of each `wanted` value that the loop names.
pub fn hoist(forall: Forall, wanted: fn(HostValue) -> bool) {
    let mut hoisted = FxHashMap::default();
    for (value, operation) in HostValue::all_in(*forall).filter(|&(value, _)| wanted(value)) {
        let copy = || Builder::before(*forall).clone_operation(operation).result();
        operation.replace_with(&[*hoisted.entry(value).or_insert_with(copy)]);
    }
}

/// Has the site's launch pass `value` too, and returns it as the body sees it.
pub fn add_capture(site: &LaunchSite, value: Value) -> Value {
    let source = &site.source;
    site.launch.add_capture(value);
    let described = source.op.captures().into_iter().flatten();
    source
        .op
        .set_captures(Some(described.chain([Capture { name: None, written: false }]).collect()));
    if let Some(combine) = source.combine {
        combine.insert_parameter(combine.inputs().len(), value.ty());
    }
    source.body.insert_parameter(source.body.inputs().len(), value.ty())
}

/// Computes a `value` of the body before the launch, if it is made of captures and arithmetic.
/// `known` has what stands there for any other values, and gains those that are computed.
pub fn on_host(
    value: Value,
    site: &LaunchSite,
    known: &mut FxHashMap<Value, Value>,
) -> Option<Value> {
    if let Some(&outside) = known.get(&value) {
        return Some(outside);
    }
    let Some(definition) = value.definition() else {
        return site.operand(value).filter(|_| site.source.captures().contains(&value));
    };
    if !definition.descendants_and_self().all(only_computes) {
        return None;
    }
    let mut outside = |values: &[Value]| -> Option<Vec<_>> {
        values.iter().map(|&it| on_host(it, site, known)).collect()
    };
    let free = free_values(definition.regions());
    let (operands, replacements) = (outside(&definition.operands())?, outside(&free)?);
    let copy = Builder::before(*site.launch).clone_operation(definition);
    copy.set_operands(&operands);
    for (old, new) in free.into_iter().zip(replacements) {
        copy.regions().for_each(|region| old.replace_uses_within(region, new));
    }
    known.extend(definition.results().into_iter().zip(copy.results()));
    Some(known[&value])
}
