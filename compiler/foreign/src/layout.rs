//! How C lays out the extern records. The compiler writes each number into its assembly, so nothing
//! has to be run.

use belfry_diagnostics::{Diagnostic, SourceMap, Span};
use belfry_typed::{CLayout, Field, Name, Program, Type, TypeId};

use crate::compiler::Compiler;
use crate::error::Result;
use crate::text::line_of;

const MARK: &str = "#belfry ";

type Record = (TypeId, Name, Span);

pub fn measure(program: &mut Program, sources: &SourceMap, compiler: &Compiler) -> Result<()> {
    let mut records = program.foreign.records.clone();
    records.retain(|(_, name, _)| compiler.knows(name));
    measure_all(program, &records, sources, compiler)?;
    records.iter().try_for_each(|record| check_fields(program, record))
}

fn measure_all(
    program: &mut Program,
    records: &[Record],
    sources: &SourceMap,
    compiler: &Compiler,
) -> Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    let questions: String = records.iter().map(|it| questions(program, it, sources)).collect();
    let text = format!("{}void measure(void) {{\n{questions}}}\n", compiler.prelude());
    let assembly = match (compiler.assembly_of(&text), records) {
        (Ok(assembly), _) => assembly,
        // C may keep a type's size to itself, and then a program only points to it.
        (Err(_), [(ty, ..)]) if fields(program, *ty).is_empty() => return Ok(()),
        (Err(error), &[(.., span)]) => return Err(Diagnostic { span: Some(span), ..error }),
        (Err(_), _) => {
            let mut halves = records.chunks(records.len().div_ceil(2));
            return halves.try_for_each(|half| measure_all(program, half, sources, compiler));
        }
    };
    let answers = assembly.lines().filter_map(|line| {
        let (first, second) = line.trim().strip_prefix(MARK)?.split_once(' ')?;
        Some((first.parse::<usize>().ok()?, second.parse::<usize>().ok()?))
    });
    let mut answers = answers.collect::<Vec<_>>().into_iter();
    for &(ty, name, span) in records {
        let (size, alignment) = answers.next().ok_or_else(|| {
            Diagnostic::error(span, format!("the C compiler did not measure '{name}'"))
        })?;
        let fields = answers.by_ref().take(fields(program, ty).len());
        let fields = fields.map(|(offset, size)| offset..offset + size).collect();
        program.foreign.layouts.insert(ty, CLayout { size, alignment, fields });
    }
    Ok(())
}

/// Asks for the size and the alignment, and then for the offset and the size of each field.
fn questions(program: &Program, &(ty, name, span): &Record, sources: &SourceMap) -> String {
    let ask = |first: String, second: String| {
        let line = line_of(span, sources);
        format!("{line}__asm__ volatile(\"{MARK}%c0 %c1\" : : \"i\"({first}), \"i\"({second}));\n")
    };
    let each = fields(program, ty).iter().map(|Field { c_name: field, .. }| {
        ask(format!("offsetof({name}, {field})"), format!("sizeof((({name} *)0)->{field})"))
    });
    [ask(format!("sizeof({name})"), format!("__alignof__({name})"))]
        .into_iter()
        .chain(each)
        .collect()
}

/// Chapel reads and writes a field in place, so it must take just the room that C gives it.
fn check_fields(program: &Program, &(ty, name, span): &Record) -> Result<()> {
    let Some(layout) = program.foreign.layouts.get(&ty) else { return Ok(()) };
    for (field, bytes) in fields(program, ty).iter().zip(&layout.fields) {
        let (size, alignment) = program.size_and_alignment(field.ty);
        let overlaps =
            layout.fields.iter().filter(|other| bytes.contains(&other.start)).count() > 1;
        if size != bytes.len() {
            let (field, in_c) = (field.name, bytes.len());
            let message =
                format!("the field '{field}' takes {size} bytes, but {in_c} in C's '{name}'");
            return Err(Diagnostic::error(span, message));
        }
        if overlaps || bytes.start % alignment != 0 || layout.size % alignment != 0 {
            return Err(Diagnostic::unsupported(
                span,
                "an extern record whose fields overlap or are packed",
            ));
        }
    }
    Ok(())
}

fn fields(program: &Program, ty: TypeId) -> &[Field] {
    match program.types[ty] {
        Type::Record(record) => &program.types.records[record].fields,
        _ => &[],
    }
}
