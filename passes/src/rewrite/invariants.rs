//! What the host can say, before a loop, about the values that its iterations compute.

use belfry_dialects::ops::{
    BinaryOp, Compare, DimField, Field, Forall, IntPredicate, ScfYield, View,
};
use belfry_dialects::{Builder, Operation, SymbolTable, Value};
use rustc_hash::FxHashMap;

use crate::analysis::accesses::whole_of;
use crate::analysis::arrays::LocalArray;
use crate::analysis::effects::Effects;
use crate::analysis::slices::is_inside;
use crate::analysis::variables::first_value;
use crate::rewrite::constants::is_number;

pub struct Invariants<'a> {
    forall: Forall,
    symbols: &'a SymbolTable,
    known: FxHashMap<Value, Option<Value>>,
}

impl<'a> Invariants<'a> {
    pub fn before(forall: Forall, symbols: &'a SymbolTable) -> Self {
        Self { forall, symbols, known: FxHashMap::default() }
    }

    /// A number that `value` never exceeds. Unless it `may_be_loose`, some iteration may well reach it.
    pub fn most(&mut self, value: Value, may_be_loose: bool) -> Option<Value> {
        if let Some(exact) = self.exact(value) {
            return Some(exact);
        }
        let (b, definition) = (Builder::before(*self.forall), value.definition()?);
        match (BinaryOp::from_name(definition.name()), &definition.operands()[..]) {
            _ if may_be_loose && let Some(both) = least_of(value) => {
                both.into_iter().find_map(|it| self.most(it, true))
            }
            (Some(op @ (BinaryOp::Add | BinaryOp::Subtract)), &[one, other]) if may_be_loose => {
                Some(b.binary(op, self.most(one, true)?, self.exact(other)?))
            }
            _ => {
                let each = alternatives(value)?.into_iter().map(|it| self.most(it, may_be_loose));
                each.reduce(|all, it| Some(b.binary(BinaryOp::MaxSigned, all?, it?)))?
            }
        }
    }

    /// The equal of `value`, if that is the same in every iteration.
    pub fn exact(&mut self, value: Value) -> Option<Value> {
        if !is_inside(value, *self.forall) {
            return Some(value);
        }
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let computed = self.compute(value);
        self.known.insert(value, computed);
        computed
    }

    fn compute(&mut self, value: Value) -> Option<Value> {
        let (b, definition) = (Builder::before(*self.forall), value.definition()?);
        match definition.view() {
            View::Dim(dim) => return self.dim(dim.array(), dim.dimension(), dim.field()),
            View::If(choice) if value.ty().integer_width().is_some() => {
                let [one, other] = alternatives(value)?[..] else { return None };
                let condition = self.exact(choice.condition())?;
                return Some(b.select(condition, self.exact(one)?, self.exact(other)?));
            }
            View::Load(load) if self.forall.privates().contains(&whole_of(load.reference())) => {
                return self
                    .initial(load.reference())
                    .filter(|_| self.is_unchanged(load.reference()));
            }
            // An eligible loop replaces no array.
            View::Load(load) if value.ty().is_array() || self.is_unchanged(load.reference()) => {}
            View::Field(_) | View::Extract(_) | View::Tuple(_) => {}
            _ if definition.is_arithmetic() || is_number(definition) => {}
            _ => return None,
        }
        let operands = definition.operands().into_iter().map(|it| self.exact(it));
        let mut operands: Vec<_> = operands.collect::<Option<_>>()?;
        // The loop may never get to it.
        if BinaryOp::from_name(definition.name()).is_some_and(BinaryOp::divides_integers) {
            let divisor = operands[1];
            operands[1] = b.select(b.equals(divisor, 0), b.int(divisor.ty(), 1), divisor);
        }
        let copy = b.clone_operation(definition);
        copy.set_operands(&operands);
        Some(copy.results()[definition.results().iter().position(|&it| it == value)?])
    }

    fn dim(&mut self, array: Value, dimension: usize, field: DimField) -> Option<Value> {
        if let Some(outer) = self.exact(array) {
            return Some(Builder::before(*self.forall).dim(outer, dimension, field));
        }
        let definition = array.definition()?;
        match definition.view() {
            View::ArrayView(view) => return self.exact(view.dim(dimension, field)),
            View::Load(load) => return self.dim(first_value(load.reference())?, dimension, field),
            _ => {}
        }
        if let Some(local) = LocalArray::of(definition) {
            return self.exact(*local.each(field).get(dimension)?);
        }
        let each = alternatives(array)?.into_iter().map(|it| self.dim(it, dimension, field));
        each.reduce(|all, it| all.filter(|_| all == it))?
    }

    /// What each task's own variable, or a field of it, starts as.
    fn initial(&mut self, reference: Value) -> Option<Value> {
        let Some(field) = reference.defined_by::<Field>() else {
            return self.exact(first_value(reference)?);
        };
        Some(Builder::before(*self.forall).extract(self.initial(field.reference())?, field.index()))
    }

    fn is_unchanged(&self, reference: Value) -> bool {
        let whole = whole_of(reference);
        !Effects::through(whole, *self.forall, self.symbols).may(Effects::WRITE)
    }
}

/// The two values of which `value` is the lesser.
fn least_of(value: Value) -> Option<Vec<Value>> {
    let test = value.definition()?.operands().first()?.defined_by::<Compare>()?;
    alternatives(value)
        .filter(|both| test.predicate() == IntPredicate::LessSigned && *both == test.operands())
}

/// The values of which `value` is one, if it is the result of a choice.
fn alternatives(value: Value) -> Option<Vec<Value>> {
    let choice = value.definition()?;
    let mut values = match choice.view() {
        View::Select(_) => choice.operands().split_off(1),
        View::If(_) | View::ExecuteRegion(_) => {
            let place = choice.results().iter().position(|&it| it == value)?;
            let ends = choice.regions().flat_map(|it| it.blocks()).filter_map(|it| it.terminator());
            ends.filter_map(Operation::to::<ScfYield>).map(|it| it.values()[place]).collect()
        }
        _ => return None,
    };
    values.retain(|it| !matches!(it.definition().map(Operation::view), Some(View::Poison(_))));
    Some(values)
}
