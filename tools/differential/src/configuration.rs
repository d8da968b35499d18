//! How each seed is compiled and run. It depends on nothing else, so a failure can be repeated.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

use crate::generate::Dialect;

/// How many consecutive seeds share a configuration, and an executable.
pub const PACK: u64 = 10;

/// What the user chooses.
#[derive(Clone, Copy)]
pub struct Machine {
    pub locales: u16,
    pub has_card: bool,
}

#[derive(Clone)]
pub struct Configuration {
    pub dialect: Dialect,
    pub has_checks: bool,
    /// The compiler's.
    pub flags: Vec<&'static str>,
    pub environment: Vec<(&'static str, String)>,
    pub locales: u16,
    pub processors: &'static [Processor],
}

/// Where an executable is told to run its loops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Processor {
    Gpu,
    Host,
}

/// Each takes loops that would otherwise go to a later choice of the scheduler.
const DISABLED: [&str; 5] = [
    "--disable=collapse-loops",
    "--disable=spread-reductions",
    "--disable=tile-products",
    "--disable=merge-launches",
    "--disable=hoist-checks",
];

impl Configuration {
    pub fn of(seed: u64, Machine { locales, has_card }: Machine) -> Self {
        let pack = seed / PACK;
        let mut rng = Rng::with_seed(!pack);
        let dialect = Dialect {
            is_distributed: locales > 1 || pack % 7 == 1,
            has_pointers: pack % 5 == 2,
            has_graphs: has_card,
        };
        // `--fast` takes twice as long to compile as `--no-checks`, and the passes see the same.
        let checks = [None, Some("--no-checks"), None, Some("--fast"), Some("--no-checks"), None]
            [pack as usize % 6];
        let mut flags = vec![if has_card { "--gpu=nvidia" } else { "--gpu=cpu" }];
        flags.extend(checks);
        flags.extend(["--ieee-float", "--no-ieee-float"].get(rng.usize(..12)));
        flags.extend(DISABLED.get(rng.usize(..10 * DISABLED.len())));
        let mut environment = vec![("CHPL_RT_NUM_THREADS_PER_LOCALE", rng.u8(1..=3).to_string())];
        if locales > 1 {
            environment.push(("UCX_TLS", "self,sm".into()));
        }
        if !has_card {
            flags.extend((rng.u8(..4) > 0).then_some("--gpu-arch=sm_80"));
            let cards = if dialect.is_distributed && locales == 1 { 2..=4 } else { 1..=2 };
            environment.push(("CHPL_GPU", "cpu".into()));
            environment.push(("CHPL_RT_NUM_GPUS_PER_LOCALE", rng.u8(cards).to_string()));
            environment.extend((rng.u8(..4) > 0).then(|| ("BELFRY_DEFER_LAUNCHES", "1".into())));
        }
        // The host's loops are optimised only with `--fast`.
        let processors: &[_] = match checks == Some("--fast") || locales > 1 || rng.u8(..5) == 0 {
            true => &[Processor::Gpu, Processor::Host],
            false => &[Processor::Gpu],
        };
        Self { dialect, has_checks: checks.is_none(), flags, environment, locales, processors }
    }

    /// The executable's.
    pub fn arguments(&self, processor: Processor) -> Vec<String> {
        let mut arguments = vec![format!("--onGpu={}", processor == Processor::Gpu)];
        if self.locales > 1 {
            arguments.extend(["-nl".into(), self.locales.to_string()]);
        }
        arguments
    }
}

/// As comments for a source file.
impl Display for Configuration {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "// Compile with: {}", self.flags.join(" "))?;
        let environment = self.environment.iter().map(|(name, value)| format!("{name}={value} "));
        let environment = String::from_iter(environment);
        self.processors.iter().try_for_each(|&it| {
            writeln!(f, "// Run as: {environment}./program {}", self.arguments(it).join(" "))
        })
    }
}
