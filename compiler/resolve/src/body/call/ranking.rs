//! Choosing among the procedures that apply to a call.

use std::cmp::Ordering;

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{Constant, Type, TypeId};

use super::Call;
use super::mapping::Mapping;
use super::matching::Match;
use crate::body::BodyResolver;
use crate::body::value::Conversion;
use crate::error::Result;

impl BodyResolver<'_, '_> {
    /// Each step keeps the candidates that do best by one rule, as the specification orders them.
    /// The rest differ from the first only in their return intent.
    pub(super) fn best_match(
        &mut self,
        mut matches: Vec<Match>,
        call: &Call,
    ) -> Result<(Match, Vec<Match>)> {
        keep_lowest(&mut matches, |found| self.decls.procs[found.proc].last_resort);
        // An operator hides only those that suit the call just as well.
        keep_lowest(&mut matches, |found| if call.is_operator() { 0 } else { found.depth });
        keep_lowest(&mut matches, |found| found.promoted().is_some());
        keep_lowest(&mut matches, |found| {
            count(found, |mapping| mapping.conversion == Conversion::Rounding)
        });

        // A `param` adapts to the other arguments, so its own preference counts only after theirs.
        let params: Vec<_> =
            call.actuals.iter().map(|actual| actual.operand.as_constant()).collect();
        self.keep_most_specific(&mut matches, call, |actual| params[actual].is_none())?;
        self.keep_most_specific(&mut matches, call, |_| true)?;
        keep_lowest(&mut matches, |found| {
            count(found, |mapping| self.is_counted_conversion(mapping))
        });
        keep_lowest(&mut matches, |found| {
            let loses_sign = |(mapping, param): &(&Mapping, &Option<Constant>)| {
                matches!(param, Some(Constant::Int(..0)))
                    && self.types().int(mapping.to).is_some_and(|int| !int.signed)
            };
            found.mappings.iter().zip(&params).filter(loses_sign).count()
        });
        keep_lowest(&mut matches, |found| {
            count(found, |mapping| mapping.conversion == Conversion::Narrowing)
        });
        keep_lowest(&mut matches, |found| self.decls.procs[found.proc].decl.where_clause.is_none());
        keep_lowest(&mut matches, |found| found.depth);
        let by_reference = self.split_by_return_intent(&mut matches);
        match matches.len() {
            1 => Ok((matches.remove(0), by_reference)),
            _ => self.ambiguous(&matches, call),
        }
    }

    /// Drops each candidate that another beats for some `counted` actual, while losing for none.
    fn keep_most_specific(
        &mut self,
        matches: &mut Vec<Match>,
        call: &Call,
        counted: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let mut beaten = vec![false; matches.len()];
        let pairs =
            (0..matches.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
        for (first, second) in pairs {
            let mut orders = Vec::new();
            for actual in (0..call.actuals.len()).filter(|&actual| counted(actual)) {
                let [one, other] = [first, second].map(|it| matches[it].mappings[actual]);
                orders.push(self.compare(one, other, call.span)?);
            }
            match (orders.contains(&Ordering::Less), orders.contains(&Ordering::Greater)) {
                (true, false) => beaten[second] = true,
                (false, true) => beaten[first] = true,
                _ => {}
            }
        }
        if beaten.contains(&false) {
            let mut beaten = beaten.into_iter();
            matches.retain(|_| beaten.next() == Some(false));
        }
        Ok(())
    }

    /// `Less` if `first` is the more specific way to pass one actual.
    fn compare(&mut self, first: Mapping, second: Mapping, span: Span) -> Result<Ordering> {
        let by = |key: &dyn Fn(&Mapping) -> bool| key(&second).cmp(&key(&first));
        let order = by(&|mapping| !mapping.promoted);
        if order.is_ne() || first.to == second.to {
            return Ok(order
                .then(by(&|mapping| mapping.to_param))
                .then(first.conversion.cmp(&second.conversion))
                .then(first.openness.cmp(&second.openness)));
        }
        let order = by(&|mapping| mapping.conversion <= Conversion::Widening)
            .then(by(&|mapping| mapping.from == mapping.to))
            .then(by(&|mapping| self.is_same_kind(mapping.from, mapping.to)))
            .then(by(&|mapping| {
                Some(self.part_width(mapping.from).unwrap_or(64)) == self.part_width(mapping.to)
            }));
        let first_is_narrower = self.is_narrower(first.to, second.to, span)?;
        let second_is_narrower = self.is_narrower(second.to, first.to, span)?;
        Ok(order.then(second_is_narrower.cmp(&first_is_narrower)))
    }

    fn is_narrower(&mut self, ty: TypeId, than: TypeId, span: Span) -> Result<bool> {
        Ok(self.converts(ty, than, span)? || self.types().is_subtype(ty, than))
    }

    /// The width of a number, or of each part of a complex one.
    fn part_width(&self, ty: TypeId) -> Option<u8> {
        let types = self.types();
        types.num_bits(if types.has_imaginary_part(ty) { types.parts(ty)[0] } else { ty })
    }

    /// One that only adds a real or an imaginary part does not count.
    fn is_counted_conversion(&self, &Mapping { from, to, conversion, .. }: &Mapping) -> bool {
        let adds_part = self.types().has_imaginary_part(to)
            && self.types().int(from).is_none()
            && self.part_width(from) == self.part_width(to);
        conversion != Conversion::Identity && !adds_part
    }

    fn is_same_kind(&self, from: TypeId, to: TypeId) -> bool {
        matches!(
            (&self.types()[from], &self.types()[to]),
            (Type::Bool | Type::Int(_), Type::Int(_)) | (Type::Real(_), Type::Real(_))
        ) || self.types().has_imaginary_part(from)
            && self.types().builtin_of(from) == self.types().builtin_of(to)
    }

    fn ambiguous<T>(&self, matches: &[Match], call: &Call) -> Result<T> {
        let message = format!("ambiguous call '{}'", self.describe_call(call));
        let mut error = Diagnostic::error(call.span, message);
        for found in matches {
            error = error
                .with_note(self.decls.procs[found.proc].decl.name.span, "this candidate matches");
        }
        Err(error.into())
    }
}

fn keep_lowest<K: Ord>(matches: &mut Vec<Match>, key: impl Fn(&Match) -> K) {
    if let Some(lowest) = matches.iter().map(&key).min() {
        matches.retain(|found| key(found) == lowest);
    }
}

fn count(found: &Match, test: impl Fn(&Mapping) -> bool) -> usize {
    found.mappings.iter().filter(|mapping| test(mapping)).count()
}
