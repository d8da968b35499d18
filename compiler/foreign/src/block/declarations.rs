//! The Chapel declaration for each name that some C declares.

use std::collections::BTreeMap;

use lang_c::ast::{
    DeclarationSpecifier, Declarator, DeclaratorKind, DerivedDeclarator, Ellipsis,
    ExternalDeclaration, FunctionDeclarator, StorageClassSpecifier, StructDeclaration, StructType,
    TranslationUnit, TypeSpecifier,
};
use lang_c::span::Node;
use rustc_hash::FxHashMap;

use super::spelling::{Base, chapel_name, declared_name, struct_name};
use crate::text::words;

#[derive(Default)]
pub struct Declarations {
    /// By their names in Chapel.
    all: BTreeMap<String, Declaration>,
    /// What each typedef stands for. Its uses are spelt out, since structs may refer to each other.
    aliases: FxHashMap<String, String>,
}

struct Declaration {
    text: String,
    /// In the preprocessed C.
    offset: usize,
    /// The types that it needs. A `char` has no declaration, so not every word is one.
    needs: String,
}

impl Declarations {
    pub fn of(unit: &TranslationUnit) -> Self {
        let mut all = Declarations::default();
        for Node { node, span } in &unit.0 {
            match node {
                ExternalDeclaration::Declaration(Node { node, .. }) => {
                    let declarators = node.declarators.iter().map(|it| &it.node.declarator.node);
                    all.add_group(&node.specifiers, declarators, span.start);
                }
                ExternalDeclaration::FunctionDefinition(Node { node, .. }) => {
                    all.add_group(&node.specifiers, [&node.declarator.node], span.start);
                }
                ExternalDeclaration::StaticAssert(_) => {}
            }
        }
        all
    }

    /// Those that are wanted, by name and offset, and the types that they need.
    pub fn text(&self, is_wanted: impl Fn(&str, usize) -> bool) -> String {
        let wanted = self.all.iter().filter(|(name, it)| is_wanted(name, it.offset));
        let mut waiting: Vec<_> = wanted.map(|(name, _)| name.as_str()).collect();
        let mut chosen = BTreeMap::new();
        while let Some(name) = waiting.pop() {
            if let Some(declaration) = self.all.get(name)
                && chosen.insert(name, &declaration.text).is_none()
            {
                waiting.extend(words(&declaration.needs));
            }
        }
        chosen.values().map(|text| format!("{text}\n")).collect()
    }

    pub fn add_constant(&mut self, name: &str, ty: &str, offset: usize) {
        self.add(name, ty.into(), offset, |it| format!("extern \"{name}\" const {it}: {ty};"));
    }

    fn add(&mut self, name: &str, needs: String, offset: usize, text: impl FnOnce(&str) -> String) {
        let name = chapel_name(name);
        self.all.insert(name.clone(), Declaration { text: text(&name), offset, needs });
    }

    fn add_group<'a>(
        &mut self,
        specifiers: &[Node<DeclarationSpecifier>],
        declarators: impl IntoIterator<Item = &'a Declarator>,
        offset: usize,
    ) {
        let mut base = Base::of_declaration(specifiers);
        self.note_base(&mut base, offset);
        let is_typedef = specifiers.iter().any(|it| {
            matches!(&it.node, DeclarationSpecifier::StorageClass(class)
                if class.node == StorageClassSpecifier::Typedef)
        });
        for declarator in declarators {
            match (is_typedef, innermost_name(declarator)) {
                (true, Some(name)) => self.add_typedef(name, &base, declarator, offset),
                _ => _ = self.add_value(&base, declarator, offset),
            }
        }
    }

    /// Looks up the typedef that `base` names, or adds the struct or the enum that it does.
    fn note_base(&mut self, base: &mut Base, offset: usize) {
        if let [TypeSpecifier::TypedefName(name)] = base.specifiers[..] {
            base.alias_of = self.aliases.get(&name.node.name).cloned();
        }
        if let [TypeSpecifier::Enum(definition)] = base.specifiers[..] {
            for constant in &definition.node.enumerators {
                self.add_constant(&constant.node.identifier.node.name, "c_int", offset);
            }
        }
        let Some(structure) = base.structure() else { return };
        let Some(Node { node: tag, .. }) = &structure.identifier else { return };
        let name = struct_name(&tag.name);
        if structure.declarations.is_some() || !self.all.contains_key(&name) {
            self.add_record(&name, &format!("struct {}", tag.name), structure, offset);
        }
        if !self.all.contains_key(&tag.name) {
            self.add(&tag.name, name.clone(), offset, |it| format!("type {it} = {name};"));
        }
    }

    /// It lists the fields that Chapel can say, which is all that an extern record must.
    fn add_record(&mut self, name: &str, c_name: &str, structure: &StructType, offset: usize) {
        let (mut fields, mut needs) = (String::new(), String::new());
        for member in structure.declarations.iter().flatten() {
            let StructDeclaration::Field(Node { node: member, .. }) = &member.node else {
                continue;
            };
            let mut base = Base::of_field(&member.specifiers);
            self.note_base(&mut base, offset);
            let whole = member.declarators.iter().filter(|it| it.node.bit_width.is_none());
            for Node { node: field, .. } in whole.filter_map(|it| it.node.declarator.as_ref()) {
                if let Some(name) = declared_name(field).filter(|&name| chapel_name(name) == name)
                    && let Some(ty) = base.ty(&field.derived)
                {
                    fields += &format!(" var {name}: {ty};");
                    needs += &format!(" {ty}");
                }
            }
        }
        self.add(name, needs, offset, |it| {
            format!("extern \"{c_name}\" record {it} {{{fields} }}")
        });
    }

    fn add_typedef(&mut self, name: &str, base: &Base, declarator: &Declarator, offset: usize) {
        let ty = declared_name(declarator).and_then(|_| base.ty(&declarator.derived));
        match (ty, base.structure()) {
            (Some(ty), _) => {
                // CTypes has `c_uint` already.
                if chapel_name(name) != ty {
                    self.add(name, ty.clone(), offset, |it| format!("type {it} = {ty};"));
                }
                self.aliases.insert(name.into(), ty);
            }
            (None, Some(structure))
                if declarator.derived.is_empty() && declared_name(declarator).is_some() =>
            {
                self.add_record(name, name, structure, offset);
            }
            _ => {
                self.add(name, String::new(), offset, |it| format!("extern \"{name}\" type {it};"))
            }
        }
    }

    /// A function or a variable. `None` if Chapel cannot say its type.
    fn add_value(&mut self, base: &Base, declarator: &Declarator, offset: usize) -> Option<()> {
        let name = declared_name(declarator)?;
        let (formals, result) = match declarator.derived.split_last() {
            Some((last, result)) if let DerivedDeclarator::Function(function) = &last.node => {
                (self.formals(&function.node, offset)?, result)
            }
            Some((last, result)) if matches!(last.node, DerivedDeclarator::KRFunction(_)) => {
                (Vec::new(), result)
            }
            _ => {
                let ty = base.ty(&declarator.derived)?;
                let kind = if base.is_const && !ty.starts_with("c_ptr") { "const" } else { "var" };
                self.add(name, ty.clone(), offset, |it| {
                    format!("extern \"{name}\" {kind} {it}: {ty};")
                });
                return Some(());
            }
        };
        let result = base.ty(result)?;
        let list: Vec<_> = formals.iter().map(|(name, ty)| format!("{name}{ty}")).collect();
        let needs = formals.iter().fold(result.clone(), |needs, (_, ty)| needs + ty);
        self.add(name, needs, offset, |it| {
            format!("extern \"{name}\" proc {it}({}): {result};", list.join(", "))
        });
        Some(())
    }

    /// The name of each, and what follows it.
    fn formals(
        &mut self,
        function: &FunctionDeclarator,
        offset: usize,
    ) -> Option<Vec<(String, String)>> {
        let mut formals = Vec::new();
        for (position, Node { node: parameter, .. }) in function.parameters.iter().enumerate() {
            let mut base = Base::of_declaration(&parameter.specifiers);
            self.note_base(&mut base, offset);
            let (kind, derived) = match &parameter.declarator {
                Some(Node { node, .. }) => (&node.kind.node, &node.derived[..]),
                None => (&DeclaratorKind::Abstract, &[][..]),
            };
            let name = match kind {
                // One that is named after a type would hide it.
                DeclaratorKind::Identifier(name) if !self.all.contains_key(&name.node.name) => {
                    chapel_name(&name.node.name)
                }
                DeclaratorKind::Declarator(_) => return None,
                _ => format!("arg{position}"),
            };
            let ty = base.formal_type(derived)?;
            formals.extend((ty != "void").then(|| (name, format!(": {ty}"))));
        }
        formals
            .extend((function.ellipsis == Ellipsis::Some).then(|| ("rest".into(), "...".into())));
        Some(formals)
    }
}

fn innermost_name(declarator: &Declarator) -> Option<&str> {
    match &declarator.kind.node {
        DeclaratorKind::Declarator(inner) => innermost_name(&inner.node),
        _ => declared_name(declarator),
    }
}
