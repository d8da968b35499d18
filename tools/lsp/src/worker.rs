//! One analysis of one program, in a process of its own. It reads a [`Job`], and writes each [`Finding`].

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use belfry_diagnostics::{Diagnostic, FileId, Severity, SourceMap, Span};
use belfry_driver::{Compilation, Options};
use belfry_resolve::Index;
use postcard::{from_bytes_cobs, to_allocvec_cobs};

use crate::Error;
use crate::analysis::{File, Finding, Job, Names, Place, Problem, Spot};
use crate::text::Text;

/// `options_of` reads a command line.
pub fn work(options_of: fn(Vec<String>) -> Result<Options, String>) -> Result<(), Error> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let Job { arguments, unsaved } = postcard::from_bytes(&input)?;
    match options_of(arguments) {
        Ok(options) => analyse(&Options { unsaved, report_gpu: true, details: true, ..options }),
        Err(message) => send(&Finding::Problems(vec![Problem {
            at: None,
            is_error: true,
            message,
            notes: Vec::new(),
        }])),
    }
    Ok(())
}

/// What a worker has written, until it ends.
pub fn findings(output: impl BufRead) -> impl Iterator<Item = Finding> {
    output.split(0).map_while(|frame| from_bytes_cobs(&mut frame.ok()?).ok())
}

fn analyse(options: &Options) {
    let mut survey = Compilation::new(options);
    let outcome = survey.survey(|survey, index| {
        send(&Finding::Problems(problems(survey)));
        // A file that does not parse leaves nothing, and the server keeps what it has.
        if !survey.diagnostics.iter().any(|it| it.message.starts_with("syntax error")) {
            send(&Finding::Names(names(index, &survey.sources)));
        }
    });
    let mut all = problems(&survey);
    // The survey has also resolved what nothing calls, which must not reach the passes.
    if outcome.is_ok() {
        let mut whole = Compilation::new(options);
        _ = whole.check();
        all.extend(problems(&whole).into_iter().filter(|it| it.is_error));
        let loops = whole.report.into_iter().flat_map(|report| report.loops);
        send(&Finding::Loops(loops.map(|it| (real_path(&it.at.file), it)).collect()));
    }
    send(&Finding::Problems(all));
}

/// If the server has gone, there is nobody to tell.
fn send(finding: &Finding) {
    let frame = to_allocvec_cobs(finding).expect("a finding is plain data");
    _ = io::stdout().write_all(&frame).and_then(|()| io::stdout().flush());
}

fn problems(compilation: &Compilation) -> Vec<Problem> {
    let spot = |span: Option<Span>| -> Option<Spot> {
        let (span, file) = span.map(|it| (it, &compilation.sources[it.file]))?;
        is_users(&file.name)
            .then(|| (real_path(&file.name), Text::from(file.text.clone()).range(span.range())))
    };
    let problem = |diagnostic: &Diagnostic| {
        let (mut message, mut notes) = (diagnostic.message.clone(), Vec::new());
        for note in diagnostic.notes.iter().chain(&diagnostic.callers) {
            match spot(note.span) {
                Some(spot) => notes.push((spot, note.message.clone())),
                None => message += &format!("\n{}", note.message),
            }
        }
        Problem {
            at: spot(diagnostic.span),
            is_error: diagnostic.severity != Severity::Warning,
            message,
            notes,
        }
    };
    compilation.diagnostics.iter().take(MOST_PROBLEMS).map(problem).collect()
}

const MOST_PROBLEMS: usize = 200;

fn names(index: Index, sources: &SourceMap) -> Names {
    let place = |span: Span| Place { file: span.file.index(), bytes: span.range() };
    let file = |(id, name)| File {
        path: if is_users(name) {
            real_path(name)
        } else {
            Path::new(name).file_name().unwrap_or_default().into()
        },
        is_users: is_users(name),
        text: sources[FileId::new(id)].text.clone().into(),
    };
    Names {
        files: sources.names().enumerate().map(file).collect(),
        declared: index.declared.into_iter().map(|(span, it)| (place(span), it)).collect(),
        mentions: index.mentions.into_iter().map(|(span, it)| (place(span), it)).collect(),
        groups: index.groups,
        imported: index.imported.into_iter().map(|(file, group)| (file.index(), group)).collect(),
    }
}

/// The names of the library's files, and of those that the compiler makes up, are no paths.
fn is_users(name: &str) -> bool {
    !name.starts_with(belfry_modules::FOLDER) && !name.starts_with('<')
}

/// By which a file is known, however it is reached. One that has never been saved keeps its own.
pub fn real_path(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().canonicalize().unwrap_or(path.as_ref().to_owned())
}
