//! Finding the overrides of each method, for the whole program at once.
//!
//! A call of a class's method is resolved by the receiver's static type, and marked as virtual. Each
//! class that the program makes may then add an override, which a later pass dispatches to.
//!
//! A library procedure with `pragma "dispatch"` is instantiated anew for every class.

use belfry_diagnostics::Span;
use belfry_typed::{
    Body, Dispatch, Expr, ExprKind, Function, FunctionId, Override, Primitive, TypeId,
};

use super::matching::{Argument, Match};
use super::{Call, Outcome};
use crate::body::BodyResolver;
use crate::declarations::{Proc, ProcId, Visible};
use crate::error::{Result, error};
use crate::instances::Made;
use crate::lang_items::Lang;
use crate::operand::{Actual, Operand, Static};

impl BodyResolver<'_, '_> {
    /// Whether the receiver's class may have another method for the call that `found` matches.
    pub(super) fn may_be_overridden(&self, found: &Match) -> bool {
        let proc = &self.decls.procs[found.proc];
        let Some(Argument::Value { variable, .. }) = found.arguments.iter().flatten().next() else {
            return false;
        };
        let is_method = proc.formals.first().is_some_and(|formal| formal.is_this())
            && proc.decl.formals.is_some()
            && !["deinit", "postinit"].contains(&proc.decl.name.name.as_str())
            && proc.receiver_name.is_some_and(|name| !name.is_empty());
        let class = self.types().class(self.program.type_of(*variable));
        class.is_some_and(|class| !class.management.is_managed())
            && (is_method || proc.has_pragma("dispatch"))
    }

    pub fn resolve_overrides(&mut self) -> Result<()> {
        for (method, object) in self.instances.overrides.take_new_pairs() {
            let added = self.add_override(method, object);
            let class = self.types().decl_of(object).expect("an object has a class");
            self.recover(self.blaming(self.decls.records[class].span, added))?;
        }
        Ok(())
    }

    fn add_override(&mut self, method: Made, object: TypeId) -> Result<()> {
        let Made { function: base, proc, .. } = method;
        let candidates = self.overriders(base, proc, object);
        if candidates.is_empty() {
            return Ok(());
        }

        // It has the method's signature, and converts the receiver and the result.
        let adapter = self.program.add_forwarder(base);
        self.program.functions[adapter].inline = true;
        self.in_body(adapter, self.decls.procs[proc].scope, |this| {
            let (span, receiver) = (this.function().span, this.function().parameters[0]);
            let call = this.call_on_class(adapter, &method, object, candidates)?;
            let Outcome::Resolved(result) = this.try_call(call)? else { return Ok(()) };
            let call =
                this.expect_value(result, span).and_then(|it| this.as_result_of(base, it))?;
            this.function_mut().body = Body::Chapel(this.program.handing_on(adapter, call));

            let operands = [this.variable(receiver, span).into(), this.borrowed(object).into()];
            let applies = this.call_library(Lang::HasClass, operands, span)?.callee();
            let found = Override { applies, function: adapter };
            this.program.overrides.entry(base).or_default().push(found);
            Ok(())
        })
    }

    /// What may stand in for `function` when its receiver is really an `object`.
    fn overriders(&self, function: FunctionId, proc: ProcId, object: TypeId) -> Vec<ProcId> {
        let receiver = self.program.type_of(self.program.functions[function].parameters[0]);
        let base = self.types().open_class(receiver).expect("the receiver is a class").object;
        let depth = self.types().lineage(object).position(|ancestor| ancestor == base).unwrap_or(0);
        if self.decls.procs[proc].has_pragma("dispatch") {
            return Vec::from_iter((depth > 0).then_some(proc));
        }
        let (name, formals) =
            (self.decls.procs[proc].decl.name.name, self.decls.procs[proc].formals.len());
        let below = self
            .types()
            .lineage(object)
            .take(depth)
            .filter_map(|object| self.types().decl_of(object));
        let all = || self.decls.overrides.get(&name).into_iter().flatten().copied();
        let methods =
            below.flat_map(|decl| all().filter(move |&it| self.decls.is_method_of(it, decl)));
        methods.filter(|&other| self.decls.procs[other].formals.len() == formals).collect()
    }

    /// A direct call of one of `candidates`, with the arguments of `adapter`, which stands for `method`,
    /// and its receiver as an `object`.
    pub(super) fn call_on_class(
        &mut self,
        adapter: FunctionId,
        method: &Made,
        object: TypeId,
        candidates: Vec<ProcId>,
    ) -> Result<Call> {
        let (span, class) = (self.program.functions[adapter].span, self.borrowed(object));
        let mut values = self.program.forwarded_arguments(adapter);
        let receiver =
            self.call_library(Lang::AsClass, [values.remove(0).into(), class.into()], span)?;
        values.insert(0, Expr::primitive(Primitive::Upcast, vec![receiver], class, span));

        let (Proc { decl, formals, .. }, mut actuals) =
            (&self.decls.procs[method.proc], interleave(&method.statics, values, span));
        let given =
            formals.iter().enumerate().filter(|(position, _)| !method.omitted.contains(position));
        for (actual, (position, formal)) in actuals.iter_mut().zip(given) {
            actual.name =
                method.omitted.first().filter(|&&first| first < position).map(|_| formal.name.name);
        }
        let candidates = candidates.into_iter().map(|proc| Visible { proc, depth: 0 }).collect();
        Ok(Call {
            has_parentheses: decl.formals.is_some(),
            ..Call::among(candidates, decl.name.name, actuals, span)
        })
    }

    /// The `call` of an override, as what the current function returns, which stands for `base`.
    fn as_result_of(&mut self, base: FunctionId, call: Expr) -> Result<Expr> {
        let Function { name, throws, .. } = *self.function();
        let (result, returns_reference) =
            (self.program.result_of(self.id), self.program.returns_reference(self.id));
        let other = &self.program.functions[call.callee()];
        let at = other.span;
        let declares_throws = |function| self.instances.throwing.contains(&function);
        if declares_throws(base) && !declares_throws(call.callee()) && !self.in_library(at) {
            return error(
                at,
                format!("this '{name}' must say 'throws', as the method that it overrides does"),
            );
        }
        if other.throws && !throws {
            return error(
                at,
                format!("this '{name}' throws, but the method that it overrides does not"),
            );
        }
        if self.program.result_of(call.callee()) == result
            && self.program.returns_reference(call.callee()) == returns_reference
        {
            return Ok(call);
        }
        if returns_reference || other.is_iterator || self.conversion(&call, result)?.is_none() {
            let (own, base) = (self.type_name(call.ty), self.type_name(result));
            return error(
                at,
                format!(
                    "this '{name}' returns '{own}', but the method that it overrides returns '{base}'"
                ),
            );
        }
        self.initialize(result.into(), call, name)
    }
}

pub(super) fn set_dispatch(call: &mut Expr, how: Dispatch) {
    match &mut call.kind {
        ExprKind::Call { dispatch, .. } => *dispatch = how,
        ExprKind::Sequence { value, .. } | ExprKind::IteratorCall(value) => {
            set_dispatch(value, how)
        }
        _ => {}
    }
}

/// The actuals of a call, from its `type` and `param` arguments and the `values` between them.
pub(super) fn interleave(statics: &[Option<Static>], values: Vec<Expr>, span: Span) -> Vec<Actual> {
    let mut values = values.into_iter().map(Operand::from);
    let operands =
        statics.iter().filter_map(|known| known.map(|it| it.at(span)).or_else(|| values.next()));
    operands.map(Actual::positional).collect()
}
