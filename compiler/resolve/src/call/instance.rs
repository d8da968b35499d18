//! Instantiation: one function for each procedure and set of argument types.

use belfry_diagnostics::{Note, Span};
use belfry_syntax::ast::{self, AssignOp, Intent, Linkage, ProcKind};
use belfry_typed::{Block, Body, FunctionId, Holds, Stmt, StmtKind, Type, TypeId, VariableId};

use super::matching::{Argument, Match};
use super::proc::{Formal, FormalType};
use super::returns::Returns;
use super::{Call, Callee, IteratorInstance, ProcId};
use crate::error::{Failure, Result, error, unsupported};
use crate::limits;
use crate::operand::{Operand, Static};
use crate::resolver::{Frame, Resolver};
use crate::types::DomainPattern;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct InstanceKey {
    proc: ProcId,
    /// For a value, its type.
    arguments: Vec<Static>,
    constructs: Option<TypeId>,
}

#[derive(Clone, Copy)]
pub enum Instance {
    InProgress(FunctionId),
    Function(FunctionId),
    /// What a procedure that returns a `param` or a `type` gives.
    Known(Static),
}

/// Whether another call with the same argument types may share an instance.
#[derive(Clone, Copy)]
enum Reuse {
    Anywhere,
    /// It calls something that only its own caller could see.
    Never,
}

/// The most scalars that are passed by value rather than by address.
const LARGEST_BY_VALUE: usize = 16;

impl<'a> Resolver<'a> {
    pub(super) fn instance(&mut self, found: &Match, call: &Call) -> Result<Instance> {
        let arguments = found.arguments.iter().flatten().map(|argument| match argument {
            Argument::Static(known) => *known,
            Argument::Value { variable, .. } => Static::Type(self.program.variables[*variable].ty),
        });
        let constructs = if let Callee::Initializer(ty) = call.callee { Some(ty) } else { None };
        let key = InstanceKey { proc: found.proc, arguments: arguments.collect(), constructs };
        match self.instances.get(&key).copied() {
            Some(Instance::InProgress(function)) => {
                self.recursive_call(function, call).map(|()| Instance::InProgress(function))
            }
            Some(instance) => Ok(instance),
            None => {
                limits::check_depth(self.frames.len(), call.name, call.span)?;
                limits::check_count(self.program.functions.len(), call.name, call.span)?;
                let decl = self.procs[found.proc].decl;
                let function = self.new_function(decl.name.name, decl.name.span);
                self.instances.insert(key.clone(), Instance::InProgress(function));
                let instance = self.instantiate(function, found, call, constructs);
                match instance {
                    Ok((instance, Reuse::Anywhere)) => self.instances.insert(key, instance),
                    _ => self.instances.remove(&key),
                };
                instance
                    .map(|(instance, _)| instance)
                    .map_err(|failure| self.seen_from_call(failure, decl, call.span))
            }
        }
    }

    fn instantiate(
        &mut self,
        function: FunctionId,
        found: &Match,
        call: &Call,
        constructs: Option<TypeId>,
    ) -> Result<(Instance, Reuse)> {
        let proc = &self.procs[found.proc];
        let decl = proc.decl;
        if decl.kind == ProcKind::Iter {
            self.iterators
                .insert(function, IteratorInstance { proc: found.proc, statics: found.statics() });
        }
        let entry = &mut self.program.functions[function];
        entry.is_iterator = decl.kind == ProcKind::Iter;
        (entry.is_declared, entry.inline, entry.throws) = (true, decl.inline, decl.throws);
        entry.host_only = proc.has_pragma("no gpu codegen");
        entry.returns_reference = decl.return_intent.is_reference();
        if decl.return_intent == Intent::ConstRef {
            self.const_references.insert(function);
        }

        // If the returns turn out to differ in type, the body is resolved again with their common one.
        let mut settled = None;
        loop {
            let (caller, returns) =
                (Some((call.span, self.scope)), Some(Returns::new(decl, settled)));
            let scope = self.new_scope(found.scope);
            // A query hides a field of its name, as a formal does.
            self.scopes[scope].names = self.scopes[found.scope].names.clone();
            let outcome =
                self.in_frame(Frame { caller, returns, ..Frame::new(function) }, scope, |this| {
                    let body = this.function_body(found, constructs)?;
                    let reuse =
                        if this.frame().depends_on_caller { Reuse::Never } else { Reuse::Anywhere };
                    Ok((this.conclude(body)?, reuse))
                })?;
            match outcome {
                (Ok(instance), reuse) => {
                    self.note_instance(instance, found);
                    return Ok((instance, reuse));
                }
                (Err(common), _) => settled = Some(common),
            }
        }
    }

    fn function_body(&mut self, found: &Match, constructs: Option<TypeId>) -> Result<Body> {
        let decl = self.procs[found.proc].decl;
        let mut statements = self.bind_parameters(found)?;
        self.declare_result()?;
        let is_ordinary = matches!(decl.linkage, Linkage::Chapel) && constructs.is_none();
        match (&decl.body, &decl.linkage, constructs) {
            _ if decl.kind == ProcKind::Iter && !is_ordinary => {
                return error(
                    decl.name.span,
                    "an iterator cannot be extern, exported or an initializer",
                );
            }
            (_, Linkage::Extern(_), _) => {
                return self.extern_body(found.proc, &found.statics_by_formal());
            }
            (None, ..) => {
                return error(decl.name.span, format!("'{}' has no body", decl.name.name));
            }
            (Some(body), _, Some(ty)) => {
                self.scopes[found.scope].receiver = self.decl_of(ty);
                statements.extend(self.initializer_body(ty, body)?);
            }
            (Some(body), _, None) => {
                if decl.name.name == "postinit" && self.procs[found.proc].receiver_name.is_some() {
                    statements.extend(self.parent_postinit(body)?);
                }
                statements.extend(self.block(body)?.statements);
            }
        }
        Ok(Body::Chapel(Block::new(statements)))
    }

    /// Gives the function a variable for each argument. Returns what must run before its body.
    fn bind_parameters(&mut self, found: &Match) -> Result<Vec<Stmt>> {
        let (formals, function) = (self.procs[found.proc].formals.clone(), self.frame().function);
        self.program.functions[function].parameters.clear();
        self.forget_asked_locales(function);
        let (mut prologue, mut bound) = (Vec::new(), Vec::new());
        for (formal, arguments) in formals.iter().zip(&found.arguments) {
            let span = formal.name.span;
            let mut operands: Vec<Operand> = Vec::new();
            for argument in arguments {
                operands.push(match argument {
                    Argument::Static(known) => known.at(span),
                    Argument::Value { variable, .. } => {
                        let parameter =
                            self.parameter(formal, self.program.variables[*variable].ty);
                        self.program.functions[function].parameters.push(parameter);
                        bound.push((formal, parameter));
                        let seen = self.write_back(formal, parameter, &mut prologue)?;
                        self.variable(seen, span).into()
                    }
                });
            }
            match (formal.pattern, operands.first()) {
                (Some(pattern), Some(Operand::Value(value))) => {
                    self.bind_aliases(pattern, value.clone(), &mut prologue)?
                }
                _ => self.bind_formal(formal, operands),
            }
        }
        // A formal's domain may name a later formal.
        for (formal, parameter) in bound {
            self.check_formal_domain(formal, parameter, &mut prologue)?;
        }
        // Write-backs come last, and in reverse, so that they run from the first formal to the last.
        let (write_backs, mut prologue): (Vec<_>, Vec<_>) =
            prologue.into_iter().partition(|stmt| matches!(stmt.kind, StmtKind::Defer(_)));
        prologue.extend(write_backs.into_iter().rev());
        Ok(prologue)
    }

    pub(super) fn parameter(&mut self, formal: &Formal, ty: TypeId) -> VariableId {
        let is_array = self.types().is_array(ty);
        // A result that is a reference may point into an argument, which must then not be a copy.
        let may_escape = self.function().returns_reference && !self.types().parts(ty).is_empty();
        let is_small = self.types().is_plain(ty)
            && !self.types().holds_synchronizer(ty)
            && (self.in_library(formal.name.span) || !self.holds_domain(ty))
            && self.types().scalar_count(ty) <= LARGEST_BY_VALUE;
        let holds = match formal.intent {
            Intent::In | Intent::ConstIn => Holds::Value,
            _ if is_array => Holds::Borrowed,
            Intent::Default | Intent::Const if is_small && !may_escape => Holds::Borrowed,
            _ => Holds::Reference,
        };
        let ty = if holds == Holds::Value { self.stored_type(ty) } else { ty };
        let parameter = self.new_variable(formal.name.name, ty, holds, formal.name.span);
        self.program.variables[parameter].constant = match formal.intent {
            Intent::Default => {
                !(is_array
                    || self.types().synchronizes(ty)
                    || formal.is_this() && matches!(self.types()[ty], Type::Record(_)))
            }
            intent => matches!(intent, Intent::Const | Intent::ConstIn | Intent::ConstRef),
        };
        parameter
    }

    /// The variable that the body sees. For `out` and `inout` that is one of its own, which is
    /// assigned to the actual on the way out.
    fn write_back(
        &mut self,
        formal: &Formal<'a>,
        parameter: VariableId,
        prologue: &mut Vec<Stmt>,
    ) -> Result<VariableId> {
        let ast::Ident { name, span } = formal.name;
        let actual = self.variable(parameter, span);
        let value = match formal.intent {
            Intent::InOut => self.owned(actual.clone())?,
            Intent::Out if self.observes_initialization(actual.ty) => {
                return unsupported(
                    span,
                    "an 'out' formal of a record type that has its own 'init=', 'deinit' or '='",
                );
            }
            Intent::Out if let Some(default) = formal.default => {
                let value = self.value(default)?;
                self.initialize(actual.ty.into(), value, name)?
            }
            Intent::Out => {
                self.type_of(actual.clone()).and_then(|ty| self.default_value(ty, name, span))?
            }
            _ => return Ok(parameter),
        };
        let local = self.new_variable(name, value.ty, Holds::Value, span);
        let assign = self.assign(AssignOp::Plain, actual, self.variable(local, span), span)?;
        prologue.extend([Stmt::declare(local, value), Stmt::defer(vec![assign.into()], span)]);
        Ok(local)
    }

    /// A formal `A: [D] T` takes only arrays over the indices of `D`.
    fn check_formal_domain(
        &mut self,
        formal: &Formal<'a>,
        parameter: VariableId,
        prologue: &mut Vec<Stmt>,
    ) -> Result<()> {
        if let FormalType::Written(ty) = formal.ty
            && let Some(DomainPattern::Given(ranges)) = DomainPattern::of(ty)
            && self.request.checks
        {
            let (wanted, array) =
                (self.bracketed_domain(ranges, ty.span)?, self.variable(parameter, ty.span));
            prologue.push(
                self.call_library(
                    "chpl_checkFormalDomain",
                    [array.into(), wanted.into()],
                    ty.span,
                )?
                .into(),
            );
        }
        Ok(())
    }

    /// An error in the library is the caller's; one in the user's procedure says which that is.
    fn seen_from_call(&self, mut failure: Failure, decl: &ast::ProcDecl, call: Span) -> Failure {
        let diagnostic = &mut failure.0[0];
        let Some(span) = diagnostic.span else { return failure };
        let holds_it = |body: &ast::Block| {
            body.span.file == span.file && body.span.range().contains(&(span.start as usize))
        };
        if self.in_library(span) {
            diagnostic.span = Some(call);
            diagnostic.notes.retain(|note| note.span.is_none_or(|span| !self.in_library(span)));
        } else if diagnostic.context.is_none() && decl.body.as_ref().is_some_and(holds_it) {
            diagnostic.context = Some(Note {
                span: Some(decl.name.span),
                message: format!("In function '{}':", decl.name.name),
            });
            if decl.formals.iter().flatten().any(|formal| formal.ty.is_none())
                && !self.in_library(call)
            {
                diagnostic.notes.push(Note {
                    span: Some(call),
                    message: format!("'{}' is instantiated by this call", decl.name.name),
                });
            }
        }
        failure
    }
}
