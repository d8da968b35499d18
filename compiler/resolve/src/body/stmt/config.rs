//! `config` declarations: `-s` when compiling, and flags when running.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_modules::missing;
use belfry_syntax::ast::{self, Ident};
use belfry_typed::{Expr, Name, Stmt};

use crate::body::BodyResolver;
use crate::declarations::Sought;
use crate::error::{Result, error};
use crate::instances::Config;
use crate::lang_items::Lang;
use crate::operand::Operand;

impl<'a> BodyResolver<'_, 'a> {
    /// The value that `-s` gives for `name`, if it does, with the type of any `model`. The last one wins.
    pub(super) fn setting(
        &mut self,
        name: Ident,
        model: Option<&ast::Expr>,
    ) -> Result<Option<&'a ast::Declarator>> {
        self.instances.globals.config_names.push(name.name);
        let qualified = format!("{}.{}", self.current_module_name(), name.name);
        let mut settings = self
            .request
            .settings
            .iter()
            .enumerate()
            .filter(|(_, (key, _))| *key == *name.name || *key == qualified);
        self.instances.globals.used_settings.extend(settings.clone().map(|(index, _)| index));
        let Some((_, (key, text))) = settings.next_back() else { return Ok(None) };
        let written = |it: &ast::Expr| {
            format!(": ({}).type", &self.decls.sources[it.span.file].text[it.span.range()])
        };
        let declaration = format!("var value{} = {text};", model.map_or(String::new(), written));
        let file = self.decls.sources.add(format!("<-s{key}>"), declaration);
        match self.decls.parse(file).map(|tree| &tree.statements[..]) {
            Ok([ast::Stmt { kind: ast::StmtKind::Var(decl), .. }])
                if decl.declarators.len() == 1 =>
            {
                Ok(decl.declarators.first())
            }
            _ => error(name.span, format!("-s{key}: '{text}' is not a Chapel expression")),
        }
    }

    pub fn check_settings_were_used(&self) -> Result<()> {
        let mut unused = self.request.settings.iter().enumerate().filter(|(index, (name, _))| {
            !self.instances.globals.used_settings.contains(index)
                && !missing::is_idle_config(name)
                && !self.decls.is_library_config(name)
                && !is_the_runtimes(name)
        });
        match unused.next() {
            Some((_, (name, _))) => {
                let message = format!("-s{name}: the program has no config named '{name}'");
                self.decls.not_found(
                    Diagnostic::error(None, message),
                    name,
                    Sought::Among(&self.instances.globals.config_names),
                )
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
        if self.types().synchronizes(default.ty) {
            return error(
                span,
                format!("a config cannot be of type '{}'", self.type_name(default.ty)),
            );
        }
        self.instances.globals.configs.push(config);
        let [module, name, ty] = self.describe_config(config, span)?;
        let is_set = self.call_library(Lang::ConfigIsSet, [module.clone(), name.clone()], span)?;
        let given =
            self.call_library(Lang::ConfigValue, [module, name, ty, config.ty.into()], span)?;
        self.choose(is_set, given, default, span)
    }

    /// Tells the runtime of every config, and has it read the command line. If it `keeps_rest`,
    /// what it does not understand is for `main`.
    pub fn declare_configs(&mut self, keeps_rest: bool, span: Span) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        for config in self.instances.globals.configs.clone() {
            let description = self.describe_config(config, span)?;
            statements.push(self.call_library(Lang::ConfigDeclare, description, span)?.into());
        }
        for (index, (name, value)) in self.request.settings.iter().enumerate() {
            if is_the_runtimes(name) && !self.instances.globals.used_settings.contains(&index) {
                let argument = format!("--{name}={}", value.trim_matches(['"', '\'']));
                let argument = self.string_constant(&argument, span)?.into();
                statements.push(self.call_library(Lang::ConfigPreset, [argument], span)?.into());
            }
        }
        let keeps_rest = Expr::bool(keeps_rest, span).into();
        statements.push(self.call_library(Lang::ConfigParse, [keeps_rest], span)?.into());
        Ok(statements)
    }

    fn describe_config(&mut self, config: Config, span: Span) -> Result<[Operand; 3]> {
        let ty = self.type_name(config.ty);
        let [module, name, ty] = [config.module.as_str(), &config.name, &ty]
            .map(|text| self.string_constant(text, span));
        Ok([module?.into(), name?.into(), ty?.into()])
    }

    fn current_module_name(&self) -> Name {
        self.decls
            .module_at(self.scope)
            .map(|module| self.decls.modules[module].name)
            .unwrap_or_default()
    }
}

fn is_the_runtimes(config: &str) -> bool {
    belfry_abi::BUILT_IN_CONFIGS.iter().any(|&(name, _)| name == config)
}
