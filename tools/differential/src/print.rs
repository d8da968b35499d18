//! Programs as Chapel source.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::number::{INT, Operator, Scalar};
use crate::program::*;

/// One source file that runs all the programs. `prelude.chpl` has its configs.
pub fn source(programs: &[Program]) -> String {
    let mut text = include_str!("prelude.chpl").to_owned();
    let mut calls = String::new();
    for program in programs {
        let Program { seed, inputs, stray, is_constant, .. } = program;
        let call = |input: &Input| match is_constant {
            true => format!("seed{seed}();"),
            false => format!("seed{seed}({});", list(input)),
        };
        text += &procedures(program);
        calls += &format!("  if stray < 0 && (chosen < 0 || chosen == {seed}) {{\n");
        calls.extend(
            inputs.iter().map(|it| format!("    writeln(\"seed {seed}\"); {}\n", call(it))),
        );
        calls += "  }\n";
        calls.extend(stray.iter().map(|it| format!("  if stray == {seed} then {}\n", call(it))));
    }
    format!("{text}\non (if onGpu then here.gpus[0] else here) {{\n{calls}}}\n")
}

fn procedures(program: &Program) -> String {
    let Program { seed, body, inputs, is_constant, .. } = program;
    let mut printer = Printer { seed: *seed, constants: PARAMETERS.to_vec(), ..Printer::default() };
    let body = printer.block(body);
    let head = if *is_constant {
        let values = PARAMETERS.iter().zip(inputs[0]).map(|(name, it)| format!("{name} = {it}"));
        format!("proc seed{seed}() {{\n  const {};", list(values))
    } else {
        format!("proc seed{seed}({}) {{", list(PARAMETERS.map(|name| format!("{name}: int"))))
    };
    format!("{}\n{head}\n{body}}}\n", printer.callees)
}

#[derive(Default)]
struct Printer {
    seed: u64,
    callees: String,
    /// Those in scope.
    constants: Vec<Name>,
    /// The names that stand for something longer: a field, or an operand of a promotion.
    spellings: BTreeMap<Name, String>,
}

impl Printer {
    /// Indented lines.
    fn block(&mut self, body: &[Statement]) -> String {
        let outer = self.constants.len();
        let statements: Vec<_> = body.iter().map(|it| self.statement(it)).collect();
        self.constants.truncate(outer);
        statements.iter().flat_map(|it| it.lines()).map(|line| format!("  {line}\n")).collect()
    }

    fn statement(&mut self, statement: &Statement) -> String {
        let assigns =
            |operator: &Option<Operator>| operator.map_or("=".into(), |it| format!("{it}="));
        match statement {
            Statement::Scalar { name, is_constant, value } => {
                self.constants.extend(is_constant.then_some(name));
                let keyword = if *is_constant { "const" } else { "var" };
                format!("{keyword} {name} = {};", self.expr(value))
            }
            Statement::Domain(name, ranges) => {
                self.constants.push(*name);
                format!("const {name} = {{{}}};", self.ranges(ranges))
            }
            Statement::Array { name, domain, element, value, home } => {
                let domain = domain.as_ref().map(|it| self.domain(it));
                let value = value.as_ref().map(|it| format!(" = {}", self.elemental(it)));
                self.array(*name, domain, *element, value, *home)
            }
            Statement::Alias(name, view, ranges) if ranges.is_empty() => {
                format!("ref {name} = {};", self.view(view))
            }
            Statement::Alias(name, view, ranges) => {
                format!("ref {name} = {}.reindex({});", self.view(view), self.ranges(ranges))
            }
            Statement::Reference(name, place) => format!("ref {name} = {};", self.place(place)),
            Statement::Fill(name, seed) => format!("fill({}, {seed});", self.name(*name)),
            Statement::Assign(place, operator, value) => {
                format!("{} {} {};", self.place(place), assigns(operator), self.expr(value))
            }
            Statement::AssignAll(target, operator, value) => {
                format!("{} {} {};", self.view(target), assigns(operator), self.elemental(value))
            }
            Statement::Swap(one, other) => format!("{} <=> {};", self.view(one), self.view(other)),
            Statement::Atomic(place, operator, value) => {
                let (target, value, verb) =
                    (self.place(place), self.expr(value), format!("{operator:?}"));
                match place.element {
                    Element::Atomic(_) => format!("{target}.{}({value});", verb.to_lowercase()),
                    _ => format!("gpuAtomic{verb}({target}, {value});"),
                }
            }
            Statement::Reduce(name, operator, source) => {
                self.constants.push(*name);
                format!("const {name} = {operator} reduce ({});", self.elemental(source))
            }
            Statement::Accumulate(name, _, value) => {
                format!("{name} reduce= {};", self.expr(value))
            }
            Statement::Scan(target, operator, source) => {
                format!("{} = {operator} scan ({});", self.view(target), self.elemental(source))
            }
            Statement::Print(value) => format!("writeln(bits({}));", self.expr(value)),
            Statement::Digest(name) => format!("digest({});", self.name(*name)),
            Statement::Nest(header, body) => self.nest(header, body),
        }
    }

    fn array(
        &mut self,
        name: Name,
        domain: Option<String>,
        element: Element,
        value: Option<String>,
        home: Home,
    ) -> String {
        match (home, domain) {
            (Home::Field, Some(domain)) => {
                self.spellings.insert(name, format!("{name}.items"));
                let value = value.map(|it| format!("\n{name}.items{it};")).unwrap_or_default();
                format!("var {name} = new Box({element}, {domain});{value}")
            }
            (_, domain) => {
                let place = if home == Home::Host { "on Locales[0] " } else { "" };
                let ty = domain.map(|it| format!(": [{it}] {element}")).unwrap_or_default();
                format!("{place}var {name}{ty}{};", value.unwrap_or_default())
            }
        }
    }

    fn nest(&mut self, header: &Header, body: &[Statement]) -> String {
        let (outer, constants) = (self.constants.len(), list(&self.constants));
        if let Header::For(index, _) = header {
            self.constants.push(*index);
        }
        let body = format!("{{\n{}}}", self.block(body));
        self.constants.truncate(outer);
        match header {
            Header::Block => body,
            Header::If(condition) => format!("if {} {body}", self.condition(condition)),
            Header::For(index, range) => format!("for {index} in {} {body}", self.range(range)),
            Header::Forall(iterands, intent) => {
                let intent =
                    intent.map(|(operator, name)| format!("with ({operator} reduce {name}) "));
                format!("forall {} {}{body}", self.iterands(iterands), intent.unwrap_or_default())
            }
            Header::Foreach(iterands) => format!("foreach {} {body}", self.iterands(iterands)),
            Header::Call(name, arguments) => {
                let name = format!("seed{}{name}", self.seed);
                let formals = list(arguments.iter().map(|(formal, _)| format!("ref {formal}")));
                self.callees += &format!("\nproc {name}({formals}, {constants}) {body}\n");
                format!(
                    "{name}({}, {constants});",
                    list(arguments.iter().map(|it| self.view(&it.1)))
                )
            }
        }
    }

    fn elemental(&mut self, Elemental { iterands, value, is_promoted }: &Elemental) -> String {
        if !is_promoted {
            return format!("[{}] {}", self.iterands(iterands), self.expr(value));
        }
        for iterand in iterands {
            if let Iterand::Elements(name, view) = iterand {
                self.spellings.insert(*name, self.view(view));
            }
        }
        self.expr(value)
    }

    fn iterands(&self, iterands: &[Iterand]) -> String {
        let each = |iterand: &Iterand| match iterand {
            Iterand::Indices(names, Domain::Literal(ranges)) if ranges.len() == 1 => {
                (list(names), self.ranges(ranges))
            }
            Iterand::Indices(names, domain) if names.len() == 1 => {
                (list(names), self.domain(domain))
            }
            Iterand::Indices(names, domain) => (format!("({})", list(names)), self.domain(domain)),
            Iterand::Elements(name, view) => (name.to_string(), self.view(view)),
        };
        let (names, sources): (Vec<_>, Vec<_>) = iterands.iter().map(each).unzip();
        match iterands {
            [_] => format!("{} in {}", names[0], sources[0]),
            _ => format!("({}) in zip({})", list(names), list(sources)),
        }
    }

    fn domain(&self, domain: &Domain) -> String {
        match domain {
            Domain::Named(name) => name.to_string(),
            Domain::Of(array) => format!("{}.domain", self.name(*array)),
            Domain::Literal(ranges) => format!("{{{}}}", self.ranges(ranges)),
        }
    }

    fn ranges(&self, ranges: &[Range]) -> String {
        list(ranges.iter().map(|it| self.range(it)))
    }

    fn range(&self, Range { low, high, stride }: &Range) -> String {
        let by = if *stride == 1 { String::new() } else { format!(" by {stride}") };
        format!("{}..{}{by}", self.expr(low), self.expr(high))
    }

    fn view(&self, View(name, subscripts): &View) -> String {
        let each = |subscript: &Subscript| match subscript {
            Subscript::Range(range) => self.range(range),
            Subscript::Index(index) => self.expr(index),
        };
        self.subscripted(*name, list(subscripts.iter().map(each)))
    }

    fn place(&self, place: &Place) -> String {
        let whole =
            self.subscripted(place.name, list(place.indices.iter().map(|it| self.expr(it))));
        match (place.part, place.element) {
            (Some(part), Element::Tuple(_)) => format!("{whole}({part})"),
            (Some(part), _) => format!("{whole}.{}", ["x", "y"][part]),
            (None, _) => whole,
        }
    }

    fn subscripted(&self, name: Name, subscripts: String) -> String {
        let name = self.name(name);
        if subscripts.is_empty() { name } else { format!("{name}[{subscripts}]") }
    }

    fn name(&self, name: Name) -> String {
        self.spellings.get(&name).cloned().unwrap_or_else(|| name.to_string())
    }

    fn condition(&self, Condition([less, more]): &Condition) -> String {
        format!("{} < {}", self.operand(less), self.operand(more))
    }

    fn expr(&self, expr: &Expr) -> String {
        let both = |both: &[Expr; 2]| both.each_ref().map(|it| self.operand(it));
        match expr {
            Expr::Literal(INT, value) => value.to_string(),
            Expr::Literal(ty, value) if ty.is_real() => {
                format!("({:?}): {ty}", *value as f64 / ty.one() as f64)
            }
            Expr::Literal(ty, value) => format!("({value}): {ty}"),
            Expr::Read(place @ Place { element: Element::Atomic(_), .. }) => {
                format!("{}.read()", self.place(place))
            }
            Expr::Read(place) => self.place(place),
            Expr::Cast(ty, operand) => format!("{}: {ty}", self.operand(operand)),
            Expr::Binary(operator @ (Operator::Min | Operator::Max), operands) => {
                format!("{operator}({})", list(both(operands)))
            }
            Expr::Binary(operator, operands) => both(operands).join(&format!(" {operator} ")),
            Expr::Choice(condition, arms) => {
                format!("if {} then {}", self.condition(condition), both(arms).join(" else "))
            }
            Expr::Pair(Element::Record(types), parts) => {
                format!("new Pair({}, {})", list(types), list(both(parts)))
            }
            Expr::Pair(_, parts) => format!("({})", list(both(parts))),
        }
    }

    fn operand(&self, expr: &Expr) -> String {
        match expr {
            Expr::Read(_) | Expr::Literal(INT, 0..) => self.expr(expr),
            _ => format!("({})", self.expr(expr)),
        }
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase().replace("(64)", ""))
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Plain(ty) => write!(f, "{ty}"),
            Self::Atomic(ty) => write!(f, "atomic {ty}"),
            Self::Tuple(types) => write!(f, "({})", list(types)),
            Self::Record(types) => write!(f, "Pair({})", list(types)),
        }
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Min => "min",
            Self::Max => "max",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
        })
    }
}
