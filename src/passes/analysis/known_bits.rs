//! The bits of each integer that are known to be 0 or 1.

use crate::ir::{Cfg, Function, Input, Op, Type, Value, launch};

/// Words of the launch block, each with the number of its low bits that are zero.
pub type AlignedWords = [(u32, u8)];

/// Bits past a value's width count as zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub zeros: u64,
    pub ones: u64,
}

impl Bits {
    const UNKNOWN: Bits = Bits { zeros: 0, ones: 0 };

    fn exactly(bits: u64) -> Self {
        Self { zeros: !bits, ones: bits }
    }

    fn at_most(max: u64) -> Self {
        Self { zeros: !u64::MAX.checked_shr(max.leading_zeros()).unwrap_or(0), ones: 0 }
    }

    fn low_zeros(count: u32) -> Self {
        Self { zeros: !u64::MAX.checked_shl(count).unwrap_or(0), ones: 0 }
    }

    pub fn max(self) -> u64 {
        !self.zeros
    }

    pub fn constant(self) -> Option<u64> {
        (self.max() == self.ones).then_some(self.ones)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// What holds for a value that is one or the other.
    fn either(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    fn both(self, other: Self) -> Self {
        Self { zeros: self.zeros | other.zeros, ones: self.ones | other.ones }
    }

    fn inverse(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros }
    }

    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { zeros: !change(self.max()), ones: change(self.ones) }
    }

    /// A sum's bit is known where both inputs are, and the carry is the same in the least and the greatest sum.
    fn sum(self, other: Self, carry: u64) -> Self {
        let greatest = self.max().wrapping_add(other.max()).wrapping_add(carry);
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let unknown = (self.max() ^ self.ones) | (other.max() ^ other.ones) | (greatest ^ least);
        Self { zeros: !least & !unknown, ones: least & !unknown }
    }
}

pub struct KnownBits(Vec<Option<Bits>>);

impl KnownBits {
    pub fn new(function: &Function, aligned: &AlignedWords) -> Self {
        let mut this = Self(vec![None; function.value_count()]);
        let mut values = function.leaves();
        Cfg::order_of(function).into_iter().for_each(|block| values.extend(&function[block].insts));
        let phis: Vec<usize> = (0..values.len()).filter(|&at| matches!(function[values[at]].op, Op::Phi)).collect();
        // When each value was last worked out, and when it last changed.
        let (mut seen, mut changed, mut now) = (vec![0u32; this.0.len()], vec![0u32; this.0.len()], 0);
        let mut start = Some(0);
        while let Some(first) = start {
            let is_stale = |value: Value, seen: &[u32], changed: &[u32]| {
                seen[value.index()] == 0
                    || function[value].has_operand(|arg| changed[arg.index()] > seen[value.index()])
            };
            for &value in &values[first..] {
                if !is_stale(value, &seen, &changed) {
                    continue;
                }
                now += 1;
                seen[value.index()] = now;
                let mask = function[value].ty.ones();
                let mut bits = this.derive(function, aligned, value);
                if let Some(old) = this.0[value.index()] {
                    bits = bits.either(old);
                    let lost = (old.zeros ^ bits.zeros | old.ones ^ bits.ones) & mask;
                    // A counter would lose one bit a round. Giving up all above the lowest keeps its alignment.
                    if function[value].op == Op::Phi && lost != 0 {
                        let kept = (1 << lost.trailing_zeros()) - 1;
                        bits = Bits { zeros: bits.zeros & kept, ones: bits.ones & kept };
                    }
                }
                let bits = Some(Bits { zeros: bits.zeros | !mask, ones: bits.ones & mask });
                if std::mem::replace(&mut this.0[value.index()], bits) != bits {
                    changed[value.index()] = now;
                }
            }
            start = phis.iter().copied().find(|&at| is_stale(values[at], &seen, &changed));
        }
        this
    }

    /// Nothing is known of a value made after the analysis.
    #[inline]
    pub fn of(&self, value: Value) -> Bits {
        self.0.get(value.index()).copied().flatten().unwrap_or(Bits::UNKNOWN)
    }

    fn derive(&self, function: &Function, aligned: &AlignedWords, value: Value) -> Bits {
        let inst = &function[value];
        let arg = |at: usize| inst.args.get(at).map_or(Bits::UNKNOWN, |&arg| self.of(arg));
        let (a, b) = (arg(0), arg(1));
        let from = inst.args.first().map_or(Type::Void, |&arg| function[arg].ty);
        let count = b.constant().map(|count| count as u32);
        match inst.op {
            _ if inst.ty > Type::B64 => Bits::UNKNOWN,
            Op::Const(bits) => Bits::exactly(bits),
            Op::Undef => Bits::exactly(0),
            Op::Input(Input::LaneId) => Bits::at_most(u64::from(function.wave_size) - 1),
            Op::Input(Input::WaveId) => Bits::at_most(u64::from(function.waves) - 1),
            Op::Input(Input::LocalX | Input::LocalY | Input::LocalZ) => Bits::at_most(1023),
            Op::Input(Input::LaunchBlock) => Bits::low_zeros(6),
            Op::Input(Input::Image) => Bits::low_zeros(launch::IMAGE_ALIGNMENT.ilog2()),
            Op::Word(index) => {
                let entry = aligned.iter().find(|&&(word, _)| word == index);
                Bits::low_zeros(entry.map_or(0, |&(_, zeros)| zeros.into()))
            }
            Op::Phi => {
                inst.args.iter().filter_map(|arg| self.0[arg.index()]).reduce(Bits::either).unwrap_or(Bits::UNKNOWN)
            }
            Op::Select => b.either(arg(2)),
            Op::Shuffle | Op::First | Op::Zext | Op::Narrow => a,
            Op::And => Bits { zeros: a.zeros | b.zeros, ones: a.ones & b.ones },
            Op::Or => Bits { zeros: a.zeros & b.zeros, ones: a.ones | b.ones },
            Op::Xor => Bits { zeros: a.zeros & b.zeros | a.ones & b.ones, ones: a.zeros & b.ones | a.ones & b.zeros },
            Op::Not => a.inverse(),
            Op::Add => a.sum(b, 0),
            Op::Sub => a.sum(b.inverse(), 1),
            Op::Mul => Bits::low_zeros(a.trailing_zeros() + b.trailing_zeros())
                .both(Bits::at_most(a.max().saturating_mul(b.max()))),
            Op::MulHighU => Bits::at_most((a.max() * b.max()) >> 32),
            Op::DivU => Bits::at_most(a.max() / b.ones.max(1)),
            Op::Shl => {
                count.map_or(Bits::low_zeros(a.trailing_zeros()), |count| a.map(|bits| bits.wrapping_shl(count)))
            }
            Op::Shr => count.map_or(Bits::at_most(a.max()), |count| a.map(|bits| bits.wrapping_shr(count))),
            Op::Sar => {
                count.map_or(Bits::UNKNOWN, |count| a.map(|bits| from.sign_extend(bits).wrapping_shr(count) as u64))
            }
            Op::Sext => a.map(|bits| from.sign_extend(bits) as u64),
            Op::MinU => a.either(b).both(Bits::at_most(a.max().min(b.max()))),
            Op::MaxU | Op::MinS | Op::MaxS => a.either(b),
            Op::Popcount | Op::CountBelow(_) => Bits::at_most(32),
            Op::Concat => Bits { zeros: !(a.max() | b.max() << 32), ones: a.ones | b.ones << 32 },
            Op::Part(index) if from == Type::B64 => a.map(|bits| bits >> (32 * index)),
            Op::Load(access) if access.bytes < 4 => Bits::at_most((1 << (8 * access.bytes)) - 1),
            _ => Bits::UNKNOWN,
        }
    }
}
