//! Operations, whatever their kind.

use std::iter::successors;

use super::{
    Attribute, AttributeValue, Block, Key, Location, Region, Type, Value, interned_bytes,
    string_ref,
};

handle! {
    /// Any operation. [`Operation::view`] says which.
    Operation(MlirOperation), nullable
}
printed_by!(Operation, mlirOperationPrint);

/// Everything that a new operation is made of.
#[derive(Default)]
pub(crate) struct Recipe<'a> {
    pub name: &'a str,
    pub operands: &'a [Value],
    pub results: &'a [Type],
    pub attributes: &'a [(&'a str, Attribute)],
    pub successors: &'a [Block],
    pub regions: usize,
}

impl Operation {
    /// A new operation, in no block.
    pub(crate) fn create(recipe: Recipe, location: Location) -> Self {
        let Recipe { name, operands, results, attributes, successors, regions } = recipe;
        let attributes: Vec<_> = attributes.iter().map(|(name, value)| value.named(name)).collect();
        let regions: Vec<_> = (0..regions).map(|_| mlir!(mlirRegionCreate())).collect();
        let mut state = mlir!(mlirOperationStateGet(string_ref(name), location.0));
        macro_rules! add {
            ($function:ident, $items:expr) => {
                mlir!($function(&mut state, $items.len() as isize, $items.as_ptr().cast()))
            };
        }
        add!(mlirOperationStateAddOperands, operands);
        add!(mlirOperationStateAddResults, results);
        add!(mlirOperationStateAddAttributes, attributes);
        add!(mlirOperationStateAddSuccessors, successors);
        add!(mlirOperationStateAddOwnedRegions, regions);
        Self(mlir!(mlirOperationCreate(&mut state)))
    }

    /// A deep copy, in no block, that uses the same outside values.
    pub(crate) fn detached_copy(self) -> Self {
        Self(mlir!(mlirOperationClone(self.0)))
    }

    pub fn name(self) -> &'static str {
        let name = mlir!(mlirOperationGetName(self.0));
        str::from_utf8(interned_bytes(mlir!(mlirIdentifierStr(name)))).unwrap_or_default()
    }

    pub fn location(self) -> Location {
        Location(mlir!(mlirOperationGetLocation(self.0)))
    }

    pub fn set_location(self, location: Location) {
        mlir!(mlirOperationSetLocation(self.0, location.0));
    }

    pub fn operands(self) -> Vec<Value> {
        (0..mlir!(mlirOperationGetNumOperands(self.0)))
            .map(|index| Value(mlir!(mlirOperationGetOperand(self.0, index))))
            .collect()
    }

    pub fn set_operands(self, operands: &[Value]) {
        mlir!(mlirOperationSetOperands(self.0, operands.len() as isize, operands.as_ptr().cast()));
    }

    pub fn results(self) -> Vec<Value> {
        (0..mlir!(mlirOperationGetNumResults(self.0)))
            .map(|index| Value(mlir!(mlirOperationGetResult(self.0, index))))
            .collect()
    }

    /// The first result.
    pub fn result(self) -> Value {
        assert!(mlir!(mlirOperationGetNumResults(self.0)) > 0, "{} has no result", self.name());
        Value(mlir!(mlirOperationGetResult(self.0, 0)))
    }

    pub fn regions(self) -> impl Iterator<Item = Region> {
        (0..mlir!(mlirOperationGetNumRegions(self.0)))
            .map(move |index| Region(mlir!(mlirOperationGetRegion(self.0, index))))
    }

    pub(crate) fn region(self, index: usize) -> Region {
        self.regions().nth(index).expect("the operation has that region")
    }

    pub fn successors(self) -> impl Iterator<Item = Block> {
        (0..mlir!(mlirOperationGetNumSuccessors(self.0)))
            .map(move |index| Block(mlir!(mlirOperationGetSuccessor(self.0, index))))
    }

    pub fn set_successor(self, index: usize, block: Block) {
        assert!(index < self.successors().count(), "{} has no such successor", self.name());
        mlir!(mlirOperationSetSuccessor(self.0, index as isize, block.0));
    }

    /// Gives this operation all the attributes of `other`.
    pub fn take_attributes_of(self, other: Operation) {
        for index in 0..mlir!(mlirOperationGetNumAttributes(other.0)) {
            let named = mlir!(mlirOperationGetAttribute(other.0, index));
            let name = mlir!(mlirIdentifierStr(named.name));
            mlir!(mlirOperationSetAttributeByName(self.0, name, named.attribute));
        }
    }

    pub fn block(self) -> Block {
        Block::non_null(mlir!(mlirOperationGetBlock(self.0))).expect("the operation is in a block")
    }

    pub fn next(self) -> Option<Operation> {
        Self::non_null(mlir!(mlirOperationGetNextInBlock(self.0)))
    }

    pub fn parent(self) -> Option<Operation> {
        Self::non_null(mlir!(mlirOperationGetParentOperation(self.0)))
    }

    /// This operation, its parent, and so on outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Operation> {
        successors(Some(self), |operation| operation.parent())
    }

    /// Whether `other` is this operation or is nested in it.
    pub fn contains(self, other: Operation) -> bool {
        other.ancestors().any(|ancestor| ancestor == self)
    }

    /// Whether this operation comes before `other`, which must be in the same block.
    pub fn precedes(self, other: Operation) -> bool {
        assert!(self.block() == other.block(), "only operations of one block are ordered");
        mlir!(mlirOperationIsBeforeInBlock(self.0, other.0))
    }

    /// Every operation nested in this one, in the order in which they are printed.
    pub fn descendants(self) -> Vec<Operation> {
        let mut found = Vec::new();
        self.regions().for_each(|region| region.collect_descendants(&mut found));
        found
    }

    pub fn descendants_and_self(self) -> impl Iterator<Item = Operation> {
        self.descendants().into_iter().chain([self])
    }

    pub(crate) fn get<T: AttributeValue>(self, key: Key<T>) -> T {
        let attribute = mlir!(mlirOperationGetAttributeByName(self.0, string_ref(key.0)));
        T::read(Attribute::non_null(attribute))
            .unwrap_or_else(|| panic!("{} lacks a well-formed `{}`", self.name(), key.0))
    }

    pub(crate) fn set<T: AttributeValue>(self, key: Key<T>, value: T) {
        let name = string_ref(key.0);
        match value.write() {
            Some(attribute) => mlir!(mlirOperationSetAttributeByName(self.0, name, attribute.0)),
            None => _ = mlir!(mlirOperationRemoveAttributeByName(self.0, name)),
        }
    }

    /// Uses `values` in place of the results, and erases the operation.
    pub fn replace_with(self, values: &[Value]) {
        let results = self.results();
        assert_eq!(results.len(), values.len(), "one value for each result of {}", self.name());
        results.iter().zip(values).for_each(|(result, &value)| result.replace_uses_with(value));
        self.erase();
    }

    /// Destroys the operation and all that is nested in it. Its results must be unused.
    pub fn erase(self) {
        assert!(!self.results().into_iter().any(Value::is_used), "{} is in use", self.name());
        mlir!(mlirOperationDestroy(self.0));
    }

    /// Lends the handle to another crate's wrapper around MLIR. If `action` fails, the error is
    /// the first that MLIR reported meanwhile.
    pub fn reporting<T>(
        self,
        action: impl FnOnce(mlir_sys::MlirOperation) -> Option<T>,
    ) -> Result<T, crate::Diagnostic> {
        super::context::reporting(|| action(self.0))
    }
}
