//! Where a value is stored, for `x.locale` and `on x`.
//!
//! An array knows. Any other variable is where the task was when it was declared, which is worked
//! out only if the program asks: a local is `here` unless an `on` lies in between, and a formal
//! that is a reference gets its locale as one more argument. Of an element of a distributed array, and of a
//! reference that a call returns, only the address can tell.

use belfry_diagnostics::Span;
use belfry_typed::{Dealing, Expr, ExprKind, FunctionId, Holds, Primitive, Stmt, Type, VariableId};

use super::resizing::is_path;
use crate::body::BodyResolver;
use crate::error::{Result, unsupported};
use crate::lang_items::{Builtin, Lang};

/// An `on` statement that is being resolved.
pub struct Move {
    /// Variables from this one on are declared inside.
    first_inside: VariableId,
    /// Holds the locale that the statement left, if something asks for that.
    origin: Option<VariableId>,
}

impl BodyResolver<'_, '_> {
    pub fn locale_of(&mut self, value: Expr) -> Result<Expr> {
        let span = value.span;
        if self.types().builtin_of(value.ty) == Some(Builtin::Locale) {
            return Ok(value);
        }
        if self.may_be_anywhere(&value) {
            return self.call_library(Lang::LocaleAt, [value.into()], span);
        }
        match value.kind {
            ExprKind::Primitive { primitive: Primitive::Object, mut arguments } => {
                self.locale_of(arguments.remove(0))
            }
            _ if self.types().is_array(value.ty) || self.types().open_class(value.ty).is_some() => {
                self.call_library(Lang::LocaleOf, [value.into()], span)
            }
            ExprKind::Element { array: base, .. }
            | ExprKind::Field(base, _)
            | ExprKind::Component { tuple: base, .. } => self.locale_of(*base),
            ExprKind::Sequence { statements, value } => {
                Ok(self.locale_of(*value)?.after(statements))
            }
            ExprKind::Variable(variable) => self.locale_of_variable(variable, span),
            _ if value.is_temporary(self.program) => self.call_library(Lang::Here, [], span),
            _ => self.call_library(Lang::LocaleAt, [value.into()], span),
        }
    }

    /// Whether `place` is in an array that may be distributed, as any slice may be.
    fn may_be_anywhere(&self, place: &Expr) -> bool {
        let is_divided = |array: &Expr| {
            self.types().array(array.ty).is_some_and(|it| it.view || it.dealing != Dealing::None)
        };
        let is_in = |whole: &Expr| is_divided(whole) || self.may_be_anywhere(whole);
        match &place.kind {
            _ if self.types().is_array(place.ty) || self.types().open_class(place.ty).is_some() => {
                false
            }
            ExprKind::Element { array: base, .. }
            | ExprKind::Field(base, _)
            | ExprKind::Component { tuple: base, .. } => is_in(base),
            ExprKind::Sequence { value, .. } => self.may_be_anywhere(value),
            ExprKind::Variable(id) => self.referent(*id).is_some_and(is_in),
            _ => false,
        }
    }

    fn referent(&self, id: VariableId) -> Option<&Expr> {
        let variables = &self.instances.variables;
        variables.referents.get(&id).or(variables.aliases.get(&id))
    }

    fn locale_of_variable(&mut self, id: VariableId, span: Span) -> Result<Expr> {
        if let Some(home) = self.instances.variables.homes.get(&id).cloned() {
            return self.given_or_found(Expr { span, ..home }, id);
        }
        if let Some(referent) = self.referent(id).and_then(|referent| self.container(referent)) {
            return self.locale_of(Expr { span, ..referent });
        }
        let (variable, function) = (&self.program.variables[id], self.id);
        let ty = self.program.type_of(id);
        let is_record = matches!(self.types()[ty], Type::Record(_))
            && !matches!(self.types().builtin_of(ty), Some(Builtin::Range | Builtin::Locale));
        let is_reference =
            self.program.is_reference(id) || variable.holds == Holds::Borrowed && is_record;
        let formal = self.program.functions[function].parameters.iter().position(|&it| it == id);
        match (variable.owner, formal) {
            (None, _) if variable.constant => self.call_library(Lang::LocaleOfCopy, [], span),
            (None, _) => self.call_library(Lang::HostLocale, [], span),
            (Some(owner), _) if owner != function => {
                unsupported(span, "the locale of a variable of an enclosing procedure")
            }
            (_, Some(position)) if is_reference && !self.in_library(span) => {
                self.locale_of_formal(position, span)
            }
            _ => self.locale_of_local(id, span),
        }
    }

    fn locale_of_formal(&mut self, position: usize, span: Span) -> Result<Expr> {
        let function = self.id;
        let (first, formal) = (self.function().parameters[0], self.function().parameters[position]);
        let is_of_class = self.program.variables[first].name == "this"
            && self.types().class(self.program.type_of(first)).is_some();
        // A recursive call has been made without the argument, and a method's overrides lack it.
        if is_of_class || self.instances.locale_formals.called.contains(&function) {
            return self.call_library(Lang::LocaleAt, [self.variable(formal, span).into()], span);
        }
        let ty = self.call_library(Lang::Here, [], span)?.ty;
        let home = self.new_variable("", ty, Holds::Borrowed, span);
        self.program.functions[function].parameters.push(home);
        let home = self.variable(home, span);
        self.instances.locale_formals.asked.entry(function).or_default().push(position);
        self.note_home(formal, home.clone());
        self.given_or_found(home, formal)
    }

    fn given_or_found(&mut self, home: Expr, id: VariableId) -> Result<Expr> {
        let span = home.span;
        match self.function().parameters.contains(&id) {
            true => self.call_library(
                Lang::LocaleOfFormal,
                [home.into(), self.variable(id, span).into()],
                span,
            ),
            false => Ok(home),
        }
    }

    fn locale_of_local(&mut self, id: VariableId, span: Span) -> Result<Expr> {
        let here = self.call_library(Lang::Here, [], span)?;
        let is_between = |it: &Move| id < it.first_inside;
        let Some(position) = self.moves.iter().position(is_between) else {
            return Ok(here);
        };
        let origin = self.moves[position].origin;
        let origin = origin.unwrap_or_else(|| self.new_variable("", here.ty, Holds::Value, span));
        self.moves[position].origin = Some(origin);
        Ok(self.variable(origin, span))
    }

    /// A variable or an array that holds `place`, and that can be named again at no cost.
    fn container(&self, place: &Expr) -> Option<Expr> {
        match &place.kind {
            _ if is_path(place) => Some(place.clone()),
            ExprKind::Element { array: base, .. }
            | ExprKind::Field(base, _)
            | ExprKind::Component { tuple: base, .. } => self.container(base),
            ExprKind::Sequence { value, .. } => self.container(value),
            ExprKind::Primitive { primitive: Primitive::Object, arguments } => {
                self.container(&arguments[0])
            }
            ExprKind::Call { arguments, .. } if self.types().array(place.ty)?.view => {
                self.container(arguments.first()?)
            }
            _ => None,
        }
    }

    /// Resolves what an `on` runs, and returns with it what must come before the `on`.
    pub fn elsewhere<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Stmt>, T)> {
        let first_inside = self.program.variables.next_idx();
        self.moves.push(Move { first_inside, origin: None });
        let result = work(self);
        let origin = self.moves.pop().and_then(|it| it.origin);
        let declare = |origin| Ok(Stmt::declare(origin, self.call_library(Lang::Here, [], span)?));
        Ok((origin.into_iter().map(declare).collect::<Result<_>>()?, result?))
    }

    pub fn note_home(&mut self, variable: VariableId, locale: Expr) {
        self.instances.variables.homes.insert(variable, locale);
    }

    pub fn note_referent(&mut self, variable: VariableId, target: &Expr) {
        self.instances.variables.referents.extend(self.container(target).map(|it| (variable, it)));
    }

    /// The variable that the `ref` variable `id` names, or names a part of.
    pub fn referent_of(&self, id: VariableId) -> Option<VariableId> {
        self.instances.variables.referents.get(&id)?.root_variable()
    }

    /// Adds to the `arguments` of a call the locales that `function` asks for.
    pub fn pass_locales(&mut self, function: FunctionId, arguments: &mut Vec<Expr>) -> Result<()> {
        self.instances.locale_formals.called.insert(function);
        for position in
            self.instances.locale_formals.asked.get(&function).cloned().unwrap_or_default()
        {
            let span = arguments[position].span;
            arguments.push(match self.container(&arguments[position]) {
                Some(container) if !self.may_be_anywhere(&arguments[position]) => {
                    self.locale_of(Expr { span, ..container })?
                }
                None if arguments[position].is_temporary(self.program) => {
                    self.call_library(Lang::Here, [], span)?
                }
                _ => self.call_library(Lang::UnknownLocale, [], span)?,
            });
        }
        Ok(())
    }

    /// Forgets what an earlier pass over the body of `function` asked for.
    pub fn forget_asked_locales(&mut self, function: FunctionId) {
        self.instances.locale_formals.asked.remove(&function);
    }
}
