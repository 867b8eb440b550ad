//! Plans copies and fills within one device as commands: transfer commands, or runs of the built-in shaders.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::span::WINDOW_STEP;
use super::{Place, Shape};
use crate::runtime::schedule::{Command, Dispatch, Input, KernelParts, Program};
use crate::runtime::{Context, Result};
use crate::util::lock::{Mutex, rank};
use crate::vulkan::shaders::{self, Transfer, transfer_group};
use crate::vulkan::{Ability, Placement};

/// Keeps a row's offset below 2^32 bytes in the shaders.
const MOST_GROUPS: u32 = 1 << 18;

/// Rows that start `pitch` bytes apart.
#[derive(Clone)]
pub struct Area {
    pub start: Place,
    pub pitch: u64,
}

enum Source<'a> {
    Area(&'a Area),
    /// Repeated from the start of each row.
    Word(u32),
}

/// A context's built-in shaders, by what they do and by their unit. Each is built when first needed.
#[derive(Default)]
pub struct TransferPrograms(Mutex<FxHashMap<(Transfer, u64), Arc<Program>>, rank::Holder>);

impl Area {
    pub fn offset(&self, x: u64, y: u64) -> Self {
        Self { start: self.start.offset(y * self.pitch + x), pitch: self.pitch }
    }
}

/// Both areas hold `shape`, which is not empty. They may overlap.
pub fn copy(context: &Context, to: &Area, from: &Area, shape: Shape) -> Result<Vec<Command>> {
    let [target, source] = [to, from].map(|area| area.start.address..area.start.address + shape.extent(area.pitch));
    if target.start < source.end && source.start < target.end {
        let between = Arc::new(context.engine.heaps.allocate(Placement::Device, shape.bytes())?);
        let between = Area { start: between.start(), pitch: shape.width };
        return Ok([copy(context, &between, from, shape)?, copy(context, to, &between, shape)?].concat());
    }
    // Within a GPU a shader is several times as fast.
    let shader_wins = !context.adapter().has(Ability::FastTransfers)
        && to.start.span.is_on_device()
        && from.start.span.is_on_device();
    if shape.rows == 1 && !shader_wins {
        if [to, from].iter().all(|area| takes_command(context, area, shape.width)) {
            return Ok(vec![Command::Copy { to: to.start.clone(), from: from.start.clone(), size: shape.width }]);
        }
        if shape.width > WINDOW_STEP {
            return in_pieces(shape, |x, piece| copy(context, &to.offset(x, 0), &from.offset(x, 0), piece));
        }
    }
    dispatches(context, to, &Source::Area(from), shape)
}

/// The area holds `shape`, which is not empty.
pub fn fill(context: &Context, to: &Area, word: u32, shape: Shape) -> Result<Vec<Command>> {
    if context.adapter().has(Ability::FastTransfers)
        && shape.rows == 1
        && (to.start.address | shape.width).is_multiple_of(4)
    {
        if takes_command(context, to, shape.width) {
            return Ok(vec![Command::Fill { to: to.start.clone(), word, size: shape.width }]);
        }
        if shape.width > WINDOW_STEP {
            return in_pieces(shape, |x, piece| fill(context, &to.offset(x, 0), word, piece));
        }
    }
    dispatches(context, to, &Source::Word(word), shape)
}

/// Whether a row lies in one buffer, and is no longer than a plain one could be.
fn takes_command(context: &Context, area: &Area, size: u64) -> bool {
    area.start.has(size) && size <= context.adapter().limits.buffer_bytes
}

/// Plans a long row piece by piece.
fn in_pieces(row: Shape, plan: impl Fn(u64, Shape) -> Result<Vec<Command>>) -> Result<Vec<Command>> {
    row.tiles(WINDOW_STEP).map(|(x, _, piece)| plan(x, piece)).collect::<Result<Vec<_>>>().map(|pieces| pieces.concat())
}

/// Cuts a row at `address` into a head, a body of the widest aligned units and a tail, each with its unit. A unit
/// must divide the pitch.
fn columns(address: u64, pitch: u64, width: u64) -> impl Iterator<Item = (Range<u64>, u64)> {
    let head = |unit: u64| address.wrapping_neg() % unit;
    let unit = [16, 4].into_iter().find(|&unit| pitch.is_multiple_of(unit) && head(unit) + unit <= width).unwrap_or(1);
    let (start, end) = (head(unit), width - (width - head(unit)) % unit);
    [(0..start, 1), (start..end, unit), (end..width, 1)].into_iter().filter(|(range, _)| !range.is_empty())
}

fn dispatches(context: &Context, to: &Area, source: &Source, shape: Shape) -> Result<Vec<Command>> {
    let stride = |area: &Area| if shape.rows > 1 { area.pitch } else { 0 };
    let group = transfer_group(&context.adapter().limits);
    let most_units = u64::from(context.adapter().limits.workgroup_count[0].min(MOST_GROUPS) * group);
    let mut commands = Vec::new();
    for (range, unit) in columns(to.start.address, stride(to), shape.width) {
        let transfer = match source {
            Source::Area(from) if ((from.start.address + range.start) | stride(from)).is_multiple_of(unit) => {
                Transfer::Copy
            }
            Source::Area(_) => Transfer::Shift,
            Source::Word(_) => Transfer::Fill,
        };
        let program = program(context, transfer, unit)?;
        for (x, y, tile) in (Shape { width: (range.end - range.start) / unit, rows: shape.rows }).tiles(most_units) {
            let x = range.start + x * unit;
            let to = to.offset(x, y);
            let (from, from_pitch, from_span) = match source {
                Source::Area(from) => {
                    let from = from.offset(x, y);
                    (from.start.address, from.pitch, Some(from.start.span))
                }
                Source::Word(word) => (word.rotate_right(x as u32 % 4 * 8).into(), 0, None),
            };
            let push = shaders::push_words([to.start.address, to.pitch, from, from_pitch, tile.width, tile.bytes()]);
            commands.push(Command::Dispatch(Dispatch {
                program: program.clone(),
                groups: [(tile.bytes() as u32).div_ceil(group), 1, 1],
                input: Input::Push(push[..].into()),
                uses: [Some(to.start.span), from_span],
            }));
        }
    }
    Ok(commands)
}

fn program(context: &Context, transfer: Transfer, unit: u64) -> Result<Arc<Program>> {
    if let Some(program) = context.transfers.0.lock().get(&(transfer, unit)) {
        return Ok(program.clone());
    }
    let (name, spirv) = (format!("{transfer:?}{unit}"), shaders::transfer(context.adapter(), transfer, unit as u32));
    // SAFETY: the built-in shaders are valid on every adapter.
    let program = unsafe { Program::new(&context.engine, name.into(), spirv, KernelParts::default()) }?;
    Ok(context.transfers.0.lock().entry((transfer, unit)).or_insert(program).clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_gets_the_widest_unit_that_its_pitch_allows() {
        let cut = |address, pitch, width| columns(address, pitch, width).collect::<Vec<_>>();
        assert_eq!(cut(0x100, 0, 64), [(0..64, 16)]);
        assert_eq!(cut(0x103, 32, 50), [(0..13, 1), (13..45, 16), (45..50, 1)]);
        assert_eq!(cut(0x103, 20, 50), [(0..1, 1), (1..49, 4), (49..50, 1)]);
        assert_eq!(cut(0x103, 0, 9), [(0..1, 1), (1..9, 4)]);
        assert_eq!(cut(0x100, 6, 50), [(0..50, 1)]);
    }
}
