//! Module-level variables. Any procedure may name one, so each declaration is resolved when it is
//! first needed, and its initialisation is kept for its place among the module's statements.

use belfry_syntax::ast::{self, Ident};
use belfry_typed::{Block, Holds, NodeMut, Program, Stmt, StmtKind};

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
