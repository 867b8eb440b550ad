//! Removes the instructions that no effect and no branch depends on.

use crate::ir::{Function, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Live,
    /// No use was known when the sweep came by.
    Passed,
}

/// One backward sweep sees most uses before their definitions. The rest are followed one by one.
pub fn remove_dead_code(function: &mut Function) {
    let mut states = vec![State::Unseen; function.value_count()];
    function.blocks.iter().filter_map(|block| block.exit.condition()).for_each(|on| states[on.index()] = State::Live);
    let (mut revived, mut dead): (Vec<Value>, usize) = (Vec::new(), 0);
    for block in function.blocks.iter().rev() {
        for &value in block.insts.iter().rev() {
            if (states[value.index()] != State::Live) & !function[value].op.has_effect() {
                states[value.index()] = State::Passed;
                dead += 1;
                continue;
            }
            states[value.index()] = State::Live;
            let mut next = Some(value);
            while let Some(user) = next {
                function[user].visit_operands(|operand| {
                    if std::mem::replace(&mut states[operand.index()], State::Live) == State::Passed {
                        revived.push(operand);
                        dead -= 1;
                    }
                });
                next = revived.pop();
            }
        }
    }
    if dead > 0 {
        function.blocks.iter_mut().for_each(|block| block.insts.retain(|value| states[value.index()] == State::Live));
    }
}
