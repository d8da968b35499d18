//! Runs the compiler's phases in order. This is where files are read and written.

mod allocator;
mod build;
mod cache;
mod crash;
mod files;
mod foreign;
mod library;
mod options;
mod reuse;
mod target;

use std::ops::RangeBounds;
use std::time::{Duration, Instant};

use belfry_diagnostics::{Diagnostic, Note, Position, SourceMap};
use belfry_dialects::Module;
use belfry_emit::{HostCode, Product};
use belfry_passes::report::Report;
use belfry_passes::{Byproducts, Pipeline, Remarks, Runner, Stage};
use belfry_resolve::{Index, Resolved};
use belfry_toolkit::Toolkit;
use belfry_typed::Program;
pub use cache::Cache;
pub use crash::{guarded, status_after};
pub use options::{Emit, Form, Gpu, Library, Options};

/// One run of the compiler over one program.
pub struct Compilation<'a> {
    options: &'a Options,
    pub sources: SourceMap,
    /// Warnings, and the errors behind any [`Failed`].
    pub diagnostics: Vec<Diagnostic>,
    /// If it was asked for, and compilation got that far.
    pub report: Option<Report>,
    /// Of each phase and pass, in order.
    pub times: Times,
    /// Of what a second thread did meanwhile.
    pub concurrent_times: Times,
    /// Of all the passes so far.
    remarks: Remarks,
    /// If the program uses C: its files, and the glue that calls them.
    c_side: Option<(belfry_foreign::CSide, String)>,
    /// The glue for the C functions that kernels may call.
    device_glue: Option<String>,
    product: Product,
    /// The header of a library, or its stub.
    description: String,
}

pub type Times = Vec<(&'static str, Duration)>;

/// The reason is among the compilation's diagnostics.
#[derive(Debug)]
pub struct Failed;

impl<'a> Compilation<'a> {
    pub fn new(options: &'a Options) -> Self {
        Compilation {
            options,
            sources: SourceMap::default(),
            diagnostics: Vec::new(),
            report: None,
            times: Vec::new(),
            concurrent_times: Vec::new(),
            remarks: Remarks::default(),
            c_side: None,
            device_glue: None,
            product: Product::Executable,
            description: String::new(),
        }
    }

    pub fn check_syntax(&mut self) -> Result<(), Failed> {
        for file in self.read_sources()? {
            self.diagnostics.extend(belfry_syntax::parse(file, &self.sources[file].text).errors);
        }
        if self.diagnostics.is_empty() { Ok(()) } else { Err(Failed) }
    }

    /// Goes just far enough to find every error in the program.
    pub fn check(&mut self) -> Result<(), Failed> {
        let module = self.front_end()?;
        self.choose_target(&module, false)?;
        // A report also tells what the optimisations did.
        let last = if self.options.report_gpu { Stage::Nvvm } else { Stage::Outline };
        self.run_passes(&module, &Pipeline::default(), ..=last, None)
    }

    /// The program as text, at one stage of its compilation.
    pub fn emit(&mut self, emit: Emit) -> Result<String, Failed> {
        if emit == Emit::Typed {
            return self.typed_program().map(|program| belfry_typed::print(&program));
        }
        let module = self.front_end()?;
        let toolkit = self.choose_target(&module, emit == Emit::Llvm)?;
        let last = match emit {
            Emit::Typed | Emit::Par => return Ok(module.print(true)),
            Emit::Gpu => Stage::Gpu,
            Emit::Nvvm | Emit::Ptx => Stage::Nvvm,
            Emit::Llvm => Stage::Llvm,
        };
        self.run_passes(&module, &Pipeline::default(), ..=last, toolkit.as_ref())?;
        match emit {
            Emit::Ptx => belfry_passes::ptx(&module, toolkit.as_ref())
                .map_err(|error| self.fail_in_ir(error)),
            Emit::Llvm => {
                HostCode::of(&module).map(|code| code.to_string()).map_err(|error| self.fail(error))
            }
            _ => Ok(module.print(true)),
        }
    }

    /// Finds the front end's errors for an editor, which is told what each name means as soon as that is known.
    pub fn survey(&mut self, tell: impl FnOnce(&Self, Index)) -> Result<(), Failed> {
        let Resolved { program, index, .. } = self.resolve(true)?;
        tell(self, index);
        self.check_program(&program.ok_or(Failed)?)
    }

    fn typed_program(&mut self) -> Result<Program, Failed> {
        let mut program = self.resolve(false)?.program.ok_or(Failed)?;
        self.check_program(&program)?;
        self.timed("transform", |_| belfry_transform::run(&mut program));
        Ok(program)
    }

    fn resolve(&mut self, is_for_editor: bool) -> Result<Resolved, Failed> {
        let options = self.options;
        let request = belfry_resolve::Request {
            files: self.read_sources()?,
            main_module: options.main_module.clone(),
            settings: options.settings.clone(),
            checks: options.checks,
            emulated_only: options.gpu == Gpu::Emulated,
            suggests: !options.quiet,
            permits_unhandled: options.permits_unhandled,
            is_preview: options.is_preview,
            is_for_editor,
            caller: options.library.as_ref().map(Library::caller),
        };
        let find_module = |wanted: belfry_resolve::Wanted, sources: &mut SourceMap| {
            files::find_module(wanted, options, sources)
        };
        let mut resolved = self.timed("parse and resolve", |this| {
            belfry_resolve::resolve(&request, &mut this.sources, &find_module)
        });
        self.diagnostics.append(&mut resolved.diagnostics);
        Ok(resolved)
    }

    fn check_program(&mut self, program: &Program) -> Result<(), Failed> {
        let Options { lifetime_checks: lifetimes, nil_checks: nil, .. } = *self.options;
        let checks = belfry_check::Checks { lifetimes, nil };
        let mistakes = self.timed("check", |_| belfry_check::check(program, checks));
        let outcome = if mistakes.is_empty() { Ok(()) } else { Err(Failed) };
        self.diagnostics.extend(mistakes);
        outcome
    }

    fn front_end(&mut self) -> Result<Module, Failed> {
        let (options, mut program) = (self.options, self.typed_program()?);
        let c_side = self.read_c_side(&mut program)?;
        let debug = options.debug.then(|| belfry_lower::DebugOptions {
            variables: !options.optimize,
            folder: std::env::current_dir().unwrap_or_default().display().to_string(),
        });
        let lowering = belfry_lower::Options { checks: options.checks, debug };
        let module =
            self.timed("lower", |this| belfry_lower::lower(&program, &this.sources, &lowering));
        self.write_glue(c_side, &program, &module);
        options.library.iter().try_for_each(|it| self.describe_library(it, &program, &module))?;
        // What lowering makes is the passes' only input, so a fault in it must not go unseen.
        self.timed("verify", |_| module.verify()).map_err(|error| {
            self.fail_in_ir(belfry_dialects::Diagnostic {
                message: format!("internal error: {}", error.message),
                ..error
            })
        })?;
        Ok(module)
    }

    fn run_passes(
        &mut self,
        module: &Module,
        pipeline: &Pipeline,
        stages: impl RangeBounds<Stage>,
        toolkit: Option<&Toolkit>,
    ) -> Result<(), Failed> {
        let (verify, byproducts) = (self.options.verify, self.no_byproducts());
        let mut runner = Runner { toolkit, verify, byproducts, ..Runner::default() };
        if stages.contains(&Stage::Par) {
            runner.byproducts.keep("0-lowered.mlir", || module.print(true));
        }
        let mut numbered = (1..).zip(Stage::ALL).filter(|(_, stage)| stages.contains(stage));
        let outcome = numbered.try_for_each(|(number, stage)| {
            runner.run(module, pipeline.stage(stage))?;
            if stage == Stage::Par && self.options.report_gpu {
                self.report = Some(Report::of(module));
            }
            let name = format!("{number}-{}.mlir", stage.name());
            runner.byproducts.keep(&name, || module.print(true));
            Ok(())
        });
        self.times.extend(runner.times);
        self.remarks.0.append(&mut runner.byproducts.remarks.0);
        if let Some(report) = self.report.as_mut().filter(|_| outcome.is_ok()) {
            report.add_remarks(&self.remarks, &module.target());
        }
        self.accept(outcome, runner.byproducts)
    }

    fn no_byproducts(&self) -> Byproducts {
        let files = self.options.save_folder.as_ref().map(|_| Vec::new());
        Byproducts { files, ..Byproducts::default() }
    }

    /// Reports or saves all that some passes have yielded.
    fn accept<T>(
        &mut self,
        outcome: Result<T, belfry_dialects::Diagnostic>,
        Byproducts { files, warnings, .. }: Byproducts,
    ) -> Result<T, Failed> {
        let warnings = warnings.into_iter().filter(|_| !self.options.quiet);
        self.diagnostics.extend(warnings.map(|message| Diagnostic::warning(None, message)));
        let outcome = outcome.map_err(|error| self.fail_in_ir(error));
        files.iter().flatten().try_for_each(|(name, bytes)| self.save(name, bytes)).and(outcome)
    }

    fn timed<T>(&mut self, name: &'static str, phase: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let result = phase(self);
        self.times.push((name, start.elapsed()));
        result
    }

    /// For an error that is about no place in the program.
    fn fail(&mut self, error: impl ToString) -> Failed {
        self.diagnostics.push(Diagnostic::error(None, error.to_string()));
        Failed
    }

    fn fail_in_ir(&mut self, error: belfry_dialects::Diagnostic) -> Failed {
        let span = |at: Option<belfry_dialects::Position>| {
            at.and_then(|at| {
                self.sources.span_at(Position { file: at.file, line: at.line, column: at.column })
            })
        };
        let note =
            |note: belfry_dialects::Note| Note { span: span(note.position), message: note.message };
        let details = error.details.into_iter().filter(|_| self.options.details);
        let context = error.context.map(|context| Box::new(note(*context)));
        let mut notes: Vec<_> = error.notes.into_iter().chain(details).map(note).collect();
        if crash::is_internal(&error.message) {
            notes.push(Note { span: None, message: crash::REQUEST.to_owned() });
        }
        self.diagnostics.push(Diagnostic {
            context,
            notes,
            ..Diagnostic::error(span(error.position), error.message)
        });
        Failed
    }
}
