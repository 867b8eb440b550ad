//! Decides which words of the launch block are push constants, and loads the others from memory.

use rustc_hash::FxHashMap;

use crate::ir::{Access, Builder, Emit, Exit, Features, Function, Input, Op, Space, Type, Value, launch};

/// Afterwards the two addresses among the inputs are words too, and the remaining words fit the push constants.
pub fn place_words(function: &mut Function, features: &Features) {
    let mut used = vec![false; function.value_count()];
    function.placed().for_each(|value| function[value].visit_operands(|operand| used[operand.index()] = true));
    let leaves: Vec<Value> = function.leaves().into_iter().filter(|leaf| used[leaf.index()]).collect();
    let mut words: Vec<usize> = leaves.iter().flat_map(|&leaf| words_of(function[leaf].op)).collect();
    words.sort_unstable();
    words.dedup();
    let capacity = features.max_push_constant_bytes as usize / 4;
    if words.len() > capacity {
        words.extend(words_of(Op::Input(Input::LaunchBlock)));
        words.sort_unstable();
        words.dedup();
    }
    // The addresses have the lowest indices, so they always stay.
    let first_loaded = words.get(capacity).copied().unwrap_or(usize::MAX);
    let is_address = |leaf: &Value| matches!(function[*leaf].op, Op::Input(Input::LaunchBlock | Input::Image));
    if words.len() <= capacity && !leaves.iter().any(is_address) {
        return;
    }

    for block in function.block_ids() {
        let mut made: FxHashMap<Value, Value> = FxHashMap::default();
        let mut place = |function: &mut Function, value: Value| {
            let op = function[value].op;
            let b = &mut Builder::new(function, block);
            match op {
                Op::Input(Input::LaunchBlock | Input::Image) => *made.entry(value).or_insert_with(|| address(b, op)),
                Op::Word(index) if index as usize >= first_loaded => {
                    *made.entry(value).or_insert_with(|| load(b, index))
                }
                _ => value,
            }
        };
        for value in std::mem::take(&mut function[block].insts) {
            let mut inst = function[value].clone();
            if inst.op != Op::Phi {
                inst.map_operands(|operand| place(function, operand));
            }
            function[value] = inst;
            function[block].insts.push(value);
        }
        for successor in Exit::successors(function[block].exit) {
            let edge = function.edge_index(block, successor);
            for phi in function.phis(successor).collect::<Vec<_>>() {
                function[phi].args[edge] = place(function, function[phi].args[edge]);
            }
        }
    }
}

fn words_of(op: Op) -> std::ops::Range<usize> {
    match op {
        Op::Word(index) => index as usize..index as usize + 1,
        Op::Input(Input::LaunchBlock) => launch::SELF_ADDRESS..launch::SELF_ADDRESS + 2,
        Op::Input(Input::Image) => launch::IMAGE_BASE..launch::IMAGE_BASE + 2,
        _ => 0..0,
    }
}

fn address(builder: &mut Builder, input: Op) -> Value {
    let halves: Vec<Value> = words_of(input).map(|index| builder.word(index)).collect();
    builder.concat(&halves)
}

fn load(builder: &mut Builder, index: u32) -> Value {
    let block = address(builder, Op::Input(Input::LaunchBlock));
    let address = builder.add(block, 4 * u64::from(index));
    builder.emit(Op::Load(Access { align: 4, ..Access::new(Space::Constant, 4) }), Type::B32, &[address])
}
