//! What stands beside each parallel loop: whether it is a kernel and how it is mapped, or why not.

use belfry_passes::report::Loop;

pub fn label(entry: &Loop) -> String {
    let applied = entry.optimizations.iter().filter(|it| it.applied).map(|it| it.message.as_str());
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
