//! Running a parallel loop where the task's locale says.

mod host;
mod kernel;
mod nested;
mod variables;

use crate::compiled::Arguments;
use crate::memory::Address;
use crate::task::{self, Locale};
use crate::{output, pointers};

/// One run of a parallel loop.
pub struct Launch<'a> {
    pub arguments: Arguments,
    pub extents: &'a [i64],
    /// False if the host must keep to one thread.
    pub is_parallel: bool,
    /// A reduction's identity, which becomes its total.
    pub result: Address,
}

impl Launch<'_> {
    pub fn run(&self) {
        if self.extents.iter().any(|&extent| extent <= 0) {
            return;
        }
        match task::locale() {
            Locale::Gpu(gpu) if self.can_run_on(gpu) => {
                pointers::around_kernel(|| kernel::run(self, gpu))
            }
            _ => host::run(self),
        }
    }

    /// If it cannot, warns once, or stops a program that asserts that it can.
    fn can_run_on(&self, gpu: usize) -> bool {
        let source = self.arguments.of;
        let advise = |reason: std::fmt::Arguments| {
            task::wait();
            output::advise(source.site(), format_args!("this loop runs on the CPU: {reason}"));
        };
        if source.kernel_name().is_none() {
            if let Some(reason) = source.reason().filter(|_| source.is_first_warning()) {
                advise(format_args!("{reason}"));
            }
            return false;
        }
        let Some(reason) = self.hindrance(gpu) else { return true };
        if source.asserts() {
            task::fail(source.site(), format_args!("assertOnGpu() failed: {reason}"));
        }
        if source.is_first_warning() {
            advise(format_args!("{reason}"));
        }
        false
    }

    /// Why the loop's kernel cannot run this time.
    fn hindrance(&self, gpu: usize) -> Option<String> {
        if let Some(name) = self.arguments.of.contended().filter(|_| task::has_siblings()) {
            return Some(format!("other tasks may be using the atomic variable '{name}' too"));
        }
        for (outer, _) in self.arguments.nested_arrays() {
            let mut homes = nested::inner_arrays(outer.header).map(|inner| inner.locale);
            if let Some(home) = homes.find(|&home| home != Locale::Gpu(gpu)) {
                let name = outer.name;
                return Some(format!(
                    "'{name}' holds an array that is on {home} and not on GPU {gpu}"
                ));
            }
        }
        let mut arrays = self.arguments.arrays();
        let array = arrays.find(|it| it.is_written && it.header.locale != Locale::Gpu(gpu))?;
        let (name, home) = (array.name, array.header.locale);
        Some(format!("it writes '{name}', which is on {home} and not on GPU {gpu}"))
    }
}
