//! Declaring records, classes and enums.

use belfry_diagnostics::Diagnostic;
use belfry_syntax::ast::{self, AggregateKind, Forwarding, Pattern, StmtKind, VarKind};
use belfry_typed::{Constant, Expr, Type, TypeId};

use super::ids::RecordDeclId;
use super::items::{Declarator, Enum, FieldDecl, Forward, RecordDecl, declarators};
use super::scope::Binding;
use super::table::Loader;
use crate::error::{Result, error};
use crate::lang_items::{Builtin, Item};

impl<'a> Loader<'_, 'a> {
    pub fn declare_record(&mut self, decl: &'a ast::AggregateDecl) -> Result<RecordDeclId> {
        let span = decl.name.span;
        let builtin = Builtin::named(&decl.name.name).filter(|_| self.decls.in_library(span));
        let name = if builtin.is_some() {
            decl.name.name.trim_start_matches('_').into()
        } else {
            decl.name.name
        };
        let mut unsupported = match (decl.kind, &decl.linkage) {
            (AggregateKind::Union, ast::Linkage::Extern(_)) => Some((span, "extern unions")),
            (AggregateKind::Class, ast::Linkage::Extern(_)) => Some((span, "extern classes")),
            _ => None,
        };
        let scope = self.decls.new_scope(self.scope);
        let id = self.decls.records.push(RecordDecl {
            name,
            span,
            kind: decl.kind,
            linkage: &decl.linkage,
            scope,
            home: self.scope,
            fields: Vec::new(),
            forwards: Vec::new(),
            builtin,
            parent: None,
            parent_decl: None,
            interfaces: Vec::new(),
            inherited: Vec::new(),
            unlinked: Some(&decl.parents),
            failure: None,
        });

        for member in &decl.body.statements {
            let missing = self.declare_member(id, member)?;
            unsupported = unsupported.or(missing.map(|what| (member.span, what)));
        }
        self.decls.records[id].failure =
            unsupported.map(|(span, what)| Diagnostic::unsupported(span, what).into());
        Ok(id)
    }

    pub fn declare_enum(&mut self, decl: &'a ast::EnumDecl) -> Result<TypeId> {
        let scope = self.decls.new_scope(self.scope);
        let id = self.decls.enums.push(Enum { decl, scope });
        let constants = decl.constants.iter().map(|constant| constant.name.name).collect();
        self.program.types.enums.push(belfry_typed::Enum { name: decl.name.name, constants });
        let ty = self.program.types.intern(Type::Enum(id));
        for (ordinal, constant) in decl.constants.iter().enumerate() {
            let value = Expr::constant(Constant::Int(ordinal as i128), ty, constant.name.span);
            self.in_scope(scope, |this| this.declare(constant.name, Binding::Known(value.into())))?;
        }
        Ok(ty)
    }

    /// Returns what is not supported about it, if anything.
    fn declare_member(
        &mut self,
        record: RecordDeclId,
        member: &'a ast::Stmt,
    ) -> Result<Option<&'static str>> {
        match &member.kind {
            StmtKind::Proc(method) => self.declare_proc(member, method, Some(record))?,
            StmtKind::Aggregate(_) | StmtKind::Enum(_) => self
                .in_scope(self.decls.records[record].scope, |this| {
                    this.declare_block(std::slice::from_ref(member))
                })?,
            StmtKind::Var(fields) => return self.declare_fields(record, fields),
            StmtKind::Forwarding(Forwarding::Field(fields)) => {
                let first = self.decls.records[record].fields.len();
                let missing = self.declare_fields(record, fields)?;
                let decl = &mut self.decls.records[record];
                decl.forwards.extend(decl.fields[first..].iter().map(|it| Forward::Field(it.name)));
                return Ok(missing);
            }
            StmtKind::Forwarding(Forwarding::Expr { target, limit }) => {
                self.decls.records[record].forwards.push(Forward::Expr(target, limit))
            }
            StmtKind::Empty => {}
            _ => return Ok(Some("this declaration in a record or a class")),
        }
        Ok(None)
    }

    fn declare_fields(
        &mut self,
        record: RecordDeclId,
        decl: &'a ast::VarDecl,
    ) -> Result<Option<&'static str>> {
        if matches!(decl.kind, VarKind::Ref | VarKind::ConstRef) {
            return Ok(Some("'ref' fields"));
        }
        for declarator in declarators(decl).into_iter().flat_map(split_tuples) {
            let Pattern::Name(name) = *declarator.pattern else {
                return Ok(Some("a tuple of fields whose type or value is not written as a tuple"));
            };
            let fields = &mut self.decls.records[record].fields;
            if fields.iter().any(|field| field.name.name == name.name) {
                return error(name.span, format!("the field '{}' is already defined", name.name));
            }
            if declarator.ty.is_some_and(|ty| ty.is_name("void")) {
                return error(
                    name.span,
                    format!("the field '{}' cannot be 'void'; use 'nothing'", name.name),
                );
            }
            let (kind, ty, init) = (decl.kind, declarator.ty, declarator.init);
            let is_generic =
                matches!(kind, VarKind::Type | VarKind::Param) || ty.or(init).is_none();
            fields.push(FieldDecl { name, kind, ty, init, is_generic, linkage: &decl.linkage });
        }
        Ok(None)
    }
}

/// `(a, b): (int, real) = (1, 2)` as `a: int = 1, b: real = 2`.
fn split_tuples(whole: Declarator) -> Vec<Declarator> {
    let Pattern::Tuple(names, _) = whole.pattern else { return vec![whole] };
    let parts = |written: Option<_>| match written {
        None => Some(vec![None; names.len()]),
        Some(&ast::Expr { kind: ast::ExprKind::Tuple(ref parts), .. })
            if parts.len() == names.len() =>
        {
            Some(parts.iter().map(Some).collect())
        }
        Some(_) => None,
    };
    let Some((types, values)) = parts(whole.ty).zip(parts(whole.init)) else { return vec![whole] };
    let each = names.iter().zip(types).zip(values);
    each.flat_map(|((pattern, ty), init)| split_tuples(Declarator { pattern, ty, init })).collect()
}
