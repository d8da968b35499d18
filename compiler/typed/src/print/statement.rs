//! Statements as text.

use super::Printer;
use crate::*;

impl Printer<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        if let Some(label) = block.label {
            self.label(label);
            self.put(": ");
        }
        self.braces(|this| this.statements(&block.statements));
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        for stmt in statements {
            self.new_line();
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Declare { variable, value: None } => self.declaration(*variable),
            StmtKind::Declare { variable, value: Some(value) }
            | StmtKind::Alias { variable, target: value } => {
                self.declaration(*variable);
                self.after(" = ", value);
            }
            StmtKind::Initialize { variable, value } => {
                self.put("init ");
                self.variable(*variable);
                self.after(" = ", value);
            }
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.after("if ", condition);
                self.clause(" ", then);
                if !otherwise.statements.is_empty() {
                    self.clause(" else ", otherwise);
                }
            }
            StmtKind::While { condition, body } => {
                self.after("while ", condition);
                self.clause(" ", body);
            }
            StmtKind::Loop(a_loop) => self.a_loop(a_loop),
            StmtKind::Exit(label) => {
                self.put("exit ");
                self.label(*label);
            }
            StmtKind::Return(None) => self.put("return"),
            StmtKind::Return(Some(value)) => self.after("return ", value),
            StmtKind::Yield(value) => self.after("yield ", value),
            StmtKind::Throw(error) => self.after("throw ", error),
            StmtKind::Try { body, error, handler } => {
                self.clause("try ", body);
                self.put(" catch ");
                self.variable(*error);
                self.clause(" ", handler);
            }
            StmtKind::Defer(block) => self.clause("defer ", block),
            StmtKind::On { locale, body } => {
                self.after("on ", locale);
                self.clause(" ", body);
            }
            StmtKind::Task(task) => {
                self.after("task of ", &task.group);
                self.shared(&task.shared);
                self.prologue(" given ", &task.given);
                self.clause(" ", &task.body);
            }
        }
    }

    fn a_loop(&mut self, a_loop: &Loop) {
        self.put(match a_loop.kind {
            LoopKind::Serial => "for ",
            LoopKind::Foreach => "foreach ",
            LoopKind::Forall => "forall ",
            LoopKind::Expression => "promoted forall ",
            LoopKind::Initializer => "initializing forall ",
        });
        self.iterands(&a_loop.iterands);
        self.shared(&a_loop.shared);
        for reduction in &a_loop.reductions {
            self.put(" reducing ");
            self.variable(reduction.accumulator);
            self.after(" from ", &reduction.identity);
            self.after(" into ", &reduction.target);
        }
        self.prologue(" for each task ", &a_loop.privates.statements);
        self.clause(" ", &a_loop.body);
    }

    pub(super) fn iterands(&mut self, iterands: &[Iterand]) {
        self.list("(", iterands, ")", |this, iterand| {
            let (Source::Indices { axes: source, .. } | Source::Elements(source)) = &iterand.source;
            this.declaration(iterand.index);
            this.after(" in ", source);
        });
    }

    pub(super) fn shared(&mut self, variables: &[VariableId]) {
        if !variables.is_empty() {
            self.list(" sharing (", variables, ")", |this, &variable| this.variable(variable));
        }
    }

    pub(super) fn prologue(&mut self, keyword: &str, statements: &[Stmt]) {
        if !statements.is_empty() {
            self.put(keyword);
            self.braces(|this| this.statements(statements));
        }
    }

    fn clause(&mut self, keyword: &str, block: &Block) {
        self.put(keyword);
        self.block(block);
    }

    fn label(&mut self, label: LabelId) {
        let name = self.labels.of(label, "label");
        self.put(&name);
    }
}
