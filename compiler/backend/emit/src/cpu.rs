//! The host CPUs that can be targeted, and the check that an executable is on a new enough one.

use belfry_llvm::Machine;

use crate::Error;

/// LLVM's names, by the level of x86-64 that they reach. LLVM aborts on a name it does not know.
#[cfg(target_arch = "x86_64")]
const LEVELS: &[&str] = &[
    "x86-64 core2 penryn k8 amdfam10",
    "x86-64-v2 nehalem westmere sandybridge ivybridge silvermont goldmont tremont bdver1 bdver2",
    "x86-64-v3 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake lunarlake \
     sierraforest znver1 znver2 znver3",
    "x86-64-v4 skylake-avx512 cascadelake cooperlake icelake-client icelake-server tigerlake \
     rocketlake sapphirerapids emeraldrapids graniterapids znver4 znver5",
];
#[cfg(not(target_arch = "x86_64"))]
const LEVELS: &[&str] = &["generic neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2"];

/// What each level above the first adds: a feature that stands for it in LLVM's terms, and bits of
/// `cpuid` leaf 1 (ECX), leaf 7 (EBX) and leaf 0x80000001 (ECX).
const ADDITIONS: [(&str, [u32; 3]); 3] = [
    // SSE3, SSSE3, CMPXCHG16B, SSE4.1, SSE4.2, POPCNT; LAHF.
    ("+sse4.2", [0x0098_2201, 0, 0x1]),
    // FMA, MOVBE, OSXSAVE, AVX, F16C; BMI1, AVX2, BMI2; LZCNT.
    ("+avx2", [0x3840_1000, 0x128, 0x20]),
    // AVX-512 F, DQ, CD, BW and VL.
    ("+avx512vl", [0, 0xd003_0000, 0]),
];

pub fn known_names() -> String {
    let names: Vec<_> = LEVELS.iter().flat_map(|names| names.split(' ')).collect();
    format!("native, {}", names.join(", "))
}

/// LLVM IR that stops the program before `main`, with a message, on a CPU below the level of `cpu`.
/// `None` if every CPU will do.
pub fn start_up_check(cpu: &str) -> Result<Option<String>, Error> {
    let additions = &ADDITIONS[..level(cpu)?];
    let mask = |leaf: usize| additions.iter().fold(0, |all, (_, bits)| all | bits[leaf]) as i32;
    let message = format!(
        "error: this program was built for a newer processor ({cpu}) than this one; \
         rebuild it with --target-cpu=x86-64, or on this machine with --target-cpu=native"
    );
    Ok((!additions.is_empty()).then(|| {
        format!(
            include_str!("check_cpu.ll"),
            message = message,
            length = message.len() + 1,
            basic = mask(0),
            structured = mask(1),
            extended = mask(2),
        )
    }))
}

/// How many levels above the first `cpu` is.
fn level(cpu: &str) -> Result<usize, Error> {
    if cpu == "native" {
        let features = Machine::native_features();
        let has = |feature| features.split(',').any(|present| present == feature);
        return Ok(ADDITIONS.iter().take_while(|(feature, _)| has(*feature)).count());
    }
    let lists = |names: &&str| names.split(' ').any(|name| name == cpu);
    LEVELS.iter().position(lists).ok_or_else(|| Error::UnknownCpu(cpu.to_owned()))
}
