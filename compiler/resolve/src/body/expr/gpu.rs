//! `__primitive("gpu ...")`. Programs use these too, so their arguments are checked.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{Expr, GpuPrimitive, IntType, Primitive, Type, TypeId};

use crate::body::BodyResolver;
use crate::error::{Result, error, unsupported};
use crate::lang_items::Lang;

impl<'a> BodyResolver<'_, 'a> {
    /// `name` is what follows `gpu `.
    pub(super) fn gpu_primitive(
        &mut self,
        name: &str,
        actuals: &'a [ast::Actual],
        span: Span,
    ) -> Result<Expr> {
        let make = |primitive, arguments, ty| {
            Expr::primitive(Primitive::Gpu(primitive), arguments, ty, span)
        };
        let word = |signed| Type::Int(IntType { bits: 32, signed });
        Ok(match (name, actuals) {
            ("set blockSize", [size]) => {
                let size = self.gpu_count(&size.value, "a block size")?;
                make(GpuPrimitive::BlockSize, vec![size], TypeId::VOID)
            }
            ("syncThreads", []) => make(GpuPrimitive::SyncBlock, vec![], TypeId::VOID),
            ("syncWarp", [mask]) => {
                let (mask, ty) = (self.value(&mask.value)?, self.intern(word(false)));
                make(GpuPrimitive::SyncWarp, vec![self.coerce(mask, ty)?], TypeId::VOID)
            }
            ("shuffle", [passed, lane]) if self.in_library(span) => {
                let (passed, lane) = (self.value(&passed.value)?, self.value(&lane.value)?);
                let ty = self.intern(word(false));
                let arguments = vec![self.coerce(passed, ty)?, self.convert_scalar(lane, ty)];
                make(GpuPrimitive::Shuffle, arguments, ty)
            }
            ("ballot", [vote]) if self.in_library(span) => {
                let (vote, ty) = (self.value(&vote.value)?, self.intern(word(false)));
                make(GpuPrimitive::Ballot, vec![self.coerce(vote, TypeId::BOOL)?], ty)
            }
            ("clock", []) => make(GpuPrimitive::Clock, vec![], TypeId::UINT),
            ("allocShared", [size]) => {
                let byte = self.intern(Type::Int(IntType { bits: 8, signed: false }));
                self.block_memory(&size.value, byte, span)?
            }
            ("allocShared", [count, element]) if self.in_library(span) => {
                let element = self.type_expr(&element.value)?.ty;
                self.block_memory(&count.value, element, span)?
            }
            (_, []) if let Some(query) = thread_query(name) => {
                let ty = self.intern(word(true));
                self.convert_scalar(make(query, vec![], TypeId::INT), ty)
            }
            ("set blockSize" | "syncThreads" | "syncWarp" | "clock" | "allocShared", _) => {
                return error(span, format!("wrong number of arguments for 'gpu {name}'"));
            }
            _ => return unsupported(span, format!("the primitive 'gpu {name}'")),
        })
    }

    /// A `c_ptr(void)`.
    fn block_memory(&mut self, count: &'a ast::Expr, element: TypeId, span: Span) -> Result<Expr> {
        let Ok(count) = u32::try_from(self.param_int(count)?) else {
            return error(span, "this is not a possible size for shared memory");
        };
        let memory = Primitive::Gpu(GpuPrimitive::BlockMemory { count: count as usize, element });
        let raw = Expr::primitive(memory, vec![], TypeId::ADDRESS, span);
        self.call_library(Lang::VoidPointer, [raw.into()], span)
    }

    /// An integer of any type, as an `int`.
    pub fn gpu_count(&mut self, written: &'a ast::Expr, what: &str) -> Result<Expr> {
        let value = self.value(written)?;
        match self.types().int(value.ty) {
            Some(_) => Ok(self.convert_scalar(value, TypeId::INT)),
            None => error(
                written.span,
                format!("{what} must be an integer, not '{}'", self.type_name(value.ty)),
            ),
        }
    }
}

/// Such as `threadIdx x`.
fn thread_query(name: &str) -> Option<GpuPrimitive> {
    let (fact, axis) = name.split_once(' ')?;
    let axis = ["x", "y", "z"].iter().position(|&it| it == axis)?;
    let is_known = ["threadIdx", "blockIdx", "blockDim", "gridDim"].contains(&fact);
    is_known.then(|| GpuPrimitive::Thread { fact: fact.into(), axis })
}
