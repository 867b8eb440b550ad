//! Sampling a cube map, whose faces are the layers of an image.
//!
//! AMD's device library picks the face and the place on it. It divides by the major axis with its sign, which turns the
//! negative faces by half a turn, and gives places from 0 to 1, where AMD's hardware takes them from 1 to 2.

use super::image::ONE;
use super::lifter::Lifter;
use crate::ir::{Emit, Op, Type, Value, texture};

const FACES: u64 = texture::FACES as u64;
/// The third coordinate is the face plus eight for each cube before it.
const FACE_BITS: u64 = 3;
/// Past any place that the library's rounding can give.
const BEYOND_FACE: u64 = 1.001f32.to_bits() as u64;
/// Past this, a float cannot hold the face.
const EXACT: u64 = 16_777_216f32.to_bits() as u64;

impl Lifter<'_> {
    /// The normalized place and the layer in an image with this many layers, and whether the library made the coordinates.
    pub fn on_face(&mut self, [s, t, third]: [Value; 3], layers: Value) -> ([Value; 3], Value) {
        let third =
            nest!(self, binary(Op::NativeMin, binary(Op::NativeMax, third, fneg(constant(Type::B32, EXACT))), EXACT));
        let number = self.emit(Op::FloatToSigned, Type::B32, &[third]);
        let face = self.and(number, (1 << FACE_BITS) - 1);
        let first = nest!(self, min(mul(shr(max(number, 0, true), FACE_BITS), FACES), sub(layers, FACES), false));
        let layer = nest!(self, float_from(add(first, face), Type::B32, false));
        let (is_turned, one) = (self.has(face, 1), self.constant(Type::B32, ONE));
        let [x, y] = [s, t].map(|at| nest!(self, select(is_turned, fsub(one, at), at)));
        let is_foreign = nest!(self, less(constant(Type::B32, BEYOND_FACE), binary(Op::NativeMax, s, t)));
        ([x, y, layer], self.not(is_foreign))
    }
}
