//! Module-level variables. Any procedure may name one, so each declaration is resolved when it is
//! first needed, and its initialisation is kept for its place among the module's statements.

use std::mem;

use belfry_syntax::ast::{self, Ident};
use belfry_typed::{Block, Expr, ExprKind, Holds, NodeMut, Primitive, Program, Stmt, StmtKind};

use crate::body::BodyResolver;
use crate::declarations::{Binding, Global, GlobalId};
use crate::error::{Result, error};
use crate::instances::{Activation, GlobalState};
use crate::lang_items::Lang;

impl<'a> BodyResolver<'_, 'a> {
    /// Binds the names of `global`, one of which is `name`, to what they declare.
    pub fn need_global(&mut self, global: GlobalId, name: Ident) -> Result<()> {
        let too_early =
            || error(name.span, format!("'{}' is used before it is defined", name.name));
        match self.instances.globals.states.get(&global) {
            None => self.resolve_global(global)?,
            _ => return too_early(),
        }
        // Needed by the module's own earlier statements, it is all zeros, which no array can be.
        let module = &self.decls.modules[self.decls.globals[global].module];
        let is_early = self
            .instances
            .stack
            .get(Activation::OF_MODULE)
            .is_some_and(|frame| frame.function == module.initializer);
        match self.decls.scopes[module.scope].names.get(&name.name).map(|entry| &entry.binding) {
            Some(&Binding::Variable(variable))
                if is_early && self.types().needs_destructor(self.program.type_of(variable)) =>
            {
                too_early()
            }
            _ => Ok(()),
        }
    }

    /// What the module-level declaration `stmt` does when control reaches it.
    pub fn global_initialization(&mut self, stmt: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let global = self.decls.globals.position(|global| std::ptr::eq(global.stmt, stmt));
        let global = global.expect("a module's variables are declared with the module");
        match self.instances.globals.states.get(&global) {
            None => self.resolve_global(global)?,
            Some(GlobalState::Failed(failure)) => return Err(failure.clone()),
            Some(_) => {}
        }
        Ok(self.take_initialization(global))
    }

    pub fn take_initialization(&mut self, global: GlobalId) -> Vec<Stmt> {
        match self.instances.globals.states.get_mut(&global) {
            Some(GlobalState::Resolved(statements)) => std::mem::take(statements),
            _ => Vec::new(),
        }
    }

    /// Makes the variable that `stmt` declares a global, which gets its value when control first comes here.
    pub(super) fn kept_between_calls(&mut self, stmt: Stmt) -> Result<Stmt> {
        let span = stmt.span;
        let (StmtKind::Declare { variable, value: Some(value) }, true) =
            (stmt.kind, self.returns.is_some())
        else {
            return error(
                span,
                "@functionStatic needs a procedure's 'var' or 'const' with a value",
            );
        };
        let ty = self.library_operand(Lang::OnceType, [], span)?.ty();
        let once = self.new_variable("", ty, Holds::Borrowed, span);
        [once, variable].into_iter().for_each(|id| self.program.variables[id].owner = None);
        self.instances.variables.split_inits.remove(&variable);

        let once = self.variable(once, span);
        let [is_first, finish, was_done] = [Lang::IsFirstTime, Lang::FinishOnce, Lang::WasDone]
            .map(|it| self.call_library(it, [once.clone().into()], span));
        self.instances.globals.of_procedures.push((variable, was_done?));
        let then = vec![Stmt::new(StmtKind::Initialize { variable, value }, span), finish?.into()];
        Ok(Stmt::branch(is_first?, Block::new(then), Block::default(), span))
    }

    /// The temporaries in a module-level variable's first `value` last as long as it does. So each
    /// whose end a program could notice gets a variable of its own. One that is not `certain` to be
    /// made must be of a class, which is nil otherwise.
    pub(super) fn make_temporaries_global(&mut self, value: &mut Expr, is_certain: bool) {
        let is_lent: Vec<_> = match &value.kind {
            ExprKind::Call { function, .. } => self.program.functions[*function]
                .parameters
                .iter()
                .map(|&it| !self.program.variables[it].holds.owns())
                .collect(),
            ExprKind::Field(..)
            | ExprKind::Primitive { primitive: Primitive::Borrow | Primitive::Object, .. } => {
                vec![true]
            }
            ExprKind::Elemental(_) => return,
            _ => Vec::new(),
        };
        let is_certain = is_certain && !matches!(value.kind, ExprKind::If { .. });
        let parts = NodeMut::Expr(value).children().into_iter().flat_map(|child| match child {
            NodeMut::Stmt(_) => child.children(),
            _ => vec![child],
        });
        let parts =
            parts.filter_map(|part| if let NodeMut::Expr(part) = part { Some(part) } else { None });
        for (position, part) in parts.enumerate() {
            self.make_temporaries_global(part, is_certain);
            let (types, span) = (self.types(), part.span);
            let is_noticed = types
                .class(part.ty)
                .map_or(is_certain && types.observes_initialization(part.ty), |it| {
                    it.management.is_managed()
                });
            if is_lent.get(position) == Some(&true)
                && is_noticed
                && types.needs_destructor(part.ty)
                && part.is_temporary(self.program)
            {
                let variable =
                    self.declared_variable(ast::VarKind::Var, Ident::unnamed(span), part.ty);
                let value = mem::replace(part, Expr::void(span));
                *part = self
                    .variable(variable, span)
                    .after(vec![Stmt::new(StmtKind::Initialize { variable, value }, span)]);
            }
        }
    }

    fn resolve_global(&mut self, global: GlobalId) -> Result<()> {
        self.instances.globals.states.insert(global, GlobalState::InProgress);
        let Global { stmt, module, .. } = self.decls.globals[global];
        let in_library = self.in_library(stmt.span);
        let function =
            if in_library { Program::ENTRY } else { self.decls.modules[module].initializer };
        let scope = self.decls.modules[module].scope;
        let code = self.in_body(function, scope, |this| {
            this.module_statement = Some(stmt.span).filter(|_| !in_library);
            let mut code = Block::new(this.variable_statement(stmt)?);
            this.apply_ref_overloads(NodeMut::Block(&mut code));
            Ok(code)
        });
        let code = code.inspect_err(|failure| {
            if let ast::StmtKind::Var(decl) | ast::StmtKind::RemoteVar { declaration: decl, .. } =
                &stmt.kind
            {
                self.in_scope(scope, |this| this.declare_failed(decl));
            }
            self.instances.globals.states.insert(global, GlobalState::Failed(failure.clone()));
        })?;
        self.instances.globals.states.insert(global, GlobalState::Resolved(code.statements));
        if in_library {
            self.instances.globals.of_library.push(global);
        }
        Ok(())
    }
}
