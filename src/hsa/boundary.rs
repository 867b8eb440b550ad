//! What happens around every HSA function, and the forms in which C passes arguments.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::fmt::{self, Debug};

pub use crate::api::convert::require;
pub use crate::runtime::hsa::status::*;
pub use crate::runtime::{Error, Result};

use super::system;
use crate::api::boundary::{self, Call};
use crate::api::convert;
use crate::runtime::hsa::status;

/// The whole body of a function that returns a status and needs `hsa_init`. The block gives a `Result<()>`, or a
/// `Result` of the status that a callback ended an iteration with.
macro_rules! hsa {
    ($name:ident($($argument:ident),*), $body:expr $(,)?) => {
        $crate::hsa::boundary::started(call!($name($($argument),*)), &mut || $crate::hsa::boundary::Outcome::status($body))
    };
}

/// The same for a function that returns a number or nothing, and so cannot tell of an error. It then gives `$fallback`.
macro_rules! hsa_value {
    ($name:ident($($argument:ident),*), $fallback:expr, $body:expr $(,)?) => {
        $crate::hsa::boundary::value(call!($name($($argument),*)), $fallback, &mut || $body)
    };
}

pub type Handle = u64;
pub type Address = *mut c_void;
/// The callback of an iteration over handles.
pub type Visit = Option<extern "C" fn(Handle, Address) -> Status>;

pub trait Outcome {
    fn status(self) -> Result<Status>;
}

impl Outcome for Result<()> {
    fn status(self) -> Result<Status> {
        self.map(|()| SUCCESS)
    }
}

impl Outcome for Result<Status> {
    fn status(self) -> Self {
        self
    }
}

fn name_of(code: u32) -> &'static CStr {
    text(status::of(code)).unwrap_or_default()
}

/// Bodies are not generic, so that the guard is compiled once.
pub fn at_any_time(call: &Call, body: &mut dyn FnMut() -> Result<Status>) -> Status {
    boundary::guard(call, body, |status| status, name_of).unwrap_or_else(status::of)
}

pub fn started(call: &Call, body: &mut dyn FnMut() -> Result<Status>) -> Status {
    at_any_time(call, &mut || system::require_started().and_then(|()| body()))
}

pub fn value(call: &Call, fallback: i64, body: &mut dyn FnMut() -> Result<i64>) -> i64 {
    let explain = |error: Error| match error.cause() {
        Some(_) => error,
        None => Error::with_cause(error.code(), name_of(error.code()).to_string_lossy()),
    };
    boundary::guard(call, || system::require_started().and_then(|()| body()).map_err(explain), |value| value, name_of)
        .unwrap_or(fallback)
}

pub fn unsupported(name: &'static str) -> Status {
    let refusal = Error::with_cause(NOT_SUPPORTED, "not supported; hipvk's docs/hsa-api.md says why");
    at_any_time(&Call { name, arguments: &[] }, &mut || Err(refusal.clone()))
}

/// Calls `visit` until it gives another status than success, and gives that.
pub fn iterate(handles: Vec<Handle>, visit: &dyn Fn(Handle) -> Status) -> Result<Status> {
    Ok(handles.into_iter().map(visit).find(|status| *status != SUCCESS).unwrap_or(SUCCESS))
}

pub fn visit_all(handles: Vec<Handle>, callback: Visit, data: Address) -> Result<Status> {
    let callback = callback.ok_or(INVALID_ARGUMENT)?;
    iterate(handles, &|handle| callback(handle, data))
}

/// Null, or a place for a result. Only C makes one.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Out<T>(*mut T);

/// Null, or as many values as the function's other arguments say. Only C makes one.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct In<T>(*const T);

/// Null, or a place for an attribute of the type that HSA gives it.
pub type Answer = Out<u8>;

impl<T> Debug for Out<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> Debug for In<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Copy> Out<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Fails on null. Call it before making what would be lost.
    pub fn checked(self) -> Result<Self> {
        require(!self.is_null()).map(|()| self)
    }

    pub fn set(self, value: T) -> Result<()> {
        self.set_all(&[value])
    }

    pub fn set_all(self, values: &[T]) -> Result<()> {
        self.bytes().set_bytes_of(values)
    }

    /// The same for a result that the caller may decline.
    pub fn offer(self, value: T) {
        _ = self.set(value);
    }

    pub fn bytes(self) -> Answer {
        Out(self.0.cast())
    }

    /// For a place that holds an input too.
    pub fn input<U>(self) -> In<U> {
        In(self.0.cast_const().cast())
    }
}

impl Answer {
    pub const NULL: Self = Self(std::ptr::null_mut());

    pub fn give<T: Copy>(self, value: T) -> Result<()> {
        self.set_bytes_of(&[value])
    }

    /// A C string in an array of `room` bytes, cut to fit.
    pub fn give_text(self, text: &str, room: usize) -> Result<()> {
        let mut bytes = vec![0; room];
        bytes.iter_mut().zip(text.bytes().take(room - 1)).for_each(|(place, byte)| *place = byte);
        self.set_all(&bytes)
    }

    fn set_bytes_of<T>(self, values: &[T]) -> Result<()> {
        // SAFETY: the place is not null, so the caller has made room for the result.
        self.checked().map(|place| unsafe { place.0.copy_from(values.as_ptr().cast(), size_of_val(values)) })
    }
}

impl<T: Copy> In<T> {
    pub fn address(self) -> u64 {
        self.0 as u64
    }

    pub fn get(self) -> Result<T> {
        // SAFETY: as the type says.
        unsafe { convert::load(self.0) }
    }

    pub fn list<'a>(self, count: usize) -> Result<&'a [T]> {
        // SAFETY: as the type says, and no caller keeps the list past its call.
        unsafe { convert::list(self.0, count) }
    }
}

impl In<c_char> {
    pub fn text<'a>(self) -> Result<Cow<'a, str>> {
        // SAFETY: it is null or a C string, and no caller keeps the text past its call.
        unsafe { convert::text(self.0) }
    }
}
