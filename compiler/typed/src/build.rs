//! Adding functions and variables to a program.

use belfry_diagnostics::Span;

use crate::*;

impl Function {
    /// One that takes nothing, returns nothing and does nothing, until it is filled in.
    pub fn new(name: Name, span: Span, in_library: bool) -> Self {
        Function {
            name,
            span,
            parameters: Vec::new(),
            result: TypeId::VOID,

            throws: false,
            is_iterator: false,
            iterator: None,
            is_endless: false,
            body: Body::Chapel(Block::default()),
            is_declared: false,
            inline: false,
            is_trusted: false,
            lifetimes: Vec::new(),
            needs_object: false,
            host_only: false,
            is_rare: false,
            in_library,
        }
    }
}

impl Variable {
    /// A mutable local of `owner`.
    pub fn new(name: Name, stored: TypeId, holds: Holds, span: Span, owner: FunctionId) -> Self {
        Variable {
            name,
            stored,
            span,
            owner: Some(owner),
            holds,
            mutated: false,
            constant: false,
            keeps_temporaries: false,
            captured: false,
        }
    }
}

impl Program {
    pub fn variable(&self, variable: VariableId, span: Span) -> Expr {
        Expr::new(ExprKind::Variable(variable), self.type_of(variable), span)
    }

    /// The value of `variable`, which gives it up.
    pub fn moved(&self, variable: VariableId, span: Span) -> Expr {
        Expr { kind: ExprKind::Move(variable), ..self.variable(variable, span) }
    }

    /// A call of `function`, or if that is an iterator, the elements that the call yields.
    pub fn call(&self, function: FunctionId, arguments: Vec<Expr>, span: Span) -> Expr {
        let callee = &self.functions[function];
        let call = Expr::call(function, arguments, self.result_of(function), span);
        match callee.iterator {
            Some(ty) => Expr::new(ExprKind::IteratorCall(call.into()), ty, span),
            None => call,
        }
    }

    /// A function with the signature of `model` and an empty body, to pass its arguments on.
    pub fn add_forwarder(&mut self, model: FunctionId) -> FunctionId {
        let owner = Some(self.functions.next_idx());
        let parameters = self.functions[model].parameters.iter().map(|&parameter| {
            let original = &self.variables[parameter];
            let holds =
                if original.holds.owns() { Holds::MaybeInitialized } else { original.holds };
            self.variables.push(Variable { owner, holds, constant: false, ..*original })
        });
        let (parameters, body) = (parameters.collect(), Body::Chapel(Block::default()));
        self.functions.push(Function {
            parameters,
            body,
            lifetimes: Vec::new(),
            inline: false,
            ..self.functions[model]
        })
    }

    /// The parameters of a forwarder, as arguments. It gives up those that it owns.
    pub fn forwarded_arguments(&self, forwarder: FunctionId) -> Vec<Expr> {
        let Function { ref parameters, span, .. } = self.functions[forwarder];
        let argument = |&parameter: &VariableId| match self.variables[parameter].holds {
            Holds::MaybeInitialized => self.moved(parameter, span),
            _ => self.variable(parameter, span),
        };
        parameters.iter().map(argument).collect()
    }

    /// Makes `forwarder` return what `call` returns, or yield what it yields.
    pub fn handing_on(&mut self, forwarder: FunctionId, call: Expr) -> Block {
        let Function { result, is_iterator, .. } = self.functions[forwarder];
        let returns_reference = self.returns_reference(forwarder);
        let span = call.span;
        let last = match call.ty {
            TypeId::VOID => call.into(),
            _ if is_iterator => {
                let holds =
                    if returns_reference { Holds::Borrowed } else { Holds::MaybeInitialized };
                let index = self.variables.push(Variable::new(
                    Name::default(),
                    result,
                    holds,
                    span,
                    forwarder,
                ));
                let element = if returns_reference {
                    self.variable(index, span)
                } else {
                    self.moved(index, span)
                };
                let body = Block::new(vec![Stmt::new(StmtKind::Yield(element), span)]);
                let iterand = Iterand { source: Source::Elements(call), index };
                Stmt::of_loop(Loop::new(LoopKind::Forall, vec![iterand], body), span)
            }
            _ => return Block::new(vec![Stmt::new(StmtKind::Return(Some(call)), span)]),
        };
        Block::new(vec![last, Stmt::new(StmtKind::Return(None), span)])
    }
}
