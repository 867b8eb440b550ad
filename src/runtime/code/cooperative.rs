//! Launches whose blocks are all resident together, and launches on several devices.

use std::sync::Arc;

use super::launch::{self, Commands};
use super::loaded::LoadedKernel;
use super::{Arguments, Configuration, Function, occupancy};
use crate::abi::{hipErrorCooperativeLaunchTooLarge, hipErrorInvalidDevice, hipErrorNotSupported};
use crate::code_object::Kernel;
use crate::runtime::graph::capture;
use crate::runtime::memory::Span;
use crate::runtime::properties::Processors;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Error, Result, services};

/// One device's part of a launch on several.
pub struct Part<'a> {
    pub stream: Stream,
    pub function: Arc<Function>,
    pub launch: Configuration,
    pub arguments: Arguments<'a>,
}

/// Checks that a grid can be resident as a whole, and makes the state of its barriers.
pub(super) fn grid(
    context: &Context,
    kernel: &Kernel,
    loaded: &LoadedKernel,
    launch: &Configuration,
) -> Result<Arc<Span>> {
    let processors = Processors::of(context.adapter());
    if processors.most_waves.is_none() {
        let cause = "this Vulkan driver does not tell how many blocks are resident, so launches cannot be cooperative";
        return Err(Error::with_cause(hipErrorNotSupported, cause));
    }
    if launch.remainder != [0; 3] {
        let cause = "a grid with partial blocks cannot be cooperative; round it up to whole blocks";
        return Err(Error::with_cause(hipErrorNotSupported, cause));
    }
    let (threads, lds) = (launch.block.iter().product(), launch.dynamic_lds.into());
    let most = processors.count * occupancy::blocks_of(&processors, kernel, loaded.translated.may_wait(), threads, lds);
    if launch.groups() > most {
        return Err(hipErrorCooperativeLaunchTooLarge.into());
    }
    services::grid::state(&context.engine.heaps, launch.groups()).map(Arc::new)
}

/// Enqueues every part or none. As on AMD's runtime, the host waits for all the streams before and after, if asked.
///
/// # Safety
/// As for [`launch::launch`], for each part.
pub unsafe fn launch_on_several(parts: &[Part], [wait_before, wait_after]: [bool; 2]) -> Result<()> {
    for (index, part) in parts.iter().enumerate() {
        if parts[..index].iter().any(|other| Arc::ptr_eq(&other.stream.context, &part.stream.context)) {
            return Err(hipErrorInvalidDevice.into());
        }
        capture::forbid_on(&part.stream)?;
    }
    let (mut all, mut grids, mut may_wait) = (Vec::<Commands>::new(), Vec::new(), false);
    for Part { stream: Stream { context, .. }, function, launch, arguments } in parts {
        let kernel = function.kernel()?;
        launch.check(kernel)?;
        let loaded = LoadedKernel::get(context, function)?;
        let state = launch.cooperative.then(|| grid(context, kernel, &loaded, launch)).transpose()?;
        may_wait |= launch.cooperative && loaded.translated.may_wait();
        grids.extend(state.clone().map(|state| (state, (0..3).map(|axis| launch.items(axis)).product())));
        // SAFETY: as this function requires.
        all.push(unsafe { launch::dispatches(context, kernel, &loaded, launch, arguments, state) }?);
    }
    if may_wait && parts.len() > 1 {
        check_meeting(parts)?;
    }
    services::grid::join(&grids);

    let wait = |wanted: bool| parts.iter().filter(|_| wanted).try_for_each(|part| part.stream.synchronize());
    wait(wait_before)?;
    for (part, commands) in parts.iter().zip(all) {
        part.stream.enqueue(commands);
        // The first grid's state holds the barrier of all.
        grids.first().inspect(|(state, _)| part.stream.keep(state.clone()));
    }
    wait(wait_after)
}

/// Fails unless the grids can wait for each other.
fn check_meeting(parts: &[Part]) -> Result<()> {
    let adapter = parts[0].stream.context.adapter();
    let processors = Processors::of(adapter);
    if !processors.grids_meet || parts.iter().any(|part| !std::ptr::eq(part.stream.context.adapter(), adapter)) {
        let cause = "this Vulkan driver cannot have kernels on two devices wait for each other; use events";
        return Err(Error::with_cause(hipErrorNotSupported, cause));
    }
    let (groups, threads) = (parts.iter().map(|part| part.launch.groups()).sum::<u32>(), processors.count);
    if groups > threads {
        let cause = format!("{groups} blocks must share the driver's {threads} threads; raise LP_NUM_THREADS");
        return Err(Error::with_cause(hipErrorCooperativeLaunchTooLarge, cause));
    }
    Ok(())
}
