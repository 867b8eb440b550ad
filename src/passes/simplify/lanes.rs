//! Identities of the operations between lanes.

use super::Folder;
use crate::ir::{Emit, Input, Inst, Op};
use crate::ir::{Type, Value};

#[inline]
pub fn simplify(folder: &mut Folder, inst: &Inst) -> Option<Value> {
    let function = &*folder.function;
    let first = *inst.args.first()?;
    match inst.op {
        Op::Any if function[first].op == Op::Input(Input::Launched) => Some(folder.bool(true)),
        Op::First if function.as_const(inst.args[1]).is_some() => {
            let lane = folder.b32(0);
            Some(folder.op(Op::Shuffle, &[first, lane]))
        }
        Op::Shuffle if function[first].op == Op::Input(Input::LaneId) => Some(inst.args[1]),
        Op::CountBelow(1) if function.wave_size == 32 => Some(folder.b32(0)),
        Op::CountBelow(0) if function.wave_size == 32 && is_full(folder, first) => Some(folder.input(Input::LaneId)),
        Op::Add => {
            let counts_all = |value: Value, word: u8| {
                function.matches(value, Op::CountBelow(word)).is_some_and(|[mask]| is_full(folder, mask))
            };
            let second = inst.args[1];
            let both = counts_all(first, 0) && counts_all(second, 1) || counts_all(first, 1) && counts_all(second, 0);
            both.then(|| folder.input(Input::LaneId))
        }
        _ => None,
    }
}

fn is_full(folder: &Folder, mask: Value) -> bool {
    folder.function.as_const(mask) == Some(Type::B32.ones())
}
