//! `belfry setup`: installs what Belfry needs out of NVIDIA's own Python wheels, and MPICH's.
//!
//! The user's pip does the download, so their index and proxy settings apply, and it checks the
//! pinned hashes. The files are gathered in a staging folder and renamed into place, so an
//! installation is either whole or absent.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use zip::ZipArchive;

use crate::{Error, Origin, PtxVersion, Toolkit, tool};

/// Installs each for this user unless it is there, and tells `progress` about it.
pub fn setup(progress: &mut dyn Write) -> Result<(), SetupError> {
    for (package, folder) in [(NVIDIA, installation_folder()), (MPICH, belfry_abi::mpich_folder())]
    {
        let download = |folder: &Path| download_with_pip(package.wheels, folder);
        install(&package, &folder.ok_or(SetupError::NoHome)?, download, progress)?;
    }
    Ok(())
}

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("there is no home folder to install in; set BELFRY_HOME")]
    NoHome,
    #[error(
        "cannot download {what}: {source}\n\
         The download needs Python 3 with pip (on Debian, the package python3-pip). {alternative}"
    )]
    Download { what: &'static str, alternative: &'static str, source: Error },
    #[error("the downloaded packages have no {0}")]
    Missing(&'static str),
    #[error("cannot install in {}: {source}", folder.display())]
    Files { folder: PathBuf, source: io::Error },
}

/// What goes into one folder.
struct Package {
    name: &'static str,
    wheels: &'static [Wheel],
    megabytes: u32,
    terms: &'static str,
    alternative: &'static str,
    /// Where a file of a wheel goes, and with what mode, if it is kept.
    place_of: fn(&str) -> Option<(&str, u32)>,
    /// Fails with the name of something that a folder lacks.
    check: fn(&Path) -> Result<(), &'static str>,
}

const NVIDIA: Package = Package {
    name: "NVIDIA's compile-time pieces",
    wheels: &WHEELS,
    megabytes: 42,
    terms: "These are NVIDIA's software, not Belfry's. Their use is subject to NVIDIA's CUDA\n\
            End User License Agreement, which is installed beside them as License.txt.",
    alternative: "A CUDA toolkit serves as well: set CHPL_CUDA_PATH to it.",
    place_of: |name| FILES.iter().find(|it| it.0 == name).map(|&(_, place, mode)| (place, mode)),
    check: |folder| Toolkit::at(folder, Origin::Setup).map(drop),
};

const MPICH: Package = Package {
    name: "MPICH's library and launcher",
    wheels: &[Wheel {
        name: "mpich",
        version: belfry_abi::MPICH_VERSION,
        sha256: [
            "8fed465ebff269ea2ebac179a25de02671ddf8df476e0f115be089015015cfd4",
            "992ae6ebb0da97d49d7a67000ae8112da9a3825da1bb1e6f1d196428a0410f2d",
        ],
        contents: "programs on several locales",
    }],
    megabytes: 13,
    terms: "Its licences are installed beside it.",
    alternative: "Another MPI serves as well: set BELFRY_MPI to its library.",
    place_of: |name| {
        let (_, place) = name.split_once(".data/data/").or(name.split_once(".dist-info/"))?;
        let is_code = MPICH_FILES.contains(&place) || place.starts_with("lib/mpich/");
        (is_code || place.starts_with("licenses/"))
            .then_some((place, if is_code { 0o755 } else { 0o644 }))
    },
    check: |folder| {
        MPICH_FILES.into_iter().find(|it| !folder.join(it).is_file()).map_or(Ok(()), Err)
    },
};

const MPICH_FILES: [&str; 3] = ["bin/mpiexec", "bin/hydra_pmi_proxy", "lib/libmpi.so.12"];

struct Wheel {
    name: &'static str,
    version: &'static str,
    /// For x86-64 and for AArch64.
    sha256: [&'static str; 2],
    contents: &'static str,
}

const WHEELS: [Wheel; 2] = [
    Wheel {
        name: "nvidia-cuda-nvcc-cu12",
        version: "12.9.86",
        sha256: [
            "5d6a0d32fdc7ea39917c20065614ae93add6f577d840233237ff08e9a38f58f0",
            "44e1eca4d08926193a558d2434b1bf83d57b4d5743e0c431c0c83d51da1df62b",
        ],
        contents: "ptxas and libdevice",
    },
    Wheel {
        name: "nvidia-nvfatbin-cu12",
        version: "12.9.82",
        sha256: [
            "16cbfbd12287508212f22f42dff6ff51cf9b528b906f57f615b080da16dea1ea",
            "92d516bdb9287970cecbf855a0fd39d09599db806148038e1ed2cf0eaef92af2",
        ],
        contents: "libnvfatbin",
    },
];

/// The highest that the `ptxas` of those wheels reads.
pub(crate) const INSTALLED_PTX_VERSION: PtxVersion = PtxVersion::new(8, 8);

/// What is kept: its path in a wheel, its path in the installation, and its mode.
const FILES: [(&str, &str, u32); 4] = [
    ("nvidia/cuda_nvcc/bin/ptxas", "bin/ptxas", 0o755),
    ("nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc", "nvvm/libdevice/libdevice.10.bc", 0o644),
    ("nvidia/nvfatbin/lib/libnvfatbin.so.12", "lib64/libnvfatbin.so.12", 0o644),
    ("nvidia_cuda_nvcc_cu12-12.9.86.dist-info/licenses/License.txt", "License.txt", 0o644),
];

/// Named after the release, so that builds of Belfry with different pins can share a home.
pub(crate) fn installation_folder() -> Option<PathBuf> {
    Some(belfry_abi::installation_home()?.join(format!("cuda-{}", WHEELS[0].version)))
}

/// `download` puts the wheels in the folder that it is given.
fn install(
    package: &Package,
    folder: &Path,
    download: impl FnOnce(&Path) -> Result<(), Error>,
    progress: &mut dyn Write,
) -> Result<(), SetupError> {
    let files = |source| SetupError::Files { folder: folder.into(), source };
    let installed = || (package.check)(folder);
    // The second look is for another setup, which may have finished while this one waited.
    let _lock = installed().is_err().then(|| lock_beside(folder)).transpose().map_err(files)?;
    if installed().is_err() {
        announce(package, progress).map_err(files)?;
        let staging = folder.with_added_extension("partial");
        let (wheels, unpacked) = (staging.join("wheels"), staging.join("unpacked"));
        remove_if_present(&staging).and_then(|()| fs::create_dir_all(&wheels)).map_err(files)?;
        download(&wheels).map_err(|source| SetupError::Download {
            what: package.name,
            alternative: package.alternative,
            source,
        })?;
        unpack(package, &wheels, &unpacked).map_err(files)?;
        (package.check)(&unpacked).map_err(SetupError::Missing)?;
        remove_if_present(folder).and_then(|()| fs::rename(&unpacked, folder)).map_err(files)?;
        fs::remove_dir_all(&staging).map_err(files)?;
    }
    writeln!(progress, "{} are installed in {}", package.name, folder.display()).map_err(files)
}

/// Waits for any other setup. The lock ends with the file, or with the process.
fn lock_beside(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    let file = File::create(folder.with_added_extension("lock"))?;
    file.lock()?;
    Ok(file)
}

fn announce(package: &Package, progress: &mut dyn Write) -> io::Result<()> {
    writeln!(progress, "Downloading with pip ({} MB):", package.megabytes)?;
    for Wheel { name, version, contents, .. } in package.wheels {
        writeln!(progress, "  {name} {version}, for {contents}")?;
    }
    writeln!(progress, "{}", package.terms)?;
    progress.flush()
}

fn download_with_pip(wheels: &[Wheel], folder: &Path) -> Result<(), Error> {
    let requirements = folder.join("requirements.txt");
    let lines = wheels.iter().map(|Wheel { name, version, sha256: [x86, arm], .. }| {
        format!("{name}=={version} --hash=sha256:{x86} --hash=sha256:{arm}\n")
    });
    fs::write(&requirements, String::from_iter(lines))?;
    let mut pip = Command::new("python3");
    // `-m` puts the working folder on Python's path, so do not run it in the user's.
    pip.current_dir(folder).args(["-m", "pip", "download", "--no-input"]);
    pip.args(["--disable-pip-version-check", "--no-deps", "--only-binary=:all:"]);
    pip.args(["--require-hashes", "--requirement"]).arg(requirements).arg("--dest").arg(folder);
    // Its progress bar is ours.
    tool::run(pip.stdout(Stdio::inherit()), false)
}

fn unpack(package: &Package, wheels: &Path, destination: &Path) -> io::Result<()> {
    for entry in fs::read_dir(wheels)? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "whl") {
            continue;
        }
        let mut wheel = ZipArchive::new(File::open(path)?)?;
        for index in 0..wheel.len() {
            let mut source = wheel.by_index(index)?;
            let name = source.name()?.into_owned();
            let Some((place, mode)) = (package.place_of)(&name).filter(|_| source.is_file()) else {
                continue;
            };
            let target = destination.join(place);
            fs::create_dir_all(target.parent().unwrap_or(destination))?;
            let mut file = File::options().write(true).create_new(true).mode(mode).open(target)?;
            io::copy(&mut source, &mut file)?;
            file.sync_all()?;
        }
    }
    Ok(())
}

fn remove_if_present(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use std::os::unix::fs::PermissionsExt;
    use tempfile::TempDir;
    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    /// A download of one wheel, which holds the first `count` files that are kept and one that is not.
    fn wheel_with(count: usize) -> impl FnOnce(&Path) -> Result<(), Error> {
        move |folder| {
            let mut wheel = ZipWriter::new(File::create(folder.join("pieces.whl"))?);
            for name in FILES[..count].iter().map(|file| file.0).chain(["unwanted"]) {
                wheel.start_file(name, SimpleFileOptions::default()).unwrap();
                wheel.write_all(name.as_bytes())?;
            }
            wheel.finish().unwrap();
            Ok(())
        }
    }

    fn names_in(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn installs_only_what_is_needed_and_only_once() {
        let home = TempDir::new().unwrap();
        let folder = home.path().join("cuda-1.2");
        let mut said = Vec::new();
        install(&NVIDIA, &folder, wheel_with(4), &mut said).unwrap();
        let toolkit = Toolkit::at(&folder, Origin::Setup).unwrap();
        assert!(String::from_utf8(said).unwrap().contains("End User License Agreement"));
        assert_eq!(names_in(home.path()), ["cuda-1.2", "cuda-1.2.lock"]);
        assert_eq!(names_in(&folder), ["License.txt", "bin", "lib64", "nvvm"]);
        assert_eq!(fs::read_to_string(toolkit.ptxas()).unwrap(), FILES[0].0);
        assert_ne!(toolkit.ptxas().metadata().unwrap().permissions().mode() & 0o100, 0);

        install(&NVIDIA, &folder, |_| panic!("a second download"), &mut io::sink()).unwrap();
    }

    #[test]
    fn an_unfinished_setup_installs_nothing_and_can_be_repeated() {
        let home = TempDir::new().unwrap();
        let folder = home.path().join("cuda");
        let error = install(&NVIDIA, &folder, wheel_with(2), &mut io::sink()).unwrap_err();
        assert!(matches!(error, SetupError::Missing(_)), "{error}");
        assert!(!folder.exists());
        install(&NVIDIA, &folder, wheel_with(4), &mut io::sink()).unwrap();
        assert_eq!(names_in(home.path()), ["cuda", "cuda.lock"]);
    }

    #[test]
    fn a_damaged_installation_is_replaced() {
        let home = TempDir::new().unwrap();
        let folder = home.path().join("cuda");
        install(&NVIDIA, &folder, wheel_with(4), &mut io::sink()).unwrap();
        let toolkit = Toolkit::at(&folder, Origin::Setup).unwrap();
        fs::remove_file(toolkit.libdevice()).unwrap();
        install(&NVIDIA, &folder, wheel_with(4), &mut io::sink()).unwrap();
        assert!(toolkit.libdevice().is_file());
    }
}
