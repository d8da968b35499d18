//! Control flow, loops in each style, tasks and calls.

use std::mem::{replace, take};

use super::names::{Kind, Uses};
use super::words::list;
use super::{Printer, indented};
use crate::program::*;

impl Printer {
    pub(super) fn nest(&mut self, header: &Header, body: &[Statement]) -> String {
        let (outer, privates) = (self.names.count(), self.privates.take());
        let text = match header {
            Header::Block => self.braces(body),
            Header::If(condition) => {
                format!("if {} {}", self.condition(condition), self.braces(body))
            }
            Header::For(index, range) => {
                self.names.declare(*index, Kind::Constant);
                format!("for {index} in {} {}", self.range(range), self.braces(body))
            }
            Header::While { trips, condition, is_tested_first } => {
                self.names.note_change(*trips);
                let test =
                    format!("{trips} < {} && {}", self.name(STEPS), self.condition(condition));
                let body = format!("{{\n  {trips} += 1;\n{}}}", self.block(body));
                match is_tested_first {
                    true => format!("while {test} {body}"),
                    false => format!("do {body} while {test};"),
                }
            }
            Header::Loop(header) => self.parallel_loop(header, body),
            Header::Tasks(Spawn::Cobegin, intent) => self.task("cobegin", *intent, body),
            Header::Tasks(Spawn::Begin, intent) => {
                let tasks = body.chunks(1).map(|it| self.task("begin", *intent, it));
                format!("sync {{\n{}}}", indented(&Vec::from_iter(tasks)))
            }
            Header::On(site) => format!("on {site} {}", self.braces(body)),
            Header::Try(code) => {
                let (throws, body) = (self.throws, self.braces(body));
                self.throws = throws;
                self.names.note_change(*code);
                let known = format!("catch refusal: Refusal {{ {code} = refusal.code; }}");
                format!("try {body} {known} catch {{ {code} = {TASK_ERRORS}; }}")
            }
            Header::Defer => format!("defer {}", self.braces(body)),
            Header::Call(name, arguments) => self.call(*name, arguments, body),
        };
        self.names.forget_since(outer);
        self.privates = privates;
        text
    }

    fn braces(&mut self, body: &[Statement]) -> String {
        format!("{{\n{}}}", self.block(body))
    }

    fn task(&mut self, keyword: &str, intent: Option<Intent>, body: &[Statement]) -> String {
        let (outer, body) = (self.names.enter(), self.braces(body));
        let uses = self.names.leave(outer);
        format!("{keyword} {}{body}", with(&self.intents(uses, intent)))
    }

    fn parallel_loop(&mut self, header: &Loop, body: &[Statement]) -> String {
        let Loop { iterands, reduces, style } = header;
        let is_serial = matches!(style, Style::Serial | Style::Recursive);
        let reduces = reduces.filter(|_| !is_serial);
        let sources = iterands.iter().map(|it| self.styled_source(it, *style)).collect();
        let (outer, reduced) = (self.names.enter(), self.reduced.len());
        self.reduced.extend(reduces.map(|it| it.1));
        self.privates = matches!(style, Style::Forall(_)).then(Vec::new);
        let (head, body) = (self.iterate(iterands, sources), self.braces(body));
        self.reduced.truncate(reduced);
        let mut uses = self.names.leave(outer);
        uses.retain(|name, _| reduces.is_none_or(|it| it.1 != *name));
        let intent = if let Style::Forall(intent) = style { *intent } else { None };
        let mut intents = self.intents(uses, intent);
        intents.extend(reduces.map(|(operator, name)| format!("{operator} reduce {name}")));
        intents.extend(self.privates.take().unwrap_or_default());
        let with = with(&intents);
        match style {
            _ if is_serial => format!("for {head} {body}"),
            Style::Foreach => format!("foreach {head} {with}{body}"),
            Style::Coforall => {
                format!("coforall part in 0..<3 {with}do forall {head} {with}{body}")
            }
            _ => format!("forall {head} {with}{body}"),
        }
    }

    fn styled_source(&mut self, iterand: &Iterand, style: Style) -> String {
        let source = self.source(iterand);
        match (iterand, style) {
            (Iterand::Elements(_, View(array, _)), _) if self.names.is_mutable_array(*array) => {
                self.names.note_change(*array);
                let is_wrapped = matches!(style, Style::Standalone | Style::Serial);
                if is_wrapped { format!("items({source})") } else { source }
            }
            (Iterand::Indices(..), Style::Standalone | Style::Serial) => {
                format!("indices({source})")
            }
            (Iterand::Indices(names, domain), _) => {
                let mut ranges = match domain {
                    Domain::Literal(ranges) => {
                        Vec::from_iter(ranges.iter().map(|it| self.range(it)))
                    }
                    _ => (0..names.len()).map(|it| format!("{source}.dim({it})")).collect(),
                };
                match style {
                    Style::LeaderFollower => format!("thirds({})", ranges[0]),
                    Style::Recursive => format!("halves({0}, 0, ({0}).size)", ranges[0]),
                    Style::Coforall => {
                        ranges[0] = format!("third({}, part)", ranges[0]);
                        format!("{{{}}}", list(ranges))
                    }
                    _ => source,
                }
            }
            _ => source,
        }
    }

    /// Those that Chapel requires. With an intent for scalars, also those that it would infer.
    fn intents(&self, uses: Uses, scalars: Option<Intent>) -> Vec<String> {
        let intent = |name, access| match (self.names.kind(name)?, access) {
            (Kind::Array(Home::Module(_) | Home::Owned | Home::Shared, _), _) => None,
            (Kind::ModuleScalar, Access::Mutable) => Some(Intent::Ref),
            (
                Kind::Scalar | Kind::Array(Home::Record | Home::TupleOfRecords, _),
                Access::Mutable,
            ) => Some(Intent::Ref),
            (Kind::Array(..), Access::Mutable) => scalars.and(Some(Intent::Ref)),
            (Kind::Array(..), Access::Constant) => scalars.and(Some(Intent::ConstRef)),
            (Kind::Scalar | Kind::ModuleScalar | Kind::Constant, _) => scalars,
            (Kind::Handle | Kind::Operand(_), _) => None,
        };
        let each = |(name, access)| match (intent(name, access)?, self.names.kind(name)?) {
            (intent, Kind::ModuleScalar) => Some(format!("{intent} {}", self.global(name))),
            (intent, _) => Some(format!("{intent} {name}")),
        };
        uses.into_iter().filter_map(each).collect()
    }

    fn call(&mut self, name: Name, arguments: &[Argument], body: &[Statement]) -> String {
        let mut actuals = Vec::from_iter(arguments.iter().map(|it| self.actual(it)));
        let (outer, throws) = (self.names.enter(), take(&mut self.throws));
        let mut formals = Vec::from_iter(arguments.iter().map(|it| self.formal(it)));
        let body = self.braces(body);
        for used in self.names.leave(outer).into_keys() {
            if let Some(Kind::Constant | Kind::Handle) = self.names.kind(used) {
                formals.push(used.to_string());
                actuals.push(used.to_string());
            }
        }
        let callee_throws = replace(&mut self.throws, throws);
        self.throws |= callee_throws;
        let (name, throws) = (self.global(name), "throws ".repeat(callee_throws.into()));
        self.module_level += &format!("proc {name}({}) {throws}{body}\n\n", list(formals));
        format!("{name}({});", list(actuals))
    }

    fn actual(&mut self, Argument { intent, actual, .. }: &Argument) -> String {
        let (name, text) = match actual {
            Actual::Array(view) => (view.0, self.view(view)),
            Actual::Scalar(place) => (place.name, self.place(place)),
        };
        if intent.changes_actual() {
            self.names.note_change(name);
        }
        text
    }

    fn formal(&mut self, Argument { formal, intent, actual }: &Argument) -> String {
        let (kind, ty) = match actual {
            Actual::Array(_) => (Kind::Array(Home::Here, intent.access()), "[]".into()),
            Actual::Scalar(place) => (Kind::Scalar, place.content().to_string()),
        };
        self.names.declare(*formal, kind);
        format!("{intent} {formal}: {ty}")
    }
}

fn with(intents: &[String]) -> String {
    if intents.is_empty() { String::new() } else { format!("with ({}) ", list(intents)) }
}
