//! What an operation may do besides computing its results.
//!
//! The answer comes from the operation's definition, or for a call from the runtime's table. Where
//! neither says, it is [`Effects::all`].

use belfry_abi::{Effect, Runtime};
use belfry_dialects::ops::{AtomicUpdate, BinaryOp, Call, Function, MathOp, Variable, View};
use belfry_dialects::{Action, DeclaredEffect, Operation, Resource, SymbolTable, Value};

use super::references::final_uses;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u16 {
        /// Of a variable or an element.
        const READ = 1 << 0;
        const WRITE = 1 << 1;
        /// It reads an array's header.
        const BOUNDS = 1 << 2;
        /// It names an element, which on the host may bring a mirror up to date.
        const ELEMENT = 1 << 3;
        /// It makes a pointer of a reference, or the reverse.
        const ADDRESS = 1 << 4;
        /// It makes or frees the elements of an array.
        const ALLOCATE = 1 << 5;
        /// On the host it uses the heap, as even a view does.
        const HEAP = 1 << 6;
        /// It may stop the program.
        const FAIL = 1 << 7;
        const FAIL_ON_HOST = 1 << 8;
        /// It uses what only the runtime or a debugger sees, such as a count or the locale.
        const STATE = 1 << 9;
        /// It waits for other threads, or orders what they see.
        const SYNCHRONIZE = 1 << 10;
        /// It keeps an operand for later use, or does what has no name here.
        const OTHER = 1 << 11;
    }
}

impl Effects {
    /// All that it takes to find an element and to check what is done with it.
    pub const INDEXING: Self =
        Self::BOUNDS.union(Self::ELEMENT).union(Self::FAIL).union(Self::FAIL_ON_HOST);

    /// Those of `operation` itself, leaving aside what is in its regions.
    pub fn of(operation: Operation) -> Self {
        match operation.view() {
            View::Call(call) => Self::of_call(call),
            View::Iteration(_) | View::Unreachable(_) => Self::empty(),
            // Both call the runtime, though MLIR may drop them if nothing comes of them.
            View::Forall(_) => Self::all(),
            View::Address(address) if address.escapes() => Self::all(),
            _ => Self::declared(operation, |_| true).unwrap_or(Self::all()),
        }
    }

    /// Those of everything that is nested in `scope`.
    pub fn inside(scope: Operation) -> Self {
        scope.descendants().into_iter().map(Self::of).collect()
    }

    /// What `user` does to an array or a reference that it takes.
    pub fn on(user: Operation, operand: Value) -> Self {
        let declared = Self::declared(user, |effect| effect.value == Some(operand));
        declared.filter(|effects| !effects.is_empty()).unwrap_or(Self::all())
    }

    /// What is done to `reference` and its parts in `scope`, and in all that is called from there.
    pub fn through(reference: Value, scope: Operation, symbols: &SymbolTable) -> Self {
        let uses = final_uses(reference, scope, symbols).into_iter();
        uses.map(|(user, operand)| Self::on(user, operand)).collect()
    }

    /// Whether any of `these` is among them.
    pub fn may(self, these: Self) -> bool {
        self.intersects(these)
    }

    pub fn are_only(self, allowed: Self) -> bool {
        allowed.contains(self)
    }

    fn declared(operation: Operation, is_wanted: impl Fn(&DeclaredEffect) -> bool) -> Option<Self> {
        let effects = operation.declared_effects()?.into_iter().filter(is_wanted);
        let effects: Self = effects.map(Self::of_declared).collect();
        Some(match operation.view() {
            View::Atomic(atomic) if atomic.update() == AtomicUpdate::Read => effects - Self::WRITE,
            _ => effects,
        })
    }

    fn of_declared(effect: DeclaredEffect) -> Self {
        let Some(resource) = effect.resource else { return Self::all() };
        match (resource, effect.action) {
            (Resource::Memory, Action::Read) => Self::READ,
            (Resource::Memory, Action::Write) => Self::WRITE,
            (Resource::Memory, Action::Allocate | Action::Free) => Self::ALLOCATE,
            (Resource::Stack, Action::Allocate) => Self::empty(),
            (Resource::Headers, Action::Read) => Self::BOUNDS,
            (Resource::Mirrors, _) => Self::ELEMENT,
            (Resource::Addresses, Action::Read) => Self::ADDRESS,
            (Resource::Heap, _) => Self::HEAP,
            (Resource::Failure, _) => Self::FAIL,
            (Resource::HostFailure, _) => Self::FAIL_ON_HOST,
            (Resource::State, _) => Self::STATE,
            (Resource::Threads, _) => Self::SYNCHRONIZE,
            (Resource::Stack | Resource::Headers | Resource::Addresses, _) => Self::all(),
        }
    }

    fn of_call(call: Call) -> Self {
        let Some(entry) = Runtime::of(call.callee()) else {
            return if is_mathematical(call) { Self::empty() } else { Self::all() };
        };
        let of_listed = |effect: &Effect| match effect {
            Effect::Reads => Self::READ | Self::BOUNDS,
            Effect::Writes => Self::WRITE,
            Effect::Heap => Self::HEAP,
            Effect::State => Self::STATE,
            Effect::Fails => Self::FAIL,
            Effect::Anything => Self::all(),
        };
        entry.effects().iter().map(of_listed).collect()
    }
}

/// Whether it calls a function of libdevice that is given only numbers.
fn is_mathematical(call: Call) -> bool {
    let is_number = |it: &Value| it.ty().is_float() || it.ty().integer_width().is_some();
    let callee = || call.look_up(call.callee())?.to::<Function>();
    !call.results().is_empty()
        && call.arguments().iter().all(is_number)
        && callee().is_some_and(|it| it.libdevice_twin().is_some())
}

/// Whether `operation` can be repeated at little cost, wherever its operands are at hand.
pub fn only_computes(operation: Operation) -> bool {
    use View::{Call, ExecuteRegion, For, While};
    !matches!(operation.view(), Call(_) | ExecuteRegion(_) | For(_) | While(_))
        && Effects::of(operation).are_only(Effects::BOUNDS)
}

/// Whether `operation` only computes, and does no harm whatever its operands are.
pub fn is_speculable(operation: Operation) -> bool {
    operation.descendants_and_self().all(|it| match BinaryOp::from_name(it.name()) {
        Some(op) if op.divides_integers() => {
            it.operands()[1].as_constant().is_some_and(|divisor| divisor > 0)
        }
        _ => only_computes(it) && !it.is::<Variable>(),
    })
}

/// Whether it takes many instructions, and perhaps branches.
pub fn is_costly_function(operation: Operation) -> bool {
    use MathOp::{AbsFloat, AbsInt, Fma, IsNan};
    let math = MathOp::from_name(operation.name());
    math.is_some_and(|math| !matches!(math, AbsFloat | AbsInt | Fma | IsNan))
        || operation.is::<Call>()
}

#[cfg(test)]
mod tests {
    use belfry_dialects::Module;
    use pretty_assertions::assert_eq;

    use super::*;

    const DECLARATIONS: &str = r#"
        !a = !par.array<1 x i64>
        !r = !par.ref<i64>
        func.func private @tgamma(f64) -> f64 attributes {par.libdevice = "__nv_tgamma"}
        func.func private @frexp(f64, !r) -> f64 attributes {par.libdevice = "__nv_frexp"}
        func.func private @random() -> i64
        func.func private @belfry_sublocale() -> i64
        func.func private @belfry_wait()
        func.func private @same(%r: !r) -> !r { return %r : !r }"#;

    /// What `ask` says of a function whose body is `code`.
    fn printed(code: &str, ask: impl Fn(Function, &SymbolTable) -> Effects) -> String {
        let head = "func.func @f(%r: !r, %A: !a, %n: i64, %x: f64, %ok: i1)";
        let text = format!("{DECLARATIONS}\n{head} {{\n{code}\nreturn }}");
        let module = Module::parse(&text, "test.mlir").unwrap();
        let symbols = module.symbols();
        match ask(symbols.find("f").unwrap(), &symbols) {
            effects if effects.is_all() => "anything".into(),
            effects => Vec::from_iter(effects.iter_names().map(|it| it.0)).join(" "),
        }
    }

    #[test]
    fn an_operation_has_what_is_declared_and_else_anything() {
        for (code, expected) in [
            ("%y = arith.divsi %n, %n : i64", ""),
            ("%v = par.variable : !r", ""),
            ("scf.if %ok { par.store %n, %r : !r }", "WRITE"),
            ("%e = par.element %A[%n] : !a", "BOUNDS ELEMENT"),
            ("par.check_bounds %A[%n] : !a", "BOUNDS FAIL"),
            ("par.assert_on_gpu", "FAIL_ON_HOST"),
            (r#"%B = par.alloc "B" (%n, %n, %n, %n, %n) : !a"#, "ALLOCATE HEAP"),
            ("%B = par.view %A[%n] (%n, %n, %n, %n, %n, %n) : !a -> !a", "BOUNDS HEAP"),
            (r#"%y = par.atomic "read" "relaxed" %r : !r"#, "READ SYNCHRONIZE"),
            (r#"%y = par.atomic "add" "relaxed" %r (%n : i64) : !r"#, "READ WRITE SYNCHRONIZE"),
            ("%p = par.address %r : !r", "ADDRESS"),
            ("par.count_launch (%n)", "STATE"),
            ("%p = par.address %r {escapes} : !r", "anything"),
            ("%t = par.clock", "anything"),
            ("par.forall (%n) { ^body(%p: i64): par.yield }", "anything"),
            ("%y = func.call @tgamma(%x) : (f64) -> f64", ""),
            ("%y = func.call @frexp(%x, %r) : (f64, !r) -> f64", "anything"),
            ("%y = func.call @random() : () -> i64", "anything"),
            ("%y = func.call @belfry_sublocale() : () -> i64", "STATE"),
            ("func.call @belfry_wait() : () -> ()", "anything"),
        ] {
            assert_eq!(printed(code, |function, _| Effects::inside(*function)), expected, "{code}");
        }
    }

    #[test]
    fn a_reference_is_followed_until_it_is_used_or_kept() {
        let through = |function: Function, symbols: &SymbolTable| {
            Effects::through(function.body().entry().argument(0), *function, symbols)
        };
        for (code, expected) in [
            ("%v = par.variable : !r  par.store %n, %v : !r", ""),
            ("%y = par.load %r : !r", "READ"),
            ("%s = func.call @same(%r) : (!r) -> !r  par.store %n, %s : !r", "WRITE"),
            ("%v = par.variable : !par.ref<!r>  par.store %r, %v : !par.ref<!r>", "anything"),
            ("%t = par.tuple(%r) : tuple<!r>", "anything"),
            ("%p = par.address %r : !r", "anything"),
        ] {
            assert_eq!(printed(code, through), expected, "{code}");
        }
    }
}
