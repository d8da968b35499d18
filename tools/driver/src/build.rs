//! From source to an executable. A second thread compiles the kernels while the first compiles the
//! host's code, so the fatbin gets an object file of its own.

use std::path::Path;
use std::time::Instant;
use std::{panic, thread};

use belfry_dialects::{Diagnostic, Module};
use belfry_emit::{HostCode, LinkOptions};
use belfry_passes::{Byproducts, Kernels, Pipeline, Stage};
use belfry_toolkit::Toolkit;

use crate::{Compilation, Failed, Options, Times};

const HOST_OBJECT: &str = "chpl__module.o";
const FATBIN_OBJECT: &str = "chpl__gpu.o";

/// LLVM recurses much less deeply than the front end, but may still outgrow the usual stack.
const KERNELS_STACK_SIZE: usize = 128 << 20;

/// A program's own object files.
pub(crate) struct Objects {
    pub host: Vec<u8>,
    /// Empty if there are no kernels for NVIDIA's GPUs.
    pub fatbin: Vec<u8>,
}

impl Compilation<'_> {
    /// Writes the executable `output`, and returns what the linker printed.
    pub fn build(&mut self, output: &Path) -> Result<String, Failed> {
        let module = self.front_end()?;
        self.check_is_not_a_source(output)?;
        let toolkit = self.choose_target(&module, true)?;
        let objects = self.back_end(module, toolkit.as_ref())?;
        self.link(&objects, output)
    }

    pub(crate) fn back_end(
        &mut self,
        module: Module,
        toolkit: Option<&Toolkit>,
    ) -> Result<Objects, Failed> {
        let pipeline = Pipeline::default().without_fatbin();
        self.run_passes(&module, &pipeline, ..=Stage::Nvvm, toolkit)?;
        let kernels = self
            .timed("translate kernels", |_| Kernels::take(&module, toolkit))
            .map_err(|error| self.fail_in_ir(error))?;
        let Some(kernels) = kernels else {
            return Ok(Objects { host: self.host_object(module, &pipeline)?, fatbin: Vec::new() });
        };
        belfry_passes::declare_fatbin(&module);
        let (host, fatbin) = self.beside(kernels, |this| this.host_object(module, &pipeline))?;
        Ok(Objects { host, fatbin: self.fatbin_object(&fatbin)? })
    }

    /// Does `work` while `kernels` become a fatbin, and returns both results.
    fn beside<T>(
        &mut self,
        kernels: Kernels,
        work: impl FnOnce(&mut Self) -> Result<T, Failed>,
    ) -> Result<(T, Vec<u8>), Failed> {
        let (mut byproducts, mut times) = (self.no_byproducts(), Times::new());
        let (result, fatbin) = thread::scope(|scope| {
            let thread = thread::Builder::new()
                .stack_size(KERNELS_STACK_SIZE)
                .spawn_scoped(scope, || build_fatbin(kernels, &mut byproducts, &mut times))
                .map_err(|error| self.fail(format!("cannot start a thread: {error}")))?;
            let result = work(self);
            let fatbin = self.timed("wait for build-fatbin", |_| thread.join());
            Ok((result, fatbin.unwrap_or_else(|panic| panic::resume_unwind(panic))))
        })?;
        self.concurrent_times = times;
        let fatbin = self.accept(fatbin, byproducts)?;
        Ok((result?, fatbin))
    }

    fn host_object(&mut self, module: Module, pipeline: &Pipeline) -> Result<Vec<u8>, Failed> {
        self.run_passes(&module, pipeline, Stage::Llvm.., None)?;
        let code = self
            .timed("optimise host code", move |_| HostCode::of(&module))
            .map_err(|error| self.fail(error))?;
        if self.options.save_folder.is_some() {
            self.save("chpl__module.ll", code.to_string().as_bytes())?;
        }
        let object = self
            .timed("generate host code", |_| code.into_object())
            .map_err(|error| self.fail(error))?;
        self.save(HOST_OBJECT, &object).map(|()| object)
    }

    fn fatbin_object(&mut self, fatbin: &[u8]) -> Result<Vec<u8>, Failed> {
        let embed = || belfry_emit::data_object(&belfry_passes::fatbin_module(fatbin));
        let object = self.timed("embed-fatbin", |_| embed()).map_err(|error| self.fail(error))?;
        self.save(FATBIN_OBJECT, &object).map(|()| object)
    }

    pub(crate) fn link(&mut self, objects: &Objects, output: &Path) -> Result<String, Failed> {
        let mut files = vec![(HOST_OBJECT, &objects.host[..]), (FATBIN_OBJECT, &objects.fatbin)];
        files.retain(|(_, contents)| !contents.is_empty());
        let Options { link_arguments, debug, print_commands, .. } = self.options;
        let options = LinkOptions {
            product: self.product.clone(),
            arguments: [self.build_c_side()?, link_arguments.clone()].concat(),
            debug: *debug,
            print_commands: *print_commands,
        };
        self.timed("link", |_| belfry_emit::link(&files, output, &options))
            .map_err(|error| self.fail(error))
    }
}

fn build_fatbin(
    kernels: Kernels,
    byproducts: &mut Byproducts,
    times: &mut Times,
) -> Result<Vec<u8>, Diagnostic> {
    let start = Instant::now();
    let ptx = kernels.into_ptx(byproducts)?;
    times.push(("build-fatbin: LLVM", start.elapsed()));
    let start = Instant::now();
    let fatbin = ptx.into_fatbin(byproducts)?;
    times.push(("build-fatbin: ptxas", start.elapsed()));
    Ok(fatbin)
}
