//! Finds the words of the launch block whose low bits decide whether an access is aligned.

use crate::ir::{Function, Op, Value};

pub fn address_words(function: &Function) -> Vec<u32> {
    let accesses = function.placed().map(|value| &function[value]);
    let wide = accesses.filter(|inst| matches!(inst.op, Op::Load(access) | Op::Store(access) if access.bytes > 1));
    let mut pending: Vec<Value> = wide.map(|inst| inst.args[0]).collect();
    let mut seen = vec![false; function.value_count()];
    let mut words = Vec::new();
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut seen[value.index()], true) {
            continue;
        }
        let args = &function[value].args;
        match function[value].op {
            Op::Word(index) => words.push(index),
            Op::Concat | Op::Part(0) | Op::Zext | Op::Sext => pending.push(args[0]),
            Op::Select => pending.extend(&args[1..]),
            Op::Mul if function.as_const(args[1]).is_some_and(|factor| factor % 4 == 0) => {}
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Phi => pending.extend(args),
            _ => {}
        }
    }
    words.sort_unstable();
    words
}
