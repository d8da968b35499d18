//! The end of a procedure's body, when all its `return`s have been seen.

use belfry_syntax::ast;
use belfry_typed::{
    Block, Body, Constant, Expr, ExprKind, Function, Holds, Node, NodeMut, Stmt, StmtKind, Type,
    TypeId, Variable, VariableId,
};

use super::returns::Returns;
use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::instances::Instance;
use crate::operand::Static;

pub enum Conclusion {
    Done(Instance),
    /// The body must be resolved again, with the common type of its `return`s if those differ.
    Again(Option<TypeId>),
}

impl BodyResolver<'_, '_> {
    /// Settles the result of the current function, and gives it `body` if that can stay as it is.
    pub(super) fn conclude(&mut self, mut body: Body) -> Result<Conclusion> {
        let mut returns = self.returns.take().expect("the body is a procedure's");
        returns.assumed = self.activation().is_recursive && returns.settled.is_none();
        if returns.is_static() && !self.instances.array_types.contains_key(&self.id) {
            let known = returns.known.unwrap_or(Static::Param(Constant::None, TypeId::VOID));
            return Ok(Conclusion::Done(Instance::Known(known)));
        }
        if returns.seen.iter().any(|value| value.ty != self.program.result_of(self.id)) {
            return self.common_result(&returns).map(|common| Conclusion::Again(Some(common)));
        }
        if let Body::Chapel(block) = &mut body {
            self.check_returns(&returns, block)?;
            self.finish_body(block)?;
        }
        self.function_mut().body = body;
        Ok(Conclusion::Done(Instance::Function(self.id)))
    }

    fn common_result(&mut self, returns: &Returns) -> Result<TypeId> {
        let ast::Ident { name, span } = returns.decl.name;
        // Lazy values of several types are returned as the arrays that they fill.
        let as_stored = |value: &Expr| match self.types().is_lazy(value.ty) {
            true => Expr { ty: self.stored_type(value.ty), ..value.clone() },
            false => value.clone(),
        };
        let seen: Vec<_> = returns.seen.iter().map(as_stored).collect();
        match self.common_type(&seen.iter().collect::<Vec<_>>())? {
            Some(common) if returns.settled.is_none() && !returns.assumed => Ok(common),
            _ => error(
                span,
                format!(
                    "the values that '{name}' returns have no common type; declare its return type"
                ),
            ),
        }
    }

    fn check_returns(&self, returns: &Returns, body: &Block) -> Result<()> {
        let ast::Ident { name, span } = returns.decl.name;
        if self.program.result_of(self.id) == TypeId::VOID {
            return Ok(());
        }
        if returns.assumed && self.was_called_as_void(body) {
            let what = format!("the return type of the recursive procedure '{name}'");
            return error(span, format!("unable to resolve {what}; declare it"));
        }
        if !self.function().is_iterator && body.reaches_end(self.program) {
            return error(span, "control reaches end of function that returns a value");
        }
        Ok(())
    }

    /// Whether some call of the current function was made before any `return` had told its type.
    fn was_called_as_void(&self, body: &Block) -> bool {
        let current = self.id;
        let later = self.program.functions[current + 1..].iter().filter_map(|it| match &it.body {
            Body::Chapel(block) => Some(block),
            Body::Extern { .. } => None,
        });
        let mut nodes = later.chain([body]).flat_map(|block| Node::Block(block).descendants());
        nodes.any(|node| match node {
            Node::Expr(Expr { kind: ExprKind::Call { function, .. }, ty, .. }) => {
                *function == current && *ty == TypeId::VOID
            }
            _ => false,
        })
    }

    /// What takes the whole of `body` to decide.
    fn finish_body(&mut self, body: &mut Block) -> Result<()> {
        let Function { is_iterator, throws, .. } = *self.function();
        if is_iterator && self.program.result_of(self.id) == TypeId::VOID {
            self.program.set_result(self.id, TypeId::NOTHING);
        }
        let is_return = |node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Return(_), .. }));
        self.function_mut().is_endless = is_iterator
            && !body.reaches_end(self.program)
            && !Node::Block(body).descendants().any(is_return);
        self.apply_ref_overloads(NodeMut::Block(body));
        self.carry_errors(body)?;
        let parameters = self.function().parameters.clone();
        // Callers need not prepare for an error that cannot come, unless an override may throw one.
        let is_of_class =
            |&first: &VariableId| self.types().class(self.program.type_of(first)).is_some();
        if throws && !is_iterator && !parameters.first().is_some_and(is_of_class) {
            self.function_mut().throws = Node::Block(body).may_throw(self.program);
        }
        for parameter in parameters {
            // A `this` with no intent was taken for constant until the body changed it.
            let Variable { stored, holds, mutated, .. } = self.program.variables[parameter];
            if mutated
                && holds == Holds::Borrowed
                && matches!(self.types()[stored], Type::Record(_))
            {
                self.program.variables[parameter].stored =
                    self.program.types.reference_to(stored, false);
            }
        }
        Ok(())
    }
}
