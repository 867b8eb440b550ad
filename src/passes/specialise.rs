//! Fixes the block size, and the launch words that hold it.
//!
//! The block is flattened, x fastest, and padded to whole waves, which is how AMD's hardware deals out work-items.

use super::edit::Forwarding;
use crate::ir::{Block, Builder, Cond, Emit, Function, Input, Op, Type};

pub fn specialise(function: &mut Function, size: [u32; 3], fixed_words: &[(u32, u32)]) {
    let items: u32 = size.iter().product();
    let (wave_size, waves) = (function.wave_size, items.div_ceil(function.wave_size));
    function.waves = waves;
    let body = std::mem::take(&mut function[Block::ENTRY].insts);
    let mut b = Builder::new(function, Block::ENTRY);
    let mut replacements = Forwarding::default();

    let (wave, lane) = (b.input(Input::WaveId), b.input(Input::LaneId));
    let first = b.mul(wave, u64::from(wave_size));
    let mut index = if waves == 1 { lane } else { b.or(first, lane) };
    let launched = b.input(Input::Launched);
    // A partly filled wave keeps the input, of which it is known that some lane has it.
    if items.is_multiple_of(wave_size) {
        replacements.insert(launched, b.bool(true));
    }
    let mut left = items;
    for (input, extent) in [Input::LocalX, Input::LocalY, Input::LocalZ].into_iter().zip(size) {
        let rest = if extent == left { b.b32(0) } else { b.binary(Op::DivU, index, u64::from(extent)) };
        let whole = b.mul(rest, u64::from(extent));
        let id = if extent.is_power_of_two() { index } else { b.sub(index, whole) };
        let id = b.and(id, u64::from(extent.next_power_of_two() - 1));
        replacements.insert(b.input(input), id);
        (index, left) = (rest, left / extent);
    }
    for &(index, bits) in fixed_words {
        replacements.insert(b.word(index as usize), b.b32(bits));
    }
    function[Block::ENTRY].insts.extend(body);
    replacements.apply(function);
}

/// Computes [`Input::Launched`] for a block of this many work-items, once no pass can use the input any more.
pub fn define_launched(function: &mut Function, items: u32) {
    if !function.uses(Op::Input(Input::Launched), Type::Bool) {
        return;
    }
    let body = std::mem::take(&mut function[Block::ENTRY].insts);
    let wave_size = function.wave_size;
    let mut b = Builder::new(function, Block::ENTRY);
    let (wave, lane, input) = (b.input(Input::WaveId), b.input(Input::LaneId), b.input(Input::Launched));
    let first = b.mul(wave, u64::from(wave_size));
    let index = b.or(first, lane);
    let launched = b.compare(Cond::LtU, index, u64::from(items));
    function[Block::ENTRY].insts.extend(body);
    function.map_operands(|value| if value == input { launched } else { value });
}
