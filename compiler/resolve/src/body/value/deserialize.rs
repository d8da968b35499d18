//! The initializer by which a type with no deserializing one of its own is read.
//!
//! All the fields are read first, since that may throw, and nothing could destroy a value that is half made.

use belfry_diagnostics::Span;
use belfry_typed::{Expr, Holds, Stmt, TypeId, VariableId};

use crate::body::BodyResolver;
use crate::body::call::Call;
use crate::declarations::{Binding, FieldDecl};
use crate::error::Result;
use crate::lang_items::{Convention, Item};
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    /// A `ty` whose fields, the ancestors' first, are each `source.readField(name, type)`.
    pub fn construct_from(&mut self, ty: TypeId, source: Expr) -> Result<Expr> {
        let (span, class) = (source.span, self.types().open_class(ty));
        let whole = class.map_or(ty, |class| class.object);
        self.complete_fields(whole)?;
        let lineage: Vec<_> = self.types().lineage(whole).collect();
        let (mut statements, mut values, mut names) = (Vec::new(), Vec::new(), Default::default());
        for &part in lineage.iter().rev() {
            let decl = self.types().decl_of(part).expect("the library passes a record or a class");
            let scope = self.decls.new_scope(self.decls.records[decl].scope);
            self.decls.scopes[scope].names = names;
            for field in self.decls.records[decl].fields.clone() {
                let read = |this: &mut Self| this.read_field(part, field, &source, &mut statements);
                values.push(self.in_scope(scope, read)?);
            }
            names = self.decls.scopes[scope].names.clone();
        }
        let made = match class {
            Some(class) => self.object_by(class, span, |this, memory| {
                this.memberwise(whole, values, Some(memory), span)
            })?,
            None => {
                let made = self.memberwise(whole, values, None, span)?;
                self.with_postinit(self.types().decl_of(whole).expect("it is a record"), made)?
            }
        };
        Ok(made.after(statements))
    }

    /// Binds the name of `field`, for the types of later ones, and returns its value.
    fn read_field(
        &mut self,
        owner: TypeId,
        field: FieldDecl<'a>,
        source: &Expr,
        statements: &mut Vec<Stmt>,
    ) -> Result<Operand> {
        let (name, span) = (field.name.name, source.span);
        if let Some(known) = self.types().static_field(owner, name) {
            self.bind(field.name, Binding::Known(known.at(span)));
            return Ok(known.at(span));
        }
        let ty = match (field.ty, field.init) {
            (Some(ty), _) if !field.is_generic => self.type_expr(ty)?,
            (None, Some(init)) => self.value(init).and_then(|init| self.type_of(init))?,
            _ => {
                let position = self.types().field_index(owner, name).expect("it is a field");
                self.types().parts(owner)[position].into()
            }
        };
        let actuals = [self.string_constant(&name, span)?.into(), Operand::Type(ty)];
        let actuals = actuals.map(Actual::positional).into();
        let call = Call::method(source.clone().into(), Convention::ReadField.name(), actuals, span);
        let value = self.call_for_value(call).and_then(|value| self.owned(value))?;
        let (ty, variable) =
            (value.ty, self.new_variable(name, value.ty, Holds::MaybeInitialized, span));
        statements.push(Stmt::declare(variable, value));
        self.bind(field.name, Binding::Variable(variable));
        // An array that has been read follows the domain that has, which must stay where it is.
        Ok(match self.types().is_domain(ty) || self.types().is_array(ty) {
            true => self.variable(variable, span).into(),
            false => self.program.moved(variable, span).into(),
        })
    }

    /// A `ty` with these `values`, whatever initializers it and its ancestors declare.
    fn memberwise(
        &mut self,
        ty: TypeId,
        mut values: Vec<Operand>,
        memory: Option<VariableId>,
        span: Span,
    ) -> Result<Expr> {
        let decl = self.types().decl_of(ty).expect("it is a record or an object");
        let own = values.split_off(values.len() - self.decls.records[decl].fields.len());
        let mut construction = self.begin_construction(decl, ty, memory);
        self.initialize_parent_by(&mut construction, span, |this, parent, memory| {
            this.memberwise(parent, values, Some(memory), span)
        })?;
        for value in own {
            self.initialize_next_field(&mut construction, Some(value), span)?;
        }
        Ok(self.finish_construction(&mut construction, span)?.after(construction.statements))
    }
}
