//! `config` declarations: `-s` when compiling, and flags when running.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, Ident};
use belfry_typed::{Expr, Name, Stmt, TypeId};

use crate::error::{Result, error};
use crate::names::Sought;
use crate::operand::Operand;
use crate::resolver::Resolver;

/// One that the executable takes a flag for.
#[derive(Clone, Copy)]
pub struct Config {
    module: Name,
    name: Name,
    ty: TypeId,
}

/// Configs of upstream's own modules, which build lines set, and which would change nothing here.
const IDLE_SETTINGS: [&str; 3] = ["debugBulkTransfer", "useBulkTransfer", "useBulkTransferStride"];

impl<'a> Resolver<'a> {
    /// The expression that `-s` gives for `name`, if it does. The last one wins.
    pub(super) fn setting(&mut self, name: Ident) -> Result<Option<&'a ast::Expr>> {
        self.config_names.push(name.name);
        let qualified = format!("{}.{}", self.current_module_name(), name.name);
        let mut settings = self
            .request
            .settings
            .iter()
            .enumerate()
            .filter(|(_, (key, _))| *key == *name.name || *key == qualified);
        self.used_settings.extend(settings.clone().map(|(index, _)| index));
        let Some((_, (key, text))) = settings.next_back() else { return Ok(None) };
        let file = self.sources.add(format!("<-s{key}>"), format!("var value = {text};"));
        match self.parse(file).map(|tree| &tree.statements[..]) {
            Ok([ast::Stmt { kind: ast::StmtKind::Var(decl), .. }])
                if decl.declarators.len() == 1 =>
            {
                Ok(decl.declarators[0].init.as_ref())
            }
            _ => error(name.span, format!("-s{key}: '{text}' is not a Chapel expression")),
        }
    }

    pub fn check_settings_were_used(&self) -> Result<()> {
        let mut unused = self.request.settings.iter().enumerate().filter(|(index, (name, _))| {
            !self.used_settings.contains(index) && !IDLE_SETTINGS.contains(&name.as_str())
        });
        match unused.next() {
            Some((_, (name, _))) => {
                let message = format!("-s{name}: the program has no config named '{name}'");
                self.not_found(Diagnostic::error(None, message), name, Sought::Config)
            }
            None => Ok(()),
        }
    }

    /// The value of the flag for `name` if the program was given one, and else `default`.
    pub(super) fn configurable(&mut self, name: Ident, default: Expr) -> Result<Expr> {
        let (config, span) = (
            Config { module: self.current_module_name(), name: name.name, ty: default.ty },
            name.span,
        );
        self.configs.push(config);
        let [module, name, ty] = self.describe_config(config, span)?;
        let is_set = self.call_library("chpl_configIsSet", [module.clone(), name.clone()], span)?;
        let given =
            self.call_library("chpl_configValue", [module, name, ty, config.ty.into()], span)?;
        self.choose(is_set, given, default, span)
    }

    /// Tells the runtime of every config, and has it read the command line. If it `keeps_rest`,
    /// what it does not understand is for `main`.
    pub fn declare_configs(&mut self, keeps_rest: bool, span: Span) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        for config in self.configs.clone() {
            let description = self.describe_config(config, span)?;
            statements.push(self.call_library("chpl_configDeclare", description, span)?.into());
        }
        let keeps_rest = Expr::bool(keeps_rest, span).into();
        statements.push(self.call_library("chpl_configParse", [keeps_rest], span)?.into());
        Ok(statements)
    }

    fn describe_config(&mut self, config: Config, span: Span) -> Result<[Operand; 3]> {
        let ty = self.type_name(config.ty);
        let [module, name, ty] = [config.module.as_str(), &config.name, &ty]
            .map(|text| self.string_constant(text, span));
        Ok([module?.into(), name?.into(), ty?.into()])
    }

    fn current_module_name(&self) -> Name {
        self.module_at_top_level().map(|module| self.modules[module].name).unwrap_or_default()
    }
}
