//! roctracer's callback, which hears of the start and the end of each call.

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};

use super::generated::{COMPILER, RUNTIME};
use crate::abi::*;
use crate::api::{caller, hip7};
use crate::runtime::Error;
use crate::util::lock::{Mutex, RwLock};
use crate::util::log;

// The callback's domains.
const DEVICE_WORK: u32 = 2;
const CALLS: u32 = 3;
/// Kernels and copies, among the kinds of work.
const KINDS_OF_WORK: [u32; 2] = [0, 1];
/// From this one on, ROCm 6.2 numbers the functions differently from later releases.
const FIRST_UNSETTLED: u32 = 393;

static CALLBACK: RwLock<hipvkTracerCallback> = RwLock::new(None);

type Phase = Option<unsafe extern "C" fn(u32, *mut Record)>;

/// ROCm 6's and 7's `hip_api_data_t`, and what roctracer keeps behind it. hipvk writes only the arguments.
#[repr(C)]
struct Record {
    correlation_and_phase: [u64; 2],
    arguments: [u8; 1496],
    tracer_data: [u64; 3],
    on_enter: Phase,
    on_exit: Phase,
}

/// Where an argument is, and how a record holds it.
pub struct Argument {
    place: *const u8,
    layout: Layout,
    /// A typed pointer is followed by room in which a tool can copy what it points to.
    pointee: Layout,
    is_text: bool,
}

impl Argument {
    pub fn plain<T>(value: &T) -> Self {
        let place = std::ptr::from_ref(value).cast();
        Self { place, layout: Layout::new::<T>(), pointee: Layout::new::<()>(), is_text: false }
    }

    pub fn input<T>(pointer: &*const T) -> Self {
        Self { pointee: Layout::new::<T>(), ..Self::plain(pointer) }
    }

    pub fn output<T>(pointer: &*mut T) -> Self {
        Self { pointee: Layout::new::<T>(), ..Self::plain(pointer) }
    }

    /// HIP 7 passes another struct here.
    pub fn memset(pointer: &*const HIP_MEMSET_NODE_PARAMS) -> Self {
        let argument = Self::input(pointer);
        if hip7::is_caller() { Self { pointee: Layout::new::<hipMemsetParams>(), ..argument } } else { argument }
    }

    pub fn text(pointer: &*const c_char) -> Self {
        Self { is_text: true, ..Self::input(pointer) }
    }
}

/// A call whose start the tracer has heard of. It hears of the end on drop.
pub(super) struct Trace {
    number: u32,
    record: Box<UnsafeCell<Record>>,
}

impl Trace {
    /// # Safety
    /// The arguments' values are alive, and each text is null or a C string.
    pub(super) unsafe fn begin(number: u32, arguments: &[Argument]) -> Option<Self> {
        let callback = (*CALLBACK.read())?;
        if number == 0 || number >= FIRST_UNSETTLED && caller::major() < 7 {
            return None;
        }
        // SAFETY: zeros are a valid record. The callback takes one in this domain, and null to say whether it listens.
        unsafe {
            warn_of_work(|kind| callback(DEVICE_WORK, kind, null_mut()) == 0);
            let record = Box::new(UnsafeCell::new(std::mem::zeroed::<Record>()));
            let shared = record.get();
            if callback(CALLS, number, shared.cast()) != 0 {
                return None;
            }
            if let Some(on_enter) = (*shared).on_enter {
                write(&mut (*shared).arguments, arguments);
                on_enter(number, shared);
            }
            Some(Self { number, record })
        }
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        let shared = self.record.get();
        // SAFETY: the record is the one that the tracer put this function in.
        unsafe { (*shared).on_exit.inspect(|on_exit| on_exit(self.number, shared)) };
    }
}

fn warn_of_work(is_wanted: impl Fn(u32) -> bool) {
    static WARNED: AtomicBool = AtomicBool::new(false);
    if !WARNED.load(Ordering::Relaxed) && KINDS_OF_WORK.into_iter().any(is_wanted) {
        WARNED.store(true, Ordering::Relaxed);
        log::notice("roctracer gets calls, but not the times of kernels and copies; `hipvk run --trace` has those");
    }
}

/// Lays the arguments out as a C struct.
///
/// # Safety
/// As for [`Trace::begin`].
unsafe fn write(room: &mut [u8], arguments: &[Argument]) {
    let mut end = 0usize;
    for &Argument { place, layout, pointee, is_text } in arguments {
        let start = end.next_multiple_of(layout.align());
        end = (start + layout.size()).next_multiple_of(pointee.align()) + pointee.size();
        let Some(field) = room.get_mut(start..start + layout.size()) else { return };
        // SAFETY: as this function requires, and the field has the value's size.
        unsafe {
            match is_text.then(|| *place.cast::<*const c_char>()).filter(|text| !text.is_null()) {
                Some(text) => field.copy_from_slice(&(keep(CStr::from_ptr(text)).as_ptr() as usize).to_ne_bytes()),
                None => field.as_mut_ptr().copy_from(place, field.len()),
            }
        }
    }
}

/// Tools read a call's strings long after it has returned.
fn keep(text: &CStr) -> &'static CStr {
    static KEPT: Mutex<BTreeSet<&'static CStr>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock();
    kept.get(text).copied().unwrap_or_else(|| {
        let copy = &*Box::leak(text.into());
        kept.insert(copy);
        copy
    })
}

/// roctracer's way in. It gets each call with its arguments; null ends that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipRegisterTracerCallback(callback: hipvkTracerCallback) {
    entry_value!(hipRegisterTracerCallback(callback), (), {
        if callback.is_some() && caller::major() == 5 {
            let cause = "the roctracer of ROCm 5 has other records; use `hipvk run --trace`";
            return Err(Error::with_cause(hipErrorNotSupported, cause));
        }
        *CALLBACK.write() = callback;
        RUNTIME.trace();
        COMPILER.trace();
        Ok(())
    })
}
