//! Expressions as text.

use super::Printer;
use crate::*;

impl Printer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Constant(Constant::String(text) | Constant::Bytes(text)) => {
                self.put(&format!("{:?}", text.as_str()))
            }
            ExprKind::Constant(constant) => {
                self.put(&self.program.types.constant_text(*constant, expr.ty))
            }
            ExprKind::Variable(variable) => self.variable(*variable),
            ExprKind::Move(variable) => {
                self.put("move(");
                self.variable(*variable);
                self.put(")");
            }
            ExprKind::Field(base, index) => {
                self.expr(base);
                let types = &self.program.types;
                match types[base.ty] {
                    Type::Record(id) => {
                        self.put(&format!(".{}", types.records[id].fields[*index].name))
                    }
                    _ => self.put(&format!(".{index}")),
                }
            }
            ExprKind::Component { tuple, index } => {
                self.expr(tuple);
                self.apply("", [&**index]);
            }
            ExprKind::Element { array, indices } => {
                self.expr(array);
                self.list("[", indices, "]", Self::expr);
            }
            ExprKind::Aggregate(parts) => {
                if !self.program.types.is_tuple(expr.ty) {
                    self.ty(expr.ty);
                }
                self.apply("", parts);
            }
            ExprKind::Referring(parts) => self.apply("referring", parts),
            ExprKind::Copy { source, .. } => self.apply("copy", [&**source]),
            ExprKind::Call { function, arguments, .. } => {
                self.function_name(*function);
                self.apply("", arguments);
            }
            ExprKind::Primitive { primitive, arguments } => {
                let described = format!("{primitive:?}");
                let variant = described.split(['(', ' ']).next().unwrap_or_default();
                self.apply(&format!("@{variant}"), arguments)
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => self.after("-", operand),
            ExprKind::Unary(UnaryOp::Not, operand) => self.after("!", operand),
            ExprKind::Binary(op, left, right) => {
                self.after("(", left);
                self.after(&format!(" {} ", symbol(*op)), right);
                self.put(")");
            }
            ExprKind::Convert(operand) => {
                self.after("(", operand);
                self.put(": ");
                self.ty(expr.ty);
                self.put(")");
            }
            ExprKind::If { condition, then, otherwise } => {
                self.after("(if ", condition);
                self.after(" then ", then);
                self.after(" else ", otherwise);
                self.put(")");
            }
            ExprKind::Store { target, value } => {
                self.expr(target);
                self.after(" := ", value);
            }
            ExprKind::Update { op, target, value } => {
                self.expr(target);
                self.after(&format!(" {}= ", symbol(*op)), value);
            }
            ExprKind::Sequence { statements, value } => self.braces(|this| {
                this.statements(statements);
                if value.as_constant() != Some(Constant::None) {
                    this.new_line();
                    this.expr(value);
                }
            }),
            ExprKind::OrHalt(operand) => self.after("try! ", operand),
            ExprKind::Elemental(elemental) => {
                self.put(if elemental.serial { "[for " } else { "[forall " });
                self.iterands(&elemental.iterands);
                self.shared(&elemental.shared);
                self.prologue(" for each task ", &elemental.privates.statements);
                self.after("] ", &elemental.value);
            }
            ExprKind::IteratorCall(call) => self.after("iterate ", call),
            ExprKind::Materialize { lazy, .. } => self.apply("array", [&**lazy]),
            ExprKind::Scan { lazy, identity, .. } => self.apply("scan", [&**lazy, identity]),
        }
    }

    pub(super) fn after(&mut self, text: &str, expr: &Expr) {
        self.put(text);
        self.expr(expr);
    }

    fn apply<'e>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'e Expr>) {
        self.put(name);
        self.list("(", arguments, ")", Self::expr);
    }
}

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Compare(Comparison::Equal) => "==",
        BinaryOp::Compare(Comparison::NotEqual) => "!=",
        BinaryOp::Compare(Comparison::Less) => "<",
        BinaryOp::Compare(Comparison::LessEqual) => "<=",
        BinaryOp::Compare(Comparison::Greater) => ">",
        BinaryOp::Compare(Comparison::GreaterEqual) => ">=",
    }
}
