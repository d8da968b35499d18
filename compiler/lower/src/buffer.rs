//! Where the elements of a new array wait if their number is unknown, or if an error may come
//! before the last.

use belfry_dialects::ops::IntPredicate;
use belfry_dialects::{Builder, Type, Value};
use belfry_typed::TypeId;

use crate::body::Body;
use crate::place::Place;
use crate::runtime::Runtime;
use crate::scope::Cleanup;

#[derive(Clone, Copy)]
pub struct Buffer {
    /// The addresses of the pointer to the elements, and of their number.
    data: Value,
    size: Value,
    element: TypeId,
    stored: Type,
}

impl Buffer {
    pub fn size(self, b: Builder) -> Value {
        b.load(self.size)
    }

    fn address(self, b: Builder, position: Value) -> Value {
        b.deref(b.load(self.data), position, self.stored)
    }
}

impl Body<'_, '_> {
    /// An empty one for an array of type `array`. It ends with the current scope.
    pub fn new_buffer(&mut self, array: TypeId) -> Buffer {
        let buffer = Buffer {
            size: self.spill(self.b.i64(0)),
            data: self.empty_pointer(),
            element: self.program.types.array(array).expect("the type is an array's").element,
            stored: self.unit.ty(array).element(),
        };
        self.add_cleanup(Cleanup::Buffer(buffer));
        buffer
    }

    /// The room doubles when the size is a power of two, which is when it is full.
    pub fn append(&mut self, buffer: Buffer, element: Value) {
        let (b, size) = (self.b, buffer.size(self.b));
        let next = b.add(size, b.i64(1));
        let is_full = b.compare(IntPredicate::Equal, b.and(size, b.sub(size, b.i64(1))), b.i64(0));
        let grow = |body: &mut Self| {
            let (source_line, b) = (body.source_line(), body.b);
            let bytes = b.add(b.mul(b.add(size, next), b.size_of(buffer.stored)), b.i64(1));
            let arguments = [source_line, b.load(buffer.data), bytes];
            let larger = body.call_runtime(Runtime::Reallocate, &arguments).result();
            body.b.store(larger, buffer.data);
        };
        self.either(is_full, grow, |_| {});
        self.b.store(element, buffer.address(self.b, size));
        self.b.store(next, buffer.size);
    }

    /// Moves the elements to `array`, which has room for just as many.
    pub fn empty_into(&mut self, buffer: Buffer, array: Value, extents: &[Value]) {
        self.count(&[buffer.size(self.b)], false, &mut |body, order| {
            let element = body.b.load(buffer.address(body.b, order[0]));
            body.store(element, &Place::at(array, &body.b.delinearize(order[0], extents)));
        });
        self.b.store(self.b.i64(0), buffer.size);
    }

    /// Destroys the elements that are still in it, too.
    pub fn free_buffer(&mut self, buffer: Buffer) {
        if self.program.types.needs_destructor(buffer.element) {
            self.count(&[buffer.size(self.b)], false, &mut |body, order| {
                body.destroy(Place::Address(buffer.address(body.b, order[0])), buffer.element);
            });
        }
        self.call_runtime(Runtime::Deallocate, &[self.b.load(buffer.data)]);
    }
}
