//! The program's own C functions in its kernels. A CUDA compiler has made PTX of them, which joins ours.

use belfry_dialects::ops::{Call, Function};
use belfry_dialects::{Builder, Diagnostic, Module, Operation, SymbolTable};

use crate::Outcome;

/// Without that PTX, a call is an error: at once, unless the program may be meant for the emulated GPU.
pub fn refuse_calls_without_code(kernels: Operation, module: &Module) -> Outcome {
    let symbols = SymbolTable::of(kernels.regions().next().expect("it has a body").entry());
    for call in kernels.find_all::<Call>().into_iter().filter(|_| module.device_code().is_none()) {
        let Some(callee) = symbols.find::<Function>(call.callee()).filter(|it| it.is_on_device())
        else {
            continue;
        };
        let message = format!(
            "a kernel that calls '{}' must be compiled where there is nvcc; put that on the PATH, \
             or set CHPL_CUDA_PATH to a CUDA toolkit",
            callee.display_name()
        );
        if !module.target().emulated {
            return Err(Diagnostic::at(call.location(), message));
        }
        let b = Builder::before(*call);
        b.check(b.bool(false), &message, &[]);
        call.erase();
    }
    Ok(())
}

/// One module of PTX that has both.
pub fn join(ours: &str, theirs: &str) -> String {
    let is_heading = |line: &&str| {
        [".version", ".target", ".address_size"].iter().any(|it| line.starts_with(it))
    };
    let theirs = Vec::from_iter(theirs.lines().filter(|line| !is_heading(line))).join("\n");
    // Each side has its own copy of what it takes from libdevice.
    let theirs = theirs.replace("__internal_", "__c_internal_").replace("__cudart_", "__c_cudart_");
    ours.replace(".extern .func chpl_c_link", ".visible .func chpl_c_link") + &theirs + "\n"
}
