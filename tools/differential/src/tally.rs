//! Counts the programs that have each feature, and those that launch each kind of kernel.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use crate::print::{SEED_MARK, source};
use crate::program::*;

#[derive(Default)]
pub struct Tally {
    programs: BTreeMap<(Topic, String), u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Features,
    Mappings,
    Versions,
}

/// What the passes add to the name of a kernel.
const VERSIONS: [&str; 16] = [
    "fused", "merged", "checked", "aliased", "unbinned", "stage", "staged", "teams", "holding",
    "tiled32", "tiled64", "tiled128", "window3", "window5", "window7", "window9",
];

impl Tally {
    /// `stage` is the `gpu` stage of their executable, and `trace` that of a run.
    pub fn count(&mut self, programs: &[Program], stage: &str, trace: &str) {
        let mut found = BTreeSet::new();
        for (at, program) in programs.iter().enumerate() {
            let mut features = Vec::new();
            collect_features(&program.body, &mut features);
            found.extend(features.into_iter().map(|it| (at, Topic::Features, it.to_owned())));
        }
        let source = source(programs);
        let starts = (1..).zip(source.lines()).filter(|it| it.1.starts_with(SEED_MARK));
        let starts = Vec::from_iter(starts.map(|it| it.0));
        let launched =
            BTreeSet::from_iter(trace.lines().filter_map(|it| quoted(it, "\"kernel\":")));
        for declaration in stage.lines() {
            let Some((name, line, suffix)) = kernel_of(declaration) else { continue };
            let Some(at) = starts.iter().rposition(|&start| start <= line) else { continue };
            if launched.contains(name) {
                let mapping = quoted(declaration, "mapping = ");
                found.extend(mapping.map(|it| (at, Topic::Mappings, it.to_owned())));
                found.extend(versions_in(suffix).map(|it| (at, Topic::Versions, it.to_owned())));
            }
        }
        for (_, topic, what) in found {
            *self.programs.entry((topic, what)).or_default() += 1;
        }
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for topic in [Topic::Features, Topic::Mappings, Topic::Versions] {
            writeln!(f, "{topic:?}, by programs:")?;
            for ((_, what), count) in self.programs.iter().filter(|it| it.0.0 == topic) {
                writeln!(f, "{count:>8}  {what}")?;
            }
        }
        Ok(())
    }
}

/// The name in a `par.loop`, and the line and the suffix in that.
fn kernel_of(declaration: &str) -> Option<(&str, usize, &str)> {
    let name = declaration.trim_start().strip_prefix("par.loop @")?.split(' ').next()?;
    let (line, suffix) = name.split_once("programs_line_")?.1.split_once('_')?;
    Some((name, line.parse().ok()?, suffix))
}

fn versions_in(suffix: &str) -> impl Iterator<Item = &'static str> {
    let is_in = |version: &&str| {
        suffix.contains(version) && (*version != "stage" || !suffix.contains("staged"))
    };
    VERSIONS.into_iter().filter(is_in)
}

fn quoted<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split('"').nth(1)
}

fn collect_features(block: &[Statement], features: &mut Vec<&'static str>) {
    for statement in block {
        features.extend(feature_of(statement));
        if let Statement::Nest(_, body) = statement {
            collect_features(body, features);
        }
    }
}

fn feature_of(statement: &Statement) -> Option<&'static str> {
    use Statement::*;
    Some(match statement {
        Variable { storage: Storage::Task, .. } => "task-private variable",
        Variable { storage: Storage::Module, .. } => "module-level variable",
        Domain(.., crate::program::Domain::Distributed(distribution, _)) => match distribution {
            Distribution::Block => "block distribution",
            Distribution::Cyclic => "cyclic distribution",
            Distribution::Stencil => "stencil distribution",
        },
        Array(Declaration { home, .. }) => match home {
            Home::Here => return None,
            Home::On(_) => "remote declaration",
            Home::Record | Home::TupleOfRecords => "array in a record",
            Home::Owned | Home::Shared => "array in an object",
            Home::ArrayOfArrays => "array of arrays",
            Home::Module(_) => "module-level array",
            Home::Task => "task-private array",
        },
        Alias(..) => "alias of an array",
        Reference { .. } => "reference",
        Operation(..) => "virtual method",
        Resize(..) => "resizing",
        UpdateFluff(_) => "update of fluff",
        AssignAll(.., Elemental { scan: Some(_), .. }) => "scan",
        AssignAll(..) => "whole-array assignment",
        Swap(..) => "swap",
        Atomic(..) => "atomic update",
        Reduce(..) => "reduction",
        Accumulate(..) => "reduce intent",
        Throw(_) => "throw",
        Nest(header, _) => match header {
            Header::While { .. } => "solver loop",
            Header::Loop(Loop { style, .. }) => match style {
                Style::Forall(None) => "forall",
                Style::Forall(Some(_)) => "task intents",
                Style::Foreach => "foreach",
                Style::Coforall => "coforall",
                Style::Standalone | Style::LeaderFollower => "parallel iterator",
                Style::Serial | Style::Recursive => "serial iterator",
            },
            Header::Tasks(..) => "cobegin or begin",
            Header::On(_) => "on",
            Header::Defer => "defer",
            Header::Call(..) => "call",
            Header::Block | Header::If(_) | Header::For(..) | Header::Try(_) => return None,
        },
        _ => return None,
    })
}
