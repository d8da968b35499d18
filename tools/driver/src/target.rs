//! Deciding what to compile for.

use belfry_diagnostics::Diagnostic;
use belfry_dialects::ops::Forall;
use belfry_dialects::{Module, Target};
use belfry_toolkit::{Architecture, FindError, Toolkit};

use crate::{Compilation, Failed, Gpu};

impl Compilation<'_> {
    /// Records the target in `module`. Returns NVIDIA's pieces if kernels are to be `assembled`.
    pub(crate) fn choose_target(
        &mut self,
        module: &Module,
        assembled: bool,
    ) -> Result<Option<Toolkit>, Failed> {
        let (options, default) = (self.options, Target::default());
        let has_loops = !module.operation().find_all::<Forall>().is_empty();
        let mut nvidia = options.gpu != Gpu::Emulated;
        let toolkit = match (nvidia && assembled && has_loops).then(Toolkit::find) {
            None => None,
            Some(Ok(toolkit)) => Some(toolkit.printing_commands(options.print_commands)),
            Some(Err(missing @ FindError::NotInstalled)) if options.gpu == Gpu::Auto => {
                nvidia = false;
                let notice = Diagnostic::warning(None, "building for the emulated GPU only")
                    .with_note(None, missing.to_string());
                self.diagnostics.extend((!options.quiet).then_some(notice));
                None
            }
            Some(Err(error)) => return Err(self.fail(error)),
        };
        let mut architectures = options.gpu_architectures.clone();
        if architectures.is_empty() && toolkit.is_some() {
            architectures = belfry_toolkit::architectures_present();
        }
        module.set_target(&Target {
            nvidia,
            emulated: options.gpu != Gpu::Nvidia,
            // With no card to go by, the program should run on as many as it can.
            ptx_architecture: architectures.is_empty().then(|| Architecture::SM_70.to_string()),
            gpu_max_registers: options.gpu_max_registers,
            gpu_block_size: options.gpu_block_size.unwrap_or(default.gpu_block_size),
            gpu_architectures: match architectures.is_empty() {
                true => default.gpu_architectures,
                false => architectures.iter().map(ToString::to_string).collect(),
            },
            cpu: options.target_cpu.clone().unwrap_or(default.cpu),
            fast: options.optimize,
            float_mode: options.float_mode,
            debug: options.debug,
            gpu_recursion: options.gpu_recursion,
            disabled: options.disabled.clone(),
        });
        self.build_device_code(module, toolkit.as_ref())?;
        Ok(toolkit)
    }
}
