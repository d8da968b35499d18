//! The flags and variables of `chpl`'s manual page that have no counterpart of the same name here.

use std::env;
use std::ffi::OsString;

use crate::terminal::tell;

/// They tune `chpl`'s own optimisations, checks and generated C, and cannot change what a correct program does.
const IDLE: &str = "
    array-view-elision auto-aggregation auto-local-access baseline cache-remote const-arg-checks copy-propagation
    cpp-lines dead-code-elimination debug-safe-optimizations-only devel div-by-zero-checks dynamic-auto-local-access
    dyno explain-verbose fast-followers formal-domain-checks gpu-specialization ignore-local-classes
    infer-local-fields inline inline-iterators live-analysis llvm llvm-wide-opt local local-checks
    loop-invariant-code-motion munge-user-idents offset-auto-local-access optimize-forall-unordered-ops
    optimize-loop-iterators optimize-on-clauses optimize-range-iteration overload-sets-checks override-checking
    print-all-candidates print-callstack-on-error privatization remote-serialization remote-value-forwarding
    remove-copy-calls scalar-replacement specialize stack-checks task-tracking tuple-copy-opt vectorize
    warn-unknown-attribute-toolname warn-unstable";

/// The same, and those that choose among `chpl`'s own runtimes and tools.
const IDLE_WITH_VALUE: &str = "
    atomics aux-filesys comm comm-substrate gasnet-segment gmp home hwloc inline-iterators-yield-limit
    instantiate-max launcher lib-pic llvm-remarks llvm-remarks-function locale-model make max-c-ident-len mem mllvm
    network-atomics optimize-on-clause-limit re2 scalar-replace-limit target-compiler target-mem target-platform
    tasks timers tuple-copy-limit using-attribute-toolname";

/// Ours already do what these ask with `no-` in front, or without it. A check that stays costs only time.
const AS_IT_IS: &str = "
    codegen no-cast-checks no-debug no-debug-symbols no-detailed-errors no-nil-checks no-print-commands
    no-print-module-files no-print-passes no-print-search-dirs";

/// The program is the same without them, so they do not stop its build.
const MISSING_WARNINGS: &str = "
    warn-float-to-float warn-implicit-numeric-conversions warn-int-to-uint warn-integral-to-float
    warn-integral-to-integral warn-param-implicit-numeric-conversions warn-potential-races
    warn-small-integral-to-float";

const MISSING: &str = "
    count-tokens explain-call explain-instantiation print-callgraph print-chpl-home print-chpl-settings
    print-code-size
    print-unused-functions";

/// Variables that stand for a flag, or with a value that starts with `n`, `f` or `0`, for its opposite.
const SWITCHES: [(&str, &str); 7] = [
    ("CHPL_FAST", "fast"),
    ("CHPL_CHECKS", "checks"),
    ("CHPL_DEBUG", "debug"),
    ("CHPL_IEEE_FLOAT", "ieee-float"),
    ("CHPL_OPTIMIZE", "optimize"),
    ("CHPL_PERMIT_UNHANDLED_MODULE_ERRORS", "permit-unhandled-module-errors"),
    ("CHPL_WARNINGS", "warnings"),
];

const VALUES: [(&str, &str); 6] = [
    ("CHPL_CC_FLAGS", "ccflags"),
    ("CHPL_INCLUDE_PATH", "hdr-search-path"),
    ("CHPL_LD_FLAGS", "ldflags"),
    ("CHPL_LIB_NAME", "lib-linkage"),
    ("CHPL_LIB_PATH", "lib-search-path"),
    ("CHPL_SAVEC_DIR", "savec"),
];

/// The flags that the environment stands for. They go before those that are given, which so win.
pub fn from_environment() -> impl Iterator<Item = OsString> {
    let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let switches = SWITCHES.into_iter().filter_map(move |(name, flag)| {
        match set(name)?.starts_with(['n', 'N', 'f', 'F', '0']) {
            true => (flag != "fast").then(|| format!("--no-{flag}")),
            false => Some(format!("--{flag}")),
        }
    });
    let values =
        VALUES.into_iter().filter_map(move |(name, flag)| Some(format!("--{flag}={}", set(name)?)));
    switches.chain(values).map(OsString::from)
}

/// `arguments` without the flags that are accepted only because `chpl` has them.
pub fn meaningful(arguments: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>, String> {
    let lists = |list: &str, name: &str| list.split_ascii_whitespace().any(|it| it == name);
    let (mut arguments, mut kept) = (arguments.into_iter(), Vec::new());
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument.to_str().and_then(|it| it.strip_prefix("--")) else {
            kept.push(argument);
            continue;
        };
        let (name, value) =
            flag.split_once('=').map_or((flag, None), |(name, it)| (name, Some(it)));
        let mut value =
            || value.map(OsString::from).or_else(|| arguments.next()).unwrap_or_default();
        let positive = name.strip_prefix("no-").unwrap_or(name);
        match name {
            "" => kept.extend([argument.clone()].into_iter().chain(&mut arguments)),
            "help-env" | "help-settings" => kept.push("--help".into()),
            "copyright" | "license" => kept.push("--version".into()),
            "target-arch" => match value() {
                target if target == "x86_64" => {}
                target => {
                    return Err(format!("not supported yet: building for {}", target.display()));
                }
            },
            _ if lists(IDLE_WITH_VALUE, name) => _ = value(),
            _ if lists(MISSING, name) => return Err(format!("not supported yet: --{name}")),
            _ if lists(MISSING_WARNINGS, name) => {
                tell(&format!("warning: not supported yet: --{name}\n"))
            }
            _ if [IDLE, MISSING, MISSING_WARNINGS].iter().any(|it| lists(it, positive)) => {}
            _ if lists(AS_IT_IS, name) => {}
            _ => kept.push(argument),
        }
    }
    Ok(kept)
}
