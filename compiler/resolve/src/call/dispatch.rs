//! Dynamic dispatch, for the whole program at once.
//!
//! A call of a class's method is first resolved by the receiver's static type. When every class
//! that the program makes is known, each method that one of them overrides gets a *dispatcher*: a
//! chain of tests of the object's class, each with a direct call. Only then are calls pointed at
//! it, so a method that nothing overrides costs nothing.
//!
//! A library procedure with `pragma "dispatch"` is instantiated anew for every class.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{
    Block, Body, Expr, Function, FunctionId, Holds, Loop, LoopKind, Name, NodeMut, Primitive, Stmt,
    StmtKind, TypeId, Variable, VariableId,
};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Argument, Match};
use super::{Call, Callee, Instance, Outcome, ProcId};
use crate::error::{Result, error, unsupported};
use crate::names::Visible;
use crate::operand::{Actual, Operand, Static};
use crate::resolver::{Frame, Resolver};

#[derive(Default)]
pub struct Dispatch {
    /// The object types that the program makes.
    classes: IndexSet<TypeId>,
    methods: Vec<Method>,
    /// Those that are declared `override`, in whatever module, by name.
    overrides: FxHashMap<Name, Vec<ProcId>>,
    /// Where `super` is a receiver.
    bypassed: FxHashSet<Span>,
}

/// An instance that may be overridden.
struct Method {
    function: FunctionId,
    proc: ProcId,
    /// For each argument, its value if it is a `type` or a `param`.
    statics: Vec<Option<Static>>,
    /// How many of the classes have been looked at.
    checked: usize,
    dispatcher: Option<FunctionId>,
}

impl Dispatch {
    pub fn note_class(&mut self, object: TypeId) {
        self.classes.insert(object);
    }

    pub fn note_override(&mut self, name: Name, proc: ProcId) {
        self.overrides.entry(name).or_default().push(proc);
    }

    pub fn bypass(&mut self, receiver: Span) {
        self.bypassed.insert(receiver);
    }
}

impl Resolver<'_> {
    pub(super) fn note_instance(&mut self, instance: Instance, found: &Match) {
        let (Instance::Function(function), proc) = (instance, &self.procs[found.proc]) else {
            return;
        };
        let is_method = proc.formals.first().is_some_and(|formal| formal.is_this())
            && !["deinit", "postinit"].contains(&proc.decl.name.name.as_str());
        let Some(Argument::Value { variable, .. }) = found.arguments.iter().flatten().next() else {
            return;
        };
        let class = self.types().class(self.program.variables[*variable].ty);
        if class.is_some_and(|class| !class.management.is_managed())
            && (is_method && proc.receiver_name.is_some_and(|name| !name.is_empty())
                || proc.has_pragma("dispatch"))
        {
            let (proc, statics) = (found.proc, found.statics());
            let method = Method { function, proc, statics, checked: 0, dispatcher: None };
            self.dispatch.methods.push(method);
        }
    }

    /// Gives each method's dispatcher an arm for each class that overrides it.
    pub fn resolve_overrides(&mut self) -> Result<()> {
        let mut index = 0;
        while let Some(method) = self.dispatch.methods.get_mut(index) {
            match self.dispatch.classes.get_index(method.checked) {
                Some(&object) => {
                    method.checked += 1;
                    self.add_override(index, object)?;
                }
                None => index += 1,
            }
        }
        Ok(())
    }

    fn add_override(&mut self, index: usize, object: TypeId) -> Result<()> {
        let Method { function, proc, .. } = self.dispatch.methods[index];
        let candidates = self.overriders(function, proc, object);
        if candidates.is_empty() {
            return Ok(());
        }
        let differs = |&&other: &&ProcId| {
            let mut pairs = self.defaults(other).into_iter().zip(self.defaults(proc));
            pairs.any(|pair| matches!(pair, (Some(own), Some(base)) if own != base))
        };
        if let Some(&other) = candidates.iter().find(differs) {
            return unsupported(
                self.procs[other].decl.name.span,
                "an override whose default arguments differ from the method's that it overrides",
            );
        }
        let dispatcher = match self.dispatch.methods[index].dispatcher {
            Some(dispatcher) => dispatcher,
            None => self.new_dispatcher(function)?,
        };
        let (span, statics) =
            (self.program.functions[function].span, self.dispatch.methods[index].statics.clone());
        let arm = self.in_frame(Frame::new(dispatcher), self.procs[proc].scope, |this| {
            let call = this.call_on_subclass(dispatcher, proc, &statics, object, candidates);
            match this.try_call(call)? {
                Outcome::NoMatch(_) => Ok(None),
                Outcome::Resolved(result) => {
                    let result = this.expect_value(result, span)?;
                    this.dispatch_arm(dispatcher, object, result).map(Some)
                }
            }
        })?;
        if let (Some(arm), Body::Chapel(body)) = (arm, &mut self.program.functions[dispatcher].body)
        {
            body.statements.insert(0, arm);
            self.dispatch.methods[index].dispatcher = Some(dispatcher);
        }
        Ok(())
    }

    /// The text of each default argument. A call takes those of the receiver's static type.
    fn defaults(&self, proc: ProcId) -> Vec<Option<&str>> {
        let text = |default: &ast::Expr| self.sources.text(default.span);
        self.procs[proc].formals.iter().map(|formal| formal.default.map(text)).collect()
    }

    /// What may stand in for `function` when its receiver is really an `object`.
    fn overriders(&self, function: FunctionId, proc: ProcId, object: TypeId) -> Vec<ProcId> {
        let receiver = self.program.variables[self.program.functions[function].parameters[0]].ty;
        let base = self.class(receiver).expect("the receiver is a class").object;
        let depth = self.lineage(object).position(|ancestor| ancestor == base).unwrap_or(0);
        if self.procs[proc].has_pragma("dispatch") {
            return Vec::from_iter((depth > 0).then_some(proc));
        }
        let (name, formals) = (self.procs[proc].decl.name.name, self.procs[proc].formals.len());
        let below = self.lineage(object).take(depth).filter_map(|object| self.decl_of(object));
        let all = || self.dispatch.overrides.get(&name).into_iter().flatten().copied();
        let methods = below.flat_map(|decl| all().filter(move |&it| self.is_method_of(it, decl)));
        methods.filter(|&other| self.procs[other].formals.len() == formals).collect()
    }

    /// A function like `method`, which so far only calls it.
    fn new_dispatcher(&mut self, method: FunctionId) -> Result<FunctionId> {
        let Function { name, span, .. } = self.program.functions[method];
        let dispatcher = self.new_function(name, span);
        let mut parameters = Vec::new();
        for parameter in self.program.functions[method].parameters.clone() {
            let original = &self.program.variables[parameter];

            // What it is given to keep, it hands on.
            let holds =
                if original.holds.owns() { Holds::MaybeInitialized } else { original.holds };
            let copy = Variable { owner: Some(dispatcher), holds, constant: false, ..*original };
            parameters.push(self.program.variables.push(copy));
        }
        let (original, body) = (&self.program.functions[method], Body::Chapel(Block::default()));
        self.program.functions[dispatcher] =
            Function { parameters, body, inline: false, ..*original };
        let call = self.invoke(method, self.own_arguments(dispatcher), span)?;
        let body =
            self.in_frame(Frame::new(dispatcher), self.scope, |this| this.handing_on(call))?;
        self.program.functions[dispatcher].body = Body::Chapel(body);
        Ok(dispatcher)
    }

    /// A call of one of `candidates` with the dispatcher's arguments, and its receiver as an `object`.
    fn call_on_subclass(
        &mut self,
        dispatcher: FunctionId,
        proc: ProcId,
        statics: &[Option<Static>],
        object: TypeId,
        candidates: Vec<ProcId>,
    ) -> Call {
        let (span, decl) = (self.program.functions[dispatcher].span, self.procs[proc].decl);
        let mut values = self.own_arguments(dispatcher);
        let (receiver, class) = (values.remove(0), self.borrowed(object));
        values.insert(0, Expr::primitive(Primitive::Downcast, vec![receiver], class, span));
        let candidates = candidates.into_iter().map(|proc| Visible { proc, depth: 0 }).collect();
        Call {
            callee: Callee::Among(candidates),
            has_parentheses: decl.formals.is_some(),
            ..Call::new(decl.name.name, interleave(statics, values, span), span)
        }
    }

    /// `if receiver is exactly an object then return call;`
    fn dispatch_arm(
        &mut self,
        dispatcher: FunctionId,
        object: TypeId,
        mut call: Expr,
    ) -> Result<Stmt> {
        let Function { name, span, result, throws, returns_reference, ref parameters, .. } =
            self.program.functions[dispatcher];
        let receiver = parameters[0];
        let other = &self.program.functions[call.callee()];
        let at = other.span;
        if other.throws && !throws {
            return error(
                at,
                format!("this '{name}' throws, but the method that it overrides does not"),
            );
        }
        let is_same = other.result == result && other.returns_reference == returns_reference;
        if !is_same
            && (returns_reference || other.is_iterator || self.conversion(&call, result)?.is_none())
        {
            let (own, base) = (self.type_name(call.ty), self.type_name(result));
            return error(
                at,
                format!(
                    "this '{name}' returns '{own}', but the method that it overrides returns '{base}'"
                ),
            );
        }
        if !is_same {
            call = self.initialize(result.into(), call, name)?;
        }
        let (receiver, class) = (self.variable(receiver, span), self.borrowed(object));
        let condition =
            self.call_library("chpl_hasClass", [receiver.into(), class.into()], span)?;
        let (then, otherwise) = (self.handing_on(call)?, Block::default());
        Ok(Stmt::branch(condition, then, otherwise, span))
    }

    /// The parameters of `function`, for it to pass on. It gives up those that it owns.
    pub(super) fn own_arguments(&self, function: FunctionId) -> Vec<Expr> {
        let function = &self.program.functions[function];
        let argument = |&parameter: &VariableId| match self.program.variables[parameter].holds {
            Holds::MaybeInitialized => self.moved(parameter, function.span),
            _ => self.variable(parameter, function.span),
        };
        function.parameters.iter().map(argument).collect()
    }

    /// Returns what `call` returns, or yields what it yields.
    pub(super) fn handing_on(&mut self, call: Expr) -> Result<Block> {
        let span = call.span;
        let last = match call.ty {
            TypeId::VOID => call.into(),
            _ if call.is_stream() => {
                let iterand = self.iterand(call)?;
                let element = self.taken_index(self.variable(iterand.index, span));
                let body = Block::new(vec![Stmt::new(StmtKind::Yield(element), span)]);
                Stmt::of_loop(Loop::new(LoopKind::Forall, vec![iterand], body), span)
            }
            _ => return Ok(Block::new(vec![Stmt::new(StmtKind::Return(Some(call)), span)])),
        };
        Ok(Block::new(vec![last, Stmt::new(StmtKind::Return(None), span)]))
    }

    /// Points every call of a method that is overridden at its dispatcher.
    pub fn finish_dispatch(&mut self) {
        let methods = self.dispatch.methods.iter();
        let dispatchers: FxHashMap<_, _> =
            methods.filter_map(|method| Some((method.function, method.dispatcher?))).collect();
        let are_dispatchers: FxHashSet<_> = dispatchers.values().copied().collect();
        for (id, function) in self.program.functions.iter_mut_enumerated() {
            if let Body::Chapel(body) = &mut function.body
                && !dispatchers.is_empty()
                && !are_dispatchers.contains(&id)
            {
                NodeMut::Block(body).for_each_call(&mut |function, arguments, _| {
                    if let Some(&dispatcher) = dispatchers.get(function)
                        && !self.dispatch.bypassed.contains(&arguments[0].span)
                    {
                        *function = dispatcher;
                    }
                });
            }
        }
    }
}

/// The actuals of a call, from its `type` and `param` arguments and the `values` between them.
pub(super) fn interleave(statics: &[Option<Static>], values: Vec<Expr>, span: Span) -> Vec<Actual> {
    let mut values = values.into_iter().map(Operand::from);
    let operands =
        statics.iter().filter_map(|known| known.map(|it| it.at(span)).or_else(|| values.next()));
    operands.map(Actual::positional).collect()
}
