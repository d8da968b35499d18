//! Variables that are declared without a value, whose first assignment may be their initialisation.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, AssignOp, Ident, VarKind};
use belfry_typed::{
    Block, Expr, Holds, Management, Node, NodeMut, Stmt, StmtKind, TypeId, Variable, VariableId,
};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::body::BodyResolver;
use crate::declarations::{Binding, Found};
use crate::error::{Result, error, follow_on, unsupported};
use crate::instances::{Activation, Depth, SplitInit, Trial, VariableFacts};
use crate::lang_items::Lang;
use crate::operand::TypeExpr;

impl<'a> BodyResolver<'_, 'a> {
    pub fn declare_without_value(
        &mut self,
        kind: VarKind,
        name: Ident,
        (declared, ty): (Option<&'a ast::Expr>, Option<TypeExpr>),
        statements: &mut Vec<Stmt>,
    ) -> Result<VariableId> {
        let is_stored = matches!(kind, VarKind::Var | VarKind::Const);
        let ty = ty.filter(|ty| is_stored && !self.types().is_generic(ty.ty));
        let shape =
            ty.as_ref().filter(|ty| self.could_tell_default(ty.ty)).and_then(|ty| ty.shape.clone());
        let (value, no_default) =
            match ty.map(|ty| self.try_default_value(ty, name.name, name.span)) {
                Some(Err(failure)) => (None, Some(failure)),
                value => (value.transpose()?, None),
            };
        let ty = value.as_ref().map_or(TypeId::VOID, |value| value.ty);
        let variable = self.declared_variable(kind, name, ty);
        if value.is_some() {
            self.instances.variables.trials.insert(variable, Trial::default());
        } else if !self.program.is_reference(variable) {
            self.program.variables[variable].holds = Holds::MaybeInitialized;
        }
        self.bind(name, Binding::Variable(variable));
        let depth = match self.decls.module_at(self.scope) {
            // A global is resolved in a frame of its own, above that of its module's statements.
            Some(_) => Depth { frame: Activation::OF_MODULE, enclosing: 0 },
            None => self.depth(),
        };
        let (defaulted, scope) = (value.is_some(), self.scope);
        self.instances.variables.split_inits.insert(
            variable,
            SplitInit {
                declared,
                shape,
                defaulted,
                may_be_retyped: false,
                no_default,
                scope,
                depth,
            },
        );
        statements.push(Stmt::new(StmtKind::Declare { variable, value }, name.span));
        Ok(variable)
    }

    fn depth(&self) -> Depth {
        Depth { frame: self.instances.stack.len() - 1, enclosing: self.enclosing.len() }
    }

    /// Any mention but an initialising assignment settles that the variable has its default value.
    pub fn note_use(&mut self, variable: VariableId, span: Span) -> Result<()> {
        let split = self.instances.variables.split_inits.remove(&variable);
        if split.is_some() {
            self.may_have_been_skipped([variable]);
        }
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
        let target = self.variable(variable, span);
        let Some(split) = self.instances.variables.split_inits.remove(&variable) else {
            return self.assign(AssignOp::Plain, target, value, span).map(Stmt::from);
        };
        if self.program.is_reference(variable) {
            return self.bind_late_reference(variable, &split, value);
        }
        if !split.defaulted {
            return self.initialization(variable, &split, value, span);
        }
        // It keeps its default value, which is as good as any.
        if self.is_no_init(&value) && self.types().is_array(target.ty) {
            self.may_have_been_skipped([variable]);
            return Ok(Expr::void(span).into());
        }
        let is_retyped = split.may_be_retyped && self.stored_type(value.ty) != target.ty;
        let initialization = (is_retyped
            || self.could_tell_default(target.ty)
                && split.shape.is_some() == self.types().is_array(target.ty))
        .then(|| {
            self.attempt(|this| this.initialization(variable, &split, value.clone(), span)).ok()
        });
        let otherwise =
            self.attempt(|this| this.assign(AssignOp::Plain, target.clone(), value.clone(), span));
        let (stmt, otherwise) = match initialization.flatten() {
            Some(stmt) => (stmt, otherwise.map(|it| Some(it.into()))),
            None if self.program.is_constant(variable) => {
                self.program.set_constant(variable, false);
                let assignment = self.assign(AssignOp::Plain, target, value, span);
                self.program.set_constant(variable, true);
                (assignment?.into(), otherwise.map(|_| None))
            }
            None => {
                self.may_have_been_skipped([variable]);
                return otherwise
                    .or_else(|_| self.assign(AssignOp::Plain, target, value, span))
                    .map(Stmt::from);
            }
        };
        self.note_trial(variable, &stmt, otherwise);
        Ok(stmt)
    }

    fn note_trial(&mut self, variable: VariableId, stmt: &Stmt, otherwise: Result<Option<Stmt>>) {
        if let Some(trial) = self.instances.variables.trials.get_mut(&variable) {
            trial.initializes |= matches!(stmt.kind, StmtKind::Initialize { .. });
            trial.assignments.push((stmt.span, otherwise));
        }
    }

    fn initialization(
        &mut self,
        variable: VariableId,
        split: &SplitInit<'a>,
        value: Expr,
        span: Span,
    ) -> Result<Stmt> {
        let Variable { name, stored: ty, .. } = self.program.variables[variable];
        let is_inferred = !split.defaulted && split.no_default.is_none();
        let value = match ty {
            _ if ty == TypeId::VOID || is_inferred || split.may_be_retyped => {
                self.initial_value(Ident { name, span }, split.declared, Some(value))?
            }
            _ => self.initialize(TypeExpr { ty, shape: split.shape.clone() }, value, name)?,
        };
        if is_inferred && ![TypeId::VOID, value.ty].contains(&ty) {
            let (here, there) = (self.type_name(value.ty), self.type_name(ty));
            return error(
                span,
                format!(
                    "'{name}' is initialized as '{here}' here, but as '{there}' in another branch"
                ),
            );
        }
        let entry = &mut self.program.variables[variable];
        (entry.stored, entry.mutated) = (value.ty, true);
        Ok(Stmt::new(StmtKind::Initialize { variable, value }, span))
    }

    /// `variable = target`, where that is the first mention of a `ref`.
    fn bind_late_reference(
        &mut self,
        variable: VariableId,
        split: &SplitInit<'a>,
        target: Expr,
    ) -> Result<Stmt> {
        let (constant, known) =
            (self.program.is_constant(variable), self.program.type_of(variable));
        let target = self.reference_target(constant, split.declared, target)?.0;
        if ![TypeId::VOID, target.ty].contains(&known) {
            return error(target.span, "a 'ref' must name values of one type in all branches");
        }
        self.program.variables[variable].stored =
            self.program.types.reference_to(target.ty, constant);
        if split.scope == self.scope {
            return Ok(Stmt::alias(variable, target));
        }
        if !self.outlives_arm(&target) || target.is_temporary(self.program) {
            return unsupported(
                target.span,
                "binding a 'ref' to a temporary value in an inner block",
            );
        }
        let span = target.span;
        Ok(Stmt::new(StmtKind::Initialize { variable, value: target }, span))
    }

    /// The variables that nothing has mentioned since their declaration.
    pub(super) fn waiting_variables(&self) -> Vec<VariableId> {
        self.instances.variables.split_inits.keys().copied().collect()
    }

    /// Notes that control may get here without any initialisation that those of `variables` have had.
    pub fn may_have_been_skipped(&mut self, variables: impl IntoIterator<Item = VariableId>) {
        let VariableFacts { split_inits, trials, .. } = &mut self.instances.variables;
        for variable in variables.into_iter().filter(|it| !split_inits.contains_key(it)) {
            trials.entry(variable).and_modify(|trial| trial.needs_default = true);
        }
    }

    /// Whether a program could tell that a `ty` has had a default value before its first assignment.
    pub(super) fn could_tell_default(&self, ty: TypeId) -> bool {
        let types = self.types();
        let has_parts_that_could =
            || types.parts(ty).into_iter().any(|it| self.could_tell_default(it));
        match types.users_decl_of(ty) {
            // What an initialisation borrows from lasts as long as the variable.
            _ if types.class(ty).is_some() => types.holds_class(ty, Management::Borrowed),
            Some(_) => true,
            None if let Some(array) = types.array(ty) => {
                types.observes_initialization(array.element)
            }
            None => types.is_tuple(ty) && has_parts_that_could(),
        }
    }

    /// Makes the `out` formal that `value` is passed to initialise it, if it is a variable that is waiting.
    /// Returns what to pass, which holds no value that must be destroyed.
    pub fn initialized_by_call(
        &mut self,
        value: Expr,
        ty: TypeId,
        before: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let (variable, span) = (value.as_variable().expect("only a variable waits"), value.span);
        let split = self.instances.variables.split_inits.remove(&variable);
        let entry = &mut self.program.variables[variable];
        (entry.stored, entry.mutated) = (ty, true);
        let room = Stmt::new(StmtKind::Initialize { variable, value: Expr::zero(ty, span) }, span);
        if split.is_some_and(|split| split.defaulted) {
            let drop = self
                .types()
                .needs_destructor(ty)
                .then(|| self.library_function(Lang::Destroy, &[ty], span));
            let drop = drop.transpose()?.map(|it| self.program.call(it, vec![value], span));
            self.note_trial(variable, &room, Ok(Some(drop.unwrap_or(Expr::void(span)).into())));
        }
        before.push(room);
        Ok(self.writable(variable, span, before))
    }

    /// A name by which an `out` formal may write `variable`, even a constant, which is being initialised.
    fn writable(&mut self, variable: VariableId, span: Span, before: &mut Vec<Stmt>) -> Expr {
        let place = self.new_reference("", self.program.type_of(variable), span);
        before.push(Stmt::alias(place, self.variable(variable, span)));
        self.variable(place, span)
    }

    /// Whether `value` is a variable that nothing has mentioned before.
    pub fn is_waiting(&self, value: &Expr) -> bool {
        value.as_variable().is_some_and(|it| self.instances.variables.split_inits.contains_key(&it))
    }

    /// Whether the `out` formal that `value` is passed to says what its type is, or at least its domain.
    pub fn is_undetermined(&self, value: &Expr) -> bool {
        let split =
            value.as_variable().and_then(|it| self.instances.variables.split_inits.get(&it));
        self.lacks_type(value)
            || self.types().is_array(value.ty)
                && split.is_some_and(|it| it.declared.is_none() && it.shape.is_none())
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
        Ok(self.writable(variable, span, before))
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
        self.check_same_order(&then, &otherwise, &before)?;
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
            if without.reaches_end(self.program) {
                self.may_have_been_skipped([variable]);
            }
            if !split.defaulted && without.reaches_end(self.program) {
                let Variable { name, span, .. } = self.program.variables[variable];
                self.program.variables[variable].stored = TypeId::ERROR;
                let message =
                    format!("'{name}' is initialized in only one branch of a conditional");
                return self.unless_recovering(error(span, message));
            }
        }
        Ok((then, otherwise))
    }

    /// Variables end in the reverse of the order of their initialisation, so both arms must agree on that.
    fn check_same_order(
        &self,
        then: &Block,
        otherwise: &Block,
        waiting: &FxHashMap<VariableId, SplitInit>,
    ) -> Result<()> {
        let is_ordered = |id| {
            waiting.get(&id).is_some_and(|it| !it.defaulted)
                && self.types().observes_initialization(self.program.type_of(id))
        };
        if !waiting.keys().any(|&id| is_ordered(id)) {
            return Ok(());
        }
        let [first, second] = [then, otherwise].map(|arm| {
            let initializations = Node::Block(arm).descendants().filter_map(|node| match node {
                Node::Stmt(&Stmt { kind: StmtKind::Initialize { variable, .. }, span })
                    if is_ordered(variable) =>
                {
                    Some((variable, span))
                }
                _ => None,
            });
            initializations.filter(|_| arm.reaches_end(self.program)).collect::<IndexMap<_, _>>()
        });
        match first
            .iter()
            .zip(&second)
            .find(|((one, _), (other, _))| one != other && first.len() == second.len())
        {
            Some(((&one, &there), (&other, &here))) => {
                let [one, other] = [one, other].map(|id| self.program.variables[id].name);
                let mistake = Diagnostic::error(
                    here,
                    format!("'{other}' is initialized before '{one}' in this branch"),
                );
                Err(mistake.with_note(there, format!("in the other, '{one}' comes first")).into())
            }
            None => Ok(()),
        }
    }

    /// At the end of a block, drops the default of each variable that was initialised later, and
    /// moves its declaration down to there, since variables die in the reverse of that order.
    pub fn close_split_inits(&mut self, statements: &mut [Stmt]) -> Result<()> {
        for position in (0..statements.len()).rev() {
            let Some(variable) = statements[position].declared_variable() else { continue };
            let is_split = self.close_trial(variable, &mut statements[position..])?;
            let Stmt { kind: StmtKind::Declare { value, .. }, span } = &mut statements[position]
            else {
                continue;
            };
            let entry = &self.program.variables[variable];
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
            if is_split || entry.holds == Holds::MaybeInitialized && value.is_none() {
                *value = None;
                move_down(&mut statements[position..], variable);
            }
        }
        Ok(())
    }

    /// Whether `variable` does without its default value. If not, its first assignments in `statements`
    /// become ordinary ones.
    fn close_trial(&mut self, variable: VariableId, statements: &mut [Stmt]) -> Result<bool> {
        let Some(trial) = self.instances.variables.trials.remove(&variable) else {
            return Ok(false);
        };
        if !trial.needs_default {
            if trial.initializes {
                self.program.variables[variable].holds = Holds::MaybeInitialized;
            }
            return Ok(trial.initializes);
        }
        // The copies of an unrolled loop's body have one span, and come in order.
        for (span, assignment) in trial.assignments {
            let Some(assignment) = assignment? else { continue };
            let mut pending: Vec<_> = statements.iter_mut().rev().map(NodeMut::Stmt).collect();
            while let Some(node) = pending.pop() {
                match node {
                    NodeMut::Stmt(stmt)
                        if stmt.span == span
                            && Node::Stmt(stmt).mentioned_variable() == Some(variable) =>
                    {
                        *stmt = assignment;
                        break;
                    }
                    node => pending.extend(node.children().into_iter().rev()),
                }
            }
        }
        Ok(false)
    }
}

/// Moves the first of `statements`, which declares `variable`, to just before its first mention.
fn move_down(statements: &mut [Stmt], variable: VariableId) {
    let order = |stmt: &Stmt, id| Node::Stmt(stmt).mentions().position(|other| other == id);
    let Some(first) = statements.iter().position(|stmt| order(stmt, variable).is_some()) else {
        return;
    };
    // That statement may initialise others, whose declarations are there already.
    let comes_later = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Declare { variable: other, value: None } if order(&statements[first], other) > order(&statements[first], variable));
    let later = statements[..first].iter().rev().take_while(comes_later).count();
    statements[..first - later].rotate_left(1);
}
