//! Looking for a toolkit. This reads folders and starts no process.

use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt};

use crate::setup::installation_folder;
use crate::{FindError, Packer, PtxVersion};

/// A complete set of NVIDIA's compile-time pieces, all from one installation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolkit {
    origin: Origin,
    ptxas: PathBuf,
    libdevice: PathBuf,
    packer: Packer,
    pub(crate) print_commands: bool,
    pub(crate) highest_ptx_version: OnceLock<PtxVersion>,
}

/// How a toolkit was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    CudaPath,
    Setup,
    System,
}

// Where each piece lies under a root: in NVIDIA's layout, then in those of conda, Debian and pip.
const PTXAS: &[&str] = &["bin/ptxas"];
const LIBDEVICE: &[&str] =
    &["nvvm/libdevice/libdevice.10.bc", "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"];
const LIBNVFATBIN: &[&str] = &[
    "lib64/libnvfatbin.so.13",
    "lib64/libnvfatbin.so.12",
    "lib/libnvfatbin.so.13",
    "lib/libnvfatbin.so.12",
    "../nvfatbin/lib/libnvfatbin.so.12",
];
const FATBINARY: &[&str] = &["bin/fatbinary"];

impl Toolkit {
    /// Looks in `CHPL_CUDA_PATH`, then at what `belfry setup` installed, then for a system toolkit.
    pub fn find() -> Result<Self, FindError> {
        Self::choose(path_variable("CHPL_CUDA_PATH"), installation_folder(), system_roots())
    }

    fn choose(
        cuda_path: Option<PathBuf>,
        installed: Option<PathBuf>,
        system: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Self, FindError> {
        if let Some(root) = cuda_path {
            return Self::at(&root, Origin::CudaPath)
                .map_err(|missing| FindError::BadCudaPath { root, missing });
        }
        installed
            .and_then(|root| Self::at(&root, Origin::Setup).ok())
            .or_else(|| system.into_iter().find_map(|root| Self::at(&root, Origin::System).ok()))
            .ok_or(FindError::NotInstalled)
    }

    /// The toolkit under `root`, or the name of the first piece that it lacks.
    pub(crate) fn at(root: &Path, origin: Origin) -> Result<Self, &'static str> {
        let first = |places: &[&str]| {
            places.iter().map(|place| root.join(place)).find(|path| path.is_file())
        };
        Ok(Self {
            origin,
            ptxas: first(PTXAS).ok_or(PTXAS[0])?,
            libdevice: first(LIBDEVICE).ok_or(LIBDEVICE[0])?,
            packer: first(LIBNVFATBIN)
                .map(Packer::Library)
                .or_else(|| first(FATBINARY).map(Packer::Program))
                .ok_or("libnvfatbin or bin/fatbinary")?,
            print_commands: false,
            highest_ptx_version: OnceLock::new(),
        })
    }

    /// Whether to print each outside command to stdout before running it.
    pub fn printing_commands(self, print_commands: bool) -> Self {
        Self { print_commands, ..self }
    }

    pub fn origin(&self) -> Origin {
        self.origin
    }

    pub fn ptxas(&self) -> &Path {
        &self.ptxas
    }

    /// The LLVM bitcode that defines `__nv_sin` and its kin.
    pub fn libdevice(&self) -> &Path {
        &self.libdevice
    }

    pub fn packer(&self) -> &Packer {
        &self.packer
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::CudaPath => "named by CHPL_CUDA_PATH",
            Self::Setup => "installed by 'belfry setup'",
            Self::System => "the system's CUDA toolkit",
        })
    }
}

/// The folder of a whole toolkit that holds CUDA's runtime library. Only the user's C code needs it.
pub fn cuda_library_folder() -> Option<PathBuf> {
    let roots = path_variable("CHPL_CUDA_PATH").into_iter().chain(system_roots());
    let mut folders = roots.flat_map(|root| ["lib64", "lib"].map(|folder| root.join(folder)));
    folders.find(|folder| folder.join("libcudart.so").exists())
}

/// NVIDIA's own compiler. Only a program whose kernels call its own C functions needs it.
pub fn nvcc() -> Option<PathBuf> {
    let roots = path_variable("CHPL_CUDA_PATH").into_iter().chain(system_roots());
    roots.map(|root| root.join("bin/nvcc")).chain(crate::on_path("nvcc")).find(|it| it.is_file())
}

/// Where a system toolkit may be, with the user's own choices first.
fn system_roots() -> impl Iterator<Item = PathBuf> {
    let named = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(path_variable);
    let search_path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = search_path.into_iter().filter_map(|folder| {
        let ptxas = folder.join("ptxas").canonicalize().ok()?;
        Some(ptxas.parent()?.parent()?.to_owned())
    });
    // The wheel has the compiler in `belfry/bin`, and its extra `cuda` puts NVIDIA's beside that package.
    let beside = env::current_exe()
        .ok()
        .and_then(|it| Some(it.ancestors().nth(3)?.join("nvidia/cuda_nvcc")));
    beside
        .into_iter()
        .chain(named)
        .chain(on_path)
        .chain(["/usr/local/cuda", "/opt/cuda", "/usr"].map(PathBuf::from))
}

/// A variable that names a path, made absolute. Empty counts as unset.
pub(crate) fn path_variable(name: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(name)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use std::fs;
    use tempfile::TempDir;

    fn folder_with(files: &[&str]) -> TempDir {
        let folder = TempDir::new().unwrap();
        for path in files.iter().map(|file| folder.path().join(file)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    #[test]
    fn the_variable_comes_before_setup_and_setup_before_the_system() {
        let complete = folder_with(&[PTXAS[0], LIBDEVICE[0], LIBNVFATBIN[1]]);
        let partial = folder_with(&[PTXAS[0]]);
        let (complete, partial) = (|| complete.path().to_owned(), || partial.path().to_owned());
        let origin = |named, installed, system: [PathBuf; 2]| {
            Toolkit::choose(named, installed, system).map(|toolkit| toolkit.origin())
        };
        let system = || [partial(), complete()];
        assert_eq!(origin(Some(complete()), Some(complete()), system()), Ok(Origin::CudaPath));
        assert_eq!(origin(None, Some(complete()), system()), Ok(Origin::Setup));
        assert_eq!(origin(None, Some(partial()), system()), Ok(Origin::System));
        assert_eq!(origin(None, None, [partial(), partial()]), Err(FindError::NotInstalled));
    }

    #[test]
    fn a_bad_cuda_path_is_an_error_even_when_there_is_another_toolkit() {
        let complete = folder_with(&[PTXAS[0], LIBDEVICE[0], FATBINARY[0]]);
        let partial = folder_with(&[PTXAS[0], FATBINARY[0]]);
        let root = partial.path().to_owned();
        assert_eq!(
            Toolkit::choose(Some(root.clone()), Some(complete.path().to_owned()), []),
            Err(FindError::BadCudaPath { root, missing: "nvvm/libdevice/libdevice.10.bc" })
        );
    }

    #[test]
    fn fatbinary_serves_only_where_there_is_no_library() {
        let packer = |root: &TempDir| Toolkit::at(root.path(), Origin::System).unwrap().packer;
        let debian = folder_with(&[PTXAS[0], LIBDEVICE[1], FATBINARY[0]]);
        assert_eq!(packer(&debian), Packer::Program(debian.path().join(FATBINARY[0])));
        let nvidia = folder_with(&[PTXAS[0], LIBDEVICE[0], FATBINARY[0], LIBNVFATBIN[0]]);
        assert_eq!(packer(&nvidia), Packer::Library(nvidia.path().join(LIBNVFATBIN[0])));
    }
}
