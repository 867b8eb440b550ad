//! The start and the end of the shader: its inputs, and the modes that it runs in.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op as S, StorageClass};

use super::Error;
use super::module::Id;
use super::writer::Writer;
use crate::ir::{Input, Op, Value};

/// The execution mode of `SPV_KHR_maximal_reconvergence`, which the `spirv` crate predates.
const MAXIMALLY_RECONVERGES: u32 = 6023;

impl Writer<'_> {
    /// Opens the first block and reads the inputs. Gives the words that the push constants hold.
    pub fn begin(&mut self, is_pinned: bool) -> Result<Vec<u32>, Error> {
        let function = self.function;
        let (entry, word, zero) = (self.out.id(), self.out.uint(32), self.out.u32(0));
        self.out.open(entry);
        self.jump = self.out.local(word);
        self.out.act(S::Store, &[self.jump, zero]);

        let mut invocation = self.built_in(BuiltIn::SubgroupLocalInvocationId, word);
        let size = self.features.subgroup_size;
        if size < self.features.subgroup_invocations {
            let first_idle = self.out.u32(size);
            self.holds_lanes = Some(self.out.test(S::ULessThan, &[invocation, first_idle]));
            invocation = self.out.word_op(S::BitwiseAnd, invocation, size - 1);
        }
        self.lanes = (0..self.slots as u32).map(|slot| self.out.word_op(S::IAdd, invocation, slot * size)).collect();
        self.memory.varying_zero =
            (!self.features.masked_loads || !self.features.word_pairs).then(|| self.varying_zero());
        let three = self.out.words(3);
        let (wave, group) = (self.built_in(BuiltIn::SubgroupId, word), self.built_in(BuiltIn::WorkgroupId, three));
        self.pin = is_pinned.then(|| {
            let groups = self.built_in(BuiltIn::NumWorkgroups, three);
            self.out.op(S::CompositeExtract, word, &[groups, 0])
        });

        let mut words: Vec<(u32, Value)> = Vec::new();
        for value in function.values().filter(|value| self.use_counts[value.index()] > 0) {
            let mut axis = |index| [self.out.op(S::CompositeExtract, word, &[group, index])];
            let ids: &[Id] = match function[value].op {
                Op::Input(Input::LaneId) => &self.lanes,
                Op::Input(Input::WaveId) => &[wave],
                Op::Input(Input::GroupX) => &axis(0),
                Op::Input(Input::GroupY) => &axis(1),
                Op::Input(Input::GroupZ) => &axis(2),
                op @ Op::Input(_) => return Err(Error::NotLowered(op)),
                Op::Word(index) => {
                    words.push((index, value));
                    &[]
                }
                _ => &[],
            };
            self.ids[value.index()].extend_from_slice(ids);
        }
        words.sort_unstable();
        if !words.is_empty() {
            let block = self.out.array_block(word, 4, words.len() as u32);
            let constants = self.out.global(StorageClass::PushConstant, block, None);
            let pointer = self.out.pointer(StorageClass::PushConstant, word);
            for (position, (_, value)) in (0..).zip(&words) {
                let position = self.out.u32(position);
                let entry = self.out.op(S::AccessChain, pointer, &[constants, zero, position]);
                self.ids[value.index()].push(self.out.op(S::Load, word, &[entry]));
            }
        }
        Ok(words.into_iter().map(|(index, _)| index).collect())
    }

    fn built_in(&mut self, which: BuiltIn, ty: Id) -> Id {
        let variable = self.out.global(StorageClass::Input, ty, None);
        self.out.decorate(variable, Decoration::BuiltIn, &[which as u32]);
        self.out.op(S::Load, ty, &[variable])
    }

    pub fn finish(mut self) -> Result<Vec<u32>, Error> {
        self.out.close(S::Return, &[]);
        let (function, features) = (self.function, self.features);
        let invocations = function.waves * features.subgroup_invocations;
        let limits = [
            ("invocations in a workgroup", invocations, features.max_workgroup_invocations),
            ("bytes of LDS", function.shared_bytes.next_multiple_of(16), features.max_shared_bytes),
        ];
        if let Some((what, needed, limit)) = limits.into_iter().find(|&(_, needed, limit)| needed > limit) {
            return Err(Error::Limit { what, needed, limit });
        }
        for capability in [Capability::Shader, Capability::GroupNonUniform, Capability::PhysicalStorageBufferAddresses]
        {
            self.out.require(capability);
        }
        if features.memory_model {
            self.out.require(Capability::VulkanMemoryModel);
            self.out.require(Capability::VulkanMemoryModelDeviceScope);
        }
        self.out.mode(ExecutionMode::LocalSize as u32, &[invocations, 1, 1]);
        if features.maximal_reconvergence {
            self.out.extension("SPV_KHR_maximal_reconvergence");
            self.out.mode(MAXIMALLY_RECONVERGES, &[]);
        } else if features.uniform_control_flow {
            self.out.extension("SPV_KHR_subgroup_uniform_control_flow");
            self.out.mode(ExecutionMode::SubgroupUniformControlFlowKHR as u32, &[]);
        }
        self.float_modes()?;
        Ok(self.out.finish())
    }

    fn float_modes(&mut self) -> Result<(), Error> {
        let features = self.features;
        let (half, double) = (self.out.requires(Capability::Float16), self.out.requires(Capability::Float64));
        if half && !features.float16 {
            return Err(Error::Lacks("16-bit floats"));
        }
        if double && !features.float64 {
            return Err(Error::Lacks("64-bit floats"));
        }
        for (at, width) in [(0, 16), (1, 32), (2, 64)].into_iter().filter(|&(at, _)| [half, true, double][at]) {
            let flushes = width == 32 && self.function.flushes_f32;
            let modes = [
                (features.denorm_preserve[at] && !flushes, Capability::DenormPreserve, ExecutionMode::DenormPreserve),
                (features.denorm_flush_f32 && flushes, Capability::DenormFlushToZero, ExecutionMode::DenormFlushToZero),
                (features.round_to_nearest[at], Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
                (
                    features.special_values_preserve[at],
                    Capability::SignedZeroInfNanPreserve,
                    ExecutionMode::SignedZeroInfNanPreserve,
                ),
            ];
            for (_, capability, mode) in modes.into_iter().filter(|&(wanted, ..)| wanted) {
                self.out.require(capability);
                self.out.mode(mode as u32, &[width]);
            }
        }
        Ok(())
    }
}
