//! Texture and surface instructions, on the descriptors that [`texture`] lays out.

use super::lifter::{FIRST_VGPR, Lifter};
use super::memory::Place;
use super::{Lifted, UNSUPPORTED};
use crate::ir::texture::{self, Kind};
use crate::ir::{Emit, Exit, ImageOp, Op, Space, Type, Value, View, launch};
use crate::isa::{self, Detail, Dimension, Image, ImageKind, Instruction, Operand, Part, image_flags::*};

pub const HALF: u64 = 0.5f32.to_bits() as u64;
pub const ONE: u64 = 1f32.to_bits() as u64;
/// Above the index of any texel.
const BEYOND: u64 = 2_147_483_648f32.to_bits() as u64;

/// The four channels of a texel, or one channel of four texels.
pub type Texel = [Value; 4];

/// The start of a resource descriptor.
#[derive(Clone, Copy)]
pub struct Resource {
    slot: Value,
    format: Value,
    integer: Value,
}

/// What an instruction's address registers say. An axis that it lacks is zero.
pub struct Position {
    /// x, y, and z or the layer.
    pub at: [Value; 3],
    /// The axes that are not layers.
    axes: usize,
    /// The image layers that one of HIP's layers takes.
    faces: u64,
    level: Option<Value>,
    gradients: [[Value; 3]; 2],
}

impl Lifter<'_> {
    pub fn texture(&mut self, inst: &Instruction) -> Lifted {
        match (inst.op, &inst.detail) {
            (isa::Op::image { kind, flags }, Detail::Image(image)) if self.generation.is_gfx9() => {
                self.image_of_any_shape(inst, image, kind, flags)
            }
            (isa::Op::image { kind, flags }, Detail::Image(image)) => self.image(inst, image, kind, flags),
            (isa::Op::load_format { components, part }, _) => self.fetch_linear(inst, components, part),
            _ => Err("formatted buffer stores are not supported"),
        }
    }

    /// On gfx9 the descriptor says how many axes the address has, so the wave branches to a copy for each.
    fn image_of_any_shape(&mut self, inst: &Instruction, image: &Image, kind: ImageKind, flags: u16) -> Lifted {
        let shapes: &[_] = match (kind, image.dimension) {
            (ImageKind::Gather, Dimension::D1) => &[Dimension::D2],
            (ImageKind::Gather, _) => &[Dimension::D2Array],
            (_, Dimension::D1) => &[Dimension::D1, Dimension::D2, Dimension::D3],
            // Only HIP's functions for layered cubes pass both a layer and a level to a surface.
            _ if flags & MIP != 0 => &[Dimension::D1Array, Dimension::Cube],
            (ImageKind::Sample, _) if flags & GRADIENTS == 0 => {
                &[Dimension::D1Array, Dimension::D2Array, Dimension::Cube]
            }
            _ => &[Dimension::D1Array, Dimension::D2Array],
        };
        let axes = nest!(self, shr(read_word(&image.resource, texture::SHAPE), u64::from(texture::AXES_SHIFT)));
        let after = self.function.add_block();
        for (count, &dimension) in (1..).zip(shapes) {
            let mut next = after;
            if count < shapes.len() as u64 {
                let (chosen, is_chosen) = (self.function.add_block(), self.eq(axes, count));
                next = self.function.add_block();
                self.end_block(Exit::Branch(is_chosen, chosen, next));
                self.block = chosen;
            }
            self.image(inst, &Image { dimension, ..*image }, kind, flags)?;
            self.end_block(Exit::Jump(after));
            self.block = next;
        }
        Ok(())
    }

    fn image(&mut self, inst: &Instruction, image: &Image, kind: ImageKind, flags: u16) -> Lifted {
        if flags & !(GRADIENTS | GRADIENTS_16 | MIP | LOD | LOD_ZERO) != 0 || image.r128 || image.tfe || image.lwe {
            return Err("this form of texture instruction, which HIP has no function for, is not supported");
        }
        let samples = matches!(kind, ImageKind::Sample | ImageKind::Gather);
        if samples && image.dimension == Dimension::Cube && flags & GRADIENTS != 0 {
            return Err("gradients on a cube map, which no HIP function passes on, are not supported");
        }
        let resource = self.resource(&image.resource);
        let position = self.position(image, flags, samples)?;
        let extent = [0, 1, 2].map(|axis| self.read_word(&image.resource, texture::EXTENT + axis));
        let channels = (0..4).filter(|channel| image.dmask >> channel & 1 != 0);
        let texel = match kind {
            ImageKind::Sample => {
                let op = if flags & GRADIENTS != 0 { ImageOp::Gradient } else { ImageOp::Sample };
                self.sample(op, image, resource, &position, extent)
            }
            ImageKind::Gather if position.axes == 2 && position.level.is_none() => {
                let ops = [ImageOp::GatherX, ImageOp::GatherY, ImageOp::GatherZ, ImageOp::GatherW];
                let op = ops[channels.clone().next().ok_or(UNSUPPORTED)?];
                let texels = self.sample(op, image, resource, &position, extent);
                self.deliver(&inst.dst, resource, &texels, image.d16);
                return Ok(());
            }
            ImageKind::Load => {
                let (view, at, inside) = self.locate_texel(resource, &position, extent);
                let texel = self.guarded(inside, |l| l.read_texel(ImageOp::Read, view, resource, &at));
                texel.map(|channel| self.select(inside, channel, 0))
            }
            ImageKind::Store => {
                let data = self.texel_to_store(&inst.src[0], resource, channels, image.d16);
                let (view, [x, y, z], inside) = self.locate_texel(resource, &position, extent);
                let args = [resource.slot, resource.integer, x, y, z, data];
                self.guarded(inside, |l| l.emit(Op::Image(ImageOp::Write, view), Type::Void, &args));
                return Ok(());
            }
            _ => return Err("this texture instruction, which HIP has no function for, is not supported"),
        };
        let wanted: Vec<Value> = channels.map(|channel| texel[channel]).collect();
        self.deliver(&inst.dst, resource, &wanted, image.d16);
        Ok(())
    }

    /// `tex1Dfetch`.
    fn fetch_linear(&mut self, inst: &Instruction, components: u8, part: Part) -> Lifted {
        let memory = inst.memory().ok_or(UNSUPPORTED)?;
        if memory.format.is_some() || memory.offset != 0 || part == Part::High {
            return Err("formatted buffer loads are supported only as tex1Dfetch uses them");
        }
        let resource = self.resource(&memory.sbase);
        let index = self.read(&memory.vindex);
        // Unoptimised code passes its offsets of zero in registers.
        let offsets = nest!(self, or(read(&memory.vaddr), read(&memory.soffset)));
        let usable = nest!(self, and(is_kind(resource, Kind::Linear), eq(offsets, 0)));
        self.require_usable(usable);
        let inside = nest!(self, and(and(exec(), usable), below(index, read_word(&memory.sbase, texture::RECORDS))));
        let texel = self.guarded(inside, |l| l.read_texel(ImageOp::Fetch, View::Buffer, resource, &[index]));
        let texel = texel.map(|channel| self.select(inside, channel, 0));
        let texel = self.round_quotients(resource, texel, None);
        self.deliver(&inst.dst, resource, &texel[..components.into()], part != Part::Whole);
        Ok(())
    }

    /// Makes normalized integers the correctly rounded quotients, unless they were `blended`. A driver may be a few
    /// units in the last place off, which still tells the integer and so the remainder.
    fn round_quotients(&mut self, resource: Resource, texel: Texel, blended: Option<Value>) -> Texel {
        let mut guard = nest!(self, and(exec(), has(resource.format, texture::QUOTIENT.into())));
        if let Some(blended) = blended {
            guard = nest!(self, and(guard, not(blended)));
        }
        let rounded = self.guarded(guard, |l| {
            let divisor = nest!(l, float_from(greatest(resource), Type::B32, false));
            let step = nest!(l, binary(Op::NativeDiv, constant(Type::B32, ONE), divisor));
            texel.map(|near| {
                let remainder = nest!(l, fma(fneg(near), divisor, unary(Op::RoundEven, fmul(near, divisor))));
                l.fma(remainder, step, near)
            })
        });
        [0, 1, 2, 3].map(|channel| self.select(guard, rounded[channel], texel[channel]))
    }

    /// A word with all but the format's spare bits set.
    fn greatest(&mut self, resource: Resource) -> Value {
        nest!(self, shr(b32(u32::MAX), and(resource.format, u64::from(texture::SPARE_BITS))))
    }

    fn resource(&mut self, descriptor: &Operand) -> Resource {
        let [slot, format] = [texture::SLOT, texture::FORMAT].map(|word| self.read_word(descriptor, word));
        Resource { slot, format, integer: self.has(format, texture::INTEGER.into()) }
    }

    fn is_kind(&mut self, resource: Resource, kind: Kind) -> Value {
        nest!(self, eq(shr(resource.format, 8), u64::from(kind.tag())))
    }

    /// Reports a descriptor that the instruction cannot use. The wave goes on, and touches no image.
    fn require_usable(&mut self, usable: Value) {
        let address = self.address_at(launch::FAULT_ADDRESS);
        let guard = Some(nest!(self, and(exec(), not(usable))));
        // No kernel reads the word, so the store needs none of the ordering that global memory gets.
        nest!(self, store_at(Place { space: Space::Constant, address, guard }, 4, b32(texture::MISMATCH_TRAP + 1)));
    }

    fn position(&mut self, image: &Image, flags: u16, floats: bool) -> Lifted<Position> {
        let (axes, layered) = match image.dimension {
            Dimension::D1 => (1, false),
            Dimension::D2 => (2, false),
            Dimension::D3 => (3, false),
            Dimension::D1Array => (1, true),
            // Loads and stores take a cube's face for a layer.
            Dimension::D2Array | Dimension::Cube => (2, true),
            _ => return Err("multisampled textures are not supported"),
        };
        let zero = self.b32(0);
        let mut registers = image.addresses.iter();
        // Each group of 16-bit numbers starts in a register of its own.
        let mut take = |count: usize, narrow: bool| {
            let mut values = Vec::new();
            for &register in registers.by_ref().take(if narrow { count.div_ceil(2) } else { count }) {
                let word = self.active(FIRST_VGPR + usize::from(register));
                for half in 0..(1 + usize::from(narrow)).min(count - values.len()) {
                    let value = if narrow { self.field(word, 16 * half as u32, 16, false) } else { word };
                    values.push(if narrow && floats { self.widen_half(value) } else { value });
                }
            }
            values
        };
        let padded = |values: &[Value]| [0, 1, 2].map(|axis| values.get(axis).copied().unwrap_or(zero));
        let per_direction = if flags & GRADIENTS != 0 { axes } else { 0 };
        let gradients = [(); 2].map(|()| padded(&take(per_direction, flags & GRADIENTS_16 != 0)));
        let has_level = flags & (MIP | LOD) != 0;
        let values = take(axes + usize::from(layered) + usize::from(has_level), image.a16);
        let mut at = padded(&values[..axes]);
        if layered {
            at[2] = values[axes];
        }
        let faces = if image.dimension == Dimension::Cube { texture::FACES.into() } else { 1 };
        Ok(Position { at, axes, faces, level: values.last().copied().filter(|_| has_level), gradients })
    }

    fn widen_half(&mut self, word: Value) -> Value {
        nest!(self, resize_float(narrow(word), Type::B32))
    }

    pub fn read_texel(&mut self, op: ImageOp, view: View, resource: Resource, operands: &[Value]) -> Texel {
        let texel =
            self.emit(Op::Image(op, view), Type::B128, &[&[resource.slot, resource.integer], operands].concat());
        [0, 1, 2, 3].map(|channel| self.part(texel, channel))
    }

    fn sample(
        &mut self,
        op: ImageOp,
        image: &Image,
        resource: Resource,
        place: &Position,
        extent: [Value; 3],
    ) -> Texel {
        let (view, kind) = match image.dimension {
            Dimension::D3 => (View::Volume, Kind::Volume),
            Dimension::Cube => (View::Layers, Kind::Cubes),
            _ => (View::Layers, Kind::Layers),
        };
        let mut at = place.at;
        if kind == Kind::Cubes {
            let is_on_face;
            (at, is_on_face) = self.on_face(at, extent[2]);
            self.require_usable(is_on_face);
        }
        let [modes, filter] = [0, texture::FILTER].map(|word| self.read_word(&image.sampler, word));
        let in_texels = if image.unorm { self.bool(true) } else { self.has(modes, texture::UNNORMALIZED.into()) };
        let gathers = !matches!(op, ImageOp::Sample | ImageOp::Gradient);
        // A driver may round a coordinate before it picks the nearest texel, so it is given the texel's centre.
        let filtering = self.and(filter, u64::from(texture::POINT | texture::MIPMAPPED));
        let snaps = if gathers { self.bool(false) } else { self.eq(filtering, u64::from(texture::POINT)) };
        let (mut texels, mut gradients) = (at, place.gradients);
        for axis in 0..place.axes.max(2) {
            let size = self.float_from(extent[axis], Type::B32, false);
            if axis >= place.axes {
                at[axis] = nest!(self, binary(Op::NativeDiv, constant(Type::B32, HALF), size));
                continue;
            }
            texels[axis] = nest!(self, select(in_texels, at[axis], fmul(at[axis], size)));
            let exact = nest!(self, select(snaps, fadd(unary(Op::Floor, texels[axis]), HALF), at[axis]));
            let scaled = self.op(Op::NativeDiv, &[exact, size]);
            at[axis] = nest!(self, select(or(snaps, in_texels), scaled, at[axis]));
            for gradient in gradients.iter_mut().filter(|_| op == ImageOp::Gradient) {
                let step = gradient[axis];
                gradient[axis] = nest!(self, select(in_texels, binary(Op::NativeDiv, step, size), step));
            }
        }
        let mut operands = at.to_vec();
        match op {
            ImageOp::Sample => operands.push(place.level.unwrap_or_else(|| self.b32(0))),
            ImageOp::Gradient => operands.extend(gradients.as_flattened()),
            _ => {}
        }
        let is_image = nest!(self, and(is_kind(resource, kind), has(filter, texture::OWN.into())));
        let guard = nest!(self, and(exec(), is_image));
        let sampled = self.guarded(guard, |l| l.read_texel(op, view, resource, &operands));
        let sampled = sampled.map(|channel| self.select(guard, channel, 0));
        let (is_memory, guard, fetched) = match image.dimension {
            Dimension::D1 => {
                let is_linear = self.is_kind(resource, Kind::Linear);
                let (inside, texel) = self.sample_linear(is_linear, resource, texels[0], extent[0]);
                (is_linear, inside, texel)
            }
            Dimension::D2 => {
                let is_pitched = self.is_kind(resource, Kind::Pitched);
                let guard = nest!(self, and(exec(), is_pitched));
                let gathered = gathers.then(|| op as usize - ImageOp::GatherX as usize);
                let at = [texels[0], texels[1]];
                (is_pitched, guard, self.sample_rows(guard, resource, at, extent, &image.sampler, gathered))
            }
            _ => (self.bool(false), self.bool(false), sampled),
        };
        nest!(self, require_usable(or(is_image, is_memory)));
        let texel = [0, 1, 2, 3].map(|channel| self.select(guard, fetched[channel], sampled[channel]));
        let blended = (!gathers).then(|| self.has(filter, texture::BLENDS.into()));
        self.round_quotients(resource, texel, blended)
    }

    /// The lanes in which linear memory has a texel at a place, and that texel.
    fn sample_linear(&mut self, is_linear: Value, resource: Resource, at: Value, size: Value) -> (Value, Texel) {
        let whole = self.unary(Op::Floor, at);
        let clamped = nest!(self, binary(Op::NativeMin, binary(Op::NativeMax, whole, 0), BEYOND));
        let index = self.emit(Op::FloatToUnsigned, Type::B32, &[clamped]);
        let inside = nest!(self, and(and(exec(), is_linear), and(equal(clamped, whole), below(index, size))));
        (inside, self.guarded(inside, |l| l.read_texel(ImageOp::Fetch, View::Buffer, resource, &[index])))
    }

    /// The view and the coordinates of a surface's texel, and the lanes in which it exists.
    fn locate_texel(&mut self, resource: Resource, place: &Position, extent: [Value; 3]) -> (View, [Value; 3], Value) {
        let (view, kind) =
            if place.axes == 3 { (View::Volume, Kind::SurfaceVolume) } else { (View::Layers, Kind::SurfaceLayers) };
        let usable = self.is_kind(resource, kind);
        self.require_usable(usable);
        let mut inside = nest!(self, and(exec(), usable));
        let mut at = place.at;
        match place.level {
            // A surface has one level, and HIP's functions for layered surfaces pass the layer in its place.
            Some(level) if view == View::Layers => at[2] = nest!(self, add(at[2], mul(level, place.faces))),
            Some(level) => inside = nest!(self, and(inside, eq(level, 0))),
            None => {}
        }
        for (coordinate, size) in at.into_iter().zip(extent) {
            inside = nest!(self, and(inside, below(coordinate, size)));
        }
        (view, at, inside)
    }

    /// Writes channels to consecutive registers, or with `narrow` to their halves.
    fn deliver(&mut self, destination: &Operand, resource: Resource, channels: &[Value], narrow: bool) {
        let signed = self.has(resource.format, texture::SIGNED.into());
        let spare = nest!(self, select(signed, and(resource.format, u64::from(texture::SPARE_BITS)), 0));
        let mut words: Vec<Value> = channels.iter().map(|&bits| nest!(self, sar(shl(bits, spare), spare))).collect();
        if narrow {
            for word in &mut words {
                let half = nest!(self, zext(resize_float(*word, Type::B16), Type::B32));
                *word = nest!(self, select(resource.integer, and(*word, 0xffff), half));
            }
            let last_high = nest!(self, shr(read_word(destination, words.len().saturating_sub(1) / 2), 16));
            let join = |pair: &[Value]| nest!(self, or(pair[0], shl(*pair.get(1).unwrap_or(&last_high), 16)));
            words = words.chunks(2).map(join).collect();
        }
        self.write_words(destination, &words);
    }

    fn texel_to_store(
        &mut self,
        source: &Operand,
        resource: Resource,
        channels: impl Iterator<Item = usize>,
        narrow: bool,
    ) -> Value {
        // Vulkan leaves an integer that does not fit its channel undefined.
        let mask = self.greatest(resource);
        let mut texel = [self.b32(0); 4];
        for (index, channel) in channels.enumerate() {
            let mut word = self.read_word(source, if narrow { index / 2 } else { index });
            if narrow {
                word = self.field(word, 16 * (index as u32 % 2), 16, false);
                word = nest!(self, select(resource.integer, word, widen_half(word)));
            }
            texel[channel] = self.and(word, mask);
        }
        self.concat(&texel)
    }
}
