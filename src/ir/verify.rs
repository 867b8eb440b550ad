//! Checks the invariants that passes and the writer rely on:
//!
//! - A block's predecessors are exactly the blocks that exit to it, each once. The entry has none.
//! - Phis come first in their block, with one argument for each predecessor.
//! - Leaves stand in no block. Every other value stands in one, and dominates its uses.
//! - Argument and result types fit the operation. Guards and branch conditions are `bool`.
//! - Only memory accesses and pure operations within a lane have guards.

use super::{AtomicOp, Block, Cfg, Function, ImageOp, Inst, Op, Space, Type, Value, View};

pub fn verify(function: &Function) -> Result<(), String> {
    edges(function)?;
    let cfg = Cfg::new(function);
    // Positions count from 1 through the whole function, and a leaf has 0.
    const NOWHERE: u32 = u32::MAX;
    let (mut positions, mut starts) = (vec![NOWHERE; function.value_count()], vec![1]);
    function.leaves().into_iter().for_each(|leaf| positions[leaf.index()] = 0);
    for block in function.block_ids() {
        let start = starts[block.index()];
        for (position, value) in (start..).zip(&function[block].insts) {
            if std::mem::replace(&mut positions[value.index()], position) != NOWHERE || function[*value].op.is_leaf() {
                return Err(format!("{block}: {} may not stand here", function[*value].op));
            }
        }
        starts.push(start + function[block].insts.len() as u32);
    }
    let homes = function.homes();
    let available = |value: Value, block: Block, at: usize| match (positions[value.index()], homes[value.index()]) {
        _ if !cfg.reaches(block) => true,
        (NOWHERE, _) => false,
        (0, _) => true,
        (position, home) if home == block => ((position - starts[block.index()]) as usize) < at,
        (_, home) => cfg.dominators.dominates(home, block),
    };

    let mut types = Vec::new();
    for &block in &cfg.order {
        let (data, start) = (&function[block], starts[block.index()]);
        let phis = function.phis(block).count();
        for (at, &value) in data.insts.iter().enumerate() {
            let inst = &function[value];
            let fail = |fault: &str| Err(format!("{block}, instruction {at} ({} {}): {fault}", inst.op, inst.ty));
            let defined = if inst.op == Op::Phi {
                if at >= phis || inst.args.len() != data.preds.len() {
                    return fail("a phi comes first and has an argument for each predecessor");
                }
                inst.args.iter().zip(&data.preds).all(|(&arg, &pred)| available(arg, pred, usize::MAX))
            } else {
                // Most operands are leaves, or stand earlier in the same block.
                let is_far = |operand: Value| {
                    let position = positions[operand.index()];
                    (position != 0) & (position.wrapping_sub(start) >= at as u32)
                };
                !inst.has_operand(is_far) || inst.operands().all(|operand| available(operand, block, at))
            };
            if !defined {
                return fail("an operand does not dominate its use");
            }
            if inst.guard.is_some_and(|guard| function[guard].ty != Type::Bool || !inst.op.takes_guard()) {
                return fail("bad guard");
            }
            types.clear();
            inst.args.iter().for_each(|&arg| types.push(function[arg].ty));
            if !well_typed(function, inst, &types) {
                return fail(&format!("wrong types {types:?}"));
            }
        }
        let good = |condition: Value| function[condition].ty == Type::Bool && available(condition, block, usize::MAX);
        if !data.exit.condition().is_none_or(good) {
            return Err(format!("{block}: bad branch condition"));
        }
    }
    Ok(())
}

fn edges(function: &Function) -> Result<(), String> {
    let mut expected = vec![Vec::new(); function.blocks.len()];
    for block in function.block_ids() {
        function[block].exit.successors().for_each(|to| expected[to.index()].push(block));
    }
    for (block, expected) in function.block_ids().zip(expected) {
        let mut preds = function[block].preds.clone();
        preds.sort();
        preds.dedup();
        if preds != expected || preds.len() != function[block].preds.len() || block == Block::ENTRY && !preds.is_empty()
        {
            return Err(format!("{block}: wrong predecessors"));
        }
    }
    Ok(())
}

fn well_typed(function: &Function, inst: &Inst, args: &[Type]) -> bool {
    use Op::*;
    use Type::*;
    let ty = inst.ty;
    let same = |count: usize| args.len() == count && args.iter().all(|&arg| arg == ty);
    let number = |ty: Type| matches!(ty, B16 | B32 | B64);
    let address = |space: Space| if matches!(space, Space::Shared | Space::Scratch) { B32 } else { B64 };
    match inst.op {
        Const(_) | Undef | Input(_) | Word(_) => false,
        Phi => same(args.len()),
        Get(var) => args.is_empty() && function.vars.get(var.index()) == Some(&ty),
        Set(var) => ty == Void && function.vars.get(var.index()).is_some_and(|&held| args == [held]),
        Select => args == [Bool, ty, ty],
        And | Or | Xor => same(2) && (ty == Bool || number(ty)),
        Not => same(1) && (ty == Bool || number(ty)),
        Add | Sub | Mul | MinU | MinS | MaxU | MaxS => same(2) && number(ty),
        FAdd | FMul | NativeDiv | NativeMin | NativeMax => same(2) && number(ty),
        MulHighU | MulHighS | DivU | Shuffle => same(2) && ty == B32,
        Shl | Shr | Sar => args == [ty, B32] && number(ty),
        Popcount | LowestBit | HighestBit | Reverse | NativeExp2 => same(1) && ty == B32,
        Carry => args == [B32, B32] && ty == Bool,
        Compare(_) | FCompare(_) => ty == Bool && matches!(*args, [a, b] if a == b && number(a)),
        Zext => number(ty) && matches!(*args, [from] if from != Void && from < ty),
        Sext => number(ty) && matches!(*args, [from] if number(from) && from < ty),
        Narrow => args == [B32] && ty == B16,
        Concat => ty > B32 && args.len() as u32 * 32 == ty.bits() && args.iter().all(|&arg| arg == B32),
        Part(index) => ty == B32 && matches!(*args, [whole] if whole > B32 && u32::from(index) < whole.bits() / 32),
        Fma => same(3) && number(ty),
        FNeg | FAbs | Floor | Ceil | Truncate | RoundEven | NativeSqrt | NativeRsq => same(1) && number(ty),
        FloatToFloat => number(ty) && matches!(*args, [from] if number(from) && from != ty),
        FloatToSigned | FloatToUnsigned => ty == B32 && matches!(*args, [from] if number(from)),
        SignedToFloat | UnsignedToFloat => number(ty) && args == [B32],
        Table(table) => same(1) && ty == B32 && (table as usize) < function.tables.len(),
        Ballot(word) => args == [Bool] && ty == B32 && u32::from(word) < function.wave_size / 32,
        CountBelow(word) => same(1) && ty == B32 && word < 2,
        LaneBit => ty == Bool && args.len() as u32 == function.wave_size / 32 && args.iter().all(|&arg| arg == B32),
        Any => same(1) && ty == Bool,
        Arrange(permutation, register) => {
            let words = args.len() * function.wave_size as usize;
            let fits = permutation.sources().into_iter().all(|bit| 1 << bit < words);
            same(args.len()) && ty == B32 && fits && usize::from(register) < permutation.registers(function.wave_size)
        }
        Product(_, register) => same(args.len()) && ty == B32 && u32::from(register) < 256 / function.wave_size,
        First => args == [B32, Bool] && ty == B32,
        Load(access) => args == [address(access.space)] && ty == Type::of_bytes(access.bytes.into()),
        Store(access) => args == [address(access.space), Type::of_bytes(access.bytes.into())] && ty == Void,
        Atomic(AtomicOp::CompareSwap | AtomicOp::Insert, space) => {
            args == [address(space), ty, ty] && matches!(ty, B32 | B64)
        }
        Atomic(_, space) => args == [address(space), ty] && matches!(ty, B32 | B64),
        Image(op, view) => {
            let (operands, result): (&[Type], _) = match op {
                ImageOp::Sample => (&[B32; 4], B128),
                ImageOp::Gradient => (&[B32; 9], B128),
                ImageOp::Fetch => (&[B32], B128),
                ImageOp::Write => (&[B32, B32, B32, B128], Void),
                _ => (&[B32; 3], B128),
            };
            let fits_view = (op == ImageOp::Fetch) == (view == View::Buffer);
            args.strip_prefix(&[B32, Bool]) == Some(operands) && ty == result && fits_view
        }
        Fence(..) | Barrier | Lockstep(_) | Yield => args.is_empty() && ty == Void,
        Clock(_) => args.is_empty() && ty == B64,
    }
}

#[cfg(test)]
mod tests {
    use crate::ir::{parse, verify};

    fn fault(text: &str) -> String {
        verify(&parse(text).unwrap()).unwrap_err()
    }

    #[test]
    fn refuses_each_broken_invariant() {
        assert!(fault("block0:\n jump block1\nblock1:\n return").contains("predecessors"));
        assert!(fault("%a = not b32 %b\n%b = not b32 0x1:b32").contains("dominate"));
        assert!(fault("%a = not b32 %never").contains("dominate"));
        assert!(fault("%a = add b32 0x1:b32, 0x1:b64").contains("wrong types"));
        assert!(fault("%a = any bool 0x1:bool if 0x1:bool").contains("guard"));
        assert!(fault("jump block1\nblock1: from block0\n%a = phi b32 0x1:b32, 0x2:b32").contains("phi"));
        assert!(
            fault("branch 0x1:b32, block1, block2\nblock1: from block0\nblock2: from block0").contains("condition")
        );
    }
}
