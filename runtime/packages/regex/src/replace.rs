//! Replacing matches. In the replacement, `\0` to `\9` stand for groups, and `\\` for a backslash.

use crate::compiled::{Anchor, Compiled};

enum Piece {
    Byte(u8),
    Group(usize),
}

fn pieces(mut replacement: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    loop {
        let (piece, rest) = match replacement {
            [b'\\', digit @ b'0'..=b'9', rest @ ..] => (Piece::Group((digit - b'0').into()), rest),
            [b'\\', byte @ b'\\', rest @ ..] | [byte, rest @ ..] => (Piece::Byte(*byte), rest),
            [] => return pieces,
        };
        pieces.push(piece);
        replacement = rest;
    }
}

/// The new text, and how many of at `most` so many matches it has replaced.
pub fn replace(
    regex: &Compiled,
    text: &[u8],
    replacement: &[u8],
    most: usize,
) -> Result<(Vec<u8>, usize), String> {
    let pieces = pieces(replacement);
    let group_of = |piece: &Piece| if let Piece::Group(group) = piece { *group } else { 0 };
    let last_group = pieces.iter().map(group_of).max().unwrap_or(0);
    if last_group > regex.groups {
        return Err(format!("the replacement has \\{last_group}, but the regex has no such group"));
    }
    let mut slots = vec![None; 2 * last_group + 2];
    let mut result = Vec::with_capacity(text.len());
    let (mut count, mut copied, mut start) = (0, 0, 0);
    while count < most
        && let Some(found) = regex.find(text, start, Anchor::Nowhere, &mut slots)
    {
        // An empty match right after another does not count.
        if count > 0 && found.end == copied {
            start = (copied + 1..).find(|&it| regex.is_boundary(text, it)).unwrap_or(usize::MAX);
            continue;
        }
        result.extend_from_slice(&text[copied..found.start]);
        for piece in &pieces {
            match *piece {
                Piece::Byte(byte) => result.push(byte),
                Piece::Group(group) => {
                    if let [Some(first), Some(end), ..] = slots[2 * group..] {
                        result.extend(text.get(first.get()..end.get()).unwrap_or_default());
                    }
                }
            }
        }
        (count, copied, start) = (count + 1, found.end, found.end);
    }
    result.extend_from_slice(&text[copied..]);
    if regex.is_utf8 && str::from_utf8(&result).is_err() {
        return Err("replacing what \\C matched would split a character".into());
    }
    Ok((result, count))
}
