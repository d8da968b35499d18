//! Files of config assignments: `name=value`, separated by blanks, with quotes and `#` comments.

use super::{Configs, Error};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn parse(configs: &mut Configs, file_name: &str, text: &[u8]) -> Result<(), Error> {
    let text = text.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(text);
    let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    for (index, line) in text.split(|&byte| byte == line_end).enumerate() {
        let origin = format!("{file_name}:{}", index + 1);
        parse_line(configs, &origin, line).map_err(|message| Error { origin, message })?;
    }
    Ok(())
}

fn parse_line(configs: &mut Configs, origin: &str, mut line: &[u8]) -> Result<(), String> {
    while !matches!(line.trim_ascii_start(), [] | [b'#', ..]) {
        let (name, rest) = word(line, |byte| byte == b'=');
        let value;
        (value, line) = match rest.trim_ascii_start() {
            [b'=', rest @ ..] => value_in(rest).map(|(value, rest)| (Some(value), rest))?,
            rest => (None, rest),
        };
        configs.assign(origin, &String::from_utf8_lossy(name), value, || None)?;
    }
    Ok(())
}

/// The value at the start of `text`, and what follows it.
fn value_in(text: &[u8]) -> Result<(&[u8], &[u8]), String> {
    let [quote @ (b'"' | b'\''), rest @ ..] = text.trim_ascii_start() else {
        return Ok(word(text, |_| false));
    };
    let end =
        rest.iter().position(|byte| byte == quote).ok_or("this string has no closing quote")?;
    Ok((&rest[..end], &rest[end + 1..]))
}

fn word(text: &[u8], also_ends: fn(u8) -> bool) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let end = text.iter().position(|&byte| byte.is_ascii_whitespace() || also_ends(byte));
    text.split_at(end.unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn configs() -> Configs {
        let mut configs = Configs::default();
        ["a", "b", "c"].iter().for_each(|name| configs.declare("M", name, "string"));
        configs
    }

    #[test]
    fn assignments_may_be_quoted_spaced_and_commented() {
        let mut configs = configs();
        parse(&mut configs, "x", b"# a=0\na = 1 # b=0\r\n\nb=\"it's # 2\"c='3'").unwrap();
        let values = ["a", "b", "c"].map(|name| configs.value("M", name).unwrap().as_c_str());
        assert_eq!(values, [c"1", c"it's # 2", c"3"]);
    }

    #[test]
    fn a_mistake_names_its_line() {
        let error = parse(&mut configs(), "x.cfg", b"a=1\nb='open\n").unwrap_err();
        assert_eq!(
            (&*error.origin, &*error.message),
            ("x.cfg:2", "this string has no closing quote")
        );
    }
}
