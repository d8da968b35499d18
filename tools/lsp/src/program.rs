//! Which program a file belongs to, since a module's generic code means something only in one.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use belfry_mason::Package;

use crate::text::is_in_word;

/// A folder with more Chapel files in reach is a collection of programs.
const MOST_FILES: usize = 500;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Program {
    pub folder: PathBuf,
    /// As `belfry check` takes them, there.
    pub arguments: Vec<String>,
}

impl Program {
    /// `file` is absolute. No other program is looked for above `top`.
    pub fn of(file: &Path, top: Option<&Path>) -> Self {
        let folder = file.parent().unwrap_or(file);
        let (folder, mut arguments) = match Package::around(folder) {
            Ok(Some(package)) => (package.folder, package.arguments),
            _ => (folder.to_owned(), Vec::new()),
        };
        let mut above = file.ancestors().skip(1).take(3);
        let is_in_workspace =
            |it: &&Path| Some(*it) == file.parent() || top.is_some_and(|top| it.starts_with(top));
        let (main, folders) = above
            .find_map(|it| main_using(file, Some(it).filter(is_in_workspace)?))
            .unwrap_or((file.to_owned(), Vec::new()));
        // The package's own source is found by its folder, unless its module has another name.
        let is_main = |it: &String| folder.join(it) == main;
        let has_others = arguments.iter().any(|it| it.ends_with(".chpl") && !is_main(it));
        arguments.retain(|it| !is_main(it));
        arguments.insert(0, main.display().to_string());
        if has_others && main.parent().is_some_and(|it| !it.ends_with("src")) {
            arguments.extend(["--main-module".to_owned(), stem(&main).to_owned()]);
        }
        arguments.extend(folders.iter().map(|it| format!("-M{}", it.display())));
        Program { folder, arguments }
    }
}

/// A file of `folder` that has a `main` and names the module of `file`, itself or through others, or else is `file`.
/// With it come the folders of the modules that it names.
fn main_using(file: &Path, folder: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let mut all = Vec::new();
    gather(folder, 3, &mut all);
    let mut mains: Vec<_> = all.iter().filter(|it| it.parent() == Some(folder)).collect();
    mains.sort_by_key(|it| *it != file);
    let text = |path: &Path| fs::read_to_string(path).unwrap_or_default();
    let has_main = |path: &Path| text(path).contains("proc main");
    if all.len() > MOST_FILES {
        return None;
    }
    mains.into_iter().filter(|it| has_main(it)).find_map(|main| {
        let (mut reached, mut next) = (vec![main], 0);
        while let Some(user) = reached.get(next) {
            let text = text(user);
            let used = used_names(&text);
            // Of two modules with one name, the nearer comes first.
            for module in all.iter().filter(|it| used.contains(stem(it))) {
                if reached.iter().all(|it| stem(it) != stem(module)) {
                    reached.push(module);
                }
            }
            next += 1;
        }
        let mut folders: Vec<_> =
            reached.iter().filter_map(|it| Some(it.parent()?.to_owned())).collect();
        folders.dedup();
        reached.iter().any(|it| *it == file).then(|| (main.clone(), folders))
    })
}

/// The words of all that looks like a `use` or an `import`.
fn used_names(text: &str) -> HashSet<&str> {
    let words = |statement| str::split(statement, |it| !is_in_word(it));
    let used = |statement| words(statement).skip_while(|&it| it != "use" && it != "import");
    text.split(';').flat_map(used).collect()
}

fn gather(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    let mut entries: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    entries.retain(|it| !stem(it).starts_with('.'));
    entries.sort();
    files
        .extend(entries.iter().filter(|it| it.extension().is_some_and(|it| it == "chpl")).cloned());
    for inner in entries.iter().filter(|it| depth > 0 && it.is_dir()) {
        if files.len() <= MOST_FILES {
            gather(inner, depth - 1, files);
        }
    }
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|it| it.to_str()).unwrap_or_default()
}
