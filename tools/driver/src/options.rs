//! What the command line decides.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use belfry_dialects::{FloatMode, Optimization};
use belfry_toolkit::Architecture;

pub struct Options {
    /// Never empty.
    pub sources: Vec<PathBuf>,
    /// Searched for modules after the folders of the sources.
    pub module_folders: Vec<PathBuf>,
    /// What an editor has for these files, by their paths without links.
    pub unsaved: HashMap<PathBuf, String>,
    pub main_module: Option<String>,
    /// What to build in place of an executable.
    pub library: Option<Library>,
    /// Each `-sname=value`.
    pub settings: Vec<(String, String)>,
    pub checks: bool,
    /// Whether a program is refused if a reference or a borrow may outlive what it names.
    pub lifetime_checks: bool,
    /// Whether it is refused for using an object that a variable surely lacks.
    pub nil_checks: bool,
    /// Whether every module may leave errors unhandled, as a prototype module may.
    pub permits_unhandled: bool,
    /// Whether the program is in the preview edition of the language.
    pub is_preview: bool,
    pub optimize: bool,
    pub disabled: Vec<Optimization>,
    pub debug: bool,
    pub float_mode: FloatMode,
    pub gpu: Gpu,
    /// If empty, those of the cards present, or else the default ones.
    pub gpu_architectures: Vec<Architecture>,
    pub gpu_max_registers: Option<usize>,
    pub gpu_block_size: Option<usize>,
    pub gpu_recursion: bool,
    pub target_cpu: Option<String>,
    /// C's headers, sources, objects and libraries.
    pub c_inputs: Vec<PathBuf>,
    pub c_flags: Vec<String>,
    pub link_arguments: Vec<String>,
    /// Where to keep the intermediate files.
    pub save_folder: Option<PathBuf>,
    pub print_commands: bool,
    /// Whether errors get their further notes.
    pub details: bool,
    /// Whether to make a report of which loops can run on a GPU.
    pub report_gpu: bool,
    /// Whether to leave out Belfry's own notices.
    pub quiet: bool,
    /// Whether to verify the IR after every pass.
    pub verify: bool,
}

impl Options {
    /// For modules, in order.
    pub fn folders_searched(&self) -> impl Iterator<Item = &Path> + Clone {
        let beside_sources = self.sources.iter().filter_map(|source| source.parent());
        beside_sources.chain(self.module_folders.iter().map(AsRef::as_ref))
    }
}

#[derive(Clone)]
pub struct Library {
    pub form: Form,
    pub name: String,
    pub folder: PathBuf,
    /// That of the header, without `.h`.
    pub header_name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Dynamic,
    Static,
    Python,
}

/// Which back ends kernels are built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gpu {
    /// Both, or the emulated one alone where NVIDIA's pieces are not installed.
    Auto,
    Nvidia,
    Emulated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emit {
    /// As resolution leaves it.
    Typed,
    /// As lowering leaves it, before any pass.
    Par,
    Gpu,
    Nvvm,
    Ptx,
    /// The host's code.
    Llvm,
}
