//! Moving data between lanes.

use super::lifter::{EXEC, Lifter, register};
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Emit, Op, Value};
use crate::isa::{Detail, Dpp, DppControl, Instruction, Op::*, Operand};

/// A source that was fetched from other lanes.
#[derive(Clone, Copy)]
pub struct Permuted {
    pub source: Value,
    /// Whether this lane, if it is active, writes its result.
    pub writes: Value,
}

impl Lifter<'_> {
    pub fn shuffle(&mut self, value: Value, lane: Value) -> Value {
        self.op(Op::Shuffle, &[value, lane])
    }

    pub fn cross_lane(&mut self, inst: &Instruction) -> Lifted {
        let [a, b, c] = &inst.src;
        let last_lane = self.wave_size() - 1;
        let offset = inst.memory().map_or(0, |memory| memory.offset);
        let across_halves = self.generation.is_gfx9() || self.generation.is_gfx12() && last_lane == 63;
        let result = match (inst.op, &inst.detail) {
            (v_readlane_b32, _) => nest!(self, shuffle(read_whole(a, 0), and(read(b), last_lane))),
            (v_readfirstlane_b32, _) => {
                let args = [self.read_whole(a, 0), self.exec()];
                self.op(Op::First, &args)
            }
            (v_writelane_b32, _) => {
                let target = register(inst.dst.location).ok_or(UNSUPPORTED)?;
                nest!(self, set_whole(target, select(eq(lane(), and(read(b), last_lane)), read(a), whole(target))));
                return Ok(());
            }
            (v_permlane16_b32 | v_permlanex16_b32, &Detail::Permlane { fetch_inactive, bound_ctrl }) => {
                // In the `_var` forms each lane has a selector of its own.
                let selector = match c.is_present() {
                    true => nest!(self, shift(Op::Shr, select(has(lane(), 8), read(c), read(b)), shl(lane(), 2))),
                    false => self.read(b),
                };
                let within = self.and(selector, 15);
                let other_row = if inst.op == v_permlanex16_b32 { 16 } else { 0 };
                let from = nest!(self, or(xor(and(lane(), !15), other_row), within));
                let fetched = nest!(self, fetch(read_whole(a, 0), from, bool(true), fetch_inactive, bound_ctrl));
                nest!(self, select(fetched.writes, fetched.source, read(&inst.dst)))
            }
            (v_permlane64_b32, _) if last_lane < 32 => return Ok(()),
            (v_permlane64_b32, _) => nest!(self, shuffle(read_whole(a, 0), xor(lane(), 32))),
            (ds_swizzle_b32, _) => nest!(self, pull(a, swizzled_lane(offset as u64))),
            (ds_bpermute_b32, _) if across_halves => {
                nest!(self, pull_from_wave(b, and(shr(offset(read(a), offset.into()), 2), last_lane)))
            }
            (ds_permute_b32, _) if across_halves => {
                nest!(self, push_to_wave(b, shr(offset(read(a), offset.into()), 2)))
            }
            (ds_bpermute_b32, _) => nest!(self, pull(b, shr(offset(read(a), offset.into()), 2))),
            (ds_permute_b32, _) => nest!(self, push(b, shr(offset(read(a), offset.into()), 2))),
            _ => return Err(UNSUPPORTED),
        };
        self.write(&inst.dst, result);
        Ok(())
    }

    /// In each group of eight lanes, lane `i` gets the element `i` of each lane in turn. Elements have `bits` bits.
    pub fn transposed(&mut self, words: &[Value], bits: u32) -> Vec<Value> {
        let own = nest!(self, mul(and(lane(), 7), u64::from(bits)));
        let words: Vec<_> = words.iter().map(|&word| nest!(self, select(exec(), word, 0))).collect();
        let mut result = vec![self.b32(0); words.len()];
        for other in 0..8 {
            let from = nest!(self, or(and(lane(), !7), u64::from(other)));
            let theirs: Vec<_> = words.iter().map(|&word| self.shuffle(word, from)).collect();
            let word = (1..).zip(&theirs[1..]).fold(theirs[0], |chosen, (index, &word): (u64, _)| {
                nest!(self, select(below(own, 32 * index), chosen, word))
            });
            let (at, element) = (other * bits, self.shift(Op::Shr, word, own));
            result[at as usize / 32] = self.insert(result[at as usize / 32], element, at % 32, bits);
        }
        result
    }

    /// The lane with the low five bits of `number` in this lane's half of the wave.
    fn in_own_half(&mut self, number: Value) -> Value {
        let within = self.and(number, 31);
        if self.wave_size() == 32 { within } else { nest!(self, or(within, and(lane(), 32))) }
    }

    /// Reads a lane as LDS hardware does: within 32 lanes, and zero from an inactive one.
    fn pull(&mut self, data: &Operand, from: Value) -> Value {
        nest!(self, shuffle(select(exec(), read(data), 0), in_own_half(from)))
    }

    /// Each lane gets the data of the last active lane that names it, or else zero.
    fn push(&mut self, data: &Operand, to: Value) -> Value {
        let mut senders = nest!(self, own_half_ballot(exec()));
        for bit in [1, 2, 4, 8, 16] {
            let set = nest!(self, own_half_ballot(and(has(to, bit), exec())));
            senders = nest!(self, and(senders, select(has(lane(), bit), set, not(set))));
        }
        nest!(self, select(ne(senders, 0), pull(data, highest_bit(senders)), 0))
    }

    /// As `pull`, from any of the 64 lanes.
    fn pull_from_wave(&mut self, data: &Operand, from: Value) -> Value {
        nest!(self, shuffle(select(exec(), read(data), 0), from))
    }

    /// As `push`, to any of the 64 lanes.
    fn push_to_wave(&mut self, data: &Operand, to: Value) -> Value {
        let [low, high] = [0, 1].map(|word| {
            [1, 2, 4, 8, 16, 32].into_iter().fold(self.whole(EXEC + word), |senders, bit| {
                let set = nest!(self, ballot(and(has(to, bit), exec()), word));
                nest!(self, and(senders, select(has(lane(), bit), set, not(set))))
            })
        });
        let senders = self.pair(low, high);
        nest!(self, select(ne(senders, 0), pull_from_wave(data, and(highest_bit(senders), 63)), 0))
    }

    fn own_half_ballot(&mut self, condition: Value) -> Value {
        let low = self.ballot(condition, 0);
        if self.wave_size() == 32 { low } else { nest!(self, select(has(lane(), 32), ballot(condition, 1), low)) }
    }

    /// The lane that a table of `bits`-bit entries names within each group of `1 << bits` lanes.
    fn looked_up_lane(&mut self, table: u32, bits: u64) -> Value {
        let last = (1 << bits) - 1;
        nest!(self, or(and(lane(), !last), and(shr(b32(table), mul(and(lane(), last), bits)), last)))
    }

    fn swizzled_lane(&mut self, pattern: u64) -> Value {
        let lane = self.lane();
        let [kept, second, third] = [0, 5, 10].map(|at| pattern >> at & 31);
        match pattern {
            // The order of a fast Fourier transform.
            0xe000.. => {
                let reversed = nest!(self, shr(unary(Op::Reverse, lane), 27));
                nest!(self, or(shr(reversed, u64::from(kept.count_ones())), and(lane, kept)))
            }
            0xc000.. => {
                let rotation = if third & 1 == 0 { second } else { 32 - second };
                nest!(self, or(and(lane, kept), and(add(lane, rotation), !kept)))
            }
            0x8000.. => self.looked_up_lane(pattern as u32 & 0xff, 2),
            _ => nest!(self, xor(or(and(lane, kept), second), third)),
        }
    }

    pub fn dpp(&mut self, source: Value, dpp: &Dpp) -> Permuted {
        let lane = self.lane();
        let column = self.and(lane, 15);
        let mut in_range = self.bool(true);
        let from = match dpp.control {
            DppControl::QuadPerm(table) => self.looked_up_lane(table.into(), 2),
            DppControl::Dpp8(table) => self.looked_up_lane(table, 3),
            DppControl::RowShl(count) => {
                in_range = self.below(column, 16 - u64::from(count));
                self.rotated_in_row(count)
            }
            DppControl::RowShr(count) => {
                in_range = self.above(column, u64::from(count) - 1);
                self.rotated_in_row(16 - count)
            }
            DppControl::RowRor(count) => self.rotated_in_row(16 - count),
            DppControl::RowMirror => self.xor(lane, 15),
            DppControl::RowHalfMirror => self.xor(lane, 7),
            DppControl::RowShare(number) => nest!(self, or(and(lane, !15), u64::from(number))),
            DppControl::RowXmask(mask) => self.xor(lane, u64::from(mask)),
            DppControl::WaveShl | DppControl::WaveRol | DppControl::WaveShr | DppControl::WaveRor => {
                let step = if matches!(dpp.control, DppControl::WaveShl | DppControl::WaveRol) { 1 } else { u64::MAX };
                let next = self.add(lane, step);
                if matches!(dpp.control, DppControl::WaveShl | DppControl::WaveShr) {
                    in_range = self.below(next, 64);
                }
                self.and(next, 63)
            }
            DppControl::RowBcast15 => {
                in_range = self.above(lane, 15);
                nest!(self, and(sub(and(lane, !15), 1), 63))
            }
            DppControl::RowBcast31 => {
                in_range = self.above(lane, 31);
                self.b32(31)
            }
        };
        let mut permuted = self.fetch(source, from, in_range, dpp.fetch_inactive, dpp.bound_ctrl);
        for (mask, at) in [(dpp.row_mask, 4), (dpp.bank_mask, 2)] {
            if mask != 0xf {
                permuted.writes =
                    nest!(self, and(permuted.writes, has(shr(b32(mask.into()), field(lane, at, 2, false)), 1)));
            }
        }
        permuted
    }

    fn rotated_in_row(&mut self, count: u8) -> Value {
        nest!(self, or(and(lane(), !15), and(add(lane(), u64::from(count)), 15)))
    }

    /// A lane with no valid source reads zero if `bound_ctrl` is set, and otherwise does not write.
    fn fetch(&mut self, data: Value, from: Value, mut valid: Value, inactive: bool, bound_ctrl: bool) -> Permuted {
        let source = self.shuffle(data, from);
        if !inactive {
            let mut mask = self.whole(EXEC);
            if self.wave_size() == 64 {
                mask = nest!(self, select(has(from, 32), whole(EXEC + 1), mask));
            }
            valid = nest!(self, and(valid, has(shift(Op::Shr, mask, from), 1)));
        }
        match bound_ctrl {
            true => Permuted { source: self.select(valid, source, 0), writes: self.bool(true) },
            false => Permuted { source, writes: valid },
        }
    }
}
