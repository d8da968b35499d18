//! The lowering of `par` and `func` to the `llvm` dialect, for the host and for NVIDIA kernels.
//!
//! A function is lowered in two steps. Each operation is first replaced by ones whose results keep
//! their `par` types, so that the order does not matter. Then every type is converted in place.

mod arrays;
mod atomics;
mod calls;
mod checks;
mod held;
mod launches;
mod literals;
mod memory;
mod threads;
mod wide;

use belfry_dialects::ops::{Alloc, Function, KernelCheck, On, View};
use belfry_dialects::{
    Block, Builder, Diagnostic, FloatMode, Module, Operation, Region, Type, TypeKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::arrays::Detour;
pub use self::literals::Literals;
pub use self::wide::GLOBALS_SHIFT;
use crate::analysis::layout::{ArrayForm, WORD, bytes_of};
use crate::rewrite::scope::Scope;
use crate::{Outcome, Runtime};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processor {
    Host,
    Nvidia,
}

/// NVIDIA's address spaces.
const GLOBAL_SPACE: u32 = 1;
const SHARED_SPACE: u32 = 3;

/// What a launch must know of its loop, which is gone by the time that the launch is lowered.
#[derive(Clone, Copy)]
pub struct LaunchTarget {
    pub buffer: Type,
    pub form: ArrayForm,
    /// Whether the host may share it among threads.
    pub is_parallel: bool,
}

pub struct Lowering {
    pub scope: Scope,
    /// By the name of each `par.loop`.
    pub loops: FxHashMap<&'static str, LaunchTarget>,
    pub kernel_checks: Vec<KernelCheck>,
    /// The functions that LLVM is not to inline.
    pub never_inlined: FxHashSet<Function>,
    /// Those that it is not to unroll or vectorise.
    pub kept_small: FxHashSet<Function>,
    /// The arrays that the host makes where a kernel can reach them.
    pub unified: FxHashSet<Alloc>,
    /// The bytes of the program's string literals, if a kernel may read them.
    pub literals: Option<Literals>,
    /// Absent unless the program may have several.
    pub nodes: Option<wide::Nodes>,
    processor: Processor,
    float_mode: FloatMode,
    /// The form of arrays in the function that is being lowered.
    form: ArrayForm,
    /// Whether the elements of some are on its stack.
    has_local_arrays: bool,
    /// How its accesses find their elements, where that takes more than an offset.
    detours: FxHashMap<Operation, Detour>,
    /// What the address of each of its loads and stores is a multiple of.
    alignments: FxHashMap<Operation, usize>,
    /// The stores of a large zero in this function, with its size.
    large_zeros: FxHashMap<Operation, usize>,
}

impl Lowering {
    pub fn new(module: &Module, block: Block, processor: Processor) -> Self {
        Self {
            scope: Scope::of(block),
            loops: FxHashMap::default(),
            kernel_checks: module.kernel_checks(),
            never_inlined: FxHashSet::default(),
            kept_small: FxHashSet::default(),
            unified: FxHashSet::default(),
            literals: None,
            nodes: None,
            processor,
            float_mode: module.target().float_mode,
            form: ArrayForm::Pointer,
            has_local_arrays: false,
            detours: FxHashMap::default(),
            alignments: FxHashMap::default(),
            large_zeros: FxHashMap::default(),
        }
    }

    /// Lowers every function and kernel of the scope.
    pub fn lower_functions(&mut self) -> Outcome {
        let kernels = self.scope.block.operations().into_iter().filter_map(Operation::to);
        kernels.for_each(|kernel| self.skip_after_failure(kernel));
        for operation in self.scope.block.operations() {
            match operation.view() {
                View::Function(function) => self.lower_body(operation, form_in(function))?,
                View::Kernel(kernel) => {
                    self.lower_body(operation, ArrayForm::Header)?;
                    kernel.update_signature();
                }
                _ => {}
            }
        }
        self.has_local_arrays = false;
        // Lowering has declared more functions, and until now has needed them as they were.
        let functions = self.scope.block.operations().into_iter().filter_map(Operation::to);
        functions.into_iter().try_for_each(|function| self.convert_function(function))
    }

    fn lower_body(&mut self, function: Operation, form: ArrayForm) -> Outcome {
        self.form = form;
        // Splicing erases operations, so it comes before they are listed.
        for on in function.find_all::<On>() {
            self.on(&Builder::before(*on), on);
            on.erase();
        }
        if let (Some(nodes), Some(function)) = (&mut self.nodes, function.to::<Function>()) {
            (nodes.is_wide, nodes.defers_updates) =
                (!function.is_narrow() && !function.is_emulated(), function.defers_updates());
        }
        let operations = function.descendants();
        self.find_tests(&operations);
        self.has_local_arrays = operations.iter().any(|it| it.is::<Alloc>());
        self.detours = self.detours_in(function, &operations);
        self.alignments =
            operations.iter().filter_map(|&it| Some((it, self.alignment(it)?))).collect();
        self.large_zeros =
            operations.iter().filter_map(|&it| Some((it, self.large_zero(it)?))).collect();
        operations.into_iter().try_for_each(|operation| self.lower(operation))?;

        let mut converted = FxHashMap::default();
        for operation in function.descendants_and_self() {
            let blocks = operation.regions().flat_map(Region::blocks);
            for value in blocks.flat_map(Block::arguments).chain(operation.results()) {
                let ty = value.ty();
                value.set_type(*converted.entry(ty).or_insert_with(|| self.llvm_type(ty)));
            }
        }
        Ok(())
    }

    fn lower(&mut self, operation: Operation) -> Outcome {
        let b = &Builder::before(operation);
        self.bring_header(b, operation);
        let value = match operation.view() {
            View::Variable(_) => self.variable(b, operation.result().ty().element()),
            View::Load(load) => self.load(b, load),
            View::Field(field) => self.field(b, field),
            View::Component(it) => self.advance(b, it.reference(), it.index(), it.result()),
            View::Dereference(it) => self.advance(b, it.pointer(), it.index(), it.result()),
            View::Object(object) => b.offset_bytes(object.pointer(), 0),
            View::Tuple(tuple) => b.aggregate(tuple.result().ty(), &tuple.parts()),
            View::Extract(it) => b.extract_value(it.tuple(), it.index(), it.result().ty()),
            View::Zero(zero) => b.llvm_zero(zero.result().ty()),
            View::SizeOf(it) => b.i64(bytes_of(it.measured()) as i64),
            View::StringLiteral(literal) => self.literal(b, literal.bytes()),
            View::Address(address) if address.escapes() && self.form == ArrayForm::Pointer => {
                self.call(b, Runtime::Escape, &[address.reference()])[0]
            }
            View::Address(address) => b.offset_bytes(address.reference(), 0),
            View::GlobalRef(reference) => self.global(b, reference),
            View::ShapeOf(it) => self.shape_of(b, it.measured()),
            View::FunctionAddress(address) => b.address_of(address.function(), 0),
            View::Shared(shared) => self.shared(b, shared.result().ty().element(), 1),
            View::Arrive(arrive) => b.fetch_add(arrive.counter(), b.i32(1)),
            View::Atomic(atomic) => self.atomic(b, atomic),
            View::Alloc(alloc) => self.alloc(b, alloc),
            View::ArrayOver(over) => self.array_over(b, over),
            View::ArrayAt(it) => self.header_at(b, it.header(), it.result().ty()),
            View::ArrayView(view) => self.view(b, view),
            View::Dim(dim) => self.dim(b, dim.array(), dim.dimension(), dim.field()),
            View::Sublocale(it) => self.sublocale(b, it.array()),
            View::Storage(it) => self.storage_or_elsewhere(b, it.array()),
            View::ArrayMap(it) => self.map(b, it.array()),
            View::ArrayData(it) => self.data(b, it.array()),
            View::ArrayDomain(it) => self.domain(b, it.array()),
            View::Listed(_) => b.i64(-1),
            View::Spare(it) => self.spare(b, it.array()),
            View::ArrayHeader(it) => b.offset_bytes(it.array(), 0),
            View::Element(element) => self.element(b, element),
            View::ElementAt(it) => self.element_at(b, operation, &it.positions(), it.writes()),
            _ => return self.lower_statement(b, operation),
        };
        value.set_type(operation.result().ty());
        operation.replace_with(&[value]);
        Ok(())
    }

    /// Lowers an operation that need not have exactly one result.
    fn lower_statement(&mut self, b: &Builder, operation: Operation) -> Outcome {
        let mut results = Vec::new();
        match operation.view() {
            View::Store(store) => self.store(b, store),
            View::Share(_) => {}
            View::Fence(fence) => self.fence(b, fence.order()),
            View::Free(_) => results = self.call(b, Runtime::ArrayFree, &operation.operands()),
            View::ArrayCopy(copy) => self.copy(b, copy),
            View::Pin(_) => self.pin(b, Runtime::ArrayPin, operation),
            View::Unpin(_) => self.pin(b, Runtime::ArrayUnpin, operation),
            View::Check(check) => self.check(b, check),
            View::CheckBounds(check) => self.check_bounds(b, check),
            View::AssertOnGpu(_) => self.fail(b, Some("assertOnGpu() failed"), &[]),
            View::Geometry(_)
            | View::Thread(_)
            | View::SyncBlock(_)
            | View::SyncWarp(_)
            | View::BlockMemory(_)
            | View::Shuffle(_)
            | View::Ballot(_)
            | View::Pause(_)
            | View::Clock(_) => results = self.thread_operation(b, operation),
            View::CountLaunch(count) => self.count_launch(b, count),
            View::Launch(launch) => results = self.launch(b, launch),
            View::Call(call) => results = self.lower_call(b, call),
            View::Return(exit) => b.llvm_return(&exit.values()),
            View::DebugVariable(shown) => {
                shown.set_holds_headers(self.form == ArrayForm::Header);
                return Ok(());
            }
            View::Forall(_)
            | View::Spread(_)
            | View::Iteration(_)
            | View::Elemental(_)
            | View::Apply(_)
            | View::Scratch(_) => {
                let message = format!("'{}' must be removed before this pass", operation.name());
                return Err(Diagnostic::at(operation.location(), message));
            }
            _ => match self.lower_arithmetic(b, operation) {
                Some(value) => results.push(value),
                None => return Ok(()),
            },
        }
        operation.replace_with(&results);
        Ok(())
    }

    /// That of a value of type `ty`.
    pub fn llvm_type(&self, ty: Type) -> Type {
        self.type_in(self.form, ty)
    }

    /// That of the memory that holds one.
    fn stored_type(&self, ty: Type) -> Type {
        self.type_in(ArrayForm::Pointer, ty)
    }

    fn type_in(&self, form: ArrayForm, ty: Type) -> Type {
        match ty.kind() {
            TypeKind::Tuple(parts) => {
                Type::llvm_struct(&Vec::from_iter(parts.iter().map(|&it| self.type_in(form, it))))
            }
            TypeKind::Array(_) if form == ArrayForm::Header => {
                let mut words = vec![Type::i64(); form.size_of(ty) / WORD];
                words[arrays::DATA / WORD] = self.data_pointer();
                Type::llvm_struct(&words)
            }
            TypeKind::Array(_) | TypeKind::Ref(_) => Type::pointer(),
            _ => ty,
        }
    }

    /// The type of a pointer to an array's elements.
    fn data_pointer(&self) -> Type {
        let is_global = self.processor == Processor::Nvidia && !self.has_local_arrays;
        Type::pointer_in(if is_global { GLOBAL_SPACE } else { 0 })
    }

    fn string(&mut self, b: &Builder, bytes: impl AsRef<[u8]>) -> Value {
        b.address_of(self.scope.string(bytes), 0)
    }

    fn site(&mut self, b: &Builder) -> Value {
        b.address_of(self.scope.site(b.location), 0)
    }
}

fn form_in(function: Function) -> ArrayForm {
    if function.holds_headers() { ArrayForm::Header } else { ArrayForm::Pointer }
}

/// The first block of the function or kernel that `b` is in.
fn entry_block(b: &Builder) -> Block {
    let body_of = |operation: Operation| match operation.view() {
        View::Function(function) => Some(function.body()),
        View::Kernel(kernel) => Some(kernel.body()),
        _ => None,
    };
    b.block().parent().ancestors().find_map(body_of).expect("code is in a function").entry()
}
