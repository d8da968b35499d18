//! `build-fatbin`: compiles the `gpu.module`, and replaces it by the module's `par.fatbin`.
//!
//! LLVM runs once, for the lowest architecture. `ptxas` assembles that PTX for each architecture,
//! and the fatbin holds the cubins and the PTX, which the driver can compile for any later card.
//! An architecture that this `ptxas` lacks gets no cubin, and a warning says so.

use std::{fs, thread};

use belfry_dialects::ops::GpuModule;
use belfry_dialects::{Diagnostic, Module, Note, Optimization, Target};
use belfry_llvm::{Effort, Machine};
use belfry_toolkit::{
    Architecture, CodeOptions, DebugInfo, Error, Image, PTX_FILE, PtxVersion, Toolkit, cubin_file,
};

use super::device_code;
use crate::Outcome;
use crate::report::byproducts::Byproducts;

/// The first version with `activemask`.
const LOWEST_PTX: PtxVersion = PtxVersion::new(6, 2);
/// The first version whose sections may hold negative numbers and differences of labels.
const LOWEST_PTX_WITH_DWARF: PtxVersion = PtxVersion::new(7, 5);
/// The last version that LLVM 22 can write.
const HIGHEST_PTX: PtxVersion = PtxVersion::new(9, 0);

pub fn run(module: &Module, toolkit: Option<&Toolkit>, byproducts: &mut Byproducts) -> Outcome {
    if let Some(kernels) = Kernels::take(module, toolkit)? {
        module.set_fatbin(Some(&kernels.into_ptx(byproducts)?.into_fatbin(byproducts)?));
    }
    Ok(())
}

/// The kernels as LLVM IR. They no longer need MLIR, so another thread may finish the pass.
pub struct Kernels {
    code: belfry_llvm::Module,
    plan: Plan,
    toolkit: Toolkit,
}

/// The kernels as PTX.
pub struct Ptx {
    text: String,
    plan: Plan,
    toolkit: Toolkit,
}

impl Kernels {
    /// Removes them from a module that has been through `convert-gpu-to-nvvm`, if it has any.
    pub fn take(module: &Module, toolkit: Option<&Toolkit>) -> Outcome<Option<Self>> {
        let Some(kernels) = module.top_level::<GpuModule>().pop() else { return Ok(None) };
        let toolkit = given_or_found(toolkit)?;
        let plan = Plan::of(module, Some(&toolkit))?;
        let code = translate(kernels, &plan)?;
        kernels.erase();
        Ok(Some(Self { code, plan, toolkit }))
    }

    pub fn into_ptx(self, byproducts: &mut Byproducts) -> Outcome<Ptx> {
        let Self { code, plan, toolkit } = self;
        optimize(&code, &plan, Some(&toolkit))?;
        byproducts.keep("chpl__gpu.ll", || code.to_string());
        let text = plan.text_of(code)?;
        byproducts.keep(PTX_FILE, || text.clone());
        Ok(Ptx { text, plan, toolkit })
    }
}

impl Ptx {
    pub fn into_fatbin(self, byproducts: &mut Byproducts) -> Outcome<Vec<u8>> {
        let Self { text, plan, toolkit } = self;
        let cubins = assemble(&text, &plan, &toolkit, byproducts)?;
        let mut images: Vec<_> =
            cubins.iter().map(|(target, cubin)| Image::Cubin(*target, cubin)).collect();
        images.push(Image::Ptx(plan.ptx_architecture, &text));
        let fatbin = toolkit.pack(&images, &plan.options).map_err(Diagnostic::unlocated)?;
        byproducts.keep("chpl__gpu.fatbin", || fatbin.clone());
        Ok(fatbin)
    }
}

/// The PTX of a module that has been through `convert-gpu-to-nvvm`; empty if it has no kernels.
/// A toolkit is needed only if they call libdevice, and is looked for if none is given.
pub fn ptx(module: &Module, toolkit: Option<&Toolkit>) -> Outcome<String> {
    let Some(kernels) = module.top_level::<GpuModule>().pop() else { return Ok(String::new()) };
    let plan = Plan::of(module, toolkit)?;
    let code = translate(kernels, &plan)?;
    optimize(&code, &plan, toolkit)?;
    plan.text_of(code)
}

/// The architecture whose instructions the kernels may use.
pub fn ptx_architecture(target: &Target, toolkit: Option<&Toolkit>) -> Outcome<Architecture> {
    Ok(Plan::new(target, toolkit)?.ptx_architecture)
}

/// What to generate for a target.
struct Plan {
    /// Lowest first.
    cubin_architectures: Vec<Architecture>,
    ptx_architecture: Architecture,
    ptx_version: PtxVersion,
    effort: Effort,
    pools_constants: bool,
    options: CodeOptions,
    device_code: Option<&'static str>,
}

impl Plan {
    fn of(module: &Module, toolkit: Option<&Toolkit>) -> Outcome<Self> {
        let mut plan =
            Self { device_code: module.device_code(), ..Self::new(&module.target(), toolkit)? };
        // A CUDA compiler uses whatever its version has.
        if let Some(toolkit) = toolkit.filter(|_| plan.device_code.is_some()) {
            plan.ptx_version = highest_version(toolkit, plan.ptx_version)?;
        }
        Ok(plan)
    }

    fn text_of(&self, code: belfry_llvm::Module) -> Outcome<String> {
        let ours = code.into_assembly().map_err(Diagnostic::unlocated)?;
        Ok(self.device_code.into_iter().fold(ours, |ours, theirs| device_code::join(&ours, theirs)))
    }

    /// Given a toolkit, the PTX is one that its `ptxas` reads.
    fn new(target: &Target, toolkit: Option<&Toolkit>) -> Outcome<Self> {
        let mut architectures = parse_architectures(&target.gpu_architectures)?;
        architectures.sort();
        architectures.dedup();
        let also_served = parse_architectures(target.ptx_architecture.as_slice())?;
        let lowest = also_served.into_iter().fold(architectures[0], Ord::min);

        let (debug_info, needed) = match (target.debug, target.fast) {
            (false, _) => (DebugInfo::None, LOWEST_PTX),
            (true, true) => (DebugInfo::Lines, LOWEST_PTX),
            (true, false) => (DebugInfo::Full, LOWEST_PTX_WITH_DWARF),
        };
        let highest =
            toolkit.map_or(Ok(HIGHEST_PTX), |toolkit| highest_version(toolkit, needed))?;
        let suits = |it: &Architecture| {
            (it.is_portable() || architectures == [*it])
                && *it <= lowest
                && it.lowest_ptx_version() <= highest
        };
        let ptx_architecture = Architecture::all().rfind(suits).expect("the first one suits all");
        let max_registers = target.gpu_max_registers.and_then(|count| count.try_into().ok());
        Ok(Self {
            cubin_architectures: architectures,
            ptx_architecture,
            ptx_version: ptx_architecture.lowest_ptx_version().max(needed),
            effort: if target.is_for_debugging() { Effort::None } else { Effort::Full },
            pools_constants: target.allows(Optimization::PoolConstants),
            options: CodeOptions { debug_info, max_registers },
            device_code: None,
        })
    }
}

fn parse_architectures(names: &[String]) -> Outcome<Vec<Architecture>> {
    names.iter().map(|name| name.parse().map_err(Diagnostic::unlocated)).collect()
}

/// The last version that both LLVM and `toolkit` know, which must reach `needed`.
fn highest_version(toolkit: &Toolkit, needed: PtxVersion) -> Outcome<PtxVersion> {
    let highest = toolkit.highest_ptx_version().map_err(Diagnostic::unlocated)?;
    if highest < needed {
        return Err(Diagnostic::unlocated(format!(
            "these kernels need PTX {needed}, but {} reads only up to {highest}; \
             use a newer CUDA toolkit, or the one that 'belfry setup' installs",
            toolkit.ptxas().display()
        )));
    }
    Ok(highest.min(HIGHEST_PTX))
}

fn translate(kernels: GpuModule, plan: &Plan) -> Outcome<belfry_llvm::Module> {
    let PtxVersion { major, minor } = plan.ptx_version;
    Machine::nvidia(&plan.ptx_architecture.to_string(), (major, minor), plan.effort)
        .and_then(|machine| belfry_llvm::Module::translate(*kernels, machine))
        .map_err(Diagnostic::unlocated)
}

fn optimize(code: &belfry_llvm::Module, plan: &Plan, toolkit: Option<&Toolkit>) -> Outcome {
    if code.needs("__nv_") {
        let path = given_or_found(toolkit)?.libdevice().to_owned();
        let cannot_read =
            |error| Diagnostic::unlocated(format!("cannot read {}: {error}", path.display()));
        let bitcode = fs::read(&path).map_err(cannot_read)?;
        code.link_library(&bitcode).map_err(Diagnostic::unlocated)?;
    }
    code.optimize().map_err(Diagnostic::unlocated)?;
    if plan.pools_constants {
        code.pool_constants();
    }
    Ok(())
}

/// A cubin for each architecture that `ptxas` has.
fn assemble(
    ptx: &str,
    plan: &Plan,
    toolkit: &Toolkit,
    byproducts: &mut Byproducts,
) -> Outcome<Vec<(Architecture, Vec<u8>)>> {
    let outcomes: Vec<_> = thread::scope(|scope| {
        let start = |&target| scope.spawn(move || toolkit.assemble(ptx, target, &plan.options));
        let runs: Vec<_> = plan.cubin_architectures.iter().map(start).collect();
        runs.into_iter().map(|run| run.join().expect("assembling does not panic")).collect()
    });
    let mut cubins = Vec::new();
    for (&architecture, outcome) in plan.cubin_architectures.iter().zip(outcomes) {
        match outcome {
            Ok(cubin) => {
                byproducts.keep(&cubin_file(architecture), || cubin.clone());
                cubins.push((architecture, cubin));
            }
            Err(lack @ Error::UnsupportedArchitecture { .. }) => byproducts.warnings.push(format!(
                "{lack}; the program holds only PTX for it, which the driver will compile"
            )),
            Err(error) => return Err(assembly_failure(error)),
        }
    }
    Ok(cubins)
}

fn assembly_failure(error: Error) -> Diagnostic {
    let mut failure = Diagnostic::unlocated(&error);
    if matches!(error, Error::Failed { .. }) {
        let message = "to reproduce this, compile with '--savec DIR' and run that command in DIR";
        failure.notes.push(Note { message: message.into(), position: None });
    }
    failure
}

fn given_or_found(toolkit: Option<&Toolkit>) -> Outcome<Toolkit> {
    toolkit.cloned().map_or_else(Toolkit::find, Ok).map_err(Diagnostic::unlocated)
}
