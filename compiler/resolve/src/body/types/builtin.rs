//! The types that the language names itself.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Constant, Expr, IntType, Management, Name, Type, TypeId};

use crate::body::BodyResolver;
use crate::declarations::{Binding, RecordDeclId};
use crate::error::{Result, error};
use crate::instances::Generic;
use crate::lang_items::{Builtin, Family, Item};

impl<'a> BodyResolver<'_, 'a> {
    /// What a name that no scope declares means, if the language defines it.
    pub fn builtin_binding(&mut self, name: Name, span: Span) -> Option<Binding> {
        let value = |value: Expr| Some(Binding::Known(value.into()));
        let record = match name.as_str() {
            "object" => Builtin::RootClass,
            "string" => Builtin::String,
            "bytes" => Builtin::Bytes,
            "domain" => Builtin::Domain,
            "sync" => Builtin::Sync,
            "locale" => Builtin::Locale,
            "imag" => Builtin::Imag,
            "complex" => Builtin::Complex,
            "none" => return value(Expr::constant(Constant::None, TypeId::NOTHING, span)),
            "nil" => return value(Expr::zero(TypeId::NIL, span)),
            "noinit" => return value(self.no_init(span)),
            _ => return self.builtin_type(name).map(|ty| Binding::Known(ty.into())),
        };
        Some(Binding::Record(self.builtin_decl(record)))
    }

    fn builtin_type(&mut self, name: Name) -> Option<TypeId> {
        Some(match name.as_str() {
            _ if let Some(family) = Family::named(&name) => self.generic(match family {
                Family::Array => Generic::Array,
                Family::Iterator => Generic::Iterator,
                Family::Tuple => Generic::Tuple,
                Family::Text => Generic::Text,
            }),
            "void" => TypeId::VOID,
            "nothing" => TypeId::NOTHING,
            "bool" => TypeId::BOOL,
            "int" => TypeId::INT,
            "uint" => TypeId::UINT,
            "real" => TypeId::REAL,
            "integral" => self.generic(Generic::Integral),
            "numeric" => self.generic(Generic::Numeric),
            "enum" | "enumerated" => self.generic(Generic::Enum),
            "record" => self.generic(Generic::AnyRecord),
            "class" => self.any_class(None),
            "owned" => self.any_class(Some(Management::Owned)),
            "shared" => self.any_class(Some(Management::Shared)),
            "borrowed" => self.any_class(Some(Management::Borrowed)),
            "unmanaged" => self.any_class(Some(Management::Unmanaged)),

            _ => return None,
        })
    }

    pub fn builtin_decl(&mut self, builtin: Builtin) -> RecordDeclId {
        self.loader().load_module_of(builtin);
        let found = self.decls.records.position(|decl| decl.builtin == Some(builtin));
        found.expect("the automatic modules declare the built-in records")
    }

    pub fn string_type(&mut self, span: Span) -> Result<TypeId> {
        let decl = self.builtin_decl(Builtin::String);
        self.record_type(decl, Vec::new(), span)
    }

    pub fn string_constant(&mut self, text: &str, span: Span) -> Result<Expr> {
        Ok(Expr::constant(Constant::String(text.into()), self.string_type(span)?, span))
    }

    pub fn c_string_type(&mut self) -> TypeId {
        let c_char = self.intern(Type::Int(IntType { bits: 8, signed: true }));
        self.intern(Type::Pointer(c_char))
    }

    /// `int(32)`, `real(?)` and their kin, where `base` is `int`, `uint` or `real`.
    pub fn sized_type(&mut self, base: TypeId, width: &'a ast::Expr) -> Result<TypeId> {
        if width.is_question_mark() {
            return Ok(self.generic(Generic::AnyWidth(base)));
        }
        let bits = self.param_int(width)?;
        let ty = match (&self.types()[base], bits) {
            (Type::Int(int), 8 | 16 | 32 | 64) => Type::Int(IntType { bits: bits as u8, ..*int }),
            (Type::Real(_), 16 | 32 | 64) => Type::Real(bits as u8),
            _ => return error(width.span, format!("illegal size {bits} for a numeric type")),
        };
        Ok(self.intern(ty))
    }
}
