//! The expansions, run on a model of a driver and compared with the host's arithmetic.

use super::Format;
use crate::code_object::Kernel;
use crate::ir::{Block, Cond, Emit, Features, FloatCond, Function, Op, Type, Value, verify};
use crate::isa::{self, Generation, Op::*};
use crate::lift::lifter::Lifter;

const ROUNDS: usize = 5000;

/// A driver whose reciprocals and roots are up to 1 ULP off, and which may flush denormals.
struct Model {
    function: Function,
    result: Value,
    flushes: bool,
}

impl Model {
    fn new(flushes: bool, types: [Type; 2], build: impl FnOnce(&mut Lifter, Value, Value) -> Value) -> Self {
        let kernel = Kernel { wave_size: 32, ..Kernel::default() };
        let features = Features { denorm_preserve: [!flushes; 3], ..Features::generic(32) };
        let mut lifter = Lifter::new(&kernel, Generation::Gfx10_3, &features);
        let [a, b] = types.map(|ty| lifter.function.add_var(ty)).map(|var| lifter.get(var));
        let result = build(&mut lifter, a, b);
        verify(&lifter.function).unwrap();
        Self { function: lifter.function, result, flushes }
    }

    fn of(op: isa::Op, flushes: bool, types: [Type; 2]) -> Self {
        Self::new(flushes, types, |l, a, b| l.float(op, [a, b, b]).or_else(|| l.convert(op, [a, b, b])).unwrap())
    }

    fn run(&self, inputs: [u64; 2]) -> u64 {
        let function = &self.function;
        let mut values: Vec<u64> =
            (0..function.value_count()).map(|at| function.as_const(Value::new(at)).unwrap_or(0)).collect();
        for &value in &function[Block::ENTRY].insts {
            let inst = &function[value];
            let args = [0, 1, 2].map(|at| inst.args.get(at).map_or(0, |arg| values[arg.index()]));
            let from = inst.args.first().map_or(inst.ty, |&arg| function[arg].ty);
            values[value.index()] = inst.ty.ones()
                & match inst.op {
                    _ if inst.guard.is_some_and(|guard| values[guard.index()] == 0) => 0xdead_beef,
                    Op::Get(var) => inputs.get(var.index()).copied().unwrap_or(0),
                    Op::Table(table) => function.tables[table as usize][args[0] as usize].into(),
                    op => integer(op, from, args).unwrap_or_else(|| self.float(op, from, inst.ty, args)),
                };
        }
        values[self.result.index()]
    }

    fn flushed(&self, ty: Type, bits: u64) -> u64 {
        let format = Format::of(ty);
        if self.flushes && bits & format.infinity() == 0 { bits & format.sign() } else { bits }
    }

    fn float(&self, op: Op, from: Type, ty: Type, args: [u64; 3]) -> u64 {
        let [a, b, c] = args.map(|bits| number(from, self.flushed(from, bits)));
        let off = 1.0 + [-0.5, 0.0, 0.5][(args[0] ^ args[1]) as usize % 3] * f64::from(f32::EPSILON) / 2.0;
        let exact = match op {
            Op::FCompare(FloatCond::Eq) => return (a == b).into(),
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
            Op::RoundEven => a.round_ties_even(),
            Op::FloatToFloat => a,
            Op::SignedToFloat => (args[0] as i32).into(),
            Op::UnsignedToFloat => (args[0] as u32).into(),
            Op::NativeDiv => a / b * off,
            Op::NativeRsq => off / a.sqrt(),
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
        Op::Zext => a,
        Op::Concat => a | b << 32,
        Op::Part(index) => a >> (32 * index),
        Op::FNeg => a ^ Format::of(from).sign(),
        Op::FAbs => a & !Format::of(from).sign(),
        _ => return None,
    })
}

fn number(ty: Type, bits: u64) -> f64 {
    if ty == Type::B64 { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() }
}

fn bits(ty: Type, number: f64) -> u64 {
    if ty == Type::B64 { number.to_bits() } else { (number as f32).to_bits().into() }
}

/// Floats that favour the ends of the exponent range, the neighbourhood of 1, and short or full fractions.
fn samples(ty: Type, mut state: u64) -> impl Iterator<Item = u64> {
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
    .take(ROUNDS)
}

/// Runs `check` for both widths, with and without flushing.
fn each_driver(check: impl Fn(Type, bool)) {
    [Type::B32, Type::B64].into_iter().for_each(|ty| [false, true].into_iter().for_each(|flushes| check(ty, flushes)));
}

fn assert_exact(model: &Model, ty: Type, inputs: [u64; 2], expected: f64) {
    let (got, wanted) = (model.run(inputs), bits(ty, expected));
    let same = model.flushed(ty, got) == model.flushed(ty, wanted) || expected.is_nan() && number(ty, got).is_nan();
    assert!(same, "{inputs:x?} gave {got:x}, not {wanted:x}");
}

#[test]
fn division_is_correctly_rounded() {
    each_driver(|ty, flushes| {
        let model = Model::new(flushes, [ty; 2], |l, a, b| l.divide(a, b));
        // Reciprocals just below a power of two lie closest to a tie.
        let [one, two] = [1.0, 2.0].map(|x| bits(ty, x));
        let hard =
            (1..16).flat_map(|below| (1..16).map(move |step| (two - step, two - below)).chain([(one, two - below)]));
        for (a, b) in samples(ty, 1).zip(samples(ty, 2)).chain(hard) {
            assert_exact(&model, ty, [a, b], number(ty, a) / number(ty, b));
        }
    });
}

#[test]
fn ldexp_rounds_once() {
    each_driver(|ty, flushes| {
        let model = Model::of(v_ldexp_f32, flushes, [ty, Type::B32]);
        let bias = Format::of(ty).bias as i32;
        for (at, a) in samples(ty, 3).enumerate() {
            let exponent =
                [at as i32 % 64 - 32, at as i32 * 7 % (5 * bias) - 5 * bias / 2, i32::MIN, i32::MAX][at % 7 % 4];
            let mut expected = number(ty, a);
            // Only the last step can be inexact, unless the result is zero anyway.
            let total = exponent.clamp(-3000, 3000);
            expected *= 2f64.powi(total % 1000);
            (0..total.abs() / 1000).for_each(|_| expected *= 2f64.powi(1000 * total.signum()));
            assert_exact(&model, ty, [a, u64::from(exponent as u32)], expected);
        }
    });
}

#[test]
fn frexp_takes_denormals_apart_even_where_they_are_flushed() {
    each_driver(|ty, flushes| {
        let [mantissa, exponent] = [v_frexp_mant_f32, v_frexp_exp_i32_f32].map(|op| Model::of(op, flushes, [ty; 2]));
        for a in samples(ty, 4) {
            let (x, m, e) = (number(ty, a), mantissa.run([a, 0]), exponent.run([a, 0]) as i32);
            if x.is_finite() && x != 0.0 {
                assert!((0.5..1.0).contains(&number(ty, m).abs()));
                assert_eq!(number(ty, m) * 2f64.powi(e / 2) * 2f64.powi(e - e / 2), x);
            } else {
                assert_eq!((m, e), (a, 0));
            }
        }
    });
}

#[test]
fn conversions_saturate() {
    each_driver(|ty, flushes| {
        let [signed, unsigned] = [v_cvt_i32_f32, v_cvt_u32_f32].map(|op| Model::of(op, flushes, [ty; 2]));
        for a in samples(ty, 5) {
            assert_eq!(signed.run([a, 0]) as i32, number(ty, a) as i32);
            assert_eq!(unsigned.run([a, 0]) as u32, number(ty, a) as u32);
        }
    });
}

fn assert_within(op: isa::Op, ulps: f64, exact: impl Fn(f64) -> f64) {
    let flush = |x: f64| if x.abs() < f32::MIN_POSITIVE.into() { 0f64.copysign(x) } else { x };
    for flushes in [false, true] {
        let model = Model::of(op, flushes, [Type::B32; 2]);
        for a in samples(Type::B32, 6) {
            let (got, wanted) = (number(Type::B32, model.run([a, 0])), flush(exact(flush(number(Type::B32, a)))));
            let rounded = wanted as f32;
            let good = match rounded.is_normal() {
                true => (got - wanted).abs() <= ulps * 2f64.powi(wanted.abs().log2().floor() as i32 - 23),
                false => (got as f32).to_bits() == rounded.to_bits() || got.is_nan() && wanted.is_nan(),
            };
            assert!(good, "{op:?} of {a:x} gave {got:e}, not {wanted:e}");
        }
    }
}

#[test]
fn functions_are_within_one_ulp() {
    assert_within(v_sqrt_f32, 1.0, f64::sqrt);
    assert_within(v_exp_f32, 1.0, f64::exp2);
    assert_within(v_log_f32, 1.0, f64::log2);
}

#[test]
fn sine_and_cosine_take_turns() {
    for (op, exact) in [(v_sin_f32, f64::sin as fn(f64) -> f64), (v_cos_f32, f64::cos)] {
        let model = Model::of(op, false, [Type::B32; 2]);
        for a in samples(Type::B32, 7) {
            let got = number(Type::B32, model.run([a, 0]));
            let wanted = exact(number(Type::B32, a).fract() * std::f64::consts::TAU);
            assert!(
                (got - wanted).abs() < 2.5e-7 && got.abs() <= 1.0 || got.is_nan() && wanted.is_nan(),
                "{op:?} {a:x}"
            );
        }
    }
}

#[test]
fn segments_of_two_over_pi_reduce_the_largest_angles() {
    let model = Model::of(v_trig_preop_f64, true, [Type::B64, Type::B32]);
    for exponent in 30..1024 {
        let x = 2f64.powi(exponent);
        let scaled = if exponent >= 945 { x * 2f64.powi(-128) } else { x };
        let quarters: f64 =
            (0..3).map(|segment| f64::from_bits(model.run([x.to_bits(), segment])) * scaled % 4.0).sum();
        assert!(((quarters * std::f64::consts::FRAC_PI_2).sin() - x.sin()).abs() < 1e-14, "2^{exponent}");
    }
}
