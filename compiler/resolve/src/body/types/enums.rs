//! Enums.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::EnumId;

use crate::body::BodyResolver;
use crate::declarations::Enum;
use crate::error::{Result, error};

impl<'a> BodyResolver<'_, 'a> {
    /// The integer of a constant: its own, or one more than that of the constant before it.
    pub fn enum_value(&mut self, id: EnumId, ordinal: usize, span: Span) -> Result<i128> {
        let Enum { decl, scope } = self.decls.enums[id];
        let mut earlier = decl.constants[..=ordinal].iter().rev().enumerate();
        match earlier.find_map(|(distance, constant)| Some((distance, constant.value.as_ref()?))) {
            Some((distance, value)) => {
                Ok(self.in_scope(scope, |this| this.param_int(value))? + distance as i128)
            }
            None => {
                let (name, constant) = (decl.name.name, decl.constants[ordinal].name.name);
                error(span, format!("'{name}.{constant}' has no integer value"))
            }
        }
    }

    /// Fails unless one integer type holds the value of every constant that is given one.
    pub fn check_enum(&mut self, written: &ast::EnumDecl) -> Result<()> {
        let id = self.decls.enums.iter().rposition(|it| std::ptr::eq(it.decl, written));
        let id = EnumId::new(id.expect("its block has declared it"));
        let given =
            written.constants.iter().enumerate().filter(|(_, constant)| constant.value.is_some());
        let values = given
            .map(|(ordinal, it)| self.enum_value(id, ordinal, it.name.span))
            .collect::<Result<Vec<_>>>()?;
        match values.iter().any(|&it| it < 0) && values.iter().any(|&it| it > i64::MAX.into()) {
            true => error(written.name.span, "no integer type holds all the values of this enum"),
            false => Ok(()),
        }
    }
}
