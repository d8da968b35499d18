//! `belfry lsp`, as an editor speaks to it.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{BELFRY, Project, assert_holds};

const MAIN: &str = "use Shapes;
proc main() {
  var all: [1..4] circle;
  const first = area(all[1]);
  on here.gpus[0] {
    var A: [1..8] real;
    forall i in 1..8 do A[i] = i;
    forall i in 1..8 do A[i] = halved(i);
  }
}
proc halved(n: int): real do return if n > 8 then halved(n / 2) else n;
";

const SHAPES: &str = "record circle { var radius = 1.0; proc width do return 2 * radius; }
// Of any shape with a radius.
proc area(shape) do return 3 * shape.radius ** 2;
";

struct Editor {
    project: Project,
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn start() -> Self {
        let project = Project::new(MAIN);
        project.write("lib/Shapes.chpl", SHAPES);
        let mut command = Command::new(BELFRY);
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor =
            Editor { output: BufReader::new(server.stdout.take().unwrap()), project, server };
        let folders = json!([{ "name": "", "uri": editor.uri("") }]);
        editor.request("initialize", json!({ "capabilities": {}, "workspaceFolders": folders }));
        editor.notify("initialized", json!({}));
        for (file, text) in [("a.chpl", MAIN), ("lib/Shapes.chpl", SHAPES)] {
            let document = json!({ "uri": editor.uri(file), "languageId": "chapel", "version": 0, "text": text });
            editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
        editor.settle();
        editor
    }

    fn uri(&self, file: &str) -> String {
        format!("file://{}", self.project.path(file).display())
    }

    fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// Its result, and the notifications that come first.
    fn request(&mut self, method: &str, params: Value) -> (Value, Vec<Value>) {
        let message = Message::from(Request::new(1.into(), method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        let mut notified = Vec::new();
        loop {
            match Message::read(&mut self.output).unwrap().expect("the server goes on") {
                Message::Response(response) => {
                    return (response.result.unwrap_or_default(), notified);
                }
                Message::Notification(notification) => notified.push(notification.params),
                Message::Request(_) => {}
            }
        }
    }

    /// Hints wait for the analysis to end, since this editor cannot be told to ask again.
    fn settle(&mut self) -> (Value, Vec<Value>) {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
        self.request(
            "textDocument/inlayHint",
            json!({ "textDocument": { "uri": self.uri("a.chpl") }, "range": range }),
        )
    }

    fn change(&mut self, file: &str, text: &str) {
        let document = json!({ "uri": self.uri(file), "version": 1 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// The file's problems after that.
    fn edit(&mut self, file: &str, text: &str) -> Value {
        self.change(file, text);
        let published = self.settle().1.into_iter().rfind(|it| it["uri"] == self.uri(file));
        published.expect("each analysis is published")["diagnostics"].take()
    }

    fn ask(&mut self, method: &str, (line, character): (u32, u32)) -> Value {
        let params = json!({
            "textDocument": { "uri": self.uri("a.chpl") },
            "position": { "line": line, "character": character },
            "context": { "includeDeclaration": true },
        });
        self.request(&format!("textDocument/{method}"), params).0
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}

fn each(list: &Value, pointer: &str) -> Vec<String> {
    let text = |it: &Value| it.pointer(pointer).unwrap().to_string().trim_matches('"').to_owned();
    list.as_array().unwrap().iter().map(text).collect()
}

#[test]
fn a_modules_unsaved_text_is_checked_in_its_program() {
    let mut editor = Editor::start();
    let problems = editor.edit("lib/Shapes.chpl", &SHAPES.replace("shape.radius", "shape.radios"));
    assert_eq!(each(&problems, "/range/start/line"), ["2"]);
    assert_holds(&each(&problems, "/message")[0], &["'radios'", "did you mean 'radius'?"]);
    assert_eq!(editor.edit("lib/Shapes.chpl", SHAPES), json!([]));
    let problems = editor.edit("a.chpl", &format!("{MAIN}proc idle() do return nowhere;"));
    assert_eq!(each(&problems, "/severity"), ["2"]);
}

#[test]
fn names_have_types_definitions_and_references() {
    let mut editor = Editor::start();
    assert_holds(&editor.ask("hover", (3, 9)).to_string(), &["first: real(64)"]);
    assert_holds(
        &editor.ask("hover", (3, 17)).to_string(),
        &["proc area(shape)", "returns real(64)", "Of any shape"],
    );
    let definitions = editor.ask("definition", (3, 17));
    assert_eq!(each(&definitions, "/uri"), [editor.uri("lib/Shapes.chpl")]);
    assert_eq!(each(&definitions, "/range/start/line"), ["2"]);
    // Each loop has an `i` of its own.
    assert_eq!(
        each(&editor.ask("references", (6, 11)), "/range/start/character"),
        ["11", "26", "31"]
    );
    assert_eq!(each(&editor.ask("documentSymbol", (0, 0)), "/name"), ["main", "halved"]);
    assert_eq!(
        each(&editor.request("workspace/symbol", json!({ "query": "wid" })).0, "/name"),
        ["width"]
    );
}

#[test]
fn members_are_offered_while_the_file_does_not_parse() {
    let mut editor = Editor::start();
    editor.edit("a.chpl", &MAIN.replace("  on here", "  all[1 + (2)].\n  on here"));
    assert_eq!(each(&editor.ask("completion", (4, 15)), "/label"), ["radius", "width"]);
    let names = each(&editor.ask("completion", (4, 2)), "/label");
    let has = ["all", "area", "forall", "writeln", "n", "shape"]
        .map(|it| names.iter().any(|name| name == it));
    assert_eq!(has, [true, true, true, true, false, false]);
    assert_eq!(each(&editor.ask("definition", (8, 33)), "/range/start/line"), ["11"]);
}

#[test]
fn each_parallel_loop_says_whether_it_is_a_kernel() {
    let hints = Editor::start().settle().0;
    assert_eq!(each(&hints, "/position/line"), ["6", "7"]);
    assert_holds(&each(&hints, "/label").join("\n"), &["kernel: ", "\nnot a kernel: ", "'halved'"]);
}

#[test]
fn it_survives_every_beginning_of_a_file() {
    let mut editor = Editor::start();
    for end in (0..MAIN.len()).step_by(3) {
        editor.change("a.chpl", &format!("{}é", &MAIN[..end]));
        let (line, last) = MAIN[..end].split('\n').enumerate().last().unwrap();
        for method in ["hover", "definition", "references", "completion", "documentSymbol"] {
            editor.ask(method, (line as u32, last.len() as u32));
        }
    }
    assert_eq!(editor.edit("a.chpl", MAIN), json!([]));
}
