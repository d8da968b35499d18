//! The primitives behind module Reflection: questions about fields, calls and the source.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Ident, VarKind};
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
        let actuals =
            |from: usize| operands[from..].iter().cloned().map(Actual::positional).collect();
        let call = match name {
            "call resolves" => Call::new(text(&operands[0]), actuals(1), span),
            "method resolves" => {
                Call::method(operands[0].clone(), text(&operands[1]), actuals(2), span)
            }
            "initializer resolves" => Call {
                callee: Callee::Initializer(operands[0].ty()),
                ..Call::new("init", actuals(1), span)
            },
            "member" => {
                let member = Ident { name: text(&operands[1]), span };
                return self.member(operands[0].clone(), member).map(Some);
            }
            "declared field count" => {
                let count = self.declared_fields(operands[0].ty()).len();
                return Ok(Some(Expr::count(count, span).into()));
            }
            "declared field name" | "declared field kind" => {
                let field = self.declared_fields(operands[0].ty())[number(&operands[1])];
                let answer = match field.kind {
                    _ if name.ends_with("name") => field.name.name.as_str(),
                    VarKind::Type => "type",
                    VarKind::Param => "param",
                    _ => "value",
                };
                return Ok(Some(self.string_constant(answer, span)?.into()));
            }
            "count of tests" => {
                let count = self.tests_taking(operands[0].ty(), span).len();
                return Ok(Some(Expr::count(count, span).into()));
            }
            "test" => {
                let proc = self.tests_taking(operands[0].ty(), span)[number(&operands[1])];
                return Ok(Some(self.proc_value(&[Visible { proc, depth: 0 }], span)?.into()));
            }
            "caller's" => return self.about_caller(&text(&operands[0]), span).map(Some),
            _ => return Ok(None),
        };
        // The answer may differ from one caller to the next, since each sees its own procedures.
        self.activation().depends_on_caller = true;
        Ok(Some(Expr::bool(self.has_candidate(call)?, span).into()))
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
