//! Types as messages name them.

use belfry_typed::{ClassType, Constant, Management, TypeId};

use super::types::{Class, Generic, TypeFacts};
use crate::declarations::RecordDeclId;
use crate::lang_items::{Builtin, Case, INTERNAL_PREFIX, Item};
use crate::operand::{Operand, Static};

impl TypeFacts<'_, '_> {
    pub fn type_name(self, ty: TypeId) -> String {
        // To the user a lazy value is the array that it would fill.
        if let Some(array) = self.types.array_like(ty) {
            return format!("[{}] {}", self.type_name(array.domain), self.type_name(array.element));
        }
        self.types.name(ty, &|id| self.generic_name(&self.made.generics[id.index()]))
    }

    fn generic_name(self, generic: &Generic) -> String {
        match generic {
            Generic::Any => "?".into(),
            Generic::Integral => "integral".into(),
            Generic::Numeric => "numeric".into(),
            Generic::AnyWidth(base) => self.type_name(*base).replace("64", "?"),
            Generic::Text => "string or bytes".into(),
            Generic::Enum => "enum".into(),
            Generic::AnyRecord => "record".into(),
            Generic::Iterator => "iterator".into(),
            Generic::Tuple => "tuple".into(),
            Generic::Array => "[]".into(),
            Generic::Interface(id) => self.decls.interfaces[*id].name.name.to_string(),
            Generic::Class(class) => self.class_name(*class),
            Generic::Record(decl, arguments) if arguments.iter().all(Option::is_none) => {
                self.decls.records[*decl].name.to_string()
            }
            Generic::Record(decl, arguments) => self.record_name(*decl, arguments.iter().copied()),
        }
    }

    pub fn record_name(
        self,
        decl: RecordDeclId,
        arguments: impl Iterator<Item = Option<Static>>,
    ) -> String {
        let name = self.decls.records[decl].name;
        let known: Vec<_> =
            arguments.map(|argument| argument.map(|it| self.argument_name(it))).collect();
        let parts: Vec<_> = known.iter().map(|it| it.clone().unwrap_or("?".into())).collect();
        let arguments = parts.join(",");
        match self.decls.records[decl].builtin {
            Some(Builtin::Atomic) => format!("{name} {arguments}"),
            Some(Builtin::Sync) if let Some((held, once)) = arguments.rsplit_once(',') => {
                format!("{} {held}", if once == "true" { "single" } else { "sync" })
            }
            Some(Builtin::Domain) => domain_name(&parts),
            _ if arguments.is_empty() => name.to_string(),
            Some(_) => format!("{name}({arguments})"),
            // What is open is left out, so what comes after it is named.
            None => {
                let first_open = known.iter().take_while(|it| it.is_some()).count();
                let fields = self.decls.records[decl].generic_fields().zip(known).enumerate();
                let shown =
                    fields.filter_map(|(position, (field, known))| match position < first_open {
                        true => known,
                        false => Some(format!("{}={}", field.name.name, known?)),
                    });
                format!("{name}({})", shown.collect::<Vec<_>>().join(","))
            }
        }
    }

    pub fn static_name(self, known: Static) -> String {
        match known {
            Static::Type(ty) => self.type_name(ty),
            Static::Param(Constant::String(text), _) => format!("\"{text}\""),
            Static::Param(constant, ty) => self.types.constant_text(constant, ty),
        }
    }

    /// In a type's name, a borrow goes without saying, but an integer's type does not.
    fn argument_name(self, argument: Static) -> String {
        match argument {
            Static::Type(ty)
                if let Some(ClassType {
                    object,
                    management: Management::Borrowed,
                    nilable: false,
                }) = self.class(ty) =>
            {
                self.type_name(object)
            }
            Static::Param(_, ty) if ty != TypeId::INT && self.int(ty).is_some() => {
                format!("{}:{}", self.static_name(argument), self.type_name(ty))
            }
            _ => self.static_name(argument),
        }
    }

    /// An argument, as the message for an unresolved call shows it.
    pub fn operand_name(self, operand: &Operand) -> String {
        match operand {
            Operand::Value(value) => self.type_name(value.ty),
            Operand::Type(ty) => format!("type {}", self.type_name(ty.ty)),
        }
    }

    pub fn class_name(self, class: Class) -> String {
        let object = match self.as_generic(class.object) {
            Some(Generic::Any) => class.nilable.map(|_| "class".to_owned()),
            _ => Some(self.type_name(class.object)),
        };
        let words = class.management.map(|it| it.keyword().to_owned()).into_iter().chain(object);
        words.collect::<Vec<_>>().join(" ") + if class.nilable == Some(true) { "?" } else { "" }
    }
}

fn domain_name(arguments: &[String]) -> String {
    let [rank, index, strides, distribution, kind, _] = arguments else {
        unreachable!("a domain has six generic fields")
    };
    let name = match Case::named(kind) {
        Some(Case::Associative) => format!("domain({index})"),
        None if kind != "?" => format!("sparse subdomain(domain({rank},{index},{strides}))"),
        _ => format!("domain({rank},{index},{strides})"),
    };
    let is_default = distribution == "?" || distribution.starts_with(INTERNAL_PREFIX);
    if is_default { name } else { format!("{name} dmapped {distribution}") }
}
