//! Instantiation: one function for each procedure and set of argument types.

use std::mem;

use belfry_diagnostics::{Diagnostic, Note, Span};
use belfry_syntax::ast::{self, Linkage, ProcKind};
use belfry_typed::{Body, FunctionId, TypeId};
use rustc_hash::FxHashSet;

use super::conclusion::Conclusion;
use super::mapping::Openness;
use super::matching::{Argument, Match};
use super::overrides::interleave;
use super::returns::Returns;
use super::{Call, Callee};
use crate::body::BodyResolver;
use crate::declarations::{Formal, FormalType, Visible};
use crate::error::{Extent, Result, error, follow_on};
use crate::instances::{Activation, FailedInstance, Instance, InstanceKey, Instantiation, Made};
use crate::lang_items::{Item, Lang};
use crate::limits;
use crate::operand::Static;

/// The making of one instance.
struct Making {
    function: FunctionId,
    constructs: Option<TypeId>,
    /// False if it calls something that only its own caller could see.
    is_shared: bool,
    /// Whether its signature is certain, whatever mistakes its body has.
    is_typed: bool,
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn instance(&mut self, found: &Match, call: &Call) -> Result<Instance> {
        let arguments = found.arguments.iter().flatten().map(|argument| self.key_of(argument));
        let constructs = if let Callee::Initializer(ty) = call.callee { Some(ty) } else { None };
        let key = InstanceKey {
            proc: found.proc,
            arguments: arguments.collect(),
            constructs,
            initializes: found.initializes.clone(),
        };
        if let Some(&instance) = self.instances.procedures.get(&key) {
            if let Instance::InProgress(function) = instance {
                self.recursive_call(function, found.proc, call)?;
            }
            return Ok(instance);
        }
        if let Some(failed) = self.instances.failed.get(&key) {
            return self.after_failure(failed.clone(), found, call);
        }
        limits::check_depth(self.instances.stack.len(), call.name, call.span)?;
        limits::check_count(self.program.functions.len(), call.name, call.span)?;
        let function = self.function_for(found);
        self.instances.procedures.insert(key.clone(), Instance::InProgress(function));
        let mut making = Making { function, constructs, is_shared: true, is_typed: false };
        let outcome = self.instantiate(&mut making, found, call);
        match outcome {
            Ok(instance) if making.is_shared => {
                self.instances.procedures.insert(key.clone(), instance)
            }
            _ => self.instances.procedures.remove(&key),
        };
        outcome.or_else(|failure| {
            let failed = FailedInstance { failure, function: making.is_typed.then_some(function) };
            // What an attempt finds is only its first mistake.
            if making.is_shared && self.instances.waiting.attempts == 0 {
                self.instances.failed.insert(key, failed.clone());
            }
            self.after_failure(failed, found, call)
        })
    }

    fn key_of(&self, argument: &Argument) -> Static {
        match argument {
            Argument::Static(known) => *known,
            Argument::Value { variable, .. } => Static::Type(self.program.type_of(*variable)),
        }
    }

    fn instantiation(&self, found: &Match) -> Option<Instantiation> {
        let proc = Some(&self.decls.procs[found.proc])
            .filter(|proc| !self.in_library(proc.decl.name.span))?;
        let is_open = |formal: &Formal| {
            formal.intent.is_static()
                || formal.variadic.is_some()
                || matches!(formal.ty, FormalType::Written(ty) if ty.is_question_mark())
        };
        Some(Instantiation {
            proc: found.proc,
            arguments: found
                .arguments
                .iter()
                .map(|all| all.iter().map(|it| self.key_of(it)).collect())
                .collect(),
            is_generic: proc.formals.iter().any(is_open)
                || found.mappings.iter().any(|it| it.openness != Openness::Concrete),
        })
    }

    /// The caller fails too, but may go on for its own mistakes.
    fn after_failure(
        &mut self,
        failed: FailedInstance,
        found: &Match,
        call: &Call,
    ) -> Result<Instance> {
        let (FailedInstance { mut failure, function }, decl) =
            (failed, self.decls.procs[found.proc].decl);
        failure
            .mistakes
            .iter_mut()
            .for_each(|mistake| self.show_from_call(mistake, decl, call.span));
        // A `compilerError` ends the user's procedure that calls it, and no other.
        if failure.ends == Extent::Body
            && call.name != Lang::CompilerError.name()
            && call.name != Lang::CompilerAssert.name()
        {
            failure.ends = Extent::Statement;
        }
        match function.filter(|_| self.recovers_from(&failure)) {
            Some(function) => {
                self.report(failure);
                Ok(Instance::Function(function))
            }
            None => Err(failure),
        }
    }

    /// A new function with what the declaration alone says.
    fn function_for(&mut self, found: &Match) -> FunctionId {
        let (proc, decl) = (found.proc, self.decls.procs[found.proc].decl);
        let id = self.new_function(decl.name.name, decl.name.span);
        self.instances
            .throwing
            .extend((decl.throws && !self.in_library(decl.name.span)).then_some(id));
        let result = self.stored_result(decl, TypeId::VOID);
        let function = &mut self.program.functions[id];
        function.is_declared = true;
        function.is_iterator = decl.kind == ProcKind::Iter;
        function.inline = decl.inline;
        function.throws = decl.throws;
        function.is_trusted = self.decls.procs[proc].has_pragma("unsafe");
        function.needs_object = self.decls.procs[proc].has_pragma("needs object");
        function.host_only = self.decls.procs[proc].has_pragma("no gpu codegen");
        function.is_rare = self.decls.procs[proc].has_pragma("rare");
        function.result = result;
        id
    }

    fn instantiate(&mut self, making: &mut Making, found: &Match, call: &Call) -> Result<Instance> {
        let (function, mut settled, mut indexed) = (making.function, None, FxHashSet::default());
        loop {
            let activation = Activation {
                caller: Some((call.span, self.scope)),
                instantiation: self.instantiation(found),
                ..Activation::new(function)
            };
            let scope = self.decls.new_scope(found.scope);
            // A query hides a field of its name, as a formal does.
            self.decls.scopes[scope].names = self.decls.scopes[found.scope].names.clone();
            let conclusion = self.in_activation(activation, scope, |this| {
                this.returns = Some(Returns::new(this.decls.procs[found.proc].decl, settled));
                this.indexed_lazies = indexed.clone();
                let body = this.function_body(found, making.constructs);
                making.is_shared = !this.activation().depends_on_caller;
                let body = body?;
                if let Some(domain) = this.activation().assumes_fixed {
                    this.instances
                        .resizing
                        .provisional
                        .push((domain, (found.made(function), call.span)));
                }
                if this.indexed_lazies != indexed {
                    indexed = mem::take(&mut this.indexed_lazies);
                    return Ok(Conclusion::Again(settled));
                }
                making.is_typed = making.constructs.is_none() && this.has_certain_result();
                if this.failure.is_some() { follow_on() } else { this.conclude(body) }
            })?;
            match conclusion {
                Conclusion::Again(common) => settled = common,
                Conclusion::Done(instance) => {
                    if let Instance::Function(function) = instance
                        && self.may_be_overridden(found)
                    {
                        self.instances.overrides.note_method(found.made(function));
                    }
                    return Ok(instance);
                }
            }
        }
    }

    /// Gives a library function a new body, since something that it has asked is now answered otherwise.
    pub fn instantiate_again(&mut self, made: &Made, span: Span) -> Result<()> {
        let &Made { function, proc, ref statics, .. } = made;
        let parameters = self.program.functions[function].parameters.clone();
        let values = parameters
            .into_iter()
            .map(|it| self.stand_in(self.program.type_of(it), span))
            .collect();
        let call = Call::new(
            self.decls.procs[proc].decl.name.name,
            interleave(statics, values, span),
            span,
        );
        let Ok(found) = self.match_call(Visible { proc, depth: 0 }, &call)? else {
            unreachable!("it has matched before")
        };
        let mut making = Making { function, constructs: None, is_shared: true, is_typed: false };
        match self.instantiate(&mut making, &found, &call) {
            Ok(_) => Ok(()),
            Err(failure) => self
                .after_failure(FailedInstance { failure, function: None }, &found, &call)
                .map(drop),
        }
    }

    fn function_body(&mut self, found: &Match, constructs: Option<TypeId>) -> Result<Body> {
        let decl = self.decls.procs[found.proc].decl;
        let (mut statements, outputs) = self.bind_parameters(found)?;
        self.declare_lifetimes(&decl.lifetimes)?;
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
                self.decls.scopes[found.scope].receiver = self.types().decl_of(ty);
                statements.extend(self.initializer_body(ty, body)?);
            }
            (Some(body), _, None) => {
                if decl.name.name == "postinit"
                    && self.decls.procs[found.proc].receiver_name.is_some()
                {
                    statements.extend(self.parent_postinit(body)?);
                }
                statements.extend(self.block(body)?.statements);
            }
        }
        self.copy_changed_parts(found, &mut statements)?;
        Ok(Body::Chapel(self.with_write_backs(statements, outputs)?))
    }

    /// An error in the library is the caller's; one in the user's procedure says which that is.
    fn show_from_call(&self, diagnostic: &mut Diagnostic, decl: &ast::ProcDecl, call: Span) {
        let Some(span) = diagnostic.span else { return };
        let holds_it = |body: &ast::Block| {
            body.span.file == span.file && body.span.range().contains(&(span.start as usize))
        };
        if self.in_library(span) {
            diagnostic.span = Some(call);
            diagnostic.notes.retain(|note| note.span.is_none_or(|span| !self.in_library(span)));
        } else if diagnostic.context.is_none() && decl.body.as_ref().is_some_and(holds_it) {
            let message = format!("In function '{}':", decl.name.name);
            diagnostic.context = Some(Box::new(Note { span: Some(decl.name.span), message }));
            if decl.formals.iter().flatten().any(|formal| formal.ty.is_none())
                && !self.in_library(call)
            {
                diagnostic.notes.push(Note {
                    span: Some(call),
                    message: format!("'{}' is instantiated by this call", decl.name.name),
                });
            }
        }
    }
}
