//! Textures and surfaces, through the arrays of descriptor set 0. A shader that has none declares no descriptor.

use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Dim, ImageFormat, ImageOperands, Op as S, StorageClass};

use super::module::Id;
use super::writer::Writer;
use crate::ir::{ImageOp, Inst, Value, View, texture};

/// The views of the descriptor arrays, by element type. Several share a binding.
#[derive(Default)]
pub struct Descriptors(FxHashMap<Id, Id>);

impl Writer<'_> {
    /// Gives the texel, unless the operation is a write.
    pub fn image(&mut self, op: ImageOp, view: View, inst: &Inst, slot: usize) -> Option<Id> {
        // Vulkan wants the kind of number in the image's type, and only the descriptor tells it.
        let integer = self.bits(inst.args[1], slot);
        let real = self.out.test(S::LogicalNot, &[integer]);
        let (words, word, float) = (self.out.words(4), self.out.uint(32), self.out.float(32));
        let result = (op != ImageOp::Write).then(|| self.out.local(words));
        for (condition, number) in [(integer, word), (real, float)] {
            self.when(condition, |this| {
                if let (Some(texel), Some(result)) = (this.access(op, view, number, &inst.args, slot), result) {
                    let texel = if number == word { texel } else { this.out.op(S::Bitcast, words, &[texel]) };
                    this.out.act(S::Store, &[result, texel]);
                }
            });
        }
        result.map(|result| self.out.op(S::Load, words, &[result]))
    }

    fn access(&mut self, op: ImageOp, view: View, number: Id, args: &[Value], slot: usize) -> Option<Id> {
        let texel = self.out.ty(S::TypeVector, &[number, 4]);
        let index = self.bits(args[0], slot);
        let image = self.descriptor(op, view, number, index);
        let place = match op {
            ImageOp::Fetch => self.bits(args[2], slot),
            _ => self.vector(&args[2..5], !op.is_storage(), slot),
        };
        let shared = self.features.memory_model.then_some(ImageOperands::NON_PRIVATE_TEXEL.bits());
        let (instruction, operands) = match op {
            ImageOp::Fetch => (S::ImageFetch, vec![]),
            ImageOp::Sample => (S::ImageSampleExplicitLod, vec![ImageOperands::LOD.bits(), self.float(args[5], slot)]),
            ImageOp::Gradient => {
                let axes = if view == View::Volume { 3 } else { 2 };
                let [across, down] = [5, 8].map(|first| self.vector(&args[first..first + axes], true, slot));
                (S::ImageSampleExplicitLod, vec![ImageOperands::GRAD.bits(), across, down])
            }
            ImageOp::GatherX | ImageOp::GatherY | ImageOp::GatherZ | ImageOp::GatherW => {
                (S::ImageGather, vec![self.out.u32(op as u32 - ImageOp::GatherX as u32)])
            }
            ImageOp::Read => {
                self.out.require(Capability::StorageImageReadWithoutFormat);
                (S::ImageRead, Vec::from_iter(shared))
            }
            ImageOp::Write => {
                self.out.require(Capability::StorageImageWriteWithoutFormat);
                let data = self.bits(args[5], slot);
                let data = if number == self.out.uint(32) { data } else { self.out.op(S::Bitcast, texel, &[data]) };
                self.out.act(S::ImageWrite, &[&[image, place, data], shared.as_slice()].concat());
                return None;
            }
        };
        Some(self.out.op(instruction, texel, &[&[image, place], operands.as_slice()].concat()))
    }

    fn vector(&mut self, values: &[Value], floats: bool, slot: usize) -> Id {
        let element = if floats { self.out.float(32) } else { self.out.uint(32) };
        let ty = self.out.ty(S::TypeVector, &[element, values.len() as u32]);
        let parts: Vec<Id> =
            values.iter().map(|&value| if floats { self.float(value, slot) } else { self.bits(value, slot) }).collect();
        self.out.op(S::CompositeConstruct, ty, &parts)
    }

    /// The image at an index, which can differ between the waves of a workgroup.
    fn descriptor(&mut self, op: ImageOp, view: View, number: Id, index: Id) -> Id {
        use Capability::*;
        let (binding, capabilities): (_, &[_]) = match op {
            ImageOp::Fetch => (texture::BUFFER_BINDING, &[SampledBuffer, UniformTexelBufferArrayNonUniformIndexing]),
            _ if op.is_storage() => (texture::STORAGE_BINDING, &[StorageImageArrayNonUniformIndexing]),
            _ => (texture::SAMPLED_BINDING, &[SampledImageArrayNonUniformIndexing]),
        };
        for &capability in capabilities.iter().chain(&[RuntimeDescriptorArray, ShaderNonUniform]) {
            self.out.require(capability);
        }
        let (dim, arrayed) = match view {
            View::Buffer => (Dim::DimBuffer, 0),
            View::Layers => (Dim::Dim2D, 1),
            View::Volume => (Dim::Dim3D, 0),
        };
        let usage = if op.is_storage() { 2 } else { 1 };
        let mut ty =
            self.out.ty(S::TypeImage, &[number, dim as u32, 0, arrayed, 0, usage, ImageFormat::Unknown as u32]);
        if binding == texture::SAMPLED_BINDING {
            ty = self.out.ty(S::TypeSampledImage, &[ty]);
        }
        let array = *self.descriptors.0.entry(ty).or_insert_with(|| {
            let array = self.out.ty(S::TypeRuntimeArray, &[ty]);
            let variable = self.out.global(StorageClass::UniformConstant, array, None);
            self.out.decorate(variable, Decoration::DescriptorSet, &[0]);
            self.out.decorate(variable, Decoration::Binding, &[binding]);
            if op.is_storage() && !self.features.memory_model {
                self.out.decorate(variable, Decoration::Coherent, &[]);
            }
            variable
        });
        let (word, pointer) = (self.out.uint(32), self.out.pointer(StorageClass::UniformConstant, ty));
        let index = self.out.op(S::CopyObject, word, &[index]);
        let entry = self.out.op(S::AccessChain, pointer, &[array, index]);
        let image = self.out.op(S::Load, ty, &[entry]);
        [index, entry, image].into_iter().for_each(|id| self.out.decorate(id, Decoration::NonUniform, &[]));
        image
    }
}
