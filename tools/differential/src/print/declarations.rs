//! Variables, arrays in their homes, and other names for them.

use super::Printer;
use super::names::Kind;
use crate::program::*;

impl Printer {
    pub(super) fn constant(&mut self, name: Name, kind: Kind, value: String) -> String {
        self.names.declare(name, kind);
        format!("const {name} = {value};")
    }

    pub(super) fn variable(
        &mut self,
        name: Name,
        element: Element,
        value: &Expr,
        storage: Storage,
    ) -> String {
        let value = self.expr(value);
        let kind = if storage == Storage::Module { Kind::ModuleScalar } else { Kind::Scalar };
        self.names.declare(name, kind);
        match (storage, &mut self.privates) {
            (Storage::Module, _) => {
                let name = self.global(name);
                self.module_level += &format!("var {name}: {element};\n\n");
                format!("{name} = {value};")
            }
            (Storage::Task, Some(privates)) => {
                privates.push(format!("var {name}: {element}"));
                format!("{name} = {value};")
            }
            _ if element.is_atomic() => format!("var {name}: {element} = {value};"),
            _ => format!("var {name} = {value};"),
        }
    }

    pub(super) fn array(&mut self, declaration: &Declaration) -> String {
        let &Declaration { name, element, home, .. } = declaration;
        let value = declaration.value.as_ref().map(|it| format!(" = {}", self.elemental(it)));
        let domain = declaration.domain.as_ref().map(|it| self.domain(it));
        let home = if domain.is_some() { home } else { Home::Here };
        self.names.declare(name, Kind::Array(home, Access::Mutable));
        let Some(domain) = domain else {
            return format!("var {name}{};", value.unwrap_or_default());
        };
        let (whole, arguments) = (self.name(name), format!("({element}, {domain})"));
        let made = match (home, &mut self.privates) {
            (Home::Task, Some(privates)) => {
                privates.push(format!("var {name}: [{domain}] {element}"));
                return format!("{name}{};", value.unwrap_or(format!(" = 0: {element}")));
            }
            (Home::Here | Home::Task, _) => {
                return format!("var {name}: [{domain}] {element}{};", value.unwrap_or_default());
            }
            (Home::On(site), _) => format!("on {site} var {name}: [{domain}] {element};"),
            (Home::Record, _) => format!("var {name} = new Box{arguments};"),
            (Home::TupleOfRecords, _) => {
                format!("var {name} = (new Box{arguments}, new Box{arguments});")
            }
            (Home::Owned, _) => format!("const {name} = new Grid{arguments};"),
            (Home::Shared, _) => format!("const {name} = new shared Grid{arguments};"),
            (Home::ArrayOfArrays, _) => format!("var {name}: [0..1] [{domain}] {element};"),
            (Home::Module(site), _) => self.module_array(declaration, site, &domain),
        };
        made + &value.map(|it| format!("\n{whole}{it};")).unwrap_or_default()
    }

    /// It outlives a run, so the next one empties it first.
    fn module_array(&mut self, declaration: &Declaration, site: Site, domain: &str) -> String {
        let Declaration { name, element, domain: Some(Domain::Literal(ranges)), .. } = declaration
        else {
            unreachable!("a module's array is given its ranges")
        };
        let (array, variable) = (self.name(*name), self.domain_variable(*name));
        let place = if site == Site::Host { String::new() } else { format!("on {site} ") };
        self.module_level += &format!("var {variable}: domain({});\n", ranges.len());
        self.module_level += &format!("{place}var {array}: [{variable}] {element};\n\n");
        format!("{variable}.clear();\n{variable} = {domain};")
    }

    pub(super) fn alias(&mut self, name: Name, alias: &Alias) -> String {
        let is_object = |home| matches!(home, Home::Owned | Home::Shared);
        let (mut home, mut access) = (Home::Here, Access::Mutable);
        let (sources, value) = match alias {
            Alias::Direct(wanted, view) => {
                access = *wanted;
                (vec![view.0], self.view(view))
            }
            Alias::Reindexed(view, ranges) => {
                (vec![view.0], format!("{}.reindex({})", self.view(view), self.ranges(ranges)))
            }
            Alias::Returned(array) => (vec![*array], format!("same({})", self.name(*array))),
            Alias::Holder(array) => {
                let value;
                (home, value) = match self.names.home(*array) {
                    Home::Record | Home::TupleOfRecords => (Home::Record, self.holder(*array)),
                    Home::Owned => (Home::Owned, format!("{array}.borrow()")),
                    Home::Shared => (Home::Shared, array.to_string()),
                    _ => (Home::Here, self.name(*array)),
                };
                (vec![*array], value)
            }
            Alias::Choice(condition, both) => {
                let mut arms = both.map(|it| self.name(it));
                if both.iter().all(|&it| is_object(self.names.home(it))) {
                    (home, arms) = (Home::Owned, both.map(|it| format!("{it}.borrow()")));
                }
                let condition = self.condition(condition);
                (both.to_vec(), format!("if {condition} then {}", arms.join(" else ")))
            }
        };
        sources.into_iter().for_each(|it| self.names.note(it, access));
        self.names.declare(name, Kind::Array(home, access));
        let keyword = if is_object(home) { "const" } else { reference_keyword(access) };
        format!("{keyword} {name} = {value};")
    }

    pub(super) fn reference(
        &mut self,
        name: Name,
        access: Access,
        place: &Place,
        is_returned: bool,
    ) -> String {
        self.names.note(place.name, access);
        let value = match (is_returned, access) {
            (false, _) => self.place(place),
            (true, Access::Mutable) => format!("same({})", self.place(place)),
            (true, Access::Constant) => format!("seen({})", self.place(place)),
        };
        self.names.declare(name, Kind::Scalar);
        format!("{} {name} = {value};", reference_keyword(access))
    }

    /// The scalar, the domain or the whole array that it stands for.
    pub(super) fn name(&mut self, name: Name) -> String {
        self.names.note_use(name);
        match self.names.kind(name) {
            Some(Kind::Operand(spelling)) => spelling.clone(),
            Some(Kind::Array(Home::ArrayOfArrays, _)) => format!("{name}[1]"),
            Some(Kind::Array(Home::Module(_), _) | Kind::ModuleScalar) => self.global(name),
            Some(Kind::Array(home, _)) if home.has_own_domain() => self.holder(name) + ".items",
            _ => name.to_string(),
        }
    }

    pub(super) fn domain_variable(&self, name: Name) -> String {
        match self.names.home(name) {
            Home::Module(_) => self.global(name) + "Domain",
            home if home.has_own_domain() => self.holder(name) + ".D",
            _ => name.to_string(),
        }
    }

    /// Its spelling at module level, which several programs share.
    pub(super) fn global(&self, name: Name) -> String {
        format!("seed{}{name}", self.seed)
    }

    /// The record or the object that holds an array.
    fn holder(&self, array: Name) -> String {
        match self.names.home(array) {
            Home::TupleOfRecords => format!("{array}(1)"),
            _ => array.to_string(),
        }
    }
}

fn reference_keyword(access: Access) -> &'static str {
    if access == Access::Mutable { "ref" } else { "const ref" }
}
