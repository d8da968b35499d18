//! A Mason package: its sources, its options, and the dependencies that are on this machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Deserialize;

const MANIFEST: &str = "Mason.toml";

pub struct Package {
    pub folder: PathBuf,
    pub name: String,
    /// For the compiler: its own options, and then its source and those of all that it depends on.
    pub arguments: Vec<String>,
    pub program_arguments: Vec<String>,
    /// As its manifest lists them, or else their folder.
    pub tests: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Manifest {
    brick: Brick,
    #[serde(default)]
    dependencies: BTreeMap<String, Dependency>,
}

#[derive(Deserialize)]
struct Brick {
    name: String,
    compopts: Option<Options>,
    execopts: Option<Options>,
    tests: Option<Vec<PathBuf>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Options {
    Line(String),
    Lines(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a version, or a table with 'path' or 'git'")]
enum Dependency {
    Version(String),
    Local { path: PathBuf },
    Git { git: String, branch: Option<String> },
}

impl Package {
    /// The one that `folder` is in, if any.
    pub fn around(folder: &Path) -> Result<Option<Self>, String> {
        let Some(folder) = folder.ancestors().find(|it| it.join(MANIFEST).is_file()) else {
            return Ok(None);
        };
        let Manifest { brick, dependencies } = read(folder)?;
        let mut arguments = words(brick.compopts, folder)?;
        let (mut seen, mut pending) =
            (Vec::new(), vec![(folder.to_owned(), brick.name.clone(), dependencies)]);
        while let Some((home, name, dependencies)) = pending.pop() {
            let source = home.join("src").join(format!("{name}.chpl"));
            let shown =
                |path: &Path| path.strip_prefix(folder).unwrap_or(path).display().to_string();
            arguments.extend(["-M".to_owned(), shown(&home.join("src"))]);
            arguments.extend(source.is_file().then(|| shown(&source)));
            for (name, dependency) in dependencies {
                let place = dependency.find(&name, &home)?;
                if place != folder && !seen.contains(&place) {
                    let Manifest { brick, dependencies } = read(&place)?;
                    seen.push(place.clone());
                    pending.push((place, brick.name, dependencies));
                }
            }
        }
        let listed =
            |tests: Vec<PathBuf>| tests.iter().map(|it| Path::new("test").join(it)).collect();
        Ok(Some(Package {
            folder: folder.to_owned(),
            name: brick.name,
            arguments,
            program_arguments: words(brick.execopts, folder)?,
            tests: brick.tests.map_or(vec!["test".into()], listed),
        }))
    }
}

impl Dependency {
    /// Mason keeps what it has fetched under its home.
    fn find(&self, name: &str, user: &Path) -> Result<PathBuf, String> {
        let home = env::var_os("MASON_HOME").map(PathBuf::from);
        let home = home.unwrap_or(env::home_dir().unwrap_or_default().join(".mason"));
        let (place, origin) = match self {
            Self::Local { path } => (user.join(path), None),
            Self::Version(version) => {
                (home.join(format!("src/{name}-{version}")), Some("its registry"))
            }
            Self::Git { git, branch } => (
                home.join(format!("git/{name}-{}", branch.as_deref().unwrap_or("HEAD"))),
                Some(&**git),
            ),
        };
        place.canonicalize().map_err(|_| {
            let remedy = origin.map(|it| format!("; copy it there from {it}, or give its 'path'"));
            let manifest = user.join(MANIFEST);
            let (manifest, place) = (manifest.display(), place.display());
            format!(
                "{manifest}: the dependency '{name}' is not at {place}{}",
                remedy.unwrap_or_default()
            )
        })
    }
}

fn read(folder: &Path) -> Result<Manifest, String> {
    let path = folder.join(MANIFEST);
    let failed = |error: &dyn std::error::Error| {
        format!("{}: {}", path.display(), error.to_string().trim_end())
    };
    toml::from_str(&fs::read_to_string(&path).map_err(|it| failed(&it))?).map_err(|it| failed(&it))
}

fn words(options: Option<Options>, folder: &Path) -> Result<Vec<String>, String> {
    let line = match options {
        None => String::new(),
        Some(Options::Line(line)) => line,
        Some(Options::Lines(lines)) => lines.join(" "),
    };
    let unclosed =
        || format!("{}: a quote is not closed in: {line}", folder.join(MANIFEST).display());
    shlex::split(&line).ok_or_else(unclosed)
}
