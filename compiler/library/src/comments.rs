//! Comments, as documentation.

/// That on the lines just above the last line of `text`.
pub fn above(text: &str) -> String {
    let before = text.rsplit_once('\n').map_or("", |it| it.0);
    let before = before.trim_end_matches([' ', '\t', '\r']);
    if let Some((_, block)) = before.strip_suffix("*/").and_then(|it| it.rsplit_once("/*")) {
        return of_block(block);
    }
    let mut lines = Vec::from_iter(before.rsplit('\n').map_while(of_line));
    lines.reverse();
    lines.join("\n")
}

/// That with which `text` starts, unless it is about a procedure that follows at once.
pub fn opening(text: &str) -> String {
    let text = text.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
    let (comment, next) = match text.strip_prefix("/*").and_then(|it| it.split_once("*/")) {
        Some((block, rest)) => (of_block(block), rest.lines().nth(1)),
        None => {
            let lines = Vec::from_iter(text.lines().map_while(of_line));
            (lines.join("\n"), text.lines().nth(lines.len()))
        }
    };
    if next.is_some_and(|it| it.contains("proc ")) { String::new() } else { comment }
}

fn of_line(line: &str) -> Option<&str> {
    let text = line.trim().strip_prefix("//")?.trim_start_matches('/');
    Some(text.strip_prefix(' ').unwrap_or(text))
}

fn of_block(block: &str) -> String {
    let lines = block.trim_matches('*').lines().map(|line| {
        let line = line.trim();
        if line == "*" { "" } else { line.strip_prefix("* ").unwrap_or(line) }
    });
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_that_touches_the_declaration_counts() {
        assert_eq!(above("// Old.\n\n// One\r\n//   two.\r\nexport proc "), "One\n  two.");
        assert_eq!(above("var x = 1; // Of x.\nexport proc "), "");
        assert_eq!(above("// Far.\n\nexport proc "), "");
        assert_eq!(above("/* One\n * two.\n */\n  export proc "), "One\ntwo.");
    }

    #[test]
    fn a_files_comment_stands_apart_from_its_procedures() {
        assert_eq!(opening("// Heat.\n\nexport proc f() { }"), "Heat.");
        assert_eq!(opening("/* Heat. */\nmodule Heat { }"), "Heat.");
        assert_eq!(opening("// Of f.\nexport proc f() { }"), "");
    }
}
