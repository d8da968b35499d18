//! The page on the passes, from their table, the default pipeline and each one's opening comment.

use belfry_passes::{PASSES, Pass, Pipeline, Stage};

use super::{capitalized, in_repository, opening_comment};

const INTRODUCTION: &str = "# Pass reference

This page comes from `passes/src/manager/table.rs`, `passes/pipelines/default.ron` and the comment at
the top of each pass. [passes.md](passes.md) gives the design, and says how to run one alone.

## The pipeline

| Stage | Pass | What it does |
|---|---|---|
";

/// Those of `passes/src` that hold passes.
const FOLDERS: &[&str] = &[
    "prepare",
    "outline",
    "optimize",
    "codegen",
    "codegen/gpu",
    "codegen/host",
    "manager/verifiers",
];

pub fn page() -> String {
    let (mut page, mut described) = (INTRODUCTION.to_owned(), Vec::new());
    for stage in Stage::ALL {
        let mut label = format!("`{}`", stage.name());
        for pass @ Pass { name, summary, .. } in Pipeline::default().stage(stage) {
            let link = match source_of(pass) {
                Some(_) => format!("[`{name}`](#{name})"),
                None => format!("`{name}`"),
            };
            page += &format!("| {} | {link} | {summary} |\n", std::mem::take(&mut label));
            described.push(pass);
        }
    }
    let mut passes = Vec::from_iter(PASSES);
    passes.sort_by_key(|pass| described.iter().position(|it| it.name == pass.name));
    page + &passes.into_iter().filter_map(section).collect::<String>()
}

fn section(pass: &Pass) -> Option<String> {
    let (name, source) = (pass.name, source_of(pass)?);
    let comment = opening_comment(&source, "//!");
    let text = comment.strip_prefix(&format!("`{name}`: "));
    let text = text.unwrap_or_else(|| panic!("{source} does not start with its pass's name"));
    // Rust's links to items lead nowhere here.
    let text = capitalized(text).replace("[`", "`").replace("`]", "`");
    Some(format!("\n## {name}\n\n{text}\n\n[Source](../{source})\n"))
}

/// `None` for MLIR's own.
fn source_of(pass: &Pass) -> Option<String> {
    let stem = pass.name.replace('-', "_");
    let paths = FOLDERS.iter().map(|folder| format!("passes/src/{folder}/{stem}"));
    let mut names = paths.flat_map(|path| [format!("{path}.rs"), format!("{path}/mod.rs")]);
    let source = names.find(|name| in_repository(name).exists());
    assert!(source.is_some() || pass.summary.starts_with("MLIR's"), "{stem}.rs is missing");
    source
}
