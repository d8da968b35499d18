//! The program as a whole: what runs, and in which order.

use belfry_diagnostics::{Diagnostic, FileId, Span};
use belfry_typed::{
    Block, Body, Expr, Function, Holds, Name, NodeMut, Program, Stmt, TypeId, Variable, VariableId,
};
use rustc_hash::FxHashMap;

use super::BodyResolver;
use super::call::Call;
use crate::declarations::{Declarations, Module, ModuleId, Proc, ScopeId};
use crate::error::{Extent, Result, error, follow_on};
use crate::instances::{Activation, Instances};
use crate::lang_items::{INTERNAL_PREFIX, Lang};
use crate::operand::Actual;
use crate::request::Request;

struct UsersCode {
    /// The modules, in the order of their initialisation.
    order: Vec<ModuleId>,
    main: Main,
    /// The call of each module's `deinit`.
    deinits: FxHashMap<ModuleId, Stmt>,
}

#[derive(Default)]
struct Main {
    call: Option<Stmt>,
    /// Exits with the status that `main` returned, once everything else has ended.
    exit: Option<Stmt>,
}

pub fn resolve_program<'a>(
    request: &Request,
    decls: &mut Declarations<'a>,
    instances: &mut Instances<'a>,
    program: &mut Program,
) -> Result<()> {
    let span = Span { file: request.files[0], start: 0, end: 0 };
    let name = format!("{INTERNAL_PREFIX}program");
    let entry = program.functions.push(Function::new(name.as_str().into(), span, false));
    let start = (Activation::new(entry), ScopeId::ROOT);
    BodyResolver::run(request, decls, instances, program, start, |this| {
        let outcome = this.entry_body(span);
        if request.is_for_editor && !outcome.as_ref().is_err_and(|it| it.ends == Extent::Program) {
            this.resolve_uncalled();
        }
        outcome
    })
}

impl<'a> BodyResolver<'_, 'a> {
    fn entry_body(&mut self, span: Span) -> Result<()> {
        let files = &self.request.files;
        self.loader().load_automatic_modules(span)?;
        let given = self.loader().load_given_files(files)?;
        let is_library = self.request.caller.is_some();
        self.program.foreign.library = is_library.then(Vec::new);
        let main_module = if is_library { given[0] } else { self.main_module(&given, span)? };
        let UsersCode { order, main, deinits } = self.users_code(main_module, &given, span)?;
        for mistake in self.decls.mistakes_in_signatures() {
            self.report(mistake.into());
        }
        self.check_overrides();
        if self.failure.is_some() {
            return follow_on();
        }

        let mut statements =
            self.declare_configs(!is_library && self.main_takes_arguments(main_module), span)?;
        let wait = self.wait_for_begun_tasks(span)?;
        while self.resolve_implied_calls(span)? | self.resolve_resizing()? {}

        statements.extend(self.start_up(&order, span));
        // A library's modules last as long as its caller.
        if is_library {
            self.program.foreign.begins_tasks = self.instances.begins_tasks;
            let names = order.iter().map(|&it| self.decls.modules[it].name.to_string());
            self.program.foreign.modules =
                std::collections::BTreeSet::from_iter(names).into_iter().collect();
        } else {
            statements.extend(main.call.into_iter().chain(wait));
            statements.extend(self.tear_down(&order, deinits).into_iter().chain(main.exit));
        }
        self.program.functions[Program::ENTRY].body = Body::Chapel(Block::new(statements));
        self.check_settings_were_used()
    }

    /// Resolves the modules that are `given` or needed, and `main`. A body that is resolved late
    /// can bring in one more module, so this repeats until none does.
    fn users_code(
        &mut self,
        main_module: ModuleId,
        given: &[ModuleId],
        span: Span,
    ) -> Result<UsersCode> {
        let (mut listed, mut resolved) = (Vec::new(), Vec::new());
        let (mut main, mut deinits) = (None, FxHashMap::default());
        loop {
            let order = self.initialization_order(main_module, given);
            if let Some(&module) = order.iter().find(|module| !listed.contains(*module)) {
                self.loader().list_uses(module)?;
                listed.push(module);
            } else if let Some(&module) = order.iter().find(|module| !resolved.contains(*module)) {
                let initializer = self.module_initializer(module);
                self.recover(initializer)?;
                let exports = self.resolve_exports(module);
                self.recover(exports)?;
                let deinit = self.call_module_proc(module, "deinit");
                if let Some(call) = self.recover(deinit)?.flatten() {
                    deinits.insert(module, call.into());
                }
                resolved.push(module);
            } else if main.is_none() && self.request.caller.is_none() {
                let call = self.call_main(main_module);
                main = Some(self.recover(call)?.unwrap_or_default());
            } else if !self.resolve_implied_calls(span)? {
                return Ok(UsersCode { order, main: main.unwrap_or_default(), deinits });
            }
        }
    }

    /// Initialises the library's variables, then the modules in `order`.
    fn start_up(&mut self, order: &[ModuleId], span: Span) -> Vec<Stmt> {
        let mut statements = Vec::new();
        for global in std::mem::take(&mut self.instances.globals.of_library) {
            statements.extend(self.take_initialization(global));
        }
        for &module in order {
            let initializer = self.decls.modules[module].initializer;
            statements.push(Expr::call(initializer, Vec::new(), TypeId::VOID, span).into());
        }
        statements
    }

    /// Ends the modules in the reverse of `order`. The library's come last, since any other may use
    /// them to its end.
    fn tear_down(&self, order: &[ModuleId], mut deinits: FxHashMap<ModuleId, Stmt>) -> Vec<Stmt> {
        let library =
            self.decls.modules.indices().filter(|&id| self.in_library(self.decls.modules[id].span));
        let mut statements = Vec::new();
        for (variable, has_value) in self.instances.globals.of_procedures.iter().rev() {
            let then = Block::new(Vec::from_iter(self.destruction(*variable)));
            statements.push(Stmt::branch(
                has_value.clone(),
                then,
                Block::default(),
                has_value.span,
            ));
        }
        for module in library.chain(order.iter().copied()).rev() {
            statements.extend(deinits.remove(&module));
            let globals = self.instances.globals.variables.get(&module).into_iter().flatten();
            statements.extend(globals.rev().filter_map(|&global| self.destruction(global)));
        }
        statements
    }

    /// Resolves what runs without a call that names it. Returns whether there was any.
    fn resolve_implied_calls(&mut self, span: Span) -> Result<bool> {
        let before = self.program.functions.len();
        self.resolve_uncaught(span)?;
        self.resolve_overrides()?;
        self.resolve_destructors(span)?;
        Ok(self.program.functions.len() > before)
    }

    fn main_module(&self, given: &[ModuleId], span: Span) -> Result<ModuleId> {
        let in_files = |files: &[FileId]| -> Vec<_> {
            self.decls
                .modules
                .indices()
                .filter(|&id| files.contains(&self.decls.modules[id].span.file))
                .collect()
        };
        if let Some(name) = &self.request.main_module {
            let users = in_files(&[&self.request.files[..], &self.decls.required_files].concat());
            let found = users.into_iter().find(|&id| self.qualified_name(id) == *name);
            let message =
                format!("--main-module names '{name}', which is not a module of the given files");
            return found.ok_or_else(|| Diagnostic::error(None, message).into());
        }
        let with_main = |files| {
            Vec::from_iter(in_files(files).into_iter().filter(|&id| self.main_span(id).is_some()))
        };
        let with_main = Some(with_main(&self.request.files))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| with_main(&self.decls.required_files));
        match (with_main.as_slice(), given) {
            ([only], _) | ([], [only]) => Ok(*only),
            ([], _) => error(
                span,
                "a program with several modules needs a 'main' procedure or --main-module",
            ),
            ([_, second, ..], _) => error(
                self.main_span(*second).unwrap_or(span),
                "several modules define 'main'; choose one with --main-module",
            ),
        }
    }

    /// As in `Outer.Inner`. A file with no `module` around its own adds nothing.
    fn qualified_name(&self, module: ModuleId) -> String {
        let Module { name, parent, .. } = self.decls.modules[module];
        match parent.filter(|&parent| !self.decls.modules[parent].span.range().is_empty()) {
            Some(parent) => format!("{}.{name}", self.qualified_name(parent)),
            None => name.to_string(),
        }
    }

    fn main_span(&self, module: ModuleId) -> Option<Span> {
        Some(self.module_proc(module, "main")?.decl.name.span)
    }

    fn main_takes_arguments(&self, module: ModuleId) -> bool {
        self.module_proc(module, "main").is_some_and(|main| !main.formals.is_empty())
    }

    fn module_proc(&self, module: ModuleId, name: &str) -> Option<&Proc<'a>> {
        let procs =
            self.decls.scopes[self.decls.modules[module].scope].procs.get(&Name::from(name))?;
        Some(&self.decls.procs[procs[0]])
    }

    /// The module `main` and then the others that are `given`, each after its parent and the ones that it uses.
    fn initialization_order(&self, main: ModuleId, given: &[ModuleId]) -> Vec<ModuleId> {
        fn visit(
            decls: &Declarations,
            id: ModuleId,
            seen: &mut Vec<ModuleId>,
            order: &mut Vec<ModuleId>,
        ) {
            let module = &decls.modules[id];
            if seen.contains(&id) || decls.in_library(module.span) {
                return;
            }
            seen.push(id);
            for &needed in module.parent.iter().chain(&module.uses) {
                visit(decls, needed, seen, order);
            }
            order.push(id);
        }
        let (mut seen, mut order) = (Vec::new(), Vec::new());
        [&[main], given]
            .concat()
            .into_iter()
            .for_each(|root| visit(self.decls, root, &mut seen, &mut order));
        order
    }

    fn module_initializer(&mut self, module: ModuleId) -> Result<()> {
        let Module { initializer, scope, body, .. } = self.decls.modules[module];
        let body = self.in_body(initializer, scope, |this| {
            let mut body = Block::new(this.statements(body)?);
            this.apply_ref_overloads(NodeMut::Block(&mut body));
            this.carry_errors(&mut body)?;
            Ok(body)
        })?;
        self.program.functions[initializer].body = Body::Chapel(body);
        Ok(())
    }

    fn call_main(&mut self, module: ModuleId) -> Result<Main> {
        Ok(match self.call_module_proc(module, "main")? {
            Some(status) if status.ty != TypeId::VOID => {
                let span = status.span;
                let kept = self.new_variable("", status.ty, Holds::Value, span);
                let exit =
                    self.call_library(Lang::Exit, [self.variable(kept, span).into()], span)?;
                Main { call: Some(Stmt::declare(kept, status)), exit: Some(exit.into()) }
            }
            call => Main { call: call.map(Stmt::from), exit: None },
        })
    }

    /// A call of the module's `main` or `deinit`, if it has one.
    fn call_module_proc(&mut self, module: ModuleId, name: &str) -> Result<Option<Expr>> {
        let Some(decl) = self.module_proc(module, name).map(|proc| proc.decl) else {
            return Ok(None);
        };
        let span = decl.name.span;
        let actuals = match name == "main" && self.main_takes_arguments(module) {
            true => vec![Actual::positional(self.call_library(Lang::MainArguments, [], span)?)],
            false => Vec::new(),
        };
        let call =
            Call { has_parentheses: decl.formals.is_some(), ..Call::new(name, actuals, span) };
        self.in_scope(self.decls.modules[module].scope, |this| this.call_for_value(call)).map(Some)
    }

    fn destruction(&self, global: VariableId) -> Option<Stmt> {
        let Variable { stored, span, .. } = self.program.variables[global];
        let destructor = *self.program.destructors.get(&stored)?;
        Some(self.program.call(destructor, vec![self.variable(global, span)], span).into())
    }
}
