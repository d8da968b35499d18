//! The steps that a program takes only if it uses C.

use belfry_diagnostics::Diagnostic;
use belfry_dialects::Module;
use belfry_foreign::CSide;
use belfry_toolkit::Toolkit;
use belfry_typed::{Foreign, Program};

use crate::{Compilation, Failed, Form, Options};

impl Options {
    pub(crate) fn for_c(&self) -> belfry_foreign::Options {
        belfry_foreign::Options {
            inputs: self.c_inputs.clone(),
            is_library_for_c: self.library.as_ref().is_some_and(|it| it.form != Form::Python),
            flags: self
                .library
                .iter()
                .map(|_| "-fPIC".to_owned())
                .chain(self.c_flags.clone())
                .collect(),
            print_commands: self.print_commands,
        }
    }
}

impl Compilation<'_> {
    /// Before lowering, which needs the layouts of the extern records.
    pub(crate) fn read_c_side(&mut self, program: &mut Program) -> Result<Option<CSide>, Failed> {
        let options = self.options.for_c();
        let found = self.timed("C headers", |this| CSide::of(program, &this.sources, &options));
        found.map_err(|error| self.fail_with(error))
    }

    /// After lowering, which tells what is used: a program may declare what C does not have.
    pub(crate) fn write_glue(&mut self, c_side: Option<CSide>, program: &Program, module: &Module) {
        self.c_side = c_side.map(|c_side| {
            let symbols = module.symbols();
            let is_used = |function| symbols.get(&Foreign::symbol(function)).is_some();
            let glue = c_side.glue(program, &self.sources, is_used);
            self.device_glue = c_side.device_glue(program, &self.sources, is_used);
            (c_side, glue)
        });
    }

    /// Gives `module` the PTX of the C functions that its kernels may call.
    pub(crate) fn build_device_code(
        &mut self,
        module: &Module,
        toolkit: Option<&Toolkit>,
    ) -> Result<(), Failed> {
        let Some(glue) = self.device_glue.take().filter(|_| module.target().nvidia) else {
            return Ok(());
        };
        self.save("chpl__glue.cu", glue.as_bytes())?;
        // A mistake in the target is reported with the kernels.
        let Ok(architecture) = belfry_passes::ptx_architecture(&module.target(), toolkit) else {
            return Ok(());
        };
        let built = self.timed("C code for the device", |this| {
            let (c_side, _) = this.c_side.as_ref().expect("it wrote the glue");
            c_side.build_for_device(&glue, architecture)
        });
        built.map_err(|error| self.fail_with(error))?.inspect(|ptx| module.set_device_code(ptx));
        Ok(())
    }

    /// Returns the linker's further arguments.
    pub(crate) fn build_c_side(&mut self) -> Result<Vec<String>, Failed> {
        let Some((c_side, glue)) = self.c_side.take() else { return Ok(Vec::new()) };
        self.save("chpl__glue.c", glue.as_bytes())?;
        let built = self.timed("C code", |_| c_side.build(&glue));
        // Its folder holds the objects.
        self.c_side = Some((c_side, glue));
        built.map_err(|error| self.fail_with(error))
    }

    fn fail_with(&mut self, error: Diagnostic) -> Failed {
        self.diagnostics.push(error);
        Failed
    }
}
