//! User objects.

use std::ffi::{c_uint, c_void};

use crate::abi::*;
use crate::api::boundary::store;
use crate::api::convert::require;
use crate::runtime::Result;
use crate::runtime::graph::{Graph, user_object};

fn check_count(count: c_uint) -> Result<()> {
    require(count > 0 && i32::try_from(count).is_ok())
}

fn checked(object: hipUserObject_t, count: c_uint) -> Result<u64> {
    require(!object.is_null()).and(check_count(count)).map(|()| object as u64)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipUserObjectCreate(
    object: *mut hipUserObject_t,
    data: *mut c_void,
    destructor: hipHostFn_t,
    count: c_uint,
    flags: c_uint,
) -> hipError_t {
    entry!(hipUserObjectCreate(object, data, destructor, count, flags), {
        require(!object.is_null() && flags == hipUserObjectNoDestructorSync).and(check_count(count))?;
        let destructor = destructor.ok_or(hipErrorInvalidValue)?;
        // SAFETY: `object` is a place for the result, and the program gave this destructor for this data.
        unsafe { store(object, user_object::create(destructor, data as usize, count) as hipUserObject_t) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipUserObjectRetain(object: hipUserObject_t, count: c_uint) -> hipError_t {
    entry!(hipUserObjectRetain(object, count), checked(object, count).map(|object| user_object::retain(object, count)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipUserObjectRelease(object: hipUserObject_t, count: c_uint) -> hipError_t {
    entry!(
        hipUserObjectRelease(object, count),
        checked(object, count).map(|object| user_object::release(object, count))
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphRetainUserObject(
    graph: hipGraph_t,
    object: hipUserObject_t,
    count: c_uint,
    flags: c_uint,
) -> hipError_t {
    entry!(hipGraphRetainUserObject(graph, object, count, flags), {
        require(flags <= hipGraphUserObjectMove)?;
        Graph::find(graph as u64)?.retain(checked(object, count)?, count, flags == hipGraphUserObjectMove);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGraphReleaseUserObject(graph: hipGraph_t, object: hipUserObject_t, count: c_uint) -> hipError_t {
    entry!(hipGraphReleaseUserObject(graph, object, count), {
        Graph::find(graph as u64)?.release(checked(object, count)?, count);
        Ok(())
    })
}
