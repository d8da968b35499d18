//! The operations of the `par` dialect.

use super::{Builder, segments};
use crate::ir::Recipe;
use crate::ops::{self, DimField, Elemental, Forall, Global, Loop, LoopKind, On};
use crate::{Attribute, Type, Value, intern};

/// What an element's address is wanted for. On the host, a write marks a device array as changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Read,
    Write,
}

impl Purpose {
    pub fn write_if(may_write: bool) -> Self {
        if may_write { Self::Write } else { Self::Read }
    }
}

/// Variables, tuples, raw pointers and globals.
impl Builder {
    pub fn variable(&self, ty: Type, name: Option<&str>) -> Value {
        let variable = self.make::<ops::Variable>(&[], &[Type::reference(ty)]);
        variable.set_chapel_name(name.map(intern)).result()
    }

    pub fn load(&self, reference: Value) -> Value {
        self.make::<ops::Load>(&[reference], &[reference.ty().element()]).result()
    }

    pub fn store(&self, value: Value, reference: Value) {
        self.make_store(value, reference);
    }

    /// As [`Builder::store`], for one that is to be moved.
    pub fn make_store(&self, value: Value, reference: Value) -> ops::Store {
        self.make(&[value, reference], &[])
    }

    pub fn field(&self, reference: Value, index: usize) -> Value {
        let part = Type::reference(reference.ty().element().part(index));
        self.make::<ops::Field>(&[reference], &[part]).set_index(index).result()
    }

    /// A field that holds an array of its own.
    pub fn owner_field(&self, reference: Value, index: usize) -> Value {
        let field = self.field(reference, index).defined_by::<ops::Field>().expect("it is one");
        field.set_owner(true).result()
    }

    pub fn component(&self, reference: Value, index: Value) -> Value {
        let part = Type::reference(reference.ty().element().part(0));
        self.make::<ops::Component>(&[reference, index], &[part]).result()
    }

    pub fn tuple(&self, parts: &[Value]) -> Value {
        self.make::<ops::Tuple>(parts, &[Type::tuple(&Value::types(parts))]).result()
    }

    /// One part of a tuple. It emits nothing if the tuple was made by [`Builder::tuple`].
    pub fn extract(&self, tuple: Value, index: usize) -> Value {
        if let Some(made) = tuple.defined_by::<ops::Tuple>() {
            return made.parts()[index];
        }
        self.make::<ops::Extract>(&[tuple], &[tuple.ty().part(index)]).set_index(index).result()
    }

    /// Every part of a tuple.
    pub fn unpack(&self, tuple: Value) -> Vec<Value> {
        (0..tuple.ty().parts().len()).map(|index| self.extract(tuple, index)).collect()
    }

    pub fn zero(&self, ty: Type) -> Value {
        self.make::<ops::Zero>(&[], &[ty]).result()
    }

    pub fn size_of(&self, ty: Type) -> Value {
        self.make::<ops::SizeOf>(&[], &[Type::i64()]).set_measured(ty).result()
    }

    pub fn shape_of(&self, ty: Type) -> Value {
        self.make::<ops::ShapeOf>(&[], &[Type::pointer()]).set_measured(ty).result()
    }

    /// The C string `file:line` of what is being made.
    pub fn site(&self) -> Value {
        self.string(self.location.site().map_or(String::new(), |site| site.to_string()))
    }

    /// One more than the node whose memory `pointer` leads to, or 0 if that is this one.
    pub fn node_tag(&self, pointer: Value) -> Value {
        let bits = self.cast(ops::CastOp::PointerToInt, pointer, Type::i64());
        self.binary(
            ops::BinaryOp::ShiftRightUnsigned,
            bits,
            self.i64(belfry_abi::NODE_SHIFT.into()),
        )
    }

    pub fn is_remote(&self, pointer: Value) -> Value {
        self.not(self.equals(self.node_tag(pointer), 0))
    }

    pub fn string(&self, bytes: impl AsRef<[u8]>) -> Value {
        let bytes = Attribute::string(&bytes).as_bytes().expect("the attribute is a string");
        self.make::<ops::StringLiteral>(&[], &[Type::pointer()]).set_bytes(bytes).result()
    }

    pub fn address(&self, reference: Value) -> Value {
        self.make::<ops::Address>(&[reference], &[Type::pointer()]).result()
    }

    pub fn deref(&self, pointer: Value, index: Value, pointee: Type) -> Value {
        self.make::<ops::Dereference>(&[pointer, index], &[Type::reference(pointee)]).result()
    }

    /// The value of type `pointee` that `pointer` points at.
    pub fn as_reference(&self, pointer: Value, pointee: Type) -> Value {
        self.deref(pointer, self.i64(0), pointee)
    }

    /// As [`Builder::address`], for a pointer that the program keeps.
    pub fn escaping_address(&self, reference: Value) -> Value {
        self.make::<ops::Address>(&[reference], &[Type::pointer()]).set_escapes(true).result()
    }

    /// As [`Builder::deref`], for a pointer that a kernel may follow.
    pub fn pointee(&self, pointer: Value, index: Value, pointee: Type) -> Value {
        let deref = self.make::<ops::Dereference>(&[pointer, index], &[Type::reference(pointee)]);
        deref.set_reachable(true).result()
    }

    pub fn object(&self, pointer: Value, object: Type) -> Value {
        self.make::<ops::Object>(&[pointer], &[Type::reference(object)]).result()
    }

    /// Whether `pointer` is not null.
    pub fn is_set(&self, pointer: Value) -> Value {
        let bits = self.cast(ops::CastOp::PointerToInt, pointer, Type::i64());
        self.compare(ops::IntPredicate::NotEqual, bits, self.i64(0))
    }

    pub fn global(&self, symbol: &str, chapel_name: &str, ty: Type) -> Global {
        self.make::<Global>(&[], &[])
            .set_symbol(intern(symbol))
            .set_chapel_name(intern(chapel_name))
            .set_value_type(ty)
    }

    pub fn global_ref(&self, global: Global) -> Value {
        let reference = Type::reference(global.value_type());
        self.make::<ops::GlobalRef>(&[], &[reference]).set_global(global.symbol()).result()
    }

    pub fn function_address(&self, function: ops::Function) -> Value {
        let address = self.make::<ops::FunctionAddress>(&[], &[Type::pointer()]);
        address.set_function(function.symbol()).result()
    }
}

/// Arrays.
impl Builder {
    /// `dims` holds the first, step, count, low and high of each dimension.
    pub fn alloc(&self, array: Type, dims: &[[Value; 5]], name: &str) -> ops::Alloc {
        self.make::<ops::Alloc>(dims.as_flattened(), &[array]).set_chapel_name(intern(name))
    }

    pub fn scratch(&self, array: Type, room: Value, bounds: &[Value], name: &str) -> ops::Scratch {
        self.make::<ops::Scratch>(&[&[room], bounds].concat(), &[array])
            .set_chapel_name(intern(name))
    }

    pub fn array_over(&self, array: Type, start: Value, spacing: usize, bounds: &[Value]) -> Value {
        let over = self.make::<ops::ArrayOver>(&[&[start], bounds].concat(), &[array]);
        over.set_spacing(spacing).result()
    }

    pub fn array_at(&self, array: Type, header: Value) -> Value {
        self.make::<ops::ArrayAt>(&[header], &[array]).result()
    }

    pub fn listed(&self, key: Value, array: Value) -> Value {
        self.make::<ops::Listed>(&[key, array], &[Type::i64()]).result()
    }

    pub fn spare(&self, array: Value) -> Value {
        self.make::<ops::Spare>(&[array], &[Type::pointer()]).result()
    }

    pub fn free(&self, array: Value) {
        self.make::<ops::Free>(&[array], &[]);
    }

    /// `dims` holds the first, step, count, low, high and pitch of each dimension of the result.
    pub fn view(&self, array: Value, offset: Value, dims: &[[Value; 6]], strided: bool) -> Value {
        let view = Type::array(dims.len(), array.ty().element(), strided);
        let operands = [&[array, offset], dims.as_flattened()].concat();
        self.make::<ops::ArrayView>(&operands, &[view]).result()
    }

    pub fn dim(&self, array: Value, dimension: usize, field: DimField) -> Value {
        let dim = self.make::<ops::Dim>(&[array], &[Type::i64()]);
        dim.set_dimension(dimension).set_field(field).result()
    }

    pub fn sublocale(&self, array: Value) -> Value {
        self.make::<ops::Sublocale>(&[array], &[Type::i64()]).result()
    }

    pub fn array_domain(&self, array: Value) -> Value {
        self.make::<ops::ArrayDomain>(&[array], &[Type::i64()]).result()
    }

    pub fn array_map(&self, array: Value) -> Value {
        self.make::<ops::ArrayMap>(&[array], &[Type::i64()]).result()
    }

    pub fn array_data(&self, array: Value) -> Value {
        self.make::<ops::ArrayData>(&[array], &[Type::pointer()]).result()
    }

    pub fn array_header(&self, array: Value) -> Value {
        self.make::<ops::ArrayHeader>(&[array], &[Type::pointer()]).result()
    }

    pub fn element(&self, array: Value, indices: &[Value], purpose: Purpose) -> Value {
        self.access::<ops::Element>(array, indices).set_writes(purpose == Purpose::Write).result()
    }

    pub fn element_at(&self, array: Value, positions: &[Value], purpose: Purpose) -> Value {
        self.access::<ops::ElementAt>(array, positions)
            .set_writes(purpose == Purpose::Write)
            .result()
    }

    fn access<T: ops::Op>(&self, array: Value, indices: &[Value]) -> T {
        self.make(&[&[array], indices].concat(), &[Type::reference(array.ty().element())])
    }

    pub fn check_bounds(&self, array: Value, indices: &[Value]) {
        self.make::<ops::CheckBounds>(&[&[array], indices].concat(), &[]);
    }

    /// Ends the body of a scan: stores the prefix that `total` stands for.
    pub fn store_prefix(&self, total: Value, array: Value, positions: &[Value]) {
        let prefix = self.make::<ops::Prefix>(&[total], &[total.ty()]).result();
        self.store(prefix, self.element_at(array, positions, Purpose::Write));
    }

    pub fn storage(&self, array: Value) -> Value {
        self.make::<ops::Storage>(&[array], &[Type::i64()]).result()
    }

    pub fn pin(&self, array: Value, element: Value) {
        self.make::<ops::Pin>(&[array, element], &[]);
    }

    pub fn unpin(&self, array: Value, element: Value) {
        self.make::<ops::Unpin>(&[array, element], &[]);
    }

    pub fn copy(&self, to: Value, from: Value) {
        self.make::<ops::ArrayCopy>(&[to, from], &[]);
    }
}

/// Parallel loops, locales and checks. Their regions are left by [`Builder::par_yield`].
impl Builder {
    /// The body takes the positions and then the accumulators. With `identities`, `combine` takes
    /// two sets of accumulators. [`Forall::add_privates`] gives it an `init` and a `deinit`.
    pub fn forall(&self, kind: LoopKind, extents: &[Value], identities: &[Value]) -> Forall {
        let totals = Value::types(identities);
        let operands = [extents, identities].concat();
        let forall: Forall = self.make_from(Recipe {
            operands: &operands,
            results: &totals,
            attributes: &[segments(&[extents, identities])],
            regions: 4,
            ..Recipe::default()
        });
        forall.body().add_block(&Value::types(&operands));
        if !totals.is_empty() {
            forall.combine().add_block(&totals.repeat(2));
        }
        forall.set_kind((kind != LoopKind::Forall).then_some(kind))
    }

    /// The body takes the positions. The result's type may be set once the body is known.
    pub fn elemental(&self, extents: &[Value], element: Type) -> Elemental {
        let results = &[Type::expr(extents.len(), element)];
        let elemental: Elemental =
            self.make_from(Recipe { operands: extents, results, regions: 1, ..Recipe::default() });
        elemental.body().add_block(&Value::types(extents));
        elemental
    }

    pub fn apply(&self, expr: Value, positions: &[Value]) -> Value {
        self.make::<ops::Apply>(&[&[expr], positions].concat(), &[expr.ty().element()]).result()
    }

    pub fn on(&self, node: Value, sublocale: Value) -> On {
        let operands = &[node, sublocale];
        let on: On = self.make_from(Recipe { operands, regions: 1, ..Recipe::default() });
        on.body().add_block(&[]);
        on
    }

    /// The caller fills and ends its body, and `combine` if there are `identities`.
    pub fn spread(&self, map: Value, spans: &[Value], identities: &[Value]) -> ops::Spread {
        let (operands, results) =
            (&[&[map], spans, identities].concat(), &Value::types(identities));
        let spread: ops::Spread =
            self.make_from(Recipe { operands, results, regions: 2, ..Recipe::default() });
        spread.body().add_block(&Value::types(spans));
        if !identities.is_empty() {
            spread.combine().add_block(&results.repeat(2));
        }
        spread
    }

    pub fn par_yield(&self, values: &[Value]) {
        self.make::<ops::Yield>(values, &[]);
    }

    /// `message` has a `{}` for each of the `i64` values.
    pub fn check(&self, ok: Value, message: &str, values: &[Value]) {
        self.make::<ops::Check>(&[&[ok], values].concat(), &[]).set_message(intern(message));
    }

    pub fn assert_on_gpu(&self) {
        self.make::<ops::AssertOnGpu>(&[], &[]);
    }
}

/// What parallel loops become.
impl Builder {
    pub fn count_launch(&self, extents: &[Value]) -> ops::CountLaunch {
        self.make(extents, &[])
    }

    pub fn outlined_loop(&self, symbol: &str, rank: usize, body: &str) -> Loop {
        self.make::<Loop>(&[], &[]).set_symbol(intern(symbol)).set_rank(rank).set_body(body)
    }

    /// Its region starts without a block.
    pub fn iteration(&self, results: &[Type]) -> ops::Iteration {
        self.make_from(Recipe { results, regions: 1, ..Recipe::default() })
    }

    pub fn launch(
        &self,
        target: Loop,
        extents: &[Value],
        identities: &[Value],
        captures: &[Value],
    ) -> Vec<Value> {
        let groups = [extents, identities, captures];
        let launch: ops::Launch = self.make_from(Recipe {
            operands: &groups.concat(),
            results: &Value::types(identities),
            attributes: &[segments(&groups)],
            ..Recipe::default()
        });
        launch.set_target(target.symbol()).results()
    }

    pub fn shared(&self, ty: Type) -> Value {
        self.make::<ops::Shared>(&[], &[Type::reference(ty)]).result()
    }

    pub fn arrive(&self, counter: Value) -> Value {
        self.make::<ops::Arrive>(&[counter], &[Type::i32()]).result()
    }

    /// Its region takes two values.
    pub fn meet(&self, own: Value, identity: Value) -> ops::Meet {
        let (operands, results) = (&[own, identity], &[own.ty()]);
        let meet: ops::Meet =
            self.make_from(Recipe { operands, results, regions: 1, ..Recipe::default() });
        meet.combine().add_block(&[own.ty(); 2]);
        meet
    }

    pub fn pause(&self) {
        self.make::<ops::Pause>(&[], &[]);
    }

    pub fn multiply_tiles(&self, left: [Value; 2], right: Value, sums: [Value; 4]) -> Vec<Value> {
        let operands = [&left[..], &[right], &sums].concat();
        self.make::<ops::MultiplyTiles>(&operands, &[Type::f64(); 4]).results()
    }
}
