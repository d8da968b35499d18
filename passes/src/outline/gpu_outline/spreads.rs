//! Turning each `par.spread` into functions, and a call of the runtime.

use belfry_dialects::ops::Spread;
use belfry_dialects::{Builder, Module, Type, Value};

use crate::Runtime;
use crate::rewrite::errands::{Errand, spill};
use crate::rewrite::scope::Scope;

pub fn outline_spreads(module: &Module) {
    let mut scope = Scope::of(module.body());
    for spread in module.operation().find_all::<Spread>().into_iter().rev() {
        let (b, symbols) = (Builder::before(*spread), &mut scope.symbols);
        let (errand, types) = (Errand::of(*spread, symbols), Value::types(&spread.results()));
        let (totals, spans) = (Type::tuple(&types), Type::tuple(&Value::types(&spread.spans())));
        // A function has one result.
        let mut outline = |region, role| {
            pack_results(region);
            errand.outline(region, role, &[totals], symbols)
        };
        let body = outline(spread.body(), "piece");
        let combine = (!types.is_empty()).then(|| outline(spread.combine(), "merge"));
        let merge = |b: &Builder, into: Value, more: Value, captures: &[Value]| {
            if let Some(combine) = combine {
                let into = b.as_reference(into, totals);
                let arguments = [&b.unpack(b.load(into))[..], &b.unpack(more), captures].concat();
                b.store(b.call(combine, &arguments).expect("it has a result"), into);
            }
        };
        let piece = errand.entry(2, symbols, |b, given, captures| {
            let own = b.call(
                body,
                &[&b.unpack(b.load(b.as_reference(given[0], spans)))[..], captures].concat(),
            );
            merge(b, given[1], own.expect("it has a result"), captures);
        });
        let merger = errand.entry(2, symbols, |b, given, captures| {
            merge(b, given[0], b.load(b.as_reference(given[1], totals)), captures)
        });

        let (kept, rank) =
            (spill(&b, b.tuple(&spread.identities())), b.i64(spread.spans().len() as i64 / 3));
        let leading =
            [b.site(), spread.map(), rank, spill(&b, b.tuple(&spread.spans()))[0], piece, merger];
        b.call(scope.runtime(Runtime::Spread), &[&leading[..], &errand.arguments, &kept].concat());
        spread.replace_with(&b.unpack(b.load(b.as_reference(kept[0], totals))));
    }
}

fn pack_results(region: belfry_dialects::Region) {
    let exits =
        region.blocks().filter_map(|it| it.terminator()?.to::<belfry_dialects::ops::Yield>());
    exits.for_each(|exit| exit.set_operands(&[Builder::before(*exit).tuple(&exit.values())]));
}
