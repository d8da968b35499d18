//! `__primitive("name", ...)`: the table of what the library asks of the compiler.
//!
//! Only the library may use these, so a wrong argument is a bug of ours and not an error.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, AssignOp};
use belfry_typed::{
    ArrayType, AxisField, Constant, EnumId, Expr, ExprKind, FunctionId, Holds, Management, Name,
    Primitive, Stmt, Type, TypeId,
};

use super::fold;
use super::text::bytes_of;
use crate::body::BodyResolver;
use crate::body::call::Call;
use crate::error::{Extent, Failure, Result, unsupported};
use crate::instances::{ProcFact, Resizing};
use crate::lang_items::{Builtin, Item, Lang};
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn primitive(
        &mut self,
        name: &str,
        actuals: &'a [ast::Actual],
        span: Span,
    ) -> Result<Operand> {
        // Those of `chpl` that programs use, and that have a plain meaning.
        let procedure = match name {
            "task_get_serial" => Some(Lang::IsSerial),
            "create thunk" => Some(Lang::Thunk),
            "force thunk" => Some(Lang::Force),
            _ => None,
        };
        if let Some(procedure) = procedure {
            let actuals = self.actuals(actuals)?.list;
            return self.library_call(procedure, actuals, span);
        }
        if let Some(name) = name.strip_prefix("gpu ") {
            return self.gpu_primitive(name, actuals, span).map(Operand::from);
        }
        if !self.in_library(span) {
            return unsupported(span, format!("the primitive '{name}'"));
        }
        let actuals = self.actuals(actuals)?.list;
        if let Some(question) = name.strip_suffix(" resolves") {
            return self.resolves(question, actuals, span).map(Operand::from);
        }
        let operands: Vec<_> = actuals.into_iter().map(|actual| actual.operand).collect();
        match self.question(name, &operands, span)? {
            Some(answer) => Ok(answer),
            None => self.operation(name, operands, span).map(Operand::from),
        }
    }

    /// The primitives that are answered at compile time.
    fn question(
        &mut self,
        name: &str,
        operands: &[Operand],
        span: Span,
    ) -> Result<Option<Operand>> {
        let ty = |index: usize| operands[index].ty();
        let truth = |holds: bool| Operand::from(Expr::bool(holds, span));
        let count = |count: usize| Operand::from(Expr::count(count, span));
        Ok(Some(match name {
            "checks" => truth(self.request.checks),
            "preview edition" => truth(self.request.is_preview),
            "emulated only" => truth(self.request.emulated_only),
            "is instance" => truth(self.types().is_subtype(ty(0), ty(1))),
            "is generic" => truth(self.types().is_generic(ty(0))),
            "class id" => count(
                self.types().open_class(ty(0)).expect("the library passes a class").object.index(),
            ),
            "is overloaded" => truth(self.types().decl_of(ty(0)).is_some_and(|decl| {
                self.decls.overloads_method(decl, text(&operands[1]), self.scope)
            })),
            "has member" => {
                truth(self.types().decl_of(ty(0)).is_some_and(|decl| {
                    self.decls.has_member(decl, text(&operands[1]), self.scope)
                }))
            }
            "converts" => truth(self.converts(ty(0), ty(1), span)?),
            "is builtin" => {
                truth(self.types().builtin_of(ty(0)) == Builtin::named(&text(&operands[1])))
            }
            "runs user's code" => truth(
                self.types().is_lazy(ty(0))
                    || self.types().users_decl_of(ty(0)).is_some_and(|decl| {
                        ["serialize", "writeThis"]
                            .iter()
                            .any(|&name| self.decls.has_member(decl, name.into(), self.scope))
                    }),
            ),
            "has own operator" => truth(
                self.types()
                    .users_decl_of(ty(0))
                    .is_some_and(|decl| self.decls.overloads_operator(decl, text(&operands[1]))),
            ),
            "is pod" => truth(self.types().is_pod(ty(0))),
            "is copyable" => truth(self.can(ty(0), span, |this, value| this.owned(value))),
            "is assignable" => truth(self.can(ty(0), span, |this, value| {
                this.assign(AssignOp::Plain, value.clone(), value, span)
            })),
            "holds owned" => truth(self.types().holds_class(ty(0), Management::Owned)),
            "is union" => truth(self.types().is_union(ty(0))),
            "is plain" => truth(self.types().is_plain(ty(0))),
            "is flat" => truth(self.types().is_flat(ty(0))),
            "assigns bits" => truth(self.types().assigns_bits(ty(0))),
            "has default" => {
                truth(self.try_default_value(ty(0).into(), Name::default(), span).is_ok())
            }
            "defaults to zero" => truth(self.defaults_to_zero(ty(0), span)),
            "needs destructor" => truth(self.types().needs_destructor(ty(0))),
            "has method" => {
                truth(self.types().decl_of(ty(0)).is_some_and(|decl| {
                    !self.decls.methods_of(decl, text(&operands[1])).is_empty()
                }))
            }
            "num bits" => count(self.types().num_bits(ty(0)).unwrap_or(0).into()),
            "string size" => count(text(&operands[0]).chars().count()),
            "string item" => {
                let item = text(&operands[0]).chars().nth(number(&operands[1]));
                self.string_constant(&String::from_iter(item), span)?.into()
            }
            "byte count" => count(bytes_of(operands[0].as_constant()).len()),
            "byte at" => count(bytes_of(operands[0].as_constant())[number(&operands[1])].into()),
            "pointer type" => self.intern(Type::Pointer(ty(0))).into(),

            "pointee type" => self.pointee_type(ty(0)).into(),
            "part count" => count(self.types().parts(ty(0)).len()),
            "field name" => {
                let Type::Record(record) = self.types()[ty(0)] else {
                    unreachable!("only a record has field names")
                };
                let name = self.types().records[record].fields[number(&operands[1])].name;
                self.string_constant(&name, span)?.into()
            }

            "enum size" => count(self.decls.enums[self.enum_id(ty(0))].decl.constants.len()),
            "enum has value" => {
                truth(self.enum_value(self.enum_id(ty(0)), number(&operands[1]), span).is_ok())
            }

            "is resized" => truth(self.is_resized(ty(0))),
            "note assigned" | "note followed" => {
                let Resizing { assigned, followed, .. } = &mut self.instances.resizing;
                if name == "note assigned" { assigned } else { followed }.insert(ty(0));
                Expr::void(span).into()
            }
            "is view" => truth(self.array_type(ty(0)).view),

            "element type" => self.array_type(ty(0)).element.into(),
            "domain type" => self.array_type(ty(0)).domain.into(),

            "error" => {
                let at = self.reported_call(number(&operands[0])).map_or(span, |(_, call)| call);
                if self.has_raised() {
                    return Err(Failure { mistakes: Vec::new(), ends: Extent::Body });
                }
                let mistake = Diagnostic::error(at, self.message(&operands[1..]));
                return Err(Failure::ending(Extent::Body, mistake));
            }
            "unsupported" => return unsupported(span, self.message(operands)),
            "warning" => {
                self.warn_of_call(number(&operands[0]), self.message(&operands[1..]));
                Expr::void(span).into()
            }
            _ => return self.reflection(name, operands, span),
        }))
    }

    /// The primitives that happen at run time.
    fn operation(&mut self, name: &str, operands: Vec<Operand>, span: Span) -> Result<Expr> {
        let ty = |index: usize| operands[index].ty();
        let value =
            |index: usize| operands[index].as_value().expect("the library passes a value").clone();
        let values = |from: usize| (from..operands.len()).map(value).collect::<Vec<_>>();
        let (primitive, arguments, result) = match name {
            "part" => return Ok(self.field(value(0), number(&operands[1]))),
            "object" => return self.object_of(value(0)),
            "borrow" => (Primitive::Borrow, vec![value(0)], ty(1)),
            "downcast" if !self.types().is_plain(ty(0)) => {
                return Ok(Expr { ty: ty(1), ..value(0) });
            }
            "downcast" => (Primitive::Downcast, vec![value(0)], ty(1)),
            "store" => return Ok(Expr::store(self.stored_to(value(0)), value(1))),
            "take" => {
                let bits = self.new_variable("", ty(0), Holds::Borrowed, span);
                let moved = self.program.moved(bits, span);
                return Ok(moved.after(vec![Stmt::declare(bits, value(0))]));
            }
            "construct from" => return self.construct_from(ty(0), value(1)),
            "copy parts" => return self.copy_aggregate(value(0)),
            "initialize" => {
                return Ok(Expr::store(self.stored_to(value(0)), self.owned(value(1))?));
            }
            "convert" => return Ok(self.convert_scalar(value(0), ty(1))),
            "reinterpret" | "math sqrt"
                if let Some(folded) = operands[0].as_constant().and_then(|known| match name {
                    "reinterpret" => fold::reinterpret(known, &self.types()[ty(1)]),
                    _ => fold::square_root(known, &self.types()[ty(0)]),
                }) =>
            {
                return Ok(Expr::constant(folded, ty(operands.len() - 1), span));
            }
            "reinterpret" => (Primitive::Reinterpret, vec![value(0)], ty(1)),
            "zero" => (Primitive::Zero, vec![], ty(0)),
            "site" => (Primitive::SourceLine, vec![], self.c_string_type()),
            "check" => (Primitive::Check(text(&operands[0])), values(1), TypeId::VOID),
            "unreachable" => (Primitive::Unreachable, vec![], TypeId::VOID),
            "assert on gpu" => (Primitive::AssertOnGpu, vec![], TypeId::VOID),
            "atomic" => {
                let (update, order) = (text(&operands[0]), text(&operands[1]));
                let place = if update == "read" { value(2) } else { self.stored_to(value(2)) };
                (Primitive::Atomic { update, order }, [vec![place], values(3)].concat(), ty(2))
            }
            "fence" => (Primitive::Fence(text(&operands[0])), vec![], TypeId::VOID),
            "share" => (Primitive::Share(text(&operands[0])), values(1), TypeId::VOID),
            "dereference" => (Primitive::Dereference, values(0), self.pointee_type(ty(0))),
            "pointee" => (Primitive::Pointee, values(0), self.pointee_type(ty(0))),
            "address" | "escaping address" => {
                let escapes = name != "address";
                (Primitive::Address { escapes }, values(0), self.intern(Type::Pointer(ty(0))))
            }
            "changes" => return self.require_mutable(&value(0)).map(|()| Expr::void(span)),
            "size of" => (Primitive::SizeOf(ty(0)), vec![], TypeId::INT),
            "array axis" => {
                let (dimension, field) =
                    (number(&operands[1]), AxisField::ALL[number(&operands[2])]);
                (Primitive::ArrayAxis { dimension, field }, vec![value(0)], TypeId::INT)
            }
            "array sublocale" => (Primitive::ArraySublocale, values(0), TypeId::INT),
            "array domain" => (Primitive::ArrayDomain, values(0), TypeId::INT),
            "array map" => (Primitive::ArrayMap, values(0), TypeId::INT),
            "node" => (Primitive::Node, vec![], TypeId::INT),
            "node of" => (Primitive::NodeOf, values(0), TypeId::INT),
            "toggle own tag" => (Primitive::ToggleOwnTag, values(0), TypeId::INT),
            "names nodes" => (Primitive::NamesNodes, vec![], TypeId::BOOL),
            "shape of" => (Primitive::ShapeOf(ty(0)), vec![], TypeId::ADDRESS),
            "array spare" => (Primitive::ArraySpare, values(0), TypeId::ADDRESS),
            "listed" => (Primitive::Listed, values(0), TypeId::INT),
            "select" => (Primitive::Select, values(0), ty(1)),
            "array header" => (Primitive::ArrayHeader, values(0), TypeId::ADDRESS),
            "address of procedure" => {
                let types: Vec<_> = (1..operands.len()).map(ty).collect();
                (
                    Primitive::FunctionAddress(self.callback(text(&operands[0]), &types, span)?),
                    vec![],
                    TypeId::ADDRESS,
                )
            }
            "procedure name" => return self.fact_about(value(0), ProcFact::Name),
            "procedure for C" => return self.fact_about(value(0), ProcFact::Address),
            "give up" => {
                let (variable, mut before) =
                    (value(0).as_variable().expect("the library passes a variable"), Vec::new());
                self.program.variables[variable].holds = Holds::MaybeInitialized;
                let bits = self.hold(
                    self.program.moved(variable, span),
                    Holds::Borrowed,
                    span,
                    &mut before,
                );
                return Ok(bits.after(before));
            }
            "element" => {
                let (array, indices) = (value(0).into(), vec![value(1)]);
                let element = self.array_type(ty(0)).element;
                return Ok(Expr::new(ExprKind::Element { array, indices }, element, span));
            }

            "array copy" => (Primitive::ArrayCopy, values(0), TypeId::VOID),
            "array free" => (Primitive::ArrayFree, values(0), TypeId::VOID),
            "array view" => {
                let (base, dense) = (
                    self.array_type(ty(2)),
                    operands[1].as_constant() == Some(Constant::Bool(true)),
                );
                let over = self.types().array_over(ty(0), base.element);
                let view = ArrayType {
                    view: true,
                    strided: over.strided || base.strided || !dense,
                    ..over
                };
                (Primitive::ArrayView, values(2), self.intern(Type::Array(view)))
            }
            _ => match name.strip_prefix("math ") {
                Some(test @ ("isfinite" | "isinf")) => {
                    (Primitive::Math(test.into()), values(0), TypeId::BOOL)
                }
                Some(function) => (Primitive::Math(function.into()), values(0), ty(0)),
                None => unreachable!("the library uses the unknown primitive '{name}'"),
            },
        };
        Ok(Expr::primitive(primitive, arguments, result, span))
    }

    /// The instance of the procedure `name`, which is not `inline`, for the runtime to call.
    fn callback(&mut self, name: Name, types: &[TypeId], span: Span) -> Result<FunctionId> {
        let actuals = types.iter().map(|&ty| Actual::positional(self.stand_in(ty, span))).collect();
        let function = self.call_for_value(Call::new(name, actuals, span))?.callee();
        match self.outer_variable_of(function) {
            None => Ok(function),
            Some(_) => unsupported(
                span,
                "resizing an array of records whose initializers use a procedure's variables",
            ),
        }
    }

    /// Whether `operation` resolves on a variable of type `ty`.
    fn can(
        &mut self,
        ty: TypeId,
        span: Span,
        operation: impl FnOnce(&mut Self, Expr) -> Result<Expr>,
    ) -> bool {
        let value = self.stand_in(ty, span);
        !self.types().is_generic(ty) && self.attempt(|this| operation(this, value)).is_ok()
    }

    /// Records that `place` changes, for the callers that pass it. The library may change a constant.
    fn stored_to(&mut self, place: Expr) -> Expr {
        if let Some(root) = place.root_variable() {
            self.program.variables[root].mutated |= !self.program.is_constant(root);
        }
        place
    }

    fn enum_id(&self, ty: TypeId) -> EnumId {
        let Type::Enum(id) = self.types()[ty] else { unreachable!("the library passes an enum") };
        id
    }

    fn pointee_type(&self, ty: TypeId) -> TypeId {
        let Type::Pointer(target) = self.types()[ty] else {
            unreachable!("the library passes a pointer")
        };
        target
    }

    fn array_type(&self, ty: TypeId) -> ArrayType {
        self.types().array(ty).expect("the library passes an array")
    }

    fn message(&self, parts: &[Operand]) -> String {
        let text = |part: &Operand| match part.as_constant() {
            Some(constant) => self.types().constant_text(constant, part.ty()),
            None => self.type_name(part.ty()),
        };
        parts.iter().map(text).collect()
    }
}

pub(super) fn text(operand: &Operand) -> Name {
    let Some(Constant::String(text) | Constant::Bytes(text)) = operand.as_constant() else {
        unreachable!("the library passes a param string")
    };
    text
}

pub(super) fn number(operand: &Operand) -> usize {
    let Some(Constant::Int(number)) = operand.as_constant() else {
        unreachable!("the library passes a param integer")
    };
    number as usize
}
