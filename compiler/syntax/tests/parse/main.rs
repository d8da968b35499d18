//! The parser as its users see it: text in, trees and messages out.

mod declarations;
mod errors;
mod expressions;
mod limits;
mod literals;
mod print;
mod properties;
mod statements;

use belfry_diagnostics::{SourceMap, Style};
use belfry_syntax::ast::{Block, Expr, StmtKind};
use pretty_assertions::assert_eq;
use print::Print;

/// The tree of `text`, and its messages as they are printed.
fn parse(text: &str) -> (Block, String) {
    let mut sources = SourceMap::default();
    let parsed = belfry_syntax::parse(sources.add("a.chpl", text), text);
    (parsed.file, parsed.errors.iter().map(|error| error.render(&sources, Style::Plain)).collect())
}

#[track_caller]
fn parse_valid(text: &str) -> Block {
    let (file, messages) = parse(text);
    assert_eq!(messages, "", "in {text}");
    file
}

#[track_caller]
fn parse_expression(text: &str) -> Expr {
    match parse_valid(&format!("return {text};")).statements.remove(0).kind {
        StmtKind::Return(Some(value)) => value,
        other => panic!("{text} gave {other:?}"),
    }
}

/// The rows of a table whose two columns are parted by `==>`.
fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.trim().lines().map(|row| {
        let (text, expected) = row.split_once("==>").expect("a row has two columns");
        (text.trim(), expected.trim())
    })
}

#[track_caller]
fn check_expressions(table: &str) {
    for (text, tree) in rows(table) {
        assert_eq!(parse_expression(text).print(), tree, "in {text}");
    }
}

#[track_caller]
fn check_statements(table: &str) {
    for (text, tree) in rows(table) {
        assert_eq!(parse_valid(text).statements.print(), tree, "in {text}");
    }
}
