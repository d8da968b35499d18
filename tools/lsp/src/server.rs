//! The conversation with the editor: its open files, and a worker for each of their programs.

mod requests;
mod session;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use belfry_toolkit::Scratch;
use crossbeam_channel::{Sender, select, unbounded};
use lsp_server::{Connection, Message, Notification, Request};
use lsp_types::notification::{self as note, Notification as _};
use lsp_types::request::{InlayHintRefreshRequest, Request as _};
use lsp_types::*;
use serde::Deserialize;
use session::{Event, Session};

use crate::Error;
use crate::analysis::{Finding, Job, Problem};
use crate::program::Program;
use crate::text::Text;
use crate::worker::real_path;

/// How often the workers are looked at, for one that has run too long.
const TICK: Duration = Duration::from_secs(1);

/// The editor's `initializationOptions`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    /// Further flags of `belfry check`.
    flags: Vec<String>,
}

struct Server {
    editor: Sender<Message>,
    events: Sender<Event>,
    worker_command: Vec<OsString>,
    settings: Settings,
    workspace: Option<PathBuf>,
    refreshes_hints: bool,
    library: Scratch,
    /// By their paths without links.
    open: HashMap<PathBuf, (Url, Text)>,
    programs: HashMap<PathBuf, Program>,
    sessions: HashMap<Program, Session>,
    /// Those about a file whose first analysis has yet to end.
    waiting: Vec<Request>,
    last_number: i32,
}

/// Serves one editor on the standard streams. `worker_command` must lead to [`crate::work`].
pub fn serve(worker_command: Vec<OsString>) -> Result<(), Error> {
    let (connection, threads) = Connection::stdio();
    let start: InitializeParams =
        serde_json::from_value(connection.initialize(requests::capabilities())?)?;
    let (events, findings) = unbounded();
    let mut server = Server::new(start, connection.sender.clone(), events, worker_command)?;
    loop {
        select! {
            recv(connection.receiver) -> message => match message {
                Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => break,
                Ok(Message::Request(request)) => server.answer(request),
                Ok(Message::Notification(notification)) => _ = server.heed(notification),
                Ok(Message::Response(_)) => {}
                Err(_) => break,
            },
            recv(findings) -> event => server.learn(event?),
            default(TICK) => server.sessions.values_mut().for_each(Session::stop_if_overdue),
        }
        // A burst of edits costs one analysis.
        if connection.receiver.is_empty() {
            server.start_workers();
        }
    }
    drop((server, connection));
    Ok(threads.join()?)
}

impl Server {
    fn new(
        start: InitializeParams,
        editor: Sender<Message>,
        events: Sender<Event>,
        worker_command: Vec<OsString>,
    ) -> Result<Self, Error> {
        let hints = start.capabilities.workspace.and_then(|it| it.inlay_hint);
        let first_folder = start.workspace_folders.into_iter().flatten().next();
        Ok(Server {
            editor,
            events,
            worker_command,
            settings: start
                .initialization_options
                .and_then(|it| serde_json::from_value(it).ok())
                .unwrap_or_default(),
            workspace: first_folder.map(|it| path_of(&it.uri)),
            refreshes_hints: hints.and_then(|it| it.refresh_support).unwrap_or(false),
            library: Scratch::new()?,
            open: HashMap::new(),
            programs: HashMap::new(),
            sessions: HashMap::new(),
            waiting: Vec::new(),
            last_number: 0,
        })
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let uri: Url = serde_json::from_value(params["textDocument"]["uri"].clone())?;
        let path = path_of(&uri);
        match method.as_str() {
            note::DidOpenTextDocument::METHOD => {
                let opened: DidOpenTextDocumentParams = serde_json::from_value(params)?;
                self.open.insert(path.clone(), (uri, opened.text_document.text.into()));
            }
            note::DidChangeTextDocument::METHOD => {
                let changed: DidChangeTextDocumentParams = serde_json::from_value(params)?;
                let whole = changed.content_changes.into_iter().next_back();
                self.open.extend(whole.map(|it| (path.clone(), (uri, it.text.into()))));
            }
            note::DidCloseTextDocument::METHOD => _ = self.open.remove(&path),
            note::DidSaveTextDocument::METHOD => {}
            _ => return Ok(()),
        }
        if method != note::DidChangeTextDocument::METHOD {
            self.find_program(&path);
        }
        for (program, session) in &mut self.sessions {
            session.is_stale |=
                self.programs.get(&path) == Some(program) || session.number_of(&path).is_some();
        }
        Ok(())
    }

    /// Also ends the sessions that no open file needs any more.
    fn find_program(&mut self, path: &PathBuf) {
        self.programs.remove(path);
        if self.open.contains_key(path) && !path.starts_with(real_path(self.library.path())) {
            let program = Program::of(path, self.workspace.as_deref());
            self.sessions.entry(program.clone()).or_default();
            self.programs.insert(path.clone(), program);
        }
        let is_needed = |program: &Program| self.programs.values().any(|it| it == program);
        let ended: Vec<_> = self.sessions.extract_if(|program, _| !is_needed(program)).collect();
        for (program, session) in ended {
            self.publish(session.problems.iter().map(|it| home(it, &program)).collect());
        }
    }

    fn start_workers(&mut self) {
        for (program, session) in self.sessions.iter_mut().filter(|(_, it)| it.is_stale) {
            self.last_number += 1;
            let job = Job {
                arguments: [&program.arguments[..], &self.settings.flags].concat(),
                unsaved: self
                    .open
                    .iter()
                    .map(|(path, (_, text))| (path.clone(), text.content.clone()))
                    .collect(),
            };
            session.start(
                self.last_number,
                &self.worker_command,
                &program.folder,
                &job,
                self.events.clone(),
            );
        }
    }

    fn learn(&mut self, (number, finding): Event) {
        let mut sessions = self.sessions.iter_mut();
        let Some((program, session)) = sessions.find(|(_, it)| it.number == number) else { return };
        let mut changed = Vec::new();
        let has_loops = matches!(finding, Some(Finding::Loops(_)));
        if let Some(earlier) = session.learn(finding) {
            changed.extend(earlier.iter().chain(&session.problems).map(|it| home(it, program)));
            // So that the editor sees that a file has none.
            changed
                .extend(self.programs.iter().filter(|it| it.1 == program).map(|it| it.0.clone()));
        }
        self.publish(changed);
        if has_loops && self.refreshes_hints {
            self.send(Request::new(number.into(), InlayHintRefreshRequest::METHOD.into(), ()));
        }
        std::mem::take(&mut self.waiting).into_iter().for_each(|request| self.answer(request));
    }

    fn publish(&self, mut files: Vec<PathBuf>) {
        files.sort();
        files.dedup();
        for file in files {
            let mut diagnostics = Vec::new();
            for (program, session) in self.sessions.iter().filter(|it| it.1.is_current()) {
                let here = session.problems.iter().filter(|it| home(it, program) == file);
                for diagnostic in here.map(|it| self.diagnostic(it)) {
                    diagnostics.extend((!diagnostics.contains(&diagnostic)).then_some(diagnostic));
                }
            }
            if let Some(uri) = self.uri_of(&file) {
                let params = PublishDiagnosticsParams::new(uri, diagnostics, None);
                self.send(Notification::new(note::PublishDiagnostics::METHOD.into(), params));
            }
        }
    }

    fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let notes = problem.notes.iter().filter_map(|((path, range), message)| {
            let location = Location::new(self.uri_of(path)?, *range);
            Some(DiagnosticRelatedInformation { location, message: message.clone() })
        });
        Diagnostic {
            range: problem.at.as_ref().map(|it| it.1).unwrap_or_default(),
            severity: Some(if problem.is_error {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            source: Some("belfry".into()),
            message: problem.message.clone(),
            related_information: Some(notes.collect()),
            ..Diagnostic::default()
        }
    }

    fn uri_of(&self, path: &PathBuf) -> Option<Url> {
        self.open.get(path).map(|it| it.0.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    /// If the editor has gone, the main loop ends next.
    fn send(&self, message: impl Into<Message>) {
        _ = self.editor.send(message.into());
    }
}

/// The file that shows `problem`. One about the whole program goes in its first.
fn home(problem: &Problem, program: &Program) -> PathBuf {
    problem.at.as_ref().map_or_else(|| program.arguments[0].clone().into(), |it| it.0.clone())
}

/// A buffer that has no file gets a name that none has.
fn path_of(uri: &Url) -> PathBuf {
    let unsaved = |()| PathBuf::from(format!("/{}.chpl", uri.path().replace('/', "_")));
    uri.to_file_path().map_or_else(unsaved, real_path)
}
