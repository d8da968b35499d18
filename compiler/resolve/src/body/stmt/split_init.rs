//! Variables that are declared without a value, whose first assignment may be their initialisation.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AssignOp, Ident, VarKind};
use belfry_typed::{
    Block, Expr, Holds, Management, Node, Stmt, StmtKind, TypeId, Variable, VariableId,
};

use crate::body::BodyResolver;
use crate::declarations::{Binding, Found};
use crate::error::{Result, error, follow_on};
use crate::instances::{Activation, Depth, SplitInit};
use crate::operand::TypeExpr;

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn declare_without_value(
        &mut self,
        kind: VarKind,
        name: Ident,
        declared: Option<(&'a ast::Expr, TypeExpr)>,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (declared, ty) = declared.unzip();
        let ty = ty.filter(|ty| !self.types().is_generic(ty.ty));
        let (value, no_default) =
            match ty.map(|ty| self.try_default_value(ty, name.name, name.span)) {
                Some(Err(failure)) => (None, Some(failure)),
                value => (value.transpose()?, None),
            };
        let ty = value.as_ref().map_or(TypeId::VOID, |value| value.ty);
        let variable = self.declared_variable(kind, name, ty);
        if value.is_none() {
            self.program.variables[variable].holds = Holds::MaybeInitialized;
        }
        self.bind(name, Binding::Variable(variable));
        let depth = match self.decls.module_at(self.scope) {
            // A global is resolved in a frame of its own, above that of its module's statements.
            Some(_) => Depth { frame: Activation::OF_MODULE, enclosing: 0 },
            None => self.depth(),
        };
        let (defaulted, scope) = (value.is_some(), self.scope);
        self.instances
            .variables
            .split_inits
            .insert(variable, SplitInit { declared, defaulted, no_default, scope, depth });
        statements.push(Stmt::new(StmtKind::Declare { variable, value }, name.span));
        Ok(())
    }

    fn depth(&self) -> Depth {
        Depth { frame: self.instances.stack.len() - 1, enclosing: self.enclosing.len() }
    }

    /// Any mention but an initialising assignment settles that the variable has its default value.
    pub fn note_use(&mut self, variable: VariableId, span: Span) -> Result<()> {
        let split = self.instances.variables.split_inits.remove(&variable);
        let variable = &mut self.program.variables[variable];
        let failure = match split {
            Some(SplitInit { no_default: Some(failure), .. }) => Err(failure),
            Some(SplitInit { defaulted: false, .. }) => {
                error(span, format!("'{}' is used before it is initialized", variable.name))
            }
            _ if variable.stored == TypeId::ERROR => follow_on(),
            _ => return Ok(()),
        };
        variable.stored = TypeId::ERROR;
        self.unless_recovering(failure)
    }

    /// The variable that `target = ...` would initialise, if any.
    pub fn awaiting_value(&mut self, target: &ast::Expr) -> Result<Option<VariableId>> {
        if self.instances.variables.split_inits.is_empty()
            || !matches!(target.kind, ast::ExprKind::Name(_))
        {
            return Ok(None);
        }
        let Some(Found::Binding(Binding::Variable(variable), _)) = self.find(target)? else {
            return Ok(None);
        };
        Ok(self
            .instances
            .variables
            .split_inits
            .get(&variable)
            .is_some_and(|split| split.depth == self.depth())
            .then_some(variable))
    }

    /// The first assignment to `variable`. `value` may have mentioned it since it was found waiting.
    pub(super) fn first_assignment(
        &mut self,
        variable: VariableId,
        value: Expr,
        span: Span,
    ) -> Result<Stmt> {
        let (name, ty) = (self.program.variables[variable].name, self.program.type_of(variable));
        // What an initialisation borrows from lasts as long as the variable.
        let can_tell = self.types().observes_initialization(ty)
            || self.types().holds_class(ty, Management::Borrowed);
        match self.instances.variables.split_inits.remove(&variable) {
            Some(split) if !split.defaulted || can_tell && split.scope == self.scope => {
                let value = match ty {
                    TypeId::VOID => {
                        self.initial_value(Ident { name, span }, split.declared, Some(value))?
                    }
                    _ => self.initialize(ty.into(), value, name)?,
                };
                let entry = &mut self.program.variables[variable];
                (entry.stored, entry.holds, entry.mutated) =
                    (value.ty, Holds::MaybeInitialized, true);
                Ok(Stmt::new(StmtKind::Initialize { variable, value }, span))
            }
            // It keeps its default value, which is as good as any.
            Some(_) if self.is_no_init(&value) => Ok(Expr::void(span).into()),
            split => {
                let constant = self.program.is_constant(variable);
                self.program.set_constant(variable, constant && split.is_none());
                let assignment =
                    self.assign(AssignOp::Plain, self.variable(variable, span), value, span);
                self.program.set_constant(variable, constant);
                assignment.map(Stmt::from)
            }
        }
    }

    /// Whether `value` is a variable that nothing has given a type yet.
    pub fn lacks_type(&self, value: &Expr) -> bool {
        value.ty == TypeId::VOID && value.as_variable().is_some()
    }

    /// Initialises such a variable with the default value of `ty`, for an `out` formal to replace.
    pub fn give_type(&mut self, value: Expr, ty: TypeId, before: &mut Vec<Stmt>) -> Result<Expr> {
        let (variable, span) =
            (value.as_variable().expect("only a variable lacks a type"), value.span);
        let default = self.default_value(ty.into(), self.program.variables[variable].name, span)?;
        before.push(self.first_assignment(variable, default, span)?);
        // A constant too is being initialised.
        let place = self.new_reference("", self.program.type_of(variable), span);
        before.push(Stmt::alias(place, self.variable(variable, span)));
        Ok(self.variable(place, span))
    }

    /// Resolves the two arms of a conditional, each of which must initialise what the other does.
    pub(super) fn both_arms(
        &mut self,
        then: impl FnOnce(&mut Self) -> Result<Block>,
        otherwise: impl FnOnce(&mut Self) -> Result<Block>,
    ) -> Result<(Block, Block)> {
        let (before, progress) = (self.instances.variables.split_inits.clone(), self.progress());
        let mut then = then(self)?;
        let progress_of_then = self.progress();
        self.set_progress(progress);
        let after_then =
            std::mem::replace(&mut self.instances.variables.split_inits, before.clone());
        let mut otherwise = otherwise(self)?;
        self.join_progress([(&mut then, progress_of_then), (&mut otherwise, self.progress())])?;
        for (variable, split) in before {
            let (in_then, in_otherwise) = (
                !after_then.contains_key(&variable),
                !self.instances.variables.split_inits.contains_key(&variable),
            );
            if in_then == in_otherwise {
                continue;
            }
            self.instances.variables.split_inits.remove(&variable);
            let without = if in_then { &otherwise } else { &then };
            if !split.defaulted && without.reaches_end(&self.program) {
                let Variable { name, span, .. } = self.program.variables[variable];
                self.program.variables[variable].stored = TypeId::ERROR;
                let message =
                    format!("'{name}' is initialized in only one branch of a conditional");
                return self.unless_recovering(error(span, message));
            }
        }
        Ok((then, otherwise))
    }

    /// At the end of a block, drops the default of each variable that was initialised later, and
    /// moves its declaration down to there, since variables die in the reverse of that order.
    pub(super) fn close_split_inits(&mut self, statements: &mut [Stmt]) -> Result<()> {
        for position in (0..statements.len()).rev() {
            let Stmt { kind: StmtKind::Declare { variable, value }, span } =
                &mut statements[position]
            else {
                continue;
            };
            let (variable, entry) = (*variable, &self.program.variables[*variable]);
            if let Some(split) = self
                .instances
                .variables
                .split_inits
                .remove(&variable)
                .filter(|split| !split.defaulted)
            {
                let name = entry.name;
                let message =
                    format!("'{name}' is never initialized, and has no type with a default value");
                return self.unless_recovering(
                    split.no_default.map_or_else(|| error(*span, message), Err),
                );
            }
            if entry.holds == Holds::MaybeInitialized {
                *value = None;
                let mentions =
                    |stmt: &Stmt| Node::Stmt(stmt).mentions().any(|other| other == variable);
                let before_use = statements[position..].iter().position(mentions).unwrap_or(1);
                statements[position..position + before_use].rotate_left(1);
            }
        }
        Ok(())
    }
}
