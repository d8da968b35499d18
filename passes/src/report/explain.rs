//! Why a loop cannot run on a GPU and what to do about it, in the terms of the user's program.

use belfry_dialects::ops::{CallStep, Forall, LoopKind, Obstacle, ObstacleKind};
use belfry_dialects::{Location, Position};

/// A clause about the loop, such as `it calls 'f', which is recursive`.
pub fn reason(obstacle: &Obstacle) -> String {
    let way = match library_entry(obstacle) {
        Some(entry) if is_implicit(obstacle.calls[entry].callee) => &obstacle.calls[..entry],
        Some(entry) => &obstacle.calls[..=entry],
        None => &obstacle.calls,
    };
    let fault = fault(obstacle);
    match way {
        [] => format!("it {fault}"),
        [only] => format!("it calls '{}', which {fault}", only.callee),
        [first, .., last] => {
            format!("by way of '{}' it calls '{}', which {fault}", first.callee, last.callee)
        }
    }
}

/// Whether a program calls this procedure of the library without naming it.
pub fn is_implicit(callee: &str) -> bool {
    callee.starts_with("chpl_") || ["this", "these", "init", "init=", "deinit"].contains(&callee)
}

/// A clause that lacks its subject, such as `is recursive`.
pub fn fault(obstacle: &Obstacle) -> String {
    // The names in the library mean nothing to the user.
    let name = obstacle.name.filter(|_| library_entry(obstacle).is_none());
    let named = |known: &str, unknown: &str| {
        name.map_or(unknown.to_owned(), |name| known.replace("{}", &format!("'{name}'")))
    };
    match obstacle.kind {
        ObstacleKind::Recursion if library_entry(obstacle).is_some() => {
            "needs a recursive part of the library".into()
        }
        ObstacleKind::Recursion => "is recursive".into(),
        ObstacleKind::NoGpuCallee => "is marked \"no gpu codegen\"".into(),
        ObstacleKind::NoGpuParent => {
            named("is in {}, which is marked \"no gpu codegen\"", "is kept off GPUs")
        }
        ObstacleKind::OuterVariable => {
            named("uses the module-level variable {}", "uses a module-level variable")
        }
        ObstacleKind::Extern => "is an extern procedure".into(),
        ObstacleKind::Allocation => named(
            "makes the array {}, whose size cannot be known before the loop",
            "makes an array whose size cannot be known before the loop",
        ),
        ObstacleKind::On => "has an 'on' statement".into(),
        ObstacleKind::StringMemory => {
            "builds or replaces a string, or grows or copies a collection".into()
        }
        ObstacleKind::ObjectMemory => "makes or deletes an instance of a class".into(),
        ObstacleKind::Output => "writes to a file".into(),
        ObstacleKind::Locale => {
            "asks about the machine, or about a locale that a kernel cannot know".into()
        }
        ObstacleKind::Tasks => "starts or waits for tasks".into(),
        ObstacleKind::Iterator => {
            "runs an iterator that is recursive, or that follows another in a zip".into()
        }
        ObstacleKind::Runtime => "does what only the host can, such as reading a clock".into(),
        ObstacleKind::IndirectArray => named(
            "makes, replaces or resizes an array that {} holds",
            "resizes an array, or replaces one that outlives the loop",
        ),
    }
}

pub fn remedy(obstacle: &Obstacle) -> &'static str {
    match obstacle.kind {
        ObstacleKind::Recursion => "use a loop instead, or compile with --gpu-recursion",
        ObstacleKind::NoGpuCallee => "remove the pragma, or move the call out of the loop",
        ObstacleKind::NoGpuParent => "remove the pragma, or move the loop to another procedure",
        ObstacleKind::OuterVariable => "pass the variable as an argument, or make it a 'const'",
        ObstacleKind::Extern => {
            "mark it with pragma \"codegen for CPU and GPU\" if C has it as '__device__', or move the call out of the loop"
        }
        ObstacleKind::Allocation => {
            "give it the largest size that an iteration needs, as a value from outside the loop"
        }
        ObstacleKind::On => "put the 'on' statement around the loop",
        ObstacleKind::StringMemory => {
            "do that outside the loop, take a 'const ref' instead of a copy, or pass the parts to 'writeln'"
        }
        ObstacleKind::ObjectMemory => "use a record, or make the instance before the loop",
        ObstacleKind::Output => "keep the values in an array, and write that after the loop",
        ObstacleKind::Locale => "keep the answer in a 'const' before the loop",
        ObstacleKind::Tasks => "use a 'foreach' loop, or atomic variables",
        ObstacleKind::Iterator => {
            "put that iterator first in the zip, or keep its values in an array before the loop"
        }
        ObstacleKind::Runtime => "move that out of the loop",
        ObstacleKind::IndirectArray => {
            "assign to its elements instead, or use one array of higher rank"
        }
    }
}

/// Whether the user would recognise `forall` as a loop of theirs.
pub fn is_users(forall: Forall) -> bool {
    !is_in_library(forall.location()) && forall.kind() != Some(LoopKind::Initializer)
}

/// Whether to warn of `obstacle` when `forall` runs on the host instead of a GPU. A loop of the
/// library counts only if the user's own code is at fault, as in `+ reduce f(A)`.
pub fn deserves_warning(forall: Forall, obstacle: &Obstacle) -> bool {
    let at = forall.location();
    let is_inlined = at.frames().first().is_some_and(Position::is_in_library);
    let is_all_library = is_inlined && user_location(obstacle).site() == at.site();
    is_users(forall) && !is_all_library && obstacle.kind != ObstacleKind::NoGpuParent
}

/// The last place on the way to an obstacle that is in the user's own code, if any is.
pub fn user_location(obstacle: &Obstacle) -> Location {
    let mut way = obstacle.calls.iter().map(|call| call.at).chain([obstacle.at]);
    way.rfind(|&location| !is_in_library(location)).unwrap_or(obstacle.at)
}

/// Which call enters the standard library for good, if the obstacle is in there.
pub fn library_entry(obstacle: &Obstacle) -> Option<usize> {
    let is_library = |call: &&CallStep| is_in_library(call.declared);
    let depth = obstacle.calls.iter().rev().take_while(is_library).count();
    (depth > 0).then(|| obstacle.calls.len() - depth)
}

fn is_in_library(location: Location) -> bool {
    location.site().is_some_and(|site| site.is_in_library())
}
