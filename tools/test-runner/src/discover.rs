//! From the paths that the user gave to the tests under them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Error, Package};

/// A Chapel file that may be a test.
#[derive(Debug, Default)]
pub(crate) struct Test {
    /// As the user would spell it.
    pub path: PathBuf,
    /// Absolute, and free of links.
    pub folder: PathBuf,
    /// The file's path from there, without `.chpl`.
    pub name: String,
    /// The `.skipif` and `SKIPIF` files of the folders from the given path down to the test.
    pub folder_conditions: Vec<PathBuf>,
    /// Whether it counts as a test whatever happens: the user named it, or it has a `.good` file.
    pub is_certain: bool,
    /// Whether it tells by its status, and by `UnitTest`'s report, if it has no `.good` file.
    pub checks_itself: bool,
    /// For the compiler, from its package.
    pub arguments: Vec<String>,
}

pub(crate) fn tests(paths: &[PathBuf], package: Option<&Package>) -> Result<Vec<Test>, Error> {
    let mut tests = Vec::new();
    for path in paths {
        if path.metadata().map_err(unreadable(path))?.is_dir() {
            walk(path, &[], &mut tests)?;
        } else {
            tests.push(named_test(path)?);
        }
    }
    for test in &mut tests {
        let text = fs::read(&test.path).unwrap_or_default();
        let has_good = test.folder.join(format!("{}.good", test.name)).exists();
        test.checks_itself = String::from_utf8_lossy(&text).contains("UnitTest.main");
        if let Some(package) = package.filter(|it| it.is_whole || test.checks_itself && !has_good) {
            test.join(package);
        }
        test.is_certain |= test.checks_itself;
    }
    Ok(tests)
}

impl Test {
    fn join(&mut self, package: &Package) {
        let Ok(below) = self.folder.strip_prefix(&package.folder) else { return };
        self.arguments =
            [&package.arguments[..], &["--main-module".into(), self.name.clone()]].concat();
        self.name = below.join(&self.name).display().to_string();
        (self.folder, self.checks_itself) = (package.folder.clone(), true);
    }
}

fn named_test(path: &Path) -> Result<Test, Error> {
    let name = path.file_name().and_then(|file| file.to_str()?.strip_suffix(".chpl"));
    Ok(Test {
        path: path.into(),
        folder: path.with_file_name(".").canonicalize().map_err(unreadable(path))?,
        name: name.ok_or_else(|| Error::NotChapel(path.into()))?.into(),
        folder_conditions: Vec::new(),
        is_certain: true,
        ..Test::default()
    })
}

/// `SKIPIF` and `NOTEST` speak for their folder alone, while `FOLDER.skipif` and `FOLDER.notest`
/// speak for all that lies below it. `inherited` holds the `.skipif` files met so far.
fn walk(path: &Path, inherited: &[PathBuf], tests: &mut Vec<Test>) -> Result<(), Error> {
    let folder = path.canonicalize().map_err(unreadable(path))?;
    let entries = visible_entries(&folder).map_err(unreadable(path))?;
    let has = |file: &str| folder.join(file).exists();
    let conditions_with = |file: &str| {
        inherited.iter().cloned().chain(has(file).then(|| folder.join(file))).collect::<Vec<_>>()
    };
    for entry in &entries {
        if let Some(name) = entry.strip_suffix(".chpl").filter(|_| folder.join(entry).is_file()) {
            if !has("NOTEST") && !has(&format!("{name}.notest")) {
                tests.push(Test {
                    path: path.join(entry),
                    folder: folder.clone(),
                    name: name.into(),
                    folder_conditions: conditions_with("SKIPIF"),
                    is_certain: entries.iter().any(|file| is_good_file_of(name, file)),
                    ..Test::default()
                });
            }
        } else if is_real_folder(&folder.join(entry)) && !has(&format!("{entry}.notest")) {
            walk(&path.join(entry), &conditions_with(&format!("{entry}.skipif")), tests)?;
        }
    }
    Ok(())
}

fn visible_entries(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| !name.starts_with('.')));
    }
    names.sort();
    Ok(names)
}

fn is_good_file_of(name: &str, file: &str) -> bool {
    file.strip_prefix(name).is_some_and(|rest| rest.starts_with('.') && rest.ends_with(".good"))
}

/// Links are not followed, since they may form a cycle.
fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Unreadable { path: path.into(), source }
}
