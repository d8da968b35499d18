//! The files that the command line and the `require` statements name.

use std::path::{Path, PathBuf};

use belfry_diagnostics::{Diagnostic, SourceMap, Span};
use belfry_typed::Name;

use crate::error::Result;

#[derive(Default)]
pub struct Inputs {
    /// One that was not found is left for the C compiler to search for.
    pub headers: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// And libraries.
    pub objects: Vec<PathBuf>,
    pub link_flags: Vec<String>,
    /// The headers that a `require` names and that were not found, each with its place.
    sought: Vec<(String, Span)>,
}

impl Inputs {
    pub fn gather(
        given: &[PathBuf],
        required: &[(Name, Span)],
        sources: &SourceMap,
    ) -> Result<Self> {
        let mut inputs = Inputs::default();
        given.iter().try_for_each(|path| inputs.add(path, None))?;
        for &(text, span) in required {
            if text.starts_with("-l") || text.starts_with("-L") {
                inputs.link_flags.push(text.to_string());
                continue;
            }
            let beside = Path::new(&sources[span.file].name).with_file_name(&*text);
            inputs.add(if beside.is_file() { &beside } else { Path::new(&*text) }, Some(span))?;
        }
        Ok(inputs)
    }

    /// Places a failure to read the headers at the `require` that it speaks of, if there is one.
    pub fn locate(&self, failure: Diagnostic) -> Diagnostic {
        let named = self.sought.iter().find(|(name, _)| failure.message.contains(name));
        Diagnostic { span: named.map(|&(_, span)| span), ..failure }
    }

    fn add(&mut self, path: &Path, span: Option<Span>) -> Result<()> {
        let fail =
            |problem: &str| Diagnostic::error(span, format!("'{}' {problem}", path.display()));
        let found = path.canonicalize().ok();
        self.sought
            .extend(span.filter(|_| found.is_none()).map(|at| (path.display().to_string(), at)));
        let (list, found) = match path.extension().and_then(|extension| extension.to_str()) {
            Some("h" | "cuh") => (&mut self.headers, found.or_else(|| Some(path.to_owned()))),
            Some("c" | "cu") => (&mut self.sources, found),
            Some("o" | "a" | "so") => (&mut self.objects, found),
            _ => return Err(fail("is not a .chpl, .h, .c, .cuh, .cu, .o, .a or .so file")),
        };
        let found = found.ok_or_else(|| fail("does not exist"))?;
        if !list.contains(&found) {
            list.push(found);
        }
        Ok(())
    }
}
