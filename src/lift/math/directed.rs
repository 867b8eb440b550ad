//! Arithmetic that rounds up, down or toward zero.
//!
//! A shader rounds to nearest throughout, so these results are built from integers. That also keeps them clear of what a
//! driver does to denormals.

use crate::ir::{Emit, Exact, Exactly, Rounding, Type, Value};
use crate::lift::lifter::Lifter;

impl Lifter<'_> {
    /// The result of an operation in the present mode, given the one rounded to nearest.
    fn redirect(
        &mut self,
        nearest: Value,
        floats: &[Value],
        exact: impl FnOnce(&mut Self, Rounding) -> Exact,
    ) -> Value {
        // A narrowing from f64 follows that format's field, as LLVM expects.
        let ty = if floats.first().is_some_and(|&x| self.ty(x) == Type::B64) { Type::B64 } else { self.ty(nearest) };
        let Some(direction) = self.rounding(ty) else { return nearest };
        let (directed, format) = (self.ne(direction, 0), self.format(nearest));
        let result = self.guarded(directed, |l| {
            let exact = exact(l, Rounding::Directed(direction));
            let rounded = l.round(exact, format, Rounding::Directed(direction));
            floats.iter().fold(rounded, |result, &x| nest!(l, select(is_finite(x), result, nearest)))
        });
        self.select(directed, result, nearest)
    }

    pub fn rounded_sum(&mut self, a: Value, b: Value) -> Value {
        let nearest = self.fadd(a, b);
        self.redirect(nearest, &[a, b], |l, rounding| l.exact_sum(a, b, rounding))
    }

    pub fn rounded_product(&mut self, a: Value, b: Value) -> Value {
        let nearest = self.fmul(a, b);
        self.redirect(nearest, &[a, b], |l, _| l.exact_product(a, b))
    }

    /// `(a * b + c) * 2^scale`.
    pub fn redirect_fma(&mut self, nearest: Value, operands: [Value; 3], scale: Option<Value>) -> Value {
        self.redirect(nearest, &operands, |l, rounding| {
            let sum = l.exact_fma(operands, rounding);
            scale.map_or(sum, |scale| l.scaled(sum, scale))
        })
    }

    pub fn redirect_ldexp(&mut self, nearest: Value, x: Value, scale: Value) -> Value {
        self.redirect(nearest, &[x], |l, _| nest!(l, scaled(unpack(x), limit(scale, -4096, 4096))))
    }

    /// A float in a narrower format.
    pub fn rounded_float(&mut self, x: Value, ty: Type) -> Value {
        let nearest = self.resize_float(x, ty);
        self.redirect(nearest, &[x], |l, _| l.unpack(x))
    }

    /// A `b32` as an f32, or a 16-bit integer as an f16.
    pub fn rounded_integer(&mut self, integer: Value, ty: Type, signed: bool) -> Value {
        let nearest = nest!(self, resize_float(float_from(integer, Type::B32, signed), ty));
        self.redirect(nearest, &[], |l, _| l.exact_integer(integer, signed))
    }

    pub fn rounded_quotient(&mut self, numerator: Value, denominator: Value) -> Value {
        let nearest = self.divide(numerator, denominator);
        let directed =
            self.redirect(nearest, &[numerator, denominator], |l, _| l.exact_quotient(numerator, denominator));
        if directed == nearest {
            return nearest;
        }
        nest!(self, select(eq(magnitude(denominator), 0), nearest, directed))
    }
}
