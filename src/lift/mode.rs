//! The MODE register: rounding, denormals, overflow and output modifiers.
//!
//! Nearly every kernel keeps a mode that a shader can have too, and needs no code for it. In the others MODE is a variable,
//! and each correction depends on its bits, so the passes fold it wherever the mode is known.

use super::dispatch::Context;
use super::lifter::Lifter;
use super::{Lifted, Refusal};
use crate::code_object::KernelDescriptor;
use crate::ir::{Emit, Op, Type, Value};
use crate::isa::{self, Instruction, Op::*, Operand, OutputModifier};

// Fields of MODE. The first two have two bits for f32, then two for f16 and f64.
pub const ROUNDING: u32 = 0xf;
pub const DENORMALS: u32 = 0xf0;
const DENORMALS_32: u32 = 0x30;
const DX10_CLAMP: u32 = 1 << 8;
const IEEE: u32 = 1 << 9;
const CLAMP_F16_OVERFLOW: u32 = 1 << 23;

// The bits of the f32 denormal field.
const KEEP_SOURCES: u32 = 0x10;
const KEEP_RESULTS: u32 = 0x20;

/// Not an error: the kernel has to be lifted again, after [`Lifter::track_mode`].
pub const CHANGES_MODE: Refusal = "the floating-point mode changes";

fn initial_mode(descriptor: &KernelDescriptor) -> u32 {
    let (single, others) = (descriptor.float_mode_32, descriptor.float_mode_16_64);
    single.round as u32
        | (others.round as u32) << 2
        | (single.denormals as u32) << 4
        | (others.denormals as u32) << 6
        | u32::from(descriptor.dx10_clamp) << 8
        | u32::from(descriptor.ieee_mode) << 9
        | u32::from(descriptor.fp16_overflow_clamp) << 23
}

/// Whether a shader can have the mode that the kernel starts in.
pub fn is_native(descriptor: &KernelDescriptor) -> bool {
    let mode = initial_mode(descriptor) & (ROUNDING | DENORMALS | CLAMP_F16_OVERFLOW);
    mode == DENORMALS || mode == DENORMALS & !DENORMALS_32
}

/// How far a format's fields are above those of f32.
fn field_offset(ty: Type) -> u32 {
    if ty == Type::B32 { 0 } else { 2 }
}

/// bf16 is apart from the mode.
fn follows_mode(ty: isa::Type) -> bool {
    matches!(ty, isa::Type::F16 | isa::Type::PkF16 | isa::Type::F32 | isa::Type::PkF32 | isa::Type::F64)
}

fn always_flushes(op: isa::Op) -> bool {
    matches!(op, v_rcp_f32 | v_rcp_iflag_f32 | v_rsq_f32 | v_sqrt_f32 | v_exp_f32 | v_log_f32)
        || matches!(op, v_cubeid_f32 | v_cubesc_f32 | v_cubetc_f32 | v_cubema_f32)
}

impl Lifter<'_> {
    /// Makes MODE a variable. This must come before any instruction.
    pub fn track_mode(&mut self) {
        let (mode, var) = (self.mode(), self.function.add_var(Type::B32));
        self.set(var, mode);
        self.mode = Some(var);
        self.function.flushes_f32 = false;
    }

    pub fn mode(&mut self) -> Value {
        match self.mode {
            Some(var) => self.get(var),
            None => self.b32(initial_mode(&self.kernel.descriptor)),
        }
    }

    /// Writes the low bits of `value` to the field that `mask` covers.
    pub fn change_mode(&mut self, mask: u32, value: Value, context: Context) -> Lifted {
        let offset = u64::from(mask.trailing_zeros());
        if let Some(var) = self.mode {
            nest!(self, set(var, or(and(mode(), u64::from(!mask)), and(shl(value, offset), u64::from(mask)))));
            return Ok(());
        }
        let initial = initial_mode(&self.kernel.descriptor);
        let changed = self.function.as_const(value).map_or(mask, |bits| ((bits << offset) as u32 ^ initial) & mask);
        let harmless = if context.serves_division { DENORMALS_32 } else { 0 };
        if changed & !harmless == 0 { Ok(()) } else { Err(CHANGES_MODE) }
    }

    /// `chosen` if the masked bits of MODE equal `wanted`, and else `other`.
    fn by_mode(&mut self, mask: u32, wanted: u32, other: Value, chosen: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.mode.is_none() {
            return if initial_mode(&self.kernel.descriptor) & mask == wanted { chosen(self) } else { other };
        }
        let chosen = chosen(self);
        nest!(self, select(eq(and(mode(), u64::from(mask)), u64::from(wanted)), chosen, other))
    }

    /// `limited` where the mode turns an overflow into the largest finite number, and else `other`.
    pub fn if_overflow_is_clamped(&mut self, limited: Value, other: Value) -> Value {
        self.by_mode(CLAMP_F16_OVERFLOW, CLAMP_F16_OVERFLOW, other, |_| limited)
    }

    /// A format's rounding field, unless the kernel always rounds to nearest.
    pub fn rounding(&mut self, ty: Type) -> Option<Value> {
        let offset = field_offset(ty);
        self.mode.map(|var| nest!(self, field(get(var), offset, 2, false)))
    }

    fn flush_unless(&mut self, keep: u32, x: Value) -> Value {
        let keep = keep << field_offset(self.ty(x));
        self.by_mode(keep, 0, x, |l| l.without_denormal(x))
    }

    /// A source, or one element of it, as float arithmetic sees it.
    pub fn source_in_mode(&mut self, value: Value, operand: &Operand) -> Value {
        if self.mode.is_some() && follows_mode(operand.ty) { self.flush_unless(KEEP_SOURCES, value) } else { value }
    }

    pub fn sources_in_mode(&mut self, inst: &Instruction) -> [Value; 3] {
        [0, 1, 2].map(|index| nest!(self, source_in_mode(source(inst, index), &inst.src[index])))
    }

    /// A float result, or one element of it, after the mode and the output modifiers.
    pub fn result_in_mode(&mut self, inst: &Instruction, mut result: Value, sources: &[Value]) -> Value {
        if inst.dst.ty == isa::Type::BF16 {
            return if inst.clamp { nest!(self, shr(clamp_to_unit(shl(result, 16)), 16)) } else { result };
        }
        let ty = self.ty(result);
        if self.mode.is_some() {
            result = self.flush_unless(KEEP_RESULTS, result);
        }
        let factor = match inst.omod {
            OutputModifier::None => None,
            OutputModifier::Mul2 => Some(2.0),
            OutputModifier::Mul4 => Some(4.0),
            OutputModifier::Div2 => Some(0.5),
        };
        if let Some(factor) = factor {
            // Before gfx12, the factor is ignored in IEEE mode and where denormal results are kept. It makes -0 into +0.
            let kept = if always_flushes(inst.op) { 0 } else { KEEP_RESULTS << field_offset(ty) };
            let gfx12 = self.generation.is_gfx12();
            result = self.by_mode(if gfx12 { 0 } else { IEEE | kept }, 0, result, |l| {
                let (scaled, format) = (nest!(l, rounded_product(result, like(result, factor))), l.format(result));
                if gfx12 {
                    let flushed = l.without_denormal(scaled);
                    return nest!(l, select(has(result, format.infinity()), flushed, 0));
                }
                nest!(l, select(has(scaled, format.infinity()), scaled, 0))
            });
        }
        if self.mode.is_some() && ty == Type::B16 {
            result = self
                .by_mode(CLAMP_F16_OVERFLOW, CLAMP_F16_OVERFLOW, result, |l| l.without_overflow(inst, result, sources));
        }
        if inst.clamp { self.clamp_to_unit(result) } else { result }
    }

    /// The largest finite number in place of an infinity that comes from neither an infinite source nor a pole.
    fn without_overflow(&mut self, inst: &Instruction, result: Value, sources: &[Value]) -> Value {
        let format = self.format(result);
        let mut overflows = nest!(self, eq(and(result, format.sign() - 1), format.infinity()));
        for (&source, _) in sources.iter().zip(&inst.src).filter(|(_, operand)| follows_mode(operand.ty)) {
            overflows = nest!(self, and(overflows, is_finite(source)));
        }
        let divisor = match inst.op {
            v_rcp_f16 | v_rsq_f16 | v_log_f16 => sources.first(),
            v_div_fixup_f16 => sources.get(1),
            _ => None,
        };
        if let Some(&divisor) = divisor {
            overflows = nest!(self, and(overflows, has(divisor, format.sign() - 1)));
        }
        nest!(self, select(overflows, sub(result, 1), result))
    }

    fn clamp_to_unit(&mut self, x: Value) -> Value {
        let clamped = nest!(self, select(less(like(x, 0.0), x), binary(Op::NativeMin, x, 1.0), 0.0));
        if self.generation.is_gfx12() {
            return clamped;
        }
        self.by_mode(DX10_CLAMP, 0, clamped, |l| nest!(l, select(is_nan(x), x, clamped)))
    }
}
