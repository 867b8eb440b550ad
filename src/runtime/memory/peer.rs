//! Which devices' kernels can use each other's memory.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::find;
use crate::abi::*;
use crate::code_object::{Kernel, ValueKind};
use crate::runtime::device::{self, Device};
use crate::runtime::{Context, Error, Result};
use crate::util::lock::Mutex;
use crate::vulkan::{Ability, Adapter, Placement};

/// Each device that has enabled access, with the one whose memory it may use.
static ENABLED: Mutex<BTreeSet<(i32, i32)>> = Mutex::new(BTreeSet::new());
static OPENED: AtomicUsize = AtomicUsize::new(0);

pub(in crate::runtime) fn count_opening() {
    OPENED.fetch_add(1, Ordering::Relaxed);
}

/// Whether more than one device was opened. Other programs pay nothing for peers.
pub(super) fn any() -> bool {
    OPENED.load(Ordering::Relaxed) > 1
}

fn have_host_addresses(adapters: [&Adapter; 2]) -> bool {
    adapters.iter().all(|adapter| adapter.has(Ability::HostAddresses))
}

/// Whether each one's kernels can use the other's device addresses.
pub(super) fn same_addresses(one: &Context, other: &Context) -> bool {
    one.shares_buffers(other) || have_host_addresses([one.adapter(), other.adapter()])
}

/// No device is its own peer.
pub fn can_access(device: &Device, peer: &Device) -> bool {
    !std::ptr::eq(device, peer)
        && (device.seat.is_beside(&peer.seat) || have_host_addresses([&device.adapter, &peer.adapter]))
}

/// How many links lie between two devices.
pub fn hops(device: &Device, peer: &Device) -> u32 {
    if Arc::ptr_eq(&device.adapter, &peer.adapter) { 1 } else { 2 }
}

/// Fails unless a device can be given access to the owner's memory.
pub fn check_reach(device: i32, owner: i32) -> Result<()> {
    if device == owner || can_access(device::get(device)?, device::get(owner)?) {
        return Ok(());
    }
    let cause =
        format!("the Vulkan driver gives device {device} no access to device {owner}'s memory; copy between them");
    Err(Error::with_cause(hipErrorInvalidDevice, cause))
}

fn pair(device: &Device, peer: &Device) -> Result<(i32, i32)> {
    Ok(can_access(device, peer).then(|| (device.ordinal(), peer.ordinal())).ok_or(hipErrorInvalidDevice)?)
}

pub fn enable(device: &Device, peer: &Device) -> Result<()> {
    Ok(ENABLED.lock().insert(pair(device, peer)?).then_some(()).ok_or(hipErrorPeerAccessAlreadyEnabled)?)
}

pub fn disable(device: &Device, peer: &Device) -> Result<()> {
    Ok(ENABLED.lock().remove(&pair(device, peer)?).then_some(()).ok_or(hipErrorPeerAccessNotEnabled)?)
}

pub(super) fn is_enabled(device: i32, peer: i32) -> bool {
    ENABLED.lock().contains(&(device, peer))
}

/// Disables all the access that a device has enabled.
pub(in crate::runtime) fn reset(device: i32) {
    ENABLED.lock().retain(|(other, _)| *other != device);
}

/// Refuses a launch if a pointer among its arguments is another device's, and means nothing on this one.
pub(in crate::runtime) fn check_arguments(context: &Arc<Context>, kernel: &Kernel, words: &[u32]) -> Result<()> {
    if !any() || context.adapter().has(Ability::HostAddresses) {
        return Ok(());
    }
    for argument in kernel.arguments.iter().filter(|argument| argument.kind == ValueKind::GlobalBuffer) {
        let Some(&[low, high]) = words.get(argument.offset as usize / 4..).and_then(<[u32]>::first_chunk) else {
            continue;
        };
        let pointer = u64::from(high) << 32 | u64::from(low);
        let Some((memory, offset)) = find(pointer) else { continue };
        if memory.address_on(context) == Some(pointer - offset) {
            continue;
        }
        // A texture object's address is this device's alone, so another's memory can have it too.
        if context.engine.heaps.get(Placement::Upload).covers(pointer) {
            continue;
        }
        let way_out = if memory.kind.is_device() { "copy it" } else { "ask hipHostGetDevicePointer on this device" };
        let (name, device, owner) = (&kernel.name, context.ordinal(), memory.context.ordinal());
        let cause = format!("the kernel {name} on device {device} cannot use a pointer of device {owner}; {way_out}");
        return Err(Error::with_cause(hipErrorInvalidDevicePointer, cause));
    }
    Ok(())
}
