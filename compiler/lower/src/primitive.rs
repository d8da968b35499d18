//! The primitives that happen at run time.

use belfry_dialects::ops::{CastOp, DimField, MathOp};
use belfry_dialects::{Builder, Value};
use belfry_typed::{Expr, Primitive};

use crate::atomic::memory_order;
use crate::body::Body;

impl<'p> Body<'_, 'p> {
    pub fn primitive(
        &mut self,
        primitive: Primitive,
        arguments: &'p [Expr],
        whole: &Expr,
    ) -> Option<Value> {
        if let Primitive::Address { escapes } = primitive {
            return Some(self.pointer_to(&arguments[0], escapes));
        }
        if let Primitive::Atomic { update, order } = primitive {
            return Some(self.atomic(&update, &order, arguments));
        }
        let operands = self.values(arguments);
        let (b, ty) = (self.b, self.unit.ty(whole.ty));
        match primitive {
            Primitive::Math(name) => {
                let op = MathOp::from_name(&format!("math.{name}"))
                    .expect("the library names a function of `math`");
                return Some(b.math(op, &operands));
            }
            Primitive::Gpu(primitive) => {
                return crate::gpu::primitive(b, self.unit, primitive, &operands);
            }
            Primitive::Zero => return Some(b.zero(ty)),
            Primitive::Reinterpret => return Some(b.cast(CastOp::Bitcast, operands[0], ty)),
            Primitive::Site => return Some(self.site()),
            Primitive::ArrayAllocate { name, zeroed } => {
                return Some(b.alloc(ty, &axes(b, operands[0]), &name, zeroed));
            }
            Primitive::ArrayView => {
                return Some(b.view(
                    operands[0],
                    operands[1],
                    &axes(b, operands[2]),
                    ty.as_array().strided,
                ));
            }
            Primitive::ArrayAxis { dimension, field } => {
                return Some(b.dim(operands[0], dimension, DimField::ALL[field as usize]));
            }
            Primitive::ArraySublocale => return Some(b.sublocale(operands[0])),
            Primitive::ArrayDomain => return Some(b.array_domain(operands[0])),
            Primitive::ArrayHeader => return Some(b.array_header(operands[0])),
            Primitive::FunctionAddress(id) => {
                return Some(b.function_address(self.unit.function(id)));
            }
            Primitive::SizeOf(measured) => return Some(b.size_of(self.unit.ty(measured))),
            Primitive::Dereference
            | Primitive::Pointee
            | Primitive::Object
            | Primitive::Address { .. }
            | Primitive::Atomic { .. } => {
                unreachable!("it gives or takes a place")
            }

            Primitive::Borrow => return Some(operands[0]),
            // No pass looks through these casts, so none reads the object ahead of the test.
            Primitive::Downcast => {
                let bits = b.cast(CastOp::PointerToInt, operands[0], belfry_dialects::Type::i64());
                return Some(b.cast(CastOp::IntToPointer, bits, ty));
            }

            Primitive::Check(message) => b.check(operands[0], &message, &operands[1..]),
            Primitive::Fence(order) => b.fence(memory_order(&order)),
            Primitive::AssertOnGpu => b.assert_on_gpu(),
            Primitive::ArrayFree => b.free(operands[0]),
            Primitive::ArrayCopy => b.copy(operands[0], operands[1]),
            Primitive::Unreachable => {
                b.unreachable();
                self.reachable = false;
            }
        }
        None
    }

    fn pointer_to(&mut self, target: &'p Expr, escapes: bool) -> Value {
        let place = self.place(target);
        let address = self.address(&place, true);
        if escapes { self.b.escaping_address(address) } else { self.b.address(address) }
    }
}

/// Takes apart a tuple of axes with `N` fields each.
pub fn axes<const N: usize>(b: Builder, tuple: Value) -> Vec<[Value; N]> {
    b.unpack(tuple)
        .into_iter()
        .map(|axis| std::array::from_fn(|field| b.extract(axis, field)))
        .collect()
}
