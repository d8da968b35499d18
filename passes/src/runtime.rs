//! The runtime's entry points that generated code calls.

use belfry_abi::PieceKind;
use belfry_dialects::Type;
use belfry_dialects::ops::ObstacleKind;

/// Defines [`Runtime`] from lines of `Variant = "symbol" (parameters) -> result;`.
macro_rules! entry_points {
    ($($variant:ident = $symbol:literal ($($input:ident),*) $(-> $output:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Runtime { $($variant,)* }

        impl Runtime {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn symbol(self) -> &'static str {
                match self { $(Self::$variant => $symbol,)* }
            }

            /// The types of the parameters and of the result, if there is one.
            pub fn signature(self) -> (Vec<Type>, Vec<Type>) {
                match self {
                    $(Self::$variant => (vec![$(Type::$input()),*], vec![$(Type::$output())?]),)*
                }
            }
        }
    };
}

entry_points! {
    Main = "belfry_main" (i32, pointer, pointer) -> i32;
    ArrayNew = "belfry_array_new" (pointer, pointer, i64, i64, pointer, i64) -> pointer;
    ArrayView = "belfry_array_view" (pointer, i64, i64, pointer) -> pointer;
    ArrayFree = "belfry_array_free" (pointer);
    ArrayCopy = "belfry_array_copy" (pointer, pointer, pointer);
    ArrayTouch = "belfry_array_touch" (pointer, i64, i64, pointer) -> pointer;
    ArrayPin = "belfry_array_pin" (pointer, pointer);
    ArrayUnpin = "belfry_array_unpin" (pointer, pointer);
    OnEnter = "belfry_on_enter" (pointer, i64, i64) -> i64;
    OnExit = "belfry_on_exit" (i64);
    Launch = "belfry_launch" (pointer, pointer, pointer, i64, pointer);
    CountLaunch = "belfry_count_launch" (pointer, i64, i64);
    BatchBegin = "belfry_batch_begin" ();
    BatchEnd = "belfry_batch_end" ();
    CheckFailed = "belfry_check_failed" (pointer, pointer);
    Wait = "belfry_wait" ();
    Escape = "belfry_escape" (pointer) -> pointer;
    Pin = "belfry_pin" (pointer, i64);
    Unpin = "belfry_unpin" (pointer);
    BeforeExtern = "belfry_before_extern" ();
    AfterExtern = "belfry_after_extern" ();
    Sublocale = "belfry_sublocale" () -> i64;
    Nanoseconds = "belfry_nanoseconds" () -> i64;
    EmulatedBarrier = "belfry_emulated_barrier" (pointer);
    EmulatedShuffle = "belfry_emulated_shuffle" (pointer, i32, i32) -> i32;
}

impl Runtime {
    /// What a string calls when it ends, if it owns its bytes.
    pub(crate) const DEALLOCATE: &str = "belfry_deallocate";

    /// What a task calls while it waits for an atomic variable. A kernel's thread just goes on.
    pub(crate) const SPIN: &str = "belfry_spin";

    /// Whether `symbol` is the runtime's: one of these, or one that the standard modules call.
    pub(crate) fn owns(symbol: &str) -> bool {
        symbol.starts_with("belfry_")
    }

    /// What a kernel would lack if it called the runtime's function `symbol`.
    pub(crate) fn obstacle(symbol: &str) -> ObstacleKind {
        match symbol.trim_start_matches("belfry_") {
            "allocate" | "reallocate" | "deallocate" | "copy_bytes" | "text_data" | "text_size"
            | "text_free" => ObstacleKind::StringMemory,
            "object_new" | "object_free" => ObstacleKind::ObjectMemory,
            "sublocale" | "gpu_count" | "host_name" | "max_task_par" => ObstacleKind::Locale,
            name if name == "flush" || name.starts_with("format_") => ObstacleKind::Output,
            name if name.starts_with("task") || name.starts_with("sync_") => ObstacleKind::Tasks,
            _ => ObstacleKind::Runtime,
        }
    }

    /// Whether the runtime's function `symbol` takes memory from the heap, or gives some back.
    pub(crate) fn uses_heap(symbol: &str) -> bool {
        let names = ["allocate", "reallocate", "deallocate", "object_new", "text_new"];
        symbol.strip_prefix("belfry_").is_some_and(|name| names.contains(&name))
    }

    /// Whether the runtime's function `symbol` ends the program.
    pub(crate) fn never_returns(symbol: &str) -> bool {
        [Self::CheckFailed.symbol(), "belfry_text_fail", "belfry_exit", "belfry_config_invalid"]
            .contains(&symbol)
    }
}

/// A function with which the standard modules build a text, and that has a meaning in a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextCall {
    New,
    /// It takes the text, a pointer and a size.
    Bytes,
    /// It takes the text and one value.
    Piece(PieceKind),
}

impl TextCall {
    pub fn of(symbol: &str) -> Option<Self> {
        Some(match symbol.strip_prefix("belfry_text_")? {
            "new" => Self::New,
            "bytes" => Self::Bytes,
            "c_string" => Self::Piece(PieceKind::CString),
            "int" => Self::Piece(PieceKind::Int),
            "uint" => Self::Piece(PieceKind::Uint),
            "real" => Self::Piece(PieceKind::Real),
            "word" => Self::Piece(PieceKind::Word),
            "printf" => Self::Piece(PieceKind::Printf),
            "print" => Self::Piece(PieceKind::Print),
            "warn" => Self::Piece(PieceKind::Warn),
            "fail" => Self::Piece(PieceKind::Fail),
            _ => return None,
        })
    }
}
