//! Revising the instructions that order memory, by what may be pending where they stand.

use crate::ir::{Cfg, Function, Inst, Op, Space, Type, Value};

/// What becomes of an instruction. One with no arguments can take its place, or go before it.
#[derive(Clone, Copy)]
pub enum Revision {
    Keep,
    Drop,
    Replace(Op),
    Precede(Op),
}

/// Whether an operation accesses memory that other lanes can see.
pub fn is_visible_access(op: Op) -> bool {
    matches!(op.space(), Some(Space::Shared | Space::Global))
}

/// `walk` gets a block's fences, barriers and visible accesses, and the flags that may be set at its top. It pushes a
/// revision for each, and gives the flags at the block's end.
pub fn revise_order(function: &mut Function, walk: impl Fn(&Function, &[Value], u8, &mut Vec<Revision>) -> u8) {
    let matters = |&value: &Value| {
        matches!(function[value].op, Op::Fence(..) | Op::Barrier) || is_visible_access(function[value].op)
    };
    let order = Cfg::order_of(function);
    let lists: Vec<Vec<Value>> =
        order.iter().map(|&block| function[block].insts.iter().copied().filter(matters).collect()).collect();
    let (mut entries, mut revisions) = (vec![0; function.blocks.len()], Vec::new());
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (&block, list) in order.iter().zip(&lists) {
            let end = walk(function, list, entries[block.index()], &mut revisions);
            revisions.clear();
            for successor in function[block].exit.successors() {
                changed |= end & !entries[successor.index()] != 0;
                entries[successor.index()] |= end;
            }
        }
    }
    for (&block, list) in order.iter().zip(&lists).filter(|(_, list)| !list.is_empty()) {
        walk(function, list, entries[block.index()], &mut revisions);
        let mut revised = list.iter().zip(revisions.drain(..)).peekable();
        let mut insts = Vec::with_capacity(function[block].insts.len() + list.len());
        for value in std::mem::take(&mut function[block].insts) {
            let revision = revised.next_if(|(next, _)| **next == value).map_or(Revision::Keep, |(_, how)| how);
            if let Revision::Replace(op) | Revision::Precede(op) = revision {
                insts.push(function.add_inst(Inst::new(op, Type::Void, &[])));
            }
            if let Revision::Keep | Revision::Precede(_) = revision {
                insts.push(value);
            }
        }
        function[block].insts = insts;
    }
}
