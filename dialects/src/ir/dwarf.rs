//! DWARF's entries, as attributes of the `llvm` dialect. Sizes and offsets are in bytes.

use std::ptr;

use mlir_sys::MlirAttribute;

use super::{Attribute, Key, Location, Position, Type as IrType, context};
use crate::ops::LlvmGlobal;

#[derive(Clone, Copy)]
pub struct Unit {
    raw: MlirAttribute,
    folder: &'static str,
    is_optimized: bool,
}

/// A function, or a block in one.
#[derive(Clone, Copy)]
pub struct Scope(MlirAttribute);

#[derive(Clone, Copy)]
pub struct Type(MlirAttribute);

#[derive(Clone, Copy)]
pub struct Variable(pub(crate) Attribute);

pub struct Member<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub offset: usize,
}

/// How much of a unit LLVM writes out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Emission {
    Full = 1,
    LineTables = 2,
    /// Only `.file` and `.loc`, and no section.
    Directives = 3,
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Bool = 2,
    Float = 4,
    Signed = 5,
    Unsigned = 7,
}

#[derive(Clone, Copy)]
enum Tag {
    Array = 0x01,
    Member = 0x0d,
    Pointer = 0x0f,
    Reference = 0x10,
    Structure = 0x13,
    Base = 0x24,
}

const NONE: MlirAttribute = MlirAttribute { ptr: ptr::null() };

unsafe extern "C" {
    fn belfryDwarfSubrange(count: MlirAttribute) -> MlirAttribute;
    fn belfryDwarfGlobal(
        unit: MlirAttribute,
        name: MlirAttribute,
        file: MlirAttribute,
        line: u32,
        ty: MlirAttribute,
    ) -> MlirAttribute;
}

impl Unit {
    pub fn new(file: &str, folder: &'static str, emission: Emission) -> Self {
        // DWARF has no code for Chapel, and every debugger reads references in this language.
        const C_PLUS_PLUS: u32 = 4;
        // A table of names holds differences of labels, which `ptxas` refuses in older PTX.
        const NO_NAME_TABLE: u32 = 2;
        let is_optimized = emission != Emission::Full;
        let raw = mlir!(mlirLLVMDICompileUnitAttrGet(
            context::raw(),
            distinct(),
            C_PLUS_PLUS,
            file_in(folder, file),
            string(concat!("Belfry ", env!("CARGO_PKG_VERSION"))),
            is_optimized,
            emission as u32,
            NO_NAME_TABLE,
            NONE,
        ));
        Self { raw, folder, is_optimized }
    }

    /// A function that is distinct from every other, whatever its name.
    pub fn function(self, name: &str, symbol: Option<&str>, at: Position) -> Scope {
        const DEFINITION: u64 = 8;
        const OPTIMIZED: u64 = 16;
        let file = file_in(self.folder, at.file);
        let signature = mlir!(mlirLLVMDISubroutineTypeAttrGet(context::raw(), 0, 0, ptr::null()));
        Scope(mlir!(mlirLLVMDISubprogramAttrGet(
            context::raw(),
            NONE,
            false,
            distinct(),
            self.raw,
            file,
            string(name),
            symbol.map_or(NONE, string),
            file,
            at.line,
            at.line,
            if self.is_optimized { DEFINITION | OPTIMIZED } else { DEFINITION },
            signature,
            0,
            ptr::null(),
            0,
            ptr::null(),
        )))
    }

    pub fn block(self, parent: Scope, at: Position) -> Scope {
        let (context, file) = (context::raw(), file_in(self.folder, at.file));
        Scope(mlir!(mlirLLVMDILexicalBlockAttrGet(context, parent.0, file, at.line, at.column)))
    }

    /// `scope`, for code whose text is in another file.
    pub fn in_file(self, scope: Scope, file: &str) -> Scope {
        let file = file_in(self.folder, file);
        Scope(mlir!(mlirLLVMDILexicalBlockFileAttrGet(context::raw(), scope.0, file, 0)))
    }

    /// `formal` is the variable's place among the function's formals, from 0.
    pub fn local(
        self,
        scope: Scope,
        name: &str,
        at: Position,
        ty: Type,
        formal: Option<usize>,
    ) -> Variable {
        Variable(Attribute(mlir!(mlirLLVMDILocalVariableAttrGet(
            context::raw(),
            scope.0,
            string(name),
            file_in(self.folder, at.file),
            at.line,
            formal.map_or(0, |place| place as u32 + 1),
            0,
            ty.0,
            0,
        ))))
    }

    pub fn add_global(self, global: LlvmGlobal, name: &str, at: Position, ty: Type) {
        let file = file_in(self.folder, at.file);
        // SAFETY: each attribute is of the kind that the function casts it to.
        let entry = unsafe { belfryDwarfGlobal(self.raw, string(name), file, at.line, ty.0) };
        global.set(Key::new("dbg_exprs"), vec![Attribute(entry)]);
    }
}

impl Scope {
    /// The location of code at `position` in this scope.
    pub fn at(self, position: Position) -> Location {
        let inner = Location::file(position.file, position.line, position.column);
        Location(mlir!(mlirLocationFusedGet(context::raw(), 1, &inner.0, self.0)))
    }
}

impl Type {
    pub fn scalar(name: &str, size: usize, encoding: Encoding) -> Self {
        let (context, tag, name) = (context::raw(), Tag::Base as u32, string(name));
        Self(mlir!(mlirLLVMDIBasicTypeAttrGet(context, tag, name, bits(size), encoding as u32)))
    }

    pub fn pointer(target: Option<Type>) -> Self {
        Self(derived(Tag::Pointer, NONE, target, size_of::<u64>(), 0))
    }

    /// A pointer that a debugger follows unasked.
    pub fn reference(self) -> Self {
        Self(derived(Tag::Reference, NONE, Some(self), size_of::<u64>(), 0))
    }

    pub fn structure(name: &str, size: usize, members: &[Member]) -> Self {
        let member = |it: &Member| derived(Tag::Member, string(it.name), Some(it.ty), 0, it.offset);
        let members: Vec<_> = members.iter().map(member).collect();
        composite(Tag::Structure, string(name), NONE, size, &members)
    }

    /// `count` of this type, which take `size` together.
    pub fn repeated(self, count: usize, size: usize) -> Self {
        let count = Attribute::integer(IrType::i64(), count as i64);
        // SAFETY: any attribute is allowed.
        composite(Tag::Array, NONE, self.0, size, &[unsafe { belfryDwarfSubrange(count.0) }])
    }
}

fn derived(
    tag: Tag,
    name: MlirAttribute,
    base: Option<Type>,
    size: usize,
    offset: usize,
) -> MlirAttribute {
    const NO_ADDRESS_SPACE: i64 = -1;
    mlir!(mlirLLVMDIDerivedTypeAttrGet(
        context::raw(),
        tag as u32,
        name,
        base.map_or(NONE, |base| base.0),
        bits(size),
        0,
        bits(offset),
        NO_ADDRESS_SPACE,
        NONE,
    ))
}

fn composite(
    tag: Tag,
    name: MlirAttribute,
    base: MlirAttribute,
    size: usize,
    elements: &[MlirAttribute],
) -> Type {
    Type(mlir!(mlirLLVMDICompositeTypeAttrGet(
        context::raw(),
        NONE,
        false,
        tag as u32,
        name,
        NONE,
        0,
        NONE,
        base,
        0,
        bits(size),
        0,
        elements.len() as isize,
        elements.as_ptr(),
        NONE,
        NONE,
        NONE,
        NONE,
    )))
}

fn file_in(folder: &str, name: &str) -> MlirAttribute {
    // PTX has no way to write a quotation mark in a file's name.
    let [name, folder] = [name, folder].map(|text| string(&text.replace('"', "'")));
    mlir!(mlirLLVMDIFileAttrGet(context::raw(), name, folder))
}

fn distinct() -> MlirAttribute {
    mlir!(mlirDisctinctAttrCreate(Attribute::unit().0))
}

fn string(text: &str) -> MlirAttribute {
    Attribute::string(text).0
}

fn bits(bytes: usize) -> u64 {
    bytes as u64 * 8
}
