//! Lists of passes, and running them.

use std::str::FromStr;
use std::time::{Duration, Instant};

use belfry_dialects::{Diagnostic, Module};
use belfry_toolkit::Toolkit;
use serde::Deserialize;

use super::table::Pass;
use crate::Outcome;
use crate::report::byproducts::Byproducts;

/// Passes in order, in stages after which the IR can be shown.
pub struct Pipeline(Vec<(Stage, &'static Pass)>);

/// What the module is once a stage has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Stage {
    /// Simplified `par`, with each loop's verdict.
    Par,
    /// Eligible loops are outlined, and every error in the program has been found.
    Outline,
    /// They have kernels in a `gpu.module`.
    Gpu,
    /// The kernels are in the `nvvm` dialect, ready for [`crate::ptx`].
    Nvvm,
    /// Only the `llvm` dialect is left, with the fatbin as a global.
    Llvm,
}

impl Stage {
    pub const ALL: [Self; 5] = [Self::Par, Self::Outline, Self::Gpu, Self::Nvvm, Self::Llvm];

    pub fn name(self) -> &'static str {
        match self {
            Self::Par => "par",
            Self::Outline => "outline",
            Self::Gpu => "gpu",
            Self::Nvvm => "nvvm",
            Self::Llvm => "llvm",
        }
    }
}

impl FromStr for Stage {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|stage| stage.name() == name).ok_or("there is no such stage")
    }
}

#[derive(Deserialize)]
#[serde(rename = "Pipeline", deny_unknown_fields)]
struct PipelineFile {
    version: u32,
    stages: Vec<StageEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StageEntry {
    stage: Stage,
    passes: Vec<String>,
}

impl Pipeline {
    const VERSION: u32 = 1;

    /// Reads a pipeline in the form of `pipelines/default.ron`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let file: PipelineFile = ron::from_str(text).map_err(|error| error.to_string())?;
        if file.version != Self::VERSION {
            return Err(format!("the version is {}, not {}", file.version, Self::VERSION));
        }
        let mut passes = Vec::new();
        for StageEntry { stage, passes: names } in file.stages {
            for name in names {
                let pass = Pass::named(&name).ok_or(format!("there is no pass named '{name}'"))?;
                passes.push((stage, pass));
            }
        }
        Ok(Self(passes))
    }

    /// For a caller that takes the [`crate::Kernels`] out, and makes the fatbin itself.
    pub fn without_fatbin(mut self) -> Self {
        self.0.retain(|(_, pass)| !matches!(pass.name, "build-fatbin" | "embed-fatbin"));
        self
    }

    /// The passes of one stage.
    pub fn stage(&self, stage: Stage) -> impl Iterator<Item = &'static Pass> {
        self.0.iter().filter(move |entry| entry.0 == stage).map(|entry| entry.1)
    }

    /// The passes from the start to the end of `last`.
    pub fn through(&self, last: Stage) -> impl Iterator<Item = &'static Pass> {
        self.0.iter().filter(move |entry| entry.0 <= last).map(|entry| entry.1)
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::parse(include_str!("../../pipelines/default.ron"))
            .expect("the default pipeline is valid")
    }
}

/// Runs passes, and records how long each took.
#[derive(Default)]
pub struct Runner<'a> {
    /// NVIDIA's pieces. Without one, a pass that needs them looks for them.
    pub toolkit: Option<&'a Toolkit>,
    /// Whether to verify the module after each pass.
    pub verify: bool,
    /// Whether to print the module to stderr after each pass.
    pub print_after_all: bool,
    pub times: Vec<(&'static str, Duration)>,
    pub byproducts: Byproducts,
}

impl Runner<'_> {
    /// Runs `passes` on a valid module, and stops at the first error.
    pub fn run(
        &mut self,
        module: &Module,
        passes: impl IntoIterator<Item = &'static Pass>,
    ) -> Outcome {
        for pass in passes {
            let start = Instant::now();
            pass.run(module, self.toolkit, &mut self.byproducts)?;
            self.times.push((pass.name, start.elapsed()));
            if self.print_after_all {
                eprintln!("// ----- after {} -----\n{}", pass.name, module.print(false));
            }
            if self.verify {
                module.verify().map_err(|error| Diagnostic {
                    message: format!("internal error: after '{}': {}", pass.name, error.message),
                    ..error
                })?;
            }
        }
        Ok(())
    }
}
