//! Records and classes as declared: their fields, their parents, and which fields are generic.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{
    self, AggregateKind, ExprKind, Forwarding, Ident, Limit, Pattern, StmtKind, UnaryOp, VarKind,
};
use belfry_typed::{Name, TypeId};

use super::Builtin;
use crate::call::ProcId;
use crate::error::{Result, error, unsupported};
use crate::names::{Binding, Found, ScopeId};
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
    unlinked: Option<&'a [ast::Expr]>,
    /// Reported when the type is first needed, so that a program may declare what it never uses.
    unsupported: Option<(Span, &'static str)>,
}

#[derive(Clone, Copy)]
pub struct FieldDecl<'a> {
    pub name: Ident,
    pub kind: VarKind,
    pub ty: Option<&'a ast::Expr>,
    pub init: Option<&'a ast::Expr>,
    generic: bool,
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

    pub fn is_generic(&self) -> bool {
        self.generic
    }
}

impl<'a> RecordDecl<'a> {
    pub fn generic_fields(&self) -> impl Iterator<Item = FieldDecl<'a>> {
        self.inherited.iter().chain(&self.fields).copied().filter(FieldDecl::is_generic)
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
            let generic = matches!(kind, VarKind::Type | VarKind::Param) || ty.or(init).is_none();
            fields.push(FieldDecl { name, kind, ty, init, generic });
        }
        Ok(None)
    }

    /// Finds the parent and the generic fields, which takes every `use` to have been followed.
    pub fn link(&mut self, id: RecordDeclId) -> Result<()> {
        if let Some((span, what)) = self.record_decls[id].unsupported {
            return unsupported(span, what);
        }
        let Some(parents) = self.record_decls[id].unlinked.take() else { return Ok(()) };
        if self.record_decls[id].kind == AggregateKind::Union {
            let tag = self.union_tag();
            self.record_decls[id].fields.push(tag);
        }
        self.in_scope(self.record_decls[id].scope, |this| {
            for position in 0..this.record_decls[id].fields.len() {
                let ty = this.record_decls[id].fields[position].ty;
                let is_open = ty.is_some_and(|ty| this.is_open(ty, id, false));
                this.record_decls[id].fields[position].generic |= is_open;
            }
            this.link_parent(id, parents)
        })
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
            if self.record_decls[owner].fields.iter().any(|field| field.name.name == name) {
                return false;
            }
            if let Some(Binding::Known(known)) = self.builtin_binding(name, ty.span) {
                return self.is_generic(known.ty());
            }
        }
        // A global is not resolved for this: it may well be of the type being declared.
        let Some(decl) = self.declared_record(name) else { return false };
        let is_unfinished = |this: &mut Self| {
            let lacks_default = |field: FieldDecl| !field.is_static() || field.init.is_none();
            this.link(decl).is_ok() && this.record_decls[decl].generic_fields().any(lacks_default)
        };
        self.is_class(decl) && !is_managed
            || actuals.is_empty() && decl != owner && is_unfinished(self)
    }

    fn declared_record(&self, name: &ast::Expr) -> Option<RecordDeclId> {
        match self.declared(name)? {
            Binding::Record(decl) => Some(decl),
            _ => None,
        }
    }

    fn declared(&self, name: &ast::Expr) -> Option<Binding> {
        let found = match &name.kind {
            ExprKind::Name(only) => self.lookup(Ident { name: *only, span: name.span }),
            ExprKind::Member { base, member } => match self.declared(base)? {
                Binding::Module(module) => self.lookup_in(self.modules[module].scope, *member),
                _ => return None,
            },
            _ => return None,
        };
        match found {
            Ok(Found::Binding(binding, _)) => Some(binding),
            _ => None,
        }
    }

    fn link_parent(&mut self, id: RecordDeclId, written: &'a [ast::Expr]) -> Result<()> {
        let RecordDecl { name, span, builtin, .. } = self.record_decls[id];
        let mut parents = written.iter().filter(|parent| !self.is_interface(parent));
        let parent = match (parents.next(), parents.next()) {
            (Some(parent), _) if !self.is_class(id) => {
                return error(parent.span, "inheritance is not currently supported for records");
            }
            (_, Some(second)) => return error(second.span, "a class can have only one parent"),
            (None, _) if !self.is_class(id) || builtin.is_some() => return Ok(()),
            (None, _) => self.root_object(span)?,
            (Some(parent), None) => {
                let ty = self.open_type(parent)?;
                match self.class(ty).filter(|class| self.decl_of(class.object).is_some()) {
                    Some(class) => class.object,
                    None => return error(parent.span, "a class can inherit only from a class"),
                }
            }
        };
        let decl = self.decl_of(parent).expect("an object's type has a declaration");
        if self.decl_lineage(decl).any(|ancestor| ancestor == id) {
            return error(span, format!("the class '{name}' inherits from itself"));
        }
        let fields = self.record_decls[decl].generic_fields().zip(self.known_arguments(parent));
        let open = fields.filter(|(_, argument)| argument.is_none()).map(|(field, _)| field);
        self.record_decls[id].inherited = open.collect();
        self.record_decls[id].parent = Some(parent);
        Ok(())
    }

    /// An interface says what methods a type has, which generic code finds without being told.
    fn is_interface(&self, parent: &ast::Expr) -> bool {
        const STANDARD: &str = "hashable contextManager serializable writeSerializable
            readDeserializable initDeserializable keyComparator keyPartComparator relativeComparator";
        match (self.declared(parent), &parent.kind) {
            (None, ExprKind::Name(name)) => STANDARD.split_whitespace().any(|known| *name == known),
            (binding, _) => matches!(binding, Some(Binding::Interface)),
        }
    }

    /// The methods called `name` that are declared with or beside a record.
    pub fn methods_of(&self, decl: RecordDeclId, name: Name) -> Vec<ProcId> {
        let record = &self.record_decls[decl];
        let declared = self.scopes[record.home].methods.get(&name).into_iter().flatten().copied();
        declared.filter(|&method| self.procs[method].receiver_name == Some(record.name)).collect()
    }

    /// Those of [`Self::methods_of`], and any that another module in reach adds.
    pub fn initializers(&self, decl: RecordDeclId, name: Name) -> Vec<ProcId> {
        let record = &self.record_decls[decl];
        let is_added = |&method: &ProcId| {
            let method = &self.procs[method];
            let names_it = |scope| matches!(self.lookup_in_scope(scope, record.name), Some(Binding::Record(named)) if named == decl);
            method.receiver_name == Some(record.name) && names_it(method.scope)
        };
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
