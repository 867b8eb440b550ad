//! Groups of values that are made alike, as the registers of a matrix are.

use std::mem::discriminant;

use crate::ir::{Function, Op, Value};

/// Whether each lane's result comes from its own arguments, in the same way in all lanes.
pub fn is_lanewise(op: Op) -> bool {
    op.is_pure() && !op.is_leaf() && !op.crosses_lanes() && !matches!(op, Op::LaneBit | Op::CountBelow(_))
}

/// If one unguarded operation makes all of a group, the groups of its first arguments, its second ones, and so on.
pub fn arguments(function: &Function, group: &[Value]) -> Option<Vec<Vec<Value>>> {
    let model = &function[group[0]];
    let commutes = model.op.is_commutative() || matches!(model.op, Op::FAdd | Op::FMul | Op::Fma);
    let mut columns = vec![Vec::new(); model.args.len()];
    for inst in group.iter().map(|&value| &function[value]) {
        if (inst.op, inst.ty, inst.guard, inst.args.len()) != (model.op, model.ty, None, columns.len()) {
            return None;
        }
        let mut args = inst.args.clone();
        let likeness = |[a, b]: [Value; 2]| {
            let alike = |x: Value, y: Value| discriminant(&function[x].op) == discriminant(&function[y].op);
            [(a, model.args[0]), (b, model.args[1])]
                .map(|(x, y)| u8::from(x == y) + u8::from(alike(x, y)))
                .iter()
                .sum::<u8>()
        };
        if commutes && likeness([args[1], args[0]]) > likeness([args[0], args[1]]) {
            args.swap(0, 1);
        }
        if args.iter().zip(&model.args).any(|(&arg, &other)| function[arg].ty != function[other].ty) {
            return None;
        }
        columns.iter_mut().zip(args).for_each(|(column, arg)| column.push(arg));
    }
    Some(columns)
}

/// The one value that all of a group are.
pub fn common(group: &[Value]) -> Option<Value> {
    group.iter().all(|&value| value == group[0]).then_some(group[0])
}
