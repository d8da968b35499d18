//! A folder to compile in.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use belfry_toolkit::{Packer, Toolkit};
use tempfile::TempDir;

pub const BELFRY: &str = env!("CARGO_BIN_EXE_belfry");

/// Prints `2 4 6`, from a kernel on line 3.
pub const DOUBLING: &str = "on here.gpus[0] {
  var A: [1..3] int;
  forall i in 1..3 do A[i] = 2 * i;
  writeln(A);
}";

/// A fresh folder that holds one program, `a.chpl`.
pub struct Project {
    folder: TempDir,
    cache: TempDir,
    toolkit: Option<TempDir>,
}

pub struct Printed {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(program: &str) -> Self {
        let (folder, cache) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let project = Self { folder, cache, toolkit: None };
        project.write("a.chpl", program);
        project
    }

    /// With a `ptxas` that runs the shell's `script` before it hands over to the real one.
    pub fn with_ptxas(self, script: &str) -> Self {
        let (real, root) = (toolkit(), TempDir::new().unwrap());
        let place = |name: &str| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            path
        };
        let packer = match real.packer() {
            Packer::Library(_) => "lib/libnvfatbin.so.12",
            Packer::Program(_) => "bin/fatbinary",
        };
        symlink(real.packer().path(), place(packer)).unwrap();
        symlink(real.libdevice(), place("nvvm/libdevice/libdevice.10.bc")).unwrap();
        let text = format!("#!/bin/sh\n{script}\nexec '{}' \"$@\"\n", real.ptxas().display());
        fs::write(place("bin/ptxas"), text).unwrap();
        fs::set_permissions(place("bin/ptxas"), fs::Permissions::from_mode(0o755)).unwrap();
        Self { toolkit: Some(root), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in `folder`, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs `belfry` with `arguments`, which spaces separate.
    pub fn try_belfry(&self, arguments: &str) -> Printed {
        self.run(BELFRY, &arguments.split(' ').collect::<Vec<_>>())
    }

    pub fn belfry(&self, arguments: &str) -> Printed {
        let printed = self.try_belfry(arguments);
        assert!(printed.succeeded, "belfry {arguments}:\n{}", printed.stderr);
        printed
    }

    /// Runs a shell's `script`, in which `$BELFRY` is the compiler.
    pub fn shell(&self, script: &str) -> Printed {
        self.run("env", &[&format!("BELFRY={BELFRY}"), "bash", "-c", script])
    }

    /// What an executable prints on the emulated GPU.
    pub fn output_of(&self, executable: &str) -> String {
        self.run("env", &["CHPL_GPU=cpu", &format!("./{executable}")]).stdout
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Printed {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(&self.folder).env("NO_COLOR", "1");
        command.env("XDG_CACHE_HOME", self.cache.path());
        for setting in ["BELFRY_QUIET", "CHPL_GPU", "CHPL_GPU_ARCH"] {
            command.env_remove(setting);
        }
        command.envs(self.toolkit.iter().map(|root| ("CHPL_CUDA_PATH", root.path())));
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Printed { succeeded: output.status.success(), stdout, stderr }
    }
}

pub fn toolkit() -> Toolkit {
    Toolkit::find().unwrap_or_else(|error| panic!("{error}"))
}

/// How often `part` occurs in `bytes`.
pub fn count(bytes: &[u8], part: impl AsRef<[u8]>) -> usize {
    bytes.windows(part.as_ref().len()).filter(|&window| window == part.as_ref()).count()
}

/// Checks that `text` holds each of `parts`, in that order.
#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| match rest.split_once(part) {
        Some((_, after)) => after,
        None => panic!("{part:?} is missing, or out of order, in:\n{text}"),
    });
}

impl Printed {
    /// Checks that the command failed, and that its stderr holds each of `parts`, in that order.
    #[track_caller]
    pub fn assert_refused(&self, parts: &[&str]) {
        assert!(!self.succeeded, "it succeeded:\n{}", self.stdout);
        assert_holds(&self.stderr, parts);
        assert!(!self.stderr.contains("internal error"), "{}", self.stderr);
    }
}
