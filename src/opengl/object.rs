//! The program's buffers, textures and renderbuffers: their shapes, and copies between them and a ferry.

use super::constants::*;
use super::state::Changes;
use super::{Error, Ferry, Gl, Result, Way};

/// Each kind of texture: its target, its binding, and the query for its largest size, if it has levels.
const TEXTURES: [(u32, u32, Option<u32>); 8] = [
    (TEXTURE_1D, TEXTURE_BINDING_1D, Some(MAX_TEXTURE_SIZE)),
    (TEXTURE_2D, TEXTURE_BINDING_2D, Some(MAX_TEXTURE_SIZE)),
    (TEXTURE_3D, TEXTURE_BINDING_3D, Some(MAX_3D_TEXTURE_SIZE)),
    (TEXTURE_1D_ARRAY, TEXTURE_BINDING_1D_ARRAY, Some(MAX_TEXTURE_SIZE)),
    (TEXTURE_2D_ARRAY, TEXTURE_BINDING_2D_ARRAY, Some(MAX_TEXTURE_SIZE)),
    (TEXTURE_RECTANGLE, TEXTURE_BINDING_RECTANGLE, None),
    (TEXTURE_CUBE_MAP, TEXTURE_BINDING_CUBE_MAP, Some(MAX_CUBE_MAP_TEXTURE_SIZE)),
    (TEXTURE_CUBE_MAP_ARRAY, TEXTURE_BINDING_CUBE_MAP_ARRAY, Some(MAX_CUBE_MAP_TEXTURE_SIZE)),
];
const FACES: std::ops::RangeInclusive<u32> = TEXTURE_CUBE_MAP_POSITIVE_X..=TEXTURE_CUBE_MAP_NEGATIVE_Z;

#[derive(Clone, Copy)]
pub enum Object {
    Buffer(u32),
    /// With the target that the program gave, which may be one face of a cube map, or `RENDERBUFFER`.
    Image {
        name: u32,
        target: u32,
    },
}

/// What an object holds, as it lies in a ferry.
#[derive(PartialEq)]
pub struct Contents {
    pub bytes: u64,
    /// A buffer has none.
    pub images: Vec<Image>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Unsigned,
    Signed,
    Float,
}

/// A level of a texture with all its layers, or of one face.
#[derive(PartialEq)]
pub struct Image {
    target: u32,
    pub level: u32,
    /// As OpenGL gives it, with the layers on one axis.
    size: [i32; 3],
    pub channels: u32,
    pub bits: u32,
    pub number: Number,
    is_integer: bool,
    pub offset: u64,
}

impl Image {
    /// Describes an image of the bound texture, if it has one there.
    fn query(gl: &Gl, target: u32, level: u32, offset: u64) -> Result<Option<Self>> {
        let get = |name| {
            let mut value = 0;
            // SAFETY: each name here has one value.
            unsafe { (gl.GetTexLevelParameteriv)(target, level as i32, name, &mut value) };
            value
        };
        let size = [TEXTURE_WIDTH, TEXTURE_HEIGHT, TEXTURE_DEPTH].map(get);
        if size.contains(&0) {
            return Ok(None);
        }
        let widths = [TEXTURE_RED_SIZE, TEXTURE_GREEN_SIZE, TEXTURE_BLUE_SIZE, TEXTURE_ALPHA_SIZE].map(get);
        let (bits, channels) = (widths[0] as u32, widths.iter().take_while(|bits| **bits == widths[0]).count());
        let is_plain = get(TEXTURE_COMPRESSED) == 0 && widths[channels..].iter().all(|bits| *bits == 0);
        if !is_plain || channels == 3 || ![8, 16, 32].contains(&bits) {
            return Err(Error::Unsupported("no array has this format; use R, RG or RGBA with 8, 16 or 32 bits each"));
        }
        let kind = get(TEXTURE_RED_TYPE) as u32;
        let number = match kind {
            FLOAT => Number::Float,
            INT | SIGNED_NORMALIZED => Number::Signed,
            _ => Number::Unsigned,
        };
        let is_integer = matches!(kind, INT | UNSIGNED_INT);
        Ok(Some(Self { target, level, size, channels: channels as u32, bits, number, is_integer, offset }))
    }

    /// The size of one layer, with zero for an axis that it lacks, and the number of layers.
    pub fn layers(&self) -> ([usize; 3], usize) {
        let [width, height, depth] = self.size.map(|size| size as usize);
        match self.target {
            TEXTURE_1D | TEXTURE_1D_ARRAY => ([width, 0, 0], height),
            TEXTURE_3D => ([width, height, depth], 1),
            _ => ([width, height, 0], depth),
        }
    }

    fn bytes(&self) -> u64 {
        self.size.iter().fold(u64::from(self.channels * self.bits / 8), |bytes, size| bytes * *size as u64)
    }

    /// The format and the type in which OpenGL passes the texels as they are.
    fn format(&self) -> (u32, u32) {
        let formats = if self.is_integer { [RED_INTEGER, RG_INTEGER, RGBA_INTEGER] } else { [RED, RG, RGBA] };
        let types = match self.number {
            Number::Unsigned => [UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT],
            Number::Signed => [BYTE, SHORT, INT],
            Number::Float => [HALF_FLOAT, HALF_FLOAT, FLOAT],
        };
        (formats[self.channels as usize / 2], types[self.bits as usize / 16])
    }

    /// # Safety
    /// The texture is bound, and the pixels of this way pass through a buffer.
    unsafe fn pass(&self, gl: &Gl, way: Way) {
        let (target, level, [width, height, depth]) = (self.target, self.level as i32, self.size);
        let ((format, kind), at) = (self.format(), self.offset as usize);
        // SAFETY: with a buffer bound the last argument is an offset, which OpenGL checks.
        unsafe {
            match (way, target) {
                (Way::Read, _) => (gl.GetTexImage)(target, level, format, kind, at),
                (_, TEXTURE_1D) => (gl.TexSubImage1D)(target, level, 0, width, format, kind, at),
                (_, TEXTURE_3D | TEXTURE_2D_ARRAY | TEXTURE_CUBE_MAP_ARRAY) => {
                    (gl.TexSubImage3D)(target, level, 0, 0, 0, width, height, depth, format, kind, at)
                }
                _ => (gl.TexSubImage2D)(target, level, 0, 0, width, height, format, kind, at),
            }
        }
    }
}

/// Binds a texture, and gives the number of levels that it can have.
fn bind_texture(gl: &Gl, changes: &mut Changes, name: u32, target: u32) -> Result<u32> {
    if target == TEXTURE_BUFFER {
        return Err(Error::Unsupported("a buffer texture cannot be registered; register its buffer"));
    }
    let whole = if FACES.contains(&target) { TEXTURE_CUBE_MAP } else { target };
    // SAFETY: the context is current.
    let kind = TEXTURES.iter().find(|kind| kind.0 == whole && unsafe { (gl.IsTexture)(name) } != 0);
    let &(_, binding, largest) = kind.ok_or(Error::NoObject)?;
    changes.bind(gl.BindTexture, whole, binding, name);
    gl.check().map_err(|_| Error::NoObject)?;
    Ok(largest.map_or(1, |largest| gl.integer(largest).max(1).ilog2() + 1))
}

/// Binds a scratch texture of a renderbuffer's format and size, and gives its name and that size.
fn bind_twin(gl: &Gl, changes: &mut Changes, renderbuffer: u32) -> Result<(u32, [i32; 2])> {
    // SAFETY: the context is current.
    if unsafe { (gl.IsRenderbuffer)(renderbuffer) } == 0 {
        return Err(Error::NoObject);
    }
    changes.bind(gl.BindRenderbuffer, RENDERBUFFER, RENDERBUFFER_BINDING, renderbuffer);
    let names = [RENDERBUFFER_WIDTH, RENDERBUFFER_HEIGHT, RENDERBUFFER_INTERNAL_FORMAT, RENDERBUFFER_SAMPLES];
    let [width, height, format, samples] = names.map(|name| {
        let mut value = 0;
        // SAFETY: each name has one value.
        unsafe { (gl.GetRenderbufferParameteriv)(RENDERBUFFER, name, &mut value) };
        value
    });
    if width == 0 || height == 0 || samples > 0 {
        return Err(Error::NoObject);
    }
    if gl.version < (4, 3) {
        return Err(Error::Unsupported("a renderbuffer needs OpenGL 4.3; render to a texture"));
    }
    let twin = changes.scratch_texture();
    changes.bind(gl.BindBuffer, PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING, 0);
    // SAFETY: the version has these functions, and zero stands for no pixels.
    unsafe {
        match format as u32 {
            unsized_ @ (RED..=RGBA | RG) => {
                (gl.TexImage2D)(TEXTURE_2D, 0, unsized_, width, height, 0, RGBA, UNSIGNED_BYTE, 0)
            }
            sized => (gl.TexStorage2D)(TEXTURE_2D, 1, sized, width, height),
        }
        // Only a complete texture can be copied.
        for filter in [TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER] {
            (gl.TexParameteri)(TEXTURE_2D, filter, NEAREST as i32);
        }
    }
    gl.check().map(|()| (twin, [width, height]))
}

impl Object {
    /// What the object holds now. The program can change that between any two calls.
    pub fn describe(self, gl: &Gl) -> Result<Contents> {
        let (mut changes, mut contents) = (Changes::new(gl), Contents { bytes: 0, images: Vec::new() });
        let (levels, targets) = match self {
            Self::Buffer(name) => {
                let bytes = changes.buffer_size(name).filter(|size| *size > 0).ok_or(Error::NoObject)?;
                return Ok(Contents { bytes, ..contents });
            }
            _ if gl.is_es => {
                return Err(Error::Unsupported("images need desktop OpenGL; in OpenGL ES, share a buffer"));
            }
            Self::Image { name, target: RENDERBUFFER } => {
                bind_twin(gl, &mut changes, name).map(|_| (1, TEXTURE_2D..=TEXTURE_2D))?
            }
            Self::Image { name, target } => {
                let levels = bind_texture(gl, &mut changes, name, target)?;
                (levels, if target == TEXTURE_CUBE_MAP { FACES } else { target..=target })
            }
        };
        for (level, target) in (0..levels).flat_map(|level| targets.clone().map(move |target| (level, target))) {
            if let Some(image) = Image::query(gl, target, level, contents.bytes)? {
                // The next may have larger texels.
                contents.bytes += image.bytes().next_multiple_of(16);
                contents.images.push(image);
            }
        }
        gl.check().and(if contents.bytes == 0 { Err(Error::NoObject) } else { Ok(contents) })
    }

    /// Copies a buffer's bytes, or those images that are wanted, to or from a ferry that has room for the contents.
    pub fn pass(
        self,
        gl: &Gl,
        way: Way,
        contents: &Contents,
        wanted: impl Fn(usize) -> bool,
        ferry: &Ferry,
    ) -> Result<()> {
        let mut changes = Changes::new(gl);
        let images = contents.images.iter().enumerate().filter(|(index, _)| wanted(*index));
        let pass_images = |changes: &mut Changes| {
            ferry.as_pixels(changes, way, |changes, buffer| {
                changes.pass_pixels(way, buffer);
                // SAFETY: the callers below have bound the texture.
                images.for_each(|(_, image)| unsafe { image.pass(gl, way) });
            })
        };
        match self {
            Self::Buffer(name) if way == Way::Read => changes.copy_buffer(name, ferry.buffer, contents.bytes),
            Self::Buffer(name) => changes.copy_buffer(ferry.buffer, name, contents.bytes),
            Self::Image { target: RENDERBUFFER, .. } if !wanted(0) => {}
            Self::Image { name, target: RENDERBUFFER } => {
                let (twin, [width, height]) = bind_twin(gl, &mut changes, name)?;
                // SAFETY: `bind_twin` has checked the version, and OpenGL checks the rest.
                let copy = |(from, from_kind), (to, to_kind)| unsafe {
                    (gl.CopyImageSubData)(from, from_kind, 0, 0, 0, 0, to, to_kind, 0, 0, 0, 0, width, height, 1);
                };
                if way == Way::Read {
                    copy((name, RENDERBUFFER), (twin, TEXTURE_2D));
                }
                pass_images(&mut changes);
                if way == Way::Write {
                    copy((twin, TEXTURE_2D), (name, RENDERBUFFER));
                }
            }
            Self::Image { name, target } => {
                bind_texture(gl, &mut changes, name, target).map(|_| pass_images(&mut changes))?
            }
        }
        gl.check()
    }
}
