//! Types and `param`s as Chapel prints them.

use crate::{Constant, GenericId, RefType, Type, TypeId, Types};

impl Types {
    /// Only resolution knows what a `generic` type stands for.
    pub fn name(&self, ty: TypeId, generic: &dyn Fn(GenericId) -> String) -> String {
        let name = |ty| self.name(ty, generic);
        match &self[ty] {
            Type::Void => "void".into(),
            Type::Nothing => "nothing".into(),
            Type::Bool => "bool".into(),
            Type::Int(int) => format!("{}({})", if int.signed { "int" } else { "uint" }, int.bits),
            Type::Real(bits) => format!("real({bits})"),
            Type::Enum(id) => self.enums[*id].name.to_string(),
            Type::Pointer(target) => format!("c_ptr({})", name(*target)),
            Type::Tuple(parts) => match &parts[..] {
                [first, rest @ ..] if rest.iter().all(|part| part == first) => {
                    format!("{}*{}", parts.len(), name(*first))
                }
                _ => format!("({})", Vec::from_iter(parts.iter().copied().map(name)).join(",")),
            },
            Type::Record(record) => self.records[*record].name.clone(),
            Type::Array(array) => format!("[{}] {}", name(array.domain), name(array.element)),
            Type::Iterator(id) => {
                format!("iterator of {}", name(self.iterators[*id].array.element))
            }
            Type::Ref(RefType { target, constant: true }) => format!("const ref {}", name(*target)),
            Type::Ref(RefType { target, .. }) => format!("ref {}", name(*target)),
            Type::Class(class) => {
                let mark = if class.nilable { "?" } else { "" };
                format!("{} {}{mark}", class.management.keyword(), name(class.object))
            }
            Type::Nil => "nil".into(),
            Type::Error => "?".into(),
            Type::Generic(id) => generic(*id),
        }
    }

    /// What casting the `param` to a string gives.
    pub fn constant_text(&self, constant: Constant, ty: TypeId) -> String {
        match (constant, &self[ty]) {
            (Constant::Int(ordinal), Type::Enum(id)) => {
                self.enums[*id].constants[ordinal as usize].to_string()
            }
            (Constant::Int(value), _) => value.to_string(),
            (Constant::Bool(value), _) => value.to_string(),
            (Constant::Real(bits), _) => format!("{:?}", f64::from_bits(bits)),
            (Constant::Complex(re, im), _) => {
                format!("{:?} + {:?}i", f64::from_bits(re), f64::from_bits(im))
            }
            (Constant::String(text) | Constant::Bytes(text), _) => text.to_string(),
            (Constant::None, _) => "none".into(),
        }
    }
}
