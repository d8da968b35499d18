//! String and `bytes` literals: where they end and what they hold.

use logos::Lexer;

use super::{LexError, Token, unclosed};
use crate::ast::Literal;

/// Extends a token from its opening quote to its closing one.
pub(super) fn scan(lexer: &mut Lexer<Token>) -> Result<(), LexError> {
    let triple = if lexer.slice().ends_with('"') { "\"\"\"" } else { "'''" };
    if let Some(body) = lexer.remainder().strip_prefix(&triple[1..]) {
        let Some(length) = body.find(triple) else {
            return Err(unclosed(lexer, "three quotes to close this string"));
        };
        lexer.bump(2 + length + triple.len());
        return Ok(());
    }
    let result = length(lexer.remainder(), triple.as_bytes()[0]);
    let (Ok(length) | Err(length)) = result;
    lexer.bump(length);
    result.map(drop).map_err(|_| LexError::Unclosed {
        closer: "a quote to close this string",
        found: "the end of the line",
    })
}

/// The length of `text` through its first unescaped `quote`, or as an error, to the end of a line
/// that has none.
pub(super) fn length(text: &str, quote: u8) -> Result<usize, usize> {
    let mut length = 0;
    loop {
        length += match text.as_bytes()[length..] {
            [] | [b'\n', ..] => return Err(length),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            [byte, ..] if byte == quote => return Ok(length + 1),
            _ => 1,
        };
    }
}

/// The value of a [`Token::Quoted`], or what is wrong with it.
pub fn value(text: &str) -> Result<Literal, String> {
    let quoted = text.trim_start_matches(['b', 'c']);
    let bytes = if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") {
        quoted[3..quoted.len() - 3].into()
    } else {
        unescape(&quoted[1..quoted.len() - 1])?
    };
    let literal = match text.as_bytes()[0] {
        b'b' => return Ok(Literal::Bytes(bytes)),
        b'c' => Literal::CString,
        _ => Literal::String,
    };
    String::from_utf8(bytes)
        .map(literal)
        .map_err(|_| "this string is not valid UTF-8; write b\"...\" for arbitrary bytes".into())
}

fn unescape(mut text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some((plain, escaped)) = text.split_once('\\') {
        let (byte, length) = escape(escaped)?;
        bytes.extend(plain.bytes().chain([byte]));
        text = &escaped[length..];
    }
    bytes.extend(text.bytes());
    Ok(bytes)
}

/// The byte that `text` starts with when it follows a backslash, and the length of its spelling.
fn escape(text: &str) -> Result<(u8, usize), String> {
    let byte = match *text.as_bytes() {
        [byte @ (b'\'' | b'"' | b'?' | b'\\' | b'\n'), ..] => byte,
        [b'\r', b'\n', ..] => return Ok((b'\n', 2)),
        [b'a', ..] => 0x07,
        [b'b', ..] => 0x08,
        [b'f', ..] => 0x0c,
        [b'n', ..] => b'\n',
        [b'r', ..] => b'\r',
        [b't', ..] => b'\t',
        [b'v', ..] => 0x0b,
        [b'x', ..] => {
            let digits = text.bytes().skip(1).take(2).take_while(u8::is_ascii_hexdigit).count();
            return u8::from_str_radix(&text[1..=digits], 16)
                .map(|byte| (byte, 1 + digits))
                .map_err(|_| "expected a hexadecimal digit after '\\x'".into());
        }
        _ => {
            let found: String = text.chars().take(1).collect();
            return Err(format!("expected an escape such as '\\n' or '\\x41', found '\\{found}'"));
        }
    };
    Ok((byte, 1))
}
