//! The library declares each function of the runtime as the table of entry points has it.

use std::fs;
use std::path::{Path, PathBuf};

use belfry_abi::{Runtime, Scalar};
use belfry_diagnostics::SourceMap;
use belfry_syntax::ast::{Block, Expr, Formal, Linkage, ProcDecl, StmtKind};

const PREFIX: &str = "belfry_";

#[test]
fn every_declaration_agrees_with_the_table() {
    let modules = modules();
    let mut faults = Vec::new();
    for path in &modules {
        let name = path.file_name().unwrap().to_string_lossy();
        let found = faults_in(&fs::read_to_string(path).unwrap());
        faults.extend(found.iter().map(|fault| format!("{name}: {fault}")));
    }
    assert!(modules.iter().any(|path| path.ends_with("ChapelIO.chpl")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_kind_of_disagreement_is_found() {
    for (text, expected) in [
        ("extern proc belfry_sleep(seconds: int);", "takes [Int64], not [Real]"),
        ("extern proc belfry_sleep(ref seconds: real);", "takes [Pointer], not [Real]"),
        ("extern proc belfry_flush(status: int);", "takes [Int64], not []"),
        ("proc f() { extern 'belfry_clock' proc now(); }", "returns None, not Some(Real)"),
        ("extern proc belfry_sleep(seconds: real(32));", "has a type that the runtime never uses"),
        ("extern proc belfry_nap();", "is not in the table"),
        ("if true { extern proc belfry_flush(); }", "is declared where this test does not look"),
    ] {
        let faults = faults_in(text);
        assert!(faults.len() == 1 && faults[0].ends_with(expected), "{text}: {faults:?}");
    }
}

fn modules() -> Vec<PathBuf> {
    let list = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../compiler/modules");
    let files = list(root).filter(|path| path.is_dir()).flat_map(list);
    files.filter(|path| path.extension().is_some_and(|it| it == "chpl")).collect()
}

fn faults_in(text: &str) -> Vec<String> {
    let tree = belfry_syntax::parse(SourceMap::default().add("module", text), text).file;
    let mut faults = Vec::new();
    let mut declared = Vec::new();
    for (symbol, proc) in externs(text, &tree) {
        if symbol.starts_with(PREFIX) {
            declared.push(symbol);
            faults.extend(compare(text, symbol, proc).err().map(|it| format!("{symbol} {it}")));
        }
    }
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let unseen = words.filter(|word| word.starts_with(PREFIX) && !declared.contains(word));
    faults.extend(unseen.map(|word| format!("{word} is declared where this test does not look")));
    faults
}

/// With their C names.
fn externs<'a>(text: &'a str, block: &'a Block) -> Vec<(&'a str, &'a ProcDecl)> {
    let of_statement = |kind: &'a StmtKind| match kind {
        StmtKind::Proc(proc) => match &proc.linkage {
            Linkage::Extern(Some(name)) => {
                vec![(spelling(text, name).trim_matches(['"', '\'']), &**proc)]
            }
            Linkage::Extern(None) => vec![(proc.name.name.as_str(), &**proc)],
            _ => proc.body.iter().flat_map(|body| externs(text, body)).collect(),
        },
        StmtKind::Module(module) => externs(text, &module.body),
        StmtKind::Aggregate(aggregate) => externs(text, &aggregate.body),
        _ => Vec::new(),
    };
    block.statements.iter().flat_map(|statement| of_statement(&statement.kind)).collect()
}

fn compare(text: &str, symbol: &str, proc: &ProcDecl) -> Result<(), String> {
    let entry = Runtime::of(symbol).ok_or("is not in the table")?;
    let scalar = |ty: Option<&Expr>| match ty.map(|ty| spelling(text, ty)) {
        Some("int" | "uint") => Ok(Scalar::Int64),
        Some("int(32)" | "uint(32)") => Ok(Scalar::Int32),
        Some("real") => Ok(Scalar::Real),
        Some("chpl_address" | "chpl_cString") => Ok(Scalar::Pointer),
        _ => Err("has a type that the runtime never uses"),
    };
    let passed = |formal: &Formal| match formal.intent {
        intent if intent.is_reference() || intent.changes_actual() => Ok(Scalar::Pointer),
        _ => scalar(formal.ty.as_ref()),
    };
    let parameters = proc.formals.iter().flatten().map(passed).collect::<Result<Vec<_>, _>>()?;
    if parameters != entry.parameters() {
        return Err(format!("takes {parameters:?}, not {:?}", entry.parameters()));
    }
    let result = proc.return_type.as_ref().map(|ty| scalar(Some(ty))).transpose()?;
    if result != entry.returns().scalar() {
        return Err(format!("returns {result:?}, not {:?}", entry.returns().scalar()));
    }
    Ok(())
}

fn spelling<'a>(text: &'a str, expression: &Expr) -> &'a str {
    &text[expression.span.start as usize..expression.span.end as usize]
}
