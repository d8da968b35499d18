//! PTX to a cubin, through `ptxas`.

use std::fs;
use std::process::Command;

use crate::setup::INSTALLED_PTX_VERSION;
use crate::{Architecture, Error, Origin, PtxVersion, Scratch, Toolkit, tool};

/// What the commands of `ptxas` call its input.
pub const PTX_FILE: &str = "chpl__gpu.s";

/// What they call its output.
pub fn cubin_file(architecture: Architecture) -> String {
    format!("chpl__gpu_{architecture}.cubin")
}

/// How PTX becomes machine code, whether `ptxas` or the driver does the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CodeOptions {
    pub debug_info: DebugInfo,
    /// The most registers that a thread may use.
    pub max_registers: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    #[default]
    None,
    /// Line tables, for profilers. The PTX's `.target` must not say `debug`.
    Lines,
    /// Lines and variables, for `cuda-gdb`. `ptxas` then does not optimise.
    Full,
}

impl CodeOptions {
    /// The flags that differ from the defaults of `ptxas`, which are also ours.
    pub(crate) fn flags(&self) -> Vec<String> {
        let mut flags: Vec<String> = match self.debug_info {
            DebugInfo::None => vec![],
            DebugInfo::Lines => vec!["--generate-line-info".into()],
            // The last two are what `nvcc -G` adds, so that breakpoints land on every line.
            DebugInfo::Full => {
                vec!["-g".into(), "--dont-merge-basicblocks".into(), "--return-at-end".into()]
            }
        };
        if self.debug_info == DebugInfo::Full {
            flags.push("-O0".into());
        }
        flags.extend(self.max_registers.map(|count| format!("-maxrregcount={count}")));
        flags
    }
}

/// A `ptxas` that reads this version can assemble kernels side by side, with the same result.
const WITH_SPLIT_COMPILE: PtxVersion = PtxVersion::new(9, 0);

impl Toolkit {
    /// Assembles `ptx` to a cubin, leaving no file behind.
    pub fn assemble(
        &self,
        ptx: &str,
        architecture: Architecture,
        options: &CodeOptions,
    ) -> Result<Vec<u8>, Error> {
        // The names are relative, because debug information records the command line.
        let output = cubin_file(architecture);
        let folder = Scratch::new()?;
        fs::write(folder.path().join(PTX_FILE), ptx)?;
        let mut command = Command::new(self.ptxas());
        command.current_dir(folder.path()).arg(format!("--gpu-name={architecture}"));
        if self.highest_ptx_version()? >= WITH_SPLIT_COMPILE
            && options.debug_info == DebugInfo::None
        {
            command.arg("--split-compile=0");
        }
        command.args(options.flags()).args([PTX_FILE, "-o", &output]);
        match tool::run(&mut command, self.print_commands) {
            Ok(()) => Ok(fs::read(folder.path().join(output))?),
            Err(Error::Failed { message, .. }) if message.contains("for option 'gpu-name'") => {
                Err(Error::UnsupportedArchitecture { ptxas: self.ptxas().into(), architecture })
            }
            Err(error) => Err(error),
        }
    }

    /// The highest `.version` that this `ptxas` reads. Unless Belfry installed it, the first question
    /// costs one run of it.
    pub fn highest_ptx_version(&self) -> Result<PtxVersion, Error> {
        if self.origin() == Origin::Setup {
            return Ok(INSTALLED_PTX_VERSION);
        }
        let known = self.highest_ptx_version.get().copied();
        let version = known.map_or_else(|| self.ask_for_version(), Ok)?;
        Ok(*self.highest_ptx_version.get_or_init(|| version))
    }

    fn ask_for_version(&self) -> Result<PtxVersion, Error> {
        // Before CUDA 13 no flag tells this, but the refusal of a later version does.
        let mut command = Command::new(self.ptxas());
        command.args(["--input-as-string", ".version 99.0"]);
        let Err(refusal) = tool::run(&mut command, self.print_commands) else {
            return Ok(PtxVersion::new(99, 0));
        };
        let text = refusal.to_string();
        text.split_once("current version is '")
            .and_then(|(_, rest)| PtxVersion::parse(rest.split('\'').next()?))
            .ok_or(refusal)
    }
}
