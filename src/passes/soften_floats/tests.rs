//! Each operation, softened and run on a driver that flushes denormals, against the host's arithmetic.

use super::soften_floats;
use crate::ir::model::{Model, bits, endless_samples, number};
use crate::ir::{Block, Builder, Emit, Exactly, Features, FloatCond, Format, Function, Op, Type, Value, verify};
use crate::passes::{simplify, widen_halves};

const TYPES: [Type; 3] = [Type::B16, Type::B32, Type::B64];

/// Between them they take every way, with and without 16-bit integers.
fn drivers() -> [Features; 2] {
    let flushing = Features { emulate_denormals: [true; 3], ..Features::generic(32) };
    [Features { float16: false, float64: false, int16: false, ..flushing.clone() }, flushing]
}

/// The host's arithmetic, and the same function softened.
fn models(features: &Features, from: Type, build: impl Fn(&mut Builder, [Value; 3]) -> Vec<Value>) -> [Model; 2] {
    let mut function = Function::new(32);
    let b = &mut Builder::new(&mut function, Block::ENTRY);
    let inputs = [0, 2, 4].map(|word| nest!(b, resized(pair(word(word), word(word + 1)), from)));
    let results = build(b, inputs);
    let [mut host, mut soft] = [false, true].map(|flushes| Model::new(function.clone(), &results, flushes));
    // With the rounding, that is the 2 to 2.5 ULP that Vulkan allows.
    (host.error, soft.error) = (0.0, 2.0);
    soften_floats(&mut soft.function, features);
    widen_halves(&mut soft.function, features);
    verify(&soft.function).unwrap();
    simplify(&mut soft.function);
    let mut types = soft.function.used().map(|value| soft.function[value].ty);
    assert!(features.int16 || types.all(|ty| ty != Type::B16));
    drop(types);
    [host, soft]
}

/// Every triple of special values, then samples, of which some cancel or land among the denormals.
fn operands(ty: Type, arity: usize, samples: usize) -> impl Iterator<Item = [u64; 3]> {
    let format = Format::of(ty);
    let (normal, one, infinity) = (format.smallest_normal(), format.power_of_two(0), format.infinity());
    let sizes = [0, 1, normal - 1, normal, format.power_of_two(-1), one, infinity - 1, infinity, infinity + 1];
    let edge = move |index: usize| sizes[index % 9] | ((index / 9 % 2) as u64 * format.sign());
    let edges = (0..18usize.pow(arity as u32)).map(move |index| [index, index / 18, index / 324].map(edge));
    let mut source = endless_samples(ty, arity as u64);
    let random = (0..samples).map(move |turn| {
        let [a, b, c] = [(); 3].map(|()| source.next().unwrap());
        let near = |value: f64| bits(ty, value) ^ (c >> 3 & 3);
        let (x, y) = (number(ty, a), number(ty, b));
        match turn % 6 {
            0 => [a, b, near(-x * y)],
            1 => [a, near(-x), c],
            2 => [a, near(number(ty, b & (2 * normal - 1)) / x), c & (format.sign() | (normal - 1))],
            3 => [near(x * x), a, c],
            _ => [a, b, c],
        }
    });
    edges.chain(random)
}

fn check(op: Op, from: Type, to: Type, arity: usize, samples: usize) {
    let gives_float = !matches!(op, Op::FCompare(_) | Op::FloatToSigned | Op::FloatToUnsigned);
    for features in drivers() {
        let [host, mut soft] = models(&features, from, |b, inputs| vec![b.emit(op, to, &inputs[..arity])]);
        if to == Type::B16 {
            // An f16 division is only as exact as the driver's own in f32.
            soft.error = 0.0;
        }
        for inputs in operands(from, arity, samples) {
            let (wanted, got) = (host.run(inputs), soft.run(inputs));
            let [x, y] = [wanted, got].map(|bits| number(to, bits));
            let either_zero = matches!(op, Op::NativeMin | Op::NativeMax) && x == y;
            let excused = if gives_float { x.is_nan() && y.is_nan() || either_zero } else { wanted == 0xdead_beef };
            assert!(got == wanted || excused, "{op} {from} to {to} of {inputs:x?} gave {got:x}, not {wanted:x}");
        }
    }
}

fn check_arithmetic(samples: usize) {
    for ty in TYPES {
        for (op, arity) in [(Op::FAdd, 2), (Op::FMul, 2), (Op::NativeDiv, 2), (Op::Fma, 3)] {
            check(op, ty, ty, arity, samples);
        }
    }
    for op in [Op::NativeSqrt, Op::NativeRsq] {
        check(op, Type::B64, Type::B64, 1, samples);
    }
}

#[test]
fn arithmetic_is_correctly_rounded() {
    check_arithmetic(1500);
}

#[test]
#[ignore = "takes over a minute"]
fn arithmetic_is_correctly_rounded_for_many_more_operands() {
    check_arithmetic(30_000);
}

#[test]
fn comparisons_and_whole_numbers_are_exact() {
    let conds = [FloatCond::Eq, FloatCond::Ne, FloatCond::Lt, FloatCond::Le, FloatCond::Unordered];
    for ty in TYPES {
        conds.into_iter().for_each(|cond| check(Op::FCompare(cond), ty, Type::Bool, 2, 200));
        [Op::NativeMin, Op::NativeMax].into_iter().for_each(|op| check(op, ty, ty, 2, 200));
        [Op::Floor, Op::Ceil, Op::Truncate, Op::RoundEven].into_iter().for_each(|op| check(op, ty, ty, 1, 1000));
    }
}

#[test]
fn conversions_are_correctly_rounded() {
    for ty in TYPES {
        TYPES.into_iter().filter(|&to| to != ty).for_each(|to| check(Op::FloatToFloat, ty, to, 1, 2000));
        [Op::FloatToSigned, Op::FloatToUnsigned].into_iter().for_each(|op| check(op, ty, Type::B32, 1, 500));
        [Op::SignedToFloat, Op::UnsignedToFloat].into_iter().for_each(|op| check(op, Type::B32, ty, 1, 500));
    }
}

#[test]
fn a_long_block_shares_one_fma() {
    let chain = |b: &mut Builder, [x, y, z]: [Value; 3]| {
        let mut values = vec![x, y, z];
        for turn in 0..30 {
            // Operands of all ages, with other operations between.
            let [p, q, r] = [1, 2 + turn % 2, values.len() - turn / 2].map(|back| values[values.len() - back]);
            let (is_less, negated) = (b.fcompare(FloatCond::Lt, p, q), b.fneg(r));
            let r = b.select(is_less, r, negated);
            let (op, arity) = [(Op::FAdd, 2), (Op::FMul, 2), (Op::Fma, 3)][turn % 3];
            values.push(b.op(op, &[p, r, q][..arity]));
        }
        values.into_iter().step_by(4).collect()
    };
    let [host, soft] = models(&drivers()[0], Type::B64, chain);
    let products = soft.function.placed().filter(|&value| soft.function[value].op == Op::Mul).count();
    assert_eq!(products, 4);
    let real = |results: Vec<u64>| results.into_iter().map(|bits| (!f64::from_bits(bits).is_nan()).then_some(bits));
    for inputs in operands(Type::B64, 0, 100) {
        assert!(real(host.results(&inputs)).eq(real(soft.results(&inputs))), "{inputs:x?}");
    }
}

#[test]
fn a_split_fma_flushes_as_the_kernel_asks() {
    for float64 in [false, true] {
        let features = Features { fused: [false; 3], float64, ..Features::generic(32) };
        let [host, soft] = models(&features, Type::B32, |b, [x, y, z]| {
            b.function.flushes_f32 = true;
            vec![b.fma(x, y, z)]
        });
        assert!(soft.function.placed().all(|value| soft.function[value].op != Op::Fma));
        for inputs in operands(Type::B32, 2, 1000) {
            let wanted = soft.flushed(Type::B32, host.run(inputs.map(|x| soft.flushed(Type::B32, x))));
            let got = soft.run(inputs);
            assert!(got == wanted || [got, wanted].iter().all(|&x| number(Type::B32, x).is_nan()), "{inputs:x?}");
        }
    }
}

#[test]
fn halves_in_words_wrap_and_keep_their_signs() {
    use crate::ir::Cond;
    let [host, soft] = models(&drivers()[0], Type::B16, |b, [x, y, _]| {
        let count = b.b32(3);
        let mut results = vec![b.sext(x, Type::B32), b.sext(x, Type::B64), b.compare(Cond::LtS, x, y)];
        let mut halves =
            [Op::Add, Op::Sub, Op::Mul, Op::MinS, Op::MaxS, Op::MaxU].map(|op| b.binary(op, x, y)).to_vec();
        halves.extend([Op::Not, Op::FNeg, Op::FAbs].map(|op| b.unary(op, x)));
        halves.extend([Op::Shl, Op::Shr, Op::Sar].map(|op| b.op(op, &[x, count])));
        // A shift would bring down whatever an operation left above its half.
        results.extend(halves.into_iter().map(|half| b.shr(half, 1)));
        results
    });
    for inputs in operands(Type::B16, 2, 200) {
        assert_eq!(host.results(&inputs), soft.results(&inputs), "{inputs:x?}");
    }
}
