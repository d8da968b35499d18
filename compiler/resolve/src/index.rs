//! What each name of the user's has meant, for an editor. It is read from what resolution leaves behind,
//! whether or not that found mistakes.

use belfry_diagnostics::{FileId, Span};
use belfry_syntax::ast::{Ident, ProcKind, VarKind};
use belfry_typed::{Name, Program, Type, TypeId};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::declarations::{Binding, Declarations, Proc, ScopeId};
use crate::instances::{Instances, TypeFacts};
use crate::lang_items::{Family, INTERNAL_PREFIX, Item};
use crate::operand::Operand;

/// The numbers are positions in `declared`, or for a group in `groups`.
#[derive(Default)]
pub struct Index {
    /// All that is the user's, and what of the library's is in reach.
    pub declared: Vec<(Span, Declared)>,
    pub mentions: Vec<(Span, usize)>,
    pub groups: Vec<Vec<usize>>,
    /// The group of what the modules of each file get from those that they use.
    pub imported: Vec<(FileId, usize)>,
}

#[derive(Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    pub kind: Kind,
    /// As Chapel, once for each instantiation in which it differs.
    pub descriptions: Vec<String>,
    /// The group of what may follow `name.`.
    pub members: Option<usize>,
    /// The same for `name(...).`, which is an element or a result.
    pub applied_members: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Module,
    Type,
    Procedure,
    Method,
    Field,
    Variable,
    Constant,
}

/// Whose members a group holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Scope(ScopeId),
    Type(TypeId),
}

struct Indexer<'r, 'a> {
    types: TypeFacts<'r, 'a>,
    program: &'r Program,
    index: Index,
    positions: FxHashMap<(Span, Name), usize>,
    /// Of each group.
    owners: IndexSet<Owner>,
}

pub fn make(decls: &Declarations, instances: &Instances, program: &Program) -> Index {
    let types = TypeFacts { types: &program.types, made: &instances.types, decls };
    let (index, positions, owners) = Default::default();
    let mut indexer = Indexer { types, program, index, positions, owners };
    indexer.add_declarations();
    indexer.add_results();
    let users = decls.modules.iter().filter(|it| !decls.in_library(it.span));
    for module in users {
        for scope in decls.uses_in_reach(module.scope).into_iter().map(|it| it.scope) {
            let group = indexer.owners.insert_full(Owner::Scope(scope)).0;
            indexer.index.imported.push((module.span.file, group));
        }
    }
    indexer.index.groups = indexer.owners.iter().map(|&owner| indexer.members(owner)).collect();

    let uses =
        decls.scopes.iter().flat_map(|scope| &scope.uses).filter_map(|used| match used.target {
            Binding::Module(module) => Some((used.span?, decls.modules[module].span)),
            _ => None,
        });
    let named = |span: Span| Name::from(decls.sources.text(span));
    for (span, declared) in instances.mentions.names.iter().copied().chain(uses) {
        let position = [named(span), named(declared)]
            .into_iter()
            .find_map(|it| indexer.positions.get(&(declared, it)));
        indexer
            .index
            .mentions
            .extend(position.filter(|_| !decls.in_library(span)).map(|&it| (span, it)));
    }
    indexer.index.mentions.sort_by_key(|&(span, declared)| (span.file, span.start, declared));
    indexer.index.mentions.dedup();
    indexer.index
}

/// Those of a record, a class or their array, or the constants of an enum.
pub fn fields_of(types: TypeFacts, ty: TypeId) -> Vec<Ident> {
    let (decls, element) = (types.decls, types.array_like(ty).map_or(ty, |array| array.element));
    let lineage = types.decl_of(element).into_iter().flat_map(|decl| decls.decl_lineage(decl));
    let mut names: Vec<_> =
        lineage.flat_map(|decl| &decls.records[decl].fields).map(|it| it.name).collect();
    if let Type::Enum(id) = types[ty] {
        names.extend(decls.enums[id].decl.constants.iter().map(|it| it.name));
    }
    names
}

impl Indexer<'_, '_> {
    fn add_declarations(&mut self) {
        let decls = self.types.decls;
        for module in &decls.modules {
            let position = self.add(Ident { name: module.name, span: module.span }, Kind::Module);
            self.describe(
                position,
                format!("module {}", module.name),
                Some(Owner::Scope(module.scope)),
            );
        }
        for field in decls.records.iter().flat_map(|record| &record.fields) {
            self.add(field.name, Kind::Field);
        }
        for proc in decls.procs.iter().filter(|it| !it.decl.name.name.is_empty()) {
            let kind = if proc.receiver_name.is_some() { Kind::Method } else { Kind::Procedure };
            let position = self.add(proc.decl.name, kind);
            self.describe(position, signature(decls, proc), None);
        }
        for (id, scope) in decls.scopes.iter_enumerated() {
            let is_public =
                decls.module_at(id).is_some() || decls.enums.iter().any(|it| it.scope == id);
            for (&name, entry) in
                scope.names.iter().filter(|it| is_public || !decls.in_library(it.1.span))
            {
                self.add_binding(Ident { name, span: entry.span }, &entry.binding);
            }
        }
    }

    fn add_binding(&mut self, ident: Ident, binding: &Binding) {
        let (name, types) = (ident.name, self.types);
        let (kind, description, ty) = match binding {
            Binding::Variable(id) => {
                let ty = self.program.type_of(*id);
                (Kind::Variable, Some(format!("{name}: {}", types.type_name(ty))), Some(ty))
            }
            Binding::Known(Operand::Value(value)) => {
                let shown = value
                    .as_constant()
                    .map(|it| format!(" = {}", types.constant_text(it, value.ty)));
                let description =
                    format!("{name}: {}{}", types.type_name(value.ty), shown.unwrap_or_default());
                (Kind::Constant, Some(description), Some(value.ty))
            }
            Binding::Known(ty) => {
                let description = match types.type_name(ty.ty()) {
                    same if same == *name => format!("enum {name}"),
                    other => format!("type {name} = {other}"),
                };
                (Kind::Type, Some(description), Some(ty.ty()))
            }
            Binding::Record(decl) => {
                let record = &types.decls.records[*decl];
                let keyword = format!("{:?}", record.kind).to_lowercase();
                let member = |it: &_| format!("\n  {};", field_text(types.decls, it));
                let fields = record.fields.iter().filter(|it| is_for_users(&it.name.name));
                let description =
                    format!("{keyword} {name} {{{}\n}}", String::from_iter(fields.map(member)));
                (Kind::Type, Some(description), None)
            }
            Binding::Interface(_) => (Kind::Type, Some(format!("interface {name}")), None),
            Binding::Module(_) | Binding::UnderConstruction => return,
            _ => (Kind::Variable, None, None),
        };
        let position = self.add(ident, kind);
        if let Some(description) = description.filter(|_| ty != Some(TypeId::ERROR)) {
            self.describe(position, description, ty.map(Owner::Type));
        }
        self.apply(position, ty.and_then(|ty| types.array(ty)).map(|array| array.element));
    }

    /// The type of what each procedure returns, where its declaration leaves that open.
    fn add_results(&mut self) {
        for (id, function) in
            self.program.functions.iter_enumerated().filter(|(_, it)| it.is_declared)
        {
            let Some(&position) = self.positions.get(&(function.span, function.name)) else {
                continue;
            };
            let result = self.program.result_of(id);
            if result != TypeId::VOID && result != TypeId::ERROR && !function.in_library {
                let verb = if function.is_iterator { "yields" } else { "returns" };
                self.describe(
                    position,
                    format!("// {verb} {}", self.types.type_name(result)),
                    None,
                );
                self.apply(position, Some(result));
            }
        }
    }

    fn add(&mut self, Ident { name, span }: Ident, kind: Kind) -> usize {
        *self.positions.entry((span, name)).or_insert_with(|| {
            let (name, descriptions) = (name.to_string(), Vec::new());
            let declared =
                Declared { name, kind, descriptions, members: None, applied_members: None };
            self.index.declared.push((span, declared));
            self.index.declared.len() - 1
        })
    }

    fn describe(&mut self, position: usize, description: String, owner: Option<Owner>) {
        let declared = &mut self.index.declared[position].1;
        if !declared.descriptions.contains(&description) {
            declared.descriptions.push(description);
        }
        declared.members = declared.members.or_else(|| Some(self.owners.insert_full(owner?).0));
    }

    fn apply(&mut self, position: usize, result: Option<TypeId>) {
        let members = &mut self.index.declared[position].1.applied_members;
        *members = members.or_else(|| Some(self.owners.insert_full(Owner::Type(result?)).0));
    }

    fn members(&self, owner: Owner) -> Vec<usize> {
        let (types, decls) = (self.types, self.types.decls);
        let names: Vec<Ident> = match owner {
            Owner::Scope(scope) => {
                let scope = &decls.scopes[scope];
                let names = scope.names.iter().filter(|(_, entry)| !entry.private);
                let procs = scope
                    .procs
                    .values()
                    .flatten()
                    .map(|&it| &decls.procs[it])
                    .filter(|it| !it.private);
                let names = names.map(|(&name, entry)| Ident { name, span: entry.span });
                names.chain(procs.map(|it| it.decl.name)).collect()
            }
            Owner::Type(ty) => {
                let lineage =
                    types.decl_of(ty).into_iter().flat_map(|decl| decls.decl_lineage(decl));
                let mut receivers: Vec<_> = lineage.map(|decl| decls.records[decl].name).collect();
                receivers.extend(match types[ty] {
                    Type::Array(_) => Some(Family::Array.name()),
                    Type::Tuple(_) => Some(Family::Tuple.name()),
                    _ => types.is_text(ty).then(|| Family::Text.name()),
                });
                let is_method = |proc: &&Proc| {
                    proc.receiver_name.is_some_and(|it| {
                        receivers.contains(&it)
                            || receivers.contains(&it.trim_start_matches('_').into())
                    }) && !["init", "init=", "deinit", "postinit", "this", "these"]
                        .contains(&proc.decl.name.name.as_str())
                };
                let methods = decls.procs.iter().filter(is_method).map(|it| it.decl.name);
                fields_of(types, ty).into_iter().chain(methods).collect()
            }
        };
        let shown = names.into_iter().filter(|it| is_for_users(&it.name));
        shown.filter_map(|it| self.positions.get(&(it.span, it.name)).copied()).collect()
    }
}

fn is_for_users(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && !name.starts_with(INTERNAL_PREFIX)
}

/// As it is written, on one line.
fn signature(decls: &Declarations, proc: &Proc) -> String {
    let (decl, text) = (proc.decl, &decls.sources[proc.decl.name.span.file].text);
    let rest = &text[decl.name.span.start as usize..];
    let length = match &decl.body {
        Some(body) => body.span.start.saturating_sub(decl.name.span.start) as usize,
        None => rest.find(';').unwrap_or(0),
    };
    let words: Vec<_> = rest[..length].split_whitespace().collect();
    let keyword = if decl.kind == ProcKind::Iter { "iter" } else { "proc" };
    let receiver = proc.receiver_name.filter(|it| is_for_users(it)).map(|it| format!("{it}."));
    format!(
        "{keyword} {}{}",
        receiver.unwrap_or_default(),
        words.strip_suffix(&["do"]).unwrap_or(&words).join(" ")
    )
}

fn field_text(decls: &Declarations, field: &crate::declarations::FieldDecl) -> String {
    let keyword = match field.kind {
        VarKind::Type => "type",
        VarKind::Param => "param",
        VarKind::Const => "const",
        _ => "var",
    };
    let ty = field.ty.map(|ty| format!(": {}", decls.sources.text(ty.span)));
    format!("{keyword} {}{}", field.name.name, ty.unwrap_or_default())
}
