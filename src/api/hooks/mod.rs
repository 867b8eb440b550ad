//! How profilers and debuggers see a program's calls (docs/profilers.md).

pub(super) mod names;
pub(super) mod refused;
pub(super) mod table;
pub(super) mod tracer;

/// Defines what an export jumps to: its function if nobody watches, or else its entry in a dispatch table.
///
/// scripts/codegen/hooks.rs writes the uses. `$number` is roctracer's for the function, or 0. Each `$kind` names the
/// constructor of the [`tracer::Argument`].
macro_rules! hook {
    (
        $name:ident = $function:path, $table:ident[$slot:literal], $number:literal,
        ($($kind:ident $argument:ident: $type:ty),*) -> $result:ty
    ) => {
        pub unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            #[cold]
            #[inline(never)]
            unsafe extern "C" fn watched($($argument: $type),*) -> $result {
                // SAFETY: the arguments are the caller's, and a tool replaces an entry with a function of its type.
                unsafe {
                    let call = $table.enter($slot, $number, &[$(Argument::$kind(&$argument)),*]);
                    transmute::<*mut c_void, unsafe extern "C" fn($($type),*) -> $result>(call.function)($($argument),*)
                }
            }
            // SAFETY: the arguments are the caller's.
            unsafe { if $table.is_watched() { watched($($argument),*) } else { $function($($argument),*) } }
        }
    };
}

/// Holds the tables `RUNTIME` and `COMPILER`, a hook for each export that is in one, and `NAMES`, by number.
pub(super) mod generated {
    #![allow(unused_unsafe, clippy::all)]

    use std::ffi::*;
    use std::mem::transmute;
    use std::sync::atomic::AtomicPtr;

    use super::table::Table;
    use super::tracer::Argument;
    use crate::abi::*;

    include!(concat!(env!("OUT_DIR"), "/hooks.rs"));
}
