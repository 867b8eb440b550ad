//! The built-in shaders: copies, fills and the driver probe. They are assembled at run time.

mod assembler;
pub(super) mod matrix;
pub(super) mod probes;

use assembler::{Assembler, Id, PARAMETERS};
use spirv::Op;

use super::adapter::Limits;
use super::{Ability, Adapter};

/// The workgroup size of the transfer shaders. A fill by small ones is bound by how fast a GPU starts them.
pub fn transfer_group(limits: &Limits) -> u32 {
    1 << limits.workgroup_invocations.min(512).ilog2()
}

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
/// fill takes a word in place of the source, and repeats it from the start of each row. Unless the driver can store bytes, a
/// byte is read and changed within its word.
pub fn transfer(adapter: &Adapter, transfer: Transfer, unit: u32) -> Vec<u32> {
    let (mut a, has_bytes) = (Assembler::new(adapter), adapter.has(Ability::Storage8));
    let kind = match unit {
        1 if has_bytes => a.byte(),
        1 | 4 => a.u32,
        _ => a.u32x4,
    };
    let [to, to_pitch, from, from_pitch, columns, units] = a.parameters();
    let [columns, units] = [columns, units].map(|wide| a.value(Op::UConvert, a.u32, &[wide]));
    let (index, in_word) = (a.index(), unit == 1 && !has_bytes);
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
                if in_word { load_within_word(a, from) } else { a.load(kind, from, unit) }
            }
            Transfer::Shift => {
                let from = address(a, from, from_pitch);
                load_shifted(a, from, unit)
            }
            Transfer::Fill => pattern(a, from, column, unit, kind),
        };
        let to = address(a, to, to_pitch);
        if in_word { store_within_word(a, to, value) } else { a.store(kind, to, unit, value) }
    });
    a.finish(transfer_group(&adapter.limits))
}

/// The address of the word that holds a byte, and how many bits into it the byte starts.
fn word_of(a: &mut Assembler, address: Id) -> (Id, Id) {
    let (low, three) = (a.value(Op::UConvert, a.u32, &[address]), a.constant(3));
    let bytes = a.value(Op::BitwiseAnd, a.u32, &[low, three]);
    let back = a.value(Op::UConvert, a.u64, &[bytes]);
    (a.value(Op::ISub, a.u64, &[address, back]), a.value(Op::ShiftLeftLogical, a.u32, &[bytes, three]))
}

/// A word whose low bits are the byte.
fn load_within_word(a: &mut Assembler, from: Id) -> Id {
    let (address, bits) = word_of(a, from);
    let word = a.load(a.u32, address, 4);
    a.value(Op::ShiftRightLogical, a.u32, &[word, bits])
}

/// Other invocations change the word's other bytes meanwhile, so this one's bits are cleared and set atomically.
fn store_within_word(a: &mut Assembler, to: Id, value: Id) {
    let ((address, bits), ones) = (word_of(a, to), a.constant(0xff));
    let [mask, moved] = [ones, value].map(|low| a.value(Op::ShiftLeftLogical, a.u32, &[low, bits]));
    let (others, own) = (a.value(Op::Not, a.u32, &[mask]), a.value(Op::BitwiseAnd, a.u32, &[moved, mask]));
    a.atomic(Op::AtomicAnd, address, others);
    a.atomic(Op::AtomicOr, address, own);
}

/// Joins a unit of 4 or 16 bytes from the aligned words that hold some of it.
fn load_shifted(a: &mut Assembler, from: Id, unit: u32) -> Id {
    let [one, thirty_one] = [1, 31].map(|value| a.constant(value));
    let wide = |a: &mut Assembler, value: u32| {
        let narrow = a.constant(value);
        a.value(Op::UConvert, a.u64, &[narrow])
    };
    let [(first, down), (last, _)] = [0, unit - 1].map(|byte| {
        let offset = wide(a, byte);
        let address = a.value(Op::IAdd, a.u64, &[from, offset]);
        word_of(a, address)
    });
    let mut words = Vec::new();
    for offset in (0..unit).step_by(4) {
        let offset = wide(a, offset);
        let address = a.value(Op::IAdd, a.u64, &[first, offset]);
        words.push(a.load(a.u32, address, 4));
    }
    words.push(a.load(a.u32, last, 4));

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
fn pattern(a: &mut Assembler, parameter: Id, column: Id, unit: u32, kind: Id) -> Id {
    let word = a.value(Op::UConvert, a.u32, &[parameter]);
    match unit {
        1 => {
            let three = a.constant(3);
            let byte = a.value(Op::BitwiseAnd, a.u32, &[column, three]);
            let bits = a.value(Op::ShiftLeftLogical, a.u32, &[byte, three]);
            let shifted = a.value(Op::ShiftRightLogical, a.u32, &[word, bits]);
            if kind == a.u32 { shifted } else { a.value(Op::UConvert, kind, &[shifted]) }
        }
        4 => word,
        _ => a.value(Op::CompositeConstruct, a.u32x4, &[word; 4]),
    }
}
