//! Diagnostics as text.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, Severity, SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// One `file:line: level: message` line for each message, as `chpl` prints them.
    Plain,
    /// The same lines, each followed by its source with carets.
    Detailed { color: bool },
}

impl Diagnostic {
    /// The whole message, ending in a newline.
    pub fn render(&self, sources: &SourceMap, style: Style) -> String {
        let mut text = String::new();
        if let Some(context) = &self.context {
            text += &line(sources, context.span, &context.message);
        }
        let (label, level) = match self.severity {
            Severity::Error | Severity::Unsupported => ("error", Level::ERROR),
            Severity::Warning => ("warning", Level::WARNING),
        };
        let notes = self.notes.iter().map(|note| ("note", Level::NOTE, note.span, &note.message));
        for (label, level, span, message) in
            std::iter::once((label, level, self.span, &self.message)).chain(notes)
        {
            text += &line(sources, span, &format!("{label}: {message}"));
            if let (Some(span), Style::Detailed { color }) = (span, style) {
                text += &excerpt(sources, span, level, color);
            }
        }
        for caller in &self.callers {
            text += &format!("  {}", line(sources, caller.span, &caller.message));
        }
        text
    }
}

fn line(sources: &SourceMap, span: Option<Span>, message: &str) -> String {
    match span {
        Some(span) => format!("{}: {message}\n", sources.position(span)),
        None => format!("{message}\n"),
    }
}

/// The first line of `span`, underlined.
fn excerpt(sources: &SourceMap, span: Span, level: Level, color: bool) -> String {
    let start = span.start as usize;
    let length = sources.text(span).lines().next().map_or(0, str::len);
    let snippet = Snippet::source(&sources[span.file].text)
        .annotation(AnnotationKind::Primary.span(start..start + length));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[Group::with_level(level).element(snippet)]) + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> (SourceMap, Diagnostic) {
        let mut sources = SourceMap::default();
        let file = sources.add("a.chpl", "const x = 1;\nx = 2;\n");
        let error = Diagnostic::error(Span { file, start: 13, end: 14 }, "cannot assign to 'x'")
            .with_note(Span { file, start: 6, end: 7 }, "declared here");
        (sources, error)
    }

    #[test]
    fn plain_style_is_one_line_a_message() {
        let (sources, error) = example();
        let expected = "a.chpl:2: error: cannot assign to 'x'\na.chpl:1: note: declared here\n";
        assert_eq!(error.render(&sources, Style::Plain), expected);
    }

    #[test]
    fn detailed_style_underlines_the_source() {
        let (sources, error) = example();
        let text = error.render(&sources, Style::Detailed { color: false });
        assert!(text.starts_with("a.chpl:2: error: cannot assign to 'x'\n"), "{text}");
        assert!(text.contains("2 | x = 2;\n  | ^\n"), "{text}");
    }
}
