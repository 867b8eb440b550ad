//! Fixes the block size, and the launch words that hold it.
//!
//! The block is flattened, x fastest, and padded to whole waves, which is how AMD's hardware deals out work-items.

use super::edit::Forwarding;
use crate::ir::{Builder, Emit, Function, Input, Op, Type};

pub fn specialise(function: &mut Function, size: [u32; 3], fixed_words: &[(u32, u32)]) {
    function.waves = size.iter().product::<u32>().div_ceil(function.wave_size);
    Builder::at_top(function, |b| replacements(b, size, fixed_words)).apply(function);
}

fn replacements(b: &mut Builder, size: [u32; 3], fixed_words: &[(u32, u32)]) -> Forwarding {
    let (items, mut replacements) = (size.iter().product::<u32>(), Forwarding::default());
    let mut index = if b.function.waves == 1 { b.input(Input::LaneId) } else { b.item_index() };
    let launched = b.input(Input::Launched);
    // A partly filled wave keeps the input, of which it is known that some lane has it.
    if items.is_multiple_of(b.function.wave_size) {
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
    replacements
}

/// Computes [`Input::Launched`] for a block of this many work-items, once no pass can use the input any more.
pub fn define_launched(function: &mut Function, items: u32) {
    if !function.uses(Op::Input(Input::Launched), Type::Bool) {
        return;
    }
    let launched = Builder::at_top(function, |b| nest!(b, below(item_index(), u64::from(items))));
    let input = function.input(Input::Launched);
    function.map_operands(|value| if value == input { launched } else { value });
}
