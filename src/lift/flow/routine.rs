//! The basic blocks of one function.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Fact, Facts, RETURN_REGISTER};
use super::{ABORT, Code, check_length};
use crate::isa::{BranchCondition, Detail, Instruction, Op::*};
use crate::lift::lifter::register;
use crate::lift::{Error, UNSUPPORTED};

/// How a block ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Jump(u64),
    Branch {
        condition: BranchCondition,
        taken: u64,
        next: u64,
    },
    /// The start or the end of a loop over the halves of a wave64.
    Subvector {
        taken: u64,
        next: u64,
    },
    /// The callee is `None` if only the running code knows it; `next` is, if the call ends the function.
    Call {
        callee: Option<u64>,
        next: Option<u64>,
    },
    Return,
    /// A jump through a register of which nothing is known: a return, or a tail call through a pointer.
    Computed,
    Trap(u32),
    Stop,
}

impl End {
    fn successors(self) -> impl Iterator<Item = u64> {
        let pair = match self {
            End::Jump(to) => [Some(to), None],
            End::Branch { taken, next, .. } | End::Subvector { taken, next } => [Some(taken), Some(next)],
            End::Call { next, .. } => [next, None],
            _ => [None, None],
        };
        pair.into_iter().flatten()
    }

    /// How an instruction ends its block, if it does, before any register is known.
    fn of(inst: &Instruction, ends_function: bool) -> Result<Option<Self>, Error> {
        let next = inst.next_address();
        let immediate = inst.src[0].constant().unwrap_or(0) as u32;
        Ok(Some(match (inst.op, inst.target()) {
            (s_branch, Some(to)) => End::Jump(to),
            (s_cbranch(condition), Some(taken)) => End::Branch { condition, taken, next },
            (s_call_b64 | s_swappc_b64, callee) => End::Call { callee, next: (!ends_function).then_some(next) },
            (s_setpc_b64, _) => End::Computed,
            (s_endpgm | s_endpgm_saved | s_endpgm_ordered_ps_done, _) => End::Stop,
            (s_trap, _) => End::Trap(immediate & 0xff),
            (s_code_end | s_sendmsghalt, _) => End::Trap(ABORT),
            (s_sethalt, _) if immediate != 0 => End::Trap(ABORT),
            (s_subvector_loop_begin | s_subvector_loop_end, Some(taken)) => End::Subvector { taken, next },
            (s_rfe_b64, _) => return Err(Error::at(inst, UNSUPPORTED)),
            _ => return Ok(None),
        }))
    }
}

pub struct BasicBlock {
    pub body: Vec<Instruction>,
    /// The instruction that makes the end, if one does.
    pub last: Option<Instruction>,
    pub end: End,
}

/// All that can run from an entry without a call. A direct tail call counts as a jump.
pub struct Routine {
    pub blocks: BTreeMap<u64, BasicBlock>,
    /// The addresses of the `v_div_fixup` instructions whose quotient comes from `v_div_fmas`.
    pub division_ends: FxHashSet<u64>,
    /// The addresses of the changes of mode around the f32 sequence's arithmetic.
    pub division_modes: FxHashSet<u64>,
    /// Image addresses that the code computes and may store or pass on.
    pub escaped: Vec<u64>,
}

impl Routine {
    pub fn new(code: &Code, entry: u64) -> Result<Self, Error> {
        // Following the facts finds the targets of long jumps, and so more code to follow them through.
        let mut roots = BTreeSet::from([entry]);
        loop {
            let blocks = split(code, &roots)?;
            let division_modes = blocks.values().flat_map(|block| division_modes(&block.body)).collect();
            let mut routine = Self { blocks, division_ends: FxHashSet::default(), division_modes, escaped: Vec::new() };
            let missing = routine.propagate(code, entry);
            if missing.is_empty() {
                return Ok(routine);
            }
            roots.extend(missing);
        }
    }

    /// The number of instructions.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.body.len() + 1).sum()
    }

    pub fn callees(&self) -> impl Iterator<Item = u64> {
        self.blocks.values().filter_map(|block| match block.end {
            End::Call { callee, .. } => callee,
            _ => None,
        })
    }

    /// Settles the ends that depend on registers, and gives the jump targets that are not blocks yet.
    fn propagate(&mut self, code: &Code, entry: u64) -> Vec<u64> {
        let mut known = FxHashMap::from_iter([(entry, Facts::at_entry())]);
        let mut pending = BTreeSet::from([entry]);
        let mut missing = Vec::new();
        while let Some(start) = pending.pop_first() {
            let Some(block) = self.blocks.get_mut(&start) else {
                missing.push(start);
                continue;
            };
            let mut facts = known[&start].clone();
            for inst in &block.body {
                if matches!(inst.op, v_div_fixup_f32 | v_div_fixup_f64) {
                    match facts.of(&inst.src[0]) {
                        Some(Fact::Quotient) => self.division_ends.insert(inst.address),
                        _ => self.division_ends.remove(&inst.address),
                    };
                }
                facts.step(code, inst, &mut self.escaped);
            }
            if let Some(last) = &block.last {
                let target = &last.src[0];
                block.end = match (last.op, block.end, facts.of(target)) {
                    (s_swappc_b64, End::Call { next, .. }, Some(Fact::Address(to))) => {
                        End::Call { callee: Some(to), next }
                    }
                    (s_swappc_b64, End::Call { next, .. }, _) => End::Call { callee: None, next },
                    (s_setpc_b64, _, Some(Fact::Address(to))) => End::Jump(to),
                    (s_setpc_b64, _, Some(Fact::Return)) => End::Return,
                    // Even a tail call has the return address there.
                    (s_setpc_b64, ..) if register(target.location) == Some(RETURN_REGISTER) => End::Return,
                    (s_setpc_b64, ..) => End::Computed,
                    (_, end, _) => end,
                };
                facts.step(code, last, &mut self.escaped);
            }
            for next in block.end.successors() {
                let changed = match known.get_mut(&next) {
                    Some(old) => old.meet(&facts, &mut self.escaped),
                    None => known.insert(next, facts.clone()).is_none(),
                };
                if changed {
                    pending.insert(next);
                }
            }
        }
        missing
    }
}

/// Where f32 denormals are flushed, the compiler turns them on for the six products of its division sequence alone.
fn division_modes(body: &[Instruction]) -> Vec<u64> {
    let changes: Vec<_> = (0..body.len()).filter(|&at| matches!(body[at].op, s_denorm_mode | s_setreg_b32)).collect();
    let encloses_division = |pair: &&[usize]| {
        let halves = body[pair[0]..pair[1]].iter().flat_map(|inst| match &inst.detail {
            Detail::Dual(second) => vec![inst, second],
            _ => vec![inst],
        });
        let arithmetic: Vec<_> = halves
            .filter(|inst| inst.src[0].ty.is_float() && !matches!(inst.op, v_div_scale_f32 | v_rcp_f32))
            .map(|inst| inst.op)
            .collect();
        arithmetic == [v_fma_f32, v_fma_f32, v_mul_f32, v_fma_f32, v_fma_f32, v_fma_f32]
            && body[pair[1]..].iter().any(|inst| inst.op == v_div_fmas_f32)
    };
    changes.windows(2).filter(encloses_division).flatten().map(|&at| body[at].address).collect()
}

/// Decodes all that the roots reach by plain branches, and cuts it into blocks.
fn split(code: &Code, roots: &BTreeSet<u64>) -> Result<BTreeMap<u64, BasicBlock>, Error> {
    let mut pending: Vec<u64> = roots.iter().copied().collect();
    let mut decoded = FxHashSet::default();
    let (mut blocks, mut leaders) = (BTreeMap::new(), FxHashSet::default());
    while let Some(start) = pending.pop() {
        if decoded.insert(start) {
            let run = straight_run(code, start, &mut decoded)?;
            pending.extend(run.end.successors());
            blocks.insert(start, run);
        } else if !blocks.contains_key(&start) {
            leaders.insert(start);
        }
    }
    // Instructions are large, so each stays in its run unless a later jump was found to lead into that.
    let mut tails = Vec::new();
    for run in blocks.values_mut() {
        for at in (1..run.body.len() + usize::from(run.last.is_some())).rev() {
            let start = run.body[at - 1].next_address();
            if leaders.contains(&start) {
                let end = std::mem::replace(&mut run.end, End::Jump(start));
                tails.push((start, BasicBlock { body: run.body.split_off(at), last: run.last.take(), end }));
            }
        }
    }
    blocks.extend(tails);
    Ok(blocks)
}

/// Decodes up to the next jump, or to code that is decoded already.
fn straight_run(code: &Code, mut address: u64, decoded: &mut FxHashSet<u64>) -> Result<BasicBlock, Error> {
    let (mut bytes, mut body) = (code.bytes(address)?, Vec::new());
    loop {
        check_length(decoded.len())?;
        let inst = code.decode_from(bytes, address)?;
        (bytes, address) = (&bytes[inst.size.into()..], inst.next_address());
        if let Some(end) = End::of(&inst, bytes.is_empty())? {
            return Ok(BasicBlock { body, last: Some(inst), end });
        }
        body.push(inst);
        if bytes.is_empty() || !decoded.insert(address) {
            let end = if bytes.is_empty() { End::Trap(ABORT) } else { End::Jump(address) };
            return Ok(BasicBlock { body, last: None, end });
        }
    }
}
