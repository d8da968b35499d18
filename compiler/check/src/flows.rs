//! Where a function puts borrows, and what of that its callers can see.

use std::rc::Rc;

use belfry_diagnostics::Span;
use belfry_typed::{
    Block, Body, Expr, ExprKind, FunctionId, Iterand, Lifetime, Node, Primitive, Source, Stmt,
    StmtKind, Variable, VariableId,
};

use crate::origins::{Origin, Origins};

/// One of the `holders` comes to depend on all the `sources`.
#[derive(Clone)]
pub struct Flow {
    pub holders: Vec<Origin>,
    pub sources: Vec<Origin>,
    pub kind: FlowKind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FlowKind {
    /// A `ref` gets its target.
    Names,
    Stores,
}

/// A function as its callers see it: in terms of its formals, and of the variables around it.
#[derive(Default)]
pub struct Summary {
    pub result: Vec<Origin>,
    pub flows: Vec<Flow>,
}

impl Origins<'_> {
    /// The flows in `body`, that of `function`. Questions about its code must come after this.
    pub fn enter(&mut self, function: FunctionId, body: &Block) -> Vec<Flow> {
        for &formal in &self.program.functions[function].parameters {
            self.named.insert(formal, vec![Origin::Variable(formal)]);
            self.held.entry(formal).or_insert(vec![Origin::LentTo(formal)]);
        }
        let nodes: Vec<_> = Node::Block(body).descendants().collect();
        loop {
            let (mut flows, mut has_grown) = (Vec::new(), false);
            for &node in &nodes {
                for flow in self.flows_at(node) {
                    has_grown |= self.learn(function, &flow);
                    flows.push(flow);
                }
            }
            if !has_grown {
                return flows;
            }
        }
    }

    /// Whether `flow` gives a variable of `function` a new origin.
    fn learn(&mut self, function: FunctionId, flow: &Flow) -> bool {
        let table = if flow.kind == FlowKind::Names { &mut self.named } else { &mut self.held };
        let mut has_grown = false;
        for &holder in &flow.holders {
            let Origin::Variable(id) = holder else { continue };
            let is_own = self.program.variables[id].owner == Some(function);
            // A borrow of what a variable owns goes wherever that does.
            for &source in flow.sources.iter().filter(|&&source| is_own && source != holder) {
                let known = table.entry(id).or_default();
                if !known.contains(&source) {
                    known.push(source);
                    has_grown = true;
                }
            }
        }
        has_grown
    }

    fn flows_at(&mut self, node: Node) -> Vec<Flow> {
        match node {
            Node::Stmt(Stmt { kind, span }) => match kind {
                StmtKind::Declare { variable, value: Some(value) }
                | StmtKind::Initialize { variable, value }
                | StmtKind::Alias { variable, target: value } => {
                    self.bound(*variable, value, *span)
                }
                StmtKind::Loop(a_loop) => self.indices(&a_loop.iterands),
                _ => Vec::new(),
            },
            Node::Expr(Expr { kind, span, .. }) => match kind {
                ExprKind::Elemental(each) => self.indices(&each.iterands),
                ExprKind::Store { target, value } => self.stored(target, value, *span),
                ExprKind::Primitive { primitive: Primitive::ArrayCopy, arguments } => {
                    self.stored(&arguments[0], &arguments[1], *span)
                }
                ExprKind::Call { function, arguments, .. } => {
                    self.called(*function, arguments, *span)
                }
                _ => Vec::new(),
            },
            Node::Block(_) => Vec::new(),
        }
    }

    fn indices(&mut self, iterands: &[Iterand]) -> Vec<Flow> {
        let flows = |Iterand { source, index }: &Iterand| match source {
            Source::Elements(elements) => self.bound(*index, elements, elements.span),
            Source::Indices { .. } => Vec::new(),
        };
        iterands.iter().flat_map(flows).collect()
    }

    fn bound(&mut self, variable: VariableId, value: &Expr, span: Span) -> Vec<Flow> {
        let kept = |origin| match origin {
            Origin::Temporary(_) => Origin::KeptBy(variable),
            other => other,
        };
        let named = self.program.is_reference(variable).then(|| self.of_place(value));
        let both = [
            (FlowKind::Names, named.unwrap_or_default()),
            (FlowKind::Stores, self.of_borrows(value)),
        ];
        let flow = |(kind, sources): (FlowKind, Vec<Origin>)| {
            let sources = sources.into_iter().map(kept).collect();
            Flow { holders: vec![Origin::Variable(variable)], sources, kind, span }
        };
        both.into_iter().filter(|(_, sources)| !sources.is_empty()).map(flow).collect()
    }

    fn stored(&mut self, target: &Expr, value: &Expr, span: Span) -> Vec<Flow> {
        let sources = self.of_borrows(value);
        if sources.is_empty() {
            return Vec::new();
        }
        vec![Flow { holders: self.of_place(target), sources, kind: FlowKind::Stores, span }]
    }

    fn called(&mut self, callee: FunctionId, arguments: &[Expr], span: Span) -> Vec<Flow> {
        if !arguments.iter().any(|it| self.program.types.holds_borrow(it.ty)) {
            return Vec::new();
        }
        let summary = self.summary(callee);
        let in_caller = |flow: &Flow| {
            let [holders, sources] =
                [&flow.holders, &flow.sources].map(|it| self.in_caller(it, callee, arguments));
            Flow { holders, sources, kind: flow.kind, span }
        };
        summary.flows.iter().map(in_caller).collect()
    }

    pub fn summary(&mut self, id: FunctionId) -> Rc<Summary> {
        if let Some(known) = self.summaries.get(&id) {
            return known.clone();
        }
        // This is what a recursive call gets.
        self.summaries.insert(id, Rc::default());
        let function = &self.program.functions[id];
        let mut summary = match &function.body {
            Body::Chapel(body) if !function.is_trusted => self.inferred(id, body),
            _ => Summary::default(),
        };
        // A clause that says what is stored is believed.
        if function.lifetimes.iter().any(|it| matches!(it, Lifetime::Within { .. })) {
            summary.flows.clear();
        }
        for &lifetime in &function.lifetimes {
            match lifetime {
                Lifetime::Returns(formal) if self.program.returns_reference(id) => {
                    summary.result.push(self.as_holder(id, formal))
                }
                Lifetime::Returns(formal) => summary.result.push(Origin::LentTo(formal)),
                Lifetime::Within { shorter, longer } => {
                    let (holders, sources) =
                        (vec![self.as_holder(id, shorter)], vec![Origin::LentTo(longer)]);
                    summary.flows.push(Flow {
                        holders,
                        sources,
                        kind: FlowKind::Stores,
                        span: function.span,
                    });
                }
            }
        }
        self.summaries.entry(id).insert_entry(summary.into()).get().clone()
    }

    /// What the clause of `function` means by `name`: a class that is passed by value stands for its object.
    fn as_holder(&self, function: FunctionId, name: VariableId) -> Origin {
        let Variable { stored, owner, .. } = self.program.variables[name];
        match self.program.types.class(stored).is_some() && owner == Some(function) {
            true => Origin::LentTo(name),
            false => Origin::Variable(name),
        }
    }

    fn inferred(&mut self, id: FunctionId, body: &Block) -> Summary {
        let mut summary = Summary::default();
        for mut flow in self.enter(id, body) {
            // The function's own check reports what ends with it.
            flow.sources = self.visible(id, flow.sources);
            let is_known = summary
                .flows
                .iter()
                .any(|it| it.holders == flow.holders && it.sources == flow.sources);
            if !is_known
                && !flow.sources.is_empty()
                && flow.holders.iter().all(|&it| self.outlasts(id, it))
            {
                summary.flows.push(flow);
            }
        }
        let result: Vec<_> = results(body).flat_map(|it| self.of_returned(id, it)).collect();
        let function = &self.program.functions[id];
        // What an iterator owns lasts for the loop's iteration.
        let yields_own = function.is_iterator && result.iter().any(|&it| self.is_own(id, it));
        summary.result = self.visible(id, result);
        summary.result.extend(yields_own.then_some(Origin::Temporary(function.span)));
        summary
    }

    /// Those of `origins` that outlast a call of `function`, each once.
    fn visible(&self, function: FunctionId, origins: Vec<Origin>) -> Vec<Origin> {
        let mut visible = Vec::new();
        for origin in origins {
            if self.outlasts(function, origin) && !visible.contains(&origin) {
                visible.push(origin);
            }
        }
        visible
    }

    /// Whether `origin` is the caller's, or belongs to a scope around `function`.
    pub fn outlasts(&self, function: FunctionId, origin: Origin) -> bool {
        match origin {
            Origin::Variable(id) | Origin::KeptBy(id) => {
                let variable = &self.program.variables[id];
                let is_formal = self.program.functions[function].parameters.contains(&id);
                variable.owner != Some(function) || is_formal && !variable.holds.owns()
            }
            Origin::LentTo(_) => true,
            Origin::Temporary(_) => false,
        }
    }

    /// Whether `function` ends the life of `origin`. It does not that of a part which it hands on.
    pub fn is_own(&self, function: FunctionId, origin: Origin) -> bool {
        let is_handed_on =
            matches!(origin, Origin::Variable(id) if !self.program.variables[id].holds.owns());
        !is_handed_on && !self.outlasts(function, origin)
    }
}

/// What `body` returns or yields.
pub fn results(body: &Block) -> impl Iterator<Item = &Expr> {
    Node::Block(body).descendants().filter_map(|node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Return(result), .. }) => result.as_ref(),
        Node::Stmt(Stmt { kind: StmtKind::Yield(element), .. }) => Some(element),
        _ => None,
    })
}
