//! Comparisons and class tests.

use super::lifter::{EXEC, Lifter, register};
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Cond, Emit, FloatCond, Type, Value};
use crate::isa::{self, Condition, Instruction, Op::*};

impl Lifter<'_> {
    pub fn comparison(&mut self, inst: &Instruction) -> Lifted {
        let [a, b, _] = self.sources_in_mode(inst);
        let (truth, writes_exec) = match inst.op {
            s_cmp { condition, ty } => {
                nest!(self, set_scc(test(condition, ty, a, b)));
                return Ok(());
            }
            v_cmp { condition, ty, writes_exec } => (self.test(condition, ty, a, b), writes_exec),
            v_cmp_class { writes_exec, .. } => (nest!(self, in_class(source(inst, 0), widened(b))), writes_exec),
            _ => return Err(UNSUPPORTED),
        };
        self.write_mask(register(inst.sdst.location), truth);
        self.write_mask(writes_exec.then_some(EXEC), truth);
        Ok(())
    }

    fn test(&mut self, condition: Condition, ty: isa::Type, a: Value, b: Value) -> Value {
        use Condition::*;
        let by_sign = |signed, unsigned| if ty.is_signed() { signed } else { unsigned };
        let (integer, float) = match condition {
            Never | Always => return self.bool(condition == Always),
            Unordered => return self.fcompare(FloatCond::Unordered, a, b),
            Eq => (Cond::Eq, FloatCond::Eq),
            Ne => (Cond::Ne, FloatCond::Ne),
            Lt => (by_sign(Cond::LtS, Cond::LtU), FloatCond::Lt),
            Le => (by_sign(Cond::LeS, Cond::LeU), FloatCond::Le),
            Gt => return self.test(Lt, ty, b, a),
            Ge => return self.test(Le, ty, b, a),
            Ordered => return nest!(self, not(test(Unordered, ty, a, b))),
            NotEq => return nest!(self, not(test(Eq, ty, a, b))),
            NotNe => return nest!(self, not(test(Ne, ty, a, b))),
            NotLt => return nest!(self, not(test(Lt, ty, a, b))),
            NotLe => return nest!(self, not(test(Le, ty, a, b))),
            NotGt => return nest!(self, not(test(Gt, ty, a, b))),
            NotGe => return nest!(self, not(test(Ge, ty, a, b))),
        };
        if ty.is_float() { self.fcompare(float, a, b) } else { self.compare(integer, a, b) }
    }

    /// The bits of `classes` are the signalling and the quiet NaNs, then the eight classes from -infinity up.
    fn in_class(&mut self, x: Value, classes: Value) -> Value {
        let format = self.format(x);
        // Where the magnitudes of zeros, denormals, normals, infinities and the two kinds of NaN start, and all end.
        let infinity = format.infinity();
        let starts = [0, 1, format.smallest_normal(), infinity, infinity + 1, format.quiet_nan(), format.sign()];
        let bits = self.widened(x);
        let magnitude = self.and(bits, format.sign() - 1);
        let Some(classes) = self.function.as_const(classes) else {
            let rank = starts[1..4]
                .iter()
                .fold(self.b32(0), |rank, &start| nest!(self, add(rank, zext(above(magnitude, start - 1), Type::B32))));
            let number = nest!(self, select(has(bits, format.sign()), sub(b32(5), rank), add(rank, 6)));
            let nan = nest!(self, zext(above(magnitude, starts[5] - 1), Type::B32));
            return nest!(self, has(shr(classes, select(above(magnitude, infinity), nan, number)), 1));
        };
        let [positive, negative] =
            [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]].map(|order| order.map(|at| classes >> at & 1));
        let (value, signs) = match positive == negative {
            true => (magnitude, &[(0, positive)][..]),
            false => (bits, &[(0, positive), (format.sign(), negative)][..]),
        };
        let mut ranges: Vec<(u64, u64)> = Vec::new();
        for &(sign, wanted) in signs {
            for class in (0..6).filter(|&class| wanted[class] != 0) {
                let (first, last) = (sign + starts[class], sign + (starts[class + 1] - 1));
                match ranges.last_mut() {
                    Some((_, end)) if *end + 1 == first => *end = last,
                    _ => ranges.push((first, last)),
                }
            }
        }
        ranges.into_iter().fold(self.bool(false), |found, (first, last)| {
            nest!(self, or(found, compare(Cond::LeU, sub(value, first), last - first)))
        })
    }
}
