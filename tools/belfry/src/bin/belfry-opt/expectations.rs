//! `--verify-diagnostics`: comments of the form `// expected-error@+1 {{part of the message}}`.

use belfry_dialects::{Diagnostic, Position};

/// An error or a note, expected or reported.
struct Message<'a> {
    severity: &'a str,
    line: Option<u32>,
    text: &'a str,
}

/// One complaint for each message that was expected but not reported, or the other way round.
pub fn mismatches(input: &str, file: &str, error: Option<&Diagnostic>) -> Vec<String> {
    let mut expected: Vec<_> = input.lines().zip(1..).filter_map(expectation).collect();
    let mut complaints = Vec::new();
    let mut complain = |problem, Message { severity, line, text }| {
        complaints.push(format!("{file}:{}: {problem} {severity}: {text}", line.unwrap_or(0)));
    };
    for actual in error.into_iter().flat_map(messages) {
        let is_match = |it: &Message| {
            (it.severity, it.line) == (actual.severity, actual.line)
                && actual.text.contains(it.text)
        };
        match expected.iter().position(is_match) {
            Some(index) => _ = expected.remove(index),
            None => complain("unexpected", actual),
        }
    }
    expected.into_iter().for_each(|missing| complain("missing", missing));
    complaints
}

fn messages(error: &Diagnostic) -> impl Iterator<Item = Message<'_>> {
    let message = |severity, position: Option<Position>, text| Message {
        severity,
        line: position.map(|position| position.line),
        text,
    };
    let notes = error.notes.iter().map(move |note| message("note", note.position, &note.message));
    [message("error", error.position, &error.message)].into_iter().chain(notes)
}

fn expectation((line, number): (&str, u32)) -> Option<Message<'_>> {
    let (head, rest) = line.split_once("// expected-")?.1.split_once("{{")?;
    let (severity, offset) = head.split_once('@').unwrap_or((head, "0"));
    let line = offset.trim().parse().ok().and_then(|offset| number.checked_add_signed(offset));
    Some(Message { severity: severity.trim(), line, text: rest.rsplit_once("}}")?.0 })
}
