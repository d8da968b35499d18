//! C's types and names as Chapel spells them. `None` is for a type that Chapel cannot say.

use lang_c::ast::{
    ArraySize, Constant, DeclarationSpecifier, Declarator, DeclaratorKind, DerivedDeclarator,
    Expression, IntegerBase, SpecifierQualifier, StructKind, StructType, TypeQualifier,
    TypeSpecifier,
};
use lang_c::span::Node;

/// What stands before a declarator.
#[derive(Default)]
pub struct Base<'a> {
    pub specifiers: Vec<&'a TypeSpecifier>,
    pub is_const: bool,
    /// What the specifiers stand for, if they are a typedef's name and Chapel can say that.
    pub alias_of: Option<String>,
}

impl<'a> Base<'a> {
    pub fn of_declaration(written: &'a [Node<DeclarationSpecifier>]) -> Self {
        let mut base = Base::default();
        for each in written {
            match &each.node {
                DeclarationSpecifier::TypeSpecifier(it) => base.specifiers.push(&it.node),
                DeclarationSpecifier::TypeQualifier(it) => base.qualify(&it.node),
                _ => {}
            }
        }
        base
    }

    pub fn of_field(written: &'a [Node<SpecifierQualifier>]) -> Self {
        let mut base = Base::default();
        for each in written {
            match &each.node {
                SpecifierQualifier::TypeSpecifier(it) => base.specifiers.push(&it.node),
                SpecifierQualifier::TypeQualifier(it) => base.qualify(&it.node),
                SpecifierQualifier::Extension(_) => {}
            }
        }
        base
    }

    fn qualify(&mut self, qualifier: &TypeQualifier) {
        self.is_const |= *qualifier == TypeQualifier::Const;
    }

    pub fn structure(&self) -> Option<&'a StructType> {
        match self.specifiers[..] {
            [TypeSpecifier::Struct(it)] if it.node.kind.node == StructKind::Struct => {
                Some(&it.node)
            }
            _ => None,
        }
    }

    fn name(&self) -> Option<String> {
        use TypeSpecifier::*;
        if let Some(structure) = self.structure() {
            return Some(struct_name(&structure.identifier.as_ref()?.node.name));
        }
        let mut rest = self.specifiers.clone();
        rest.retain(|it| !matches!(it, Signed | Unsigned | Int));
        let sign = if self.specifiers.contains(&&Unsigned) { "u" } else { "" };
        Some(match rest[..] {
            [] => format!("c_{sign}int"),
            [Char] => format!("c_{sign}char"),
            [Short] => format!("c_{sign}short"),
            [Long] | [Long, Long] => format!("c_{sign}long"),
            [Void] => "void".into(),
            [Bool] => "bool".into(),
            [Float] => "c_float".into(),
            [Double] => "c_double".into(),
            [Float, Complex] | [Complex, Float] => "complex(64)".into(),
            [Double, Complex] | [Complex, Double] => "complex(128)".into(),
            [Enum(_)] => "c_int".into(),
            [TypedefName(name)] => {
                self.alias_of.clone().unwrap_or_else(|| chapel_name(&name.node.name))
            }
            _ => return None,
        })
    }

    /// The type that `derived` makes of this one.
    pub fn ty(&self, derived: &[Node<DerivedDeclarator>]) -> Option<String> {
        self.derive(derived, OuterArray::Stays)
    }

    /// The same for a formal. Only an array that is written out there can become a pointer.
    pub fn formal_type(&self, derived: &[Node<DerivedDeclarator>]) -> Option<String> {
        let ty = self.derive(derived, OuterArray::Decays)?;
        let is_named_array = derived.is_empty() && ty.starts_with("c_array");
        (!is_named_array).then_some(ty)
    }

    fn derive(&self, derived: &[Node<DerivedDeclarator>], outer: OuterArray) -> Option<String> {
        let pointers =
            derived.iter().take_while(|it| matches!(it.node, DerivedDeclarator::Pointer(_)));
        let arrays = derived[pointers.clone().count()..].iter().enumerate().rev();
        let (mut ty, mut is_const) = (self.name()?, self.is_const);
        let mut point_to = |ty: String| {
            format!("c_ptr{}({ty})", if std::mem::take(&mut is_const) { "Const" } else { "" })
        };
        for _ in pointers {
            ty = point_to(ty);
        }
        for (position, array) in arrays {
            let DerivedDeclarator::Array(array) = &array.node else { return None };
            ty = match (position, outer) {
                (0, OuterArray::Decays) => point_to(ty),
                _ => format!("c_array({ty}, {})", length(&array.node.size)?),
            };
        }
        Some(ty)
    }
}

/// What becomes of the outermost array in a declarator.
#[derive(Clone, Copy)]
enum OuterArray {
    Stays,
    /// To a pointer, as in a formal.
    Decays,
}

fn length(size: &ArraySize) -> Option<&str> {
    let ArraySize::VariableExpression(size) = size else { return None };
    let Expression::Constant(size) = &size.node else { return None };
    match &size.node {
        Constant::Integer(size) if size.base == IntegerBase::Decimal => Some(&size.number),
        _ => None,
    }
}

/// `None` for one in parentheses too, as a pointer to a function is.
pub fn declared_name(declarator: &Declarator) -> Option<&str> {
    match &declarator.kind.node {
        DeclaratorKind::Identifier(name) => Some(&name.node.name),
        _ => None,
    }
}

/// A word that Chapel reserves gets `c_` in front.
pub fn chapel_name(name: &str) -> String {
    if belfry_syntax::is_reserved(name) { format!("c_{name}") } else { name.into() }
}

/// C keeps the tags of structs apart from other names.
pub fn struct_name(tag: &str) -> String {
    format!("chpl_struct_{tag}")
}
