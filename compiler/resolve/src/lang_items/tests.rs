//! Checks the table against the library.

use belfry_diagnostics::{SourceMap, Span};
use belfry_typed::Program;

use super::*;
use crate::declarations::{Declarations, Loader, ScopeId};

/// Asserts that `is_declared` holds of each item, once the module that the table names is loaded.
fn check<T: Item>(is_declared: impl Fn(&Declarations, T) -> bool) {
    for &item in T::ALL {
        let (mut sources, trees) = (SourceMap::default(), typed_arena::Arena::new());
        let span = Span { file: sources.add("empty.chpl", ""), start: 0, end: 0 };
        let mut decls = Declarations::new(&mut sources, &|_, _| Ok(None), &trees, false);
        let mut program = Program::default();
        let mut loader = Loader { decls: &mut decls, program: &mut program, scope: ScopeId::ROOT };
        assert!(loader.load_automatic_modules(span).is_ok());
        loader.load_module_of(item);
        assert!(is_declared(&decls, item), "the library lacks '{}'", item.text());
    }
}

fn has_proc(decls: &Declarations, name: Name) -> bool {
    !decls.procs_visible_from(ScopeId::ROOT, name, ScopeId::ROOT).is_empty()
}

#[test]
fn procedures_are_declared() {
    check(|decls, item: Lang| has_proc(decls, item.name()));
}

#[test]
fn records_are_declared_once() {
    check(|decls, item: Builtin| {
        decls.records.iter().filter(|record| record.builtin == Some(item)).count() == 1
    });
}

#[test]
fn members_are_declared() {
    check(|decls, item: Member| {
        let builtins = decls.records.iter().filter(|record| record.builtin.is_some());
        builtins.flat_map(|record| &record.fields).any(|field| field.name.name == item.name())
            || decls.methods_visible_from(ScopeId::ROOT, item.name()).next().is_some()
    });
}

#[test]
fn constants_are_declared() {
    check(|decls, item: Case| {
        decls.enums.iter().flat_map(|it| &it.decl.constants).any(|it| it.name.name == item.name())
    });
}

#[test]
fn families_are_used() {
    let sources = || belfry_modules::automatic().filter_map(belfry_modules::source);
    check(|_, item: Family| sources().any(|source| source.contains(item.text())));
}

#[test]
fn reductions_are_named() {
    let source = belfry_modules::source("ChapelReduce").unwrap();
    check(|_, item: NamedReduction| source.contains(&format!("when \"{}\"", item.text())));
}

#[test]
fn late_names_are_declared() {
    check(|decls, item: LateName| {
        has_proc(decls, item.name()) || decls.lookup_in_scope(ScopeId::ROOT, item.name()).is_some()
    });
}

#[test]
fn modules_exist() {
    check(|_, item: Late| belfry_modules::source(item.text()).is_some());
}
