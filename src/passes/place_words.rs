//! Decides which words of the launch block are push constants, and loads the others from memory.

use rustc_hash::FxHashMap;

use crate::ir::{Access, Builder, Emit, Features, Function, Input, Op, Space, Type, Value, launch};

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

    let mut moves = vec![false; function.value_count()];
    for leaf in leaves {
        moves[leaf.index()] = match function[leaf].op {
            Op::Word(index) => index as usize >= first_loaded,
            op => !words_of(op).is_empty(),
        };
    }
    let moves = |value: Value| moves.get(value.index()) == Some(&true);
    let phis: Vec<Vec<Value>> = (function.block_ids())
        .map(|block| function.phis(block).filter(|&phi| function[phi].has_operand(moves)).collect())
        .collect();
    for block in function.block_ids() {
        let mut made: FxHashMap<Value, Value> = FxHashMap::default();
        let mut place = |function: &mut Function, value: Value| {
            if !moves(value) {
                return value;
            }
            *made.entry(value).or_insert_with(|| match function[value].op {
                Op::Word(index) => load(&mut Builder::new(function, block), index),
                op => Builder::new(function, block).address_at(words_of(op).start),
            })
        };
        for value in std::mem::take(&mut function[block].insts) {
            if function[value].op != Op::Phi && function[value].has_operand(moves) {
                let mut inst = function[value].clone();
                inst.map_operands(|operand| place(function, operand));
                function[value] = inst;
            }
            function[block].insts.push(value);
        }
        for successor in function[block].exit.successors() {
            for &phi in &phis[successor.index()] {
                let edge = function.edge_index(block, successor);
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

fn load(builder: &mut Builder, index: u32) -> Value {
    let block = builder.address_at(launch::SELF_ADDRESS);
    let address = builder.add(block, 4 * u64::from(index));
    builder.emit(Op::Load(Access { align: 4, ..Access::new(Space::Constant, 4) }), Type::B32, &[address])
}
