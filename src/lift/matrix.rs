//! `v_wmma_*`: `D = A * B + C` on 16 by 16 matrices. EXEC plays no part.
//!
//! [`Lifter::matrix_layouts`] alone knows where a generation keeps the elements. The product is the device's own if it
//! has [one that fits](super::matrix_native), and is otherwise made of shuffles and FMAs.

use super::lifter::{Lifter, register};
use super::{Lifted, UNSUPPORTED};
use crate::ir::matrix::{Axis, Bit, Layout, count, index_at, lane_from, place_of};
use crate::ir::{Emit, Value};
use crate::isa::{Element, Instruction, Op::*, Operand, Select, Type};

/// The elements of a factor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Half,
    Brain,
    Float8(Element),
    Integer { width: u32, signed: bool },
}

impl Format {
    pub fn width(self) -> u32 {
        match self {
            Format::Half | Format::Brain => 16,
            Format::Float8(_) => 8,
            Format::Integer { width, .. } => width,
        }
    }
}

/// A matrix in registers.
#[derive(Clone)]
pub struct Matrix {
    pub layout: Layout,
    pub words: Vec<Value>,
}

impl Lifter<'_> {
    pub fn matrix(&mut self, inst: &Instruction) -> Lifted {
        let first = register(inst.dst.location).ok_or(UNSUPPORTED)?;
        let integers = |width| [0, 1].map(|index| Format::Integer { width, signed: inst.src[index].sext });
        let (formats, sum) = match inst.op {
            v_wmma(tile) => match tile.factors[0] {
                Element::Half => ([Format::Half; 2], tile.sums),
                Element::Brain => ([Format::Brain; 2], tile.sums),
                Element::Byte | Element::Nibble => (integers(tile.factors[0].bits().into()), tile.sums),
                _ => (tile.factors.map(Format::Float8), tile.sums),
            },
            v_wmma_f32_16x16x16_f16 => ([Format::Half; 2], Type::F32),
            v_wmma_f32_16x16x16_bf16 => ([Format::Brain; 2], Type::F32),
            v_wmma_f16_16x16x16_f16 => ([Format::Half; 2], Type::F16),
            v_wmma_bf16_16x16x16_bf16 => ([Format::Brain; 2], Type::BF16),
            v_wmma_i32_16x16x16_iu8 => (integers(8), Type::I32),
            _ => (integers(4), Type::I32),
        };
        let (depth, sparse) = if let v_wmma(tile) = inst.op { (tile.depth, tile.sparse) } else { (16, false) };
        let [left, right, layout] = self.matrix_layouts(formats[0].width(), depth.into(), sparse);
        let factors = [(0, left), (1, right)].map(|(index, layout)| {
            let words = self.factor_words(&inst.src[index], formats[index]);
            self.repeated(Matrix { layout, words })
        });
        // Sums are made in 32 bits, one to a word. Clamping must see the product apart from the addend.
        let clamps = sum == Type::I32 && inst.clamp;
        let addend = if sparse { &inst.dst } else { &inst.src[2] };
        // gfx12 has two 16-bit sums in a register.
        let in_pairs = self.generation.is_gfx12() && sum.is_16_bit();
        let addends = (0..1 << layout.registers.len()).map(|index| match in_pairs && addend.constant().is_none() {
            true => nest!(self, shr(read_whole(addend, index / 2), 16 * (index as u64 % 2))),
            false => self.read_whole(addend, index),
        });
        let addends: Vec<_> = addends.collect();
        let start = addends.iter().map(|&word| match sum {
            _ if clamps => self.b32(0),
            Type::I32 => word,
            _ => nest!(self, single_from(modified(word, &Operand { ty: sum, ..*addend }), sum)),
        });
        let start = Matrix { layout, words: start.collect() };
        let sums = if sparse {
            self.sparse_product(&factors, formats, &inst.src[2], &start)
        } else {
            self.native_product(&factors, formats, &start)?
                .unwrap_or_else(|| self.shuffled_product(&factors, formats, &start))
        };
        let results = sums.into_iter().zip(addends).map(|(value, addend)| {
            if clamps { self.accumulate(value, addend, true, true) } else { self.rounded_to(value, sum) }
        });
        let mut results: Vec<_> = results.collect();
        if in_pairs {
            results = results.chunks(2).map(|pair| self.pack(pair[0], pair[1])).collect();
        }
        for (index, mut result) in results.into_iter().enumerate() {
            if let (offset, 16) = inst.dst.select.bits() {
                result = nest!(self, insert(whole(first + index), widened(result), offset, 16));
            }
            self.set_whole(first + index, result);
        }
        Ok(())
    }

    /// The layouts of A and B with elements of this width, and that of C and D with one element to a word.
    ///
    /// In each group of 16 lanes, lane `i` holds row `i` of A and column `i` of B. Register `r` of C and D holds, in
    /// group `g`, row `r * groups + g`.
    ///
    /// On gfx12 the groups share out the row and the column, a word at least to each, and hold successive rows of C and D
    /// from row 0, 8, 4 and 12 on. K is numbered as is convenient, since A and B agree. A sparse A has half the depth.
    fn matrix_layouts(&self, width: u32, depth: u32, sparse: bool) -> [Layout; 3] {
        let bits = |axis: Axis, range: std::ops::Range<u32>| range.map(|at| axis(at as u8)).collect::<Vec<_>>();
        let (groups, packed) = (self.function.wave_size.ilog2() - 4, (32 / width).ilog2());
        if self.generation.is_gfx12() {
            let factor = |axis: Axis, all: u32| {
                let shared = groups.min(all - packed);
                let lanes = [bits(axis, 0..4), bits(Bit::K, all - shared..all), bits(|_| Bit::Repeat, shared..groups)];
                Layout {
                    packed: bits(Bit::K, 0..packed),
                    lanes: lanes.concat(),
                    registers: bits(Bit::K, packed..all - shared),
                }
            };
            let lanes = [bits(Bit::N, 0..4), [Bit::M(3), Bit::M(2)][..groups as usize].to_vec()].concat();
            let sums = Layout { packed: Vec::new(), lanes, registers: bits(Bit::M, 0..4 - groups) };
            return [factor(Bit::M, depth.ilog2() - u32::from(sparse)), factor(Bit::N, depth.ilog2()), sums];
        }
        let factor = |axis: Axis| Layout {
            packed: bits(Bit::K, 0..packed),
            lanes: [bits(axis, 0..4), bits(|_| Bit::Repeat, 0..groups)].concat(),
            registers: bits(Bit::K, packed..4),
        };
        let lanes = [bits(Bit::N, 0..4), bits(Bit::M, 0..groups)].concat();
        [factor(Bit::M), factor(Bit::N), Layout { packed: Vec::new(), lanes, registers: bits(Bit::M, groups..4) }]
    }

    /// Where a factor is too small for a wave64, gfx12 ignores the upper half. This fills it with the lower one.
    fn repeated(&mut self, mut factor: Matrix) -> Matrix {
        if self.generation.is_gfx12() && factor.layout.lanes.contains(&Bit::Repeat) {
            factor.words.iter_mut().for_each(|word| *word = nest!(self, shuffle(*word, and(lane(), 31))));
        }
        factor
    }

    fn factor_words(&mut self, operand: &Operand, format: Format) -> Vec<Value> {
        let signs = u64::from(operand.neg) << 15 | u64::from(operand.neg_hi) << 31;
        let signs = if matches!(format, Format::Half | Format::Brain) { signs } else { 0 };
        self.whole_words(operand).into_iter().map(|word| self.xor(word, signs)).collect()
    }

    /// Adds the terms one by one, in the order of K. The factors must be packed along its lowest bits.
    fn shuffled_product(&mut self, factors: &[Matrix; 2], formats: [Format; 2], start: &Matrix) -> Vec<Value> {
        let (depth, width) = (1 << count(&factors[0].layout.all(), Bit::K), formats[0].width());
        let mut sums = start.words.clone();
        for (register, sum) in sums.iter_mut().enumerate() {
            let [m, n] = [Bit::M, Bit::N].map(|axis| index_at(&start.layout.registers, register, axis));
            for k in (0..depth).step_by(32 / width as usize) {
                let words = factors.each_ref().map(|factor| self.factor_word(factor, &start.layout, [m, n, k]));
                for at in (0..32).step_by(width as usize) {
                    let [a, b] = [0, 1].map(|index| self.factor_element(words[index], at, formats[index]));
                    *sum = self.add_term(*sum, [a, b], formats[0]);
                }
            }
        }
        sums
    }

    pub fn add_term(&mut self, sum: Value, [a, b]: [Value; 2], format: Format) -> Value {
        match format {
            Format::Integer { .. } => nest!(self, add(sum, mul(a, b))),
            _ => self.fma(a, b, sum),
        }
    }

    /// The word of a factor at these indices, to which each lane adds the bits that its number has in `sums`.
    pub fn factor_word(&mut self, factor: &Matrix, sums: &Layout, indices: [usize; 3]) -> Value {
        let Layout { lanes, registers, .. } = &factor.layout;
        let own = |(to, &bit): (usize, &Bit)| match bit {
            Bit::Repeat => Some((to, to)),
            _ => Some((sums.lanes.iter().position(|&other| other == bit)?, to)),
        };
        let moves: Vec<_> = lanes.iter().enumerate().filter_map(own).collect();
        let word = factor.words[place_of(registers, indices)];
        if moves.len() == lanes.len() && moves.iter().all(|(from, to)| from == to) {
            return word;
        }
        let holder = lane_from(self, moves, place_of(lanes, indices));
        self.shuffle(word, holder)
    }

    /// An element as an f32 or a 32-bit integer.
    pub fn factor_element(&mut self, word: Value, at: u32, format: Format) -> Value {
        match format {
            Format::Half => {
                nest!(self, single(half_of(word, if at == 0 { Select::Word0 } else { Select::Word1 }, false)))
            }
            Format::Brain => nest!(self, shl(element_of(word, at, 16, false), 16)),
            Format::Float8(element) => self.single_from_float8(word, at, element),
            Format::Integer { width, signed } => self.element_of(word, at, width, signed),
        }
    }
}
