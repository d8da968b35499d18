//! In a program that may have several nodes: each `par.on` as a function, which any node can call.

use belfry_abi::{HOST, Home};
use belfry_dialects::ops::{Call, Function, On};
use belfry_dialects::{Builder, Module, Value, intern};

use crate::Runtime;
use crate::rewrite::errands::Errand;
use crate::rewrite::scope::Scope;

pub fn outline_moves(module: &Module) {
    let mut scope = Scope::of(module.body());
    for call in module.operation().find_all::<Call>() {
        if let Some(entry) = Runtime::of(call.callee()).filter(|it| it.home().is_some()) {
            call.set_callee(at_home(entry, &mut scope).symbol());
        }
    }
    for on in module.operation().find_all::<On>().into_iter().rev() {
        let (b, errand) = (Builder::before(*on), Errand::of(*on, &scope.symbols));
        let body = errand.outline(on.body(), "on", &[], &mut scope.symbols);
        let entry =
            errand.entry(0, &mut scope.symbols, |b, _, captures| _ = b.call(body, captures));
        b.call(
            scope.runtime(Runtime::On),
            &[&[b.site(), on.node(), on.sublocale(), entry][..], &errand.arguments].concat(),
        );
        on.erase();
    }
}

/// A function that calls `entry` on the node that its arguments say.
fn at_home(entry: Runtime, scope: &mut Scope) -> Function {
    let callee = scope.runtime(entry);
    let function = scope.function(
        intern(&format!("{}.at_home", entry.symbol())),
        &callee.inputs(),
        &callee.outputs(),
    );
    if function.is_extern() {
        let b = Builder::at_end(function.add_entry(), function.location());
        let arguments = b.block().arguments();
        let (node, is_elsewhere) = match entry.home().expect("it has one") {
            Home::Pointer(place) => {
                (b.sub(b.node_tag(arguments[place]), b.i64(1)), b.is_remote(arguments[place]))
            }
            Home::Node(place) => {
                let here = b.call(scope.runtime(Runtime::Node), &[]).expect("it has a result");
                (arguments[place], b.not(b.equals(b.sub(arguments[place], here), 0)))
            }
        };
        let call = |b: Builder| Vec::from_iter(b.call(callee, &arguments));
        let call_there = |b: Builder| {
            let results =
                Vec::from_iter(callee.outputs().into_iter().map(|ty| b.variable(ty, None)));
            let there = b.in_block(b.on(node, b.i64(HOST)).body().entry());
            call(there)
                .into_iter()
                .zip(&results)
                .for_each(|(value, &result)| there.store(value, result));
            there.par_yield(&[]);
            results.into_iter().map(|it| b.load(it)).collect::<Vec<Value>>()
        };
        b.ret(&b.if_else(is_elsewhere, &callee.outputs(), call_there, call));
    }
    function
}
