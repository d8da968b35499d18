//! What may be typed at a position. The file seldom parses just then, so this goes by the words before it.

use std::collections::BTreeMap;

use belfry_resolve::{Declared, Kind};
use lsp_types::{CompletionItem, CompletionItemKind, DocumentSymbol, Range, SymbolKind};

use crate::answers::View;
use crate::symbols::outline;
use crate::text::Text;

/// `view` is `None` until the file has parsed once.
pub fn complete(text: &Text, view: Option<&View>, offset: usize) -> Vec<CompletionItem> {
    let before = text.content[..text.word_at(offset).start].trim_end();
    let statement = before.rsplit([';', '{', '}', '\n']).next().unwrap_or_default();
    let words = |all: &mut dyn Iterator<Item = &'static str>, kind| {
        Vec::from_iter(all.map(|it| CompletionItem {
            label: it.into(),
            kind: Some(kind),
            ..Default::default()
        }))
    };
    let (declared, others) = match before.strip_suffix('.').filter(|it| !it.ends_with('.')) {
        Some(receiver) => (view.and_then(|view| members(view, receiver)), Vec::new()),
        None if statement.split_whitespace().any(|it| it == "use" || it == "import") => {
            (None, words(&mut belfry_modules::standard(), CompletionItemKind::MODULE))
        }
        None => {
            let keywords =
                words(&mut belfry_syntax::KEYWORDS.split_whitespace(), CompletionItemKind::KEYWORD);
            (view.map(|view| in_scope(view, offset)), keywords)
        }
    };
    // The last of one name is the nearest.
    let all = others.into_iter().chain(declared.into_iter().flatten().map(item));
    BTreeMap::from_iter(all.map(|it| (it.label.clone(), it))).into_values().collect()
}

/// Of the expression at the end of `receiver`: a name, perhaps indexed or called.
fn members<'a>(view: &View<'a>, receiver: &str) -> Option<Vec<&'a Declared>> {
    let (receiver, mut depth) = (receiver.trim_end_matches('!'), 0);
    let name_end = receiver.trim_end_matches(|letter| {
        let was_inside = depth > 0;
        depth += i32::from(matches!(letter, ')' | ']'))
            - i32::from(was_inside && matches!(letter, '(' | '['));
        was_inside || depth > 0
    });
    let owner = &view.names.declared[*view.meanings(name_end.len()).first()?].1;
    let is_applied =
        name_end.len() < receiver.len() || matches!(owner.kind, Kind::Method | Kind::Procedure);
    let group = if is_applied { owner.applied_members } else { owner.members }?;
    Some(view.names.groups[group].iter().map(|&it| &view.names.declared[it].1).collect())
}

/// What the file's modules import, and what it declares outside the procedures and types that `offset` is not in.
fn in_scope<'a>(view: &View<'a>, offset: usize) -> Vec<&'a Declared> {
    let (names, position, mut closed) = (view.names, view.text.position(offset), Vec::new());
    insides(&outline(view.text), &mut closed);
    closed.retain(|it| !(it.start..=it.end).contains(&position));
    let groups = names.imported.iter().filter(|it| it.0 == view.file).map(|it| &names.groups[it.1]);
    let own =
        names.declared.iter().filter(|(place, _)| place.file == view.file).filter(|(place, _)| {
            let declared = view.carried(place).map(|it| view.text.position(it));
            declared.is_none_or(|declared| {
                !closed.iter().any(|it| (it.start..it.end).contains(&declared))
            })
        });
    let own = own.map(|it| &it.1).filter(|it| it.name.starts_with(char::is_alphabetic));
    groups.flatten().map(|&it| &names.declared[it].1).chain(own).collect()
}

/// What follows the name of each procedure and type.
fn insides(symbols: &[DocumentSymbol], ranges: &mut Vec<Range>) {
    use SymbolKind as Is;
    for symbol in symbols {
        if [Is::FUNCTION, Is::METHOD, Is::OPERATOR, Is::CLASS, Is::STRUCT, Is::ENUM]
            .contains(&symbol.kind)
        {
            ranges.push(Range::new(symbol.selection_range.end, symbol.range.end));
        }
        insides(symbol.children.as_deref().unwrap_or_default(), ranges);
    }
}

fn item(declared: &Declared) -> CompletionItem {
    let kind = match declared.kind {
        Kind::Module => CompletionItemKind::MODULE,
        Kind::Type => CompletionItemKind::STRUCT,
        Kind::Procedure => CompletionItemKind::FUNCTION,
        Kind::Method => CompletionItemKind::METHOD,
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Variable => CompletionItemKind::VARIABLE,
        Kind::Constant => CompletionItemKind::CONSTANT,
    };
    let detail = declared.descriptions.first().cloned();
    CompletionItem { label: declared.name.clone(), kind: Some(kind), detail, ..Default::default() }
}
