//! Enums.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Constant, EnumId, Expr, Type, TypeId};

use crate::error::{Result, error};
use crate::names::{Binding, ScopeId};
use crate::resolver::Resolver;

pub struct Enum<'a> {
    pub decl: &'a ast::EnumDecl,
    /// Holds the constants. Its parent is the scope of the declaration.
    pub scope: ScopeId,
}

impl<'a> Resolver<'a> {
    pub fn declare_enum(&mut self, decl: &'a ast::EnumDecl) -> Result<TypeId> {
        let scope = self.new_scope(self.scope);
        let id = self.enums.push(Enum { decl, scope });
        let constants = decl.constants.iter().map(|constant| constant.name.name).collect();
        self.program.types.enums.push(belfry_typed::Enum { name: decl.name.name, constants });
        let ty = self.intern(Type::Enum(id));
        for (ordinal, constant) in decl.constants.iter().enumerate() {
            let value = Expr::constant(Constant::Int(ordinal as i128), ty, constant.name.span);
            self.in_scope(scope, |this| this.declare(constant.name, Binding::Known(value.into())))?;
        }
        Ok(ty)
    }

    /// The integer of a constant: its own, or one more than that of the constant before it.
    pub fn enum_value(&mut self, id: EnumId, ordinal: usize, span: Span) -> Result<i128> {
        let Enum { decl, scope } = self.enums[id];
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
