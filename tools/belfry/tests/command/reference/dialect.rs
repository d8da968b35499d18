//! The page on `par`, from TableGen's records. MLIR's own generator spends most of a page on C++.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{capitalized, in_repository, opening_comment};

const FOLDER: &str = "dialects/par";
const INTRODUCTION: &str = "# `par` reference

This page comes from the definitions in `dialects/par`. [par-dialect.md](par-dialect.md) gives the
reasons for them. After a name, `...` means any number and `?` means optional.
";

/// Every record, by its name.
struct Records(Value);

pub fn page() -> String {
    let records = Records::load();
    let mut page = format!("{INTRODUCTION}\n## Types\n");
    for ty in records.instances("ParType") {
        page += &entry(&format!("!par.{}", text(&ty["mnemonic"])), ty);
    }
    for family in records.instances("ParOp").chunk_by(|a, b| place(a).0 == place(b).0) {
        let file = place(family[0]).0;
        let comment = opening_comment(&format!("{FOLDER}/{file}"), "//");
        page += &format!("\n## {} operations\n\n{comment}\n", file.trim_end_matches("Ops.td"));
        for operation in family {
            page += &entry(&format!("par.{}", text(&operation["opName"])), operation);
            page += &records.contract(operation);
        }
    }
    page
}

fn entry(name: &str, record: &Value) -> String {
    let description = text(&record["description"]);
    let description = match description.strip_prefix('\n') {
        // The definitions indent a block by four, and an example within it by four more.
        Some(block) => {
            Vec::from_iter(block.lines().map(|line| line.get(4..).unwrap_or(""))).join("\n")
        }
        None if name.starts_with('!') => description.trim().to_owned(),
        None => format!("    {}", description.trim()),
    };
    let summary = capitalized(text(&record["summary"]));
    format!("\n### `{name}`\n\n{summary}.\n\n{}\n", description.trim_end())
}

impl Records {
    fn load() -> Self {
        let llvm = Path::new(env!("MLIR_SYS_220_PREFIX"));
        let mut command = Command::new(llvm.join("bin/llvm-tblgen"));
        command.args(["--dump-json", "Par.td", "-I"]).arg(llvm.join("include"));
        let output = command.current_dir(in_repository(FOLDER)).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self(serde_json::from_slice(&output.stdout).unwrap())
    }

    /// In the order of their definitions.
    fn instances(&self, class: &str) -> Vec<&Value> {
        let mut all =
            Vec::from_iter(list(&self.0["!instanceof"][class]).map(|it| &self.0[text(it)]));
        all.sort_by_key(|record| place(record));
        all
    }

    fn follow(&self, reference: &Value) -> &Value {
        &self.0[text(&reference["def"])]
    }

    /// A list of what an operation takes, gives and requires.
    fn contract(&self, operation: &Value) -> String {
        let parts = |field: &str, are_attributes: bool| {
            let all =
                list(&operation[field]["args"]).map(|it| (self.constraint(&it[0]), text(&it[1])));
            let wanted = all.filter(|(constraint, _)| is_a(constraint, "Attr") == are_attributes);
            wanted.map(|(constraint, name)| self.part(name, constraint)).collect()
        };
        let traits = list(&operation["traits"]).map(|it| self.follow(it));
        let rules =
            traits.filter(|it| is_a(it, "PredOpTrait")).map(|it| text(&it["summary"]).into());
        let items: [(_, Vec<String>); 5] = [
            ("Operands", parts("arguments", false)),
            ("Attributes", parts("arguments", true)),
            ("Regions", parts("regions", false)),
            ("Results", parts("results", false)),
            ("Rules", rules.collect()),
        ];
        let items = items.into_iter().filter(|(_, parts)| !parts.is_empty());
        let lines: String =
            items.map(|(title, it)| format!("- {title}: {}\n", it.join("; "))).collect();
        if lines.is_empty() { lines } else { format!("\n{lines}") }
    }

    /// Without the memory effects that may be wrapped around it.
    fn constraint(&self, reference: &Value) -> &Value {
        let record = self.follow(reference);
        if is_a(record, "OpVariable") { self.follow(&record["constraint"]) } else { record }
    }

    fn part(&self, name: &str, constraint: &Value) -> String {
        let (mark, base) = match () {
            () if is_a(constraint, "Variadic") => ("...", self.follow(&constraint["baseType"])),
            () if is_a(constraint, "OptionalAttr") => ("?", self.follow(&constraint["baseAttr"])),
            () => (if constraint["isOptional"] == 1 { "?" } else { "" }, constraint),
        };
        let kind = match text(&base["!name"]) {
            "UnitAttr" | "AnyType" => return format!("`{name}`{mark}"),
            _ if is_a(base, "Region") => return format!("`{name}`"),
            _ if is_a(base, "ParType") => format!("`!par.{}`", text(&base["mnemonic"])),
            _ if is_a(base, "I") => format!("`i{}`", base["bitwidth"]),
            _ => text(&base["summary"]).replace(" attribute", "").replace("64-bit signless ", ""),
        };
        format!("`{name}`{mark} ({kind})")
    }
}

/// The file and line of a definition.
fn place(record: &Value) -> (&str, u32) {
    let (path, line) = text(&record["!locs"][0]).rsplit_once(':').unwrap();
    (path.rsplit('/').next().unwrap(), line.parse().unwrap())
}

fn is_a(record: &Value, class: &str) -> bool {
    list(&record["!superclasses"]).any(|it| it == class)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().expect("it is a list").iter()
}

fn text(value: &Value) -> &str {
    value.as_str().expect("it is a string")
}
