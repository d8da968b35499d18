//! The flags of a compilation, which are `chpl`'s wherever `chpl` has one.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use belfry_diagnostics::Style;
use belfry_dialects::{FloatMode, Optimization};
use belfry_driver::{Gpu, Options};
use belfry_toolkit::Architecture;
use clap::builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args, ValueHint};

use crate::terminal;

#[derive(Args)]
pub struct CompileFlags {
    /// The program's .chpl files, and C's .h, .c, .o, .a and .so files
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Search this folder for modules
    #[arg(short = 'M', long = "module-dir", value_name = "DIR", value_hint = ValueHint::DirPath)]
    module_folders: Vec<PathBuf>,
    /// The module whose `main` runs
    #[arg(long, value_name = "MODULE")]
    main_module: Option<String>,
    /// Give a config a value; with none, `true`
    #[arg(short = 's', long = "set", value_name = "NAME[=VALUE]")]
    settings: Vec<String>,
    /// The edition of the language
    #[arg(long = "edition", value_name = "EDITION", default_value = "default", action = ArgAction::Set)]
    #[arg(value_parser = one_of(&[("2.0", false), ("default", false), ("preview", true), ("pre-edition", true)]))]
    is_preview: bool,
    #[command(flatten)]
    code: CodeFlags,
    #[command(flatten)]
    gpu: GpuFlags,
    #[command(flatten)]
    c: CFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Code")]
struct CodeFlags {
    /// Optimise fully and leave out the run-time checks
    #[arg(long)]
    fast: bool,
    /// Optimise fully
    #[arg(short = 'O', long, overrides_with = "no_optimize")]
    optimize: bool,
    /// Optimise only a little, with --fast too
    #[arg(long, hide = true, overrides_with = "optimize")]
    no_optimize: bool,
    /// Turn these optimisations off
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = optimizations())]
    disable: Vec<&'static [Optimization]>,
    /// Describe lines and variables for a debugger; with --fast, lines only
    #[arg(short = 'g', long, visible_alias = "debug-symbols")]
    debug: bool,
    /// Make run-time checks, with --fast too
    #[arg(long, aliases = ["bounds-checks", "nil-checks", "cast-checks"], overrides_with = "no_checks")]
    checks: bool,
    /// Leave out the run-time checks
    #[arg(long, alias = "no-bounds-checks", overrides_with = "checks")]
    no_checks: bool,
    /// Refuse references and borrows that outlive what they name (the default)
    #[arg(long, hide = true, overrides_with = "no_lifetime_checking")]
    lifetime_checking: bool,
    /// Accept references and borrows that may outlive what they name
    #[arg(long, overrides_with = "lifetime_checking")]
    no_lifetime_checking: bool,
    /// Refuse the use of an object that a variable surely lacks (the default)
    #[arg(long, hide = true, overrides_with = "no_compile_time_nil_checking")]
    compile_time_nil_checking: bool,
    /// Accept the use of an object that a variable surely lacks
    #[arg(long, overrides_with = "compile_time_nil_checking")]
    no_compile_time_nil_checking: bool,
    /// Let any module leave errors unhandled, as a prototype module may
    #[arg(long, overrides_with = "no_permit_unhandled_module_errors")]
    permit_unhandled_module_errors: bool,
    /// Refuse a module that leaves errors unhandled (the default)
    #[arg(long, hide = true, overrides_with = "permit_unhandled_module_errors")]
    no_permit_unhandled_module_errors: bool,
    /// Round every floating-point operation by itself
    #[arg(long, overrides_with = "no_ieee_float")]
    ieee_float: bool,
    /// Allow floating-point operations to be reordered and approximated
    #[arg(long, overrides_with = "ieee_float")]
    no_ieee_float: bool,
    /// The CPU to build for, or `native` [default: x86-64-v3]
    #[arg(long, env = "CHPL_TARGET_CPU", value_name = "CPU")]
    target_cpu: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "GPU")]
struct GpuFlags {
    /// Build kernels for NVIDIA GPUs, for the emulated one, or for both
    #[arg(long, env = "CHPL_GPU", default_value = "auto", value_parser = one_of(&[
        ("auto", Gpu::Auto), ("nvidia", Gpu::Nvidia), ("cpu", Gpu::Emulated),
    ]))]
    gpu: Gpu,
    /// The GPU architectures to build for [default: the cards present, else sm_80,sm_90]
    #[arg(long, env = "CHPL_GPU_ARCH", value_name = "ARCH,...", value_delimiter = ',')]
    gpu_arch: Vec<Architecture>,
    /// The most registers that a thread of a kernel may use
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    gpu_max_registers: Option<u8>,
    /// The block size of a kernel that uses barriers, shared memory or thread indices [default: 512]
    #[arg(long, env = "CHPL_GPU_BLOCK_SIZE", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    gpu_block_size: Option<u16>,
    /// Let a loop that calls a recursive procedure become a kernel
    #[arg(long)]
    gpu_recursion: bool,
    /// Accepted as in chpl; -g --fast always leaves kernels optimised
    #[arg(long = "gpu-ptxas-enforce-optimization")]
    _gpu_ptxas_enforce_optimization: bool,
}

#[derive(Args)]
#[command(next_help_heading = "C and linking")]
struct CFlags {
    /// Search these folders, separated by colons, for C headers
    #[arg(short = 'I', long = "hdr-search-path", value_name = "DIR", value_hint = ValueHint::DirPath)]
    header_folders: Vec<String>,
    /// Pass these flags to the C compiler
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    ccflags: Vec<String>,
    /// Link with this library
    #[arg(short = 'l', long = "lib-linkage", value_name = "LIBRARY")]
    libraries: Vec<String>,
    /// Search these folders for libraries
    #[arg(short = 'L', long = "lib-search-path", value_name = "DIR", value_hint = ValueHint::DirPath)]
    library_folders: Vec<String>,
    /// Pass these flags to the linker
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    ldflags: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Messages and reports")]
pub struct ReportFlags {
    /// Show the source under each message, and further notes, as on a terminal
    #[arg(long)]
    pub detailed_errors: bool,
    /// List which parallel loops can run on a GPU; with --detailed-errors, also why not, and
    /// how each is optimised
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "text", value_parser = one_of(&[
        ("text", ReportFormat::Text), ("ron", ReportFormat::Ron),
    ]))]
    pub report_gpu: Option<ReportFormat>,
    /// Leave out Belfry's own notices
    #[arg(short, long, env = "BELFRY_QUIET", value_parser = FalseyValueParser::new())]
    quiet: bool,
    /// Keep each stage of the compilation in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    savec: Option<PathBuf>,
    /// Show each outside command before it runs
    #[arg(long)]
    print_commands: bool,
    /// Show how long each phase and pass took
    #[arg(long, alias = "print-passes")]
    pub time_passes: bool,
    /// Write those times to this file
    #[arg(long, value_name = "FILE")]
    pub print_passes_file: Option<PathBuf>,
    /// List the Chapel files that were read
    #[arg(long)]
    pub print_module_files: bool,
    /// List the folders that are searched for modules
    #[arg(long)]
    pub print_search_dirs: bool,
    /// Leave out all warnings
    #[arg(long, overrides_with = "warnings")]
    pub no_warnings: bool,
    /// Show warnings (the default)
    #[arg(long, hide = true, overrides_with = "no_warnings")]
    warnings: bool,
    /// Verify the IR after every pass
    #[arg(long)]
    verify: bool,
}

#[derive(Clone, Copy)]
pub enum ReportFormat {
    Text,
    Ron,
}

impl CompileFlags {
    pub fn style(&self) -> Style {
        match io::stderr().is_terminal() || self.reports.detailed_errors {
            true => Style::Detailed { color: terminal::has_color(&io::stderr()) },
            false => Style::Plain,
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| is_chapel(file))
    }

    pub fn options(&self) -> Options {
        let Self { code, gpu, c, reports, .. } = self;
        let setting = |text: &String| {
            let (name, value) = text.split_once('=').unwrap_or((text, "true"));
            (name.to_owned(), value.to_owned())
        };
        let from_environment = std::env::var_os("CHPL_MODULE_PATH").unwrap_or_default();
        let from_environment = std::env::split_paths(&from_environment)
            .filter(|folder| !folder.as_os_str().is_empty());
        let folders = each_folder(&c.library_folders).map(|folder| format!("-L{folder}"));
        let libraries = c.libraries.iter().map(|library| format!("-l{library}"));
        let headers = each_folder(&c.header_folders).map(|folder| format!("-I{folder}"));
        Options {
            sources: self.sources().cloned().collect(),
            c_inputs: self.files.iter().filter(|file| !is_chapel(file)).cloned().collect(),
            c_flags: headers.chain(words(&c.ccflags)).collect(),
            module_folders: self.module_folders.iter().cloned().chain(from_environment).collect(),
            main_module: self.main_module.clone(),
            library: None,
            unsaved: Default::default(),
            is_preview: self.is_preview,
            settings: self.settings.iter().map(setting).collect(),
            lifetime_checks: !code.no_lifetime_checking,
            nil_checks: !code.no_compile_time_nil_checking,
            permits_unhandled: code.permit_unhandled_module_errors,
            checks: code.checks || !(code.no_checks || code.fast),
            optimize: code.optimize || code.fast && !code.no_optimize,
            disabled: code.disable.concat(),
            debug: code.debug,
            float_mode: match (code.ieee_float, code.no_ieee_float) {
                (true, _) => FloatMode::Ieee,
                (_, true) => FloatMode::Fast,
                _ => FloatMode::Default,
            },
            gpu: gpu.gpu,
            gpu_architectures: gpu.gpu_arch.clone(),
            gpu_max_registers: gpu.gpu_max_registers.map(usize::from),
            gpu_block_size: gpu.gpu_block_size.map(usize::from),
            gpu_recursion: gpu.gpu_recursion,
            target_cpu: code.target_cpu.as_deref().map(|cpu| match cpu {
                "none" | "unknown" => "x86-64".to_owned(),
                named => named.to_owned(),
            }),
            link_arguments: folders.chain(libraries).chain(words(&c.ldflags)).collect(),
            save_folder: reports.savec.clone(),
            print_commands: reports.print_commands,
            details: self.style() != Style::Plain,
            report_gpu: reports.report_gpu.is_some(),
            quiet: reports.quiet,
            verify: reports.verify,
        }
    }
}

fn is_chapel(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("chpl"))
}

fn each_folder(lists: &[String]) -> impl Iterator<Item = &str> {
    lists.iter().flat_map(|list| list.split(':')).filter(|folder| !folder.is_empty())
}

fn words(flags: &[String]) -> impl Iterator<Item = String> {
    flags.iter().flat_map(|flags| flags.split_whitespace().map(str::to_owned))
}

/// Parses a word to the value that `choices` pairs it with.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word)).map(|given| {
        choices.iter().find(|(word, _)| *word == given).expect("clap has checked the word").1
    })
}

/// Parses the name of an optimisation, or `all`.
fn optimizations() -> impl TypedValueParser<Value = &'static [Optimization]> {
    let names = Optimization::ALL.iter().map(|it| it.name());
    PossibleValuesParser::new(names.chain(["all"])).map(|given| {
        let mut each = Optimization::ALL.chunks(1);
        each.find(|it| it[0].name() == given).unwrap_or(Optimization::ALL)
    })
}
