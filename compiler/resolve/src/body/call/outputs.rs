//! `out` and `inout` formals. The body has a variable of its own for each, which goes to the actual
//! when the procedure returns, but not when it throws.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, AssignOp, Ident, Intent, VarKind};
use belfry_typed::{Block, Expr, Holds, Name, Node, Stmt, StmtKind, Type, TypeId, VariableId};

use crate::body::BodyResolver;
use crate::body::types::{DomainPattern, has_named_query};
use crate::declarations::{Formal, FormalType};
use crate::error::{Result, error};

pub(super) struct Output {
    /// Refers to the actual.
    pub parameter: VariableId,
    pub local: VariableId,
    /// Whether the actual has no value yet.
    pub initializes: bool,
}

impl<'a> BodyResolver<'_, 'a> {
    /// The variable that the body sees, which `prologue` declares.
    pub(super) fn own_variable(
        &mut self,
        formal: &Formal<'a>,
        parameter: VariableId,
        prologue: &mut Vec<Stmt>,
    ) -> Result<VariableId> {
        let (Ident { name, span }, actual) =
            (formal.name, self.variable(parameter, formal.name.span));
        let written = match formal.ty {
            FormalType::Written(ty) if !has_named_query(ty) => Some(ty),
            FormalType::Written(ty)
                if actual.ty == TypeId::VOID
                    && matches!(DomainPattern::of(ty), Some(DomainPattern::Given(_))) =>
            {
                Some(ty)
            }
            _ => None,
        };
        let value = match (formal.intent, formal.default) {
            (Intent::InOut, _) => self.owned(actual)?,
            (_, Some(default)) => {
                self.value(default).and_then(|it| self.initialize(actual.ty.into(), it, name))?
            }
            _ => return self.waiting_variable(formal, written, actual, prologue),
        };
        let local = self.new_variable(name, value.ty, Holds::Value, span);
        prologue.push(Stmt::declare(local, value));
        Ok(local)
    }

    /// That of an `out` formal, whose first assignment may be its initialisation. With no type of its
    /// own, it has that of this value, or else that of the `actual`.
    fn waiting_variable(
        &mut self,
        formal: &Formal<'a>,
        written: Option<&'a ast::Expr>,
        actual: Expr,
        prologue: &mut Vec<Stmt>,
    ) -> Result<VariableId> {
        let declared = written.map(|ty| self.type_expr(ty)).transpose()?;
        let declared = declared.filter(|ty| !self.types().is_generic(ty.ty));
        let may_be_retyped =
            matches!(formal.ty, FormalType::Omitted) && !self.types().is_array(actual.ty);
        let ty = match declared {
            None if actual.ty != TypeId::VOID => Some(self.type_of(actual)?),
            declared => declared,
        };
        let local =
            self.declare_without_value(VarKind::Var, formal.name, (written, ty), prologue)?;
        self.instances
            .variables
            .split_inits
            .entry(local)
            .and_modify(|it| it.may_be_retyped = may_be_retyped);
        Ok(local)
    }

    /// A procedure's `statements`, with what gives its `outputs` to the actuals.
    pub(super) fn with_write_backs(
        &mut self,
        mut statements: Vec<Stmt>,
        outputs: Vec<Output>,
    ) -> Result<Block> {
        let Some(last) = outputs.last() else { return Ok(Block::new(statements)) };
        let span = self.function().span;
        let is_declared = |stmt: &Stmt| stmt.declared_variable() == Some(last.local);
        let body =
            statements.split_off(statements.iter().position(is_declared).map_or(0, |it| it + 1));
        let mut write_backs = Vec::new();
        for output in &outputs {
            write_backs.push(self.write_back(output)?.into());
        }
        match self.function().throws {
            true => statements.extend(self.unless_thrown(Block::new(body), write_backs, span)?),
            false => statements.extend([Stmt::defer(write_backs, span), Stmt::block(body, span)]),
        }
        self.close_split_inits(&mut statements)?;
        Ok(Block::new(statements))
    }

    /// At a `return`, each must have a value.
    pub(super) fn need_outputs(&mut self, span: Span) -> Result<()> {
        self.outputs.clone().into_iter().try_for_each(|local| self.note_use(local, span))
    }

    fn write_back(&mut self, &Output { parameter, local, initializes }: &Output) -> Result<Expr> {
        let span = self.program.variables[local].span;
        self.note_use(local, span)?;
        let value = self.variable(local, span);
        if !initializes {
            return self.assign(AssignOp::Plain, self.variable(parameter, span), value, span);
        }
        let ty = Some(self.program.type_of(parameter))
            .filter(|&it| it != TypeId::VOID)
            .unwrap_or(value.ty);
        self.program.variables[local].holds = Holds::MaybeInitialized;
        let mut value =
            self.initialize(ty.into(), self.program.moved(local, span), Name::default())?;
        // A reference to an array leads to its elements, and cannot replace it. After an error the actual
        // must still have no value.
        if self.types().is_array(ty) || self.function().throws {
            self.instances.variables.boxed_outputs.insert(parameter);
            value = Expr::aggregate(vec![value], self.intern(Type::Tuple(vec![ty])), span);
        }
        let ty = value.ty;
        self.program.variables[parameter].stored = self.program.types.reference_to(ty, false);
        self.program.variables[parameter].mutated = true;
        Ok(Expr::store(self.variable(parameter, span), value))
    }

    /// What to pass for the waiting variable `actual`, which gets its value from a tuple of type `ty` after the call.
    pub(super) fn box_for_output(
        &mut self,
        actual: Expr,
        ty: TypeId,
        [before, after]: [&mut Vec<Stmt>; 2],
    ) -> Result<Expr> {
        let (variable, span) = (actual.as_variable().expect("only a variable waits"), actual.span);
        let boxed = self.hold(Expr::zero(ty, span), Holds::Borrowed, span, before);
        let value = self.field(boxed.clone(), 0);
        if ![TypeId::VOID, value.ty].contains(&actual.ty) {
            let [had, gets] = [actual.ty, value.ty].map(|it| self.type_name(it));
            return error(
                span,
                format!("this variable is a '{had}' elsewhere, and cannot become a '{gets}'"),
            );
        }
        self.instances.variables.split_inits.remove(&variable);
        let entry = &mut self.program.variables[variable];
        (entry.stored, entry.mutated) = (value.ty, true);
        after.push(Stmt::new(StmtKind::Initialize { variable, value }, span));
        Ok(boxed)
    }

    /// `body`, and then `afterwards` unless it throws.
    fn unless_thrown(
        &mut self,
        body: Block,
        afterwards: Vec<Stmt>,
        span: Span,
    ) -> Result<[Stmt; 3]> {
        let failed = self.new_variable("", TypeId::BOOL, Holds::Value, span);
        self.program.variables[failed].mutated = true;
        let (error, flag) = (self.caught_error(span)?, self.variable(failed, span));
        let unless = Stmt::branch(flag.clone(), Block::default(), Block::new(afterwards), span);
        let rethrow = Stmt::new(StmtKind::Throw(self.program.moved(error, span)), span);
        let handler = Block::new(vec![Expr::store(flag, Expr::bool(true, span)).into(), rethrow]);
        let guarded = match Node::Block(&body).may_throw(self.program) {
            true => StmtKind::Try { body, error, handler },
            false => StmtKind::Block(body),
        };
        Ok([
            Stmt::declare(failed, Expr::bool(false, span)),
            Stmt::defer(vec![unless], span),
            Stmt::new(guarded, span),
        ])
    }
}
