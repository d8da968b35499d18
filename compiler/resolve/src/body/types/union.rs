//! Unions. One is a record whose last field says which of the others is active; the library's
//! accessors check and change that.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{AggregateKind, Ident};
use belfry_typed::{Expr, Name, TypeId};

use crate::body::BodyResolver;
use crate::declarations::{FieldDecl, RecordDeclId};
use crate::error::{Result, error, unsupported};
use crate::lang_items::{Builtin, Lang};
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    /// The field that every union gets.
    pub(super) fn union_tag(&mut self) -> FieldDecl<'a> {
        let decl = self.builtin_decl(Builtin::UnionTag);
        self.decls.records[decl].fields[0]
    }

    /// `union.field`, where that is the field with this `index`.
    pub fn union_field(&mut self, union: Expr, index: usize, span: Span) -> Result<Operand> {
        let index = Expr::count(index, span);
        self.library_operand(Lang::UnionField, [union.into(), index.into()], span)
    }

    /// What a union with no `init` has: no argument, or one that names a field.
    pub fn default_union(&mut self, empty: Expr, mut actuals: Vec<Actual>) -> Result<Expr> {
        let span = empty.span;
        let (name, value) = match (actuals.pop(), actuals.is_empty()) {
            (None, _) => return Ok(empty),
            (Some(Actual { name: Some(name), operand }), true) => (name, operand),
            _ => return error(span, "a union is made from one argument, which names its field"),
        };
        self.filled(empty, Name::default(), |this, union| {
            let field = this.member(union.into(), Ident { name, span })?;
            let (field, value) = (this.expect_value(field, span)?, this.expect_value(value, span)?);
            Ok(vec![this.assign(belfry_syntax::ast::AssignOp::Plain, field, value, span)?.into()])
        })
    }

    /// Every field always holds a value, which must not be one that a program could notice.
    pub(super) fn check_union_field(
        &self,
        union: RecordDeclId,
        ty: TypeId,
        span: Span,
    ) -> Result<()> {
        let is_noticed = self.types().observes_initialization(ty)
            || self.types().class(ty).is_some_and(|class| !class.nilable);
        match self.decls.records[union].kind == AggregateKind::Union && is_noticed {
            true => unsupported(span, format!("a union's field of type '{}'", self.type_name(ty))),
            false => Ok(()),
        }
    }
}
