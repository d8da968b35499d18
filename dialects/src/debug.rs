//! What lowering knows of the source, kept in the IR until `add-debug-info` makes DWARF of it.

use crate::ir::Key;
use crate::{Location, Module, Position, Type};

record! {
    /// What a module that is compiled with `-g` says of its source.
    SourceInfo {
        /// What relative file names start from.
        folder: &'static str,
        procedures: Vec<SourceProcedure>,
        globals: Vec<SourceGlobal>,
    }
}

record! {
    SourceProcedure {
        name: &'static str,
        symbol: &'static str,
        text: SourceRange,
    }
}

record! {
    SourceGlobal {
        name: &'static str,
        symbol: &'static str,
        chapel_type: SourceType,
        /// Whether the global holds the address of the variable.
        by_address: bool,
    }
}

record! {
    /// The text from `start` up to `end`, in one file.
    SourceRange {
        start: Location,
        end: Location,
    }
}

record! {
    /// What Chapel knows of a type and the IR does not.
    SourceType {
        name: &'static str,
        lowered: Type,
        is_signed: bool,
        /// Of a record's fields.
        field_names: Option<Vec<&'static str>>,
        /// The types of the fields or components, of an array's element, or of a pointer's target.
        parts: Option<Vec<SourceType>>,
    }
}

impl SourceRange {
    pub fn contains(&self, position: Position) -> bool {
        let place = |at: Position| (at.line, at.column);
        self.start.site().zip(self.end.site()).is_some_and(|(start, end)| {
            start.file == position.file && (place(start)..place(end)).contains(&place(position))
        })
    }

    /// Of ranges that contain one position, the innermost has the greatest key.
    pub fn nesting_key(&self) -> impl Ord + use<> {
        let place = |location: Location| location.site().map(|at| (at.line, at.column));
        (place(self.start), std::cmp::Reverse(place(self.end)))
    }
}

const SOURCE_INFO: Key<Option<SourceInfo>> = Key::new("par.source");

impl Module {
    pub fn source_info(&self) -> Option<SourceInfo> {
        self.operation().get(SOURCE_INFO)
    }

    pub fn set_source_info(&self, info: Option<SourceInfo>) {
        self.operation().set(SOURCE_INFO, info);
    }
}
