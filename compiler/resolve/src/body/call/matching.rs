//! Whether one procedure applies to a call, formal by formal.

use belfry_syntax::ast::{self, Intent};
use belfry_typed::{Constant, Expr, FunctionId, TypeId, Types, VariableId};

use super::mapping::{Accepted, Mapping, Openness};
use super::positions::assign_actuals;
use super::unresolved::Mismatch;
use super::{Call, Callee};
use crate::body::BodyResolver;
use crate::body::types::DomainPattern;
use crate::declarations::{Binding, Formal, FormalType, Proc, ProcId, ScopeId, Visible};
use crate::error::Result;
use crate::instances::Made;
use crate::operand::{Operand, Static};

pub type Verdict = std::result::Result<Match, Mismatch>;

pub struct Match {
    pub proc: ProcId,
    pub depth: u32,
    /// Binds the formals and their queries. The body's scope goes inside it.
    pub scope: ScopeId,
    /// For each formal: one argument, or several if it is variadic.
    pub arguments: Vec<Vec<Argument>>,
    /// For each actual.
    pub mappings: Vec<Mapping>,
    /// The positions of the `out` formals that initialise their actuals, rather than assign to them.
    pub initializes: Vec<usize>,
}

pub enum Argument {
    Static(Static),
    /// `variable` stands for it in later formals' types and defaults, and in the `where` clause.
    Value {
        variable: VariableId,
        source: ArgumentSource,
    },
}

pub enum ArgumentSource {
    Actual(usize),
    Default(Expr),
}

impl Argument {
    fn as_static(&self) -> Option<Static> {
        match self {
            Argument::Static(known) => Some(*known),
            Argument::Value { .. } => None,
        }
    }

    /// The position of the actual that gives its value.
    pub fn actual(&self) -> Option<usize> {
        match self {
            Argument::Value { source: ArgumentSource::Actual(position), .. } => Some(*position),
            _ => None,
        }
    }
}

impl Match {
    pub fn made(&self, function: FunctionId) -> Made {
        let statics = self.arguments.iter().flatten().map(Argument::as_static).collect();
        Made { function, proc: self.proc, statics, omitted: Vec::new() }
    }

    /// For each argument of each formal, its value if it is a `type` or a `param`.
    pub fn statics_by_formal(&self) -> Vec<Vec<Option<Static>>> {
        self.arguments.iter().map(|all| all.iter().map(Argument::as_static).collect()).collect()
    }

    /// A class may convert to another, since the built-in operators take only the root class.
    fn is_exact(&self, types: &Types) -> bool {
        self.mappings.iter().all(|&Mapping { from, to, openness, .. }| {
            let is_of_classes = types.class(from).and(types.class(to)).is_some();
            (from == to || is_of_classes) && openness < Openness::Anything
        })
    }

    /// Which actuals are promoted, if any is.
    pub fn promoted(&self) -> Option<Vec<bool>> {
        let promoted = || self.mappings.iter().map(|mapping| mapping.promoted);
        promoted().any(|is_promoted| is_promoted).then(|| promoted().collect())
    }
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn match_call(
        &mut self,
        Visible { proc, depth }: Visible,
        call: &Call,
    ) -> Result<Verdict> {
        let (decl, formals) = (self.decls.procs[proc].decl, self.decls.procs[proc].formals.clone());
        if decl.formals.is_some() != call.has_parentheses {
            return Ok(Err(Mismatch::Parentheses));
        }
        let assigned = match assign_actuals(&formals, call) {
            Ok(assigned) => assigned,
            Err(mismatch) => return Ok(Err(mismatch)),
        };
        let scope = self.decls.new_scope(self.decls.procs[proc].scope);
        let mut found = Match {
            proc,
            depth,
            scope,
            arguments: Vec::new(),
            mappings: Vec::new(),
            initializes: Vec::new(),
        };
        let mut mappings = vec![None; call.actuals.len()];
        // The library makes a value of a type that it is given only to read one, which may throw.
        let takes_domains = !self.in_library(decl.name.span) || decl.throws;
        self.in_scope(scope, |this| {
            if let Callee::Initializer(ty) = call.callee {
                this.bind(ast::Ident::this(call.span), Binding::Known(ty.into()));
            }
            for (position, (formal, actuals)) in formals.iter().zip(assigned).enumerate() {
                if let [actual] = actuals[..]
                    && this.initializes(proc, formal, &call.actuals[actual].operand)
                {
                    found.initializes.push(position);
                }
                match this.match_formal(formal, &actuals, call, takes_domains, &mut mappings)? {
                    Some(arguments) => found.arguments.push(arguments),
                    None => {
                        if actuals.is_empty() && formal.default.is_some() {
                            return Ok(Err(Mismatch::Default(formal.name.name)));
                        }
                        let actual = actuals.into_iter().find(|&actual| mappings[actual].is_none());
                        return Ok(Err(actual.map_or(Mismatch::Count, |actual| {
                            Mismatch::Argument { formal: position, actual }
                        })));
                    }
                }
            }
            found.mappings = mappings.into_iter().flatten().collect();
            let is_excluded = matches!(call.callee, Callee::ExactOperator)
                && (!this.decls.may_replace_built_in(proc) || !found.is_exact(&this.types()));
            let applies = !is_excluded
                && decl.where_clause.as_ref().map_or(Ok(true), |clause| this.param_bool(clause))?;
            Ok(if applies { Ok(found) } else { Err(Mismatch::Where) })
        })
    }

    /// Whether `formal` would give `actual` its first value. One with a default keeps that if there may be an
    /// error, and an array its domain. An override must take what its method does.
    fn initializes(&self, proc: ProcId, formal: &Formal, actual: &Operand) -> bool {
        let Proc { decl, receiver_name, .. } = self.decls.procs[proc];
        let is_array =
            matches!(formal.ty, FormalType::Written(ty) if DomainPattern::of(ty).is_some());
        let needs_no_default = |it: &Expr| {
            self.is_undetermined(it) || !is_array && !decl.throws && !self.types().is_array(it.ty)
        };
        formal.intent == Intent::Out
            && actual.as_value().is_some_and(|it| self.is_waiting(it) && needs_no_default(it))
            && decl.kind == ast::ProcKind::Proc
            && matches!(decl.linkage, ast::Linkage::Chapel)
            && !(receiver_name.is_some() && self.decls.overrides.contains_key(&decl.name.name))
    }

    fn match_formal(
        &mut self,
        formal: &Formal<'a>,
        actuals: &[usize],
        call: &Call,
        takes_domains: bool,
        mappings: &mut [Option<Mapping>],
    ) -> Result<Option<Vec<Argument>>> {
        let accepted = self.accepted_by(formal, !actuals.is_empty())?;
        let mut arguments = Vec::new();
        for &index in actuals {
            let operand = &call.actuals[index].operand;
            let Some(mut mapping) = self.map_actual(formal, accepted, operand, call)? else {
                return Ok(None);
            };
            // `?t` names one type for all of them.
            let is_queried = matches!(
                accepted,
                Accepted::Pattern(ast::Expr { kind: ast::ExprKind::Query(_), .. })
            );
            let holds_query = matches!(accepted, Accepted::Pattern(pattern) if DomainPattern::of(pattern).is_none());
            if holds_query
                && formal.intent != Intent::Type
                && mappings[actuals[0]].is_some_and(|first| first.to != mapping.to)
            {
                return Ok(None);
            }
            if is_queried && formal.variadic.is_some() {
                mapping.openness = Openness::Family;
            }
            mappings[index] = Some(mapping);
            self.bind_interface_formal(formal, accepted, mapping.to);
            let source = ArgumentSource::Actual(index);
            arguments.push(self.argument(formal, operand, mapping.to, source)?);
            if formal.variadic.is_none() && takes_domains {
                self.add_domains(operand, &mut arguments);
            }
        }
        if actuals.is_empty()
            && let Some(default) = formal.default
        {
            let mut operand = self.operand(default)?;
            let mut mapping = self.map_actual(formal, accepted, &operand, call)?;
            // A default initialises its formal, so an `init=` may serve.
            if let (None, Accepted::Type(ty), Some(value)) = (mapping, accepted, operand.as_value())
                && let Ok(Some(made)) = self.attempt(|this| this.copy_initialize(ty, value.clone()))
            {
                operand = made.into();
                mapping = self.map_actual(formal, accepted, &operand, call)?;
            }
            let Some(mapping) = mapping.filter(|mapping| !mapping.promoted) else {
                return Ok(None);
            };
            let source = ArgumentSource::Default(
                operand.as_value().cloned().unwrap_or(Expr::void(default.span)),
            );
            arguments.push(self.argument(formal, &operand, mapping.to, source)?);
        }
        if let Some(count) = formal.variadic.and_then(|variadic| variadic.count.as_ref())
            && !self.matches_int(count, actuals.len())?
        {
            return Ok(None);
        }
        let bound = arguments.iter().map(|argument| match argument {
            Argument::Static(known) => known.at(formal.name.span),
            Argument::Value { variable, .. } => self.variable(*variable, formal.name.span).into(),
        });
        self.bind_formal(formal, bound.collect());
        Ok(Some(arguments))
    }

    /// In an interface's own procedure, the first `Self` settles what the others mean.
    fn bind_interface_formal(&mut self, formal: &Formal, accepted: Accepted, ty: TypeId) {
        if let (FormalType::Written(written) | FormalType::Receiver(written), Accepted::Type(set)) =
            (formal.ty, accepted)
            && let Some(id) = self.as_interface(set)
            && let Some(&name) =
                self.decls.interfaces[id].formals.iter().find(|it| written.is_name(&it.name))
        {
            self.bind(name, Binding::Known(ty.into()));
        }
    }

    /// Binds a formal's name, and any query of its domain, in the current scope.
    pub(super) fn bind_formal(&mut self, formal: &Formal<'a>, mut operands: Vec<Operand>) {
        if formal.variadic.is_some() {
            return self.bind(formal.name, Binding::Pack(operands));
        }
        let operand = match operands.remove(0) {
            Operand::Type(ty) => Operand::Type(self.with_domains(ty.ty, &operands)),
            value => value,
        };
        if formal.is_this() {
            self.decls.scopes[self.scope].receiver = self.types().decl_of(operand.ty());
        }
        let Some(variable) = operand.as_value().and_then(Expr::as_variable) else {
            return self.bind(formal.name, Binding::Known(operand));
        };
        if let FormalType::Written(ty) = formal.ty
            && let Some(DomainPattern::Query(name)) = DomainPattern::of(ty)
        {
            self.bind(name, Binding::DomainOf(variable));
        }
        self.bind(formal.name, Binding::Variable(variable));
    }

    fn argument(
        &mut self,
        formal: &Formal,
        operand: &Operand,
        ty: TypeId,
        source: ArgumentSource,
    ) -> Result<Argument> {
        Ok(match (formal.intent, operand) {
            (Intent::Param, Operand::Value(value)) => {
                let constant =
                    self.coerce(value.clone(), ty)?.as_constant().unwrap_or(Constant::None);
                Argument::Static(Static::Param(constant, ty))
            }
            (_, Operand::Type(_)) => Argument::Static(Static::Type(ty)),
            _ => {
                let ast::Ident { name, span } = formal.name;
                Argument::Value { variable: self.new_reference(name, ty, span), source }
            }
        })
    }
}
