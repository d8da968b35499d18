//! Entering a block's declarations into its scope, before any of its statements is resolved.

use belfry_syntax::ast::{self, Ident, Pattern, StmtKind, Visibility};

use super::scope::Binding;
use crate::error::{Result, error};
use crate::resolver::Resolver;

impl<'a> Resolver<'a> {
    /// Makes everything that `statements` declare or use visible in the current scope.
    pub fn declare_block(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        self.declare_names(statements)?;
        self.follow_uses(statements)
    }

    pub(super) fn declare_names(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        statements.iter().try_for_each(|stmt| self.declare_statement(stmt))
    }

    pub(super) fn follow_uses(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        self.load_required_files(statements)?;
        for stmt in statements {
            match &stmt.kind {
                StmtKind::Use(decl) => {
                    self.use_statement(decl, stmt.visibility == Some(Visibility::Public))?
                }
                StmtKind::ExternBlock(code) => self.use_extern_block(code, stmt.span)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn declare_statement(&mut self, stmt: &'a ast::Stmt) -> Result<()> {
        let (name, binding) = match &stmt.kind {
            StmtKind::Var(decl) | StmtKind::RemoteVar { declaration: decl, .. } => {
                return self.declare_variables(stmt, decl);
            }
            StmtKind::Proc(decl) => return self.declare_proc(stmt, decl, None),
            StmtKind::Aggregate(decl) => (decl.name, Binding::Record(self.declare_record(decl)?)),
            StmtKind::Enum(decl) => (decl.name, Binding::Known(self.declare_enum(decl)?.into())),
            StmtKind::Module(_) if self.module_at_top_level().is_none() => {
                return error(
                    stmt.span,
                    "a module must be declared at the top level of a file or of another module",
                );
            }
            StmtKind::Module(decl) => {
                (decl.name, Binding::Module(self.declare_module(decl.name, &decl.body)?))
            }
            StmtKind::Include(name) => (*name, Binding::Module(self.include_module(*name)?)),
            StmtKind::Interface(decl) => (decl.name, Binding::Interface),
            _ => return Ok(()),
        };
        self.declare_as(stmt.visibility, name, binding)
    }

    fn declare_variables(&mut self, stmt: &'a ast::Stmt, decl: &ast::VarDecl) -> Result<()> {
        let binding = match self.module_at_top_level() {
            Some(module) => Binding::Global(self.declare_global(stmt, module)),
            None => Binding::Later,
        };
        let mut names = decl.declarators.iter().flat_map(|it| names_in(&it.pattern));
        names.try_for_each(|name| self.declare_as(stmt.visibility, name, binding.clone()))
    }
}

fn names_in(pattern: &Pattern) -> Vec<Ident> {
    match pattern {
        Pattern::Name(name) => vec![*name],
        Pattern::Ignored(_) => Vec::new(),
        Pattern::Tuple(parts, _) => parts.iter().flat_map(names_in).collect(),
    }
}
