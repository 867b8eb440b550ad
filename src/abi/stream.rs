//! Streams and events.

use super::*;

pub struct ihipStream_t(());
pub type hipStream_t = *mut ihipStream_t;

pub struct ihipEvent_t(());
pub type hipEvent_t = *mut ihipEvent_t;

pub const hipStreamDefault: c_uint = 0x00;
pub const hipStreamNonBlocking: c_uint = 0x01;

pub const hipEventDefault: c_uint = 0x0;
pub const hipEventBlockingSync: c_uint = 0x1;
pub const hipEventDisableTiming: c_uint = 0x2;
pub const hipEventInterprocess: c_uint = 0x4;
pub const hipEventDisableSystemFence: c_uint = 0x20000000;
pub const hipEventReleaseToDevice: c_uint = 0x40000000;
pub const hipEventReleaseToSystem: c_uint = 0x80000000;

pub const hipEventRecordDefault: c_uint = 0;
pub const hipEventRecordExternal: c_uint = 1;
pub const hipEventWaitDefault: c_uint = 0;
pub const hipEventWaitExternal: c_uint = 1;

pub const hipStreamWaitValueGte: c_uint = 0x0;
pub const hipStreamWaitValueEq: c_uint = 0x1;
pub const hipStreamWaitValueAnd: c_uint = 0x2;
pub const hipStreamWaitValueNor: c_uint = 0x3;

pub const hipStreamPerThread: hipStream_t = 2 as hipStream_t;
pub const hipStreamLegacy: hipStream_t = 1 as hipStream_t;

pub type hipStreamAttrID = hipLaunchAttributeID;

pub const hipStreamAttributeAccessPolicyWindow: hipLaunchAttributeID = hipLaunchAttributeAccessPolicyWindow;
pub const hipStreamAttributeSynchronizationPolicy: hipLaunchAttributeID = hipLaunchAttributeSynchronizationPolicy;
pub const hipStreamAttributeMemSyncDomainMap: hipLaunchAttributeID = hipLaunchAttributeMemSyncDomainMap;
pub const hipStreamAttributeMemSyncDomain: hipLaunchAttributeID = hipLaunchAttributeMemSyncDomain;
pub const hipStreamAttributePriority: hipLaunchAttributeID = hipLaunchAttributePriority;

pub type hipStreamAttrValue = hipLaunchAttributeValue;

pub type hipHostFn_t = Option<unsafe extern "C" fn(userData: *mut c_void)>;

pub type hipStreamCallback_t =
    Option<unsafe extern "C" fn(stream: hipStream_t, status: hipError_t, userData: *mut c_void)>;
