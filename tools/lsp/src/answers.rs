//! What a position in a file means, by the last analysis of its program.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use belfry_resolve::{Declared, Kind};
use lsp_types::{Location, Url};

use crate::analysis::{Names, Place};
use crate::text::Text;

/// An open file, whose present `text` may be ahead of `names`.
pub struct View<'a> {
    pub names: &'a Names,
    /// Its number among their files.
    pub file: usize,
    pub text: &'a Text,
    pub open: &'a HashMap<PathBuf, (Url, Text)>,
    /// Where the library's files are written, for the editor to show.
    pub library: &'a Path,
}

impl View<'_> {
    /// What the name at `offset` stands for. A call in generic code may stand for several procedures.
    pub fn meanings(&self, offset: usize) -> Vec<usize> {
        let (names, word) = (self.names, self.text.word_at(offset));
        let name = &self.text.content[word.clone()];
        let start = self.text.carry(word.start, &names.files[self.file].text);
        let here = start.map(|start| Place { file: self.file, bytes: start..start + name.len() });
        let declared = names.declared.iter().enumerate().filter(|(_, (_, it))| it.name == name);
        let mentioned =
            names.mentions.iter().filter(|(place, _)| Some(place) == here.as_ref()).map(|it| it.1);
        let own =
            declared.clone().filter(|(_, (place, _))| Some(place) == here.as_ref()).map(|it| it.0);
        let mut exact: Vec<_> = own.collect();
        exact.extend(mentioned.filter(|_| exact.is_empty()).collect::<Vec<_>>());
        if !exact.is_empty() || name.is_empty() {
            return exact;
        }
        // Nothing has resolved this text: the nearest declaration before it is the likeliest.
        let is_member = self.text.content[..word.start].ends_with('.')
            && !self.text.content[..word.start].ends_with("..");
        let likelihood = |(_, (place, declared)): &(usize, &(Place, Declared))| {
            let before =
                (place.file == self.file).then(|| self.carried(place).unwrap_or(place.bytes.start));
            let fits = is_member == matches!(declared.kind, Kind::Field | Kind::Method);
            (fits, before.filter(|&it| it <= offset), names.files[place.file].is_users)
        };
        Vec::from_iter(declared.max_by_key(likelihood).map(|it| it.0))
    }

    /// Where `place` starts in its file's present text.
    pub fn carried(&self, place: &Place) -> Option<usize> {
        let file = &self.names.files[place.file];
        file.text.carry(place.bytes.start, self.open.get(&file.path).map_or(&file.text, |it| &it.1))
    }

    /// In Markdown.
    pub fn hover(&self, offset: usize) -> Option<String> {
        let describe = |meaning: usize| {
            let (place, declared) = &self.names.declared[meaning];
            let code = Some(declared.descriptions.join("\n")).filter(|it| !it.is_empty())?;
            let comment = comment_above(&self.names.files[place.file].text, place.bytes.start);
            Some(format!("```chapel\n{code}\n```\n{comment}"))
        };
        let all: Vec<_> = self.meanings(offset).into_iter().filter_map(describe).collect();
        (!all.is_empty()).then(|| all.join("\n"))
    }

    pub fn definitions(&self, offset: usize) -> Vec<Location> {
        self.meanings(offset)
            .into_iter()
            .filter_map(|it| self.location(&self.names.declared[it].0))
            .collect()
    }

    pub fn references(&self, offset: usize, with_declaration: bool) -> Vec<Location> {
        let meanings = self.meanings(offset);
        let declared =
            meanings.iter().map(|&it| &self.names.declared[it].0).filter(|_| with_declaration);
        let mentions = self.names.mentions.iter().filter(|(place, meaning)| {
            meanings.contains(meaning) && *place != self.names.declared[*meaning].0
        });
        let mut places: Vec<_> = declared.chain(mentions.map(|it| &it.0)).collect();
        places.dedup();
        places.into_iter().filter_map(|it| self.location(it)).collect()
    }

    fn location(&self, place: &Place) -> Option<Location> {
        let (file, start) = (&self.names.files[place.file], self.carried(place)?);
        let path = self.library.join(&file.path);
        if !file.is_users {
            fs::write(&path, &file.text.content).ok()?;
        }
        let (uri, text) = match self.open.get(&path) {
            Some((uri, text)) => (uri.clone(), text),
            None => (Url::from_file_path(path).ok()?, &file.text),
        };
        Some(Location::new(uri, text.range(start..start + place.bytes.len())))
    }
}

/// The comment that ends on the line before the one of `offset`, without its marks.
fn comment_above(text: &Text, offset: usize) -> String {
    let above = &text.content[..text.line(text.position(offset).line).start];
    let last_line = above.lines().next_back().unwrap_or_default().trim();
    let mut lines: Vec<_> =
        match above.trim_end().strip_suffix("*/").filter(|_| last_line.ends_with("*/")) {
            Some(block) => block.rsplit("/*").take(1).flat_map(|it| it.lines().rev()).collect(),
            None => {
                above.lines().rev().map_while(|line| line.trim_start().strip_prefix("//")).collect()
            }
        };
    lines.reverse();
    Vec::from_iter(lines.into_iter().map(|line| line.trim().trim_start_matches('*').trim()))
        .join("\n")
}
