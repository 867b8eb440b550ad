//! Packed arithmetic and dot products.

use super::Lifted;
use super::lifter::Lifter;
use crate::ir::{Emit, Value};
use crate::isa::{self, Instruction, Op::*, Operand, Select, Type};

/// The operation that a packed one applies to each half.
fn on_each_half(op: isa::Op) -> Option<isa::Op> {
    Some(match op {
        v_pk_add_f16 => v_add_f16,
        v_pk_mul_f16 => v_mul_f16,
        v_pk_fma_f16 => v_fma_f16,
        v_pk_min_f16 => v_min_f16,
        v_pk_max_f16 => v_max_f16,
        v_pk_minimum_f16 => v_minimum,
        v_pk_maximum_f16 => v_maximum,
        v_pk_add_f32 => v_add_f32,
        v_pk_mul_f32 => v_mul_f32,
        v_pk_fma_f32 => v_fma_f32,
        v_pk_add_i16 => v_add_nc_i16,
        v_pk_add_u16 => v_add_nc_u16,
        v_pk_sub_i16 => v_sub_nc_i16,
        v_pk_sub_u16 => v_sub_nc_u16,
        v_pk_mul_lo_u16 => v_mul_lo_u16,
        v_pk_mad_i16 => v_mad_i16,
        v_pk_mad_u16 => v_mad_u16,
        v_pk_min_i16 => v_min_i16,
        v_pk_min_u16 => v_min_u16,
        v_pk_max_i16 => v_max_i16,
        v_pk_max_u16 => v_max_u16,
        v_pk_lshlrev_b16 => v_lshlrev_b16,
        v_pk_lshrrev_b16 => v_lshrrev_b16,
        v_pk_ashrrev_i16 => v_ashrrev_i16,
        _ => return None,
    })
}

impl Lifter<'_> {
    /// AMD does not say what the second element of an inline constant is, and compilers read it only from zero.
    pub fn check_packed_constants(&self, inst: &Instruction) -> Lifted {
        let reads_second = |source: &Operand| {
            source.select == Select::Word1 || source.select_hi == Select::Word1 && inst.op != v_pk_mov_b32
        };
        let mut constants = inst.src.iter().filter(|source| source.ty == Type::PkF32 && source.constant() > Some(0));
        if constants.any(reads_second) { Err("the second element of this constant is not defined") } else { Ok(()) }
    }

    pub fn packed(&mut self, inst: &Instruction) -> Option<Value> {
        if inst.op == v_pk_mov_b32 {
            return Some(nest!(self, pair(element(inst, 0, false), element(inst, 1, false))));
        }
        let Some(op) = on_each_half(inst.op) else { return self.dot(inst) };
        let [low, high] = [false, true].map(|high| {
            let sources =
                [0, 1, 2].map(|index| nest!(self, source_in_mode(element(inst, index, high), &inst.src[index])));
            match self.float(op, sources) {
                Some(result) => Some(self.result_in_mode(inst, result, &sources)),
                None => self.integer(inst, op, sources),
            }
        });
        Some(if inst.dst.ty == Type::PkF32 { self.pair(low?, high?) } else { self.pack(low?, high?) })
    }

    /// One of the two elements of a packed source.
    fn element(&mut self, inst: &Instruction, index: usize, high: bool) -> Value {
        let packed = inst.src[index];
        let ty = match packed.ty {
            Type::PkF16 => Type::F16,
            Type::PkBF16 => Type::BF16,
            Type::PkI16 => Type::I16,
            _ => Type::U16,
        };
        let (select, neg) = if high { (packed.select_hi, packed.neg_hi) } else { (packed.select, packed.neg) };
        if packed.ty == Type::PkF32 {
            let word = self.read_word(&packed, usize::from(select == Select::Word1));
            return if neg { self.fneg(word) } else { word };
        }
        nest!(self, modified(raw_source(inst, index), &Operand { ty, select, neg, ..packed }))
    }

    /// A source of this float type as an f32.
    pub fn single_from(&mut self, value: Value, ty: Type) -> Value {
        if matches!(ty, Type::BF16 | Type::PkBF16) { self.shl(value, 16) } else { self.single(value) }
    }

    fn dot(&mut self, inst: &Instruction) -> Option<Value> {
        let (width, signs) = match inst.op {
            v_dot2_f32_f16 | v_dot2_f32_bf16 | v_dot2_f16_f16 | v_dot2_bf16_bf16 => return Some(self.float_dot(inst)),
            v_dot2_i32_i16 | v_dot2_u32_u16 => return Some(self.short_dot(inst)),
            v_dot4_i32_i8 => (8, [true; 2]),
            v_dot8_i32_i4 => (4, [true; 2]),
            v_dot4_u32_u8 | v_dot4_i32_iu8 => (8, [inst.src[0].sext, inst.src[1].sext]),
            v_dot8_u32_u4 | v_dot8_i32_iu4 => (4, [inst.src[0].sext, inst.src[1].sext]),
            _ => return None,
        };
        let [a, b, c] = [0, 1, 2].map(|index| self.raw_source(inst, index));
        Some(nest!(self, accumulate(integer_dot([a, b], width, signs), c, inst.dst.ty.is_signed(), inst.clamp)))
    }

    /// The dot product of two words with elements of at most 8 bits, which cannot overflow.
    fn integer_dot(&mut self, [a, b]: [Value; 2], width: u32, signs: [bool; 2]) -> Value {
        let zero = self.b32(0);
        (0..32).step_by(width as usize).fold(zero, |sum, at| {
            nest!(self, add(sum, mul(element_of(a, at, width, signs[0]), element_of(b, at, width, signs[1]))))
        })
    }

    fn short_dot(&mut self, inst: &Instruction) -> Value {
        let signed = inst.dst.ty.is_signed();
        let [low, high] = [false, true].map(|high| nest!(self, mul(element(inst, 0, high), element(inst, 1, high))));
        let c = self.raw_source(inst, 2);
        if !inst.clamp {
            return nest!(self, add(add(low, high), c));
        }
        nest!(self, saturate_word(add(add(extend(low, signed), extend(high, signed)), extend(c, signed)), signed))
    }

    fn float_dot(&mut self, inst: &Instruction) -> Value {
        // On the addend, the bit that negates a high half takes the absolute value.
        let addend = Operand { abs: inst.src[2].abs || inst.src[2].neg_hi, ..inst.src[2] };
        let start = nest!(self, single_from(modified(raw_source(inst, 2), &addend), addend.ty));
        let sum = [false, true].into_iter().fold(start, |sum, high| {
            let [a, b] = [0, 1].map(|index| {
                nest!(
                    self,
                    single_from(source_in_mode(element(inst, index, high), &inst.src[index]), inst.src[index].ty)
                )
            });
            self.fma(a, b, sum)
        });
        nest!(self, result_in_mode(inst, rounded_to(sum, inst.dst.ty), &[sum]))
    }

    /// An f32 as a result of this float type.
    pub fn rounded_to(&mut self, x: Value, ty: Type) -> Value {
        match ty {
            Type::F16 => self.half(x),
            Type::BF16 => self.brain_float(x),
            _ => x,
        }
    }
}
