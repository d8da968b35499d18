//! The types that the language names itself, and the library's records that the compiler knows.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{ArrayType, Constant, Expr, IntType, Management, Name, Type, TypeId};

use super::{Generic, RecordDeclId};
use crate::error::{Result, error, unsupported};
use crate::names::{Binding, Found};
use crate::operand::{Operand, Shape, Static, TypeExpr};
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
        let ty = match name.as_str() {
            "none" => {
                return Some(Binding::Known(
                    Expr::constant(Constant::None, TypeId::NOTHING, span).into(),
                ));
            }
            "nil" => {
                let nil = Expr::zero(TypeId::NIL, span);
                return Some(Binding::Known(nil.into()));
            }
            "object" => return Some(Binding::Record(self.builtin_decl(Builtin::RootClass))),
            "noinit" => return Some(Binding::Known(self.no_init(span).into())),
            "string" => return Some(Binding::Record(self.builtin_decl(Builtin::String))),
            "domain" => return Some(Binding::Record(self.builtin_decl(Builtin::Domain))),
            "sync" => return Some(Binding::Record(self.builtin_decl(Builtin::Sync))),
            "locale" => return Some(Binding::Record(self.builtin_decl(Builtin::Locale))),
            "imag" => return Some(Binding::Record(self.builtin_decl(Builtin::Imag))),
            "complex" => return Some(Binding::Record(self.builtin_decl(Builtin::Complex))),
            "bytes" => return Some(Binding::Record(self.builtin_decl(Builtin::Bytes))),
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
        };
        Some(Binding::Known(ty.into()))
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

    /// `[domain] element`
    pub fn array_type_expr(&mut self, domain: Expr, element: TypeExpr) -> Result<TypeExpr> {
        if self.is_generic(element.ty) {
            return error(
                domain.span,
                format!("the element type '{}' is generic", self.type_name(element.ty)),
            );
        }
        let array = self.array_over(domain.ty, element.ty);
        Ok(TypeExpr {
            ty: self.intern(Type::Array(array)),
            shape: Some(Box::new(Shape { domain, element })),
        })
    }

    /// The type of an array that owns its elements.
    pub fn array_over(&self, domain: TypeId, element: TypeId) -> ArrayType {
        // `strideKind.one` is the first constant of its enum.
        ArrayType {
            domain,
            element,
            rank: if self.is_irregular(domain) { 1 } else { self.domain_parameter(domain, "rank") },
            strided: self.domain_parameter(domain, "strides") != 0,
            view: false,
            was_lazy: false,
        }
    }

    pub fn domain_parameter(&self, domain: TypeId, name: &str) -> usize {
        match self.static_field(domain, name.into()) {
            Some(Static::Param(Constant::Int(value), _)) => value as usize,
            _ => unreachable!("a domain has a param field '{name}'"),
        }
    }

    /// The type of a variable that is initialised from a value of type `ty`.
    pub fn stored_type(&mut self, ty: TypeId) -> TypeId {
        match self.types()[ty] {
            Type::Array(array) | Type::Lazy(array) => {
                self.intern(Type::Array(self.array_over(array.domain, array.element)))
            }
            _ => ty,
        }
    }

    /// `value.type`
    pub fn type_of(&mut self, value: Expr) -> Result<TypeExpr> {
        let (ty, span) = (self.stored_type(value.ty), value.span);
        // The library only asks questions of `.type`, some of them to build the very domain.
        let Some(array) = self.types().array(value.ty).filter(|_| !self.in_library(span)) else {
            return Ok(ty.into());
        };
        let domain = self.domain_of(value, span)?;
        Ok(TypeExpr { ty, shape: Some(Box::new(Shape { domain, element: array.element.into() })) })
    }

    pub fn domain_of(&mut self, array: Expr, span: Span) -> Result<Expr> {
        self.call_library("chpl_domainOf", [array.into()], span)
    }

    /// `count * element`
    pub fn star_tuple_type(
        &mut self,
        count: &Operand,
        element: TypeExpr,
        span: Span,
    ) -> Result<TypeId> {
        const LARGEST: i128 = crate::limits::MOST_PARTS as i128;
        match count.as_constant() {
            Some(Constant::Int(count @ 1..=LARGEST)) => {
                self.tuple_type(vec![element; count as usize], span)
            }
            Some(Constant::Int(count)) => {
                error(span, format!("a tuple's size must be 1 to {LARGEST}, not {count}"))
            }
            _ => error(span, "a tuple's size must be a param integer"),
        }
    }

    pub fn tuple_type(&mut self, parts: Vec<TypeExpr>, span: Span) -> Result<TypeId> {
        if parts.iter().any(|part| part.shape.is_some()) {
            return unsupported(span, "array types inside a tuple type");
        }
        let parts: Vec<_> = parts.into_iter().map(|part| part.ty).collect();
        self.check_size(parts.clone(), span)?;
        Ok(self.intern(Type::Tuple(parts)))
    }

    /// The record that `expr` names, if it is just the name of one.
    pub fn named_record(&mut self, expr: &'a ast::Expr) -> Result<Option<RecordDeclId>> {
        Ok(match self.find(expr)? {
            Some(Found::Binding(Binding::Record(record), _)) => {
                self.link(record).map(|()| Some(record))?
            }
            _ => None,
        })
    }
}
