//! `forwarding`: what a record or a class lacks, it may get from one of its parts.

use belfry_syntax::ast::Ident;
use belfry_typed::{Expr, ExprKind, Name};

use crate::body::BodyResolver;
use crate::body::call::{Call, Outcome};
use crate::declarations::{Binding, Forward, RecordDeclId};
use crate::error::{Result, error};
use crate::operand::Operand;

impl<'a> BodyResolver<'_, 'a> {
    /// Makes the `attempt` that failed for the method `call` on each receiver that it forwards to.
    pub fn forwarded(
        &mut self,
        call: Call,
        attempt: impl Fn(&mut Self, Call) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let Some(receiver) = call.actuals[0].operand.as_value().cloned() else {
            return Ok(Outcome::NoMatch(call));
        };
        let lineage = self
            .types()
            .decl_of(receiver.ty)
            .into_iter()
            .flat_map(|it| self.decls.decl_lineage(it));
        let forwards = lineage.flat_map(|decl| {
            self.decls.records[decl].forwards.iter().map(move |&forward| (decl, forward))
        });
        let mut found = None;
        for (decl, forward) in forwards.collect::<Vec<_>>() {
            let Some(name) = name_there(forward, call.name) else { continue };
            // A type may forward to another of its own.
            let in_this_body = (receiver.ty, self.id);
            if self.instances.waiting.forwarding.contains(&in_this_body) {
                continue;
            }
            self.instances.waiting.forwarding.push(in_this_body);
            let outcome = self.forward_target(decl, forward, receiver.clone()).and_then(|target| {
                let mut call = Call { name, ..call.clone() };
                call.actuals[0].operand = target;
                attempt(self, call)
            });
            self.instances.waiting.forwarding.pop();
            match (outcome, &found) {
                (Ok(Outcome::Resolved(_)), &Some((first, _))) if first == decl => {
                    return error(
                        call.span,
                        format!(
                            "'{}' is ambiguous: '{}' forwards it to several of its parts",
                            call.name,
                            self.type_name(receiver.ty)
                        ),
                    );
                }
                (outcome, None) => {
                    if let Outcome::Resolved(result) = outcome? {
                        found = Some((decl, result));
                    }
                }
                _ => {}
            }
        }
        Ok(found.map_or(Outcome::NoMatch(call), |(_, result)| Outcome::Resolved(result)))
    }

    fn forward_target(
        &mut self,
        decl: RecordDeclId,
        forward: Forward<'a>,
        receiver: Expr,
    ) -> Result<Operand> {
        let span = receiver.span;
        let target = match forward {
            Forward::Field(name) => return self.member(receiver.into(), Ident { span, ..name }),
            Forward::Expr(target, _) => target,
        };
        let mut before = Vec::new();
        let receiver = self.evaluated_once(receiver, &mut before);
        let binding = match receiver.kind {
            ExprKind::Variable(variable) => Binding::Variable(variable),
            _ => Binding::Known(receiver.into()),
        };
        let scope = self.decls.new_scope(self.decls.records[decl].scope);
        self.decls.scopes[scope].receiver = Some(decl);
        self.in_scope(scope, |this| {
            this.bind(Ident::this(span), binding);
            Ok(this.value(target)?.after(before).into())
        })
    }
}

/// What the target calls the member `name`, if that is forwarded to it.
fn name_there(forward: Forward, name: Name) -> Option<Name> {
    match forward {
        Forward::Field(_) => Some(name),
        Forward::Expr(_, limit) => limit.original(name),
    }
}
