//! Names, plain and qualified by a module.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, ExprKind, Ident};
use belfry_typed::{Expr, TypeId, VariableId};

use crate::body::BodyResolver;
use crate::body::call::{Call, Callee, Outcome};
use crate::body::types::Missing;
use crate::declarations::{Binding, Found, ScopeId};
use crate::error::{Result, error, follow_on, unsupported};
use crate::instances::Generic;
use crate::lang_items::Lang;
use crate::operand::Operand;

impl<'a> BodyResolver<'_, 'a> {
    pub fn name(&mut self, name: Ident) -> Result<Operand> {
        let found = self.find_name(name)?;
        self.found_operand(found, name)
    }

    pub fn named_value(&mut self, name: Ident) -> Result<Expr> {
        let operand = self.name(name)?;
        self.expect_value(operand, name.span)
    }

    /// What `expr` refers to, if it is `name` or `Module.name`.
    pub fn find(&mut self, expr: &ast::Expr) -> Result<Option<Found>> {
        match &expr.kind {
            ExprKind::Name(name) => {
                self.find_name(Ident { name: *name, span: expr.span }).map(Some)
            }
            ExprKind::Member { base, member } => {
                let module = match self.find(base)? {
                    Some(Found::Binding(Binding::Module(module), _)) => module,
                    Some(Found::Binding(Binding::Record(outer), span)) => {
                        return Ok(self
                            .decls
                            .nested_type(outer, member.name)
                            .map(|it| Found::Binding(it, span)));
                    }
                    _ => return Ok(None),
                };
                self.loader().note_module_use(module);
                let (scope, owner) =
                    (self.decls.modules[module].scope, self.decls.modules[module].name);
                match self
                    .resolved(*member, |this| this.decls.lookup_in(scope, *member, this.scope))?
                {
                    Found::Nothing => self.decls.no_such_export(scope, owner, *member, self.scope),
                    found => Ok(Some(found)),
                }
            }
            _ => Ok(None),
        }
    }

    fn find_name(&mut self, name: Ident) -> Result<Found> {
        let found = self.resolved(name, |this| this.decls.lookup(name, this.scope))?;
        if name.name == "super" && matches!(found, Found::Nothing) {
            return Ok(Found::Binding(Binding::Known(self.parent_of_this(name.span)?), name.span));
        }
        // A file may be called `string.chpl`, and strings have a method called `bytes`.
        if (name.name == "bytes"
            || matches!(found, Found::Nothing | Found::Binding(Binding::Module(_), _)))
            && let Some(binding) = self.builtin_binding(name.name, name.span)
        {
            return Ok(Found::Binding(binding, name.span));
        }
        let is_callers = |&(_, scope): &(usize, ScopeId)| {
            !self.decls.procs_visible_from(scope, name.name, self.scope).is_empty()
        };
        match found {
            Found::Nothing if self.instantiation_points().iter().any(is_callers) => {
                Ok(Found::Procs(Vec::new()))
            }
            Found::Nothing if self.loader().load_declaration_named(name.name) => {
                self.find_name(name)
            }
            Found::Nothing => self.decls.undeclared(name, self.scope, &self.program.foreign),
            found => Ok(found),
        }
    }

    /// What `lookup` finds, once any module-level declaration that it meets has been resolved.
    fn resolved(&mut self, name: Ident, lookup: impl Fn(&Self) -> Result<Found>) -> Result<Found> {
        let mut found = lookup(self)?;
        if let Found::Binding(Binding::Global(global), _) = found {
            self.need_global(global, name)?;
            found = lookup(self)?;
        }
        self.note_found(name, &found);
        // A procedure or a default may run at any time, but a module's own statements run in order.
        let is_early = |declared: Span| {
            self.module_statement.is_some_and(|stmt| {
                [name.span.file, declared.file] == [stmt.file; 2]
                    && stmt.range().contains(&(name.span.start as usize))
                    && declared.start >= stmt.end
            })
        };
        match found {
            Found::Binding(Binding::Variable(variable), declared)
                if is_early(declared) && self.is_of_current_module(variable) =>
            {
                let mistake = Diagnostic::error(
                    name.span,
                    format!("'{}' is used before it is defined", name.name),
                );
                Err(mistake.with_note(declared, "it is defined here").into())
            }
            _ => Ok(found),
        }
    }

    fn is_of_current_module(&self, variable: VariableId) -> bool {
        let globals = self.decls.scopes[self.scope]
            .module
            .and_then(|it| self.instances.globals.variables.get(&it));
        globals.is_some_and(|all| all.contains(&variable))
    }

    pub(super) fn found_operand(&mut self, found: Found, name: Ident) -> Result<Operand> {
        match found {
            Found::Binding(binding, _) => self.bound_operand(binding, name),
            Found::Member => self.member_of_receiver(name),
            Found::Procs(procs) => {
                let call = Call::among(procs, name.name, Vec::new(), name.span);
                match self.try_call(call.without_parentheses())? {
                    Outcome::Resolved(result) => Ok(result),
                    Outcome::NoMatch(Call { callee: Callee::Among(procs), .. })
                        if !procs.is_empty() =>
                    {
                        self.proc_value(&procs, name.span).map(Operand::from)
                    }
                    Outcome::NoMatch(call) => self.unresolved(&call),
                }
            }
            Found::Nothing => self.decls.undeclared(name, self.scope, &self.program.foreign),
        }
    }

    pub fn bound_operand(
        &mut self,
        binding: Binding,
        Ident { name, span }: Ident,
    ) -> Result<Operand> {
        match binding {
            Binding::Variable(variable) => {
                if self.program.variables[variable].owner.is_some_and(|owner| owner != self.id) {
                    self.program.variables[variable].captured = true;
                }
                self.note_use(variable, span)?;
                Ok(self.variable(variable, span).into())
            }
            Binding::Known(Operand::Value(value)) => Ok(Expr { span, ..value }.into()),
            Binding::Known(ty) if ty.ty() == TypeId::ERROR => follow_on(),
            Binding::Known(ty) => Ok(ty),
            Binding::Pack(parts) => self.tuple(parts, span),
            Binding::DomainOf(array) => {
                let array = self.bound_operand(Binding::Variable(array), Ident { name, span })?;
                self.call_library(Lang::DomainOf, [array], span).map(Operand::from)
            }
            Binding::Record(decl) => {
                self.link(decl)?;
                let fields: Vec<_> = self.decls.records[decl].generic_fields().collect();
                let is_concrete =
                    fields.iter().all(|field| field.is_static() && field.init.is_some());
                let missing = if is_concrete { Missing::TakeDefaults } else { Missing::StayOpen };
                let record = self.construct_type(decl, vec![None; fields.len()], missing, span)?;
                Ok(self.named_type(record).into())
            }
            Binding::Interface(id) => Ok(self.generic(Generic::Interface(id)).into()),
            Binding::UnderConstruction => self.this_under_construction(span),
            Binding::Module(_) if belfry_modules::missing::lacks(&name, &name) => {
                unsupported(span, format!("'{name}' of module {name}"))
            }
            Binding::Module(_) => {
                error(span, format!("the module '{name}' cannot be used as a value"))
            }
            Binding::Postponed(_) => self.unless_recovering(error(
                span,
                format!("'{name}' is used before it is initialized"),
            )),
            Binding::Global(_) | Binding::Later => {
                error(span, format!("'{name}' is used before it is defined"))
            }
        }
    }

    /// The parts of `expr`, if it names variable arguments or the index of a zippered loop.
    pub fn pack(&mut self, expr: &ast::Expr) -> Result<Option<Vec<Operand>>> {
        let ExprKind::Name(name) = expr.kind else { return Ok(None) };
        let Found::Binding(Binding::Pack(mut parts), _) =
            self.decls.lookup(Ident { name, span: expr.span }, self.scope)?
        else {
            return Ok(None);
        };
        for part in &mut parts {
            if let Operand::Value(value) = part {
                value.span = expr.span;
            }
        }
        Ok(Some(parts))
    }
}
