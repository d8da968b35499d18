//! With `-g`: what a debugger must be told of the user's procedures, variables and types.
//!
//! A variable is shown through an operation of its own, so it stays where it would otherwise be,
//! and loops get the same verdicts.

use belfry_diagnostics::Span;
use belfry_dialects::ops::DebugVariable;
use belfry_dialects::{
    Position, Purpose, SourceGlobal, SourceInfo, SourceProcedure, SourceRange, SourceType, intern,
};
use belfry_typed::{self as typed, Block, Loop, LoopKind, Node, Type, TypeId, VariableId};
use indexmap::IndexSet;

use crate::body::Body;
use crate::implicit::Uses;
use crate::place::Place;
use crate::unit::Unit;

impl Body<'_, '_> {
    /// Shows a local, which has just got its place, to the code within `visible`.
    pub fn show(&mut self, id: VariableId, visible: Option<Span>) {
        if let Some(visible) = visible
            && let Some(shown) = self.debug_variable(id)
        {
            shown.set_visible(Some(self.unit.range(visible)));
        }
    }

    /// Shows the indices. A parallel loop becomes a function, so it also shows what it captures.
    pub fn show_in_loop(&mut self, a_loop: &Loop) {
        let mut shown: IndexSet<_> = a_loop.iterands.iter().map(|it| it.index).collect();
        if self.unit.shows_variables && a_loop.kind != LoopKind::Serial {
            shown.extend(Uses::of(&[Node::Block(&a_loop.body)], self.program).variables);
        }
        shown.into_iter().for_each(|variable| self.show(variable, text_of(&a_loop.body)));
    }

    pub fn show_formals(&mut self) {
        let formals = &self.program.functions[self.function].parameters;
        for (place, &formal) in formals.iter().enumerate() {
            if let Some(shown) = self.debug_variable(formal) {
                shown.set_formal(Some(place));
            }
        }
    }

    fn debug_variable(&mut self, id: VariableId) -> Option<DebugVariable> {
        let (variable, ty) = (&self.program.variables[id], self.program.type_of(id));
        if !self.unit.shows(id)
            || self.inlined_at.is_some()
            || self.program.functions[self.function].in_library
        {
            return None;
        }
        let value = match self.variables.get(&id).filter(|_| self.reachable)?.clone() {
            Place::Value(value) | Place::Address(value) => value,
            // Merely to name an element that holds an array would keep a loop off the GPU.
            Place::Element(_) if !self.program.types.is_plain(ty) => return None,
            Place::Indirect(_) => return None,
            Place::Parts(_) if self.program.types.is_lazy(ty) => return None,
            element => self.address(&element, Purpose::Read),
        };
        Some(self.b.debug_variable(value, &variable.name, self.unit.source_type(ty)))
    }
}

/// The text of `block`, if that is known.
pub fn text_of(block: &Block) -> Option<Span> {
    let last = block.statements.last()?.span;
    let spans = block.statements.iter().map(|stmt| stmt.span).filter(|span| span.file == last.file);
    spans.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end), ..a })
}

impl Unit<'_> {
    /// Describes the functions and globals that the module has.
    pub fn source_info(&mut self, folder: &str) -> SourceInfo {
        let procedure = |id| {
            let (function, lowered) = (&self.program.functions[id], self.functions.get(&id)?);
            let typed::Body::Chapel(body) = &function.body else { return None };
            let body = text_of(body).filter(|text| text.file == function.span.file);
            (!function.in_library).then(|| SourceProcedure {
                name: function.name.as_str(),
                symbol: lowered.symbol(),
                text: self.range(function.span.to(body.unwrap_or(function.span))),
            })
        };
        let procedures = self.program.functions.indices().filter_map(procedure).collect();
        let globals = self.program.variables.iter_enumerated().filter_map(|(id, variable)| {
            let symbol = self.globals.get(&id).filter(|_| self.shows(id))?.symbol();
            let (chapel_type, by_address) =
                (self.source_type(self.program.type_of(id)), self.holds_address(id));
            Some(SourceGlobal { name: variable.name.as_str(), symbol, chapel_type, by_address })
        });
        SourceInfo { folder: intern(folder), procedures, globals: globals.collect() }
    }

    fn shows(&self, id: VariableId) -> bool {
        let variable = &self.program.variables[id];
        self.shows_variables
            && !variable.name.is_empty()
            && !self.sources[variable.span.file].name.starts_with(Position::LIBRARY_PREFIX)
    }

    fn range(&self, text: Span) -> SourceRange {
        let end = Span { start: text.end, ..text };
        SourceRange { start: self.location(text), end: self.location(end) }
    }

    fn source_class(&self, class: typed::ClassType) -> String {
        let Type::Record(object) = self.program.types[class.object] else {
            unreachable!("an object is a record")
        };
        format!("{} {}", class.management.keyword(), self.program.types.records[object].name)
    }

    fn source_type(&mut self, id: TypeId) -> SourceType {
        let types = &self.program.types;
        // The fields of a C struct are not the parts of its tuple.
        let is_c_struct = self.program.foreign.layouts.contains_key(&id);
        let parts = match types[id] {
            _ if is_c_struct => Vec::new(),
            Type::Array(array) => vec![array.element],
            // A record may point to itself.
            Type::Pointer(target) if matches!(types[target], Type::Record(_)) => Vec::new(),
            Type::Pointer(target) => Vec::from_iter((target != TypeId::VOID).then_some(target)),
            _ => types.parts(id),
        };
        let parts: Vec<_> = parts.into_iter().map(|part| self.source_type(part)).collect();
        let part_names = || parts.iter().map(|part| part.name).collect::<Vec<_>>().join(",");
        let name = match &types[id] {
            Type::Bool => "bool".into(),
            Type::Int(int) => format!("{}({})", if int.signed { "int" } else { "uint" }, int.bits),
            Type::Real(bits) => format!("real({bits})"),
            Type::Enum(_) => "enum".into(),
            Type::Class(class) => self.source_class(*class),
            Type::Pointer(_) => format!("c_ptr({})", part_names()),
            Type::Tuple(_) => format!("({})", part_names()),
            Type::Record(record) => types.records[*record].name.clone(),
            Type::Array(array) => format!("[domain({})] {}", array.rank, part_names()),
            _ => "nothing".into(),
        };
        let field_names = match types[id] {
            Type::Record(record) if !is_c_struct => {
                Some(types.records[record].fields.iter().map(|it| it.name.as_str()).collect())
            }
            _ => None,
        };
        SourceType {
            name: intern(&name),
            lowered: self.ty(id),
            is_signed: types.int(id).is_some_and(|int| int.signed),
            field_names,
            parts: (!parts.is_empty()).then_some(parts),
        }
    }
}
