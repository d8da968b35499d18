//! The types that the language names itself, and the library's records that the compiler knows.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Constant, Expr, IntType, Management, Name, Type, TypeId};

use super::{Generic, RecordDeclId};
use crate::error::{Result, error};
use crate::names::Binding;
use crate::resolver::Resolver;

/// A record of the library that literals and loops depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Atomic,
    Sync,
    String,
    Range,
    Domain,
    Locale,
    Pointer,
    ConstPointer,
    Imag,
    Complex,
    Bytes,
    /// `byteIndex` or `codepointIndex`
    TextIndex,
    RootClass,
    /// A procedure as a value.
    Proc,
    /// What `extern type` declares.
    Opaque,
}

impl Builtin {
    /// `name` is that of a declaration, which differs from the type's where that is reserved.
    pub fn declared_as(name: &str) -> Option<Self> {
        Some(match name {
            "_atomic" => Builtin::Atomic,
            "_sync" => Builtin::Sync,
            "_string" => Builtin::String,
            "range" => Builtin::Range,
            "_domain" => Builtin::Domain,
            "_locale" => Builtin::Locale,
            "c_ptr" => Builtin::Pointer,
            "c_ptrConst" => Builtin::ConstPointer,
            "RootClass" => Builtin::RootClass,
            "_proc" => Builtin::Proc,
            "_imag" => Builtin::Imag,
            "_complex" => Builtin::Complex,
            "_opaque" => Builtin::Opaque,
            "_bytes" => Builtin::Bytes,
            "byteIndex" | "codepointIndex" => Builtin::TextIndex,
            _ => return None,
        })
    }
}

impl<'a> Resolver<'a> {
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
            "chpl_text" => self.generic(Generic::Text),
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
            "_tuple" => self.generic(Generic::Tuple),
            "_array" => self.generic(Generic::Array),
            _ => return None,
        })
    }

    pub fn builtin_decl(&mut self, builtin: Builtin) -> RecordDeclId {
        self.load_declaration_of(builtin);
        let found = self.record_decls.position(|decl| decl.builtin == Some(builtin));
        found.expect("the automatic modules declare the built-in records")
    }

    pub fn builtin_of(&self, ty: TypeId) -> Option<Builtin> {
        self.record_decls[self.decl_of(ty)?].builtin
    }

    pub fn is_domain(&self, ty: TypeId) -> bool {
        self.builtin_of(ty) == Some(Builtin::Domain)
    }

    pub fn is_range(&self, ty: TypeId) -> bool {
        self.builtin_of(ty) == Some(Builtin::Range)
    }

    /// Whether it is a `c_ptr` or a `c_ptrConst`, whose one field is a raw pointer.
    pub fn is_c_pointer(&self, ty: TypeId) -> bool {
        matches!(self.builtin_of(ty), Some(Builtin::Pointer | Builtin::ConstPointer))
    }

    pub fn is_text(&self, ty: TypeId) -> bool {
        matches!(self.builtin_of(ty), Some(Builtin::String | Builtin::Bytes))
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
            (Type::Real(_), 32 | 64) => Type::Real(bits as u8),
            _ => return error(width.span, format!("illegal size {bits} for a numeric type")),
        };
        Ok(self.intern(ty))
    }
}
