//! The attributes that concern GPUs. Those of other tools are ignored.

use belfry_syntax::ast::{self, LoopKind, StmtKind};
use belfry_typed::{
    Assertion, Expr, ExprKind, GpuPrimitive, Holds, NodeMut, Primitive, Stmt, TypeId,
};

use crate::body::BodyResolver;
use crate::error::{Result, error};

fn assertion(attribute: &ast::Attribute) -> Option<Assertion> {
    match attribute.name.name.as_str() {
        "assertOnGpu" => Some(Assertion::OnGpu),
        "gpu.assertEligible" => Some(Assertion::Eligible),
        _ => None,
    }
}

const BLOCK_SIZE: &str = "gpu.blockSize";

fn sets_geometry(attribute: &ast::Attribute) -> bool {
    [BLOCK_SIZE, "gpu.itersPerThread"].contains(&attribute.name.name.as_str())
}

fn concerns_gpus(attribute: &ast::Attribute) -> bool {
    assertion(attribute).is_some() || sets_geometry(attribute)
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn check_attributes(&self, stmt: &ast::Stmt) -> Result<()> {
        for (position, attribute) in stmt.attributes.iter().enumerate() {
            let ast::Ident { name, span } = attribute.name;
            if !concerns_gpus(attribute) {
                if name.starts_with("gpu.") {
                    return error(span, format!("unknown attribute '@{name}'"));
                }
                continue;
            }
            if stmt.attributes[..position].iter().any(|earlier| earlier.name.name == name) {
                return error(span, "can apply this attribute only once per loop");
            }
            let keyword = match &stmt.kind {
                StmtKind::Loop { header, .. } => match header.kind {
                    LoopKind::Forall | LoopKind::Foreach | LoopKind::Bracket => continue,
                    LoopKind::For | LoopKind::ForParam => "for",
                    LoopKind::Coforall => "coforall",
                },
                StmtKind::While { .. } => "while",
                StmtKind::DoWhile { .. } => "do-while",
                StmtKind::Var(_) => continue,
                StmtKind::Proc(_) => {
                    return error(
                        stmt.span,
                        format!("functions do not currently support the @{name} attribute"),
                    );
                }
                _ => {
                    return error(
                        stmt.span,
                        format!("@{name} applies only to loops and variable declarations"),
                    );
                }
            };
            return error(
                stmt.span,
                format!(
                    "loop marked with @{name}, but '{keyword}' loops don't support GPU execution"
                ),
            );
        }
        Ok(())
    }

    /// Gives the GPU attributes of `stmt` to the outermost parallel loops in `resolved`.
    pub(super) fn apply_attributes(
        &mut self,
        stmt: &'a ast::Stmt,
        resolved: &mut Vec<Stmt>,
    ) -> Result<()> {
        if !stmt.attributes.iter().any(concerns_gpus) {
            return Ok(());
        }
        let assertions = stmt.attributes.iter().filter_map(assertion);
        let mut marks = Marks {
            assertion: assertions.max_by_key(|&assertion| assertion == Assertion::OnGpu),
            settings: Vec::new(),
        };
        let mut before = Vec::new();
        for attribute in stmt.attributes.iter().filter(|it| sets_geometry(it)) {
            let (primitive, value) = self.geometry_attribute(attribute)?;
            // The host evaluates it, once, whatever it calls.
            let span = value.span;
            let arguments = vec![self.hold(value, Holds::Borrowed, span, &mut before)];
            let setting = Expr::primitive(Primitive::Gpu(primitive), arguments, TypeId::VOID, span);
            marks.settings.push(setting.into());
        }
        let marked: usize = resolved.iter_mut().map(|it| marks.apply(NodeMut::Stmt(it))).sum();
        if marked == 0 && matches!(stmt.kind, StmtKind::Var(_)) {
            return error(
                stmt.span,
                "Found GPU attributes on a variable declaration, but no subexpression to apply them to",
            );
        }
        resolved.splice(..0, before);
        Ok(())
    }

    fn geometry_attribute(&mut self, written: &'a ast::Attribute) -> Result<(GpuPrimitive, Expr)> {
        let ast::Ident { name, span } = written.name;
        let (cyclic, count) = match (name.as_str(), &written.actuals[..]) {
            (BLOCK_SIZE, [size]) => {
                return Ok((GpuPrimitive::BlockSize, self.gpu_count(&size.value, "a block size")?));
            }
            (BLOCK_SIZE, _) => return error(span, format!("@{name} takes one argument, the size")),
            (_, [count]) => (false, count),
            (_, [count, cyclic]) if cyclic.name.is_none_or(|it| it.name == "cyclic") => {
                (self.param_bool(&cyclic.value)?, count)
            }
            _ => return error(span, format!("@{name} takes a count, and optionally 'cyclic'")),
        };
        let count = self.gpu_count(&count.value, "a number of iterations")?;
        Ok((GpuPrimitive::IterationsPerThread { cyclic }, count))
    }
}

struct Marks {
    assertion: Option<Assertion>,
    /// These go first in a loop's body.
    settings: Vec<Stmt>,
}

impl Marks {
    /// Returns how many loops it marked.
    fn apply(&self, node: NodeMut) -> usize {
        match node {
            NodeMut::Stmt(Stmt { kind: belfry_typed::StmtKind::Loop(a_loop), .. })
                if a_loop.kind != belfry_typed::LoopKind::Serial =>
            {
                a_loop.assertion = self.assertion;
                a_loop.body.statements.splice(..0, self.settings.iter().cloned());
                1
            }
            NodeMut::Expr(Expr { kind: ExprKind::Materialize { lazy, assertion, .. }, .. }) => {
                *assertion = self.assertion;
                self.set_in_elements(lazy);
                1
            }
            // Its kernel has a geometry of its own.
            NodeMut::Expr(Expr { kind: ExprKind::Scan { assertion, .. }, .. }) => {
                *assertion = self.assertion;
                1
            }
            _ => node.children().into_iter().map(|child| self.apply(child)).sum(),
        }
    }

    fn set_in_elements(&self, lazy: &mut Expr) {
        match &mut lazy.kind {
            ExprKind::Sequence { value, .. } => self.set_in_elements(value),
            ExprKind::Elemental(elemental) => {
                elemental.value = elemental.value.clone().after(self.settings.clone());
            }
            _ => {}
        }
    }
}
