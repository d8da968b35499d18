//! The calls that have led to the current body, as `compilerError` and `compilerWarning` tell of them.

use std::mem;

use belfry_diagnostics::{Diagnostic, Note, Span};
use belfry_syntax::ast::{Intent, ProcKind};

use crate::body::BodyResolver;
use crate::declarations::Proc;
use crate::instances::{Activation, Instantiation};
use crate::operand::Static;

impl BodyResolver<'_, '_> {
    /// The call that is `depth` procedures out from this one's, or else the innermost of the user's,
    /// with the position on the stack of the body that it is in.
    pub fn reported_call(&self, depth: usize) -> Option<(usize, Span)> {
        let frames = || self.instances.stack.iter().enumerate().rev();
        let call = |(position, frame): (usize, &Activation)| Some((position - 1, frame.caller?.0));
        let frames = || frames().filter(|&(position, _)| position > 0);
        let is_users = |&(_, call): &(usize, Span)| !self.in_library(call);
        frames()
            .map_while(call)
            .skip(depth)
            .find(is_users)
            .or_else(|| frames().filter_map(call).find(is_users))
    }

    /// Whether this call of `compilerError` is the user's, and has been reported. `chpl` stops at the
    /// first, so programs expect one message of each.
    pub fn has_raised(&mut self) -> bool {
        let Some((call, _)) = self.activation().caller else { return false };
        !self.in_library(call)
            && self.instances.waiting.attempts == 0
            && !self.instances.raised.insert(call)
    }

    /// Warnings in a row from one instance share its heading, and its callers follow the last.
    pub fn warn_of_call(&mut self, depth: usize, message: String) {
        let (position, span) = self.reported_call(depth).unzip();
        // The library has instantiated something for a class that the program may never use so.
        if position.is_none() && self.function().in_library {
            return;
        }
        let mut warning = Diagnostic::warning(span, message);
        let function = position.map(|it| self.instances.stack[it].function);
        if let Some(position) = position {
            // Each call that is blamed gets its warning.
            self.instances.stack[position + 1..]
                .iter_mut()
                .for_each(|frame| frame.depends_on_caller = true);
            (warning.context, warning.callers) =
                (self.heading(position).map(Box::new), self.callers(position));
        }
        if mem::replace(&mut self.instances.last_warned, function) == function
            && let Some(last) = self.decls.warnings.last_mut()
        {
            last.callers.clear();
            warning.context = None;
        }
        self.decls.warnings.push(warning);
    }

    fn heading(&self, position: usize) -> Option<Note> {
        let frame = &self.instances.stack[position];
        let Some(Instantiation { proc, .. }) = frame.instantiation else {
            let module = self
                .decls
                .modules
                .iter()
                .find(|it| it.initializer == frame.function && !it.span.range().is_empty())?;
            return Some(Note {
                span: Some(module.span),
                message: format!("In module '{}':", module.name),
            });
        };
        let Proc { decl, receiver_name, .. } = self.decls.procs[proc];
        let message = match (decl.name.name.as_str(), decl.kind, receiver_name) {
            ("init", _, Some(_)) => "In initializer:".into(),
            (name, ProcKind::Iter, _) => format!("In iterator '{name}':"),
            (name, _, Some(_)) => format!("In method '{name}':"),
            (name, ..) => format!("In function '{name}':"),
        };
        Some(Note { span: Some(decl.name.span), message })
    }

    /// The calls that have instantiated the generic bodies from `position` outwards.
    fn callers(&self, position: usize) -> Vec<Note> {
        let stack = &self.instances.stack[..=position];
        let generic = stack.iter().rev().map_while(|frame| {
            let call = frame.caller.map(|it| it.0).filter(|&call| !self.in_library(call))?;
            Some((call, frame.instantiation.as_ref().filter(|it| it.is_generic)?))
        });
        let generic: Vec<_> = generic.collect();
        let note = |(order, &(call, instantiation)): (usize, &(Span, &Instantiation))| {
            let from = generic.get(order + 1).map(|(_, outer)| {
                let Proc { decl, receiver_name, .. } = self.decls.procs[outer.proc];
                format!(
                    " from {} '{}'",
                    if receiver_name.is_some() { "method" } else { "function" },
                    decl.name.name
                )
            });
            Note {
                span: Some(call),
                message: format!(
                    "called as {}{}",
                    self.signature(instantiation),
                    from.unwrap_or_default()
                ),
            }
        };
        generic.iter().enumerate().map(note).collect()
    }

    fn signature(&self, Instantiation { proc, arguments, .. }: &Instantiation) -> String {
        let proc = &self.decls.procs[*proc];
        let (mut receiver, mut parts) =
            (proc.receiver_name.map(|name| format!("{name}.")), Vec::new());
        for (formal, arguments) in proc.formals.iter().zip(arguments) {
            if let (true, [Static::Type(ty)]) = (formal.is_this(), &arguments[..]) {
                receiver = Some(
                    self.type_name(self.types().open_class(*ty).map_or(*ty, |it| it.object)) + ".",
                );
                continue;
            }
            let count = if formal.variadic.is_some() { arguments.len() } else { 1 };
            for (order, &argument) in arguments.iter().take(count).enumerate() {
                let name = formal.name.name;
                let name = if formal.variadic.is_some() {
                    format!("{name}({order})")
                } else {
                    name.to_string()
                };
                let known = self.types().static_name(argument);
                parts.push(match formal.intent {
                    Intent::Param => format!("param {name} = {known}"),
                    Intent::Type => format!("type {name} = {known}"),
                    _ => format!("{name}: {known}"),
                });
            }
        }
        format!("{}{}({})", receiver.unwrap_or_default(), proc.decl.name.name, parts.join(", "))
    }
}
