//! Whether one procedure applies to a call, and how each actual would reach its formal.

use belfry_syntax::ast::{self, Intent};
use belfry_typed::{ArrayType, Constant, Expr, Holds, Management, Type, TypeId, VariableId};

use super::positions::assign_actuals;
use super::proc::{Formal, FormalType};
use super::unresolved::Mismatch;
use super::{Call, Callee, ProcId};
use crate::error::{Result, error, unsupported};
use crate::names::{Binding, ScopeId, Visible};
use crate::operand::{Operand, Shape, Static, TypeExpr};
use crate::resolver::Resolver;
use crate::types::{Class, DomainPattern, Generic, has_named_query};
use crate::value::Conversion;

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

/// How one actual reaches its formal.
#[derive(Clone, Copy)]
pub struct Mapping {
    /// The element type, if the actual is promoted.
    pub from: TypeId,
    pub to: TypeId,
    pub conversion: Conversion,
    pub promoted: bool,
    pub openness: Openness,
    pub to_param: bool,
}

/// How much a formal's type leaves open, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Openness {
    Concrete,
    /// Generic, with some part given: `[] int`, `R(int, ?)`, `int(?w)`.
    Partial,
    Family,
    Anything,
}

/// What a formal accepts.
#[derive(Clone, Copy)]
enum Accepted<'a> {
    Anything,
    Type(TypeId),
    Pattern(&'a ast::Expr),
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
    /// For each argument, its value if it is a `type` or a `param`.
    pub fn statics(&self) -> Vec<Option<Static>> {
        self.arguments.iter().flatten().map(Argument::as_static).collect()
    }

    /// The same, formal by formal.
    pub fn statics_by_formal(&self) -> Vec<Vec<Option<Static>>> {
        self.arguments.iter().map(|all| all.iter().map(Argument::as_static).collect()).collect()
    }

    fn is_exact(&self) -> bool {
        self.mappings
            .iter()
            .all(|mapping| mapping.from == mapping.to && mapping.openness < Openness::Anything)
    }

    /// Which actuals are promoted, if any is.
    pub fn promoted(&self) -> Option<Vec<bool>> {
        let promoted = || self.mappings.iter().map(|mapping| mapping.promoted);
        promoted().any(|is_promoted| is_promoted).then(|| promoted().collect())
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn match_call(
        &mut self,
        Visible { proc, depth }: Visible,
        call: &Call,
    ) -> Result<Verdict> {
        let (decl, formals) = (self.procs[proc].decl, self.procs[proc].formals.clone());
        if decl.formals.is_some() != call.has_parentheses {
            return Ok(Err(Mismatch::Parentheses));
        }
        let assigned = match assign_actuals(&formals, call) {
            Ok(assigned) => assigned,
            Err(mismatch) => return Ok(Err(mismatch)),
        };
        let scope = self.new_scope(self.procs[proc].scope);
        let mut found = Match { proc, depth, scope, arguments: Vec::new(), mappings: Vec::new() };
        let mut mappings = vec![None; call.actuals.len()];
        self.in_scope(scope, |this| {
            if let Callee::Initializer(ty) = call.callee {
                this.bind(
                    ast::Ident { name: "this".into(), span: call.span },
                    Binding::Known(ty.into()),
                );
            }
            for (position, (formal, actuals)) in formals.iter().zip(assigned).enumerate() {
                match this.match_formal(formal, &actuals, call, &mut mappings)? {
                    Some(arguments) => found.arguments.push(arguments),
                    None => {
                        let actual = actuals.into_iter().find(|&actual| mappings[actual].is_none());
                        return Ok(Err(actual.map_or(Mismatch::Count, |actual| {
                            Mismatch::Argument { formal: position, actual }
                        })));
                    }
                }
            }
            found.mappings = mappings.into_iter().flatten().collect();
            let is_excluded = matches!(call.callee, Callee::ExactOperator)
                && (this.in_library(decl.name.span) || !found.is_exact());
            let applies = !is_excluded
                && decl.where_clause.as_ref().map_or(Ok(true), |clause| this.param_bool(clause))?;
            Ok(if applies { Ok(found) } else { Err(Mismatch::Where) })
        })
    }

    fn match_formal(
        &mut self,
        formal: &Formal<'a>,
        actuals: &[usize],
        call: &Call,
        mappings: &mut [Option<Mapping>],
    ) -> Result<Option<Vec<Argument>>> {
        let accepted = self.accepted_by(formal, !actuals.is_empty())?;
        let mut arguments = Vec::new();
        for &index in actuals {
            let operand = &call.actuals[index].operand;
            let Some(mapping) = self.map_actual(formal, accepted, operand, call)? else {
                return Ok(None);
            };
            mappings[index] = Some(mapping);
            arguments.push(self.argument(
                formal,
                operand,
                mapping.to,
                ArgumentSource::Actual(index),
            )?);
            if formal.variadic.is_none() && !self.in_library(formal.name.span) {
                self.add_domains(operand, &mut arguments);
            }
        }
        if let (true, Some(default)) = (actuals.is_empty(), formal.default) {
            let operand = self.operand(default)?;
            let Some(mapping) = self
                .map_actual(formal, accepted, &operand, call)?
                .filter(|mapping| !mapping.promoted)
            else {
                return error(
                    default.span,
                    format!("the default value does not suit the formal '{}'", formal.name.name),
                );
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

    /// An array type is passed with its domain, and that of any element that is an array.
    fn add_domains(&mut self, actual: &Operand, arguments: &mut Vec<Argument>) {
        let Operand::Type(ty) = actual else { return };
        for shape in
            std::iter::successors(ty.shape.as_deref(), |shape| shape.element.shape.as_deref())
        {
            let variable =
                self.new_variable("", shape.domain.ty, Holds::Reference, shape.domain.span);
            arguments.push(Argument::Value {
                variable,
                source: ArgumentSource::Default(shape.domain.clone()),
            });
        }
    }

    /// The inverse of [`Self::add_domains`].
    fn with_domains(&self, ty: TypeId, domains: &[Operand]) -> TypeExpr {
        let shape = domains.split_first().zip(self.types().array(ty)).and_then(
            |((domain, inner), array)| {
                let element = self.with_domains(array.element, inner);
                Some(Box::new(Shape { domain: domain.as_value()?.clone(), element }))
            },
        );
        TypeExpr { ty, shape }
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
            self.scopes[self.scope].receiver = self.decl_of(operand.ty());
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

    fn accepted_by(&mut self, formal: &Formal<'a>, has_actual: bool) -> Result<Accepted<'a>> {
        let span = formal.name.span;
        let ty = match formal.ty {
            FormalType::Enclosing(record) => {
                let record = self.open_record_type(record, span)?;
                let ty = self.named_type(record);
                self.receiver_type(ty, formal)
            }
            FormalType::Receiver(ty) if !has_named_query(ty) => {
                let ty = self.open_type(ty)?;
                self.receiver_type(ty, formal)
            }
            FormalType::Receiver(ty) | FormalType::Written(ty) if has_named_query(ty) => {
                return Ok(Accepted::Pattern(ty));
            }
            FormalType::Receiver(ty) | FormalType::Written(ty) => self.type_expr(ty)?.ty,
            FormalType::Omitted if let Some(ast::Pattern::Tuple(parts, _)) = formal.pattern => {
                let any = self.generic(Generic::Any);
                self.intern(Type::Tuple(vec![any; parts.len()]))
            }
            // A default value fixes the type of a formal that has none.
            FormalType::Omitted => {
                match formal.default.filter(|_| has_actual && formal.intent != Intent::Type) {
                    Some(default) => self.operand(default)?.ty(),
                    None => return Ok(Accepted::Anything),
                }
            }
        };
        let is_array = matches!(self.types()[ty], Type::Array(_) | Type::Lazy(_));
        Ok(Accepted::Type(if is_array { self.generic(Generic::Array) } else { ty }))
    }

    /// A class's method borrows `this`, and its type methods serve however it is managed.
    fn receiver_type(&mut self, declared: TypeId, this: &Formal) -> TypeId {
        match self.class(declared).filter(|class| class.management.is_none()) {
            Some(class) if this.is_never_read => self.class_type(Class { nilable: None, ..class }),
            Some(class) => {
                self.class_type(Class { management: Some(Management::Borrowed), ..class })
            }
            None => declared,
        }
    }

    fn map_actual(
        &mut self,
        formal: &Formal<'a>,
        accepted: Accepted<'a>,
        actual: &Operand,
        call: &Call,
    ) -> Result<Option<Mapping>> {
        let to_param = formal.intent == Intent::Param;
        let openness = self.openness(accepted);
        let mapping = |from, (to, conversion), promoted| Mapping {
            from,
            to,
            conversion,
            promoted,
            openness,
            to_param,
        };
        let value = match (actual, formal.intent) {
            (Operand::Type(ty), Intent::Type) => {
                let found = match accepted {
                    _ if self.accepts(accepted, ty.ty)? => Some((ty.ty, Conversion::Identity)),

                    Accepted::Type(set) if self.is_subtype(ty.ty, set) => {
                        Some((self.as_ancestor(ty.ty, set), Conversion::Widening))
                    }
                    _ => None,
                };
                return Ok(found.map(|found| mapping(ty.ty, found, false)));
            }
            (Operand::Value(value), Intent::Out) if self.lacks_type(value) => {
                return match accepted {
                    Accepted::Type(ty) if !self.is_generic(ty) => {
                        Ok(Some(mapping(ty, (ty, Conversion::Identity), false)))
                    }
                    _ => unsupported(
                        value.span,
                        "passing a variable that has no type to an 'out' formal that has none",
                    ),
                };
            }
            (Operand::Value(value), intent)
                if intent != Intent::Type && value.ty != TypeId::VOID =>
            {
                value
            }
            _ => return Ok(None),
        };
        let is_lazy = self.types().is_lazy(value.ty);
        // The library's operators on whole arrays must not cost a promoted expression its laziness.
        if to_param && value.as_constant().is_none()
            || is_lazy && call.is_operator() && self.in_library(formal.name.span)
        {
            return Ok(None);
        }
        let receiver = self.element_type(value.ty).unwrap_or(value.ty);
        let converts = match formal.is_this() {
            true => self.class(receiver).is_some(),
            false => !formal.intent.changes_actual(),
        };
        let stored = match (self.types()[value.ty].clone(), accepted) {
            (Type::Lazy(array), Accepted::Anything)
                if array.rank > 1 && formal.intent != Intent::In =>
            {
                Some(self.intern(Type::Array(ArrayType { was_lazy: true, ..array })))
            }
            (Type::Lazy(_), _) => Some(self.stored_type(value.ty)),
            _ => None,
        };
        let stored = stored.map(|ty| self.stand_in(ty, value.span));
        if let Some(found) = self.reach(accepted, stored.as_ref().unwrap_or(value), converts)? {
            return Ok(Some(mapping(value.ty, found, false)));
        }
        if formal.intent == Intent::Out && self.element_type(value.ty).is_none() {
            return unsupported(
                value.span,
                "an 'out' argument whose type differs from its formal's",
            );
        }
        let Some(element) =
            self.element_type(value.ty).filter(|_| !call.is_operator() && !to_param)
        else {
            return Ok(None);
        };
        let element = self.stand_in(element, value.span);
        Ok(self.reach(accepted, &element, converts)?.map(|found| mapping(element.ty, found, true)))
    }

    /// The type that `value` would have as the formal, and the conversion to it.
    fn reach(
        &mut self,
        accepted: Accepted<'a>,
        value: &Expr,
        converts: bool,
    ) -> Result<Option<(TypeId, Conversion)>> {
        if self.accepts(accepted, value.ty)? {
            return Ok(Some((value.ty, Conversion::Identity)));
        }
        let targets = match (accepted, &self.types()[value.ty]) {
            _ if !converts => vec![],
            (Accepted::Type(ty), _) if !self.is_generic(ty) => vec![ty],
            (_, &Type::Class(class)) => self.class_conversions(class),
            (_, Type::Bool) => vec![TypeId::INT],
            (_, Type::Int(_)) => vec![TypeId::REAL],
            _ => vec![],
        };
        for target in targets {
            if self.accepts(accepted, target)?
                && let Some(conversion) = self.conversion(value, target)?
            {
                return Ok(Some((target, conversion)));
            }
        }
        Ok(None)
    }

    fn accepts(&mut self, accepted: Accepted<'a>, ty: TypeId) -> Result<bool> {
        match accepted {
            Accepted::Anything => Ok(true),
            Accepted::Type(set) => Ok(self.is_instance(ty, set)),
            Accepted::Pattern(pattern) => self.matches_pattern(pattern, ty),
        }
    }

    fn openness(&self, accepted: Accepted) -> Openness {
        match accepted {
            Accepted::Anything
            | Accepted::Pattern(ast::Expr { kind: ast::ExprKind::Query(_), .. }) => {
                Openness::Anything
            }
            Accepted::Pattern(ast::Expr {
                kind: ast::ExprKind::ArrayType { element, .. }, ..
            }) if element
                .as_ref()
                .is_none_or(|element| matches!(element.kind, ast::ExprKind::Query(_))) =>
            {
                Openness::Family
            }
            Accepted::Pattern(_) => Openness::Partial,
            Accepted::Type(ty) => match self.as_generic(ty) {
                Some(Generic::Any) => Openness::Anything,
                Some(Generic::Record(_, known)) if known.iter().all(Option::is_none) => {
                    Openness::Family
                }
                Some(Generic::Record(..) | Generic::AnyWidth(_)) => Openness::Partial,
                Some(&Generic::Class(class)) if self.decl_of(class.object).is_some() => {
                    Openness::Partial
                }
                Some(_) => Openness::Family,
                None if self.is_generic(ty) => Openness::Partial,
                None => Openness::Concrete,
            },
        }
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
            _ => Argument::Value {
                variable: self.new_variable(
                    formal.name.name,
                    ty,
                    Holds::Reference,
                    formal.name.span,
                ),
                source,
            },
        })
    }
}
