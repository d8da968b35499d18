//! A reference or a borrow may not outlive the variable that it depends on.
//!
//! ```chapel
//! proc fresh(): borrowed C { var made = new C(); return made.borrow(); }    // refused
//! var kept: borrowed C?; { var brief = new C(); kept = brief.borrow(); }    // refused
//! ```
//!
//! What a procedure does with the borrows that it is passed is checked at each call, so it needs
//! no `lifetime` clause. If it has one, both it and its callers must keep to that.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{
    Block, Expr, ExprKind, FunctionId, Lifetime, Node, StmtKind, Variable, VariableId,
};
use rustc_hash::FxHashMap;

use crate::flows::{Flow, FlowKind, results};
use crate::origins::{Origin, Origins};

pub fn check(
    origins: &mut Origins,
    function: FunctionId,
    body: &Block,
    flows: &[Flow],
) -> Vec<Diagnostic> {
    let formals = &origins.program.functions[function].parameters;
    let mut depths: FxHashMap<_, _> = formals.iter().map(|&formal| (formal, 1)).collect();
    note_depths(Node::Block(body), 0, &mut depths);
    let mut check = Check { origins, function, depths };

    let mut mistakes: Vec<_> =
        flows.iter().filter_map(|it| check.flow(it).or(check.against_clause(it))).collect();
    if !check.origins.program.functions[function].is_iterator {
        mistakes.extend(results(body).filter_map(|result| check.result(result)));
    }
    mistakes.extend(Node::Block(body).descendants().filter_map(|node| check.element(node)));
    mistakes
}

struct Check<'o, 'p> {
    origins: &'o mut Origins<'p>,
    function: FunctionId,
    /// How many blocks are around each local.
    depths: FxHashMap<VariableId, usize>,
}

impl Check<'_, '_> {
    /// The deeper, the sooner it ends.
    fn depth(&self, origin: Origin) -> usize {
        match origin {
            _ if self.origins.outlasts(self.function, origin) => 0,
            Origin::Variable(id) | Origin::KeptBy(id)
                if let Some(&depth) = self.depths.get(&id) =>
            {
                depth
            }
            _ => usize::MAX,
        }
    }

    fn briefest(&self, origins: &[Origin]) -> Option<Origin> {
        let own = origins.iter().copied().filter(|&it| self.origins.is_own(self.function, it));
        own.max_by_key(|&it| self.depth(it))
    }

    fn flow(&self, flow: &Flow) -> Option<Diagnostic> {
        let brief = self.briefest(&flow.sources)?;
        let holder = flow.holders.iter().copied().max_by_key(|&it| self.depth(it))?;
        let what = match (flow.kind, self.name(holder)) {
            (FlowKind::Names, Some(name)) => format!("the reference {name}"),
            (_, Some(name)) => format!("the borrow in {name}"),
            (_, None) => "the borrow that is stored".into(),
        };
        (self.depth(holder) < self.depth(brief)).then(|| self.outlives(flow.span, &what, brief))
    }

    fn result(&mut self, result: &Expr) -> Option<Diagnostic> {
        let sources = self.origins.of_returned(self.function, result);
        let is_reference = self.origins.program.returns_reference(self.function);
        let what =
            format!("the {} that is returned", if is_reference { "reference" } else { "borrow" });
        if let Some(brief) = self.briefest(&sources) {
            return Some(self.outlives(result.span, &what, brief));
        }
        let promised = self.clause().iter().find_map(|it| match *it {
            Lifetime::Returns(variable) => Some(variable),
            Lifetime::Within { .. } => None,
        })?;
        let other = sources.into_iter().find(|&it| !self.is_promised(promised, it))?;
        Some(self.breaks_clause(result.span, &what, other))
    }

    /// The temporaries of a loop expression end with each element.
    fn element(&mut self, node: Node) -> Option<Diagnostic> {
        let Node::Expr(Expr { kind: ExprKind::Elemental(each), .. }) = node else { return None };
        let sources = self.origins.of_borrows(&each.value);
        let is_inside = |span: Span| each.value.span.to(span) == each.value.span;
        let brief = sources
            .into_iter()
            .find(|&it| matches!(it, Origin::Temporary(span) if is_inside(span)))?;
        Some(self.outlives(each.value.span, "the borrow in each element", brief))
    }

    fn against_clause(&self, flow: &Flow) -> Option<Diagnostic> {
        let is_ordered = self.clause().iter().any(|it| matches!(it, Lifetime::Within { .. }));
        let [holder] = flow.holders[..] else { return None };
        let formal = self.formal(holder).filter(|_| is_ordered)?;
        let other = flow.sources.iter().find(|&&it| !self.is_promised(formal, it))?;
        Some(self.breaks_clause(
            flow.span,
            &format!("the borrow in {}", self.name(holder)?),
            *other,
        ))
    }

    fn clause(&self) -> &[Lifetime] {
        &self.origins.program.functions[self.function].lifetimes
    }

    /// The formal by which `origin` comes from the caller.
    fn formal(&self, origin: Origin) -> Option<VariableId> {
        let (Origin::Variable(id) | Origin::LentTo(id)) = origin else { return None };
        let is_formal = self.origins.program.functions[self.function].parameters.contains(&id);
        (is_formal && self.origins.outlasts(self.function, origin)).then_some(id)
    }

    /// Whether `origin` is no formal, or one that the clause says lasts as long as `variable`.
    fn is_promised(&self, variable: VariableId, origin: Origin) -> bool {
        let Some(formal) = self.formal(origin) else { return true };
        let (mut lasting, mut next) = (vec![variable], 0);
        while let Some(&known) = lasting.get(next) {
            next += 1;
            for lifetime in self.clause() {
                if let Lifetime::Within { shorter, longer } = *lifetime
                    && shorter == known
                    && !lasting.contains(&longer)
                {
                    lasting.push(longer);
                }
            }
        }
        lasting.contains(&formal) || self.clause().contains(&Lifetime::Returns(formal))
    }

    fn name(&self, origin: Origin) -> Option<String> {
        let (Origin::Variable(id) | Origin::LentTo(id)) = origin else { return None };
        let name = self.origins.program.variables[id].name;
        (!name.is_empty()).then(|| format!("'{name}'"))
    }

    fn outlives(&self, span: Span, what: &str, brief: Origin) -> Diagnostic {
        let owner = self.name(brief).unwrap_or("a temporary value".into());
        let (at, how) = match brief {
            Origin::Temporary(at) => (at, "is made here, and ends with the statement"),
            Origin::Variable(id) | Origin::KeptBy(id) | Origin::LentTo(id) => {
                let Variable { span, .. } = self.origins.program.variables[id];
                (
                    span,
                    if self.name(brief).is_some() {
                        "is declared here, and ends with its block"
                    } else {
                        "is made here, and ends with its block"
                    },
                )
            }
        };
        Diagnostic::error(span, format!("{what} would outlive {owner}"))
            .with_note(at, format!("{owner} {how}"))
    }

    fn breaks_clause(&self, span: Span, what: &str, formal: Origin) -> Diagnostic {
        let name = self.name(formal).unwrap_or("a formal".into());
        let function = &self.origins.program.functions[self.function];
        Diagnostic::error(span, format!("{what} may outlive {name}")).with_note(
            function.span,
            format!("the 'lifetime' clause does not say that {name} lasts as long"),
        )
    }
}

fn note_depths(node: Node, depth: usize, depths: &mut FxHashMap<VariableId, usize>) {
    // An index ends with its iteration.
    let is_loop = matches!(node, Node::Stmt(stmt) if matches!(stmt.kind, StmtKind::Loop(_)));
    let own = depth + usize::from(is_loop);
    depths.extend(node.declared_variables().into_iter().map(|variable| (variable, own)));
    let depth = depth + usize::from(matches!(node, Node::Block(_)));
    node.children().into_iter().for_each(|child| note_depths(child, depth, depths));
}
