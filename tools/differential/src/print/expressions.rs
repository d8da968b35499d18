//! Values, places, domains and slices.

use super::Printer;
use super::names::Kind;
use super::words::list;
use crate::number::{INT, Operator};
use crate::program::*;

impl Printer {
    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Literal(INT, value) => value.to_string(),
            Expr::Literal(ty, value) if ty.is_real() => {
                format!("({:?}): {ty}", *value as f64 / ty.one() as f64)
            }
            Expr::Literal(ty, value) => format!("({value}): {ty}"),
            Expr::Read(place) if place.element.is_atomic() => self.place(place) + ".read()",
            Expr::Read(place) => self.place(place),
            Expr::Cast(ty, operand) => format!("{}: {ty}", self.operand(operand)),
            Expr::Binary(operator @ (Operator::Min | Operator::Max), both) => {
                format!("{operator}({})", self.operands(&both[..], ", "))
            }
            Expr::Binary(operator, both) => self.operands(&both[..], &format!(" {operator} ")),
            Expr::Virtual(object, both) => {
                format!("{}.apply({})", self.place(object), self.operands(&both[..], ", "))
            }
            Expr::Choice(condition, arms) => {
                let condition = self.condition(condition);
                format!("if {condition} then {}", self.operands(&arms[..], " else "))
            }
            Expr::Compound(Element::Record(types), parts) => {
                format!("new Pair({}, {})", list(types), self.operands(parts, ", "))
            }
            Expr::Compound(Element::TupleOfRecords(_), parts) => {
                let cell = |it: &Expr| format!("new Cell({}, {})", it.ty(), self.expr(it));
                format!("({})", list(parts.iter().map(cell)))
            }
            Expr::Compound(_, parts) => format!("({})", self.operands(parts, ", ")),
        }
    }

    fn operands(&mut self, all: &[Expr], separator: &str) -> String {
        Vec::from_iter(all.iter().map(|it| self.operand(it))).join(separator)
    }

    fn operand(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Read(_) | Expr::Literal(INT, 0..) => self.expr(expr),
            _ => format!("({})", self.expr(expr)),
        }
    }

    pub(super) fn condition(&mut self, Condition(both): &Condition) -> String {
        self.operands(both, " < ")
    }

    pub(super) fn place(&mut self, place: &Place) -> String {
        let mut whole = self.name(place.name);
        if self.names.home(place.name) == Home::Shared {
            whole = place.name.to_string();
        }
        let whole = subscripted(whole, list(place.indices.iter().map(|it| self.expr(it))));
        match (place.part, place.element) {
            (None, _) => whole,
            (Some(part), Element::Record(_)) => format!("{whole}.{}", ["x", "y"][part]),
            (Some(part), Element::TupleOfRecords(_)) => format!("{whole}({part}).v"),
            (Some(part), _) => format!("{whole}({part})"),
        }
    }

    pub(super) fn view(&mut self, View(name, subscripts): &View) -> String {
        let whole = self.name(*name);
        let each = |subscript: &Subscript| match subscript {
            Subscript::Range(range) => self.range(range),
            Subscript::Index(index) => self.expr(index),
        };
        subscripted(whole, list(subscripts.iter().map(each)))
    }

    pub(super) fn elemental(&mut self, elemental: &Elemental) -> String {
        let Elemental { iterands, value, is_promoted, scan } = elemental;
        let outer = self.names.count();
        let values = if *is_promoted {
            for iterand in iterands {
                if let Iterand::Elements(name, view) = iterand {
                    let spelling = self.view(view);
                    self.names.declare(*name, Kind::Operand(spelling));
                }
            }
            self.expr(value)
        } else {
            let sources = iterands.iter().map(|it| self.source(it)).collect();
            format!("[{}] {}", self.iterate(iterands, sources), self.expr(value))
        };
        self.names.forget_since(outer);
        scan.map_or(values.clone(), |operator| format!("{operator} scan ({values})"))
    }

    /// What a loop takes the iterand's values from.
    pub(super) fn source(&mut self, iterand: &Iterand) -> String {
        match iterand {
            Iterand::Indices(_, Domain::Literal(ranges)) if ranges.len() == 1 => {
                self.ranges(ranges)
            }
            Iterand::Indices(_, domain) => self.domain(domain),
            Iterand::Elements(_, view) => self.view(view),
        }
    }

    /// Declares the iterands' variables.
    pub(super) fn iterate(&mut self, iterands: &[Iterand], sources: Vec<String>) -> String {
        let variables = |iterand: &Iterand| match iterand {
            Iterand::Indices(names, _) => {
                names.iter().for_each(|it| self.names.declare(*it, Kind::Constant));
                if names.len() == 1 { list(names) } else { format!("({})", list(names)) }
            }
            Iterand::Elements(name, _) => {
                self.names.declare(*name, Kind::Scalar);
                name.to_string()
            }
        };
        let variables = list(iterands.iter().map(variables));
        match &sources[..] {
            [only] => format!("{variables} in {only}"),
            _ => format!("({variables}) in zip({})", list(sources)),
        }
    }

    pub(super) fn domain(&mut self, domain: &Domain) -> String {
        match domain {
            Domain::Named(name) => self.name(*name),
            Domain::Of(array) => self.name(*array) + ".domain",
            Domain::Literal(ranges) => format!("{{{}}}", self.ranges(ranges)),
            Domain::Part(name, ranges) => format!("{}[{}]", self.name(*name), self.ranges(ranges)),
            Domain::Distributed(distribution, ranges) => {
                let (map, fluff) = match distribution {
                    Distribution::Block => ("block", String::new()),
                    Distribution::Cyclic => ("cyclic", String::new()),
                    Distribution::Stencil => {
                        ("stencil", format!(", fluff=({})", "1,".repeat(ranges.len())))
                    }
                };
                format!("{map}Dist.createDomain({{{}}}, Targets{fluff})", self.ranges(ranges))
            }
        }
    }

    pub(super) fn ranges(&mut self, ranges: &[Range]) -> String {
        list(ranges.iter().map(|it| self.range(it)))
    }

    pub(super) fn range(&mut self, Range { low, high, stride }: &Range) -> String {
        let by = if *stride == 1 { String::new() } else { format!(" by {stride}") };
        format!("{}..{}{by}", self.expr(low), self.expr(high))
    }
}

fn subscripted(name: String, subscripts: String) -> String {
    if subscripts.is_empty() { name } else { format!("{name}[{subscripts}]") }
}
