//! Hands each instruction to its family.

use super::lifter::{Lifter, register};
use super::relative::indexing_applies;
use super::{Lifted, UNSUPPORTED};
use crate::ir::Value;
use crate::isa::{Detail, Instruction, Op::*};

/// What the code around an instruction says about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// This `v_div_fixup` ends the compiler's division sequence.
    pub ends_division: bool,
    /// This change of mode only turns f32 denormals on or off around such a sequence.
    pub serves_division: bool,
}

impl Lifter<'_> {
    /// Lifts an instruction that does not end its block.
    pub fn instruction(&mut self, inst: &Instruction, context: Context) -> Lifted {
        match &inst.detail {
            Detail::Dual(second) => self.dual(inst, second, context),
            Detail::Dpp(dpp) => {
                let source = self.dpp_source(inst)?;
                self.permuted = Some(self.dpp(source, dpp));
                let lifted = self.operation(inst, context);
                self.permuted = None;
                lifted
            }
            _ => self.operation(inst, context),
        }
    }

    /// Holds the first half's result back until the second half has read its sources.
    fn dual(&mut self, first: &Instruction, second: &Instruction, context: Context) -> Lifted {
        let destination = register(first.dst.location).ok_or(UNSUPPORTED)?;
        let before = self.whole(destination);
        self.operation(first, context)?;
        let after = self.whole(destination);
        self.set_whole(destination, before);
        self.operation(second, context)?;
        self.set_whole(destination, after);
        Ok(())
    }

    fn operation(&mut self, inst: &Instruction, context: Context) -> Lifted {
        if let Some(operands) = self.indexed_operands
            && indexing_applies(inst)
        {
            return self.indexed_move(inst, operands);
        }
        match inst.op {
            s_set_gpr_idx_on | s_set_gpr_idx_off | s_set_gpr_idx_idx | s_set_gpr_idx_mode => self.set_indexing(inst),
            v_mfma(product) => self.mfma(inst, product),
            load { .. }
            | load_transposed { .. }
            | store { .. }
            | load_pair { .. }
            | store_pair { .. }
            | load_addtid
            | store_addtid => self.access(inst, Self::transfer),
            atomic { .. } | swap_pair { .. } | ds_append | ds_consume => self.access(inst, Self::atomic),
            image { .. } | load_format { .. } | store_format { .. } => self.texture(inst),
            ds_gws_barrier => self.grid_barrier(inst),
            s_cmp { .. } | v_cmp { .. } | v_cmp_class { .. } => self.comparison(inst),
            v_readlane_b32 | v_readfirstlane_b32 | v_writelane_b32 | v_permlane16_b32 | v_permlanex16_b32
            | v_permlane64_b32 | ds_swizzle_b32 | ds_permute_b32 | ds_bpermute_b32 => self.cross_lane(inst),
            s_movrels_b32 | s_movrels_b64 | s_movreld_b32 | s_movreld_b64 | s_movrelsd_2_b32 | v_movrels_b32
            | v_movreld_b32 | v_movrelsd_b32 | v_movrelsd_2_b32 | v_swaprel_b32 | v_swap_b32 | v_swap_b16 => {
                self.register_move(inst)
            }
            v_wmma(_)
            | v_wmma_f32_16x16x16_f16
            | v_wmma_f32_16x16x16_bf16
            | v_wmma_f16_16x16x16_f16
            | v_wmma_bf16_16x16x16_bf16
            | v_wmma_i32_16x16x16_iu8
            | v_wmma_i32_16x16x16_iu4 => self.matrix(inst),
            _ => {
                let done = self.control(inst, context).or_else(|| self.scalar_logic(inst).map(Ok));
                done.unwrap_or_else(|| self.arithmetic(inst, context))
            }
        }
    }

    /// Lifts an instruction that touches the program's memory. The checker wants to know where each access came from.
    fn access(&mut self, inst: &Instruction, lift: fn(&mut Self, &Instruction) -> Lifted) -> Lifted {
        let first = self.function.value_count();
        lift(self, inst)?;
        if self.features.check_memory {
            for value in (first..self.function.value_count()).map(Value::new) {
                if self.function[value].op.space().is_some() {
                    self.function[value].origin = inst.address as u32;
                }
            }
        }
        Ok(())
    }

    /// The operations that make one result from their sources. A family answers `None` to another's.
    fn arithmetic(&mut self, inst: &Instruction, context: Context) -> Lifted {
        self.check_packed_constants(inst)?;
        let result = self.packed(inst).or_else(|| {
            let sources = self.sources_in_mode(inst);
            let result = self
                .scalar(inst, sources)
                .or_else(|| self.integer(inst, inst.op, sources))
                .or_else(|| self.float(inst.op, sources))
                .or_else(|| self.division_step(inst, sources, context))
                .or_else(|| self.float_pair(inst, sources))
                .or_else(|| self.convert(inst.op, sources))
                .or_else(|| self.convert_float8(inst, sources))?;
            let is_one_float = inst.dst.ty.is_float() && !inst.dst.ty.is_packed();
            Some(if is_one_float { self.result_in_mode(inst, result, &sources) } else { result })
        });
        let result = result.ok_or(UNSUPPORTED)?;
        if inst.dst.is_present() {
            self.write_result(inst, result);
        }
        Ok(())
    }
}
