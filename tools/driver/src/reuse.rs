//! Reusing an earlier build.
//!
//! No list of inputs is kept, so none can be forgotten. The front end always runs, and the IR that it
//! makes holds all that the sources, the search path, C's headers and the flags decide. That IR and
//! the tools are the key. A program with C or libraries of its own reuses only its object files: the C
//! compiler and the linker alone know what they read.

use std::env;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use belfry_dialects::Module;
use belfry_toolkit::Toolkit;
use blake3::Hash;

use crate::build::Objects;
use crate::{Cache, Compilation, Failed, Options};

/// What steers `cc` when it links.
const LINKING_VARIABLES: [&str; 5] =
    ["COMPILER_PATH", "GCC_EXEC_PREFIX", "LD_RUN_PATH", "LIBRARY_PATH", "PATH"];

/// What the cache holds of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kept {
    Executable,
    Object,
}

impl Compilation<'_> {
    /// As [`Self::build`], for an `output` that does not exist yet.
    pub fn build_or_reuse(&mut self, output: &Path, cache: &Cache) -> Result<String, Failed> {
        let Options { report_gpu, save_folder, verify, link_arguments, .. } = self.options;
        if *report_gpu || *verify || save_folder.is_some() {
            return self.build(output);
        }
        let module = self.front_end()?;
        let toolkit = self.choose_target(&module, true)?;
        let stands_alone = self.c_side.is_none() && link_arguments.is_empty();
        let kept = if stands_alone { Kept::Executable } else { Kept::Object };
        let (key, earlier) = self.timed("look for an earlier build", |this| {
            let key = this.key(&module, toolkit.as_ref(), kept);
            (key, key.and_then(|key| cache.get(key)))
        });
        match (earlier, kept) {
            (Some(bytes), Kept::Object) => return self.link(&split(&bytes), output),
            (Some(executable), Kept::Executable) => return self.restore(&executable, output),
            (None, _) => {}
        }

        let said_before = self.diagnostics.len();
        let objects = self.back_end(module, toolkit.as_ref())?;
        let printed = self.link(&objects, output)?;
        let contents = match kept {
            Kept::Executable => fs::read(output).ok().filter(|_| printed.is_empty()),
            Kept::Object => Some(join(&objects)),
        };
        // A build that warns is made again each time, so that it warns again.
        if let Some((key, contents)) = key.zip(contents)
            && self.diagnostics.len() == said_before
        {
            cache.put(key, &contents);
        }
        Ok(printed)
    }

    fn restore(&mut self, executable: &[u8], output: &Path) -> Result<String, Failed> {
        fs::write(output, executable)
            .and_then(|()| fs::set_permissions(output, Permissions::from_mode(0o700)))
            .map_err(|error| self.fail(format!("cannot write '{}': {error}", output.display())))?;
        Ok(String::new())
    }

    /// `None` if a tool cannot be identified.
    fn key(&self, module: &Module, toolkit: Option<&Toolkit>, kept: Kept) -> Option<Hash> {
        let linker = belfry_toolkit::on_path(belfry_emit::LINKER)?;
        let pieces = toolkit.iter().flat_map(|it| [it.ptxas(), it.libdevice(), it.packer().path()]);
        let tools = [Path::new("/proc/self/exe"), &linker].into_iter().chain(pieces);
        let tools = tools.map(stamp).collect::<Option<Vec<_>>>()?;
        // Machines with different processors may share a home.
        let machine = match module.target().cpu.as_str() {
            "native" => Some(fs::read("/proc/sys/kernel/random/boot_id").ok()?),
            _ => None,
        };
        let settings = (kept, self.options.quiet, LINKING_VARIABLES.map(env::var_os));
        let text = format!("{tools:?} {machine:?} {settings:?}\n{}", module.print(true));
        Some(blake3::hash(text.as_bytes()))
    }
}

/// Changes whenever the file does, since no program can set its time of change.
fn stamp(file: &Path) -> Option<(u64, u64, i64, i64, i64)> {
    let found = file.metadata().ok()?;
    Some((found.ino(), found.len(), found.mtime(), found.ctime(), found.ctime_nsec()))
}

fn join(Objects { host, fatbin }: &Objects) -> Vec<u8> {
    [&host.len().to_le_bytes()[..], host, fatbin].concat()
}

fn split(joined: &[u8]) -> Objects {
    let (&size, both) = joined.split_first_chunk().expect("the cache checks what it returns");
    let (host, fatbin) = both.split_at(usize::from_le_bytes(size));
    Objects { host: host.to_vec(), fatbin: fatbin.to_vec() }
}
