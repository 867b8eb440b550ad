//! Plans copies and fills that run later and more than once, so pageable memory is touched only as they run.

use std::sync::Arc;

use super::copy::{End, copy_on_host, stage};
use super::{Rows, Shape, find, transfer};
use crate::abi::hipErrorInvalidValue;
use crate::runtime::schedule::Work;
use crate::runtime::{Context, Result};

/// The most staging memory that one copy holds on a device.
const STAGING_BYTES: u64 = 16 << 20;

/// An end, as the device that owns it sees it.
fn locate(rows: Rows, shape: Shape, otherwise: &Arc<Context>) -> Result<End> {
    End::new(&find(rows.address).map_or_else(|| otherwise.clone(), |(owner, _)| owner.context.clone()), rows, shape)
}

/// Fails unless the rows lie inside one allocation, or could be the program's own memory. The shape is not empty.
pub fn check(context: &Arc<Context>, rows: Rows, shape: Shape) -> Result<()> {
    locate(rows, shape, context).map(drop)
}

/// # Safety
/// As for [`super::copy`], whenever the work runs.
pub unsafe fn copy(context: &Arc<Context>, to: Rows, from: Rows, shape: Shape) -> Result<Vec<Work>> {
    let shape = shape.flattened(&[to.pitch, from.pitch]);
    let (to, from) = (locate(to, shape, context)?, locate(from, shape, context)?);
    if let (End::Reachable(target, owner), End::Reachable(source, other)) = (&to, &from)
        && Arc::ptr_eq(&owner.context, &other.context)
    {
        return Ok(Work::on(&owner.context, transfer::copy(&owner.context, target, source, shape)?).collect());
    }
    let tiles: Vec<_> = shape.tiles(STAGING_BYTES).collect();
    // The first tile is the largest, and each later one has its staging memory.
    let staging = |end: &End| match end {
        End::Reachable(area, owner) if end.on_host().is_none() => {
            stage(&owner.context, tiles[0].2).map(|staged| Some((owner.context.clone(), area.clone(), staged)))
        }
        _ => Ok(None),
    };
    let (up, down, mut work) = (staging(&to)?, staging(&from)?, Vec::new());
    let owners = [&to, &from].map(|end| if let End::Reachable(_, owner) = end { Some(owner.clone()) } else { None });
    let kept = Arc::new((owners, up.clone(), down.clone()));
    for &(x, y, tile) in &tiles {
        let [target, source] = [(&to, &up), (&from, &down)].map(|(end, staging)| match staging {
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
    let (owner, _) = find(to.address).ok_or(hipErrorInvalidValue)?;
    let End::Reachable(area, _) = End::new(&owner.context, to, shape)? else { return Err(hipErrorInvalidValue.into()) };
    Ok(Work::on(&owner.context, transfer::fill(&owner.context, &area, word, shape)?).collect())
}
