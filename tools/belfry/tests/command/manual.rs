//! The README and `docs/` say what happens.
//!
//! Each page gets a folder with a copy of `examples/`. A `chapel` block that starts with `// NAME.chpl`
//! is saved there, and any other must parse. In a `console` block each `$` line is run, and must print
//! the lines below it, where `...` stands for any text. `sh` blocks are not run.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Project;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The pages show what a machine with a GPU prints.
const NOTICE: &str = "note: using the emulated GPU";

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain([Path::new(ROOT).join("README.md")]).map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        (path, text)
    })
}

#[test]
fn examples_print_what_is_shown() {
    let mut commands = 0;
    for (path, text) in pages() {
        let project = Project::new("");
        project.run("cp", &["-R", &format!("{ROOT}/examples"), "."]);
        for block in text.split("\n```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("chapel", listing) => save(&project, listing),
                ("console", session) => {
                    for step in format!("\n{session}").split("\n$ ").skip(1) {
                        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                        check(&project, command, shown, &path);
                        commands += 1;
                    }
                }
                _ => {}
            }
        }
    }
    assert!(commands > 10, "only {commands} commands were found");
}

fn save(project: &Project, listing: &str) {
    let heading = listing.lines().next().and_then(|line| line.strip_prefix("// "));
    let name = heading.filter(|name| name.ends_with(".chpl")).unwrap_or("a.chpl");
    project.write(name, format!("{listing}\n"));
    project.belfry(&format!("check --syntax-only {name}"));
}

fn check(project: &Project, command: &str, shown: &str, page: &Path) {
    let printed = project.shell(&format!("exec 2>&1; PATH=${{BELFRY%/*}}:$PATH; {command}")).stdout;
    let printed: Vec<_> = printed.lines().filter(|line| !line.starts_with(NOTICE)).collect();
    let (printed, page) = (printed.join("\n"), page.display());
    assert!(fits(shown, &printed), "{page}: '{command}' shows\n{shown}\nbut prints\n{printed}");
}

fn fits(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|printed| {
        (0..=printed.len()).filter_map(|skip| printed.get(skip..)).any(|tail| fits(rest, tail))
    })
}

#[test]
fn links_lead_somewhere() {
    for (path, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_found = match heading {
                "" => target.exists(),
                _ => fs::read_to_string(target).is_ok_and(|text| has_heading(&text, heading)),
            };
            assert!(is_found, "{}: {link} leads nowhere", path.display());
        }
    }
}

fn has_heading(page: &str, anchor: &str) -> bool {
    let mut headings = page.lines().filter(|line| line.starts_with('#'));
    headings.any(|line| {
        let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
            == anchor
    })
}
