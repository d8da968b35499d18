//! Types and `param`s as Chapel prints them.

use belfry_typed::{Constant, Type, TypeId};

use super::{Builtin, Generic, RecordDeclId};
use crate::operand::{Operand, Static};
use crate::resolver::Resolver;

impl Resolver<'_> {
    pub fn type_name(&self, ty: TypeId) -> String {
        match &self.types()[ty] {
            Type::Void => "void".into(),
            Type::Nothing => "nothing".into(),
            Type::Bool => "bool".into(),
            Type::Int(int) => format!("{}({})", if int.signed { "int" } else { "uint" }, int.bits),
            Type::Real(bits) => format!("real({bits})"),
            Type::Enum(id) => self.enums[*id].decl.name.name.to_string(),
            Type::Pointer(target) => format!("c_ptr({})", self.type_name(*target)),
            Type::Tuple(parts)
                if parts.iter().all(|part| *part == parts[0]) && !parts.is_empty() =>
            {
                format!("{}*{}", parts.len(), self.type_name(parts[0]))
            }
            Type::Tuple(parts) => {
                format!("({})", join(parts.iter().map(|&part| self.type_name(part))))
            }
            Type::Record(_) if self.builtin_of(ty) == Some(Builtin::Proc) => {
                self.proc_type_name(ty)
            }
            Type::Record(record) => self.types().records[*record].name.clone(),
            Type::Array(array) | Type::Lazy(array) => {
                format!("[{}] {}", self.type_name(array.domain), self.type_name(array.element))
            }
            Type::Class(_) => self.class_name(self.class(ty).expect("it is a class")),
            Type::Nil => "nil".into(),
            Type::Generic(id) => self.generic_name(&self.generics[id.index()]),
        }
    }

    fn generic_name(&self, generic: &Generic) -> String {
        match generic {
            Generic::Any => "?".into(),
            Generic::Integral => "integral".into(),
            Generic::Numeric => "numeric".into(),
            Generic::AnyWidth(base) => self.type_name(*base).replace("64", "?"),
            Generic::Text => "string or bytes".into(),
            Generic::Enum => "enum".into(),
            Generic::AnyRecord => "record".into(),
            Generic::Tuple => "tuple".into(),
            Generic::Array => "[]".into(),
            Generic::Class(class) => self.class_name(*class),
            Generic::Record(decl, arguments) if arguments.iter().all(Option::is_none) => {
                self.record_decls[*decl].name.to_string()
            }
            Generic::Record(decl, arguments) => self.record_name(*decl, arguments.iter().copied()),
        }
    }

    pub(super) fn record_name(
        &self,
        decl: RecordDeclId,
        arguments: impl Iterator<Item = Option<Static>>,
    ) -> String {
        let name = self.record_decls[decl].name;
        let arguments = join(arguments.map(|argument| match argument {
            None => "?".into(),
            Some(Static::Type(ty)) => self.type_name(ty),
            Some(Static::Param(Constant::String(text), _)) => format!("\"{text}\""),
            Some(Static::Param(constant, ty)) => self.constant_text(constant, ty),
        }));
        match self.record_decls[decl].builtin {
            Some(Builtin::Atomic) => format!("{name} {arguments}"),
            Some(Builtin::Sync) if let Some((held, once)) = arguments.rsplit_once(',') => {
                format!("{} {held}", if once == "true" { "single" } else { "sync" })
            }
            Some(Builtin::Domain) => domain_name(&arguments),
            _ if arguments.is_empty() => name.to_string(),
            _ => format!("{name}({arguments})"),
        }
    }

    /// What casting the `param` to a string gives.
    pub fn constant_text(&self, constant: Constant, ty: TypeId) -> String {
        match (constant, &self.types()[ty]) {
            (Constant::Int(ordinal), Type::Enum(id)) => {
                self.enums[*id].decl.constants[ordinal as usize].name.name.to_string()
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

    /// An argument, as the message for an unresolved call shows it.
    pub fn operand_name(&self, operand: &Operand) -> String {
        match operand {
            Operand::Value(value) => self.type_name(value.ty),
            Operand::Type(ty) => format!("type {}", self.type_name(ty.ty)),
        }
    }
}

fn join(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(",")
}

/// `arguments` are the rank, the index type, the strides and the kind.
fn domain_name(arguments: &str) -> String {
    let (rest, kind) = arguments.rsplit_once(',').expect("a domain has several generic fields");
    match kind {
        "associative" => format!("domain({})", &rest["1,".len()..rest.len() - ",one".len()]),
        "sparseSubdomain" => format!("sparse subdomain(domain({rest}))"),
        _ => format!("domain({rest})"),
    }
}
