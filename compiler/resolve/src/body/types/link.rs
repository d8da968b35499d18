//! Linking a record or a class: finding its parent, and which of its fields are generic.
//!
//! That takes every `use` to have been followed, so it waits until the type is first needed.

use belfry_syntax::ast::{self, AggregateKind, ExprKind, Ident, UnaryOp};

use crate::body::BodyResolver;
use crate::declarations::{Binding, FieldDecl, Found, InterfaceId, RecordDecl, RecordDeclId};
use crate::error::{Result, error};

impl<'a> BodyResolver<'_, 'a> {
    /// Does nothing the second time.
    pub fn link(&mut self, id: RecordDeclId) -> Result<()> {
        if let Some(failure) = &self.decls.records[id].failure {
            return Err(failure.clone());
        }
        let Some(parents) = self.decls.records[id].unlinked.take() else { return Ok(()) };
        if self.decls.records[id].kind == AggregateKind::Union {
            let tag = self.union_tag();
            self.decls.records[id].fields.push(tag);
        }
        self.in_scope(self.decls.records[id].scope, |this| {
            for position in 0..this.decls.records[id].fields.len() {
                let ty = this.decls.records[id].fields[position].ty;
                let is_open = ty.is_some_and(|ty| this.is_open(ty, id, false));
                this.decls.records[id].fields[position].is_generic |= is_open;
            }
            this.link_parent(id, parents)
        })
        .inspect_err(|failure| self.decls.records[id].failure = Some(failure.clone()))
    }

    /// Whether a field of `owner` with this type is generic. Its form must tell, since the type may
    /// depend on other fields.
    fn is_open(&mut self, ty: &'a ast::Expr, owner: RecordDeclId, is_managed: bool) -> bool {
        let (name, actuals) = match &ty.kind {
            ExprKind::Query(None) => return true,
            ExprKind::Decorated { ty, .. } => return self.is_open(ty, owner, true),
            ExprKind::Unary { op: UnaryOp::Nilable, operand } => {
                return self.is_open(operand, owner, is_managed);
            }
            ExprKind::Call { callee, actuals, .. } => (&**callee, &actuals[..]),
            _ => (ty, &[][..]),
        };
        if actuals.iter().any(|actual| actual.value.is_question_mark()) {
            return true;
        }
        if let ExprKind::Name(name) = name.kind {
            if self.decls.records[owner].fields.iter().any(|field| field.name.name == name) {
                return false;
            }
            if let Some(Binding::Known(known)) = self.builtin_binding(name, ty.span) {
                return self.types().is_generic(known.ty());
            }
        }
        // A global is not resolved for this: it may well be of the type being declared.
        let Some(Binding::Record(decl)) = self.declared(name) else { return false };
        let is_unfinished = |this: &mut Self| {
            let lacks_default = |field: FieldDecl| !field.is_static() || field.init.is_none();
            this.link(decl).is_ok() && this.decls.records[decl].generic_fields().any(lacks_default)
        };
        self.decls.is_class(decl) && !is_managed
            || actuals.is_empty() && decl != owner && is_unfinished(self)
    }

    fn link_parent(&mut self, id: RecordDeclId, written: &'a [ast::Expr]) -> Result<()> {
        let RecordDecl { name, span, builtin, .. } = self.decls.records[id];
        self.decls.records[id].interfaces =
            written.iter().filter_map(|it| self.named_interface(it)).collect();
        let mut parents = written.iter().filter(|parent| self.named_interface(parent).is_none());
        let parent = match (parents.next(), parents.next()) {
            (Some(parent), _) if !self.decls.is_class(id) => {
                return error(parent.span, "inheritance is not currently supported for records");
            }
            (_, Some(second)) => return error(second.span, "a class can have only one parent"),
            (None, _) if !self.decls.is_class(id) || builtin.is_some() => return Ok(()),
            (None, _) => self.root_object(span)?,
            (Some(parent), None) => {
                let ty = self.open_type(parent)?;
                match self
                    .types()
                    .open_class(ty)
                    .filter(|class| self.types().decl_of(class.object).is_some())
                {
                    Some(class) => class.object,
                    None => return error(parent.span, "a class can inherit only from a class"),
                }
            }
        };
        let decl = self.types().decl_of(parent).expect("an object's type has a declaration");
        if self.decls.decl_lineage(decl).any(|ancestor| ancestor == id) {
            return error(span, format!("the class '{name}' inherits from itself"));
        }
        let fields =
            self.decls.records[decl].generic_fields().zip(self.types().known_arguments(parent));
        let open = fields.filter(|(_, argument)| argument.is_none()).map(|(field, _)| field);
        self.decls.records[id].inherited = open.collect();
        self.decls.records[id].parent = Some(parent);
        self.decls.records[id].parent_decl = Some(decl);
        self.check_fields_are_new(id, decl)
    }

    pub(super) fn named_interface(&self, name: &ast::Expr) -> Option<InterfaceId> {
        match self.declared(name)? {
            Binding::Interface(id) => Some(id),
            _ => None,
        }
    }

    /// What `name` or `M.name` is, found without resolving anything.
    fn declared(&self, name: &ast::Expr) -> Option<Binding> {
        let found = match &name.kind {
            ExprKind::Name(only) => {
                self.decls.lookup(Ident { name: *only, span: name.span }, self.scope)
            }
            ExprKind::Member { base, member } => match self.declared(base)? {
                Binding::Module(module) => {
                    self.decls.lookup_in(self.decls.modules[module].scope, *member, self.scope)
                }
                _ => return None,
            },
            _ => return None,
        };
        match found {
            Ok(Found::Binding(binding, _)) => Some(binding),
            _ => None,
        }
    }
}
