//! A library's header, and the C that defines what that declares.
//!
//! Each export has two functions. The one of its own name is as `chpl`'s would be, and ends the process
//! if it fails. Its twin returns a status, and takes every array as a `DLTensor`.

use belfry_abi::library::{Export, Interface, Kind, Number};

const SHARED: &str = include_str!("shared.h");

const FOR_DEFINITIONS: &str = "#include <string.h>
typedef struct { uint64_t value[2] __attribute__((aligned(16))); uint64_t is_given; } chpl_slot;
int belfry_library_call(size_t, chpl_slot *, chpl_slot *, const char **);
void belfry_library_free(void *);
";

pub struct Side {
    pub header: String,
    /// It needs the user's own headers before it.
    pub definitions: String,
    /// All that the library shows.
    pub symbols: Vec<String>,
}

/// `includes` are the user's headers, and `modules` the names of the user's modules. An error is about a name.
pub fn side(
    interface: &Interface,
    includes: &[String],
    modules: &[String],
) -> Result<Side, String> {
    let (mut declarations, mut definitions) = (String::new(), String::new());
    let mut symbols = Vec::from(["chpl_library_init", "chpl_library_finalize"].map(str::to_owned));
    for module in
        modules.iter().filter(|it| it.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'))
    {
        let prototype = format!("void chpl__init_{module}(int64_t line, int32_t file)");
        declarations += &format!("{prototype};\n");
        definitions += &format!("{prototype} {{ chpl_library_init(0, NULL); }}\n");
        symbols.push(format!("chpl__init_{module}"));
    }
    for (number, export) in interface.exports.iter().enumerate() {
        let is_overloaded =
            interface.exports.iter().filter(|it| it.name == export.name).count() > 1;
        let name = if is_overloaded {
            export.name.clone() + &suffix(export, &interface.exports)
        } else {
            export.name.clone()
        };
        declarations += &format!("\n{}", comment(&export.documentation));
        for is_checked in [false, true] {
            let function = Function {
                export,
                number,
                name: format!("{name}{}", if is_checked { "_checked" } else { "" }),
                is_checked,
            };
            if symbols.contains(&function.name) {
                return Err(format!("'{}' is exported twice", function.name));
            }
            declarations += &format!(
                "{}{};\n",
                function.result_declaration(),
                function.prototype(&function.name, |it| it.to_owned())
            );
            definitions += &function.definition();
            symbols.push(function.name);
        }
    }
    let (guard, includes) = (
        format!(
            "BELFRY_{}_H",
            interface.name.to_uppercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
        ),
        String::from_iter(includes.iter().map(|it| format!("#include \"{it}\"\n"))),
    );
    let header = format!(
        "{}#ifndef {guard}\n#define {guard}\n\n{includes}{SHARED}\n{declarations}\n#ifdef __cplusplus\n}}\n#endif\n#endif\n",
        comment(&interface.documentation)
    );
    let definitions =
        format!("{SHARED}{FOR_DEFINITIONS}{definitions}#ifdef __cplusplus\n}}\n#endif\n");
    Ok(Side { header, definitions, symbols })
}

fn comment(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("/* {} */\n", text.replace("*/", "* /").replace('\n', "\n   "))
    }
}

/// C has no overloads, so each is named after the parameters in which it differs from the others.
fn suffix(export: &Export, all: &[Export]) -> String {
    fn word(kind: &Kind) -> String {
        match kind {
            Kind::Number(number) => format!("_{number}"),
            Kind::Array { element, rank } => format!("_{element}_{rank}d"),
            Kind::String => "_string".to_owned(),
            Kind::Bytes => "_bytes".to_owned(),
            Kind::Tuple(parts) => parts.iter().map(word).collect(),
            Kind::Value(ty) | Kind::Reference(ty) => {
                format!("_{}", ty.replace(" *", "p").replace(' ', "_"))
            }
            Kind::Nothing => String::new(),
        }
    }
    let overloads = all.iter().filter(|it| it.name == export.name);
    let differing = export.parameters.iter().enumerate().filter(|(place, own)| {
        overloads
            .clone()
            .any(|other| other.parameters.get(*place).is_none_or(|it| it.kind != own.kind))
    });
    let mut words = Vec::from_iter(differing.map(|it| word(&it.1.kind)));
    words.dedup();
    words.concat()
}

struct Function<'a> {
    export: &'a Export,
    number: usize,
    name: String,
    is_checked: bool,
}

impl Function<'_> {
    fn is_external(&self, kind: &Kind) -> bool {
        matches!(kind, Kind::Array { rank: 1, .. }) && !self.is_checked
    }

    /// The leaves of the parameters, with their names. A tuple's have their places in them.
    fn arguments(&self) -> Vec<(String, &Kind)> {
        let each = self.export.parameters.iter().flat_map(|it| {
            let leaves = it.kind.leaves().into_iter().enumerate();
            leaves.map(|(place, leaf)| {
                (
                    if matches!(it.kind, Kind::Tuple(_)) {
                        format!("{}{place}", it.name)
                    } else {
                        it.name.clone()
                    },
                    leaf,
                )
            })
        });
        each.collect()
    }

    fn type_of(&self, kind: &Kind, is_result: bool) -> String {
        match kind {
            Kind::Nothing => "void".to_owned(),
            Kind::Number(number) => number_type(*number),
            Kind::String => if is_result { "char *" } else { "const char *" }.to_owned(),
            Kind::Bytes => "chpl_byte_buffer".to_owned(),
            Kind::Array { .. } if self.is_external(kind) => {
                format!("chpl_external_array{}", if is_result { "" } else { " *" })
            }
            Kind::Array { .. } => {
                if is_result { "DLManagedTensorVersioned *" } else { "const DLTensor *" }.to_owned()
            }
            Kind::Tuple(_) => format!("{}_result", self.name),
            Kind::Value(ty) => ty.clone(),
            Kind::Reference(ty) => format!("{ty} *"),
        }
    }

    fn result_declaration(&self) -> String {
        let result @ Kind::Tuple(_) = &self.export.result else { return String::new() };
        let fields = result.leaves().into_iter().enumerate().map(|(place, it)| {
            format!(" {};", declared(&self.type_of(it, true), &format!("x{place}")))
        });
        format!(
            "typedef struct {{{} }} {};\n",
            String::from_iter(fields),
            self.type_of(result, true)
        )
    }

    fn prototype(&self, name: &str, local: impl Fn(&str) -> String) -> String {
        const KEYWORDS: &str = "auto char default double float long message register result short signed static struct switch template typedef unsigned volatile";
        let safe = |name: &str| {
            if KEYWORDS.split(' ').any(|it| it == name) {
                format!("{name}_")
            } else {
                name.to_owned()
            }
        };
        let mut all = Vec::from_iter(
            self.arguments()
                .iter()
                .map(|(name, kind)| declared(&self.type_of(kind, false), &local(&safe(name)))),
        );
        let result = self.type_of(&self.export.result, true);
        if self.is_checked {
            all.extend((self.export.result != Kind::Nothing).then(|| declared(&result, "*result")));
            all.push("const char **message".to_owned());
        }
        let all = if all.is_empty() { "void".to_owned() } else { all.join(", ") };
        format!("{}({all})", declared(if self.is_checked { "int" } else { &result }, name))
    }

    /// The label keeps a prototype in the user's headers from clashing with ours.
    fn definition(&self) -> String {
        let (arguments, results) = (self.arguments(), self.export.result.leaves());
        let count = std::cell::Cell::new(0);
        let prototype = self.prototype(&format!("chpl_export_{}", self.name), |_| {
            format!("a{}", count.replace(count.get() + 1))
        });
        let mut body = format!(
            "chpl_slot in[{}] = {{0}}, out[{}] = {{0}}; ",
            arguments.len() + 1,
            results.len() + 1
        );
        body.extend(arguments.iter().enumerate().map(|(place, it)| self.pass(it.1, place)));
        let ty = self.type_of(&self.export.result, true);
        body.extend(
            (!results.is_empty() && !self.is_checked)
                .then(|| format!("{ty} own; {ty} *result = &own; ")),
        );
        for (place, kind) in results.iter().enumerate() {
            body.extend(self.is_external(kind).then(|| format!("out[{place}].is_given = 1; ")));
            body.extend(
                matches!(kind, Kind::Value(_))
                    .then(|| format!("out[{place}].value[0] = (uintptr_t)result; ")),
            );
        }
        let message = if self.is_checked { "message ? message : &ignored" } else { "NULL" };
        body += &format!(
            "const char *ignored; int status = belfry_library_call({}, in, out, {message}); ",
            self.number
        );
        body.extend(self.is_checked.then_some("if (status) return status; "));
        for (place, kind) in results.iter().enumerate() {
            let target = if matches!(self.export.result, Kind::Tuple(_)) {
                format!("result->x{place}")
            } else {
                "(*result)".to_owned()
            };
            body += &self.take(kind, &target, &format!("out[{place}].value"));
        }
        let end = if self.is_checked {
            "return 0;"
        } else if results.is_empty() {
            ""
        } else {
            "return own;"
        };
        format!(
            "{}{prototype} __asm__(\"{}\");\n{prototype} {{ {body}{end} }}\n",
            self.result_declaration(),
            self.name
        )
    }

    fn pass(&self, kind: &Kind, place: usize) -> String {
        let (given, slot) = (format!("a{place}"), format!("in[{place}]"));
        let words = |first: String, second: String| {
            format!("{slot}.value[0] = (uintptr_t){first}; {slot}.value[1] = {second}; ")
        };
        let fill = match kind {
            Kind::Number(_) => format!("memcpy({slot}.value, &{given}, sizeof {given}); "),
            Kind::String => words(given.clone(), format!("{given} ? strlen({given}) : 0")),
            Kind::Bytes => words(format!("{given}.data"), format!("{given}.size")),
            Kind::Array { element: Number { class, bits }, .. } if self.is_external(kind) => {
                let tensor = format!(
                    "DLTensor t{place} = {{0}}; if ({given}) {{ t{place}.data = {given}->elts; t{place}.shape = (int64_t *)&{given}->num_elts; }} "
                );
                let facts = format!(
                    "*(int32_t *)&t{place}.device = 1; t{place}.ndim = t{place}.dtype.lanes = 1; t{place}.dtype.code = {class}; t{place}.dtype.bits = {bits}; "
                );
                tensor + &facts + &words(format!("({given} ? &t{place} : NULL)"), "0".to_owned())
            }
            Kind::Value(_) => words(format!("&{given}"), "0".to_owned()),
            _ => words(given, "0".to_owned()),
        };
        format!("{fill}{slot}.is_given = 1; ")
    }

    fn take(&self, kind: &Kind, target: &str, words: &str) -> String {
        match kind {
            Kind::Value(_) => String::new(),
            Kind::Bytes => format!(
                "{target}.isOwned = 1; {target}.data = (char *){words}[0]; {target}.size = {words}[1]; "
            ),
            _ if self.is_external(kind) => format!(
                "memcpy(&{target}, {words}, 16); {target}.freer = (void *)belfry_library_free; "
            ),
            _ => format!("memcpy(&{target}, {words}, sizeof {target}); "),
        }
    }
}

fn declared(ty: &str, name: &str) -> String {
    format!("{ty}{}{name}", if ty.ends_with('*') { "" } else { " " })
}

fn number_type(number: Number) -> String {
    match (number.class, number.bits) {
        (Number::BOOL, _) => "bool".to_owned(),
        (Number::REAL, bits) => if bits == 32 { "float" } else { "double" }.to_owned(),
        (Number::COMPLEX, bits) => {
            if bits == 64 { "float _Complex" } else { "double _Complex" }.to_owned()
        }
        _ => format!("{number}_t"),
    }
}
