//! The notation of the table of views.

/// `View = "name" (operands) [regions] { getter, setter: Type = "attribute" }`
macro_rules! views {
    ($(
        $view:ident = $name:literal
        $(($($operand:ident: $operand_type:ty = $place:expr),*))?
        $([$($region:ident = $region_index:literal),*])?
        $({$($(#[$doc:meta])* $getter:ident $(, $setter:ident)?: $type:ty = $key:expr;)*})?
    )*) => {
        /// An operation, by kind.
        #[derive(Clone, Copy, Debug)]
        pub enum View { $($view($view),)* Other }

        impl Operation {
            pub fn view(self) -> View {
                match self.name() { $($name => View::$view($view(self)),)* _ => View::Other }
            }
        }

        $(
            #[doc = concat!("`", $name, "`")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $view(Operation);

            impl Op for $view {
                const NAME: &str = $name;

                fn of(operation: Operation) -> Option<Self> {
                    operation.is::<Self>().then_some(Self(operation))
                }
            }

            impl Deref for $view {
                type Target = Operation;

                fn deref(&self) -> &Operation {
                    &self.0
                }
            }

            impl $view {
                $($(pub fn $operand(self) -> $operand_type { $place.pick(self.0.operands()) })*)?
                $($(pub fn $region(self) -> Region { self.0.region($region_index) })*)?
                $($(attribute! { $(#[$doc])* $getter $(, $setter)?: $type = $key })*)?
            }
        )*
    };
}

macro_rules! attribute {
    ($(#[$doc:meta])* $getter:ident: $type:ty = $key:expr) => {
        $(#[$doc])*
        pub fn $getter(self) -> $type {
            self.0.get(Key::new($key))
        }
    };
    ($(#[$doc:meta])* $getter:ident, $setter:ident: $type:ty = $key:expr) => {
        attribute!($(#[$doc])* $getter: $type = $key);

        pub fn $setter(self, value: $type) -> Self {
            self.0.set(Key::new($key), value);
            self
        }
    };
}

/// Accessors for attributes that name a symbol.
macro_rules! references {
    ($($view:ident { $($getter:ident, $setter:ident: $type:ty = $key:literal;)* })*) => {
        $(impl $view {
            $(
                pub fn $getter(self) -> $type {
                    let name = self.0.get::<Option<Symbol>>(Key::new($key)).map(|name| name.0);
                    Presence::from_option(name)
                }

                pub fn $setter(self, name: &str) -> Self {
                    self.0.set(Key::new($key), Symbol(intern(name)));
                    self
                }
            )*
        })*
    };
}
