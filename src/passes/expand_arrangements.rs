//! Turns each [`Op::Arrange`] into one shuffle for each register, between two networks of selects.
//!
//! Where a bit of the register's number becomes one of the lane's, another goes the opposite way. Each lane first swaps
//! its registers by its own such bit, so that in every shuffle the lanes that want different registers ask different
//! lanes. The receiver then swaps them back.

use rustc_hash::FxHashMap;

use super::analysis::groups;
use super::edit::rewrite;
use crate::ir::matrix::{Permutation, lane_from};
use crate::ir::{Builder, Cond, Emit, Function, Input, Op, Value};

pub fn expand_arrangements(function: &mut Function) {
    if !function.placed().any(|value| matches!(function[value].op, Op::Arrange(..))) {
        return;
    }
    let mut expanded = FxHashMap::default();
    rewrite(function, |builder, value| {
        let Op::Arrange(permutation, register) = builder.function[value].op else { return None };
        let args = builder.function[value].args.clone();
        let key = (builder.block, permutation, args.clone());
        Some(expanded.entry(key).or_insert_with(|| expand(builder, permutation, args.to_vec()))[usize::from(register)])
    });
}

/// What becomes of the bits of a place, each numbered within its lane or register.
pub(super) struct Moves {
    /// As `(new, old)`, here and below.
    pub lane_from_lane: Vec<(usize, usize)>,
    pub lane_from_register: Vec<(usize, usize)>,
    pub register_from_lane: Vec<(usize, usize)>,
    pub register_from_register: Vec<(usize, usize)>,
    /// The bits of the old lane that make no difference.
    pub spare: Vec<usize>,
}

impl Moves {
    pub fn new(permutation: Permutation, wave_size: u32) -> Self {
        let (sources, lanes) = (permutation.sources(), wave_size.ilog2() as usize);
        let within = |bit: usize| bit.checked_sub(lanes).unwrap_or(bit);
        let kind = |to_lane: bool, from_lane: bool| {
            let moves =
                sources.iter().enumerate().filter(|&(new, &old)| (new < lanes, old < lanes) == (to_lane, from_lane));
            moves.map(|(new, &old)| (within(new), within(old))).collect()
        };
        Self {
            lane_from_lane: kind(true, true),
            lane_from_register: kind(true, false),
            register_from_lane: kind(false, true),
            register_from_register: kind(false, false),
            spare: (0..lanes).filter(|old| !sources.contains(old)).collect(),
        }
    }
}

/// The old bits that the set bits of a new number stand for.
pub(super) fn old_bits(moves: &[(usize, usize)], number: usize) -> usize {
    moves.iter().map(|&(new, old)| (number >> new & 1) << old).sum()
}

pub(super) fn lane_has(builder: &mut impl Emit, bit: usize) -> Value {
    let lane = builder.input(Input::LaneId);
    let masked = builder.and(lane, 1 << bit);
    builder.compare(Cond::Ne, masked, 0)
}

/// Swaps the registers whose numbers differ in one bit, in the lanes that have another.
fn swap(builder: &mut Builder, words: &[Value], register_bit: usize, lane_bit: usize) -> Vec<Value> {
    let swaps = lane_has(builder, lane_bit);
    (0..words.len()).map(|at| builder.select(swaps, words[at ^ 1 << register_bit], words[at])).collect()
}

fn expand(builder: &mut Builder, permutation: Permutation, mut words: Vec<Value>) -> Vec<Value> {
    let wave_size = builder.function.wave_size;
    let moves = Moves::new(permutation, wave_size);
    let (mut lanes, mut exchanges) = (moves.lane_from_lane.clone(), Vec::new());
    // With one value in all registers, it does not matter which a lane sends.
    let incoming = if groups::common(&words).is_some() { &[] } else { moves.lane_from_register.as_slice() };
    let partners = moves.spare.iter().map(|&old| (None, old));
    let partners = partners.chain(moves.register_from_lane.iter().map(|&(new, old)| (Some(new), old)));
    for (&(new_lane, old_register), (new_register, old_lane)) in incoming.iter().zip(partners) {
        words = swap(builder, &words, old_register, old_lane);
        lanes.push((new_lane, old_lane));
        exchanges.extend(new_register.map(|new_register| (new_register, old_register, new_lane)));
    }
    let registers: Vec<_> =
        exchanges.iter().map(|&(new, old, _)| (new, old)).chain(moves.register_from_register).collect();
    let fetch = |register: usize| {
        let lane = lane_from(builder, lanes.iter().copied(), old_bits(&moves.register_from_lane, register));
        builder.op(Op::Shuffle, &[words[old_bits(&registers, register)], lane])
    };
    let fetched = (0..permutation.registers(wave_size)).map(fetch).collect();
    exchanges
        .into_iter()
        .fold(fetched, |words: Vec<_>, (new_register, _, new_lane)| swap(builder, &words, new_register, new_lane))
}
