//! Runs one small shader to catch a driver that gives wrong results without saying so.

use std::sync::Arc;
use std::time::Duration;

use super::{Buffer, Device, Error, Pipeline, Placement, Queue, Result, shaders};

/// More turns than the 65,535 after which old versions of lavapipe leave a loop.
const TURNS: u32 = 66_000;

/// Fails with [`Error::Unsupported`] and the driver's faults, if it has any.
pub fn probe(device: &Arc<Device>, queue: &Queue) -> Result<()> {
    let lanes = device.adapter.limits.subgroup_size;
    // The square is 1 + 2^-11 + 2^-24, whose last term survives only in a fused operation.
    let (factor, addend) = (1.0 + 2f32.powi(-12), -1.0 - 2f32.powi(-11));
    let results = Buffer::new(device, Placement::Staging, 16)?;
    // SAFETY: the shader is valid on every adapter, and its workgroup is one subgroup.
    let pipeline = unsafe { Pipeline::new(device, &shaders::probe(lanes)) }?;
    let push =
        shaders::push_words([results.address(), TURNS.into(), factor.to_bits().into(), addend.to_bits().into(), 0, 0]);
    let mut recording = queue.record()?;
    // SAFETY: the shader writes four words of `results`, and everything lives until the wait is over.
    let [state, fused, ballot] = unsafe {
        recording.dispatch(&pipeline, &push, [1; 3]);
        queue.wait(queue.submit(&mut recording, std::iter::empty())?, Duration::MAX)?;
        (results.host().expect("staging memory is mapped") as *const [u32; 3]).read_volatile()
    };
    queue.recycle(recording);

    let checks = [
        (state == (0..TURNS).fold(0, shaders::probe_step), "cuts long loops short"),
        (fused == 2f32.powi(-24).to_bits(), "splits fused multiply-adds"),
        (ballot.count_ones() == lanes, "runs narrower subgroups than it reports"),
    ];
    let faults: Vec<_> = checks.into_iter().filter(|(passed, _)| !passed).map(|(_, fault)| fault).collect();
    if faults.is_empty() {
        return Ok(());
    }
    let adapter = &device.adapter;
    Err(Error::Unsupported(format!(
        "{} ({}) {}, which would give wrong results; install a newer Vulkan driver",
        adapter.name,
        adapter.driver,
        faults.join(" and ")
    )))
}
