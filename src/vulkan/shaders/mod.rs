//! The built-in shaders: copies, fills and the driver probe. They are assembled at run time.

mod assembler;
pub(super) mod matrix;

use assembler::{Assembler, Id, PARAMETERS};
use spirv::Op;

/// The workgroup size of the transfer shaders, which every Vulkan device allows.
pub const TRANSFER_GROUP: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transfer {
    Copy,
    /// A copy of words from a source of any alignment.
    Shift,
    Fill,
}

/// A built-in shader's parameters as push constants.
pub fn push_words(parameters: [u64; PARAMETERS]) -> [u32; 2 * PARAMETERS] {
    std::array::from_fn(|word| (parameters[word / 2] >> (word % 2 * 32)) as u32)
}

/// Copies or fills a rectangle, one aligned unit of 1, 4 or 16 bytes in each invocation.
///
/// The parameters are the destination, its pitch, the source, its pitch, the units in a row and the units in all. A
/// fill takes a word in place of the source, and repeats it from the start of each row.
pub fn transfer(transfer: Transfer, unit: u32) -> Vec<u32> {
    let mut a = Assembler::new();
    let kind = match unit {
        1 => a.u8,
        4 => a.u32,
        _ => a.u32x4,
    };
    let [to, to_pitch, from, from_pitch, columns, units] = a.parameters();
    let [columns, units] = [columns, units].map(|wide| a.value(Op::UConvert, a.u32, &[wide]));
    let index = a.index();
    let inside = a.value(Op::ULessThan, a.boolean, &[index, units]);
    a.when(inside, |a| {
        let row = a.value(Op::UDiv, a.u32, &[index, columns]);
        let before = a.value(Op::IMul, a.u32, &[row, columns]);
        let column = a.value(Op::ISub, a.u32, &[index, before]);
        let unit_bytes = a.constant(unit);
        let offset = a.value(Op::IMul, a.u32, &[column, unit_bytes]);
        let [row, offset] = [row, offset].map(|narrow| a.value(Op::UConvert, a.u64, &[narrow]));
        let address = |a: &mut Assembler, base: Id, pitch: Id| {
            let rows = a.value(Op::IMul, a.u64, &[row, pitch]);
            let start = a.value(Op::IAdd, a.u64, &[base, rows]);
            a.value(Op::IAdd, a.u64, &[start, offset])
        };
        let value = match transfer {
            Transfer::Copy => {
                let from = address(a, from, from_pitch);
                a.load(kind, from, unit)
            }
            Transfer::Shift => {
                let from = address(a, from, from_pitch);
                load_shifted(a, from, unit)
            }
            Transfer::Fill => pattern(a, from, column, unit),
        };
        let to = address(a, to, to_pitch);
        a.store(kind, to, unit, value);
    });
    a.finish(TRANSFER_GROUP)
}

/// Joins a unit of 4 or 16 bytes from the aligned words that hold some of it.
fn load_shifted(a: &mut Assembler, from: Id, unit: u32) -> Id {
    let [one, three, thirty_one] = [1, 3, 31].map(|value| a.constant(value));
    let wide = |a: &mut Assembler, value: u32| {
        let narrow = a.constant(value);
        a.value(Op::UConvert, a.u64, &[narrow])
    };
    let low_bits = wide(a, 3);
    let mask = a.value(Op::Not, a.u64, &[low_bits]);
    let [first, last] = [0, unit - 1].map(|byte| {
        let offset = wide(a, byte);
        let address = a.value(Op::IAdd, a.u64, &[from, offset]);
        a.value(Op::BitwiseAnd, a.u64, &[address, mask])
    });
    let mut words = Vec::new();
    for offset in (0..unit).step_by(4) {
        let offset = wide(a, offset);
        let address = a.value(Op::IAdd, a.u64, &[first, offset]);
        words.push(a.load(a.u32, address, 4));
    }
    words.push(a.load(a.u32, last, 4));

    let low = a.value(Op::UConvert, a.u32, &[from]);
    let bytes = a.value(Op::BitwiseAnd, a.u32, &[low, three]);
    let down = a.value(Op::ShiftLeftLogical, a.u32, &[bytes, three]);
    let up = a.value(Op::ISub, a.u32, &[thirty_one, down]);
    let join = |pair: &[Id]| {
        let low = a.value(Op::ShiftRightLogical, a.u32, &[pair[0], down]);
        // In two steps, because a shift by 32 is undefined.
        let high = a.value(Op::ShiftLeftLogical, a.u32, &[pair[1], one]);
        let high = a.value(Op::ShiftLeftLogical, a.u32, &[high, up]);
        a.value(Op::BitwiseOr, a.u32, &[low, high])
    };
    let joined: Vec<_> = words.windows(2).map(join).collect();
    if unit == 4 { joined[0] } else { a.value(Op::CompositeConstruct, a.u32x4, &joined) }
}

/// The unit at `column` of a row that repeats the low word of `parameter`.
fn pattern(a: &mut Assembler, parameter: Id, column: Id, unit: u32) -> Id {
    let word = a.value(Op::UConvert, a.u32, &[parameter]);
    match unit {
        1 => {
            let three = a.constant(3);
            let byte = a.value(Op::BitwiseAnd, a.u32, &[column, three]);
            let bits = a.value(Op::ShiftLeftLogical, a.u32, &[byte, three]);
            let shifted = a.value(Op::ShiftRightLogical, a.u32, &[word, bits]);
            a.value(Op::UConvert, a.u8, &[shifted])
        }
        4 => word,
        _ => a.value(Op::CompositeConstruct, a.u32x4, &[word; 4]),
    }
}

const PROBE_FACTOR: u32 = 0x9e37_79b1;

/// One turn of the probe's loop. It has no closed form that a compiler could put in the loop's place.
pub(super) fn probe_step(state: u32, turn: u32) -> u32 {
    state.wrapping_mul(PROBE_FACTOR) ^ turn
}

/// Stores three words: the state after a loop of [`probe_step`], `fma(x, x, y)`, and a ballot of the whole subgroup.
///
/// The parameters are the address of the words, the number of turns, and the bits of x and y.
pub(super) fn probe(lanes: u32) -> Vec<u32> {
    let mut a = Assembler::new();
    let [results, turns, x, y, ..] = a.parameters();
    let [turns, x, y] = [turns, x, y].map(|wide| a.value(Op::UConvert, a.u32, &[wide]));
    let [zero, one, factor, subgroup] =
        [0, 1, PROBE_FACTOR, spirv::Scope::Subgroup as u32].map(|value| a.constant(value));

    let [before, header, after, next_state, next_turn] = std::array::from_fn(|_| a.id());
    a.emit(Op::Branch, &[before]);
    a.emit(Op::Label, &[before]);
    a.emit(Op::Branch, &[header]);
    a.emit(Op::Label, &[header]);
    let [state, turn] = [next_state, next_turn].map(|next| a.value(Op::Phi, a.u32, &[zero, before, next, header]));
    let product = a.value(Op::IMul, a.u32, &[state, factor]);
    a.emit(Op::BitwiseXor, &[a.u32, next_state, product, turn]);
    a.emit(Op::IAdd, &[a.u32, next_turn, turn, one]);
    let again = a.value(Op::ULessThan, a.boolean, &[next_turn, turns]);
    a.emit(Op::LoopMerge, &[after, header, 0]);
    a.emit(Op::BranchConditional, &[again, header, after]);
    a.emit(Op::Label, &[after]);

    let [x, y] = [x, y].map(|bits| a.value(Op::Bitcast, a.f32, &[bits]));
    let fused = a.value(Op::ExtInst, a.f32, &[a.glsl, spirv::GLOp::Fma as u32, x, x, y]);
    a.exact(fused);
    let fused = a.value(Op::Bitcast, a.u32, &[fused]);

    let index = a.index();
    let everyone = a.value(Op::ULessThan, a.boolean, &[index, turns]);
    let ballot = a.value(Op::GroupNonUniformBallot, a.u32x4, &[subgroup, everyone]);
    let ballot = a.value(Op::CompositeExtract, a.u32, &[ballot, 0]);

    let first = a.value(Op::IEqual, a.boolean, &[index, zero]);
    a.when(first, |a| {
        let words = a.value(Op::CompositeConstruct, a.u32x4, &[next_state, fused, ballot, zero]);
        a.store(a.u32x4, results, 16, words);
    });
    a.finish(lanes)
}
