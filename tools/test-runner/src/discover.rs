//! From the paths that the user gave to the tests under them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Error;

/// A Chapel file that may be a test.
#[derive(Debug)]
pub(crate) struct Test {
    /// As the user would spell it.
    pub path: PathBuf,
    /// Absolute, and free of links.
    pub folder: PathBuf,
    /// The file's name without `.chpl`.
    pub name: String,
    /// The `.skipif` and `SKIPIF` files of the folders from the given path down to the test.
    pub folder_conditions: Vec<PathBuf>,
    /// Whether it counts as a test whatever happens: the user named it, or it has a `.good` file.
    pub is_certain: bool,
}

pub(crate) fn tests(paths: &[PathBuf]) -> Result<Vec<Test>, Error> {
    let mut tests = Vec::new();
    for path in paths {
        if path.metadata().map_err(unreadable(path))?.is_dir() {
            walk(path, &[], &mut tests)?;
        } else {
            tests.push(named_test(path)?);
        }
    }
    Ok(tests)
}

fn named_test(path: &Path) -> Result<Test, Error> {
    let name = path.file_name().and_then(|file| file.to_str()?.strip_suffix(".chpl"));
    Ok(Test {
        path: path.into(),
        folder: path.with_file_name(".").canonicalize().map_err(unreadable(path))?,
        name: name.ok_or_else(|| Error::NotChapel(path.into()))?.into(),
        folder_conditions: Vec::new(),
        is_certain: true,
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
