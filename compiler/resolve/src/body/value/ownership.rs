//! Copies and destructors. Both are procedures of the library, instantiated for each type.

use belfry_diagnostics::Span;
use belfry_syntax::ast::Intent;
use belfry_typed::{
    Elemental, Expr, ExprKind, FunctionId, Management, Name, Stmt, Type, TypeId, VariableId,
};

use crate::body::BodyResolver;
use crate::declarations::ProcId;
use crate::error::{Result, error};
use crate::lang_items::Lang;

impl BodyResolver<'_, '_> {
    /// `value` as something that a new variable can keep: a copy, unless it is a temporary.
    pub fn owned(&mut self, value: Expr) -> Result<Expr> {
        let span = value.span;
        let is_view = self.types().is_view(value.ty);
        let is_shared = self.may_have_arrays(&value);
        if is_shared && !self.types().is_irregular(value.ty) {
            return self.call_library(Lang::Detached, [value.into()], span);
        }
        let is_plain = self.types().is_plain(value.ty) && !self.types().holds_domain(value.ty);
        if is_plain || value.is_temporary(self.program) && !is_view && !is_shared {
            return Ok(self.materialized(value, Name::default()));
        }
        if !self.in_library(span) && self.copy_changes(value.ty) {
            self.require_transferable(&value)?;
        }
        let function = self.library_function(Lang::Copy, &[value.ty], span)?;
        let ty = self.stored_type(value.ty);
        let may_move_arrays = is_shared && value.as_variable().is_some();
        let copy = Expr::new(ExprKind::Copy { source: value.into(), function }, ty, span);
        if may_move_arrays { self.without_arrays(copy) } else { Ok(copy) }
    }

    /// Whether copying a `ty` may change the original.
    fn copy_changes(&self, ty: TypeId) -> bool {
        let copiers = self
            .types()
            .users_decl_of(ty)
            .into_iter()
            .flat_map(|decl| self.decls.methods_of(decl, "init=".into()));
        let takes_ref = |copier: ProcId| {
            self.decls.procs[copier].formals.first().is_some_and(|it| it.intent == Intent::Ref)
        };
        let copiers: Vec<_> = copiers.collect();
        self.types().holds_class(ty, Management::Owned)
            || !copiers.is_empty() && copiers.into_iter().all(takes_ref)
    }

    /// A copy of an `owned` value takes its object, so it changes `source`. A constant of the
    /// procedure's own may give that up too, as it does at its last mention.
    fn require_transferable(&mut self, source: &Expr) -> Result<()> {
        let is_own = |id: VariableId| {
            let variable = &self.program.variables[id];
            variable.owner == Some(self.id)
                && variable.holds.owns()
                && self.loop_that_copies(id).is_none()
        };
        let mut whole = source;
        while let Some(target) =
            whole.root_variable().and_then(|id| self.instances.variables.aliases.get(&id))
        {
            whole = target;
        }
        if whole.root_variable().is_some_and(is_own) || whole.is_temporary(self.program) {
            return Ok(());
        }
        let element =
            self.types().array(source.ty).and_then(|array| self.types().class(array.element));
        if element.is_some_and(|it| !it.nilable) {
            let ty = self.type_name(source.ty);
            return error(
                source.span,
                format!(
                    "a copy of this '{ty}' would take its objects, but its elements cannot be nil"
                ),
            );
        }
        let is_outer = |id: VariableId| {
            self.program.variables[id].owner != Some(self.id) && self.function().is_declared
        };
        if source.as_variable().is_some_and(is_outer)
            && self.types().class(source.ty).is_some_and(|it| !it.nilable)
        {
            return error(
                source.span,
                "this would take the object of an outer variable that cannot be nil",
            );
        }
        self.require_mutable(source).or_else(|_| {
            let ty = self.type_name(source.ty);
            error(source.span, format!("cannot transfer ownership from a const '{ty}'"))
        })
    }

    /// `value`, computed into an array called `name` if it is lazy.
    pub fn materialized(&mut self, value: Expr, name: Name) -> Expr {
        if !self.types().is_lazy(value.ty) {
            return value;
        }
        let (ty, span, value) = (self.stored_type(value.ty), value.span, self.opened(value));
        let lazy = match self.yields_references(&value) {
            true => self.copied_elements(value.clone()).unwrap_or_else(|failure| {
                self.report(failure);
                value
            }),
            false => value,
        };
        Expr::new(ExprKind::Materialize { lazy: lazy.into(), name, assertion: None }, ty, span)
    }

    /// `[element in elements] element`, since an array owns what it holds.
    fn copied_elements(&mut self, elements: Expr) -> Result<Expr> {
        let (span, domain) = (elements.span, self.domain_type_of(&elements)?);
        let iterand = self.iterand(elements)?;
        let element = self.variable(iterand.index, span);
        self.elemental(Elemental::new(vec![iterand], element), domain, span)
    }

    /// An expression for `value` that can be used several times; `statements` evaluate it once.
    pub fn evaluated_once(&mut self, value: Expr, statements: &mut Vec<Stmt>) -> Expr {
        if matches!(value.kind, ExprKind::Constant(_) | ExprKind::Variable(_)) {
            return value;
        }
        let value = self.materialized(value, Name::default());
        self.lent(value, statements)
    }

    /// The same, but an iterator record stays one.
    pub fn lent(&mut self, value: Expr, statements: &mut Vec<Stmt>) -> Expr {
        if matches!(value.kind, ExprKind::Constant(_) | ExprKind::Variable(_)) {
            return value;
        }
        let (span, variable) = (value.span, self.new_reference("", value.ty, value.span));
        self.follow_mutability(variable, &value);
        statements.push(Stmt::alias(variable, value));
        self.variable(variable, span)
    }

    /// The components of a tuple, which `statements` evaluate unless it is written out in place.
    pub fn tuple_parts(&mut self, tuple: Expr, statements: &mut Vec<Stmt>) -> Vec<Expr> {
        if let ExprKind::Aggregate(parts) = tuple.kind {
            return parts;
        }
        let tuple = self.evaluated_once(tuple, statements);
        (0..self.types().parts(tuple.ty).len())
            .map(|index| self.field(tuple.clone(), index))
            .collect()
    }

    pub fn field(&self, base: Expr, index: usize) -> Expr {
        let ty = match &self.types()[base.ty] {
            Type::Tuple(parts) => parts[index],
            Type::Iterator(id) => self.types().value_of(self.types().iterators[*id].fields[index]),
            _ => self.types().parts(base.ty)[index],
        };
        let span = base.span;
        Expr::new(ExprKind::Field(base.into(), index), ty, span)
    }

    /// A copy of a record or a tuple: by its own `init=`, or else part by part.
    pub fn copy_aggregate(&mut self, source: Expr) -> Result<Expr> {
        let (ty, span) = (source.ty, source.span);
        if let Some(copy) = self.copy_initialize(ty, source.clone())? {
            return Ok(copy);
        }
        let parts = (0..self.types().parts(ty).len())
            .map(|index| self.owned(self.field(source.clone(), index)));
        let copy = Expr::aggregate(parts.collect::<Result<_>>()?, ty, span);
        let copy = self.with_own_domains(copy, source)?;
        match self.types().users_decl_of(ty) {
            Some(decl) => self.with_postinit(decl, copy),
            None => Ok(copy),
        }
    }

    /// Finds the destructor of every type that needs one, those that destructors mention included.
    pub fn resolve_destructors(&mut self, span: Span) -> Result<()> {
        let mut done = 0;
        while let Some(ty) = self.types().ids_from(done).next() {
            done += 1;
            let is_known = self.program.destructors.contains_key(&ty);
            if !is_known
                && self.types().value_of(ty) == ty
                && !self.types().is_generic(ty)
                && self.types().needs_destructor(ty)
            {
                let destructor = self.library_function(Lang::Destroy, &[ty], span)?;
                self.program.destructors.insert(ty, destructor);
            }
        }
        Ok(())
    }

    /// The instance of a library procedure that takes variables of these types.
    pub fn library_function(
        &mut self,
        name: Lang,
        types: &[TypeId],
        span: Span,
    ) -> Result<FunctionId> {
        let actuals = types.iter().map(|&ty| self.stand_in(ty, span).into()).collect::<Vec<_>>();
        Ok(self.call_library(name, actuals, span)?.callee())
    }

    /// A variable that is never evaluated, for asking what a call would resolve to.
    pub fn stand_in(&mut self, ty: TypeId, span: Span) -> Expr {
        let variable = self.new_reference("", ty, span);
        self.variable(variable, span)
    }
}
