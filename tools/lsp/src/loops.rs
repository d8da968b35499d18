//! What stands beside each parallel loop: whether it is a kernel and how it is mapped, or why not.

use belfry_dialects::Optimization;
use belfry_passes::report::{Decision, Loop};

/// Those that decide which thread does what. The details have the others too.
const MAPPINGS: [Optimization; 12] = {
    use Optimization::*;
    [
        FuseLoops,
        MergeLaunches,
        CollapseLoops,
        SpreadReductions,
        InterchangeLoops,
        BinAtomics,
        TileProducts,
        SplitLoops,
        StageLoops,
        TileLoops,
        CoarsenThreads,
        JamLoops,
    ]
};

pub fn label(entry: &Loop) -> String {
    let is_mapping =
        |it: &&Decision| it.applied && MAPPINGS.iter().any(|known| known.name() == it.name);
    let applied = entry.optimizations.iter().filter(is_mapping).map(|it| it.message.as_str());
    match (entry.eligible, entry.reasons.first()) {
        (true, _) => match Vec::from_iter(applied).join("; ") {
            none if none.is_empty() => "kernel: a thread for each iteration".into(),
            how => format!("kernel: {how}"),
        },
        (false, Some(reason)) => format!("not a kernel: {}", reason.message),
        (false, None) => "not a kernel".into(),
    }
}

/// In Markdown.
pub fn details(entry: &Loop) -> String {
    let verdict = match entry.eligible {
        true => "On a GPU's locale this loop is a **kernel**.\n",
        false => "This loop **cannot be a kernel**, and runs on the CPU.\n",
    };
    let reasons = entry
        .reasons
        .iter()
        .map(|it| format!("\n- line {}: {}; {}", it.at.line, it.message, it.remedy));
    let decisions = entry.optimizations.iter().map(|it| format!("\n- {it}"));
    verdict.to_owned() + &String::from_iter(reasons.chain(decisions))
}
