//! Plans copies and fills that run later and more than once, so pageable memory is touched only as they run.

use std::sync::Arc;

use super::copy::{copy_on_host, stage};
use super::end::End;
use super::{Rows, Shape, find, transfer};
use crate::abi::{hipErrorInvalidValue, hipMemAccessFlagsProtNone};
use crate::runtime::schedule::Work;
use crate::runtime::{Context, Result};

/// The most staging memory that one copy holds on a device.
const STAGING_BYTES: u64 = 16 << 20;

/// Access may yet be granted before the work runs.
fn locate(rows: Rows, shape: Shape, context: &Arc<Context>) -> Result<End> {
    End::new(context, rows, shape, hipMemAccessFlagsProtNone)
}

/// Fails unless the rows lie inside one allocation, or could be the program's own memory. The shape is not empty.
pub fn check(context: &Arc<Context>, rows: Rows, shape: Shape) -> Result<()> {
    locate(rows, shape, context).map(drop)
}

/// # Safety
/// As for [`super::copy`], whenever the work runs.
pub unsafe fn copy(context: &Arc<Context>, to: Rows, from: Rows, shape: Shape) -> Result<Vec<Work>> {
    let shape = shape.flattened(&[to.pitch, from.pitch]);
    // SAFETY: as this function requires.
    unsafe { copy_ends(context, &locate(to, shape, context)?, &locate(from, shape, context)?, shape) }
}

/// # Safety
/// As for [`copy`].
pub(super) unsafe fn copy_ends(context: &Arc<Context>, to: &End, from: &End, shape: Shape) -> Result<Vec<Work>> {
    // One device does it all if it can. An owner of device memory is best, and among those the given device.
    let mut owners: Vec<_> = [to, from].into_iter().filter_map(End::allocation).cloned().collect();
    owners.sort_by_key(|owner| (!owner.kind.is_device(), !Arc::ptr_eq(&owner.context, context)));
    for context in owners.iter().map(|owner| &owner.context) {
        if let Some((target, source)) = to.on_device(context).zip(from.on_device(context)) {
            return Ok(Work::on(context, transfer::copy(context, &target, &source, shape)?).collect());
        }
    }
    let tiles: Vec<_> = shape.tiles(STAGING_BYTES).collect();
    // The first tile is the largest, and each later one has its staging memory.
    let staging = |end: &End| {
        let Some(owner) = end.allocation().filter(|_| end.on_host().is_none()) else { return Ok(None) };
        let area = end.on_device(&owner.context).expect("a device reaches its own memory");
        stage(&owner.context, tiles[0].2).map(|staged| Some((owner.context.clone(), area, staged)))
    };
    let (up, down, mut work) = (staging(to)?, staging(from)?, Vec::new());
    let kept = Arc::new((owners, up.clone(), down.clone()));
    for &(x, y, tile) in &tiles {
        let [target, source] = [(to, &up), (from, &down)].map(|(end, staging)| match staging {
            Some((_, _, (_, host))) => *host,
            None => end.on_host().expect("an end that is not staged is on the host").offset(x, y),
        });
        if let Some((context, area, (staged, _))) = &down {
            work.extend(Work::on(context, transfer::copy(context, staged, &area.offset(x, y), tile)?));
        }
        let kept = kept.clone();
        work.push(Work::host(move || {
            let _kept = &kept;
            // SAFETY: the tile lies in staging memory or an allocation, which are kept, or the caller vouches for it.
            unsafe { copy_on_host(target, source, tile) }
        }));
        if let Some((context, area, (staged, _))) = &up {
            work.extend(Work::on(context, transfer::copy(context, &area.offset(x, y), staged, tile)?));
        }
    }
    Ok(work)
}

/// Sets each row to a repeated word, on the device that owns the memory. The shape is not empty.
pub fn fill(to: Rows, word: u32, shape: Shape) -> Result<Vec<Work>> {
    let (owner, _) = find(to.address).ok_or_else(|| super::not_allocated(to.address))?;
    let area = locate(to, shape, &owner.context)?.on_device(&owner.context).ok_or(hipErrorInvalidValue)?;
    Ok(Work::on(&owner.context, transfer::fill(&owner.context, &area, word, shape)?).collect())
}
