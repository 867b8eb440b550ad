//! The expansions, run on a model of a driver and compared with the host's arithmetic.

use crate::code_object::Kernel;
use crate::ir::model::{Model, bits, number, samples};
use crate::ir::{Emit, Features, Format, Type, Value};
use crate::isa::{self, Generation, Op::*};
use crate::lift::lifter::Lifter;

fn model(flushes: bool, types: [Type; 2], build: impl FnOnce(&mut Lifter, Value, Value) -> Value) -> Model {
    let kernel = Kernel { wave_size: 32, ..Kernel::default() };
    let features = Features { denorm_preserve: [!flushes; 3], ..Features::generic(32) };
    let mut lifter = Lifter::new(&kernel, Generation::Gfx10_3, &features);
    let [a, b] = types.map(|ty| lifter.function.add_var(ty)).map(|var| lifter.get(var));
    let result = build(&mut lifter, a, b);
    Model::new(lifter.function, &[result], flushes)
}

fn model_of(op: isa::Op, flushes: bool, types: [Type; 2]) -> Model {
    model(flushes, types, |l, a, b| l.float(op, [a, b, b]).or_else(|| l.convert(op, [a, b, b])).unwrap())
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
        let model = model(flushes, [ty; 2], |l, a, b| l.divide(a, b));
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
        let model = model_of(v_ldexp_f32, flushes, [ty, Type::B32]);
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
        let [mantissa, exponent] = [v_frexp_mant_f32, v_frexp_exp_i32_f32].map(|op| model_of(op, flushes, [ty; 2]));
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
        let [signed, unsigned] = [v_cvt_i32_f32, v_cvt_u32_f32].map(|op| model_of(op, flushes, [ty; 2]));
        for a in samples(ty, 5) {
            assert_eq!(signed.run([a, 0]) as i32, number(ty, a) as i32);
            assert_eq!(unsigned.run([a, 0]) as u32, number(ty, a) as u32);
        }
    });
}

fn assert_within(op: isa::Op, ulps: f64, exact: impl Fn(f64) -> f64) {
    let flush = |x: f64| if x.abs() < f32::MIN_POSITIVE.into() { 0f64.copysign(x) } else { x };
    for flushes in [false, true] {
        let model = model_of(op, flushes, [Type::B32; 2]);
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
        let model = model_of(op, false, [Type::B32; 2]);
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
    let model = model_of(v_trig_preop_f64, true, [Type::B64, Type::B32]);
    for exponent in 30..1024 {
        let x = 2f64.powi(exponent);
        let scaled = if exponent >= 945 { x * 2f64.powi(-128) } else { x };
        let quarters: f64 =
            (0..3).map(|segment| f64::from_bits(model.run([x.to_bits(), segment])) * scaled % 4.0).sum();
        assert!(((quarters * std::f64::consts::FRAC_PI_2).sin() - x.sin()).abs() < 1e-14, "2^{exponent}");
    }
}
