//! `build-fatbin`: compiles the `gpu.module`, and replaces it by the module's `par.fatbin`.
//!
//! LLVM runs once, for the lowest architecture. `ptxas` assembles that PTX for each architecture,
//! and the fatbin holds the cubins and the PTX, which the driver can compile for any later card.
//! An architecture that this `ptxas` lacks gets no cubin.

use std::{fs, thread};

use belfry_dialects::ops::GpuModule;
use belfry_dialects::{Diagnostic, Module};
use belfry_llvm::{Effort, Machine};
use belfry_toolkit::{Architecture, CodeOptions, Error, Image, PtxVersion, Toolkit};

use crate::Outcome;

/// The first version with `shfl.sync`.
const LOWEST_PTX: PtxVersion = PtxVersion::new(6, 0);
/// The last version that LLVM 22 can write.
const HIGHEST_PTX: PtxVersion = PtxVersion::new(9, 0);

pub fn run(module: &Module, toolkit: Option<&Toolkit>) -> Outcome {
    let Some(kernels) = module.top_level::<GpuModule>().pop() else { return Ok(()) };
    let toolkit = given_or_found(toolkit)?;
    let architectures = architectures(module)?;
    let ptx = ptx(module, Some(&toolkit))?;
    let options = CodeOptions::default();

    let assemble = |architecture| match toolkit.assemble(&ptx, architecture, &options) {
        Err(Error::UnsupportedArchitecture { .. }) => None,
        outcome => Some(outcome.map(|cubin| (architecture, cubin))),
    };
    let cubins: Result<Vec<_>, _> = thread::scope(|scope| {
        let runs: Vec<_> =
            architectures.iter().map(|&it| scope.spawn(move || assemble(it))).collect();
        runs.into_iter().filter_map(|run| run.join().expect("assembling does not panic")).collect()
    });
    let cubins = cubins.map_err(Diagnostic::unlocated)?;

    let mut images: Vec<_> =
        cubins.iter().map(|(target, cubin)| Image::Cubin(*target, cubin)).collect();
    images.push(Image::Ptx(ptx_architecture(&architectures), &ptx));
    module.set_fatbin(Some(&toolkit.pack(&images, &options).map_err(Diagnostic::unlocated)?));
    kernels.erase();
    Ok(())
}

/// The PTX of a module that has been through `convert-gpu-to-nvvm`; empty if it has no kernels.
/// A toolkit is needed only if they call libdevice, and is looked for if none is given.
pub fn ptx(module: &Module, toolkit: Option<&Toolkit>) -> Outcome<String> {
    let Some(kernels) = module.top_level::<GpuModule>().pop() else { return Ok(String::new()) };
    let architecture = ptx_architecture(&architectures(module)?);
    let PtxVersion { major, minor } = architecture.lowest_ptx_version().max(LOWEST_PTX);
    let effort = if module.target().fast { Effort::Full } else { Effort::Light };
    let translated = Machine::nvidia(&architecture.to_string(), (major, minor), effort)
        .and_then(|machine| belfry_llvm::Module::translate(*kernels, machine))
        .map_err(Diagnostic::unlocated)?;
    if translated.needs("__nv_") {
        let path = given_or_found(toolkit)?.libdevice().to_owned();
        let cannot_read =
            |error| Diagnostic::unlocated(format!("cannot read {}: {error}", path.display()));
        let bitcode = fs::read(&path).map_err(cannot_read)?;
        translated.link_library(&bitcode).map_err(Diagnostic::unlocated)?;
    }
    translated.optimize().and_then(|()| translated.into_assembly()).map_err(Diagnostic::unlocated)
}

fn given_or_found(toolkit: Option<&Toolkit>) -> Outcome<Toolkit> {
    toolkit.cloned().map_or_else(Toolkit::find, Ok).map_err(Diagnostic::unlocated)
}

/// The target's architectures, lowest first. There is at least one.
fn architectures(module: &Module) -> Outcome<Vec<Architecture>> {
    let names = module.target().gpu_architectures;
    let parsed: Result<Vec<Architecture>, _> = names.iter().map(|name| name.parse()).collect();
    let mut architectures = parsed.map_err(Diagnostic::unlocated)?;
    architectures.sort();
    architectures.dedup();
    Ok(architectures)
}

/// The best target whose PTX all of `architectures` accept.
fn ptx_architecture(architectures: &[Architecture]) -> Architecture {
    let suits = |it: &Architecture| {
        it.is_portable() && *it <= architectures[0] && it.lowest_ptx_version() <= HIGHEST_PTX
    };
    Architecture::all().rfind(suits).expect("the lowest architecture is portable")
}
