//! Declarations of variables, `param`s and type aliases.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Ident, Linkage, Pattern, VarKind};
use belfry_typed::{Expr, Holds, Name, Node, Stmt, Type, TypeId, VariableId};

use crate::body::BodyResolver;
use crate::body::value::is_path;
use crate::declarations::{Binding, Declarator, declarators};
use crate::error::{Result, error, unsupported};
use crate::operand::{Operand, TypeExpr};
use crate::request::Caller;

impl<'r, 'a> BodyResolver<'r, 'a> {
    pub fn variable_statement(&mut self, stmt: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let decl = match &stmt.kind {
            ast::StmtKind::Var(decl) => decl,
            ast::StmtKind::RemoteVar { target, declaration } => {
                return self.remote_variables(target, declaration, stmt.span);
            }
            _ => unreachable!("no other statement declares variables"),
        };
        if !matches!(decl.linkage, Linkage::Chapel) {
            return self.extern_declaration(decl, stmt.span);
        }
        if decl.config && self.decls.module_at(self.scope).is_none() {
            return error(stmt.span, "a config must be declared at the top level of a module");
        }
        let mut statements = self.variables(decl)?;
        self.apply_attributes(stmt, &mut statements)?;
        if stmt.pragmas.iter().any(|it| it == "locale private") {
            return crate::error::unsupported(
                stmt.span,
                "pragma \"locale private\"; use an array over 'PrivateSpace'",
            );
        }
        if stmt.attributes.iter().any(|it| it.name.name == "functionStatic") {
            return statements.into_iter().map(|stmt| self.kept_between_calls(stmt)).collect();
        }
        Ok(statements)
    }

    pub fn variables(&mut self, decl: &'a ast::VarDecl) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        let declarators = declarators(decl);
        let address = |expr: Option<&ast::Expr>| expr.map(std::ptr::from_ref);
        let share = |a: &Declarator, b: &Declarator| {
            !decl.config && address(a.ty) == address(b.ty) && address(a.init) == address(b.init)
        };
        for group in declarators.chunk_by(share) {
            self.declare_group(decl, group, &mut statements)?;
        }
        Ok(statements)
    }

    /// Variables that share a type and a value, each of which is evaluated once.
    fn declare_group(
        &mut self,
        decl: &'a ast::VarDecl,
        group: &[Declarator<'a>],
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let mut first = group[0];
        if let (Pattern::Name(name), true) = (first.pattern, decl.config) {
            // Python's users write 2 for 2.0, which must not change a config's type.
            let keeps_type =
                self.request.caller == Some(Caller::Python) && decl.kind != VarKind::Type;
            if let Some(given) = self.setting(*name, first.init.filter(|_| keeps_type))? {
                (first.ty, first.init) = (first.ty.or(given.ty.as_ref()), given.init.as_ref());
            }
        }
        let init = first.init;
        let names: Option<Vec<_>> = group.iter().map(|declarator| declarator.name()).collect();
        match (names, init) {
            (Some(names), None)
                if !matches!(decl.kind, VarKind::Param | VarKind::Type) && !decl.config =>
            {
                let mut ty = first.ty.map(|ty| self.type_expr(ty)).transpose()?;
                if let Some(ty) =
                    ty.as_mut().filter(|ty| names.len() > 1 || self.could_tell_default(ty.ty))
                {
                    self.evaluate_domains(ty, names[0].span, statements);
                }
                names.into_iter().try_for_each(|name| {
                    self.declare_without_value(decl.kind, name, (first.ty, ty.clone()), statements)
                        .map(drop)
                })
            }
            (Some(names), Some(init)) if !init.is_name("noinit") => {
                let value = self.operand(init)?;
                self.declare_variable(decl, first, Some(value), statements)?;
                group[1..].iter().zip(names).try_for_each(|(&later, earlier)| {
                    let value = self.name(earlier)?;
                    self.declare_variable(
                        decl,
                        Declarator { ty: None, ..later },
                        Some(value),
                        statements,
                    )
                })
            }
            _ => group.iter().try_for_each(|&declarator| {
                let value = init.map(|init| self.operand(init)).transpose()?;
                self.declare_variable(decl, declarator, value, statements)
            }),
        }
    }

    pub(super) fn declare_variable(
        &mut self,
        decl: &'a ast::VarDecl,
        declarator: Declarator<'a>,
        value: Option<Operand>,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = declarator.pattern.span();
        let value = match (decl.kind, value, declarator.ty) {
            (VarKind::Param, None, Some(ty)) if decl.config => {
                let ty = self.type_expr(ty)?;
                Some(self.default_value(ty, Name::default(), span)?.into())
            }
            (_, value, _) => value,
        };
        let is_stored = matches!(decl.kind, VarKind::Var | VarKind::Const);
        if let (None, Some(name), false) = (&value, declarator.name(), is_stored) {
            self.postpone(decl, declarator, name);
            return Ok(());
        }
        let name = declarator.name().unwrap_or(Ident::unnamed(span));
        if matches!(decl.kind, VarKind::Param | VarKind::Type) {
            let (Pattern::Name(_), Some(value)) = (declarator.pattern, value) else {
                return unsupported(span, "a 'param' or a 'type' that is a tuple of names");
            };
            let known = match decl.kind {
                VarKind::Param => self.param_value(name, declarator.ty, value)?,
                _ => self.type_alias(name, value, statements)?,
            };
            self.bind(name, Binding::Known(known));
            return Ok(());
        }
        let value = value.map(|value| self.expect_value(value, span)).transpose()?;
        match (decl.kind, value) {
            (VarKind::Ref | VarKind::ConstRef, None) => {
                error(span, "a tuple of references needs a value")
            }
            (VarKind::Ref | VarKind::ConstRef, Some(target)) => {
                self.declare_reference(decl.kind, declarator, target, statements)
            }
            (kind, value) => {
                let mut value = self.initial_value(name, declarator.ty, value)?;
                if decl.config {
                    value = self.configurable(name, value)?;
                }
                self.bind_copies(kind, declarator.pattern, value, statements)
            }
        }
    }

    fn param_value(
        &mut self,
        name: Ident,
        declared: Option<&'a ast::Expr>,
        value: Operand,
    ) -> Result<Operand> {
        let value = self.expect_value(value, name.span)?;
        let value = self.initial_value(name, declared, Some(value))?;
        match value.as_constant() {
            Some(_) => Ok(value.into()),
            None => error(
                name.span,
                format!("the value of the param '{}' is not known at compile time", name.name),
            ),
        }
    }

    fn type_alias(
        &mut self,
        name: Ident,
        value: Operand,
        statements: &mut Vec<Stmt>,
    ) -> Result<Operand> {
        let Operand::Type(mut ty) = value else {
            return error(name.span, format!("the type alias '{}' is given a value", name.name));
        };
        self.evaluate_domains(&mut ty, name.span, statements);
        Ok(Operand::Type(ty))
    }

    /// Makes an array type fit to be used several times, by keeping its domains in variables.
    fn evaluate_domains(
        &mut self,
        mut level: &mut TypeExpr,
        span: Span,
        statements: &mut Vec<Stmt>,
    ) {
        while let Some(shape) = &mut level.shape {
            if shape.domain.is_temporary(self.program) && self.followed_by(&shape.domain).is_none()
            {
                let variable =
                    self.declared_variable(VarKind::Const, Ident::unnamed(span), shape.domain.ty);
                let domain = std::mem::replace(&mut shape.domain, self.variable(variable, span));
                statements.push(Stmt::declare(variable, domain));
            }
            level = &mut shape.element;
        }
    }

    fn declare_reference(
        &mut self,
        kind: VarKind,
        declarator: Declarator<'a>,
        target: Expr,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (target, kind) =
            self.reference_target(kind == VarKind::ConstRef, declarator.ty, target)?;
        // An array's domain is not stored anywhere, so the name asks the array each time.
        if let (Some(array), Some(name)) = (self.array_asked(&target), declarator.name())
            && is_path(array)
            && !matches!(target.kind, belfry_typed::ExprKind::Sequence { .. })
        {
            let alias =
                self.declared_variable(VarKind::ConstRef, Ident::unnamed(name.span), array.ty);
            statements.push(Stmt::alias(alias, array.clone()));
            self.bind(name, Binding::DomainOf(alias));
            return Ok(());
        }
        self.destructure(
            declarator.pattern,
            target,
            statements,
            &mut |this, name, target, statements| {
                let variable = this.declared_variable(kind, name, target.ty);
                this.bind(name, Binding::Variable(variable));
                this.note_referent(variable, &target);
                statements.push(Stmt::alias(variable, target));
                Ok(())
            },
        )
    }

    /// What a reference that is bound to `target` names, and which kind it can be.
    pub(super) fn reference_target(
        &mut self,
        constant: bool,
        declared: Option<&'a ast::Expr>,
        target: Expr,
    ) -> Result<(Expr, VarKind)> {
        let mut kind = if constant { VarKind::ConstRef } else { VarKind::Ref };
        // A `ref` may name an element or a slice of a constant array, or an array that is a field of a
        // constant, as long as nothing is stored through it.
        if !constant && let Err(failure) = self.require_mutable(&target) {
            let is_part = self.types().is_view(target.ty)
                || self.types().is_array(target.ty) && target.as_variable().is_none();
            if !is_part && !matches!(target.kind, belfry_typed::ExprKind::Element { .. }) {
                return Err(failure);
            }
            kind = VarKind::ConstRef;
        }
        self.choose_const_ref_overload(&target)?;
        let target = self.materialized(target, Name::default());
        if let Some(declared) = declared
            && !self.in_new_scope(|this| this.matches_pattern(declared, target.ty))?
        {
            let ty = self.type_name(target.ty);
            return error(
                declared.span,
                format!("a reference to a value of type '{ty}' must have that type"),
            );
        }
        Ok((target, kind))
    }

    /// Declares a variable for each name of `pattern`, with its part of `value`.
    pub(super) fn bind_copies(
        &mut self,
        kind: VarKind,
        pattern: &Pattern,
        value: Expr,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        self.destructure(pattern, value, statements, &mut |this, name, value, statements| {
            let mut value = this.owned(value)?;
            if this.decls.module_at(this.scope).is_some() && !this.in_library(name.span) {
                this.make_temporaries_global(&mut value, true);
            }
            let variable = this.declared_variable(kind, name, value.ty);
            this.program.variables[variable].keeps_temporaries = this.outlives_statement(&value);
            this.bind(name, Binding::Variable(variable));
            statements.push(Stmt { span: name.span, ..Stmt::declare(variable, value) });
            Ok(())
        })
    }

    /// Whether a variable's first `value` may point into its temporaries, or one of them has a `deinit`.
    fn outlives_statement(&self, value: &Expr) -> bool {
        let has_deinit = |node| matches!(node, Node::Expr(part) if self.types().observes_initialization(part.ty));
        !self.in_library(value.span)
            && (self.types().is_c_pointer(value.ty)
                || Node::Expr(value).descendants().skip(1).any(has_deinit))
    }

    /// Makes each name of `pattern` stand for its part of `value`, as a loop's index does.
    pub fn bind_aliases(
        &mut self,
        pattern: &Pattern,
        value: Expr,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        self.destructure(pattern, value, statements, &mut |this, name, target, statements| {
            let variable = this.new_reference(name.name, target.ty, name.span);
            this.follow_mutability(variable, &target);
            statements.push(Stmt::alias(variable, target));
            this.loader().declare(name, Binding::Variable(variable))
        })
    }

    fn destructure(
        &mut self,
        pattern: &Pattern,
        value: Expr,
        statements: &mut Vec<Stmt>,
        bind: &mut Binder<'_, 'r, 'a>,
    ) -> Result<()> {
        match pattern {
            Pattern::Name(name) => bind(self, *name, value, statements),
            Pattern::Ignored(_) => {
                self.evaluated_once(value, statements);
                Ok(())
            }
            Pattern::Tuple(patterns, span) => {
                self.check_tuple_size(value.ty, patterns.len(), *span)?;
                let parts = self.tuple_parts(value, statements);
                patterns.iter().zip(parts).try_for_each(|(pattern, part)| {
                    self.destructure(pattern, part, statements, bind)
                })
            }
        }
    }

    pub fn check_tuple_size(&self, ty: TypeId, size: usize, span: Span) -> Result<()> {
        match &self.types()[ty] {
            Type::Tuple(parts) if parts.len() == size => Ok(()),
            _ => error(
                span,
                format!(
                    "a value of type '{}' cannot be split into {size} parts",
                    self.type_name(ty)
                ),
            ),
        }
    }

    /// A variable that the program declares, which is a global at the top level of a module.
    pub fn declared_variable(&mut self, kind: VarKind, name: Ident, ty: TypeId) -> VariableId {
        let variable = match kind {
            VarKind::Ref | VarKind::ConstRef => self.new_reference(name.name, ty, name.span),
            _ => self.new_variable(name.name, ty, Holds::Value, name.span),
        };
        self.program.set_constant(variable, matches!(kind, VarKind::Const | VarKind::ConstRef));
        if let Some(module) = self.decls.module_at(self.scope) {
            self.program.variables[variable].owner = None;
            self.instances.globals.variables.entry(module).or_default().push(variable);
        }
        variable
    }
}

/// Gives one name of a pattern its part of the value.
type Binder<'b, 'r, 'a> =
    dyn FnMut(&mut BodyResolver<'r, 'a>, Ident, Expr, &mut Vec<Stmt>) -> Result<()> + 'b;
