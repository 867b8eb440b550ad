//! What is known about registers before the code runs: jump targets, return addresses and quotients.
//!
//! An address is followed by its low word alone, since a jump cannot leave the image.

use std::collections::BTreeMap;

use super::Code;
use crate::isa::{Detail, Instruction, Op::*, Operand, Space};
use crate::lift::lifter::{FIRST_VGPR, Register, register};

/// Where the calling convention puts the return address.
pub const RETURN_REGISTER: Register = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    /// The low word of this image address.
    Address(u64),
    /// The low word of the function's return address.
    Return,
    /// The result of `v_div_fmas`.
    Quotient,
}

/// A register, or one lane of a VGPR that a scalar was spilled to.
type Slot = (Register, Option<u64>);

#[derive(Clone, PartialEq, Eq)]
pub struct Facts(BTreeMap<Slot, Fact>);

fn slots(operand: &Operand) -> std::ops::Range<Slot> {
    register(operand.location)
        .map_or((0, None)..(0, None), |first| (first, None)..(first + usize::from(operand.ty.dwords()), None))
}

fn address(fact: &Fact) -> Option<u64> {
    match *fact {
        Fact::Address(address) => Some(address),
        _ => None,
    }
}

impl Facts {
    pub fn at_entry() -> Self {
        Self(BTreeMap::from([((RETURN_REGISTER, None), Fact::Return)]))
    }

    pub fn of(&self, operand: &Operand) -> Option<Fact> {
        self.0.get(&(register(operand.location)?, None)).copied()
    }

    /// Keeps what `other` agrees with, and says whether anything went. Addresses that are lost have `escaped`.
    pub fn meet(&mut self, other: &Self, escaped: &mut Vec<u64>) -> bool {
        for (one, another) in [(&*self, other), (other, &*self)] {
            let lost = one.0.iter().filter(|(slot, fact)| another.0.get(slot) != Some(fact));
            escaped.extend(lost.filter_map(|(_, fact)| address(fact)));
        }
        let before = self.0.len();
        self.0.retain(|slot, fact| other.0.get(slot) == Some(fact));
        self.0.len() != before
    }

    /// Steps over an instruction. Addresses that it uses in a way that is not followed have `escaped`.
    pub fn step(&mut self, code: &Code, inst: &Instruction, escaped: &mut Vec<u64>) {
        let [a, b, _] = &inst.src;
        let target = register(inst.dst.location);
        let mut learnt: Vec<(usize, Fact)> = Vec::new();
        match (inst.op, b.constant()) {
            (s_getpc_b64, _) => learnt.push((0, Fact::Address(inst.next_address()))),
            (s_mov_b32 | s_mov_b64, _) => {
                let from = slots(a);
                learnt.extend(self.0.range(from.clone()).map(|(slot, &fact)| (slot.0 - from.start.0, fact)));
            }
            (s_add_u32 | s_add_i32 | s_sub_u32, Some(bits)) => {
                let distance = i64::from(bits as i32) * if inst.op == s_sub_u32 { -1 } else { 1 };
                let base = self.of(a).as_ref().and_then(address);
                learnt.extend(base.map(|base| (0, Fact::Address(base.wrapping_add_signed(distance)))));
            }
            (load { bytes, .. }, _) => {
                if let Some(memory) = inst.memory().filter(|memory| memory.space == Space::Scalar)
                    && let (Some(Fact::Address(base)), false) = (self.of(&memory.sbase), memory.soffset.is_present())
                {
                    for at in (0..bytes).step_by(8) {
                        let pointer =
                            code.fixed_pointer(base.wrapping_add_signed(i64::from(memory.offset) + i64::from(at)));
                        learnt.extend(pointer.map(|pointer| (usize::from(at / 4), Fact::Address(pointer))));
                    }
                }
            }
            (v_writelane_b32, Some(lane)) => {
                let Some(target) = target else { return };
                self.0.remove(&(target, None));
                match self.of(a) {
                    Some(fact) => self.0.insert((target, Some(lane)), fact),
                    None => self.0.remove(&(target, Some(lane))),
                };
                return;
            }
            (v_readlane_b32, Some(lane)) => {
                learnt.extend(
                    register(a.location).and_then(|from| self.0.get(&(from, Some(lane)))).map(|&fact| (0, fact)),
                );
            }
            (v_div_fmas_f32 | v_div_fmas_f64, _) => {
                learnt.extend((0..inst.dst.ty.dwords().into()).map(|word| (word, Fact::Quotient)));
            }
            // A caller reads no register that its callee overwrites, but for the results, which are in VGPRs.
            (s_swappc_b64 | s_call_b64, _) => self.0.retain(|slot, _| slot.0 < FIRST_VGPR || slot.1.is_some()),
            (s_setpc_b64, _) => {}
            // These write registers that they do not name.
            (
                s_movreld_b32 | s_movreld_b64 | s_movrelsd_2_b32 | v_movreld_b32 | v_movrelsd_b32 | v_movrelsd_2_b32,
                _,
            )
            | (s_set_gpr_idx_on | v_swaprel_b32 | v_swap_b32 | v_swap_b16, _) => {
                escaped.extend(self.0.values().filter_map(address));
                self.0.clear();
            }
            _ if self.0.values().all(|fact| address(fact).is_none()) => {}
            _ => escaped.extend(
                inst.src.iter().flat_map(|source| self.0.range(slots(source))).filter_map(|(_, fact)| address(fact)),
            ),
        }
        if let Detail::Dual(second) = &inst.detail {
            escaped.extend(second.src.iter().filter_map(|source| address(&self.of(source)?)));
            self.forget(&second.dst);
        }
        self.forget(&inst.dst);
        self.forget(&inst.sdst);
        if let Some(target) = target {
            self.0.extend(learnt.into_iter().map(|(word, fact)| ((target + word, None), fact)));
        }
    }

    fn forget(&mut self, operand: &Operand) {
        if self.0.last_key_value().is_none_or(|(last, _)| *last < slots(operand).start) || slots(operand).is_empty() {
            return;
        }
        while let Some((&slot, _)) = self.0.range(slots(operand)).next() {
            self.0.remove(&slot);
        }
    }
}
