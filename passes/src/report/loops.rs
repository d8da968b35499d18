//! Which of the user's parallel loops can run on a GPU, why the others cannot, and how each is
//! optimised.

use belfry_dialects::ops::{Forall, Obstacle};
use belfry_dialects::{Location, Module, Optimization, Target};
use indexmap::IndexSet;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use super::explain::{is_users, reason, remedy, user_location};
use super::remarks::{Remark, Remarks};

/// The others speak only of loops that have what they look for.
const ALWAYS_REPORTED: [Optimization; 3] =
    [Optimization::FuseLoops, Optimization::TileLoops, Optimization::CoarsenThreads];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// [`Report::VERSION`], when the report was made.
    pub version: u32,
    /// By file and line. A line whose loops have different verdicts is here twice.
    pub loops: Vec<Loop>,
}

/// The loops of one line that share a verdict, in every instance of a generic procedure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    pub at: Place,
    pub eligible: bool,
    pub reasons: Vec<Reason>,
    /// Absent from version 1.
    #[serde(default)]
    pub optimizations: Vec<Decision>,
}

/// What one optimisation did to a loop, or why it did not.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Decision {
    /// As `--disable` takes it.
    pub name: String,
    pub applied: bool,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reason {
    /// Such as `recursion`. Unlike the sentences, these change only with the version.
    pub kind: String,
    /// The procedure or variable at fault.
    pub name: Option<String>,
    pub at: Place,
    pub message: String,
    pub remedy: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl Report {
    pub const VERSION: u32 = 2;

    /// `module` has been through `mark-gpu-eligibility`, and not yet through `gpu-outline`.
    pub fn of(module: &Module) -> Self {
        let mut loops = module.operation().find_all::<Forall>();
        loops.retain(|&forall| is_users(forall));
        let key = |forall: &Forall| (Place::of(forall.location()), forall.is_eligible());
        loops.sort_by_cached_key(key);
        let merge = |same: &[Forall]| {
            let obstacles = same.iter().flat_map(|forall| forall.obstacles().unwrap_or_default());
            let reasons: IndexSet<_> = obstacles.map(|obstacle| Reason::of(&obstacle)).collect();
            let (at, eligible) = key(&same[0]);
            Loop { at, eligible, reasons: reasons.into_iter().collect(), optimizations: Vec::new() }
        };
        let loops = loops.chunk_by(|a, b| key(a) == key(b)).map(merge).collect();
        Self { version: Self::VERSION, loops }
    }

    /// `remarks` are those of a pipeline that has made the kernels for `target`.
    pub fn add_remarks(&mut self, remarks: &Remarks, target: &Target) {
        for entry in self.loops.iter_mut().filter(|entry| entry.eligible) {
            let is_here = |it: &&Remark| it.at.line == entry.at.line && it.at.file == entry.at.file;
            let here: Vec<_> = remarks.0.iter().filter(is_here).collect();
            let is_silent = |it: &_| here.iter().all(|remark| remark.optimization != *it);
            let silent = ALWAYS_REPORTED.into_iter().filter(is_silent);
            let decisions = here.iter().copied().map(Decision::of);
            let decisions: IndexSet<_> =
                decisions.chain(silent.map(|it| Decision::not_tried(it, target))).collect();
            entry.optimizations = decisions.into_iter().collect();
        }
    }

    /// What `chpl --report-gpu` prints, and `with_reasons` an indented line for each reason and
    /// each optimisation.
    pub fn to_text(&self, with_reasons: bool) -> String {
        let section = |title: &str, eligible| {
            let mut text = format!("{title}\n{}\n", "-".repeat(title.len()));
            for entry in self.loops.iter().filter(|entry| entry.eligible == eligible) {
                text += &format!("{}\n", entry.at);
                for Reason { at, message, remedy, .. } in
                    entry.reasons.iter().filter(|_| with_reasons)
                {
                    text += &format!("  {at}: {message}; {remedy}\n");
                }
                for decision in entry.optimizations.iter().filter(|_| with_reasons) {
                    text += &format!("  {decision}\n");
                }
            }
            text
        };
        [section("GPU INELIGIBLE LOOPS:", false), section("GPU ELIGIBLE LOOPS:", true)].join("\n")
    }

    pub fn to_ron(&self) -> String {
        let text = ron::ser::to_string_pretty(self, PrettyConfig::new().struct_names(true));
        text.expect("a report is plain data") + "\n"
    }

    /// Reads what [`Report::to_ron`] wrote.
    pub fn from_ron(text: &str) -> Result<Self, String> {
        let report: Self = ron::from_str(text).map_err(|error| error.to_string())?;
        match report.version {
            1..=Self::VERSION => Ok(Self { version: Self::VERSION, ..report }),
            other => Err(format!("the report has version {other}, not {}", Self::VERSION)),
        }
    }
}

impl Reason {
    fn of(obstacle: &Obstacle) -> Self {
        Self {
            kind: obstacle.kind.name().into(),
            name: obstacle.name.map(Into::into),
            at: Place::of(user_location(obstacle)),
            message: reason(obstacle),
            remedy: remedy(obstacle).into(),
        }
    }
}

impl Decision {
    pub fn of(remark: &Remark) -> Self {
        let Remark { optimization, applied, message, .. } = remark;
        Self { name: optimization.name().into(), applied: *applied, message: message.clone() }
    }

    fn not_tried(optimization: Optimization, target: &Target) -> Self {
        let message = if target.is_for_debugging() {
            "-g without --fast turns it off"
        } else if !target.allows(optimization) {
            "--disable turns it off"
        } else {
            "it has no kernel of its own"
        };
        Self { name: optimization.name().into(), applied: false, message: message.into() }
    }
}

impl std::fmt::Display for Decision {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let negation = if self.applied { "" } else { "no " };
        write!(formatter, "{negation}{}: {}", self.name, self.message)
    }
}

impl Place {
    fn of(location: Location) -> Self {
        let (file, line) = location.site().map_or(("", 0), |site| (site.file, site.line));
        Self { file: file.into(), line }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    /// Out of order, with two instances of line 9, an initialiser and a loop of the library.
    const PROGRAM: &str = r#"
        func.func private @f() {
          func.call @f() : () -> ()
          return
        } loc("a.chpl":1:1)
        func.func @main(%n: i64) {
          par.forall (%n) { ^body(%p: i64): par.yield } loc("b.chpl":2:1)
          par.forall (%n) { ^body(%p: i64): par.yield } loc("a.chpl":10:1)
          par.forall (%n) { ^body(%p: i64): par.yield } loc("a.chpl":9:1)
          par.forall (%n) { ^body(%p: i64): par.yield } loc("a.chpl":9:1)
          par.forall (%n) { ^body(%p: i64): par.yield } loc("$BELFRY/A.chpl":1:1)
          par.forall (%n) attributes {kind = "initializer"} {
            ^body(%p: i64): par.yield
          } loc("a.chpl":3:1)
          par.forall (%n) {
            ^body(%p: i64): func.call @f() : () -> ()
            par.yield
          } loc("a.chpl":5:1)
          return
        }"#;

    /// As a user may have stored it.
    const STORED: &str = r#"Report(
        version: 1,
        loops: [
            Loop(at: Place(file: "a.chpl", line: 5), eligible: false, reasons: [Reason(
                kind: "recursion",
                name: Some("f"),
                at: Place(file: "a.chpl", line: 1),
                message: "it calls 'f', which is recursive",
                remedy: "use a loop instead, or compile with --gpu-recursion",
            )]),
            Loop(at: Place(file: "a.chpl", line: 9), eligible: true, reasons: []),
            Loop(at: Place(file: "a.chpl", line: 10), eligible: true, reasons: []),
            Loop(at: Place(file: "b.chpl", line: 2), eligible: true, reasons: []),
        ],
    )"#;

    fn report() -> Report {
        let module = Module::parse(PROGRAM, "test.mlir").unwrap();
        crate::prepare::mark_gpu_eligibility::run(&module);
        Report::of(&module)
    }

    #[test]
    fn the_text_lists_each_of_the_users_lines_once_and_in_order() {
        let head = "GPU INELIGIBLE LOOPS:\n---------------------\na.chpl:5\n";
        let tail = "\nGPU ELIGIBLE LOOPS:\n-------------------\na.chpl:9\na.chpl:10\nb.chpl:2\n";
        let why = "  a.chpl:1: it calls 'f', which is recursive; \
                   use a loop instead, or compile with --gpu-recursion\n";
        assert_eq!(report().to_text(false), [head, tail].concat());
        assert_eq!(report().to_text(true), [head, why, tail].concat());
    }

    #[test]
    fn the_data_reads_back() {
        assert_eq!(Report::from_ron(&report().to_ron()), Ok(report()));
        assert_eq!(Report::from_ron(STORED), Ok(report()));
    }

    #[test]
    fn another_version_is_refused() {
        let refusal = Report::from_ron("Report(version: 3, loops: [])");
        assert_eq!(refusal, Err("the report has version 3, not 2".into()));
    }
}
