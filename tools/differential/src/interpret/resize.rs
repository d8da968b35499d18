//! Assignment to a domain that arrays follow.

use std::rc::Rc;

use super::arrays::{Array, Axis, Indices};
use super::memory::Memory;
use super::{Binding, Machine, Result, Stop};
use crate::program::Name;

impl Machine {
    /// A name whose meaning Chapel then leaves open, or that may dangle, is no longer declared.
    pub(super) fn resize(&mut self, variable: Name, axes: Vec<Axis>) -> Result<()> {
        if self.memory.depth() > 0 {
            return Err(Stop::Race);
        }
        self.look_up(variable)?;
        let mut resizing = Resizing { axes, memory: &mut self.memory, moved: Vec::new() };
        for binding in &mut self.bindings {
            match binding {
                Some(Binding::Domain(indices)) if indices.variable == Some(variable) => {
                    indices.axes.clone_from(&resizing.axes);
                }
                Some(Binding::Array(array)) if array.indices.variable == Some(variable) => {
                    *binding = resizing.follow(array).ok().map(Binding::Array);
                }
                Some(Binding::Scalar { follows, .. }) if *follows == Some(variable) => {
                    *binding = None;
                }
                _ => {}
            }
        }
        self.memory.keep_all();
        Ok(())
    }
}

struct Resizing<'a> {
    axes: Vec<Axis>,
    memory: &'a mut Memory,
    /// Each array before and after, since it may have several names.
    moved: Vec<[Rc<Array>; 2]>,
}

impl Resizing<'_> {
    fn follow(&mut self, old: &Rc<Array>) -> Result<Rc<Array>> {
        if let Some((whole, dimension, cut)) = &old.source {
            return self.follow(whole)?.cut(*dimension, *cut);
        } else if old.indices.is_derived {
            return Err(Stop::Unspecified);
        } else if let Some([_, new]) = self.moved.iter().find(|it| Rc::ptr_eq(&it[0], old)) {
            return Ok(new.clone());
        }
        let indices = Indices { axes: self.axes.clone(), ..old.indices.clone() };
        let new = Rc::new(Array::new(old.element, indices, self.memory));
        let mut index = vec![0; self.axes.len()];
        for order in 0..new.indices.size() {
            new.indices.positions(order).for_each(|(at, it)| index[at] = self.axes[at].index(it));
            let from = old.address_of(index.iter().copied());
            for part in 0..old.element.part_count() as i64 {
                let value = from.map_or(Ok(0), |it| self.memory.read(it + part))?;
                self.memory.write(new.address(order) + part, value)?;
            }
        }
        self.moved.push([old.clone(), new.clone()]);
        Ok(new)
    }
}
