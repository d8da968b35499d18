//! What views can do beyond reading and setting their own parts.

use super::{
    Alloc, ArrayView, Axis, DimField, For, Forall, Function, Kernel, KernelCheck, Launch, Op,
    Spread, ThreadQuery,
};
use crate::ir::Key;
use crate::{Attribute, Block, Module, Operation, Type, Value};

impl Alloc {
    /// What it is given for one fact about a dimension. The runtime works out the pitch.
    pub fn dim(self, dimension: usize, field: DimField) -> Option<Value> {
        let given = DimField::Pitch as usize;
        (field != DimField::Pitch).then(|| self.bounds()[dimension * given + field as usize])
    }
}

impl ArrayView {
    pub fn dim(self, dimension: usize, field: DimField) -> Value {
        self.bounds()[dimension * DimField::ALL.len() + field as usize]
    }
}

impl Forall {
    pub fn extents(self) -> Vec<Value> {
        let mut operands = self.operands();
        operands.truncate(operands.len() - self.results().len());
        operands
    }

    pub fn identities(self) -> Vec<Value> {
        self.operands().split_off(self.extents().len())
    }

    /// Gives each task more private variables, and returns the body's references to those.
    ///
    /// The first call gives `init` and `deinit` a block each, which the caller fills and ends.
    /// `init` yields the first values of all the variables, and `deinit` takes references to them.
    pub fn add_privates(self, types: &[Type]) -> Vec<Value> {
        if !self.has_init() {
            self.init().add_block(&[]);
            self.deinit().add_block(&[]);
        }
        let add = |&ty| {
            self.deinit().entry().add_argument(Type::reference(ty));
            self.body().entry().add_argument(Type::reference(ty))
        };
        types.iter().map(add).collect()
    }

    pub fn has_init(self) -> bool {
        !self.init().is_empty()
    }

    /// The body's references to the task's private variables.
    pub fn privates(self) -> Vec<Value> {
        self.body().entry().arguments().split_off(self.operands().len())
    }
}

impl Spread {
    /// The first index, the step and the count of each dimension.
    pub fn spans(self) -> Vec<Value> {
        self.operands()[1..self.operands().len() - self.results().len()].to_vec()
    }

    pub fn identities(self) -> Vec<Value> {
        self.operands().split_off(1 + self.spans().len())
    }
}

impl For {
    pub fn counter(self) -> Value {
        self.body().entry().argument(0)
    }

    /// What a trip is given by the one before.
    pub fn carried(self) -> Vec<Value> {
        self.body().entry().arguments().split_off(1)
    }

    /// What a trip gives the next.
    pub fn yielded(self) -> Vec<Value> {
        self.body().entry().terminator().expect("it yields").operands()
    }

    /// The operations of its body, without the yield.
    pub fn trip(self) -> Vec<Operation> {
        self.body().entry().contents()
    }

    /// Whether it counts from 0 in steps of 1, so that its end is the number of its trips.
    pub fn counts(self) -> bool {
        (self.start().as_constant(), self.step().as_constant()) == (Some(0), Some(1))
    }
}

impl Launch {
    pub fn add_extent(self, extent: Value) {
        self.extend_segment(0, extent);
    }

    pub fn add_capture(self, capture: Value) {
        self.extend_segment(2, capture);
    }

    fn extend_segment(self, segment: usize, operand: Value) {
        let key = || Key::<Attribute>::new(super::SEGMENT_SIZES);
        let mut sizes = [0, 1, 2].map(|it| self.get(key()).dense_i32_at(it));
        let mut operands = self.operands();
        operands.insert(sizes[..=segment].iter().sum::<i32>() as usize, operand);
        sizes[segment] += 1;
        self.set_operands(&operands);
        self.set(key(), Attribute::dense_i32(&sizes));
    }

    pub fn identities(self) -> Vec<Value> {
        let sizes: Attribute = self.get(Key::new(super::SEGMENT_SIZES));
        let after_extents = self.operands().split_off(sizes.dense_i32_at(0) as usize);
        after_extents.into_iter().take(self.results().len()).collect()
    }
}

impl Function {
    /// The function that C's `main` runs.
    pub const ENTRY_POINT: &str = "chpl_program";

    pub fn inputs(self) -> Vec<Type> {
        self.signature().signature().0
    }

    pub fn outputs(self) -> Vec<Type> {
        self.signature().signature().1
    }

    pub fn is_extern(self) -> bool {
        self.body().is_empty()
    }

    /// Turns a declaration into a definition, whose first block takes the arguments.
    pub fn add_entry(self) -> Block {
        self.body().add_block(&self.inputs())
    }

    /// Gives a definition one more parameter. Its calls are the caller's to change.
    pub fn insert_parameter(self, index: usize, ty: Type) -> Value {
        let entry = self.body().entry();
        let parameter = entry.insert_argument(index, ty);
        self.set_signature(Type::function(&Value::types(&entry.arguments()), &self.outputs()));
        self.set_argument_names(None);
        parameter
    }

    /// The name to show the user.
    pub fn display_name(self) -> &'static str {
        self.chapel_name().unwrap_or_else(|| self.symbol())
    }
}

impl Kernel {
    /// Brings the signature up to date with the types of the first block's arguments.
    pub fn update_signature(self) {
        self.set_signature(Type::function(&Value::types(&self.body().entry().arguments()), &[]));
    }
}

const LOOP_ANNOTATION: Key<Attribute> = Key::new("loop_annotation");

impl Operation {
    /// Asks LLVM and `ptxas` not to unroll this `scf.for` or `scf.while`.
    pub fn keep_rolled(self) {
        let annotation = "#llvm.loop_annotation<unroll = <disable = true>>";
        self.set(LOOP_ANNOTATION, Attribute::parse(annotation));
    }

    /// Asks LLVM to write out this loop, whose count is a constant.
    pub fn unroll_fully(self) {
        let annotation = "#llvm.loop_annotation<unroll = <full = true>>";
        self.set(LOOP_ANNOTATION, Attribute::parse(annotation));
    }

    pub fn has_loop_annotation(self) -> bool {
        self.get(Key::<Option<Attribute>>::new("loop_annotation")).is_some()
    }

    /// Asks LLVM to unroll this loop eight times.
    pub fn unroll(self) {
        let annotation = "#llvm.loop_annotation<unroll = <count = 8 : i32>>";
        self.set(LOOP_ANNOTATION, Attribute::parse(annotation));
    }
}

impl ThreadQuery {
    pub(crate) const AXIS: &str = "dimension";

    /// What `operation` asks, if it is such a query.
    pub fn of(operation: Operation) -> Option<(Self, Axis)> {
        let query = Self::from_name(operation.name())?;
        let asked: Attribute = operation.get(Key::new(Self::AXIS));
        let axis = Axis::ALL.iter().find(|axis| Attribute::parse(axis.name()) == asked)?;
        Some((query, *axis))
    }
}

const FATBIN: Key<Option<&[u8]>> = Key::new("par.fatbin");
const NAMES_NODES: Key<bool> = Key::new("par.names_nodes");
const INTERFACE: Key<Option<&[u8]>> = Key::new("par.interface");
const THUNKS: Key<Option<&str>> = Key::new("par.thunks");
const DEVICE_CODE: Key<Option<&str>> = Key::new("par.device_code");
const KERNEL_CHECKS: Key<Option<Vec<KernelCheck>>> = Key::new("par.kernel_checks");

impl Module {
    /// The kernels' machine code, between `build-fatbin` and `embed-fatbin`.
    pub fn fatbin(&self) -> Option<&'static [u8]> {
        self.operation().get(FATBIN)
    }

    pub fn set_fatbin(&self, bytes: Option<&[u8]>) {
        self.operation().set(FATBIN, bytes.and_then(|bytes| Attribute::string(bytes).as_bytes()));
    }

    /// Whether the program could tell that there are several nodes.
    pub fn names_nodes(&self) -> bool {
        self.operation().get(NAMES_NODES)
    }

    pub fn set_names_nodes(&self, names_nodes: bool) {
        self.operation().set(NAMES_NODES, names_nodes);
    }

    /// If it is a library: the bytes of its interface, and the functions for its exports.
    pub fn library(&self) -> Option<(&'static [u8], Vec<&'static str>)> {
        Some((
            self.operation().get(INTERFACE)?,
            self.operation().get(THUNKS)?.split_whitespace().collect(),
        ))
    }

    pub fn set_library(&self, interface: &[u8], thunks: &[String]) {
        self.operation().set(INTERFACE, Some(&*interface.to_vec().leak()));
        self.operation().set(THUNKS, Some(crate::intern(&thunks.join(" "))));
    }

    /// The PTX of the externs that are [on the device](Function::is_on_device).
    pub fn device_code(&self) -> Option<&'static str> {
        self.operation().get(DEVICE_CODE)
    }

    pub fn set_device_code(&self, ptx: &str) {
        self.operation().set(DEVICE_CODE, Some(crate::intern(ptx)));
    }

    pub fn kernel_checks(&self) -> Vec<KernelCheck> {
        self.operation().get(KERNEL_CHECKS).unwrap_or_default()
    }

    pub fn set_kernel_checks(&self, checks: Vec<KernelCheck>) {
        self.operation().set(KERNEL_CHECKS, (!checks.is_empty()).then_some(checks));
    }

    /// The module's own operations of one kind.
    pub fn top_level<T: Op>(&self) -> Vec<T> {
        self.body().operations().into_iter().filter_map(T::of).collect()
    }
}
