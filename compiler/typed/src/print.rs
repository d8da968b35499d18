//! The program as text, for `--emit=typed` and the tests of resolution. Nothing reads it back.
//!
//! It looks like Chapel, with each decision spelt out: `copy(x)`, `move(x)`, a conversion as `x: T`.
//! Only the user's functions are shown. A name that several things share gets a number, as in `f#2`,
//! and a variable without one is `%1`.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::*;

mod expression;
mod statement;

pub fn print(program: &Program) -> String {
    let mut printer = Printer {
        program,
        text: String::new(),
        depth: 0,
        functions: Names::default(),
        globals: Names::default(),
        locals: Names::default(),
        labels: Names::default(),
    };
    let is_shown = |&id: &FunctionId| !program.functions[id].in_library && id != Program::ENTRY;
    let shown: Vec<_> = program.functions.indices().filter(is_shown).collect();
    for &id in &shown {
        printer.functions.of(id, &program.functions[id].name);
    }
    shown.into_iter().for_each(|id| printer.function(id));
    printer.text
}

struct Printer<'p> {
    program: &'p Program,
    text: String,
    /// Of the braces that are open.
    depth: usize,
    functions: Names<FunctionId>,
    globals: Names<VariableId>,
    locals: Names<VariableId>,
    labels: Names<LabelId>,
}

/// Numbers the things of each name in the order that they are met.
struct Names<Id> {
    numbers: FxHashMap<Id, usize>,
    counts: FxHashMap<String, usize>,
}

impl<Id> Default for Names<Id> {
    fn default() -> Self {
        Names { numbers: FxHashMap::default(), counts: FxHashMap::default() }
    }
}

impl<Id: Eq + Hash> Names<Id> {
    fn of(&mut self, id: Id, name: &str) -> String {
        let number = *self.numbers.entry(id).or_insert_with(|| {
            let count = self.counts.entry(name.to_owned()).or_default();
            *count += 1;
            *count
        });
        match (name, number) {
            ("", _) => format!("%{number}"),
            (_, 1) => name.to_owned(),
            _ => format!("{name}#{number}"),
        }
    }
}

impl Printer<'_> {
    fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        (self.locals, self.labels) = (Names::default(), Names::default());
        self.put(if function.is_iterator { "iter " } else { "proc " });
        self.function_name(id);
        self.list("(", &function.parameters, ")", |this, &parameter| this.declaration(parameter));
        if function.result != TypeId::VOID {
            self.put(": ");
            self.ty(function.result);
        }
        self.put(if function.throws { " throws " } else { " " });
        match &function.body {
            Body::Chapel(block) => self.block(block),
            Body::Extern { .. } => self.put("extern"),
        }
        self.put("\n\n");
    }

    /// How a variable holds what it does, its name and its type.
    fn declaration(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        let is_reference = self.program.is_reference(id);
        self.put(match variable.holds {
            Holds::MaybeInitialized => "maybe ",
            Holds::Borrowed if !is_reference => "borrowed ",
            _ => "",
        });
        self.put(if is_reference {
            ""
        } else if variable.constant {
            "const "
        } else {
            "var "
        });
        self.variable(id);
        self.put(": ");
        self.ty(variable.stored);
    }

    fn variable(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        let names = if variable.owner.is_some() { &mut self.locals } else { &mut self.globals };
        let name = names.of(id, &variable.name);
        self.put(&name);
    }

    fn function_name(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        let name = match function.in_library {
            true => function.name.to_string(),
            false => self.functions.of(id, &function.name),
        };
        self.put(&name);
    }

    fn ty(&mut self, ty: TypeId) {
        let types = &self.program.types;
        self.put(&types.name(ty, &|_| unreachable!("no value has a generic type")));
        if let Type::Iterator(id) = types[ty]
            && !types.iterators[id].fields.is_empty()
        {
            self.list(" holding (", &types.iterators[id].fields, ")", |this, &field| {
                this.ty(field)
            });
        }
    }

    fn list<T>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = T>,
        close: &str,
        mut each: impl FnMut(&mut Self, T),
    ) {
        self.put(open);
        for (position, item) in items.into_iter().enumerate() {
            self.put(if position == 0 { "" } else { ", " });
            each(self, item);
        }
        self.put(close);
    }

    fn braces(&mut self, contents: impl FnOnce(&mut Self)) {
        self.put("{");
        self.depth += 1;
        contents(self);
        self.depth -= 1;
        self.new_line();
        self.put("}");
    }

    fn new_line(&mut self) {
        self.put("\n");
        self.text.extend(std::iter::repeat_n("  ", self.depth));
    }

    fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }
}
