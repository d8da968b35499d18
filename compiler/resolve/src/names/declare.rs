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
        let private = stmt.visibility == Some(Visibility::Private);
        match &stmt.kind {
            StmtKind::Var(decl) | StmtKind::RemoteVar { declaration: decl, .. } => {
                let binding = match self.module_at_top_level() {
                    Some(module) => Binding::Global(self.declare_global(stmt, module)),
                    None => Binding::Later,
                };
                let names =
                    decl.declarators.iter().flat_map(|declarator| names_in(&declarator.pattern));
                names.into_iter().try_for_each(|name| self.declare(name, binding.clone(), private))
            }
            StmtKind::Proc(decl) => self.declare_proc(stmt, decl, None),
            StmtKind::Aggregate(decl) => {
                let record = self.declare_record(decl)?;
                self.declare(decl.name, Binding::Record(record), private)
            }
            StmtKind::Enum(decl) => {
                let ty = self.declare_enum(decl)?;
                self.declare(decl.name, Binding::Known(ty.into()), private)
            }
            StmtKind::Module(_) if self.module_at_top_level().is_none() => error(
                stmt.span,
                "a module must be declared at the top level of a file or of another module",
            ),
            StmtKind::Module(decl) => {
                let module = self.declare_module(decl.name, &decl.body)?;
                self.declare(decl.name, Binding::Module(module), private)
            }
            StmtKind::Interface(decl) => self.declare(decl.name, Binding::Interface, private),
            StmtKind::Include(name) => {
                let module = self.include_module(*name)?;
                self.declare(*name, Binding::Module(module), private)
            }

            _ => Ok(()),
        }
    }
}

fn names_in(pattern: &Pattern) -> Vec<Ident> {
    match pattern {
        Pattern::Name(name) => vec![*name],
        Pattern::Ignored(_) => Vec::new(),
        Pattern::Tuple(parts, _) => parts.iter().flat_map(names_in).collect(),
    }
}
