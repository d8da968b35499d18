//! Shrinks a failing program for as long as it stays valid and fails at the same step.

use std::io;

use crate::check::{Failure, Harness};
use crate::interpret::{Invalid, interpret};
use crate::program::{Expr, Program, Statement};

pub fn reduce(mut program: Program, failure: &Failure, harness: &Harness) -> io::Result<Program> {
    let mut tried = 0;
    while let Some(candidate) = smaller_programs(&program).into_iter().nth(tried) {
        let fails_alike = |found: Vec<Failure>| found.iter().any(|it| it.step == failure.step);
        if is_valid(&candidate)
            && fails_alike(harness.check(std::slice::from_ref(&candidate), failure.build)?)
        {
            program = candidate;
        } else {
            tried += 1;
        }
    }
    Ok(program)
}

fn is_valid(program: &Program) -> bool {
    let outcome = |input| interpret(&program.body, input).1;
    program.inputs.iter().all(|it| outcome(it).is_ok())
        && program.stray.iter().all(|it| outcome(it) == Err(Invalid::Index))
}

fn smaller_programs(program: &Program) -> Vec<Program> {
    let mut all = Vec::from_iter(program.stray.map(|_| Program { stray: None, ..program.clone() }));
    if !program.is_constant {
        all.extend(omissions(&program.inputs).map(|inputs| Program { inputs, ..program.clone() }));
    }
    let bodies = shorter_blocks(&program.body).into_iter().chain(simpler_blocks(&program.body));
    all.extend(bodies.map(|body| Program { body, ..program.clone() }));
    all
}

/// From the end, so that uses go before their declarations.
fn omissions<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).rev().map(|at| [&items[..at], &items[at + 1..]].concat())
}

fn shorter_blocks(block: &[Statement]) -> Vec<Vec<Statement>> {
    let mut all = Vec::new();
    for (at, without) in (0..block.len()).rev().zip(omissions(block)) {
        all.push(without);
        if let Statement::Nest(header, body) = &block[at] {
            let nests =
                shorter_blocks(body).into_iter().map(|it| Statement::Nest(header.clone(), it));
            all.extend(nests.map(|nest| replaced(block, at, nest)));
        }
    }
    all
}

fn simpler_blocks(block: &[Statement]) -> Vec<Vec<Statement>> {
    let simpler = |statement: &Statement| -> Vec<Statement> {
        match statement {
            Statement::Nest(header, body) => simpler_blocks(body)
                .into_iter()
                .map(|it| Statement::Nest(header.clone(), it))
                .collect(),
            Statement::Assign(place, operator, value) => operands(value)
                .into_iter()
                .map(|it| Statement::Assign(place.clone(), *operator, it))
                .collect(),
            _ => Vec::new(),
        }
    };
    let each = |at| simpler(&block[at]).into_iter().map(move |it| replaced(block, at, it));
    (0..block.len()).flat_map(each).collect()
}

/// The parts of an expression that could stand in for it.
fn operands(expr: &Expr) -> Vec<Expr> {
    match expr {
        Expr::Binary(_, both) | Expr::Choice(_, both) => both.to_vec(),
        Expr::Cast(ty, operand) => operands(operand).into_iter().map(|it| it.to(*ty)).collect(),
        _ => Vec::new(),
    }
}

fn replaced(block: &[Statement], at: usize, statement: Statement) -> Vec<Statement> {
    [&block[..at], &[statement], &block[at + 1..]].concat()
}
