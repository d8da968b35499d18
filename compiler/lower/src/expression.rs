//! Expressions, for their values or their effects.

use belfry_dialects::{Builder, Purpose, Value};
use belfry_typed::{Constant, Expr, ExprKind, Primitive, Type, TypeId};

use crate::body::Body;
use crate::control::yielding_nothing;
use crate::place::Place;
use crate::scope::Blocks;

impl<'p> Body<'_, 'p> {
    /// The bits of a value that stays its owner's, or the current scope's if it is a temporary.
    pub fn value(&mut self, expr: &'p Expr) -> Value {
        if self.program.types.is_plain(expr.ty) {
            return self.take(expr);
        }
        let place = self.place(expr);
        self.at(expr.span, |body| body.load(&place))
    }

    /// As [`Self::value`], but a variable is not read yet: a later operand may still change it.
    pub fn operand(&mut self, expr: &'p Expr) -> Place {
        match expr.kind {
            ExprKind::Variable(variable) => self.variable(variable),
            _ => Place::Value(self.value(expr)),
        }
    }

    pub fn values(&mut self, exprs: &'p [Expr]) -> Vec<Value> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// A value for the caller to keep: that of a temporary, or of a place of plain type.
    pub fn take(&mut self, expr: &'p Expr) -> Value {
        self.at(expr.span, |body| match &expr.kind {
            ExprKind::Constant(constant) => body.constant(*constant, expr.ty),
            ExprKind::Move(variable) => {
                let place = body.variable(*variable);
                body.set_live(*variable, false);
                body.load(&place)
            }
            ExprKind::Aggregate(parts) => {
                let places = body.in_turn(parts, |_| true, |_, _| unreachable!("all are taken"));
                let parts: Vec<_> = places.iter().map(|place| body.load(place)).collect();
                body.aggregate(expr.ty, &parts)
            }
            ExprKind::Copy { source, function } => {
                body.call(*function, std::slice::from_ref(source)).expect("a copy has a value")
            }
            ExprKind::Unary(op, operand) => {
                let operand = body.take(operand);
                body.unary(*op, operand)
            }
            ExprKind::Binary(op, left, right) => {
                let operands =
                    [left, right].map(|side| body.operand(side)).map(|side| body.load(&side));
                body.binary(*op, left.ty, operands)
            }
            ExprKind::Convert(operand) => {
                let value = body.take(operand);
                body.convert(value, operand.ty, expr.ty)
            }
            ExprKind::If { condition, then, otherwise } => {
                let (condition, ty) = (body.value(condition), body.unit.ty(expr.ty));
                body.select(
                    expr,
                    condition,
                    &[ty],
                    |body| vec![body.take(then)],
                    |body| vec![body.take(otherwise)],
                )[0]
            }
            ExprKind::Sequence { statements, value } => {
                body.statements(statements);
                body.take(value)
            }
            ExprKind::OrHalt(operand) => body.halting(|body| body.take(operand)),
            ExprKind::Scan { lazy, identity, combine, assertion } => {
                body.scan(lazy, expr.ty, identity, *combine, *assertion)
            }
            ExprKind::Materialize { lazy, name, assertion } => {
                body.materialize(lazy, expr.ty, name, *assertion)
            }
            _ if !expr.is_temporary(body.program) => {
                let place = body.place(expr);
                if !body.program.types.is_lazy(expr.ty) {
                    return body.load(&place);
                }
                let slots = body.slot_values(place, expr.ty);
                body.b.tuple(&slots)
            }
            ExprKind::Call { function, arguments, .. } => {
                body.call(*function, arguments).expect("the call has a value")
            }
            ExprKind::Primitive { primitive, arguments } => {
                body.primitive(*primitive, arguments, expr.ty).expect("the primitive has a value")
            }
            _ => unreachable!("a store has no value, and a lazy one is only iterated over"),
        })
    }

    /// Runs `expr` and drops any value that it has.
    pub fn evaluate(&mut self, expr: &'p Expr) {
        self.at(expr.span, |body| match &expr.kind {
            ExprKind::Constant(_) => {}
            _ if expr.ty != TypeId::VOID => _ = body.place(expr),
            ExprKind::Store { target, value } => {
                let (target, value) = (body.place(target), body.take(value));
                body.store(value, &target);
            }
            ExprKind::Update { op, target, value } => {
                let (place, value) = (body.place(target), body.take(value));
                let address = body.address(&place, Purpose::Write);
                let updated = body.binary(*op, target.ty, [body.b.load(address), value]);
                body.b.store(updated, address);
            }
            ExprKind::If { condition, then, otherwise } => {
                let condition = body.value(condition);
                let arm = |arm| yielding_nothing(move |body: &mut Self| body.evaluate(arm));
                body.select(expr, condition, &[], arm(then), arm(otherwise));
            }
            ExprKind::OrHalt(operand) => body.halting(|body| body.evaluate(operand)),
            ExprKind::Sequence { statements, value } => {
                body.statements(statements);
                body.evaluate(value);
            }
            ExprKind::Call { function, arguments, .. } => _ = body.call(*function, arguments),
            ExprKind::Primitive { primitive: Primitive::Unreachable, .. }
                if body.blocks == Blocks::One => {}
            ExprKind::Primitive { primitive, arguments } => {
                _ = body.primitive(*primitive, arguments, expr.ty)
            }
            _ => unreachable!("every other expression has a value"),
        })
    }

    fn constant(&mut self, constant: Constant, ty: TypeId) -> Value {
        let (lowered, b) = (self.unit.ty(ty), self.b);
        match constant {
            Constant::None => b.tuple(&[]),
            Constant::Bool(value) => b.bool(value),
            Constant::Int(value) => b.int(lowered, value as i64),
            Constant::Real(bits) => b.float(lowered, f64::from_bits(bits)),
            Constant::Complex(re, im) => {
                let parts = &[re, im][2 - lowered.parts().len()..];
                let part = |&bits| b.float(lowered.part(0), f64::from_bits(bits));
                b.tuple(&parts.iter().map(part).collect::<Vec<_>>())
            }
            Constant::Bytes(text) => {
                let bytes: Vec<_> = text.chars().map(|byte| byte as u8).collect();
                b.tuple(&[b.string(&bytes), b.i64(bytes.len() as i64), b.bool(false)])
            }
            Constant::String(text) if matches!(self.program.types[ty], Type::Pointer(_)) => {
                b.string(text.as_str())
            }
            // The library's `string`: its bytes, their number, whether it must free them, and how
            // many of them start no codepoint.
            Constant::String(text) => {
                let [size, extra] =
                    [text.len(), text.len() - text.chars().count()].map(|it| b.i64(it as i64));
                b.tuple(&[b.string(text.as_str()), size, b.bool(false), extra])
            }
        }
    }

    /// Halts with `message` unless `holds`, in a program that makes checks.
    pub fn check(&mut self, holds: impl FnOnce(Builder) -> Value, message: &str, values: &[Value]) {
        if self.unit.checks {
            self.halt_unless(holds(self.b), message, values);
        }
    }

    /// A check that `--no-checks` keeps.
    pub fn halt_unless(&self, holds: Value, message: &str, values: &[Value]) {
        self.b.check(holds, &format!("halt reached - {message}"), values);
    }
}
