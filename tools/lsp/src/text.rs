//! A file's text, and positions in it: bytes for us, and lines and UTF-16 units for the editor.

use std::ops::Range;

use lsp_types::Position;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Text {
    pub content: String,
    line_starts: Vec<usize>,
}

impl From<String> for Text {
    /// With the line ends that the compiler reads.
    fn from(content: String) -> Self {
        let content = content.replace("\r\n", "\n").replace('\r', "\n");
        let later = content.match_indices('\n').map(|(offset, _)| offset + 1);
        Text { line_starts: std::iter::once(0).chain(later).collect(), content }
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.content
    }
}

impl Text {
    /// Without its end. One past the last is empty.
    pub fn line(&self, number: u32) -> Range<usize> {
        let start = self.line_starts.get(number as usize).copied().unwrap_or(self.content.len());
        start..self.content[start..].find('\n').map_or(self.content.len(), |length| start + length)
    }

    pub fn offset(&self, position: Position) -> usize {
        let (line, mut units) = (self.line(position.line), 0);
        let beyond = self.content[line.clone()].char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > position.character as usize
        });
        beyond.map_or(line.end, |(offset, _)| line.start + offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.content.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let units = self.content[self.line_starts[line]..offset].encode_utf16().count();
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The name that `offset` is in or beside, which may be empty.
    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.content.split_at(offset);
        let end = self.content.len() - after.trim_start_matches(is_in_word).len();
        before.trim_end_matches(is_in_word).len()..end
    }

    /// Where what is at `offset` is in `other`, unless it lies among what differs between them.
    pub fn carry(&self, offset: usize, other: &Text) -> Option<usize> {
        let (own, others) = (self.content.as_bytes(), other.content.as_bytes());
        let offset_from_end = own.len().checked_sub(offset)?;
        if others.starts_with(&own[..own.len().min(offset + 1)]) {
            Some(offset)
        } else {
            others.ends_with(&own[offset..]).then(|| others.len() - offset_from_end)
        }
    }
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_and_stop_at_the_ends() {
        let text = Text::from("a\r\n\"𝛑é\" x".to_owned());
        assert_eq!(text.position(11), Position::new(1, 6));
        assert_eq!(text.offset(Position::new(1, 6)), 11);
        assert_eq!(text.offset(Position::new(0, 99)), 1);
        assert_eq!(text.offset(Position::new(9, 0)), 12);
    }

    #[test]
    fn offsets_are_carried_around_an_edit() {
        let [old, new] = ["one two three", "one 2 three"].map(|it| Text::from(it.to_owned()));
        assert_eq!([0, 4, 8].map(|it| old.carry(it, &new)), [Some(0), None, Some(6)]);
    }
}
