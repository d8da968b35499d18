//! The Chapel files that a source names: `include module M` and `require "M.chpl"`.

use std::path::Path;

use belfry_syntax::ast::{self, ExprKind, Ident, Literal, StmtKind};

use super::ModuleId;
use crate::Wanted;
use crate::error::{Result, error};
use crate::resolver::Resolver;

impl<'a> Resolver<'a> {
    /// The submodule `name` of the module `M` in `M.chpl` is in `M/name.chpl`.
    pub(super) fn include_module(&mut self, name: Ident) -> Result<ModuleId> {
        let file = Path::new(&self.sources[name.span.file].name);
        let parent = self.module_at_top_level().map(|module| self.modules[module].name);
        if parent.is_none_or(|parent| file.file_stem() != Some(parent.as_str().as_ref())) {
            let message =
                "'include' must be at the top level of the module that its file is named after";
            return error(name.span, message);
        }
        let path = file.with_extension("").join(format!("{}.chpl", name.name));
        let Some(file) = (self.find_module)(Wanted::File(&path), self.sources)? else {
            return error(name.span, format!("cannot include '{}'", path.display()));
        };
        match &self.parse(file)?.statements[..] {
            [ast::Stmt { kind: StmtKind::Module(decl), .. }] if decl.name.name == name.name => {
                self.declare_module(decl.name, &decl.body)
            }
            _ => error(
                name.span,
                format!("'{}' must hold just the module '{}'", path.display(), name.name),
            ),
        }
    }

    /// Loads the required Chapel files, so that a `use` among `statements` finds their modules.
    pub(super) fn load_required_files(&mut self, statements: &'a [ast::Stmt]) -> Result<()> {
        let required = statements.iter().filter_map(|stmt| match &stmt.kind {
            StmtKind::Require(written) => Some(written),
            _ => None,
        });
        for ast::Expr { kind, span } in required.flatten() {
            let ExprKind::Literal(Literal::String(text)) = kind else { continue };
            if !text.ends_with(".chpl") {
                continue;
            }
            let beside = Path::new(&self.sources[span.file].name).with_file_name(text);
            for path in [&beside, Path::new(text)] {
                if let Some(file) = (self.find_module)(Wanted::File(path), self.sources)? {
                    self.load_file(file)?;
                    break;
                }
            }
        }
        Ok(())
    }
}
