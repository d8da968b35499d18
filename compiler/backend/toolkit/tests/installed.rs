//! Tests of NVIDIA's real pieces, which `make test` installs first.

use belfry_toolkit::{Architecture, CodeOptions, DebugInfo, Error, Image, PtxVersion, Toolkit};
use pretty_assertions::assert_eq;

fn toolkit() -> Toolkit {
    Toolkit::find().unwrap_or_else(|error| panic!("{error}"))
}

fn kernel(version: PtxVersion, architecture: Architecture) -> String {
    format!(
        ".version {version}\n.target {architecture}\n.address_size 64\n\
         .visible .entry kernel() {{ ret; }}\n"
    )
}

fn lowest_kernel(architecture: Architecture) -> String {
    kernel(architecture.lowest_ptx_version(), architecture)
}

fn contains(bytes: &[u8], part: impl AsRef<[u8]>) -> bool {
    bytes.windows(part.as_ref().len()).any(|window| window == part.as_ref())
}

#[test]
fn every_architecture_assembles_and_packs_at_its_lowest_version() {
    let (toolkit, options) = (toolkit(), CodeOptions::default());
    let highest = toolkit.highest_ptx_version().unwrap();
    let mut unsupported = Vec::new();
    for architecture in Architecture::all() {
        let ptx = lowest_kernel(architecture);
        match toolkit.assemble(&ptx, architecture, &options) {
            Ok(cubin) => {
                assert!(architecture.lowest_ptx_version() <= highest);
                let images = [Image::Cubin(architecture, &cubin), Image::Ptx(architecture, &ptx)];
                toolkit.pack(&images, &options).unwrap();
            }
            Err(Error::UnsupportedArchitecture { .. }) => unsupported.push(architecture),
            Err(error) => panic!("{error}"),
        }
    }
    // CUDA 12 lacks the newest architectures and CUDA 13 the oldest, but both have this one.
    assert!(!unsupported.is_empty() && !unsupported.contains(&Architecture::SM_90));
}

#[test]
fn the_highest_version_is_the_last_that_ptxas_reads() {
    let (toolkit, architecture) = (toolkit(), Architecture::SM_90);
    let reads = |version| {
        let ptx = kernel(version, architecture);
        toolkit.assemble(&ptx, architecture, &CodeOptions::default()).is_ok()
    };
    let highest @ PtxVersion { major, minor } = toolkit.highest_ptx_version().unwrap();
    let versions = [highest, PtxVersion::new(major, minor + 1), PtxVersion::new(major + 1, 0)];
    assert_eq!(versions.map(reads), [true, false, false]);
}

#[test]
fn a_failure_carries_the_message_of_ptxas() {
    let ptx = kernel(PtxVersion::new(7, 7), Architecture::SM_90);
    let error = toolkit().assemble(&ptx, Architecture::SM_90, &CodeOptions::default()).unwrap_err();
    let text = error.to_string();
    assert!(text.contains("ptxas --gpu-name=sm_90"), "{text}");
    assert!(text.contains("7.7 does not support .target sm_90"), "{text}");
}

#[test]
fn a_cubin_has_the_debug_information_that_was_asked_for() {
    let ptx = lowest_kernel(Architecture::SM_80);
    let lines_and_registers = |debug_info| {
        let options = CodeOptions { debug_info, ..CodeOptions::default() };
        let cubin = toolkit().assemble(&ptx, Architecture::SM_80, &options).unwrap();
        [".nv_debug_line_sass", ".nv_debug_info_reg_sass"].map(|section| contains(&cubin, section))
    };
    assert_eq!(lines_and_registers(DebugInfo::None), [false, false]);
    assert_eq!(lines_and_registers(DebugInfo::Lines), [true, false]);
    assert_eq!(lines_and_registers(DebugInfo::Full), [true, true]);
}

#[test]
fn a_fatbin_holds_its_images_and_the_options_for_the_driver() {
    let toolkit = toolkit();
    let options = CodeOptions { max_registers: Some(40), ..CodeOptions::default() };
    let ptx = lowest_kernel(Architecture::SM_70);
    let cubin = toolkit.assemble(&ptx, Architecture::SM_90, &options).unwrap();
    assert!(cubin.starts_with(b"\x7fELF"));
    let images = [Image::Cubin(Architecture::SM_90, &cubin), Image::Ptx(Architecture::SM_70, &ptx)];
    let fatbin = toolkit.pack(&images, &options).unwrap();
    assert_eq!(fatbin[..4], 0xBA55_ED50_u32.to_le_bytes());
    assert!(contains(&fatbin, &cubin));
    assert!(contains(&fatbin, ".target sm_70"));
    assert!(contains(&fatbin, "-maxrregcount=40"));
}

#[test]
fn an_image_under_the_wrong_architecture_is_refused() {
    let ptx = lowest_kernel(Architecture::SM_80);
    let (toolkit, options) = (toolkit(), CodeOptions::default());
    let cubin = toolkit.assemble(&ptx, Architecture::SM_80, &options).unwrap();
    let error = toolkit.pack(&[Image::Cubin(Architecture::SM_90, &cubin)], &options).unwrap_err();
    assert!(error.to_string().contains("sm_90") || error.to_string().contains("sm=90"), "{error}");
}
