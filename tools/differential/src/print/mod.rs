//! Programs as Chapel source.

mod declarations;
mod expressions;
mod names;
mod nests;
mod words;

use self::names::{Kind, Names};
use self::words::list;
use crate::number::Operator;
use crate::program::*;

/// The comment that starts each program's part of a source file, before its seed.
pub const SEED_MARK: &str = "// Seed ";

/// One source file that runs all the programs. `prelude.chpl` has its configs.
pub fn source(programs: &[Program]) -> String {
    let mut text = include_str!("prelude.chpl").to_owned();
    // Naming `Locales` changes how all of a program is compiled.
    text += match programs.iter().any(|it| it.is_distributed) {
        true => include_str!("cluster.chpl"),
        false => include_str!("node.chpl"),
    };
    let mut calls = String::new();
    for program in programs {
        let Program { seed, runs, stray, is_constant, .. } = program;
        let call = |run: &Run| match is_constant {
            true => format!("seed{seed}();"),
            false => format!("seed{seed}({});", list(run.input)),
        };
        text += &procedures(program);
        calls += &format!("  if stray < 0 && (chosen < 0 || chosen == {seed}) {{\n");
        calls.extend(runs.iter().map(|it| format!("    writeln(\"seed {seed}\"); {}\n", call(it))));
        calls += "  }\n";
        calls.extend(stray.iter().map(|it| format!("  if stray == {seed} then {}\n", call(it))));
    }
    format!("{text}\non start {{\n{calls}}}\n")
}

/// What [`source`] prints for these programs.
pub fn expected_output(programs: &[Program]) -> String {
    let runs = programs.iter().flat_map(|it| it.runs.iter().map(|run| (it.seed, &run.output)));
    runs.map(|(seed, output)| format!("seed {seed}\n{output}")).collect()
}

fn procedures(program: &Program) -> String {
    let Program { seed, body, runs, is_constant, .. } = program;
    let mut printer = Printer { seed: *seed, ..Printer::default() };
    PARAMETERS.into_iter().for_each(|it| printer.names.declare(it, Kind::Constant));
    let body = printer.block(body);
    let head = if *is_constant {
        let values =
            PARAMETERS.iter().zip(runs[0].input).map(|(name, it)| format!("{name} = {it}"));
        format!("proc seed{seed}() {{\n  const {};", list(values))
    } else {
        format!("proc seed{seed}({}) {{", list(PARAMETERS.map(|name| format!("{name}: int"))))
    };
    format!("\n{SEED_MARK}{seed}\n{}{head}\n{body}}}\n", printer.module_level)
}

#[derive(Default)]
struct Printer {
    seed: u64,
    /// The program's callees and module-level variables.
    module_level: String,
    names: Names,
    /// The variables that have a reduce intent here.
    reduced: Vec<Name>,
    /// Directly inside a `forall`, the task-private variables that it must declare.
    privates: Option<Vec<String>>,
    /// Whether an error may leave what has been printed of the current procedure.
    throws: bool,
}

impl Printer {
    /// Indented lines.
    fn block(&mut self, body: &[Statement]) -> String {
        let outer = self.names.count();
        let statements: Vec<_> = body.iter().map(|it| self.statement(it)).collect();
        self.names.forget_since(outer);
        indented(&statements)
    }

    fn statement(&mut self, statement: &Statement) -> String {
        let assigns =
            |operator: &Option<Operator>| operator.map_or("=".into(), |it| format!("{it}="));
        if let Some(name) = target(statement) {
            self.names.note_change(name);
        }
        match statement {
            Statement::Constant(name, value) => {
                let value = self.expr(value);
                self.constant(*name, Kind::Constant, value)
            }
            Statement::Variable { name, element, value, storage } => {
                self.variable(*name, *element, value, *storage)
            }
            Statement::Domain(name, access, domain) => {
                let keyword = if *access == Access::Mutable { "var" } else { "const" };
                self.names.declare(*name, Kind::Handle);
                format!("{keyword} {name} = {};", self.domain(domain))
            }
            Statement::Array(declaration) => self.array(declaration),
            Statement::Alias(name, alias) => self.alias(*name, alias),
            Statement::Reference { name, access, place, is_returned } => {
                self.reference(*name, *access, place, *is_returned)
            }
            Statement::Operation(name, ty, class) => {
                let value = match class {
                    Some(class) => format!("operation({ty}, {})", self.expr(class)),
                    None => format!("for which in 0..1 do operation({ty}, which)"),
                };
                self.constant(*name, Kind::Handle, value)
            }
            Statement::Resize(name, ranges) => {
                format!("{} = {{{}}};", self.domain_variable(*name), self.ranges(ranges))
            }
            Statement::UpdateFluff(name) => format!("{}.updateFluff();", self.name(*name)),
            Statement::Fill(name, seed) => format!("fill({}, {seed});", self.name(*name)),
            Statement::Assign(place, operator, value) => {
                format!("{} {} {};", self.place(place), assigns(operator), self.expr(value))
            }
            Statement::AssignAll(target, operator, value) => {
                format!("{} {} {};", self.view(target), assigns(operator), self.elemental(value))
            }
            Statement::Swap(one, other) => {
                self.names.note_change(other.0);
                format!("{} <=> {};", self.view(one), self.view(other))
            }
            Statement::Atomic(place, operator, value) => {
                let (target, value, verb) =
                    (self.place(place), self.expr(value), format!("{operator:?}"));
                match place.element {
                    Element::Atomic(_) => format!("{target}.{}({value});", verb.to_lowercase()),
                    _ => format!("gpuAtomic{verb}({target}, {value});"),
                }
            }
            Statement::Reduce(name, operator, source) => {
                let value = format!("{operator} reduce ({})", self.elemental(source));
                self.constant(*name, Kind::Constant, value)
            }
            Statement::Accumulate(place, operator, value) => {
                self.accumulate(place, *operator, value)
            }
            Statement::Print(value) => format!("writeln(bits({}));", self.expr(value)),
            Statement::Digest(name) => format!("digest({});", self.name(*name)),
            Statement::Throw(code) => {
                self.throws = true;
                format!("throw new Refusal({code});")
            }
            Statement::Break => "break;".into(),
            Statement::Nest(header, body) => self.nest(header, body),
        }
    }

    fn accumulate(&mut self, place: &Place, operator: Operator, value: &Expr) -> String {
        let (target, value) = (self.place(place), self.expr(value));
        match operator {
            _ if place.indices.is_empty() && self.reduced.contains(&place.name) => {
                format!("{target} reduce= {value};")
            }
            Operator::Min | Operator::Max => format!("{target} = {operator}({target}, {value});"),
            _ => format!("{target} {operator}= {value};"),
        }
    }
}

/// What the statement itself changes.
fn target(statement: &Statement) -> Option<Name> {
    use Statement::*;
    match statement {
        Resize(name, _) | UpdateFluff(name) | Fill(name, _) => Some(*name),
        Assign(place, ..) | Atomic(place, ..) | Accumulate(place, ..) => Some(place.name),
        AssignAll(view, ..) | Swap(view, _) => Some(view.0),
        _ => None,
    }
}

fn indented(statements: &[String]) -> String {
    statements.iter().flat_map(|it| it.lines()).map(|line| format!("  {line}\n")).collect()
}
