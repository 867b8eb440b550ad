//! roctracer's private interface.

use super::*;

/// Returns 0 if it wants to hear of this operation. AMD's headers do not declare it.
pub type hipvkTracerCallback = Option<unsafe extern "C" fn(domain: u32, operation: u32, data: *mut c_void) -> c_int>;
