//! Products of cooperative matrices, which are put together from words and taken apart again at once.

use spirv::{Capability, CooperativeMatrixOperands, Op as S};

use super::Error;
use super::module::Id;
use super::writer::Writer;
use crate::ir::matrix::{AXES, Factor, Layout, Tile, count, index_at, place_of};
use crate::ir::{Args, Inst, Op, Value};
use crate::util::matrix::{BRAIN_CAPABILITIES, Bit};

/// The latest product, whose other words are wanted next.
pub struct Product {
    key: (Option<Id>, Factor, Args),
    /// The elements that the invocation holds.
    sums: Vec<Id>,
}

/// The types of one of A, B and C.
#[derive(Clone, Copy)]
struct Types {
    element: Id,
    tile: Id,
    /// The elements that an invocation holds of a tile.
    length: usize,
}

impl Writer<'_> {
    pub fn product(&mut self, factor: Factor, word: u8, inst: &Inst, slot: usize) -> Result<Id, Error> {
        let key = (self.out.label, factor, inst.args.clone());
        let product = match self.product.take() {
            Some(product) if product.key == key => product,
            _ => {
                let tile = self.features.tiles.iter().flatten().find(|tile| tile.factor == factor);
                let tile = tile.ok_or(Error::NotLowered(Op::Product(factor, word)))?;
                Product { key, sums: self.multiply(tile, &inst.args) }
            }
        };
        Ok(self.product.insert(product).sums[usize::from(word) * self.slots + slot])
    }

    fn multiply(&mut self, tile: &Tile, mut args: &[Value]) -> Vec<Id> {
        self.out.extension("SPV_KHR_cooperative_matrix");
        self.out.require(Capability::CooperativeMatrixKHR);
        let types = [0, 1, 2].map(|matrix| self.matrix_types(tile, matrix));
        let [a, b, c] = [0, 1, 2].map(|matrix| {
            let layout = Layout::native(tile, matrix, self.features.subgroup_size, self.function.wave_size);
            let words;
            (words, args) = args.split_at(1 << layout.registers.len());
            self.tiles(words, 1 << layout.packed.len(), types[matrix])
        });
        let [of_a, of_b, of_c] = [0, 1, 2].map(|matrix| Layout::tile_bits(tile, matrix));
        let steps = 0..1 << of_a.iter().filter(|bit| matches!(bit, Bit::K(_))).count();
        let depths = steps.map(|step| step << count(&tile.places[0], Bit::K));
        let signs = CooperativeMatrixOperands::all() - CooperativeMatrixOperands::SATURATING_ACCUMULATION_KHR;
        let signs = (tile.factor == Factor::I8).then_some(signs.bits());
        let (word, mut sums) = (self.out.uint(32), Vec::new());
        for (number, mut sum) in c.into_iter().enumerate() {
            let [m, n] = [Bit::M, Bit::N].map(|axis| index_at(&of_c, number, axis));
            for k in depths.clone() {
                let operands = [a[place_of(&of_a, [m, n, k])], b[place_of(&of_b, [m, n, k])], sum];
                sum =
                    self.out.op(S::CooperativeMatrixMulAddKHR, types[2].tile, &[&operands, signs.as_slice()].concat());
            }
            for index in 0..types[2].length as u32 {
                let element = self.out.op(S::CompositeExtract, types[2].element, &[sum, index]);
                sums.push(if types[2].element == word { element } else { self.out.op(S::Bitcast, word, &[element]) });
            }
        }
        sums
    }

    fn matrix_types(&mut self, tile: &Tile, matrix: usize) -> Types {
        let (width, places) = (tile.factor.width(matrix), &tile.places[matrix]);
        let element = match tile.factor {
            Factor::BF16 if width == 16 => {
                self.out.extension("SPV_KHR_bfloat16");
                BRAIN_CAPABILITIES.into_iter().for_each(|number| self.out.require_numbered(number));
                self.out.ty(S::TypeFloat, &[16, 0])
            }
            Factor::F16 | Factor::BF16 => self.out.float(width),
            Factor::U8 => self.out.uint(width),
            Factor::I8 => {
                self.out.require(Capability::Int8);
                self.out.ty(S::TypeInt, &[width, 1])
            }
        };
        let [rows, columns] = AXES[matrix].map(|axis| 1 << count(places, axis));
        let [scope, rows, columns, role] =
            [spirv::Scope::Subgroup as u32, rows, columns, matrix as u32].map(|number| self.out.u32(number));
        let tile = self.out.ty(S::TypeCooperativeMatrixKHR, &[element, scope, rows, columns, role]);
        Types { element, tile, length: (1 << places.len()) / self.features.subgroup_size as usize }
    }

    fn tiles(&mut self, words: &[Value], in_word: u32, types: Types) -> Vec<Id> {
        let (word, mut elements) = (self.out.uint(32), Vec::new());
        for &value in words {
            for slot in 0..self.slots {
                let bits = self.bits(value, slot);
                if in_word > 1 {
                    let vector = self.out.ty(S::TypeVector, &[types.element, in_word]);
                    let vector = self.out.op(S::Bitcast, vector, &[bits]);
                    elements
                        .extend((0..in_word).map(|at| self.out.op(S::CompositeExtract, types.element, &[vector, at])));
                } else if types.element == word {
                    elements.push(bits);
                } else {
                    elements.push(self.out.op(S::Bitcast, types.element, &[bits]));
                }
            }
        }
        let empty = self.out.constant(S::Undef, types.tile, &[]);
        let fill = |elements: &[Id]| {
            let insert = |tile, (at, &element)| self.out.op(S::CompositeInsert, types.tile, &[element, tile, at]);
            (0..).zip(elements).fold(empty, insert)
        };
        elements.chunks(types.length).map(fill).collect()
    }
}
