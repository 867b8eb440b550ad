//! Sampling a texture over pitched memory.
//!
//! Vulkan cannot lay an image over rows of a given pitch, and a copy would miss later writes. So the texels come from a
//! texel buffer, and the shader does the sampler's work.

use super::image::{HALF, ONE, Resource, Texel};
use super::lifter::Lifter;
use crate::ir::texture::{self, Edge};
use crate::ir::{Access, Emit, ImageOp, Op, Space, Type, Value, View};
use crate::isa::Operand;

const MINUS_ONE: u64 = (-1f32).to_bits() as u64;
const MINUS_HALF: u64 = (-0.5f32).to_bits() as u64;
/// Weights have eight bits, as in a sampler.
const STEPS: u64 = 256f32.to_bits() as u64;
const STEP: u64 = (1f32 / 256.).to_bits() as u64;

/// A texel's index along one axis, and whether it is a texel and not the border.
#[derive(Clone, Copy)]
struct Tap {
    index: Value,
    exists: Value,
}

impl Lifter<'_> {
    /// Filters at a place in texels, or gathers one channel. The result is right where `guard` holds.
    pub fn sample_rows(
        &mut self,
        guard: Value,
        resource: Resource,
        at: [Value; 2],
        extent: [Value; 3],
        sampler: &Operand,
        gathered: Option<usize>,
    ) -> Texel {
        let [modes, filter] = [0, texture::FILTER].map(|word| self.read_word(sampler, word));
        let [low, high] = texture::BORDER_ADDRESS.map(|word| self.read_word(sampler, word));
        let border = self.guarded(guard, |l| {
            [0, 4, 8, 12].map(|offset| {
                let address = nest!(l, offset(pair(low, high), offset));
                l.emit(Op::Load(Access::new(Space::Constant, 4)), Type::B32, &[address])
            })
        });
        let point = if gathered.is_some() { self.bool(false) } else { self.has(filter, texture::POINT.into()) };
        let blends = nest!(self, and(guard, not(point)));
        let edges = [0, 1].map(|axis| self.field(modes, 3 * axis, 3, false));
        let fetch = |l: &mut Self, x: Tap, y: Tap| {
            let index = nest!(l, add(mul(y.index, extent[2]), x.index));
            let texel = l.read_texel(ImageOp::Fetch, View::Buffer, resource, &[index]);
            let exists = l.and(x.exists, y.exists);
            [0, 1, 2, 3].map(|channel| l.select(exists, texel[channel], border[channel]))
        };
        let (at, first, [left, top], nearest) = self.guarded(guard, |l| {
            let at = at.map(|centre| nest!(l, select(point, centre, fadd(centre, MINUS_HALF))));
            let first = at.map(|at| l.unary(Op::Floor, at));
            let taps = [0, 1].map(|axis| l.tap(first[axis], extent[axis], edges[axis]));
            (at, first, taps, fetch(l, taps[0], taps[1]))
        });
        let blended = self.guarded(blends, |l| {
            let [right, bottom] = [0, 1].map(|axis| nest!(l, tap(fadd(first[axis], ONE), extent[axis], edges[axis])));
            let corners = [fetch(l, left, bottom), fetch(l, right, bottom), fetch(l, right, top), nearest];
            if let Some(channel) = gathered {
                return corners.map(|corner| corner[channel]);
            }
            let [across, down] =
                [0, 1].map(|axis| nest!(l, fmul(unary(Op::RoundEven, fmul(fsub(at[axis], first[axis]), STEPS)), STEP)));
            [0, 1, 2, 3].map(|channel| {
                let [bottom_left, bottom_right, top_right, top_left] = corners.map(|corner| corner[channel]);
                nest!(l, blend(blend(top_left, top_right, across), blend(bottom_left, bottom_right, across), down))
            })
        });
        [0, 1, 2, 3].map(|channel| self.select(blends, blended[channel], nearest[channel]))
    }

    fn blend(&mut self, from: Value, to: Value, weight: Value) -> Value {
        nest!(self, fma(to, weight, fmul(from, fsub(constant(Type::B32, ONE), weight))))
    }

    /// Applies an address mode to an index, which is a whole float.
    fn tap(&mut self, index: Value, size: Value, edge: Value) -> Tap {
        let [wraps, mirrors, borders] = [Edge::Wrap, Edge::Mirror, Edge::Border].map(|mode| self.eq(edge, mode as u64));
        let size = self.float_from(size, Type::B32, false);
        let period = nest!(self, select(mirrors, fadd(size, size), size));
        let turns = nest!(self, unary(Op::Floor, binary(Op::NativeDiv, fadd(index, HALF), period)));
        let wrapped = nest!(self, fma(fneg(turns), period, index));
        let folded = nest!(self, select(less(wrapped, size), wrapped, fsub(fadd(period, MINUS_ONE), wrapped)));
        let moved = nest!(self, select(or(wraps, mirrors), folded, index));
        // This also turns NaN into an index.
        let clamped = nest!(self, binary(Op::NativeMin, binary(Op::NativeMax, moved, 0), fadd(size, MINUS_ONE)));
        let exists = nest!(self, or(not(borders), equal(clamped, moved)));
        Tap { index: self.emit(Op::FloatToUnsigned, Type::B32, &[clamped]), exists }
    }
}
