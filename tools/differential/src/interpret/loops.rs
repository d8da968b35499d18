//! Parallel loops, and the statements on whole arrays that stand for one.

use std::rc::Rc;

use super::arrays::{Array, Indices};
use super::{Binding, Machine, Result, Stop, require_any_order};
use crate::number::{Number, Operator};
use crate::program::{Elemental, Iterand, TASK_ERRORS};

impl Machine {
    /// Calls `iterate` with the order of each index of `leader`, and the iterands' variables bound.
    pub(super) fn zip(
        &mut self,
        leader: &Indices,
        iterands: &[Iterand],
        mut iterate: impl FnMut(&mut Self, i64) -> Result<()>,
    ) -> Result<()> {
        let (mut domains, mut arrays) = (Vec::new(), Vec::new());
        for iterand in iterands {
            match iterand {
                Iterand::Indices(names, domain) => domains.push((names, self.domain(domain)?)),
                Iterand::Elements(name, view) => arrays.push((*name, self.view(view)?)),
            }
        }
        let followers = domains.iter().map(|it| &it.1).chain(arrays.iter().map(|it| &it.1.indices));
        followers.into_iter().try_for_each(|it| leader.require_shape(&it.axes))?;
        self.in_parallel(leader.size(), |machine, order| {
            for (names, indices) in &domains {
                for (at, position) in indices.positions(order) {
                    let index = indices.axes[at].index(position);
                    machine.bind(names[at], Binding::Number(index.into()));
                }
            }
            for (name, array) in &arrays {
                let (address, depth) = (array.address(order), machine.memory.depth());
                machine.bind(*name, Binding::Scalar { address, depth, follows: None });
            }
            iterate(machine, order)
        })
    }

    pub(super) fn in_parallel(
        &mut self,
        count: i64,
        mut iterate: impl FnMut(&mut Self, i64) -> Result<()>,
    ) -> Result<()> {
        let mut has_thrown = false;
        self.memory.start_loop();
        for order in 0..count {
            self.memory.start_iteration(order as u32);
            match iterate(self, order) {
                Err(Stop::Thrown(_)) => has_thrown = true,
                // Its task may have ended before it.
                Err(Stop::Index) if has_thrown => return Err(Stop::Unspecified),
                outcome => outcome?,
            }
        }
        if has_thrown {
            self.memory.abandon_loop();
            return Err(Stop::Thrown(TASK_ERRORS));
        }
        self.memory.end_loop();
        Ok(())
    }

    pub(super) fn leader(&mut self, iterands: &[Iterand]) -> Result<Indices> {
        match iterands.first().ok_or(Stop::Shape)? {
            Iterand::Indices(_, domain) => self.domain(domain),
            Iterand::Elements(_, view) => Ok(self.view(view)?.indices.clone()),
        }
    }

    pub(super) fn assign_all(
        &mut self,
        target: &Array,
        operator: Option<Operator>,
        source: &Elemental,
    ) -> Result<()> {
        let Some(scan) = source.scan else {
            return self.zip(&target.indices, &source.iterands, |machine, order| {
                machine.store(target.address(order), target.element, operator, &source.value)
            });
        };
        target.indices.require_shape(&self.leader(&source.iterands)?.axes)?;
        let mut totals = Vec::new();
        self.reduce(scan, source, |total| totals.push(total))?;
        (0..).zip(totals).try_for_each(|(order, total)| {
            self.store_number(target.address(order), target.element, operator, total)
        })
    }

    pub(super) fn swap(&mut self, [one, other]: &[Rc<Array>; 2]) -> Result<()> {
        one.indices.require_shape(&other.indices.axes)?;
        self.in_parallel(one.indices.size(), |Self { memory, .. }, order| {
            for part in 0..one.element.part_count() as i64 {
                let [one, other] = [one, other].map(|it| it.address(order) + part);
                let (first, second) = (memory.read(one)?, memory.read(other)?);
                memory.write(one, second)?;
                memory.write(other, first)?;
            }
            Ok(())
        })
    }

    /// Also tells each running total.
    pub(super) fn reduce(
        &mut self,
        operator: Operator,
        source: &Elemental,
        mut tell: impl FnMut(Number),
    ) -> Result<Number> {
        let (ty, leader) = (source.value.ty(), self.leader(&source.iterands)?);
        let (mut total, mut magnitude) = (ty.identity(operator), 0);
        self.zip(&leader, &source.iterands, |machine, _| {
            let term = machine.evaluate(&source.value)?;
            (total, magnitude) = (ty.apply(operator, total, term)?, magnitude + term.abs());
            tell(total);
            Ok(())
        })?;
        require_any_order(ty, operator, magnitude)?;
        Ok(total)
    }
}
