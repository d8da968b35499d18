//! The page on the passes, from their table, the default pipeline and each one's opening comment.

use std::fs;

use belfry_dialects::Optimization;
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

const SCHEDULER: &str = "optimize/schedule_loops";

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
    passes.retain(|pass| choices().all(|choice| choice != pass.name));
    passes.sort_by_key(|pass| described.iter().position(|it| it.name == pass.name));
    for pass in passes {
        page.extend(source_of(pass).map(|source| section(pass.name, &source)));
        for choice in choices().filter(|_| pass.name == "schedule-loops") {
            page.extend(file_of(choice, &[SCHEDULER]).map(|source| section(choice, &source)));
        }
    }
    page
}

/// The scheduler's choices that have a file of their own.
fn choices() -> impl Iterator<Item = &'static str> {
    let names = Optimization::ALL.iter().map(|it| it.name());
    names.filter(|&name| file_of(name, &[SCHEDULER]).is_some())
}

fn section(name: &str, source: &str) -> String {
    let comment = opening_comment(source, "//!");
    let text = comment.strip_prefix(&format!("`{name}`: ")).expect("the file is found by that");
    // Rust's links to items lead nowhere here.
    let text = capitalized(text).replace("[`", "`").replace("`]", "`");
    format!("\n## {name}\n\n{text}\n\n[Source](../{source})\n")
}

/// `None` for MLIR's own.
fn source_of(pass: &Pass) -> Option<String> {
    let source = file_of(pass.name, FOLDERS);
    assert!(source.is_some() || pass.summary.starts_with("MLIR's"), "{} has no file", pass.name);
    source
}

/// The file whose opening comment starts with `name`.
fn file_of(name: &str, folders: &[&str]) -> Option<String> {
    let mut files = folders.iter().flat_map(|folder| {
        let folder = format!("passes/src/{folder}");
        fs::read_dir(in_repository(&folder)).unwrap().map(move |entry| {
            let entry = entry.unwrap();
            let inside = if entry.path().is_dir() { "/mod.rs" } else { "" };
            format!("{folder}/{}{inside}", entry.file_name().display())
        })
    });
    files.find(|file| {
        in_repository(file).exists()
            && opening_comment(file, "//!").starts_with(&format!("`{name}`: "))
    })
}
