//! Tuples that refer. One that is passed with no intent holds its numbers, but not its records or
//! its arrays: the procedure sees the originals, and any change to them.

use belfry_typed::{Expr, ExprKind, RefType, Type, TypeId};

use crate::body::BodyResolver;
use crate::error::{Result, unsupported};

/// A longer tuple is passed whole, by reference.
const LONGEST: usize = 16;

impl BodyResolver<'_, '_> {
    /// Whether a tuple expression refers to a component of this type, rather than copy it.
    pub fn is_referred_to(&self, ty: TypeId) -> bool {
        let types = self.types();
        match &types[ty] {
            Type::Tuple(parts) => parts.iter().any(|&part| self.is_referred_to(part)),
            Type::Record(_) if types.builtin_of(ty).is_none() => true,
            _ => !types.is_plain(ty) || types.synchronizes(ty),
        }
    }

    /// How a formal with no intent stores a `ty`, if that is a tuple which refers to something. Each
    /// reference is constant until the body changes the array that it names.
    pub fn referring_type(&mut self, ty: TypeId) -> Option<TypeId> {
        let parts = self.types().parts(ty);
        if !self.types().is_tuple(ty) || parts.len() > LONGEST || !self.is_referred_to(ty) {
            return None;
        }
        let stored = |part| match self.referring_type(part) {
            Some(nested) => nested,
            None if self.is_referred_to(part) => self.program.types.reference_to(part, true),
            None => part,
        };
        let parts = parts.into_iter().map(stored).collect();
        Some(self.intern(Type::Tuple(parts)))
    }

    /// `value` for a callee that does not keep it. A tuple that is written out then copies nothing.
    pub fn referring(&self, value: Expr) -> Expr {
        match value.kind {
            ExprKind::Aggregate(parts)
                if self.types().is_tuple(value.ty) && self.is_referred_to(value.ty) =>
            {
                let original = |part: Expr| match part.kind {
                    ExprKind::Copy { source, .. } if source.ty == part.ty => *source,
                    _ => self.referring(part),
                };
                Expr {
                    kind: ExprKind::Referring(parts.into_iter().map(original).collect()),
                    ..value
                }
            }
            _ => value,
        }
    }

    /// If `array` is one that a tuple formal refers to, lets the body change it, and says so.
    pub(super) fn unlock_in_formal(&mut self, array: &Expr) -> bool {
        let (mut path, mut whole) = (Vec::new(), array);
        while let ExprKind::Field(base, _) | ExprKind::Component { tuple: base, .. } = &whole.kind {
            path.push(if let ExprKind::Field(_, index) = whole.kind { Some(index) } else { None });
            whole = base;
        }
        let Some(formal) = whole.as_variable() else { return false };
        let unlocked = self.unlocked(self.program.variables[formal].stored, &path);
        unlocked.map(|stored| self.program.variables[formal].stored = stored).is_some()
    }

    /// `stored` with a mutable reference at the end of `path`, which is read from its last step. A step
    /// that is `None` may be to any component.
    fn unlocked(&mut self, stored: TypeId, path: &[Option<usize>]) -> Option<TypeId> {
        match (self.types()[stored].clone(), path) {
            (Type::Tuple(mut parts), [rest @ .., step]) => {
                for index in step.map_or(0..parts.len(), |index| index..index + 1) {
                    parts[index] = match self.types().reference(parts[index]) {
                        Some(it) if rest.is_empty() => {
                            self.program.types.reference_to(it.target, false)
                        }
                        _ => self.unlocked(parts[index], rest)?,
                    };
                }
                Some(self.intern(Type::Tuple(parts)))
            }
            _ => None,
        }
    }

    /// Fails unless the arrays of `tuple` may be changed that a formal, `stored` so, changes.
    pub fn require_mutable_arrays(&mut self, tuple: &Expr, stored: TypeId) -> Result<()> {
        let Type::Tuple(parts) = self.types()[stored].clone() else { return Ok(()) };
        for (index, part) in parts.into_iter().enumerate() {
            if !self.changes_through(part) {
                continue;
            }
            let actual = match &tuple.kind {
                ExprKind::Aggregate(parts)
                    if let ExprKind::Copy { source, .. } = &parts[index].kind =>
                {
                    if source.ty != parts[index].ty {
                        return unsupported(source.span, "changing a slice through a tuple");
                    }
                    (**source).clone()
                }
                ExprKind::Aggregate(parts) => parts[index].clone(),
                _ if tuple.is_temporary(self.program) => continue,
                _ => self.field(tuple.clone(), index),
            };
            match self.types().is_tuple(part) {
                true => self.require_mutable_arrays(&actual, part)?,
                false => self.require_mutable(&actual)?,
            }
        }
        Ok(())
    }

    fn changes_through(&self, stored: TypeId) -> bool {
        match &self.types()[stored] {
            Type::Tuple(parts) => parts.iter().any(|&part| self.changes_through(part)),
            ty => matches!(ty, Type::Ref(RefType { constant: false, .. })),
        }
    }
}
