//! Attributes, and the Rust values that they stand for.

use std::cell::RefCell;
use std::marker::PhantomData;

use mlir_sys::MlirNamedAttribute;
use rustc_hash::FxHashMap;

use super::{Type, context, interned_bytes, string_ref};

handle!(Attribute(MlirAttribute), nullable);
printed_by!(Attribute, mlirAttributePrint);

/// A copy of `text` that lasts as long as the IR's own strings.
pub fn intern(text: &str) -> &'static str {
    Attribute::string(text).as_str().expect("the attribute is a string")
}

impl Attribute {
    /// An attribute that MLIR's C interface has no constructor for.
    pub(crate) fn parse(text: &'static str) -> Self {
        thread_local! {
            static PARSED: RefCell<FxHashMap<&'static str, Attribute>> = RefCell::default();
        }
        let parse = || {
            Self::non_null(mlir!(mlirAttributeParseGet(context::raw(), string_ref(text))))
                .unwrap_or_else(|| panic!("`{text}` is not an attribute"))
        };
        PARSED.with_borrow_mut(|parsed| *parsed.entry(text).or_insert_with(parse))
    }

    pub(crate) fn unit() -> Self {
        Self(mlir!(mlirUnitAttrGet(context::raw())))
    }

    pub(crate) fn string(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        Self(mlir!(mlirStringAttrGet(context::raw(), string_ref(bytes))))
    }

    pub(crate) fn symbol(name: &str) -> Self {
        Self(mlir!(mlirFlatSymbolRefAttrGet(context::raw(), string_ref(name))))
    }

    /// Keeps the low bits of `value`.
    pub(crate) fn integer(ty: Type, value: i64) -> Self {
        let unused = 64 - ty.integer_width().expect("an integer has an integer type");
        Self(mlir!(mlirIntegerAttrGet(ty.0, value << unused >> unused)))
    }

    pub(crate) fn float(ty: Type, value: f64) -> Self {
        assert!(ty.is_float(), "{ty} is not a floating-point type");
        Self(mlir!(mlirFloatAttrDoubleGet(context::raw(), ty.0, value)))
    }

    pub(crate) fn of_type(ty: Type) -> Self {
        Self(mlir!(mlirTypeAttrGet(ty.0)))
    }

    pub(crate) fn array(items: &[Attribute]) -> Self {
        Self(mlir!(mlirArrayAttrGet(context::raw(), items.len() as isize, items.as_ptr().cast())))
    }

    pub(crate) fn dense_i32(items: &[i32]) -> Self {
        Self(mlir!(mlirDenseI32ArrayGet(context::raw(), items.len() as isize, items.as_ptr())))
    }

    pub(crate) fn dense_i32_at(self, index: isize) -> i32 {
        let is_dense = mlir!(mlirAttributeIsADenseI32Array(self.0));
        assert!(is_dense && index < mlir!(mlirDenseArrayGetNumElements(self.0)));
        mlir!(mlirDenseI32ArrayGetElement(self.0, index))
    }

    pub(crate) fn dense_i64(items: &[i64]) -> Self {
        Self(mlir!(mlirDenseI64ArrayGet(context::raw(), items.len() as isize, items.as_ptr())))
    }

    /// A dictionary of the entries that are present.
    pub(crate) fn dictionary(entries: &[(&str, Option<Attribute>)]) -> Self {
        let named: Vec<_> =
            entries.iter().filter_map(|&(name, value)| Some(value?.named(name))).collect();
        Self(mlir!(mlirDictionaryAttrGet(context::raw(), named.len() as isize, named.as_ptr())))
    }

    pub(super) fn named(self, name: &str) -> MlirNamedAttribute {
        let name = mlir!(mlirIdentifierGet(context::raw(), string_ref(name)));
        MlirNamedAttribute { name, attribute: self.0 }
    }

    pub(crate) fn entry(self, name: &str) -> Option<Attribute> {
        mlir!(mlirAttributeIsADictionary(self.0))
            .then(|| mlir!(mlirDictionaryAttrGetElementByName(self.0, string_ref(name))))
            .and_then(Self::non_null)
    }

    pub(crate) fn as_bytes(self) -> Option<&'static [u8]> {
        mlir!(mlirAttributeIsAString(self.0))
            .then(|| interned_bytes(mlir!(mlirStringAttrGetValue(self.0))))
    }

    pub(crate) fn as_str(self) -> Option<&'static str> {
        str::from_utf8(self.as_bytes()?).ok()
    }
}

/// The name of an attribute, with the Rust type that it is read as.
pub(crate) struct Key<T>(pub(super) &'static str, PhantomData<T>);

impl<T> Key<T> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

/// A value that is stored as an attribute, or as the lack of one.
pub(crate) trait AttributeValue: Sized {
    fn read(attribute: Option<Attribute>) -> Option<Self>;
    fn write(self) -> Option<Attribute>;
}

/// A reference to a symbol, by its name.
pub(crate) struct Symbol(pub &'static str);

impl AttributeValue for Symbol {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        let raw = attribute.filter(|it| mlir!(mlirAttributeIsAFlatSymbolRef(it.0)))?.0;
        str::from_utf8(interned_bytes(mlir!(mlirFlatSymbolRefAttrGetValue(raw)))).ok().map(Self)
    }

    fn write(self) -> Option<Attribute> {
        Some(Attribute::symbol(self.0))
    }
}

impl AttributeValue for Attribute {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        attribute
    }

    fn write(self) -> Option<Attribute> {
        Some(self)
    }
}

impl AttributeValue for bool {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        Some(attribute.is_some())
    }

    fn write(self) -> Option<Attribute> {
        self.then(Attribute::unit)
    }
}

impl AttributeValue for i64 {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        let raw = attribute?.0;
        mlir!(mlirAttributeIsAInteger(raw)).then(|| mlir!(mlirIntegerAttrGetValueInt(raw)))
    }

    fn write(self) -> Option<Attribute> {
        Some(Attribute::integer(Type::i64(), self))
    }
}

impl AttributeValue for usize {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        i64::read(attribute)?.try_into().ok()
    }

    fn write(self) -> Option<Attribute> {
        (self as i64).write()
    }
}

impl AttributeValue for &'static str {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        attribute?.as_str()
    }

    fn write(self) -> Option<Attribute> {
        Some(Attribute::string(self))
    }
}

impl AttributeValue for &'static [u8] {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        attribute?.as_bytes()
    }

    fn write(self) -> Option<Attribute> {
        Some(Attribute::string(self))
    }
}

impl AttributeValue for Type {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        let raw = attribute?.0;
        mlir!(mlirAttributeIsAType(raw)).then(|| Type(mlir!(mlirTypeAttrGetValue(raw))))
    }

    fn write(self) -> Option<Attribute> {
        Some(Attribute::of_type(self))
    }
}

impl<T: AttributeValue> AttributeValue for Option<T> {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        Some(T::read(attribute))
    }

    fn write(self) -> Option<Attribute> {
        self?.write()
    }
}

impl<T: AttributeValue> AttributeValue for Vec<T> {
    fn read(attribute: Option<Attribute>) -> Option<Self> {
        let raw = attribute.filter(|it| mlir!(mlirAttributeIsAArray(it.0)))?.0;
        (0..mlir!(mlirArrayAttrGetNumElements(raw)))
            .map(|index| T::read(Some(Attribute(mlir!(mlirArrayAttrGetElement(raw, index))))))
            .collect()
    }

    fn write(self) -> Option<Attribute> {
        Some(Attribute::array(&self.into_iter().map(T::write).collect::<Option<Vec<_>>>()?))
    }
}
