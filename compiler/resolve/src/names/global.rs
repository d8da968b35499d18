//! Module-level variables. Any procedure may name one, so each declaration is resolved when it is
//! first needed, and its initialisation is kept for its place among the module's statements.

use belfry_syntax::ast::{self, Ident};
use belfry_typed::{Program, Stmt};

use super::{Binding, ModuleId};
use crate::error::{Result, error};
use crate::resolver::{Frame, Resolver};

index_vec::define_index_type! { pub struct GlobalId = u32; }

/// One declaration, which may have several variables.
pub struct Global<'a> {
    stmt: &'a ast::Stmt,
    module: ModuleId,
    state: State,
}

enum State {
    Waiting,
    InProgress,
    Resolved(Vec<Stmt>),
}

impl<'a> Resolver<'a> {
    pub(super) fn declare_global(&mut self, stmt: &'a ast::Stmt, module: ModuleId) -> GlobalId {
        self.globals.push(Global { stmt, module, state: State::Waiting })
    }

    /// Binds the names of `global`, one of which is `name`, to what they declare.
    pub fn need_global(&mut self, global: GlobalId, name: Ident) -> Result<()> {
        let too_early =
            || error(name.span, format!("'{}' is used before it is defined", name.name));
        match self.globals[global].state {
            State::Waiting => self.resolve_global(global)?,
            _ => return too_early(),
        }
        // Needed by the module's own earlier statements, it is all zeros, which no array can be.
        let module = &self.modules[self.globals[global].module];
        let is_early = self
            .frames
            .get(Frame::OF_MODULE)
            .is_some_and(|frame| frame.function == module.initializer);
        match self.scopes[module.scope].names.get(&name.name).map(|entry| &entry.binding) {
            Some(&Binding::Variable(variable))
                if is_early
                    && self.types().needs_destructor(self.program.variables[variable].ty) =>
            {
                too_early()
            }
            _ => Ok(()),
        }
    }

    /// What the module-level declaration `stmt` does when control reaches it.
    pub fn global_initialization(&mut self, stmt: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let global = self.globals.position(|global| std::ptr::eq(global.stmt, stmt));
        let global = global.expect("a module's variables are declared with the module");
        if matches!(self.globals[global].state, State::Waiting) {
            self.resolve_global(global)?;
        }
        Ok(self.take_initialization(global))
    }

    pub fn take_initialization(&mut self, global: GlobalId) -> Vec<Stmt> {
        match &mut self.globals[global].state {
            State::Resolved(statements) => std::mem::take(statements),
            _ => Vec::new(),
        }
    }

    fn resolve_global(&mut self, global: GlobalId) -> Result<()> {
        self.globals[global].state = State::InProgress;
        let Global { stmt, module, .. } = self.globals[global];
        let in_library = self.in_library(stmt.span);
        let function = if in_library { Program::ENTRY } else { self.modules[module].initializer };
        let scope = self.modules[module].scope;
        let statements =
            self.in_frame(Frame::new(function), scope, |this| this.variable_statement(stmt))?;
        self.globals[global].state = State::Resolved(statements);
        if in_library {
            self.library_globals.push(global);
        }
        Ok(())
    }
}
