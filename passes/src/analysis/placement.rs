//! Which code is sure to run on a GPU's locale.

use belfry_dialects::ops::{Call, Function, Launch, Loop, On};
use belfry_dialects::{Module, Operation};
use rustc_hash::FxHashSet;

use super::call_graph::callee_of;

/// The host's versions of the eligible loops that are launched only there. One runs only if its
/// kernel cannot, and then with a warning.
pub fn fallbacks(module: &Module) -> FxHashSet<Function> {
    let symbols = module.symbols();
    let calls = module.operation().find_all::<Call>();
    let called = FxHashSet::from_iter(calls.into_iter().map(|it| callee_of(it, &symbols)));
    let is_root = |it: &Function| it.visibility().is_none() || !called.contains(it);
    let roots = module.top_level::<Function>().into_iter().filter(is_root).map(|it| *it);
    let moves = module.operation().find_all::<On>().into_iter().filter(|&it| !goes_to_gpu(it));

    let mut pending = Vec::from_iter(roots.chain(moves.map(|it| *it)));
    let (mut seen, mut launched) = (FxHashSet::default(), FxHashSet::default());
    while let Some(scope) = pending.pop() {
        let stays = |it: &Operation| !it.enclosing::<On>().is_some_and(goes_to_gpu);
        let calls = scope.find_all::<Call>().into_iter().filter(|it| stays(it));
        pending.extend(calls.map(|it| *callee_of(it, &symbols)).filter(|&it| seen.insert(it)));
        let launches = scope.find_all::<Launch>().into_iter().filter(|it| stays(it));
        launched.extend(launches.map(|it| it.target()));
    }
    let loops = module.top_level::<Loop>().into_iter();
    let loops = loops.filter(|it| it.is_eligible() && !launched.contains(it.symbol()));
    loops.flat_map(|it| [it.host(), it.host_prefix()]).flat_map(|it| symbols.find(it?)).collect()
}

fn goes_to_gpu(on: On) -> bool {
    on.sublocale().as_constant().is_some_and(|gpu| gpu >= 0)
}
