//! Preprocessed C, cut down to what its parser must see and can manage.

/// The parser recurses for each operator, and backtracks at each bracket.
const DEEPEST: usize = 32;
const LONGEST_EXPRESSION: usize = 50_000;

/// `text` with blanks for the bodies of its functions, or what is beyond the limits.
pub fn without_bodies(text: &str) -> Result<String, String> {
    let (mut bytes, mut place) = (text.as_bytes().to_vec(), 0);
    let (mut open, mut length, mut is_in_body) = (Vec::new(), 0, false);
    // Whether a `{` would start a body, as it does after parameters and not after an attribute.
    let mut follows_parameters = false;
    while let Some(&byte) = bytes.get(place) {
        let end = match byte {
            b'"' | b'\'' => end_of_literal(&bytes, place),
            b'#' => text[place..].find('\n').map_or(text.len(), |it| place + it),
            _ => place + 1,
        };
        let was_in_body = is_in_body;
        let opening = matches!(byte, b')' | b']' | b'}').then(|| open.pop()).flatten();
        is_in_body = (is_in_body && !open.is_empty())
            || (byte == b'{' && open.is_empty() && follows_parameters);
        open.extend(matches!(byte, b'(' | b'[' | b'{').then_some(place));
        if byte != b'#' && !byte.is_ascii_whitespace() {
            let is_attribute = |start| text[..start].trim_end().ends_with("__attribute__");
            follows_parameters = byte == b')' && opening.is_some_and(|it| !is_attribute(it));
            length = if is_in_body || b";,".contains(&byte) { 0 } else { length + 1 };
            if was_in_body && is_in_body {
                bytes[place..end].fill(b' ');
            }
        }
        if !is_in_body && open.len() > DEEPEST {
            return Err(format!("a declaration nests more than {DEEPEST} levels deep"));
        } else if length > LONGEST_EXPRESSION {
            return Err(format!("an expression has more than {LONGEST_EXPRESSION} characters"));
        }
        place = end;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn end_of_literal(bytes: &[u8], start: usize) -> usize {
    let mut place = start + 1;
    while bytes.get(place).is_some_and(|&it| it != bytes[start] && it != b'\n') {
        place += if bytes[place] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(place + 1)
}

#[cfg(test)]
mod tests {
    use super::without_bodies;

    #[test]
    fn only_the_bodies_of_functions_go() {
        let kept = "struct __attribute__((packed)) { int x; } s;";
        let outline = without_bodies(&format!("int f(void) {{ {{ g(\"}}\"); }} }}{kept}"));
        assert_eq!(outline, Ok(format!("int f(void) {{{}}}{kept}", " ".repeat(13))));
    }

    #[test]
    fn limits_hold_outside_bodies() {
        let deep = format!("{}1{}", "(".repeat(40), ")".repeat(40));
        assert!(without_bodies(&format!("int f() {{ return {deep}; }}")).is_ok());
        assert!(without_bodies(&format!("int x = {deep};")).is_err());
        assert!(without_bodies(&format!("int x = {}1;", "- ".repeat(60_000))).is_err());
    }
}
