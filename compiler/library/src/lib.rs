//! What describes a library to its callers. All of it comes from one [`Interface`].

pub mod c;
mod comments;
pub mod python;
mod quickness;

pub use belfry_abi::library::Interface;
use belfry_diagnostics::{FileId, SourceMap};
use belfry_typed::{Foreign, Program, Thunk};

/// Of a `program` that is a library, with the symbol of each export's thunk. `first` is its first file.
pub fn describe(
    program: &Program,
    (sources, first): (&SourceMap, FileId),
    name: &str,
) -> (Interface, Vec<String>) {
    let mut thunks = Vec::from_iter(program.foreign.library.iter().flatten());
    let names = Vec::from_iter(thunks.iter().map(|it| &it.export.name));
    thunks.sort_by_key(|thunk| names.iter().position(|&it| *it == thunk.export.name));
    let export = |Thunk { function, export, defaults }: &Thunk| {
        let (span, mut export) = (program.functions[*function].span, export.clone());
        export.is_quick = quickness::is_quick(program, *function);
        export.documentation = comments::above(&sources[span.file].text[..span.start as usize]);
        for (parameter, default) in export.parameters.iter_mut().zip(defaults) {
            parameter.default = default.map(|it| sources[it.file].text[it.range()].to_owned());
        }
        export
    };
    let documentation = comments::opening(&sources[first].text);
    let interface = Interface {
        name: name.to_owned(),
        begins_tasks: program.foreign.begins_tasks,
        documentation,
        exports: thunks.iter().copied().map(export).collect(),
    };
    (interface, thunks.iter().map(|it| Foreign::symbol(it.function)).collect())
}

/// As the runtime reads it.
pub fn bytes_of(interface: &Interface) -> Vec<u8> {
    postcard::to_allocvec(interface).expect("a vector has room")
}
