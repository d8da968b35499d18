//! Makes every virtual call a direct one, so that the call graph is exact.
//!
//! A method that something overrides gets a *dispatcher*, which its virtual calls then go to. Any
//! other method costs nothing.
//!
//! ```chapel
//! proc area(this: borrowed Shape) {      // the dispatcher
//!   if isCircle(this) then return circleArea(this);
//!   return shapeArea(this);
//! }
//! ```

use belfry_typed::{Block, Body, Dispatch, ExprKind, FunctionId, NodeMut, Override, Program, Stmt};
use rustc_hash::FxHashMap;

pub fn run(program: &mut Program) {
    let overridden = std::mem::take(&mut program.overrides).into_iter();
    let dispatchers: FxHashMap<_, _> = overridden
        .map(|(method, overrides)| (method, dispatcher(program, method, &overrides)))
        .collect();
    for function in &mut program.functions {
        let Body::Chapel(body) = &mut function.body else { continue };
        NodeMut::Block(body).for_each_expr(&mut |expr| {
            if let ExprKind::Call { function, dispatch: dispatch @ Dispatch::Virtual, .. } =
                &mut expr.kind
            {
                *function = *dispatchers.get(function).unwrap_or(function);
                *dispatch = Dispatch::Direct;
            }
        });
    }
}

fn dispatcher(program: &mut Program, method: FunctionId, overrides: &[Override]) -> FunctionId {
    let (dispatcher, span) = (program.add_forwarder(method), program.functions[method].span);
    let arguments = program.forwarded_arguments(dispatcher);
    let go_to = |program: &mut Program, function| {
        let call = program.call(function, arguments.clone(), span);
        program.handing_on(dispatcher, call)
    };
    let mut statements = Vec::new();
    for &Override { applies, function } in overrides {
        let condition = program.call(applies, vec![arguments[0].clone()], span);
        statements.push(Stmt::branch(condition, go_to(program, function), Block::default(), span));
    }
    statements.extend(go_to(program, method).statements);
    program.functions[dispatcher].body = Body::Chapel(Block::new(statements));
    dispatcher
}
