//! Default arguments that differ between a method and its overrides.
//!
//! A call takes those of the receiver's class at run time. So it goes to a function that lacks
//! those formals, and which each override replaces with one that supplies its own.

use belfry_typed::{Body, FunctionId};

use super::matching::{Argument, ArgumentSource, Match};
use crate::body::BodyResolver;
use crate::declarations::ProcId;
use crate::error::Result;
use crate::instances::Made;

impl BodyResolver<'_, '_> {
    /// The positions of the formals that `found` leaves to their defaults, if an override may differ in one.
    pub(super) fn disputed_defaults(&self, found: &Match) -> Option<Vec<usize>> {
        let is_omitted = |&position: &usize| {
            matches!(
                found.arguments[position][..],
                [Argument::Value { source: ArgumentSource::Default(_), .. }]
            )
        };
        let overrides = self.decls.overrides.get(&self.decls.procs[found.proc].decl.name.name)?;
        let omitted: Vec<_> = (0..found.arguments.len()).filter(is_omitted).collect();
        let default = |proc: ProcId, position: usize| {
            Some(
                self.decls
                    .sources
                    .text(self.decls.procs[proc].formals.get(position)?.default?.span),
            )
        };
        let differs = |&other: &ProcId| {
            omitted.iter().any(|&it| {
                default(other, it).is_some_and(|own| Some(own) != default(found.proc, it))
            })
        };
        (overrides.iter().any(differs) && found.arguments.iter().all(|it| it.len() == 1))
            .then_some(omitted)
    }

    /// The function that stands for `method`, an instance that `found` matches, without its `omitted` formals.
    pub(super) fn without_formals(
        &mut self,
        method: FunctionId,
        found: &Match,
        omitted: Vec<usize>,
    ) -> Result<FunctionId> {
        if let Some(known) = self.instances.overrides.shortened(method, &omitted) {
            return Ok(known);
        }
        let function = self.program.add_forwarder(method);
        let whole = found.made(function);
        let is_given = |position: &usize| !omitted.contains(position);
        let mut values = (0..whole.statics.len()).filter(|&it| whole.statics[it].is_none());
        self.program.functions[function]
            .parameters
            .retain(|_| values.next().is_some_and(|it| is_given(&it)));
        let statics =
            (0..whole.statics.len()).filter(is_given).map(|it| whole.statics[it]).collect();
        let made = Made { statics, omitted, ..whole };
        self.instances.overrides.note_shortened(method, made.clone());

        self.in_body(function, self.decls.procs[made.proc].scope, |this| {
            let receiver = this.program.type_of(this.function().parameters[0]);
            let object = this.types().open_class(receiver).expect("the receiver is a class").object;
            let call = this.call_on_class(function, &made, object, vec![made.proc])?;
            let call = this.call_for_value(call)?;
            this.function_mut().body = Body::Chapel(this.program.handing_on(function, call));
            Ok(function)
        })
    }
}
