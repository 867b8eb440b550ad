//! What happens around every exported function: the trace, the panic guard and the last error.

use std::cell::Cell;
use std::ffi::CStr;
use std::fmt::{self, Debug};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::{calls, error, error_text};
use crate::abi::{hipError_t, hipErrorInvalidValue, hipErrorNotReady, hipErrorUnknown, hipSuccess};
use crate::runtime::{Error, Result, process};
use crate::util::log;

/// The whole body of an exported function that returns `hipError_t`. The block gives a `Result<()>`.
///
/// `entry!(hipFree(pointer), { ...; Ok(()) })`
macro_rules! entry {
    ($name:ident($($argument:ident),* $(,)?), $body:expr $(,)?) => {
        $crate::api::boundary::status(call!($name($($argument),*)), || $body)
    };
}

/// The same for a function that returns anything else, or that must leave the last error alone.
/// The block gives a `Result` of the value; on an error the function returns `$fallback`.
///
/// `entry_value!(hipGetErrorName(code), null(), { Ok(...) })`
macro_rules! entry_value {
    ($name:ident($($argument:ident),* $(,)?), $fallback:expr, $body:expr $(,)?) => {
        $crate::api::boundary::value(call!($name($($argument),*)), $fallback, || $body)
    };
}

macro_rules! call {
    ($name:ident($($argument:ident),*)) => {
        &$crate::api::boundary::Call {
            name: stringify!($name),
            // The braces copy each argument, which leaves the body free to change it.
            arguments: &[$((stringify!($argument), &{ $argument })),*],
        }
    };
}

pub struct Call<'a> {
    pub name: &'static str,
    pub arguments: &'a [(&'static str, &'a dyn Debug)],
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}(", self.name, if per_thread_default_stream() { "_spt" } else { "" })?;
        for (index, (name, value)) in self.arguments.iter().enumerate() {
            write!(f, "{}{name}={value:?}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str(")")
    }
}

struct Success;

impl Debug for Success {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("hipSuccess")
    }
}

// Neither has a destructor, so both still work in exit handlers.
thread_local! {
    static CURRENT_CALL: Cell<Option<&'static str>> = const { Cell::new(None) };
    static PER_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// The calls that still work in a forked child, because they use nothing of the runtime's.
const STATELESS: [&str; 3] = ["hipDriverGetVersion", "hipGetProcAddress", "hipRuntimeGetVersion"];

pub fn status(call: &Call, body: impl FnOnce() -> Result<()>) -> hipError_t {
    let body = || {
        process::check()
            .or_else(|error| if STATELESS.contains(&call.name) { Ok(()) } else { Err(error) })
            .and_then(|()| body())
    };
    let code = guard(call, body, |()| &Success, error_text::name).err().unwrap_or(hipSuccess);
    error::record(code);
    code
}

pub fn value<T: Debug>(call: &Call, fallback: T, body: impl FnOnce() -> Result<T>) -> T {
    guard(call, body, |value| value, error_text::name).unwrap_or(fallback)
}

/// `name_of` gives the trace its text for an error's code.
pub fn guard<T>(
    call: &Call,
    body: impl FnOnce() -> Result<T>,
    show: fn(&T) -> &dyn Debug,
    name_of: fn(hipError_t) -> &'static CStr,
) -> Result<T, hipError_t> {
    let outer = CURRENT_CALL.replace(Some(call.name));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let _span = open(call);
        let value = body().map_err(|error| report(call, &error, name_of))?;
        trace_result(show(&value));
        calls::note(call.name);
        Ok(value)
    }));
    CURRENT_CALL.set(outer);
    outcome.unwrap_or(Err(hipErrorUnknown))
}

fn open(call: &Call) -> tracing::span::EnteredSpan {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| {
        install_panic_hook();
        log::init();
    });
    tracing::debug_span!("call", message = %call).entered()
}

fn trace_result(value: &dyn Debug) {
    tracing::debug!("-> {value:?}");
}

#[cold]
fn report(call: &Call, error: &Error, name_of: fn(hipError_t) -> &'static CStr) -> hipError_t {
    if let Some(cause) = error.cause() {
        log::notice(&format!("{}: {cause}", call.name));
    }
    let name = || name_of(error.code()).to_string_lossy();
    if error.code() == hipErrorNotReady {
        tracing::debug!("-> {}", name());
    } else {
        tracing::warn!("-> {} from {call}", name());
    }
    error.code()
}

/// Turns a panic inside a call into one line. Any other panic goes to the hook that was there.
fn install_panic_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| match CURRENT_CALL.get() {
        Some(name) if std::env::var_os("RUST_BACKTRACE").is_none_or(|value| value == "0") => {
            log::notice(&format!("{name}: internal error, please report it: {info}"));
        }
        _ => previous(info),
    }));
}

/// Runs a function as its `_spt` variant.
pub fn with_per_thread_default_stream(function: impl FnOnce() -> hipError_t) -> hipError_t {
    let outer = PER_THREAD.replace(true);
    let code = function();
    PER_THREAD.set(outer);
    code
}

/// Whether the call came through an `_spt` variant, where the null stream means `hipStreamPerThread`.
pub fn per_thread_default_stream() -> bool {
    PER_THREAD.get()
}

/// Stores a result for the caller. A null pointer is `hipErrorInvalidValue`.
///
/// # Safety
/// `pointer` is null or valid for a write.
pub unsafe fn store<T>(pointer: *mut T, value: T) -> Result<()> {
    if pointer.is_null() {
        return Err(Error::new(hipErrorInvalidValue));
    }
    // SAFETY: the pointer is not null, so the caller vouches for it.
    unsafe { pointer.write_unaligned(value) };
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let index = std::hint::black_box(1);
        assert_eq!(entry!(hipExample(index), [Ok(())][..][index].clone()), hipErrorUnknown);
        assert_eq!(entry_value!(hipExample(index), -1, Ok([7][..][index])), -1);
        assert_eq!(CURRENT_CALL.get(), None);
    }

    #[test]
    fn the_per_thread_default_lasts_for_one_call() {
        let (size, stream) = (4, std::ptr::null::<u8>());
        let text = || call!(hipExample(size, stream)).to_string();
        with_per_thread_default_stream(|| {
            assert_eq!(text(), "hipExample_spt(size=4, stream=0x0)");
            hipSuccess
        });
        assert_eq!(text(), "hipExample(size=4, stream=0x0)");
    }
}
