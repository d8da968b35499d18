//! The primitives behind module Reflection: questions about fields, calls and the source.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{BinaryOp, Ident, VarKind};
use belfry_typed::{Expr, TypeId};

use super::primitive::{number, text};
use crate::body::BodyResolver;
use crate::body::call::{Call, Callee};
use crate::declarations::{FieldDecl, Visible};
use crate::error::Result;
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    /// `None` if `name` is not one of these.
    pub(super) fn reflection(
        &mut self,
        name: &str,
        operands: &[Operand],
        span: Span,
    ) -> Result<Option<Operand>> {
        match name {
            "member" => {
                let member = Ident { name: text(&operands[1]), span };
                self.member(operands[0].clone(), member).map(Some)
            }
            "declared field count" => {
                let count = self.declared_fields(operands[0].ty()).len();
                Ok(Some(Expr::count(count, span).into()))
            }
            "declared field name" | "declared field kind" => {
                let field = self.declared_fields(operands[0].ty())[number(&operands[1])];
                let answer = match field.kind {
                    _ if name.ends_with("name") => field.name.name.as_str(),
                    VarKind::Type => "type",
                    VarKind::Param => "param",
                    _ => "value",
                };
                Ok(Some(self.string_constant(answer, span)?.into()))
            }
            "count of tests" => {
                let count = self.tests_taking(operands[0].ty(), span).len();
                Ok(Some(Expr::count(count, span).into()))
            }
            "test" => {
                let proc = self.tests_taking(operands[0].ty(), span)[number(&operands[1])];
                Ok(Some(self.proc_value(&[Visible { proc, depth: 0 }], span)?.into()))
            }
            "caller's" => self.about_caller(&text(&operands[0]), span).map(Some),
            _ => Ok(None),
        }
    }

    /// Whether a call of this `kind` has a candidate. The first `actuals` say what is called.
    pub(super) fn resolves(
        &mut self,
        kind: &str,
        mut actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Expr> {
        let first = actuals.remove(0).operand;
        // An operator may be built in, or promoted.
        if let ("call", [left, right]) = (kind, &actuals[..])
            && let Some(op) = BinaryOp::with_symbol(&text(&first))
        {
            self.activation().depends_on_caller = true;
            let (left, right) = (left.operand.clone(), right.operand.clone());
            let outcome = self.attempt(|this| this.binary(op, left, right, span));
            return Ok(Expr::bool(outcome.is_ok(), span));
        }
        let call = match kind {
            "call" => Call::new(text(&first), actuals, span),
            "method" => Call::method(first, text(&actuals.remove(0).operand), actuals, span),
            _ => {
                let ty =
                    self.types().open_class(first.ty()).map_or(first.ty(), |class| class.object);
                let decl = self.types().decl_of(ty);
                actuals
                    .extend(decl.into_iter().flat_map(|decl| self.static_actuals(decl, ty, span)));
                Call { callee: Callee::Initializer(ty), ..Call::new("init", actuals, span) }
            }
        };
        // The answer may differ from one caller to the next, since each sees its own procedures.
        self.activation().depends_on_caller = true;
        Ok(Expr::bool(self.has_candidate(call)?, span))
    }

    fn declared_fields(&self, ty: TypeId) -> &[FieldDecl<'a>] {
        let fields =
            self.types().decl_of(ty).map_or(&[][..], |decl| &self.decls.records[decl].fields);
        &fields[..fields.len() - usize::from(self.types().is_union(ty))]
    }

    fn about_caller(&mut self, what: &str, span: Span) -> Result<Operand> {
        self.activation().depends_on_caller = true;
        let (call, scope) = self.activation().caller.expect("the primitive is in a procedure");
        let module = self.decls.scopes[scope].module.map(|module| self.decls.modules[module].name);
        let position = self.decls.sources.position(call);
        let answer = match what {
            "line" => return Ok(Expr::int(position.line, span).into()),
            "file" => position.file.into(),
            "module" => module.unwrap_or_default(),
            _ => {
                self.program.functions
                    [self.instances.stack[self.instances.stack.len() - 2].function]
                    .name
            }
        };
        self.string_constant(&answer, span).map(Operand::from)
    }
}
