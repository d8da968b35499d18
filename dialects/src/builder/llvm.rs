//! The operations of the `llvm` dialect that `par` is lowered to.

use super::{Builder, segments};
use crate::ir::{Key, Recipe};
use crate::ops::{LlvmFunction, LlvmGlobal};
use crate::{Attribute, Operation, Type, Value, intern};

named_enum! {
    Linkage {
        External = "#llvm.linkage<external>",
        Internal = "#llvm.linkage<internal>",
        Private = "#llvm.linkage<private>",
    }
}

named_enum! {
    /// Kinds of memory that never overlap, told to LLVM as type-based alias tags.
    MemoryClass {
        Header = "[#llvm.tbaa_tag<offset = 0, \
            base_type = <id = \"header\", members = {<#llvm.tbaa_root<id = \"belfry\">, 0>}>, \
            access_type = <id = \"header\", members = {<#llvm.tbaa_root<id = \"belfry\">, 0>}>>]",
        Data = "[#llvm.tbaa_tag<offset = 0, \
            base_type = <id = \"data\", members = {<#llvm.tbaa_root<id = \"belfry\">, 0>}>, \
            access_type = <id = \"data\", members = {<#llvm.tbaa_root<id = \"belfry\">, 0>}>>]",
    }
}

impl Operation {
    /// Promises that a load, store or call touches only one class of memory.
    pub fn set_memory_class(self, class: MemoryClass) {
        self.set(Key::new("tbaa"), Attribute::parse(class.name()));
    }
}

impl LlvmFunction {
    pub fn mark_never_returns(self) {
        self.set(Key::new("passthrough"), Attribute::parse(r#"["noreturn", "cold"]"#));
    }

    /// The most registers that a thread of this kernel may use.
    pub fn limit_registers(self, count: usize) {
        self.set(Key::new("nvvm.maxnreg"), Attribute::integer(Type::i32(), count as i64));
    }

    pub fn keep_frame_pointer(self) {
        self.set(Key::new("frame_pointer"), Attribute::parse("#llvm.framePointerKind<all>"));
    }

    pub fn keep_small(self) {
        self.set(Key::new("passthrough"), Attribute::parse(r#"["optsize", "minsize"]"#));
    }

    pub fn mark_never_inlined(self) {
        self.set(Key::new("no_inline"), true);
    }

    pub fn mark_always_returns(self) {
        self.set(Key::new("will_return"), true);
    }
}

/// Symbols.
impl Builder {
    /// A declaration, until its body is given blocks. As in C, an `i1` is passed as 0 or 1.
    pub fn llvm_function(
        &self,
        symbol: &str,
        inputs: &[Type],
        result: Option<Type>,
        linkage: Linkage,
    ) -> LlvmFunction {
        let extension = |&ty: &Type| {
            Attribute::dictionary(&[("llvm.zeroext", (ty == Type::i1()).then(Attribute::unit))])
        };
        let function: LlvmFunction = self.make_from(Recipe {
            attributes: &[linkage.attribute(), ("no_unwind", Attribute::unit())],
            regions: 1,
            ..Recipe::default()
        });
        let extensions = inputs.contains(&Type::i1()).then(|| inputs.iter().map(extension));
        function.set(Key::new("arg_attrs"), extensions.map(Vec::from_iter));
        function.set_symbol(intern(symbol)).set_signature(Type::llvm_function(inputs, result))
    }

    /// A global whose initializer, if it is given a block, ends in [`Builder::llvm_return`].
    pub fn llvm_global(&self, symbol: &str, ty: Type, linkage: Linkage, space: u32) -> LlvmGlobal {
        let space = ("addr_space", Attribute::integer(Type::i32(), space.into()));
        let attributes = &[linkage.attribute(), space];
        self.make_from::<LlvmGlobal>(Recipe { attributes, regions: 1, ..Recipe::default() })
            .set_symbol(intern(symbol))
            .set_value_type(ty)
    }

    /// A constant global that holds exactly `bytes`.
    pub fn llvm_bytes(&self, symbol: &str, bytes: &[u8], linkage: Linkage) -> LlvmGlobal {
        self.llvm_global(symbol, Type::llvm_array(Type::i8(), bytes.len()), linkage, 0)
            .set_constant(true)
            .set_bytes(Attribute::string(bytes).as_bytes())
    }

    pub fn address_of(&self, symbol: &str, space: u32) -> Value {
        let name = [("global_name", Attribute::symbol(symbol))];
        self.value("llvm.mlir.addressof", &[], Type::pointer_in(space), &name)
    }

    pub fn llvm_call(&self, callee: &str, arguments: &[Value], results: &[Type]) -> Operation {
        let [bundles, sizes] = no_bundles(arguments);
        let attributes = &[("callee", Attribute::symbol(callee)), bundles, sizes];
        let name = "llvm.call";
        self.emit(Recipe { name, operands: arguments, results, attributes, ..Recipe::default() })
    }

    pub fn llvm_return(&self, values: &[Value]) {
        self.emit(Recipe { name: "llvm.return", operands: values, ..Recipe::default() });
    }
}

/// Values.
impl Builder {
    /// An `i64` that a global's initializer may hold.
    pub fn llvm_i64(&self, value: i64) -> Value {
        let ty = Type::i64();
        self.value("llvm.mlir.constant", &[], ty, &[("value", Attribute::integer(ty, value))])
    }

    pub fn llvm_zero(&self, ty: Type) -> Value {
        self.value("llvm.mlir.zero", &[], ty, &[])
    }

    /// A struct or array of type `ty`, made of `parts`.
    pub fn aggregate(&self, ty: Type, parts: &[Value]) -> Value {
        let insert = |whole, (index, &part)| self.insert_value(whole, index, part);
        parts.iter().enumerate().fold(self.llvm_zero(ty), insert)
    }

    pub fn insert_value(&self, whole: Value, index: usize, part: Value) -> Value {
        self.value("llvm.insertvalue", &[whole, part], whole.ty(), &[position(index)])
    }

    pub fn extract_value(&self, whole: Value, index: usize, part: Type) -> Value {
        self.value("llvm.extractvalue", &[whole], part, &[position(index)])
    }

    /// The square root by LLVM's own rules, which round correctly unless `approximate`.
    pub fn llvm_sqrt(&self, value: Value, approximate: bool) -> Value {
        let flags = if approximate { "#llvm.fastmath<afn>" } else { "#llvm.fastmath<none>" };
        // MLIR's conversion to NVVM refuses `llvm.intr.sqrt`.
        let intrinsic = ("intrin", Attribute::string("llvm.sqrt"));
        let [bundles, sizes] = no_bundles(&[value]);
        let attributes = [intrinsic, ("fastmathFlags", Attribute::parse(flags)), bundles, sizes];
        self.value("llvm.call_intrinsic", &[value], value.ty(), &attributes)
    }

    pub(super) fn intrinsic(&self, name: &str, operands: &[Value], result: Type) -> Value {
        let [bundles, sizes] = no_bundles(operands);
        let attributes = [("intrin", Attribute::string(name)), bundles, sizes];
        self.value("llvm.call_intrinsic", operands, result, &attributes)
    }

    /// The same real, which in an NVIDIA kernel LLVM cannot have any earlier.
    pub fn pinned(&self, real: Value) -> Value {
        let constraints = match real.ty().scalar_bits() {
            16 => "=h,0",
            32 => "=f,0",
            _ => "=d,0",
        };
        self.assembly("", constraints, &[real], &[real.ty()]).result()
    }
}

/// Memory.
impl Builder {
    pub fn alloca(&self, ty: Type) -> Value {
        self.value("llvm.alloca", &[self.i32(1)], Type::pointer(), &[element_type(ty)])
    }

    /// `pointer` plus `count` values of type `unit`.
    pub fn offset(&self, pointer: Value, count: Value, unit: Type) -> Value {
        const DYNAMIC: i32 = i32::MIN;
        let indices = ("rawConstantIndices", Attribute::dense_i32(&[DYNAMIC]));
        let attributes = [indices, element_type(unit)];
        self.value("llvm.getelementptr", &[pointer, count], Type::pointer(), &attributes)
    }

    pub fn offset_bytes(&self, pointer: Value, bytes: usize) -> Value {
        self.offset(pointer, self.i64(bytes as i64), Type::i8())
    }

    pub fn llvm_load(&self, pointer: Value, ty: Type, class: MemoryClass) -> Operation {
        let (operands, results) = (&[pointer], &[ty]);
        let load = self.emit(Recipe { name: "llvm.load", operands, results, ..Recipe::default() });
        load.set_memory_class(class);
        load
    }

    pub fn llvm_store(&self, value: Value, pointer: Value) -> Operation {
        let operands = &[value, pointer];
        let store = self.emit(Recipe { name: "llvm.store", operands, ..Recipe::default() });
        store.set_memory_class(MemoryClass::Data);
        store
    }

    /// Copies between places that do not overlap.
    pub fn copy_bytes(&self, to: Value, from: Value, size: usize) {
        let operands = &[to, from, self.i64(size as i64)];
        let attributes = &[("isVolatile", Attribute::integer(Type::i1(), 0))];
        self.emit(Recipe { name: "llvm.intr.memcpy", operands, attributes, ..Recipe::default() });
    }

    pub fn zero_bytes(&self, start: Value, size: usize) {
        let operands = &[start, self.int(Type::i8(), 0), self.i64(size as i64)];
        let attributes = &[("isVolatile", Attribute::integer(Type::i1(), 0))];
        self.emit(Recipe { name: "llvm.intr.memset", operands, attributes, ..Recipe::default() });
    }

    /// Generates no code, but LLVM moves no load or store across it.
    pub fn compiler_fence(&self) {
        self.assembly("", ANY_MEMORY, &[], &[]);
    }

    /// Lets the next NVIDIA kernel start, and waits for the one before to finish.
    pub fn await_earlier_kernel(&self) {
        self.assembly(
            "griddepcontrol.launch_dependents; griddepcontrol.wait;",
            ANY_MEMORY,
            &[],
            &[],
        );
    }

    pub(super) fn assembly(
        &self,
        text: &str,
        constraints: &str,
        operands: &[Value],
        results: &[Type],
    ) -> Operation {
        let attributes = &[
            ("asm_string", Attribute::string(text)),
            ("constraints", Attribute::string(constraints)),
            ("has_side_effects", Attribute::unit()),
        ];
        let name = "llvm.inline_asm";
        self.emit(Recipe { name, operands, results, attributes, ..Recipe::default() })
    }
}

const ANY_MEMORY: &str = "~{memory}";

impl Operation {
    /// Tells a module how LLVM lays out data, which its translation to LLVM IR needs to know.
    pub fn set_data_layout(self, layout: &str) {
        self.set(Key::new("llvm.data_layout"), intern(layout));
    }

    /// States what the address of a load or store is a multiple of.
    pub fn set_access_alignment(self, bytes: usize) {
        self.set(Key::new("alignment"), bytes);
    }
}

impl Linkage {
    fn attribute(self) -> (&'static str, Attribute) {
        ("linkage", Attribute::parse(self.name()))
    }
}

/// What a call needs in order to say that all its operands are arguments.
fn no_bundles(arguments: &[Value]) -> [(&'static str, Attribute); 2] {
    [("op_bundle_sizes", Attribute::dense_i32(&[])), segments(&[arguments, &[]])]
}

fn position(index: usize) -> (&'static str, Attribute) {
    ("position", Attribute::dense_i64(&[index as i64]))
}

fn element_type(ty: Type) -> (&'static str, Attribute) {
    ("elem_type", Attribute::of_type(ty))
}
