//! Enums.

use belfry_diagnostics::Span;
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
}
