//! The steps that only a library takes.

use std::fs;
use std::path::PathBuf;

use belfry_dialects::Module;
use belfry_emit::Product;
use belfry_library::{c, python};
use belfry_resolve::Caller;
use belfry_typed::Program;

use crate::{Cache, Compilation, Failed, Form, Library};

impl Library {
    pub(crate) fn caller(&self) -> Caller {
        if self.form == Form::Python { Caller::Python } else { Caller::C }
    }

    /// The library, and what describes it.
    fn files(&self) -> [PathBuf; 2] {
        let (name, header) = (&self.name, format!("{}.h", self.header_name));
        let names = match self.form {
            Form::Dynamic => [format!("lib{name}.so"), header],
            Form::Static => [format!("lib{name}.a"), header],
            Form::Python => [format!("{name}.abi3.so"), format!("{name}.pyi")],
        };
        names.map(|it| self.folder.join(it))
    }
}

impl Compilation<'_> {
    /// Writes it and its header or its stub, and returns what the linker printed.
    pub fn build_library(
        &mut self,
        library: &Library,
        cache: Option<&Cache>,
    ) -> Result<String, Failed> {
        let (folder, [output, description]) = (&library.folder, library.files());
        let is_new = !folder.exists();
        fs::create_dir_all(folder)
            .map_err(|error| self.fail(format!("cannot make '{}': {error}", folder.display())))?;
        let printed = match cache {
            Some(cache) => self.build_or_reuse(&output, cache),
            None => self.build(&output),
        };
        let printed = printed.inspect_err(|_| _ = is_new.then(|| fs::remove_dir(folder)))?;
        self.check_is_not_a_source(&description)?;
        belfry_emit::write(&description, self.description.as_bytes())
            .map_err(|error| self.fail(error))?;
        Ok(printed)
    }

    /// After the glue for the program's own uses of C has been written.
    pub(crate) fn describe_library(
        &mut self,
        library: &Library,
        program: &Program,
        module: &Module,
    ) -> Result<(), Failed> {
        let first = program.functions[Program::ENTRY].span.file;
        let (mut interface, thunks) =
            belfry_library::describe(program, (&self.sources, first), &library.name);
        if library.form == Form::Python {
            python::rename(&mut interface);
            (self.description, self.product) =
                (python::stub(&interface), Product::Python(library.name.clone()));
            interface = python::with_docstrings(interface);
        } else {
            let (c_side, glue) = self.c_side.as_mut().expect("a library for C has one");
            let headers = c_side
                .headers()
                .iter()
                .filter_map(|it| Some(it.file_name()?.display().to_string()));
            let side = c::side(&interface, &Vec::from_iter(headers), &program.foreign.modules);
            glue.extend(side.iter().map(|it| &*it.definitions));
            let c::Side { header, symbols, .. } = side.map_err(|error| self.fail(error))?;
            self.description = header;
            self.product = if library.form == Form::Static {
                Product::Static(symbols)
            } else {
                Product::Dynamic(symbols)
            };
        }
        module.set_library(&belfry_library::bytes_of(&interface), &thunks);
        Ok(())
    }
}
