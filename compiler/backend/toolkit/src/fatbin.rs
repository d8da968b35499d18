//! Packing cubins and PTX into a fatbin. The format is undocumented, so NVIDIA's code writes it.
//!
//! Nothing is compressed: an older driver cannot read what a newer packer compresses, and it is
//! for such a driver that the PTX is there.

mod library;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Architecture, CodeOptions, DebugInfo, Error, Scratch, Toolkit, tool};

/// One entry of a fatbin.
#[derive(Clone, Copy, Debug)]
pub enum Image<'a> {
    Cubin(Architecture, &'a [u8]),
    /// The architecture is that of the text's `.target`.
    Ptx(Architecture, &'a str),
}

/// What a toolkit packs fatbins with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packer {
    /// `libnvfatbin`, which works in memory.
    Library(PathBuf),
    /// `fatbinary`, for toolkits without the library.
    Program(PathBuf),
}

impl Toolkit {
    /// The bytes of a fatbin that holds `images`. It records `options` for the driver, which
    /// compiles the PTX when no cubin suits the card.
    pub fn pack(&self, images: &[Image], options: &CodeOptions) -> Result<Vec<u8>, Error> {
        match self.packer() {
            Packer::Library(path) => library::pack(path, images, options),
            Packer::Program(path) => pack_with_program(path, images, options, self.print_commands),
        }
    }
}

impl Packer {
    pub fn path(&self) -> &Path {
        let (Self::Library(path) | Self::Program(path)) = self;
        path
    }
}

/// The flags that both packers take.
fn packer_flags(options: &CodeOptions) -> &'static [&'static str] {
    match options.debug_info {
        DebugInfo::Full => &["-64", "-compress=false", "-g"],
        DebugInfo::None | DebugInfo::Lines => &["-64", "-compress=false"],
    }
}

fn pack_with_program(
    fatbinary: &Path,
    images: &[Image],
    options: &CodeOptions,
    echo: bool,
) -> Result<Vec<u8>, Error> {
    const OUTPUT: &str = "kernels.fatbin";
    let folder = Scratch::new()?;
    let mut command = Command::new(fatbinary);
    command.current_dir(folder.path()).args(["--create", OUTPUT]).args(packer_flags(options));
    let driver_flags = options.flags().join(" ");
    if !driver_flags.is_empty() {
        command.arg(format!("--cmdline={driver_flags}"));
    }
    for image in images {
        let (kind, architecture, bytes) = match *image {
            Image::Cubin(architecture, bytes) => ("elf", architecture, bytes),
            Image::Ptx(architecture, text) => ("ptx", architecture, text.as_bytes()),
        };
        let file = format!("{architecture}.{kind}");
        fs::write(folder.path().join(&file), bytes)?;
        command.arg(format!("--image3=kind={kind},sm={},file={file}", architecture.short_name()));
    }
    tool::run(&mut command, echo)?;
    Ok(fs::read(folder.path().join(OUTPUT))?)
}
