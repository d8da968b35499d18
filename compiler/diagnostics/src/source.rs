//! The text of every file in a compilation, and spans into it.

use std::ops::{Index, Range};

use index_vec::IndexVec;

index_vec::define_index_type! { pub struct FileId = u32; }

/// A run of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Default)]
pub struct SourceMap {
    files: IndexVec<FileId, SourceFile>,
}

pub struct SourceFile {
    /// The path as the user gave it, which is how messages name the file.
    pub name: String,
    pub text: String,
    line_starts: Vec<u32>,
}

/// Where a span starts. Lines and columns count from 1; a column is a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

impl SourceMap {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        let text = text.into();
        let later_lines = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        self.files.push(SourceFile { name: name.into(), text, line_starts })
    }

    pub fn position(&self, span: Span) -> Position<'_> {
        let file = &self[span.file];
        let line = file.line_starts.partition_point(|&start| start <= span.start);
        let column = span.start - file.line_starts[line - 1] + 1;
        Position { file: &file.name, line: line as u32, column }
    }

    /// The one character at `position`, if that is in a file of this compilation.
    pub fn span_at(&self, position: Position) -> Option<Span> {
        let (id, file) =
            self.files.iter_enumerated().find(|(_, file)| file.name == position.file)?;
        let line_start = file.line_starts.get(position.line.checked_sub(1)? as usize)?;
        let start = line_start + position.column.saturating_sub(1);
        let width = file.text.get(start as usize..)?.chars().next().map_or(0, char::len_utf8);
        Some(Span { file: id, start, end: start + width as u32 })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }
}

impl Index<FileId> for SourceMap {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id]
    }
}

/// `file:line`, the form in which Chapel's tools name a place.
impl std::fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
