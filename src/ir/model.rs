//! For tests: runs a function of one lane on a model of a driver.

use super::{Block, Builder, Cond, Emit, Exit, FloatCond, Format, Function, Op, Space, Type, Value, verify};

const SAMPLES: usize = 5000;

/// A driver whose f32 reciprocals and roots are off, and which may flush denormals.
pub struct Model {
    pub function: Function,
    flushes: bool,
    /// How many ULP they are off by, at most.
    pub error: f64,
}

impl Model {
    /// The function's first variables are its inputs. Its one block is given a store of each result.
    pub fn new(mut function: Function, results: &[Value], flushes: bool) -> Self {
        let b = &mut Builder::new(&mut function, Block::ENTRY);
        for &result in results {
            let wide = if b.ty(result) == Type::B64 { result } else { b.zext(result, Type::B64) };
            let address = b.b32(0);
            b.emit(Op::Store(super::Access::new(Space::Shared, 8)), Type::Void, &[address, wide]);
        }
        verify(&function).unwrap();
        Self { function, flushes, error: 0.5 }
    }

    pub fn run<const N: usize>(&self, inputs: [u64; N]) -> u64 {
        self.results(&inputs)[0]
    }

    /// Inputs are also read as pairs of words of the launch block.
    pub fn results(&self, inputs: &[u64]) -> Vec<u64> {
        let function = &self.function;
        let leaf = |value: Value| match function[value].op {
            Op::Const(bits) => bits,
            Op::Word(index) => inputs[index as usize / 2] >> (index % 2 * 32) & Type::B32.ones(),
            _ => 0,
        };
        let (mut values, mut results): (Vec<u64>, _) = (function.values().map(leaf).collect(), Vec::new());
        let mut block = Block::ENTRY;
        loop {
            for &value in function[block].insts.iter().filter(|&&value| function[value].op != Op::Phi) {
                let inst = &function[value];
                let args = [0, 1, 2].map(|at| inst.args.get(at).map_or(0, |arg| values[arg.index()]));
                let from = inst.args.first().map_or(inst.ty, |&arg| function[arg].ty);
                values[value.index()] = inst.ty.ones()
                    & match inst.op {
                        _ if inst.guard.is_some_and(|guard| values[guard.index()] == 0) => 0xdead_beef,
                        Op::Get(var) => inputs.get(var.index()).copied().unwrap_or(0),
                        Op::Table(table) => function.tables[table as usize][args[0] as usize].into(),
                        Op::Store(_) => {
                            results.push(args[1]);
                            0
                        }
                        op => integer(op, from, args).unwrap_or_else(|| self.float(op, from, inst.ty, args)),
                    };
            }
            let next = match function[block].exit {
                Exit::Jump(to) => to,
                Exit::Branch(condition, yes, no) => [no, yes][values[condition.index()] as usize],
                Exit::Return => return results,
            };
            let edge = function.edge_index(block, next);
            let arrived: Vec<_> =
                function.phis(next).map(|phi| (phi, values[function[phi].args[edge].index()])).collect();
            arrived.into_iter().for_each(|(phi, bits)| values[phi.index()] = bits);
            block = next;
        }
    }

    pub fn flushed(&self, ty: Type, bits: u64) -> u64 {
        let format = Format::of(ty);
        if self.flushes && bits & format.infinity() == 0 { bits & format.sign() } else { bits }
    }

    fn float(&self, op: Op, from: Type, ty: Type, args: [u64; 3]) -> u64 {
        let [a, b, c] = args.map(|bits| number(from, self.flushed(from, bits)));
        let error = if ty == Type::B32 { self.error * f64::from(f32::EPSILON) / 2.0 } else { 0.0 };
        let off = 1.0 + [-error, 0.0, error][(args[0] ^ args[1]) as usize % 3];
        let exact = match op {
            Op::FCompare(FloatCond::Eq) => return (a == b).into(),
            Op::FCompare(FloatCond::Ne) => return a.partial_cmp(&b).is_some_and(|order| order.is_ne()).into(),
            Op::FCompare(FloatCond::Lt) => return (a < b).into(),
            Op::FCompare(FloatCond::Le) => return (a <= b).into(),
            Op::FCompare(FloatCond::Unordered) => return (a.is_nan() || b.is_nan()).into(),
            Op::FloatToSigned if a.abs() < 2f64.powi(31) => return a as i64 as u64,
            Op::FloatToUnsigned if (0.0..2f64.powi(32)).contains(&a) => return a as u64,
            Op::FloatToSigned | Op::FloatToUnsigned => return 0xdead_beef,
            Op::FAdd => a + b,
            Op::FMul => a * b,
            Op::Fma if ty == Type::B32 => (a as f32).mul_add(b as f32, c as f32).into(),
            Op::Fma => a.mul_add(b, c),
            Op::Floor => a.floor(),
            Op::Ceil => a.ceil(),
            Op::Truncate => a.trunc(),
            Op::RoundEven => a.round_ties_even(),
            Op::FloatToFloat => a,
            Op::SignedToFloat => (args[0] as i32).into(),
            Op::UnsignedToFloat => (args[0] as u32).into(),
            Op::NativeDiv => a / b * off,
            Op::NativeSqrt => a.sqrt(),
            Op::NativeRsq => off / a.sqrt(),
            Op::NativeMin => a.min(b),
            Op::NativeMax => a.max(b),
            _ => panic!("the model lacks {op}"),
        };
        self.flushed(ty, bits(ty, exact))
    }
}

fn integer(op: Op, from: Type, [a, b, c]: [u64; 3]) -> Option<u64> {
    let (x, y) = (from.sign_extend(a), from.sign_extend(b));
    if matches!(op, Op::Shl | Op::Shr | Op::Sar) {
        assert!(b < from.bits().into());
    }
    Some(match op {
        Op::LaneBit => 1,
        Op::Select => [c, b][a as usize],
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::MulHighU => (a * b) >> 32,
        Op::Shl => a << b,
        Op::Shr => a >> b,
        Op::Sar => (x >> b) as u64,
        Op::MinU => a.min(b),
        Op::MaxU => a.max(b),
        Op::MinS => x.min(y) as u64,
        Op::MaxS => x.max(y) as u64,
        Op::HighestBit => a.checked_ilog2().map_or(u64::MAX, u64::from),
        Op::Compare(Cond::Eq) => (a == b).into(),
        Op::Compare(Cond::Ne) => (a != b).into(),
        Op::Compare(Cond::LtU) => (a < b).into(),
        Op::Compare(Cond::LeU) => (a <= b).into(),
        Op::Compare(Cond::LtS) => (x < y).into(),
        Op::Compare(Cond::LeS) => (x <= y).into(),
        Op::Zext | Op::Narrow => a,
        Op::Sext => x as u64,
        Op::Concat => a | b << 32,
        Op::Part(index) => a >> (32 * index),
        Op::FNeg => a ^ Format::of(from).sign(),
        Op::FAbs => a & !Format::of(from).sign(),
        _ => return None,
    })
}

/// The magnitude of an f16, with infinity as the next power of two.
fn half_size(bits: u64) -> f64 {
    let (field, fraction) = (bits >> 10 & 31, bits & 1023);
    (fraction + 1024 * u64::from(field > 0)) as f64 * 2f64.powi(field.max(1) as i32 - 25)
}

pub fn number(ty: Type, bits: u64) -> f64 {
    match (ty, bits & 0x7fff) {
        (Type::B64, _) => f64::from_bits(bits),
        (Type::B16, size) => {
            let size =
                [half_size(size), f64::INFINITY, f64::NAN][usize::from(size >= 0x7c00) + usize::from(size > 0x7c00)];
            if bits >> 15 == 0 { size } else { -size }
        }
        _ => f32::from_bits(bits as u32).into(),
    }
}

pub fn bits(ty: Type, number: f64) -> u64 {
    match ty {
        Type::B64 => number.to_bits(),
        Type::B16 if number.is_nan() => 0x7e00,
        Type::B16 => {
            let size = number.abs();
            let below = (0..15).rev().fold(0, |below, bit| {
                let higher = below | 1 << bit;
                if higher < 0x7c00 && half_size(higher) <= size { higher } else { below }
            });
            let middle = (half_size(below) + half_size(below + 1)) / 2.0;
            number.to_bits() >> 63 << 15 | (below + u64::from(size > middle || size == middle && below % 2 == 1))
        }
        _ => (number as f32).to_bits().into(),
    }
}

/// Floats that favour the ends of the exponent range, the neighbourhood of 1, and short or full fractions.
pub fn samples(ty: Type, seed: u64) -> impl Iterator<Item = u64> {
    endless_samples(ty, seed).take(SAMPLES)
}

pub fn endless_samples(ty: Type, mut state: u64) -> impl Iterator<Item = u64> {
    let format = Format::of(ty);
    let mut next = move || {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        state ^ state >> 32
    };
    let (bias, ones) = (format.bias as u64, format.smallest_normal() - 1);
    std::iter::repeat_with(move || {
        let fields = [next() % 3, 2 * bias + 1 - next() % 3, bias - 1 + next() % 2, bias - 8 + next() % 42, next()];
        let fractions = [next(), next(), next(), 0, next() % 8, ones - next() % 8, next() << (format.fraction - 3)];
        let field = fields[next() as usize % fields.len()] << format.fraction & format.infinity();
        next() & format.sign() | field | fractions[next() as usize % fractions.len()] & ones
    })
}
