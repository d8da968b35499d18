//! Writing and taking apart the text of C.

use belfry_diagnostics::{SourceMap, Span};

/// Makes the C compiler blame the next line on the Chapel declaration.
pub fn line_of(span: Span, sources: &SourceMap) -> String {
    let position = sources.position(span);
    format!("#line {} {}\n", position.line, quoted(position.file.bytes()))
}

pub fn quoted(bytes: impl Iterator<Item = u8>) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.map(escape).collect::<String>())
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

pub fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line.trim_end())))
}
