//! Which Rust types may stand for each `belfry_abi::Scalar` in the definition of an entry point.

pub(super) trait Int32 {}
pub(super) trait Int64 {}
pub(super) trait Real {}
pub(super) trait Pointer {}

impl Int32 for i32 {}
impl Int32 for u32 {}
impl Int64 for i64 {}
impl Int64 for u64 {}
impl Int64 for usize {}
impl Real for f64 {}
impl<T> Pointer for *const T {}
impl<T> Pointer for *mut T {}
impl<T> Pointer for &T {}
impl<T> Pointer for &mut T {}
impl<T> Pointer for Box<T> {}
impl<T> Pointer for Option<Box<T>> {}
impl<A> Pointer for extern "C-unwind" fn(A) {}
impl<A, B> Pointer for Option<extern "C-unwind" fn(A, B)> {}
impl<A, B, C> Pointer for extern "C-unwind" fn(A, B, C) {}
impl<A, B, C, D> Pointer for extern "C-unwind" fn(A, B, C, D) {}

/// Fails to compile unless the function `symbol` has this signature.
macro_rules! check {
    ($symbol:ident $parameters:tt) => { signatures::check!($symbol $parameters, ()); };
    ($symbol:ident $parameters:tt -> !) => { signatures::check!($symbol $parameters, !); };
    ($symbol:ident $parameters:tt -> $scalar:ident) => {
        signatures::check!($symbol $parameters, R, R: $scalar);
    };
    ($symbol:ident ($($name:ident: $scalar:ident),*), $result:ty $(, $generic:ident: $bound:ident)?) => {
        const _: () = {
            // It has the names of the function and its parameters, so that an error gives them.
            #[allow(non_camel_case_types)]
            const fn $symbol<$($name: signatures::$scalar,)* $($generic: signatures::$bound)?>(
                _: unsafe extern "C-unwind" fn($($name),*) -> $result,
            ) {}
            $symbol(self::$symbol)
        };
    };
}
pub(super) use check;
