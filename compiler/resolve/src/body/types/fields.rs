//! The fields of a record or an object, whose types are worked out when they are first needed.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Ident, VarKind};
use belfry_typed::{Field, Holds, RecordId, Type, TypeId};

use crate::body::BodyResolver;
use crate::declarations::Binding;
use crate::error::{Result, error, unsupported};
use crate::instances::{Layout, RecordInstance};
use crate::lang_items::Lang;

impl BodyResolver<'_, '_> {
    /// Works out the fields of the record or object type `ty`, unless that has begun.
    pub fn complete_fields(&mut self, ty: TypeId) -> Result<()> {
        let Type::Record(id) = self.types()[ty] else { return Ok(()) };
        if self.instances.types.records[id].layout != Layout::Waiting {
            return Ok(());
        }
        self.instances.types.records[id].layout = Layout::Begun;
        let scope =
            self.decls.new_scope(self.decls.records[self.instances.types.records[id].decl].scope);
        self.instances.waiting.records += 1;
        let outcome = self.in_scope(scope, |this| this.add_fields(id));
        self.instances.waiting.records -= 1;
        if outcome.is_err() {
            self.program.types.records[id].fields.clear();
        }
        self.instances.types.records[id].layout =
            if outcome.is_ok() { Layout::Done } else { Layout::Waiting };
        outcome
    }

    fn add_fields(&mut self, id: RecordId) -> Result<()> {
        let RecordInstance { decl, parent, .. } = self.instances.types.records[id];
        let own = self.decls.records[decl].inherited.len();
        let mut arguments =
            self.instances.types.records[id].arguments.clone().into_iter().skip(own);
        if self.decls.is_class(decl) {
            let base = self.base_field(parent, self.decls.records[decl].span)?;
            self.program.types.records[id].fields.push(base);
        }
        for field in self.decls.records[decl].fields.clone() {
            let Ident { name, span } = field.name;
            let argument = field
                .is_generic
                .then(|| arguments.next().expect("one argument a generic field").at(span));
            let ty = match (argument, field.ty, field.init) {
                (Some(argument), ..) if field.is_static() => {
                    self.bind(field.name, Binding::Known(argument));
                    continue;
                }
                (Some(argument), ..) => argument.ty(),
                (None, Some(ty), _) => self.type_expr(ty)?.ty,
                (None, None, init) => {
                    self.value(init.expect("a field with neither is generic"))?.ty
                }
            };
            if self.types().is_generic(ty) {
                return unsupported(
                    span,
                    format!("a field of the generic type '{}' without '(?)'", self.type_name(ty)),
                );
            }

            if ty == TypeId::VOID {
                return error(span, format!("the field '{name}' cannot be 'void'; use 'nothing'"));
            }
            if self.is_incomplete(ty) {
                return error(
                    span,
                    format!("the field '{name}' would make the record contain itself"),
                );
            }
            self.check_union_field(decl, ty, span)?;
            // Later fields may mention this one in their types and values.
            let ty = self.stored_type(ty);
            let stand_in = self.new_variable(name, ty, Holds::Borrowed, span);
            self.bind(field.name, Binding::Variable(stand_in));
            let constant = field.kind == VarKind::Const;
            let c_name = self.c_name(field.linkage, field.name)?;
            self.program.types.records[id].fields.push(Field { name, c_name, ty, constant });
        }
        let parts = self.types().records[id].fields.iter().map(|field| field.ty).collect();
        self.types().check_size(parts, self.decls.records[decl].span)
    }

    /// The first field of an object: its parent's part, or at the root what every object has.
    fn base_field(&mut self, parent: Option<TypeId>, span: Span) -> Result<Field> {
        let ty = match parent {
            Some(parent) => {
                let pointer = self.borrowed(parent);
                let pointer = self.stand_in(pointer, span);
                self.complete_fields(parent)?;
                self.bind_inherited(pointer)?;
                parent
            }
            None => self.library_operand(Lang::ObjectHeaderType, [], span)?.ty(),
        };
        let name = "super".into();
        Ok(Field { name, c_name: name, ty, constant: false })
    }

    fn is_incomplete(&self, ty: TypeId) -> bool {
        match &self.types()[ty] {
            Type::Record(record) => self.instances.types.records[*record].layout != Layout::Done,
            Type::Tuple(parts) => parts.iter().any(|&part| self.is_incomplete(part)),
            Type::Array(array) => self.is_incomplete(array.element),
            _ => false,
        }
    }
}
