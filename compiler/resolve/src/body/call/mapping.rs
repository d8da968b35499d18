//! What one formal accepts, and how an actual would reach it: as it is, converted, or promoted.

use belfry_syntax::ast::{self, Intent};
use belfry_typed::{Expr, ExprKind, Management, Type, TypeId};

use super::Call;
use crate::body::BodyResolver;
use crate::body::types::has_named_query;
use crate::body::value::Conversion;
use crate::declarations::{Formal, FormalType, ProcId, Visible};
use crate::error::Result;
use crate::instances::{Class, Generic};
use crate::lang_items::{Item, Member};
use crate::operand::{Actual, Operand, TypeExpr};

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
pub(super) enum Accepted<'a> {
    Anything,
    Type(TypeId),
    Pattern(&'a ast::Expr),
}

impl<'a> BodyResolver<'_, 'a> {
    pub(super) fn accepted_by(
        &mut self,
        formal: &Formal<'a>,
        has_actual: bool,
    ) -> Result<Accepted<'a>> {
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
        let is_array = self.types().array_like(ty).is_some();
        Ok(Accepted::Type(if is_array { self.generic(Generic::Array) } else { ty }))
    }

    /// A call of `proc` with stand-ins, unless it is generic.
    pub fn sample_of(&mut self, proc: ProcId) -> Result<Option<Call>> {
        let (decl, mut actuals) = (self.decls.procs[proc].decl, Vec::new());
        for formal in self.decls.procs[proc].formals.clone().iter() {
            // Its type may name an earlier formal.
            match self.attempt(|this| this.accepted_by(formal, true)) {
                Ok(Accepted::Type(ty))
                    if !self.types().is_generic(ty) && !formal.intent.is_static() =>
                {
                    actuals.push(Actual::positional(self.stand_in(ty, decl.name.span)));
                }
                _ => return Ok(None),
            }
        }
        let call =
            Call::among(vec![Visible { proc, depth: 0 }], decl.name.name, actuals, decl.name.span);
        Ok(Some(Call { has_parentheses: decl.formals.is_some(), ..call }))
    }

    /// A class's method borrows `this`, and its type methods serve however it is managed.
    fn receiver_type(&mut self, declared: TypeId, this: &Formal) -> TypeId {
        match self.types().open_class(declared).filter(|class| class.management.is_none()) {
            Some(class) if this.is_never_read => self.class_type(Class { nilable: None, ..class }),
            Some(class) => {
                self.class_type(Class { management: Some(Management::Borrowed), ..class })
            }
            None => declared,
        }
    }

    /// How `actual` would reach `formal`, if it can.
    pub(super) fn map_actual(
        &mut self,
        formal: &Formal<'a>,
        accepted: Accepted<'a>,
        actual: &Operand,
        call: &Call,
    ) -> Result<Option<Mapping>> {
        let (openness, to_param) = (self.openness(accepted), formal.intent == Intent::Param);
        let mapping = |from, (to, conversion)| Mapping {
            from,
            to,
            conversion,
            promoted: false,
            openness,
            to_param,
        };
        let value = match (actual, formal.intent) {
            (Operand::Type(TypeExpr { ty, .. }), Intent::Type) => {
                return Ok(self.reach_as_type(accepted, *ty)?.map(|found| mapping(*ty, found)));
            }
            (Operand::Type(_), _) | (_, Intent::Type) => return Ok(None),
            (Operand::Value(value), _) => value,
        };
        if value.ty == TypeId::ERROR {
            let ty = self.type_for_error(formal, accepted);
            return Ok(ty.map(|ty| mapping(ty, (ty, Conversion::Identity))));
        }
        if formal.intent == Intent::Out && self.is_undetermined(value) {
            let ty = self.type_given_by_out(accepted);
            return Ok(Some(mapping(ty, (ty, Conversion::Identity))));
        }
        // The library's operators on whole arrays must not cost a promoted expression its laziness.
        let must_stay_lazy = self.types().is_lazy(value.ty)
            && call.is_operator()
            && self.in_library(formal.name.span);
        if value.ty == TypeId::VOID || to_param && value.as_constant().is_none() || must_stay_lazy {
            return Ok(None);
        }
        let accepted = self.however_distributed(formal, accepted, value.ty);
        let element = self.element_type(value.ty);
        let converts = match formal.is_this() {
            true => self.types().open_class(element.unwrap_or(value.ty)).is_some(),
            // A reference to a class value would show a change of that, which a converted copy cannot.
            false
                if formal.intent == Intent::ConstRef
                    && !self.in_library(formal.name.span)
                    && let Accepted::Type(ty) = accepted =>
            {
                let management =
                    |ty| self.types().open_class(ty).and_then(|class| class.management);
                management(value.ty)
                    .is_none_or(|own| own == Management::Borrowed || management(ty) != Some(own))
            }
            false => !formal.intent.changes_actual(),
        };
        let stored = match self.takes_lazily(formal, accepted, value) {
            true => self.describe_record(value).map(|()| None)?,
            false => self.stored_for(formal, value),
        };
        if let Some(found) = self.reach(accepted, stored.as_ref().unwrap_or(value), converts)? {
            return Ok(Some(mapping(value.ty, found)));
        }
        match element {
            Some(element) if !call.is_operator() && !to_param => {
                let element = self.stand_in(element, value.span);
                let found = self.reach(accepted, &element, converts)?;
                Ok(found.map(|found| Mapping { promoted: true, ..mapping(element.ty, found) }))
            }
            // What the formal ends up with is assigned to the actual, and may convert to it.
            None if let (Intent::Out, Accepted::Type(ty)) = (formal.intent, accepted)
                && (self.converts(ty, value.ty, value.span)?
                    || !self.in_library(formal.name.span) && !self.types().is_generic(ty)) =>
            {
                Ok(Some(mapping(value.ty, (value.ty, Conversion::Identity))))
            }
            _ => Ok(None),
        }
    }

    /// The user's formal `D: domain(2)` refers to a domain of any distribution, and so takes its `actual`'s.
    fn however_distributed(
        &self,
        formal: &Formal,
        accepted: Accepted<'a>,
        actual: TypeId,
    ) -> Accepted<'a> {
        let types = self.types();
        let differs_only_so = |ty: TypeId| {
            let fields = self.decls.records[types.decl_of(ty).expect("a domain is a record")]
                .generic_fields();
            let pairs = types.known_arguments(ty).into_iter().zip(types.known_arguments(actual));
            fields.zip(pairs).all(|(field, (wanted, given))| {
                wanted.is_none()
                    || wanted == given
                    || [Member::Distribution, Member::Dealing]
                        .iter()
                        .any(|it| field.name.name == it.name())
            })
        };
        match accepted {
            Accepted::Type(ty)
                if types.is_domain(ty)
                    && types.is_domain(actual)
                    && !types.is_generic(ty)
                    && !self.in_library(formal.name.span)
                    && !matches!(formal.intent, Intent::In | Intent::ConstIn)
                    && types.is_default_distributed(ty)
                    && differs_only_so(ty) =>
            {
                Accepted::Type(actual)
            }
            _ => accepted,
        }
    }

    /// What `formal` takes an actual of the error type for, unless its body could not do without.
    fn type_for_error(&self, formal: &Formal, accepted: Accepted) -> Option<TypeId> {
        let is_simple = formal.pattern.is_none()
            && formal.variadic.is_none()
            && !matches!(formal.intent, Intent::Param | Intent::Out | Intent::InOut);
        match accepted {
            Accepted::Type(ty) if !self.types().is_generic(ty) => {
                Some(ty).filter(|_| formal.intent != Intent::Param)
            }
            Accepted::Pattern(ast::Expr {
                kind: ast::ExprKind::ArrayType { element, .. }, ..
            }) if !element.as_deref().is_some_and(has_named_query) => {
                is_simple.then_some(TypeId::ERROR)
            }
            Accepted::Pattern(_) => None,
            Accepted::Anything | Accepted::Type(_) => is_simple.then_some(TypeId::ERROR),
        }
    }

    /// The type that an `out` formal gives to a variable that has none yet. It is `void` if only the body can tell.
    fn type_given_by_out(&self, accepted: Accepted) -> TypeId {
        match accepted {
            Accepted::Type(ty) if !self.types().is_generic(ty) => ty,
            _ => TypeId::VOID,
        }
    }

    /// Whether `formal` gets the record of the lazy `value`, and not the array that it fills.
    fn takes_lazily(&self, formal: &Formal, accepted: Accepted, value: &Expr) -> bool {
        let is_open = match accepted {
            Accepted::Type(ty) => self.types().as_generic(ty) == Some(&Generic::Iterator),
            Accepted::Anything => {
                matches!(formal.intent, Intent::Default | Intent::Const | Intent::ConstRef)
            }
            Accepted::Pattern(_) => false,
        };
        // Each level of a recursion would make a new type of its own, without end.
        let is_recursing = || {
            self.instances.stack.iter().any(|body| {
                self.program.functions[body.function].parameters.iter().any(|&it| {
                    self.program.variables[it].span == formal.name.span
                        && !self.in_library(formal.name.span)
                })
            })
        };
        is_open
            && self.may_close(value)
            && !(matches!(
                value.last_value().kind,
                ExprKind::Elemental(_) | ExprKind::IteratorCall(_)
            ) && is_recursing())
    }

    /// If `value` is lazy, a stand-in for the array that `formal` would get.
    fn stored_for(&mut self, formal: &Formal, value: &Expr) -> Option<Expr> {
        let array = self.types().array_like(value.ty).filter(|_| self.types().is_lazy(value.ty))?;
        let irregular = (!self.in_library(formal.name.span)).then(|| {
            let value = self.opened(value.clone());
            self.irregular_array_of(&value, array.element)
        });
        let ty = irregular.flatten().unwrap_or_else(|| self.stored_type(value.ty));
        Some(self.stand_in(ty, value.span))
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
            (Accepted::Type(ty), _) if !self.types().is_generic(ty) => vec![ty],
            (_, &Type::Class(class)) => self.class_conversions(class),
            (_, Type::Bool) => vec![TypeId::INT],
            // An integer prefers the real that is nearest to its own width.
            (_, Type::Int(int)) if int.bits <= 32 => {
                vec![self.intern(Type::Real(32)), TypeId::REAL]
            }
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

    /// As [`Self::reach`], for a `type` formal.
    fn reach_as_type(
        &mut self,
        accepted: Accepted<'a>,
        ty: TypeId,
    ) -> Result<Option<(TypeId, Conversion)>> {
        Ok(match accepted {
            _ if self.accepts(accepted, ty)? => Some((ty, Conversion::Identity)),
            Accepted::Type(set) if self.types().is_subtype(ty, set) => {
                Some((self.as_ancestor(ty, set), Conversion::Widening))
            }
            _ => None,
        })
    }

    fn accepts(&mut self, accepted: Accepted<'a>, ty: TypeId) -> Result<bool> {
        match accepted {
            Accepted::Anything => Ok(true),
            Accepted::Type(set) => self.is_among(ty, set),
            Accepted::Pattern(pattern) => self.matches_pattern(pattern, ty),
        }
    }

    fn openness(&self, accepted: Accepted) -> Openness {
        let is_query = |ty: &ast::Expr| matches!(ty.kind, ast::ExprKind::Query(_));
        match accepted {
            Accepted::Anything => Openness::Anything,
            Accepted::Pattern(pattern) => match &pattern.kind {
                ast::ExprKind::Query(_) => Openness::Anything,
                ast::ExprKind::ArrayType { element, .. }
                    if element.as_deref().is_none_or(is_query) =>
                {
                    Openness::Family
                }
                _ => Openness::Partial,
            },
            Accepted::Type(ty) => match self.types().as_generic(ty) {
                Some(Generic::Any) => Openness::Anything,
                Some(Generic::Record(_, known)) if known.iter().all(Option::is_none) => {
                    Openness::Family
                }
                Some(Generic::Record(..) | Generic::AnyWidth(_)) => Openness::Partial,
                Some(&Generic::Class(class)) if self.types().decl_of(class.object).is_some() => {
                    Openness::Partial
                }
                Some(_) => Openness::Family,
                None if self.types().is_generic(ty) => Openness::Partial,
                None => Openness::Concrete,
            },
        }
    }
}
