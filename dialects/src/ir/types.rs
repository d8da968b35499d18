//! The types of values.

use mlir_sys::MlirType;

use super::context;

handle!(Type(MlirType));
printed_by!(Type, mlirTypePrint);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// With its width in bits.
    Integer(u32),
    Float(u32),
    Pointer,
    Tuple(Vec<Type>),
    Ref(Type),
    Array(ArrayType),
    /// A type that is never in memory, or one of LLVM's aggregates.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayType {
    pub rank: usize,
    pub element: Type,
    pub strided: bool,
}

/// Keep in step with `ParType` in par/Par.cpp.
#[repr(C)]
struct ParType {
    kind: u32,
    rank: u32,
    strided: bool,
    element: MlirType,
}

const REF: u32 = 1;
const ARRAY: u32 = 2;
const EXPR: u32 = 3;

unsafe extern "C" {
    fn belfryParTypeGet(shape: ParType) -> MlirType;
    fn belfryParTypeShape(ty: MlirType) -> ParType;
}

impl Type {
    pub fn integer(bits: u32) -> Self {
        Self(mlir!(mlirIntegerTypeGet(context::raw(), bits)))
    }

    pub fn i1() -> Self {
        Self::integer(1)
    }

    pub fn i8() -> Self {
        Self::integer(8)
    }

    pub fn i32() -> Self {
        Self::integer(32)
    }

    pub fn i64() -> Self {
        Self::integer(64)
    }

    pub(crate) fn index() -> Self {
        Self(mlir!(mlirIndexTypeGet(context::raw())))
    }

    pub fn f16() -> Self {
        Self(mlir!(mlirF16TypeGet(context::raw())))
    }

    pub fn f32() -> Self {
        Self(mlir!(mlirF32TypeGet(context::raw())))
    }

    pub fn f64() -> Self {
        Self(mlir!(mlirF64TypeGet(context::raw())))
    }

    pub fn pointer() -> Self {
        Self::pointer_in(0)
    }

    pub fn pointer_in(address_space: u32) -> Self {
        Self(mlir!(mlirLLVMPointerTypeGet(context::raw(), address_space)))
    }

    pub fn tuple(parts: &[Type]) -> Self {
        Self(mlir!(mlirTupleTypeGet(context::raw(), parts.len() as isize, parts.as_ptr().cast())))
    }

    pub fn reference(pointee: Type) -> Self {
        Self::par(REF, 0, pointee, false)
    }

    pub fn array(rank: usize, element: Type, strided: bool) -> Self {
        Self::par(ARRAY, rank, element, strided)
    }

    pub fn expr(rank: usize, element: Type) -> Self {
        Self::par(EXPR, rank, element, false)
    }

    fn par(kind: u32, rank: usize, element: Type, strided: bool) -> Self {
        let shape = ParType { kind, rank: rank as u32, strided, element: element.0 };
        // SAFETY: `element` is a type, and the thread's context has the dialect.
        Self(unsafe { belfryParTypeGet(shape) })
    }

    pub(crate) fn function(inputs: &[Type], results: &[Type]) -> Self {
        Self(mlir!(mlirFunctionTypeGet(
            context::raw(),
            inputs.len() as isize,
            inputs.as_ptr().cast(),
            results.len() as isize,
            results.as_ptr().cast(),
        )))
    }

    pub fn llvm_struct(fields: &[Type]) -> Self {
        let (count, fields) = (fields.len() as isize, fields.as_ptr().cast());
        Self(mlir!(mlirLLVMStructTypeLiteralGet(context::raw(), count, fields, false)))
    }

    pub fn llvm_array(element: Type, count: usize) -> Self {
        let count = count.try_into().expect("an array type has under 2^32 elements");
        Self(mlir!(mlirLLVMArrayTypeGet(element.0, count)))
    }

    pub(crate) fn llvm_function(inputs: &[Type], result: Option<Type>) -> Self {
        let result = result.map_or_else(|| mlir!(mlirLLVMVoidTypeGet(context::raw())), |ty| ty.0);
        let (count, inputs) = (inputs.len() as isize, inputs.as_ptr().cast());
        Self(mlir!(mlirLLVMFunctionTypeGet(result, count, inputs, false)))
    }

    pub fn kind(self) -> TypeKind {
        if let Some(bits) = self.integer_width() {
            TypeKind::Integer(bits)
        } else if self.is_float() {
            TypeKind::Float(mlir!(mlirFloatTypeGetWidth(self.0)))
        } else if mlir!(mlirTypeIsALLVMPointerType(self.0)) {
            TypeKind::Pointer
        } else if mlir!(mlirTypeIsATuple(self.0)) {
            let count = mlir!(mlirTupleTypeGetNumTypes(self.0));
            TypeKind::Tuple((0..count).map(|index| self.part(index as usize)).collect())
        } else {
            let ParType { kind, rank, strided, element } = self.shape();
            let (rank, element) = (rank as usize, Self(element));
            match kind {
                REF => TypeKind::Ref(element),
                ARRAY => TypeKind::Array(ArrayType { rank, element, strided }),
                _ => TypeKind::Other,
            }
        }
    }

    fn shape(self) -> ParType {
        // SAFETY: any type is allowed.
        unsafe { belfryParTypeShape(self.0) }
    }

    pub fn integer_width(self) -> Option<u32> {
        mlir!(mlirTypeIsAInteger(self.0)).then(|| mlir!(mlirIntegerTypeGetWidth(self.0)))
    }

    /// The width of an integer or a float.
    pub fn scalar_bits(self) -> u32 {
        let (TypeKind::Integer(bits) | TypeKind::Float(bits)) = self.kind() else {
            panic!("{self} is not a number")
        };
        bits
    }

    pub fn is_float(self) -> bool {
        mlir!(mlirTypeIsAFloat(self.0))
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind(), TypeKind::Array(_))
    }

    pub fn is_reference(self) -> bool {
        matches!(self.kind(), TypeKind::Ref(_))
    }

    /// What a ref, an array or an expr holds.
    pub fn element(self) -> Type {
        let shape = self.shape();
        assert!([REF, ARRAY, EXPR].contains(&shape.kind), "{self} has no element type");
        Self(shape.element)
    }

    pub fn as_array(self) -> ArrayType {
        let TypeKind::Array(array) = self.kind() else { panic!("{self} is not an array") };
        array
    }

    /// One part of a tuple.
    pub fn part(self, index: usize) -> Type {
        let exists = mlir!(mlirTypeIsATuple(self.0))
            && index < mlir!(mlirTupleTypeGetNumTypes(self.0)) as usize;
        assert!(exists, "{self} has no part {index}");
        Self(mlir!(mlirTupleTypeGetType(self.0, index as isize)))
    }

    /// The parts of a tuple.
    pub fn parts(self) -> Vec<Type> {
        let TypeKind::Tuple(parts) = self.kind() else { panic!("{self} is not a tuple") };
        parts
    }

    /// The inputs and results of a function type.
    pub(crate) fn signature(self) -> (Vec<Type>, Vec<Type>) {
        assert!(mlir!(mlirTypeIsAFunction(self.0)), "{self} is not a function type");
        let inputs = (0..mlir!(mlirFunctionTypeGetNumInputs(self.0)))
            .map(|index| Self(mlir!(mlirFunctionTypeGetInput(self.0, index))));
        let results = (0..mlir!(mlirFunctionTypeGetNumResults(self.0)))
            .map(|index| Self(mlir!(mlirFunctionTypeGetResult(self.0, index))));
        (inputs.collect(), results.collect())
    }
}
