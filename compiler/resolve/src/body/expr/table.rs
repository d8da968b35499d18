//! Long array literals of constants, which become data and a loop instead of a store for each element.

use belfry_typed::{Constant, Expr, ExprKind, Type, TypeId};

use crate::body::BodyResolver;

/// A shorter literal keeps its stores, which a kernel can run and an optimiser can see through.
const SHORTEST_TABLE: usize = 512;

impl BodyResolver<'_, '_> {
    /// The `elements` as values of type `ty`, in the form that the module `ChapelTable` reads.
    pub(super) fn table_of(&mut self, elements: &[Expr], ty: TypeId) -> Option<Vec<u8>> {
        if elements.len() < SHORTEST_TABLE {
            return None;
        }
        let mut table = Vec::new();
        elements.iter().try_for_each(|element| self.pack_into(&mut table, element, ty))?;
        Some(table)
    }

    fn pack_into(&mut self, table: &mut Vec<u8>, value: &Expr, ty: TypeId) -> Option<()> {
        let constant = match (&value.kind, &self.types()[ty]) {
            (ExprKind::Copy { source, .. }, _) if source.as_constant().is_some() => {
                return self.pack_into(table, source, ty);
            }
            (ExprKind::Aggregate(parts), Type::Tuple(types)) if parts.len() == types.len() => {
                let mut pairs = parts.iter().zip(types.clone());
                return pairs.try_for_each(|(part, ty)| self.pack_into(table, part, ty));
            }
            (ExprKind::Constant(_), Type::Bool | Type::Int(_) | Type::Real(_)) => {
                self.convert_scalar(value.clone(), ty).as_constant()?
            }
            (ExprKind::Constant(constant), Type::Enum(_) | Type::Record(_)) if value.ty == ty => {
                *constant
            }
            _ => return None,
        };
        let (word, text) = match constant {
            Constant::Bool(truth) => (truth.into(), ""),
            Constant::Int(number) => (number as u64, ""),
            Constant::Real(bits) => (bits, ""),
            Constant::String(text) => (text.len() as u64, text.as_str()),
            _ => return None,
        };
        table.extend(word.to_le_bytes().iter().chain(text.as_bytes()));
        Some(())
    }
}
