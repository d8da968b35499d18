//! The flags that ask for a library.

use std::path::{Path, PathBuf};

use belfry_driver::{Form, Library};
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Libraries")]
pub struct LibraryFlags {
    /// Write a library of the exported procedures and a header for C, which -o names
    #[arg(long)]
    library: bool,
    /// Make it libNAME.a
    #[arg(long = "static", overrides_with = "dynamic", conflicts_with = "library_python")]
    is_static: bool,
    /// Make it libNAME.so, as is usual
    #[arg(long, overrides_with = "is_static")]
    dynamic: bool,
    /// Write a module for Python instead, NAME.abi3.so, and its stub
    #[arg(long)]
    library_python: bool,
    /// The folder for either [default: lib]
    #[arg(long, value_name = "DIR")]
    library_dir: Option<PathBuf>,
    /// The name of the header, without .h
    #[arg(long, value_name = "NAME")]
    library_header: Option<String>,
    /// The name of the module
    #[arg(long, value_name = "NAME")]
    library_python_name: Option<String>,
    /// Take the module from the cache of `belfry run`, or put it there, as `belfry.load` does
    #[arg(long, hide = true, requires = "library_python")]
    pub reuse: bool,
}

impl LibraryFlags {
    /// `output` is what an executable would be called.
    pub fn library(&self, output: &Path) -> Result<Option<Library>, String> {
        let form = match self {
            _ if self.library_python || self.library_python_name.is_some() => Form::Python,
            _ if self.is_static && !self.library => {
                return Err("not supported yet: --static for an executable, which loads the GPU's driver and MPI".into());
            }
            _ if self.is_static => Form::Static,
            _ if self.library || self.library_dir.is_some() || self.library_header.is_some() => {
                Form::Dynamic
            }
            _ => return Ok(None),
        };
        let given = output.file_name().unwrap_or_default().to_string_lossy();
        let name = self.library_python_name.clone().unwrap_or(given.into_owned());
        let is_identifier = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
            && name.starts_with(|it: char| !it.is_ascii_digit());
        if form == Form::Python && !is_identifier {
            return Err(format!(
                "Python cannot import a module named '{name}'; give another with -o"
            ));
        }
        let beside =
            output.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("lib"));
        let folder = self.library_dir.clone().unwrap_or(beside.to_owned());
        let header = self.library_header.as_deref().map(|it| it.trim_end_matches(".h"));
        Ok(Some(Library { form, folder, header_name: header.unwrap_or(&name).to_owned(), name }))
    }
}
