//! A throw-away copy of a test's folder.
//!
//! The copy lies at the folder's own absolute path under a temporary root. Each folder above it
//! holds links to the real one's other entries, so `-M../../library` finds what it would at home.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// A subfolder with more entries than this, at any depth, is linked rather than copied.
const LARGEST_COPIED_SUBFOLDER: usize = 100;

pub(crate) struct Sandbox {
    original: PathBuf,
    folder: PathBuf,
    _root: TempDir,
}

impl Sandbox {
    /// `original` must be absolute and free of links.
    pub fn new(original: &Path) -> io::Result<Self> {
        Self::with_contents(original, original)
    }

    /// Another sandbox, which starts in this one's present state.
    pub fn duplicate(&self) -> io::Result<Self> {
        Self::with_contents(&self.original, &self.folder)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn with_contents(original: &Path, contents: &Path) -> io::Result<Self> {
        let root = TempDir::with_prefix("belfry-test-")?;
        let mirror = |path: &Path| root.path().join(path.strip_prefix("/").unwrap_or(path));
        let folder = mirror(original);
        fs::create_dir_all(&folder)?;
        for (child, parent) in original.ancestors().zip(original.ancestors().skip(1)) {
            for sibling in entries(parent).filter(|entry| entry != child) {
                symlink(&sibling, mirror(&sibling))?;
            }
        }
        copy_contents(contents, &folder, root.path())?;
        Ok(Self { original: original.into(), folder, _root: root })
    }
}

/// `root` is left out, for a test that lies in the temporary folder itself.
fn copy_contents(from: &Path, to: &Path, root: &Path) -> io::Result<()> {
    for source in entries(from).filter(|entry| entry != root) {
        let target = to.join(source.file_name().unwrap_or_default());
        if source.is_file() {
            copy_file(&source, &target)?;
        } else if source.is_dir() && !source.is_symlink() && is_small(&source) {
            fs::create_dir(&target)?;
            copy_contents(&source, &target, root)?;
        } else {
            symlink(&source, &target)?;
        }
    }
    Ok(())
}

/// The copy is writable. A file that is gone or private is left out, as it is no use to a test.
fn copy_file(source: &Path, target: &Path) -> io::Result<()> {
    use io::ErrorKind::{NotFound, PermissionDenied};
    match fs::copy(source, target) {
        Err(error) if matches!(error.kind(), NotFound | PermissionDenied) => return Ok(()),
        result => result?,
    };
    let mode = target.metadata()?.permissions().mode();
    fs::set_permissions(target, Permissions::from_mode(mode | 0o200))
}

fn is_small(folder: &Path) -> bool {
    let (mut pending, mut count) = (vec![folder.to_owned()], 0);
    while let Some(folder) = pending.pop() {
        for entry in entries(&folder) {
            count += 1;
            if count > LARGEST_COPIED_SUBFOLDER {
                return false;
            }
            pending.extend(Some(entry).filter(|entry| entry.is_dir() && !entry.is_symlink()));
        }
    }
    true
}

/// Empty for a folder that this user may enter but not list, as `/home` often is.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
