//! The shaders that test a driver.

use spirv::Op;

use super::assembler::{Assembler, Id};
use crate::vulkan::{Ability, Adapter};

const FACTOR: u32 = 0x9e37_79b1;
/// The workgroup of [`reconvergence`]. Every Vulkan device allows it, and it is made of whole subgroups.
pub const GROUP: u32 = 128;

/// One turn of the loop of [`arithmetic`]. It has no closed form that a compiler could put in the loop's place.
pub fn step(state: u32, turn: u32) -> u32 {
    state.wrapping_mul(FACTOR) ^ turn
}

/// Stores four words: the state after a loop of [`step`], `fma(x, x, y)` in f32, the number of invocations in a ballot,
/// and for a driver that has f64 whether `fma(z, z, w)` is not zero.
///
/// The parameters are the address of the words, the number of turns, and the bits of x, y, z and w.
pub fn arithmetic(adapter: &Adapter) -> Vec<u32> {
    let mut a = Assembler::new(adapter);
    let [results, turns, x, y, z, w] = a.parameters();
    let [turns, x, y] = [turns, x, y].map(|wide| a.value(Op::UConvert, a.u32, &[wide]));
    let [zero, one, factor] = [0, 1, FACTOR].map(|value| a.constant(value));
    let state = repeat(&mut a, turns, |a, state, turn| {
        let product = a.value(Op::IMul, a.u32, &[state, factor]);
        a.value(Op::BitwiseXor, a.u32, &[product, turn])
    });

    let fused = |a: &mut Assembler, kind: Id, operands: [Id; 2]| {
        let [factor, addend] = operands.map(|bits| a.value(Op::Bitcast, kind, &[bits]));
        let result = a.value(Op::ExtInst, kind, &[a.glsl, spirv::GLOp::Fma as u32, factor, factor, addend]);
        a.exact(result);
        result
    };
    let float = a.f32;
    let single = fused(&mut a, float, [x, y]);
    let single = a.value(Op::Bitcast, a.u32, &[single]);
    let double = adapter.has(Ability::Float64).then(|| {
        let kind = a.double();
        let result = fused(&mut a, kind, [z, w]);
        let (bits, none) = (a.value(Op::Bitcast, a.u64, &[result]), a.value(Op::UConvert, a.u64, &[zero]));
        let is_left = a.value(Op::INotEqual, a.boolean, &[bits, none]);
        a.value(Op::Select, a.u32, &[is_left, one, zero])
    });

    let index = a.index();
    let present = count_present(&mut a, index, turns);
    let first = a.value(Op::IEqual, a.boolean, &[index, zero]);
    a.when(first, |a| {
        let words = a.value(Op::CompositeConstruct, a.u32x4, &[state, single, present, double.unwrap_or(zero)]);
        a.store(a.u32x4, results, 16, words);
    });
    a.finish(adapter.limits.subgroup_size)
}

/// Stores four f32 results that a compiler with no float modes may get wrong: `z + 0`, `i * 0`, `i - i` and `1 + e`.
///
/// The parameters are the address of the words, and the bits of z, i and e.
pub fn float_rules(adapter: &Adapter) -> Vec<u32> {
    let mut a = Assembler::new(adapter);
    let [results, z, i, e, ..] = a.parameters();
    let [z, i, e] = [z, i, e].map(|wide| a.value(Op::UConvert, a.u32, &[wide]));
    let [no_bits, one] = [0, 1f32.to_bits()].map(|bits| a.constant(bits));
    let [z, i, e, zero, one] = [z, i, e, no_bits, one].map(|bits| a.value(Op::Bitcast, a.f32, &[bits]));
    let words =
        [(Op::FAdd, [z, zero]), (Op::FMul, [i, zero]), (Op::FSub, [i, i]), (Op::FAdd, [one, e])].map(|(op, pair)| {
            let result = a.value(op, a.f32, &pair);
            a.exact(result);
            a.value(Op::Bitcast, a.u32, &[result])
        });
    let index = a.index();
    let first = a.value(Op::IEqual, a.boolean, &[index, no_bits]);
    a.when(first, |a| {
        let words = a.value(Op::CompositeConstruct, a.u32x4, &words);
        a.store(a.u32x4, results, 16, words);
    });
    a.finish(adapter.limits.subgroup_size)
}

/// Parts each subgroup in the two ways that kernels do: by an `if` around an access, and by a loop of atomics inside
/// one. Each invocation stores the least number of invocations that it then finds in a ballot.
///
/// The parameters are the address of a word for each invocation, and a number above [`GROUP`].
pub fn reconvergence(adapter: &Adapter) -> Vec<u32> {
    let mut a = Assembler::new(adapter);
    let [results, bound, ..] = a.parameters();
    let (index, bound) = (a.index(), a.value(Op::UConvert, a.u32, &[bound]));
    let [zero, one, two, seven] = [0, 1, 2, 7].map(|value| a.constant(value));
    let offset = a.value(Op::ShiftLeftLogical, a.u32, &[index, two]);
    let offset = a.value(Op::UConvert, a.u64, &[offset]);
    let own = a.value(Op::IAdd, a.u64, &[results, offset]);
    let [odd, turns] = [one, seven].map(|mask| a.value(Op::BitwiseAnd, a.u32, &[index, mask]));
    let [is_odd, has_turns] = [odd, turns].map(|bits| a.value(Op::INotEqual, a.boolean, &[bits, zero]));

    a.when(is_odd, |a| a.store(a.u32, own, 4, index));
    let after_if = count_present(&mut a, index, bound);
    a.when(has_turns, |a| _ = repeat(a, turns, |a, state, _| a.atomic(Op::AtomicIAdd, own, state)));
    // With another bound, the driver cannot take this ballot for the first.
    let bound = a.value(Op::IAdd, a.u32, &[bound, one]);
    let after_loop = count_present(&mut a, index, bound);
    let least = a.value(Op::ExtInst, a.u32, &[a.glsl, spirv::GLOp::UMin as u32, after_if, after_loop]);
    a.store(a.u32, own, 4, least);
    a.finish(GROUP)
}

/// Runs `body` on a state, which starts at 0, and the turn's number. There is at least one turn. Gives the last state.
fn repeat(a: &mut Assembler, turns: Id, body: impl FnOnce(&mut Assembler, Id, Id) -> Id) -> Id {
    let [zero, one] = [0, 1].map(|value| a.constant(value));
    let [before, header, after, next_state, next_turn] = std::array::from_fn(|_| a.id());
    a.emit(Op::Branch, &[before]);
    a.emit(Op::Label, &[before]);
    a.emit(Op::Branch, &[header]);
    a.emit(Op::Label, &[header]);
    let [state, turn] = [next_state, next_turn].map(|next| a.value(Op::Phi, a.u32, &[zero, before, next, header]));
    let result = body(a, state, turn);
    a.emit(Op::CopyObject, &[a.u32, next_state, result]);
    a.emit(Op::IAdd, &[a.u32, next_turn, turn, one]);
    let again = a.value(Op::ULessThan, a.boolean, &[next_turn, turns]);
    a.emit(Op::LoopMerge, &[after, header, 0]);
    a.emit(Op::BranchConditional, &[again, header, after]);
    a.emit(Op::Label, &[after]);
    next_state
}

/// How many invocations take part in a ballot. Every index is below the bound, which the driver cannot know.
fn count_present(a: &mut Assembler, index: Id, bound: Id) -> Id {
    let (subgroup, yes) =
        (a.constant(spirv::Scope::Subgroup as u32), a.value(Op::ULessThan, a.boolean, &[index, bound]));
    let ballot = a.value(Op::GroupNonUniformBallot, a.u32x4, &[subgroup, yes]);
    a.value(Op::GroupNonUniformBallotBitCount, a.u32, &[subgroup, spirv::GroupOperation::Reduce as u32, ballot])
}
