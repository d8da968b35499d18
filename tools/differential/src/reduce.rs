//! Shrinks a failing program for as long as it stays valid and fails alike.

use std::io;

use crate::check::{Failure, Harness, Step};
use crate::interpret::{Stop, interpret};
use crate::program::*;

pub fn reduce(mut failure: Failure, harness: &Harness) -> io::Result<Failure> {
    // A removal may allow an earlier one, so it goes round until nothing changes.
    let (mut next, mut untried) = (0, usize::MAX);
    while let [program] = &failure.programs[..] {
        let mut candidates = smaller_programs(program);
        untried = untried.min(candidates.len());
        if untried == 0 {
            break;
        }
        next %= candidates.len();
        let programs = Vec::from_iter(interpreted(candidates.swap_remove(next)));
        let fault = if programs.is_empty() { None } else { harness.first_fault(&programs)? };
        match fault.filter(|(step, detail)| is_alike(&failure, *step, detail)) {
            Some((step, detail)) => {
                (failure, untried) = (Failure { programs, step, detail }, usize::MAX)
            }
            None => (next, untried) = (next + 1, untried - 1),
        }
    }
    Ok(failure)
}

/// The compiler must make the same complaint, since a removal can earn a just one.
fn is_alike(failure: &Failure, step: Step, detail: &str) -> bool {
    let words = |text: &str| text.replace(|it: char| it.is_ascii_digit(), "");
    step == failure.step && (step != Step::Compile || words(detail) == words(&failure.detail))
}

/// With the output that it has now, if it is still valid.
fn interpreted(mut program: Program) -> Option<Program> {
    let runs = program.runs.iter_mut().map(|it| (it, Ok(())));
    for (run, wanted) in runs.chain(program.stray.iter_mut().map(|it| (it, Err(Stop::Index)))) {
        (*run, _) = Some(interpret(&program.body, run.input)).filter(|it| it.1 == wanted)?;
    }
    Some(program)
}

fn smaller_programs(program: &Program) -> Vec<Program> {
    let with_runs = |runs: &[Run], stray: Option<&Run>| Program {
        runs: runs.to_vec(),
        stray: stray.cloned(),
        ..program.clone()
    };
    let mut all = Vec::new();
    if program.runs.len() + program.stray.iter().len() > 1 {
        all.extend(program.runs.chunks(1).map(|it| with_runs(it, None)));
        all.extend(program.stray.iter().map(|it| with_runs(&[], Some(it))));
    }
    let bodies =
        variants(&program.body, &shorter).into_iter().chain(variants(&program.body, &simpler));
    all.extend(bodies.map(|body| Program { body, ..program.clone() }));
    all
}

/// The statements that could stand in for one.
type Replacements<'a> = &'a dyn Fn(&Statement) -> Vec<Vec<Statement>>;

/// Each has one statement replaced, at any depth. Backwards, so that uses go first.
fn variants(block: &[Statement], replacements: Replacements) -> Vec<Vec<Statement>> {
    let mut all = Vec::new();
    for (at, statement) in block.iter().enumerate().rev() {
        let mut own = replacements(statement);
        if let Statement::Nest(header, body) = statement {
            let bodies = variants(body, replacements).into_iter();
            own.extend(bodies.map(|it| vec![Statement::Nest(header.clone(), it)]));
        }
        all.extend(own.iter().map(|it| [&block[..at], it, &block[at + 1..]].concat()));
    }
    all
}

fn shorter(statement: &Statement) -> Vec<Vec<Statement>> {
    use Header::*;
    match statement {
        Statement::Nest(
            Block | If(_) | On(_) | For(..) | While { .. } | Tasks(..) | Try(_),
            body,
        ) => {
            vec![Vec::new(), body.clone()]
        }
        _ => vec![Vec::new()],
    }
}

fn simpler(statement: &Statement) -> Vec<Vec<Statement>> {
    let mut plainer = statement.clone();
    let mut all = Vec::from_iter(make_plainer(&mut plainer).then(|| vec![plainer]));
    for operand in value_of(&mut statement.clone()).map_or(Vec::new(), |it| operands(it)) {
        let mut copy = statement.clone();
        *value_of(&mut copy).expect("the original has one") = operand;
        all.push(vec![copy]);
    }
    all
}

/// Gives it the usual spelling, and says whether it had another.
fn make_plainer(statement: &mut Statement) -> bool {
    fn set<T: PartialEq + Copy>(spelling: &mut T, usual: T) -> bool {
        std::mem::replace(spelling, usual) != usual
    }
    match statement {
        Statement::Array(Declaration { home, .. }) => set(home, Home::Here),
        Statement::Variable { storage, .. } => set(storage, Storage::Local),
        Statement::Reference { is_returned, .. } => set(is_returned, false),
        Statement::Nest(Header::Loop(Loop { style, .. }), _) => set(style, Style::Forall(None)),
        _ => false,
    }
}

/// It leaves out a promoted expression, which must keep its operands.
fn value_of(statement: &mut Statement) -> Option<&mut Expr> {
    use Statement::*;
    match statement {
        Constant(_, value) | Variable { value, .. } | Print(value) => Some(value),
        Assign(.., value) | Atomic(.., value) | Accumulate(.., value) => Some(value),
        AssignAll(.., source)
        | Reduce(.., source)
        | Array(Declaration { value: Some(source), .. }) => {
            (!source.is_promoted).then_some(&mut source.value)
        }
        _ => None,
    }
}

/// The parts of an expression that could stand in for it.
fn operands(expr: &Expr) -> Vec<Expr> {
    match expr {
        Expr::Binary(_, both) | Expr::Virtual(_, both) | Expr::Choice(_, both) => both.to_vec(),
        Expr::Cast(ty, operand) => operands(operand).into_iter().map(|it| it.to(*ty)).collect(),
        _ => Vec::new(),
    }
}
