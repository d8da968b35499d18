//! What loops run over.

use belfry_syntax::ast::{self, Pattern};
use belfry_typed::{Expr, ExprKind, Holds, Iterand, Source, Stmt, Type, TypeId};

use crate::body::BodyResolver;
use crate::body::call::Call;
use crate::declarations::Binding;
use crate::error::{Result, error, unsupported};
use crate::lang_items::{Builtin, Case, Lang, Member};

impl<'a> BodyResolver<'_, 'a> {
    /// What an operation is promoted over, if values of type `ty` promote.
    pub fn element_type(&mut self, ty: TypeId) -> Option<TypeId> {
        match (&self.types()[ty], self.types().builtin_of(ty)) {
            _ if let Some(array) = self.types().array_like(ty) => Some(array.element),
            (Type::Record(_), Some(Builtin::Range)) => Some(self.types().index_type(ty)),
            (Type::Record(_), Some(Builtin::Domain)) => {
                let (index, rank) = (self.types().index_type(ty), self.types().rank(ty));
                Some(if rank == 1 { index } else { self.intern(Type::Tuple(vec![index; rank])) })
            }
            _ => None,
        }
    }

    /// The type of the domain of an array made from the elements of `value`.
    pub fn domain_type_of(&mut self, value: &Expr) -> Result<TypeId> {
        let is_rectangular = !self.types().is_irregular(value.ty);
        match (self.types().array_like(value.ty), self.types().builtin_of(value.ty)) {
            (Some(array), _) if is_rectangular => Ok(array.domain),
            (_, Some(Builtin::Domain)) if is_rectangular => Ok(value.ty),
            _ => Ok(self.library_operand(Lang::DomainType, [value.ty.into()], value.span)?.ty()),
        }
    }

    pub fn iterands(&mut self, values: Vec<Expr>) -> Result<Vec<Iterand>> {
        values.into_iter().map(|value| self.iterand(value)).collect()
    }

    pub fn iterand(&mut self, value: Expr) -> Result<Iterand> {
        let value = self.own_iterator(value).and_then(|value| self.listed_indices(value))?;
        let value = self.opened(value);
        let (ty, span) = (value.ty, value.span);
        let element = match (self.element_type(ty), &self.types()[ty]) {
            (Some(element), _) => element,
            (_, Type::Tuple(parts)) if parts.iter().all(|part| *part == parts[0]) => parts[0],
            (_, Type::Tuple(_)) => {
                return unsupported(
                    span,
                    "a parallel or zippered loop over a tuple of mixed types",
                );
            }
            (_, Type::Record(_)) if self.types().builtin_of(ty).is_some() => {
                return unsupported(
                    span,
                    format!("loops over a value of type '{}'", self.type_name(ty)),
                );
            }
            _ => {
                return error(
                    span,
                    format!("cannot iterate over a value of type '{}'", self.type_name(ty)),
                );
            }
        };
        let (is_lazy, is_index_set) =
            (self.types().is_lazy(ty), matches!(self.types()[ty], Type::Record(_)));
        let index = match is_lazy && !self.yields_references(&value) {
            true => self.new_variable("", element, Holds::Value, span),
            false if is_index_set => self.new_variable("", element, Holds::Borrowed, span),
            false => self.new_reference("", element, span),
        };
        if self.program.is_reference(index) && !is_lazy {
            self.follow_mutability(index, &value);
        } else if self.program.is_reference(index) || self.promoted_place(&value).is_some() {
            self.instances.variables.aliases.insert(index, value.clone());
        } else {
            self.program.set_constant(index, !self.types().is_array(element));
        }
        if !is_index_set {
            return Ok(Iterand { source: Source::Elements(value), index });
        }
        let is_open = self.types().differs_in(ty, Member::Bounds, Case::BothBounds);
        let bounded = !is_open || self.types().int(element).is_none();
        Ok(Iterand {
            source: Source::Indices {
                axes: self.call_library(Lang::Axes, [value.into()], span)?,
                bounded,
                dealing: self.types().dealing(ty),
            },
            index,
        })
    }

    /// The `index` of a loop over a lazy value, moved out of if it owns its element.
    pub fn taken_index(&mut self, index: Expr) -> Expr {
        match index.kind {
            ExprKind::Variable(id) if self.program.variables[id].holds == Holds::Value => {
                self.program.variables[id].holds = Holds::MaybeInitialized;
                Expr { kind: ExprKind::Move(id), ..index }
            }
            _ => index,
        }
    }

    /// Whether the elements of `lazy` are places that must not be copied to be read.
    pub fn yields_references(&self, lazy: &Expr) -> bool {
        match &lazy.last_value().kind {
            ExprKind::IteratorCall(call) => !call.is_temporary(self.program),
            ExprKind::Elemental(each) => {
                !each.value.is_temporary(self.program) && !self.types().is_plain(each.value.ty)
            }
            _ => false,
        }
    }

    /// The operands of a `zip`, or the one iterand of any other loop.
    pub fn zipped_values(
        &mut self,
        written: &'a ast::Expr,
        is_parallel: bool,
    ) -> Result<Vec<Expr>> {
        let operands = match &written.kind {
            ast::ExprKind::Zip(parts) if parts.is_empty() => {
                return error(written.span, "'zip' needs something to iterate over");
            }
            ast::ExprKind::Zip(parts) => self.operands(parts)?,
            _ => vec![self.operand(written)?],
        };
        let values = operands.into_iter().map(|operand| match self.types()[operand.ty()] {
            Type::Enum(_) if operand.as_value().is_none() => {
                self.call_library(Lang::EnumRange, [operand], written.span)
            }
            _ if operand.as_value().is_none() && self.types().decl_of(operand.ty()).is_some() => {
                self.call_for_value(Call::method(operand, "these", Vec::new(), written.span))
            }
            _ => {
                let value = self
                    .expect_value(operand, written.span)
                    .and_then(|it| self.own_iterator(it))?;
                Ok(self.opened(value))
            }
        });
        let (mut values, mut before) = (values.collect::<Result<Vec<_>>>()?, Vec::new());
        self.align_indices(values.iter_mut().collect(), is_parallel, &mut before)?;
        if !before.is_empty() {
            values[0] = values[0].clone().after(before);
        }
        Ok(values)
    }

    /// Binds a loop's index names in the current scope. `prologue` must start each iteration.
    pub(super) fn bind_indices(
        &mut self,
        header: &ast::LoopHeader,
        iterands: &[Iterand],
        prologue: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Some(pattern) = &header.index else { return Ok(()) };
        let is_zip = matches!(header.iterand.kind, ast::ExprKind::Zip(_)) && iterands.len() > 1;
        match pattern {
            _ if !is_zip => self.bind_index(pattern, &iterands[0], prologue),
            Pattern::Ignored(_) => Ok(()),
            Pattern::Name(name) => {
                let parts =
                    iterands.iter().map(|iterand| self.variable(iterand.index, name.span).into());
                let pack = Binding::Pack(parts.collect());
                self.loader().declare(*name, pack)
            }
            Pattern::Tuple(patterns, _) if patterns.len() == iterands.len() => patterns
                .iter()
                .zip(iterands)
                .try_for_each(|(pattern, iterand)| self.bind_index(pattern, iterand, prologue)),
            Pattern::Tuple(patterns, span) => error(
                *span,
                format!(
                    "{} indices are given for {} zipped iterands",
                    patterns.len(),
                    iterands.len()
                ),
            ),
        }
    }

    fn bind_index(
        &mut self,
        pattern: &Pattern,
        iterand: &Iterand,
        prologue: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Pattern::Name(name) = pattern else {
            return self.bind_aliases(
                pattern,
                self.variable(iterand.index, pattern.span()),
                prologue,
            );
        };
        let index = &mut self.program.variables[iterand.index];
        (index.name, index.span) = (name.name, name.span);
        self.loader().declare(*name, Binding::Variable(iterand.index))
    }
}
