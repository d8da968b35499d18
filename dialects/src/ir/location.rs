//! Where in the source an operation came from.

use std::cell::Cell;
use std::fmt;

use super::{Attribute, AttributeValue, context, interned_bytes, string_ref};

handle! {
    /// A position, or a chain of them that inlining made.
    Location(MlirLocation)
}
printed_by!(Location, mlirLocationPrint);

thread_local! {
    static LATEST: Cell<Option<Location>> = const { Cell::new(None) };
}

/// Displays as `file:line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
}

impl Location {
    pub fn file(file: &str, line: u32, column: u32) -> Self {
        Self(mlir!(mlirLocationFileLineColGet(context::raw(), string_ref(file), line, column)))
    }

    pub fn unknown() -> Self {
        Self(mlir!(mlirLocationUnknownGet(context::raw())))
    }

    /// Where this thread last made an operation: the best guess at what a fault in the compiler is about.
    pub fn latest() -> Option<Self> {
        LATEST.get()
    }

    pub(crate) fn mark_as_latest(self) {
        LATEST.set(Some(self));
    }

    /// This location, in code that was inlined at `caller`.
    pub fn inlined_at(self, caller: Location) -> Self {
        Self(mlir!(mlirLocationCallSiteGet(self.0, caller.0)))
    }

    /// The position to show the user: the innermost outside the standard library, if there is one.
    pub fn site(self) -> Option<Position> {
        let frames = self.frames();
        frames.iter().find(|frame| !frame.is_in_library()).or(frames.last()).copied()
    }

    /// The position, and then each call that it was inlined through.
    pub fn frames(self) -> Vec<Position> {
        let mut frames = Vec::new();
        self.collect_frames(&mut frames);
        frames
    }

    /// Whether this is in one of DWARF's scopes.
    pub fn has_scope(self) -> bool {
        mlir!(mlirLocationIsAFused(self.0))
            && Attribute::non_null(mlir!(mlirLocationFusedGetMetadata(self.0))).is_some()
    }

    fn collect_frames(self, frames: &mut Vec<Position>) {
        if mlir!(mlirLocationIsACallSite(self.0)) {
            Self(mlir!(mlirLocationCallSiteGetCallee(self.0))).collect_frames(frames);
            Self(mlir!(mlirLocationCallSiteGetCaller(self.0))).collect_frames(frames);
        } else if mlir!(mlirLocationIsAFused(self.0)) {
            let mut parts = vec![self; mlir!(mlirLocationFusedGetNumLocations(self.0)) as usize];
            mlir!(mlirLocationFusedGetLocations(self.0, parts.as_mut_ptr().cast()));
            parts.iter().take(1).for_each(|first| first.collect_frames(frames));
        } else if mlir!(mlirLocationIsAFileLineColRange(self.0)) {
            let file = mlir!(mlirLocationFileLineColRangeGetFilename(self.0));
            frames.push(Position {
                file: str::from_utf8(interned_bytes(mlir!(mlirIdentifierStr(file)))).unwrap_or("?"),
                line: mlir!(mlirLocationFileLineColRangeGetStartLine(self.0)) as u32,
                column: mlir!(mlirLocationFileLineColRangeGetStartColumn(self.0)) as u32,
            });
        }
    }
}

impl Position {
    /// What the name of every file of the standard library starts with.
    pub const LIBRARY_PREFIX: &str = "$BELFRY/";

    pub fn is_in_library(&self) -> bool {
        self.file.starts_with(Self::LIBRARY_PREFIX)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

impl AttributeValue for Location {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        let raw = attribute?.0;
        mlir!(mlirAttributeIsALocation(raw)).then(|| Self(mlir!(mlirLocationFromAttribute(raw))))
    }

    fn write(self) -> Option<Attribute> {
        Some(Attribute(mlir!(mlirLocationGetAttribute(self.0))))
    }
}
