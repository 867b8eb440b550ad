//! Runs small shaders to catch what a driver gets wrong without saying so.

use std::sync::Arc;
use std::time::Duration;

use super::shaders::{self, probes};
use super::{Abilities, Ability, Buffer, Device, Error, Pipeline, Placement, Queue, Result};
use crate::util::os;

/// More turns than the 65,535 after which old versions of lavapipe leave a loop.
const TURNS: u32 = 66_000;

type Words = [u32; probes::GROUP as usize];

/// Notes in the adapter what it turns out to lack, or fails with [`Error::Unsupported`] and the faults that have no way
/// around them. An adapter that has passed is not tested again.
pub fn probe(device: &Arc<Device>, queue: &Queue) -> Result<()> {
    let adapter = &device.adapter;
    if adapter.refuted.get().is_some() {
        return Ok(());
    }
    let size = adapter.limits.subgroup_size;
    // The square of 1 + e is 1 + 2e + e^2, whose last term survives only in a fused operation.
    let [x, y] = [1.0 + 2f32.powi(-12), -1.0 - 2f32.powi(-11)].map(|number| number.to_bits().into());
    let [z, w] = [1.0 + 2f64.powi(-27), -1.0 - 2f64.powi(-26)].map(f64::to_bits);
    let [state, single, present, double, ..] =
        run(device, queue, &probes::arithmetic(adapter), [TURNS.into(), x, y, z, w])?;
    let mut checks = vec![
        (state == (0..TURNS).fold(0, probes::step), "cuts long loops short"),
        (present == size, "runs narrower subgroups than it reports"),
    ];
    let reconverges = adapter.has(Ability::MaximalReconvergence) || adapter.has(Ability::UniformControlFlow);
    if !(reconverges && adapter.has(Ability::SubgroupSizeControl)) && present == size {
        let counts = run(device, queue, &probes::reconvergence(adapter), [TURNS.into(), 0, 0, 0, 0])?;
        checks.push((counts.iter().all(|&count| count == size), "does not keep subgroups full after a branch"));
    }
    let (keeps_special_values, rounds) =
        (adapter.floats.special_values_preserve[1], adapter.floats.round_to_nearest[1]);
    if !(keeps_special_values && rounds) {
        let [z, i, e] = [-0.0, f32::INFINITY, 0.75 * f32::EPSILON].map(|number| number.to_bits().into());
        let [zero, product, difference, sum, ..] =
            run(device, queue, &probes::float_rules(adapter), [z, i, e, 0, 0])?.map(f32::from_bits);
        let is_exact = zero.to_bits() == 0 && product.is_nan() && difference.is_nan();
        checks.push((keeps_special_values || is_exact, "loses NaN, infinities or signed zeros"));
        checks.push((rounds || sum == 1.0 + f32::EPSILON, "does not round to nearest"));
    }

    let faults: Vec<_> = checks.into_iter().filter(|(passed, _)| !passed).map(|(_, fault)| fault).collect();
    if !faults.is_empty() {
        return Err(Error::Unsupported(format!(
            "{} ({}) {}, which would give wrong results; install a newer Vulkan driver",
            adapter.name,
            adapter.driver,
            faults.join(" and ")
        )));
    }
    let mut refuted = Abilities::default();
    refuted.set(Ability::FusedF32, single != 2f32.powi(-24).to_bits());
    refuted.set(Ability::FusedF64, double == 0);
    adapter.refuted.get_or_init(|| refuted);
    Ok(())
}

/// Runs one workgroup of a probe, whose first parameter is the address of its results.
fn run(device: &Arc<Device>, queue: &Queue, spirv: &[u32], parameters: [u64; 5]) -> Result<Words> {
    let mut bytes = [0; size_of::<Words>()];
    // SAFETY: the probes are valid on the adapters that they are made for, and write at most a word for each invocation.
    unsafe { run_over(device, queue, spirv, &mut bytes, parameters, 1) }?;
    Ok(std::array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word])))
}

/// Runs a built-in shader to its end. Its first parameter is the address of a copy of `bytes`, which is copied back.
///
/// # Safety
/// The shader is as [`Pipeline::new`] requires and stays inside those bytes, and the queue is the device's.
pub(super) unsafe fn run_over(
    device: &Arc<Device>,
    queue: &Queue,
    spirv: &[u32],
    bytes: &mut [u8],
    [a, b, c, d, e]: [u64; 5],
    groups: u32,
) -> Result<()> {
    let buffer = Buffer::new(device, Placement::Staging, bytes.len() as u64)?;
    let host = buffer.host().expect("staging memory is mapped") as *mut u8;
    // SAFETY: as this function requires. The buffer has room for `bytes`, and everything lives until the queue is idle.
    let run = || unsafe {
        let (pipeline, mut recording) = (Arc::new(Pipeline::new(device, spirv)?), queue.record()?);
        host.copy_from(bytes.as_ptr(), bytes.len());
        recording.dispatch(&pipeline, &shaders::push_words([buffer.address(), a, b, c, d, e]), [groups, 1, 1]);
        let number = queue.submit(&mut recording, std::iter::empty())?;
        queue.wait(number, Duration::MAX).inspect_err(|_| queue.drain())?;
        host.copy_to(bytes.as_mut_ptr(), bytes.len());
        queue.recycle(recording);
        Ok(())
    };
    // A driver may start threads for its first pipeline and its first submission.
    os::without_signals(run)
}
