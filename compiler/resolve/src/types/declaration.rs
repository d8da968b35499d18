//! Records and classes as declared, and the members that each has.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{
    self, AggregateKind, Forwarding, Ident, Limit, Pattern, StmtKind, VarKind,
};
use belfry_typed::{Name, TypeId};

use super::Builtin;
use crate::call::{Proc, ProcId};
use crate::error::{Result, error};
use crate::names::{Binding, ScopeId};
use crate::resolver::Resolver;
use crate::stmt::declarators;

index_vec::define_index_type! { pub struct RecordDeclId = u32; }

pub struct RecordDecl<'a> {
    pub name: Name,
    pub span: Span,
    pub kind: AggregateKind,
    pub linkage: &'a ast::Linkage,
    /// Holds the types that are declared inside it.
    pub scope: ScopeId,
    /// Where it is declared, along with its methods.
    home: ScopeId,
    pub fields: Vec<FieldDecl<'a>>,
    pub forwards: Vec<Forward<'a>>,
    pub builtin: Option<Builtin>,
    /// The object type of a class's parent, which may be generic.
    pub parent: Option<TypeId>,
    /// The generic fields that `parent` leaves open.
    pub inherited: Vec<FieldDecl<'a>>,
    /// What follows the `:`, until the type is first needed.
    pub(super) unlinked: Option<&'a [ast::Expr]>,
    /// Reported when the type is first needed, so that a program may declare what it never uses.
    pub(super) unsupported: Option<(Span, &'static str)>,
}

#[derive(Clone, Copy)]
pub struct FieldDecl<'a> {
    pub name: Ident,
    pub kind: VarKind,
    pub ty: Option<&'a ast::Expr>,
    pub init: Option<&'a ast::Expr>,
    pub is_generic: bool,
    pub linkage: &'a ast::Linkage,
}

/// Where a `forwarding` sends what its type does not have.
#[derive(Clone, Copy)]
pub enum Forward<'a> {
    Field(Ident),
    Expr(&'a ast::Expr, &'a Limit),
}

impl FieldDecl<'_> {
    /// Whether it is a `type` or a `param`, and so takes no room in a value.
    pub fn is_static(&self) -> bool {
        matches!(self.kind, VarKind::Type | VarKind::Param)
    }
}

impl<'a> RecordDecl<'a> {
    pub fn generic_fields(&self) -> impl Iterator<Item = FieldDecl<'a>> {
        self.inherited.iter().chain(&self.fields).copied().filter(|field| field.is_generic)
    }
}

impl<'a> Resolver<'a> {
    pub fn declare_record(&mut self, decl: &'a ast::AggregateDecl) -> Result<RecordDeclId> {
        let span = decl.name.span;
        let builtin = Builtin::declared_as(&decl.name.name).filter(|_| self.in_library(span));
        let name = if builtin.is_some() {
            decl.name.name.trim_start_matches('_').into()
        } else {
            decl.name.name
        };
        let unsupported = match (decl.kind, &decl.linkage) {
            (AggregateKind::Union, ast::Linkage::Extern(_)) => Some((span, "extern unions")),
            (AggregateKind::Class, ast::Linkage::Extern(_)) => Some((span, "extern classes")),
            _ => None,
        };
        let scope = self.new_scope(self.scope);
        let id = self.record_decls.push(RecordDecl {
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
            inherited: Vec::new(),
            unlinked: Some(&decl.parents),
            unsupported,
        });
        for member in &decl.body.statements {
            let missing = self.declare_member(id, member)?;
            let unsupported = &mut self.record_decls[id].unsupported;
            *unsupported = unsupported.or(missing.map(|what| (member.span, what)));
        }
        Ok(id)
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
                .in_scope(self.record_decls[record].scope, |this| {
                    this.declare_block(std::slice::from_ref(member))
                })?,
            StmtKind::Var(fields) => return self.declare_fields(record, fields),
            StmtKind::Forwarding(Forwarding::Field(fields)) => {
                let first = self.record_decls[record].fields.len();
                let missing = self.declare_fields(record, fields)?;
                let decl = &mut self.record_decls[record];
                decl.forwards.extend(decl.fields[first..].iter().map(|it| Forward::Field(it.name)));
                return Ok(missing);
            }
            StmtKind::Forwarding(Forwarding::Expr { target, limit }) => {
                self.record_decls[record].forwards.push(Forward::Expr(target, limit))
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
        for declarator in declarators(decl) {
            let Pattern::Name(name) = *declarator.pattern else {
                return Ok(Some("tuples of fields"));
            };
            let fields = &mut self.record_decls[record].fields;
            if fields.iter().any(|field| field.name.name == name.name) {
                return error(name.span, format!("the field '{}' is already defined", name.name));
            }
            let (kind, ty, init) = (decl.kind, declarator.ty, declarator.init);
            let is_generic =
                matches!(kind, VarKind::Type | VarKind::Param) || ty.or(init).is_none();
            fields.push(FieldDecl { name, kind, ty, init, is_generic, linkage: &decl.linkage });
        }
        Ok(None)
    }

    /// The methods called `name` that are declared with or beside a record.
    pub fn methods_of(&self, decl: RecordDeclId, name: Name) -> Vec<ProcId> {
        let record = &self.record_decls[decl];
        let declared = self.scopes[record.home].methods.get(&name).into_iter().flatten().copied();
        declared.filter(|&method| self.procs[method].receiver_name == Some(record.name)).collect()
    }

    /// Whether its receiver is that record, wherever it is declared.
    pub fn is_method_of(&self, method: ProcId, decl: RecordDeclId) -> bool {
        let Proc { receiver_name, scope, .. } = self.procs[method];
        let receiver = receiver_name.and_then(|name| self.lookup_in_scope(scope, name));
        scope == self.record_decls[decl].scope
            || matches!(receiver, Some(Binding::Record(named)) if named == decl)
    }

    /// Those of [`Self::methods_of`], and any that another module in reach adds.
    pub fn initializers(&self, decl: RecordDeclId, name: Name) -> Vec<ProcId> {
        let record = &self.record_decls[decl];
        let is_added = |&method: &ProcId| self.is_method_of(method, decl);
        let mut all = self.methods_of(decl, name);
        if !self.in_library(record.span) {
            all.extend(self.methods_visible_from(self.scope, name).filter(is_added));
        }
        all
    }

    pub fn nested_type(&self, decl: RecordDeclId, name: Name) -> Option<Binding> {
        let mut scopes =
            self.decl_lineage(decl).map(|decl| &self.scopes[self.record_decls[decl].scope]);
        scopes.find_map(|scope| Some(scope.names.get(&name)?.binding.clone()))
    }

    pub fn has_member(&self, decl: RecordDeclId, name: Name) -> bool {
        self.decl_lineage(decl).any(|decl| {
            let record = &self.record_decls[decl];
            let is_text = matches!(record.builtin, Some(Builtin::String | Builtin::Bytes));
            let mut methods =
                self.methods_visible_from(self.scope, name).chain(self.methods_of(decl, name));
            record.fields.iter().any(|field| field.name.name == name)
                || self.scopes[record.scope].names.contains_key(&name)
                || methods.any(|method| {
                    let receiver = self.procs[method].receiver_name;
                    receiver == Some(record.name) || is_text && receiver == Some("chpl_text".into())
                })
        })
    }
}
