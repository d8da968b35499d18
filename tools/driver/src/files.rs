//! Reading the program's files, and keeping intermediate ones.

use std::path::Path;

use belfry_diagnostics::{Diagnostic, FileId, SourceMap, Span, similar_names};
use belfry_resolve::Wanted;

use crate::{Compilation, Failed, Options};

impl Compilation<'_> {
    pub(crate) fn read_sources(&mut self) -> Result<Vec<FileId>, Failed> {
        let files =
            self.options.sources.iter().map(|path| read(path, self.options, &mut self.sources));
        files.collect::<Result<_, _>>().map_err(|error| {
            self.diagnostics.push(error);
            Failed
        })
    }

    /// Writes an intermediate file, if they are kept. Nothing ever reads one back.
    pub(crate) fn save(&mut self, name: &str, contents: &[u8]) -> Result<(), Failed> {
        let Some(folder) = &self.options.save_folder else { return Ok(()) };
        let path = folder.join(name);
        std::fs::create_dir_all(folder)
            .and_then(|()| std::fs::write(&path, contents))
            .map_err(|error| self.fail(format!("cannot write '{}': {error}", path.display())))
    }

    pub fn check_is_not_a_source(&mut self, output: &Path) -> Result<(), Failed> {
        let chapel = self.sources.names().map(Path::new);
        let c = self.c_side.iter().flat_map(|(c_side, _)| c_side.files()).map(AsRef::as_ref);
        let is_input = output.canonicalize().is_ok_and(|output| {
            chapel.chain(c).any(|input| input.canonicalize().is_ok_and(|input| input == output))
        });
        // `-o a.chpl b.chpl` has most likely lost the name that it was meant to have.
        let is_chapel = output.extension().is_some_and(|it| it == "chpl") && output.exists();
        if is_input || is_chapel {
            let name = output.display();
            return Err(self.fail(format!("the output would overwrite the source file '{name}'")));
        }
        Ok(())
    }
}

pub fn find_module(
    wanted: Wanted,
    options: &Options,
    sources: &mut SourceMap,
) -> Result<Option<FileId>, Diagnostic> {
    let folders = options.folders_searched();
    // A file on the command line has declared its modules already, whatever their names.
    let search = |name: &str| {
        let mut paths = folders.clone().map(|folder| folder.join(format!("{name}.chpl")));
        paths.find(|path| path.is_file() && !options.sources.contains(path))
    };
    let path = match wanted {
        Wanted::Declarations(code, span) => {
            let text = belfry_foreign::declarations_of(code, span, sources, &options.for_c())?;
            return Ok(Some(
                sources.add(format!("<extern block at {}>", sources.position(span)), text),
            ));
        }
        Wanted::Module(name) => search(name),
        Wanted::ModuleLike(name) => {
            similar_names(name, folders.clone().flat_map(modules_in)).find_map(|it| search(&it))
        }
        Wanted::File(path) => {
            let same = |name: &str| Path::new(name).canonicalize().ok() == path.canonicalize().ok();
            (path.is_file() && !sources.names().any(same)).then(|| path.to_owned())
        }
    };
    path.map(|path| read(&path, options, sources)).transpose()
}

fn modules_in(folder: &Path) -> impl Iterator<Item = String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".chpl")?.to_owned()))
}

fn read(path: &Path, options: &Options, sources: &mut SourceMap) -> Result<FileId, Diagnostic> {
    let name = path.display().to_string();
    let unsaved = options.unsaved.get(&path.canonicalize().unwrap_or(path.to_owned()));
    let bytes =
        unsaved
            .map_or_else(|| std::fs::read(path), |text| Ok(text.clone().into_bytes()))
            .map_err(|error| Diagnostic::error(None, format!("cannot read '{name}': {error}")))?;
    if u32::try_from(bytes.len()).is_err() {
        return Err(Diagnostic::error(None, format!("'{name}' is larger than 4 GiB")));
    }
    match String::from_utf8(bytes) {
        // Otherwise the first `//` of a file with classic Mac line ends would swallow all the rest.
        Ok(text) if !text.contains('\n') => Ok(sources.add(name, text.replace('\r', "\n"))),
        // So that a string of several lines is the same wherever the file was saved.
        Ok(text) => Ok(sources.add(name, text.replace("\r\n", "\n"))),
        Err(invalid) => {
            let start = invalid.utf8_error().valid_up_to() as u32;
            let file = sources.add(name, String::from_utf8_lossy(invalid.as_bytes()));
            Err(Diagnostic::error(
                Span { file, start, end: start },
                "this line is not valid UTF-8; save the file in that encoding",
            ))
        }
    }
}
