//! The requests that the server answers.

use std::path::PathBuf;

use belfry_passes::report::Loop;
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{self as asks, Request as _};
use lsp_types::*;
use serde_json::{Value, json};

use super::{Server, path_of};
use crate::answers::View;
use crate::text::Text;
use crate::{completion, loops, symbols};

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "inlayHintProvider": true,
        "completionProvider": { "triggerCharacters": ["."] },
    })
}

impl Server {
    pub(super) fn answer(&mut self, request: Request) {
        let uri = serde_json::from_value(request.params["textDocument"]["uri"].clone());
        let path = uri.map(|uri| path_of(&uri)).unwrap_or_default();
        let is_busy = self.programs.get(&path).is_some_and(|it| self.sessions[it].is_busy());
        let must_wait = match request.method.as_str() {
            asks::DocumentSymbolRequest::METHOD => false,
            asks::InlayHintRequest::METHOD => !self.refreshes_hints,
            _ => self.view(&path).is_none(),
        };
        if is_busy && must_wait {
            return self.waiting.push(request);
        }
        self.send(match self.result(&request, &path) {
            Some(result) => Response::new_ok(request.id, result),
            None => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, request.method),
        });
    }

    fn result(&self, Request { method, params, .. }: &Request, path: &PathBuf) -> Option<Value> {
        if method == asks::WorkspaceSymbolRequest::METHOD {
            return Some(json!(
                self.workspace_symbols(params["query"].as_str().unwrap_or_default())
            ));
        }
        let Some((_, text)) = self.open.get(path) else { return Some(Value::Null) };
        let position: Position =
            serde_json::from_value(params["position"].clone()).unwrap_or_default();
        let (offset, view) = (text.offset(position), self.view(path));
        Some(match method.as_str() {
            asks::HoverRequest::METHOD => {
                let word = &text.content[text.word_at(offset)];
                let value = match ["forall", "foreach", "reduce", "scan", ""].contains(&word) {
                    true => self
                        .loops(path, text)
                        .find(|it| it.0.line == position.line)
                        .map(|it| loops::details(it.1)),
                    false => view.and_then(|view| view.hover(offset)),
                };
                json!(value.map(|value| Hover {
                    contents: HoverContents::Markup(markdown(value)),
                    range: None
                }))
            }
            asks::GotoDefinition::METHOD => json!(view.map(|view| view.definitions(offset))),
            asks::References::METHOD => {
                json!(view.map(|view| {
                    view.references(offset, params["context"]["includeDeclaration"] == true)
                }))
            }
            asks::Completion::METHOD => json!(completion::complete(text, view.as_ref(), offset)),
            asks::DocumentSymbolRequest::METHOD => json!(symbols::outline(text)),
            asks::InlayHintRequest::METHOD => {
                let range: Range =
                    serde_json::from_value(params["range"].clone()).unwrap_or_default();
                let shown = self
                    .loops(path, text)
                    .filter(|it| (range.start.line..=range.end.line).contains(&it.0.line));
                let hint = |(position, entry)| {
                    let (label, tooltip) = (loops::label(entry), markdown(loops::details(entry)));
                    json!({ "position": position, "label": label, "tooltip": tooltip, "paddingLeft": true })
                };
                shown.map(hint).collect()
            }
            _ => return None,
        })
    }

    fn view(&self, path: &PathBuf) -> Option<View<'_>> {
        let session = &self.sessions[self.programs.get(path)?];
        let (names, file, text) =
            (&session.names, session.number_of(path)?, &self.open.get(path)?.1);
        Some(View { names, file, text, open: &self.open, library: self.library.path() })
    }

    /// Each with the end of its line in the present `text`.
    fn loops<'s>(
        &'s self,
        path: &'s PathBuf,
        text: &'s Text,
    ) -> impl Iterator<Item = (Position, &'s Loop)> {
        let found = self.programs.get(path).into_iter().flat_map(|it| &self.sessions[it].loops);
        found.filter(move |it| it.0 == *path).flat_map(move |(_, then, loops)| {
            loops.iter().filter_map(move |entry| {
                let start = then.carry(then.line(entry.at.line.checked_sub(1)?).start, text)?;
                Some((text.position(text.line(text.position(start).line).end), entry))
            })
        })
    }

    /// Of the programs of the open files.
    fn workspace_symbols(&self, query: &str) -> Vec<Value> {
        let files = self.sessions.values().flat_map(|it| &it.names.files).filter(|it| it.is_users);
        let (query, mut found) = (query.to_lowercase(), Vec::new());
        for file in files {
            let mut pending =
                symbols::outline(self.open.get(&file.path).map_or(&file.text, |it| &it.1));
            while let Some(DocumentSymbol { name, kind, selection_range, children, .. }) =
                pending.pop()
            {
                pending.extend(children.into_iter().flatten());
                let location =
                    self.uri_of(&file.path).map(|uri| Location::new(uri, selection_range));
                let symbol = json!({ "name": name, "kind": kind, "location": location });
                if name.to_lowercase().contains(&query) && !found.contains(&symbol) {
                    found.push(symbol);
                }
            }
        }
        found
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
