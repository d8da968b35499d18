//! The primitives that happen at run time.

use belfry_abi::Runtime;
use belfry_dialects::ops::{AtomicUpdate, CastOp, DimField, MathOp};
use belfry_dialects::{Builder, Purpose, Type, Value};
use belfry_typed::{Expr, Primitive, TypeId};

use crate::atomic::memory_order;
use crate::body::Body;
use crate::gpu;

impl<'p> Body<'_, 'p> {
    /// `result` is the type of the value, if the primitive has one.
    pub fn primitive(
        &mut self,
        primitive: Primitive,
        arguments: &'p [Expr],
        result: TypeId,
    ) -> Option<Value> {
        match primitive {
            Primitive::Address { escapes } => return Some(self.pointer_to(&arguments[0], escapes)),
            Primitive::Atomic { update, order } => {
                return Some(self.atomic(&update, &order, arguments));
            }
            _ => {}
        }
        let operands = self.values(arguments);
        let b = self.b;
        match primitive {
            Primitive::Gpu(primitive) => return gpu::primitive(b, self.unit, primitive, &operands),
            Primitive::Check(message) => b.check(operands[0], &message, &operands[1..]),
            Primitive::Share(update) => {
                let update = AtomicUpdate::from_name(&update).expect("the library names one");
                b.share(update, operands[0], operands[1]);
            }
            Primitive::Fence(order) => b.fence(memory_order(&order)),
            Primitive::AssertOnGpu => b.assert_on_gpu(),
            Primitive::ArrayFree => b.free(operands[0]),
            Primitive::ArrayCopy => b.copy(operands[0], operands[1]),
            Primitive::Unreachable => {
                b.unreachable();
                self.reachable = false;
            }
            _ => return Some(self.primitive_value(primitive, &operands, result)),
        }
        None
    }

    fn primitive_value(&mut self, primitive: Primitive, operands: &[Value], ty: TypeId) -> Value {
        let (b, id, ty) = (self.b, ty, self.unit.ty(ty));
        match primitive {
            Primitive::Math(name) => {
                let op = MathOp::from_name(&format!("math.{name}"));
                math(b, op.expect("the library names a function of `math`"), operands, ty)
            }
            Primitive::Zero => b.zero(ty),
            Primitive::Reinterpret => b.cast(CastOp::Bitcast, operands[0], ty),
            Primitive::SourceLine => self.source_line(),
            Primitive::ArrayAllocate { name, zeroed } => {
                self.allocate(id, &axes(b, operands[0]), &name, zeroed, map_among(b, operands[0]))
            }
            Primitive::ArrayView => {
                let view =
                    b.view(operands[0], operands[1], &axes(b, operands[2]), ty.as_array().strided);
                if let Some(&map) = operands.get(3) {
                    self.call_runtime(Runtime::ArraySetMap, &[b.array_header(view), map]);
                }
                view
            }
            Primitive::ArrayAxis { dimension, field } => {
                b.dim(operands[0], dimension, DimField::ALL[field as usize])
            }
            Primitive::ArraySublocale => self.sublocale_of(operands[0]),
            Primitive::ArrayMap => b.array_map(operands[0]),
            Primitive::Node => self.node(),
            Primitive::NodeOf if operands[0].ty().is_array() => {
                self.node_of(|_| b.array_data(operands[0]))
            }
            Primitive::NodeOf => self.node_of(|_| operands[0]),
            Primitive::ToggleOwnTag => self.toggle_own_tag(operands[0]),
            Primitive::NamesNodes => b.bool(self.unit.names_nodes),
            Primitive::ShapeOf(measured) => b.shape_of(self.unit.ty(measured)),
            Primitive::ArrayDomain => b.array_domain(operands[0]),
            Primitive::ArraySpare => b.spare(operands[0]),
            Primitive::Listed => b.listed(operands[0], operands[1]),
            Primitive::Select => b.select(operands[0], operands[1], operands[2]),
            Primitive::ArrayHeader => b.array_header(operands[0]),
            Primitive::FunctionAddress(id) => b.function_address(self.unit.function(id)),
            Primitive::SizeOf(measured) => b.size_of(self.unit.ty(measured)),
            Primitive::Borrow | Primitive::Upcast => operands[0],
            // No pass looks through these casts, so none reads the object ahead of the test.
            Primitive::Downcast => {
                let bits = b.cast(CastOp::PointerToInt, operands[0], Type::i64());
                b.cast(CastOp::IntToPointer, bits, ty)
            }
            _ => unreachable!("any other primitive is a place, takes one, or has no value"),
        }
    }

    fn pointer_to(&mut self, target: &'p Expr, escapes: bool) -> Value {
        let place = self.place(target);
        let address = self.address(&place, Purpose::Write);
        if escapes { self.b.escaping_address(address) } else { self.b.address(address) }
    }
}

/// No library has functions of half precision.
fn math(b: Builder, op: MathOp, operands: &[Value], result: Type) -> Value {
    if operands[0].ty() != Type::f16() {
        return b.math(op, operands);
    }
    // That leaves a fused operation rounded once.
    let wide = if op == MathOp::Fma { Type::f64() } else { Type::f32() };
    let operands = Vec::from_iter(operands.iter().map(|&it| b.cast(CastOp::ExtendFloat, it, wide)));
    b.cast(CastOp::TruncateFloat, b.math(op, &operands), result)
}

/// Takes apart a tuple of axes with `N` fields each.
pub fn axes<const N: usize>(b: Builder, tuple: Value) -> Vec<[Value; N]> {
    b.unpack(tuple)
        .into_iter()
        .map(|axis| std::array::from_fn(|field| b.extract(axis, field)))
        .collect()
}

/// The axes of a distributed domain each end in the number of its distribution.
pub fn map_among(b: Builder, axes: Value) -> Option<Value> {
    let place = size_of::<crate::space::Axis>() / size_of::<Value>();
    (axes.ty().part(0).parts().len() > place).then(|| b.extract(b.extract(axes, 0), place))
}
