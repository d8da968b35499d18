//! Records and objects: their declarations, their arguments and how their values behave.

use belfry_diagnostics::Span;
use belfry_syntax::ast::AggregateKind;
use belfry_typed::{Name, Type, TypeId};

use super::types::{Generic, TypeFacts};
use crate::declarations::RecordDeclId;
use crate::error::Result;
use crate::lang_items::Builtin;
use crate::limits;
use crate::operand::Static;

impl TypeFacts<'_, '_> {
    pub fn decl_of(self, ty: TypeId) -> Option<RecordDeclId> {
        let ty = self.open_class(ty).map_or(ty, |class| class.object);
        match (&self.types[ty], self.as_generic(ty)) {
            (Type::Record(record), _) => Some(self.made.records[*record].decl),
            (_, Some(Generic::Record(decl, _))) => Some(*decl),
            _ => None,
        }
    }

    /// The same, unless it is the library's.
    pub fn users_decl_of(self, ty: TypeId) -> Option<RecordDeclId> {
        self.decl_of(ty).filter(|&decl| !self.decls.in_library(self.decls.records[decl].span))
    }

    /// What a record type says of each generic field.
    pub fn known_arguments(self, ty: TypeId) -> Vec<Option<Static>> {
        let ty = self.open_class(ty).map_or(ty, |class| class.object);
        match (&self.types[ty], self.as_generic(ty)) {
            (Type::Record(record), _) => {
                self.made.records[*record].arguments.iter().copied().map(Some).collect()
            }
            (_, Some(Generic::Record(_, arguments))) => arguments.clone(),
            _ => Vec::new(),
        }
    }

    /// The value of a `type` or `param` field.
    pub fn static_field(self, ty: TypeId, name: Name) -> Option<Static> {
        self.lineage(self.open_class(ty).map_or(ty, |class| class.object)).find_map(|ty| {
            let mut fields = self.decls.records[self.decl_of(ty)?].generic_fields();
            let position = fields.position(|field| field.is_static() && field.name.name == name)?;
            self.known_arguments(ty)[position]
        })
    }

    pub fn is_union(self, ty: TypeId) -> bool {
        self.decl_of(ty).is_some_and(|decl| self.decls.records[decl].kind == AggregateKind::Union)
    }

    pub fn field_index(self, ty: TypeId, name: Name) -> Option<usize> {
        let Type::Record(record) = self.types[ty] else { return None };
        self.types.records[record].fields.iter().position(|field| field.name == name)
    }

    /// Whether `pointer`'s class has the field `name`, of its own or by inheritance.
    pub fn has_object_field(self, pointer: TypeId, name: Name) -> bool {
        let Some(decl) = self.types.class(pointer).and_then(|_| self.decl_of(pointer)) else {
            return false;
        };
        let mut fields =
            self.decls.decl_lineage(decl).flat_map(|decl| &self.decls.records[decl].fields);
        fields.any(|field| field.name.name == name && !field.is_static())
    }

    /// Whether assigning or copying a value of this type only stores its bits.
    pub fn is_flat(self, ty: TypeId) -> bool {
        self.types.is_plain(ty) && self.assigns_bits(ty)
    }

    /// The same of assigning alone, which an `init=` does not affect.
    pub fn assigns_bits(self, ty: TypeId) -> bool {
        let may_be_overloaded = match self.decl_of(ty).map(|decl| &self.decls.records[decl]) {
            _ if self.open_class(ty).is_some() => false,
            Some(record) => {
                record.builtin == Some(Builtin::Domain)
                    || !self.decls.in_library(record.span)
                        && self.decls.user_operators.contains(&"=".into())
            }
            None => false,
        };
        !self.types.needs_destructor(ty)
            && !may_be_overloaded
            && self.types.parts(ty).into_iter().all(|part| self.assigns_bits(part))
    }

    /// Whether no code of the user's or the library's runs when a `ty` is made, copied, assigned or destroyed.
    pub fn is_pod(self, ty: TypeId) -> bool {
        let is_special = self
            .users_decl_of(ty)
            .is_some_and(|decl| self.decls.overloads_operator(decl, "=".into()));
        self.is_plain(ty)
            && !self.is_domain(ty)
            && !self.synchronizes(ty)
            && !is_special
            && self.parts(ty).into_iter().all(|part| self.is_pod(part))
    }

    /// Whether a program could tell initialising a `ty` from replacing its default by assignment.
    pub fn observes_initialization(self, ty: TypeId) -> bool {
        self.users_decl_of(ty).is_some() && self.declares_lifecycle(ty)
    }

    fn declares_lifecycle(self, ty: TypeId) -> bool {
        let Type::Record(record) = self.types[ty] else { return false };
        let record = &self.types.records[record];
        record.has_deinit || record.has_copy_init || self.decls.user_operators.contains(&"=".into())
    }

    /// For a tuple or a record that is made of `parts`.
    pub fn check_size(self, mut parts: Vec<TypeId>, span: Span) -> Result<()> {
        let mut count = 0;
        while count <= limits::MOST_PARTS
            && let Some(part) = parts.pop()
        {
            let before = parts.len();
            match self.types[part] {
                _ if let Some(array) = self.types.array_like(part) => parts.push(array.element),
                _ => parts.extend(self.types.parts(part)),
            }
            count += usize::from(parts.len() == before);
        }
        limits::require(count <= limits::MOST_PARTS, span, || {
            format!(
                "this type has more than {} parts; an array may be of any size",
                limits::MOST_PARTS
            )
        })
    }
}
