//! A kernel's machine code to SPIR-V.
//!
//! [`Kernel::new`] does the work that every launch shares. [`Kernel::compile`] finishes one [`Variant`].

#![forbid(unsafe_code)]

mod dump;
mod pipeline;
mod stack;
mod stored;
mod variant;

use std::sync::OnceLock;

use crate::code_object::{self, CodeObject};
pub use crate::ir::{Features, check, launch, texture};
use crate::ir::{Function, Op, Type};
use crate::isa::Generation;
use crate::{lift, spirv};
use dump::Dump;
use pipeline::Shape;
use stored::Stored;
use variant::Variants;
pub use variant::{Variant, argument_word};

/// Why a kernel cannot be translated, in one line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn of(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }

    /// Whether all that the kernel lacks is [`Features::tiles`].
    pub fn wants_tiles(&self) -> bool {
        self.0.ends_with(lift::WANTS_TILES)
    }
}

/// A kernel, lifted and ready to be specialised for a launch.
pub struct Kernel {
    function: Function,
    features: Features,
    variants: Variants,
    may_wait: OnceLock<bool>,
    may_write_anywhere: OnceLock<bool>,
    dump: Dump,
    stored: Option<Stored>,
}

/// A compute shader with the entry point `main`. Its only descriptors are those of [`texture`].
/// One workgroup runs one HIP block.
pub struct Shader {
    pub spirv: Vec<u32>,
    /// The words of the launch block to pass as push constants, in order.
    pub push_words: Vec<u32>,
    /// Whether the launch block must be in device-readable memory, at [`launch::SELF_ADDRESS`].
    pub reads_block: bool,
    /// Whether the shader can store to [`launch::FAULT_ADDRESS`].
    pub can_trap: bool,
    /// The bytes that each workgroup needs at [`launch::PIECES_ADDRESS`]. It is 0 unless LDS or scratch is in device memory.
    pub piece_bytes: u32,
    /// The accesses that can be logged at [`launch::CHECK_LOG_ADDRESS`]. There are none without the memory checker.
    pub checks: check::Checks,
}

/// How well the translator handles a processor such as `gfx1030`: lower is better, `None` not at all.
pub fn preference(processor: &str) -> Option<u32> {
    Generation::from_processor(processor).map(|generation| match generation {
        Generation::Gfx10_3 => 0,
        Generation::Gfx11 => 1,
        Generation::Gfx11_5 => 2,
        Generation::Gfx10_1 => 3,
        Generation::Gfx12 => 4,
        Generation::Gfx90a => 5,
        Generation::Gfx942 => 6,
        Generation::Gfx906 => 7,
        Generation::Gfx900 => 8,
    })
}

impl Kernel {
    /// Translates anew, and leaves the disk cache alone.
    pub fn new(object: &CodeObject, kernel: &code_object::Kernel, features: &Features) -> Result<Self, Error> {
        Self::with(object, kernel, features, Dump::new(object, kernel), None)
    }

    /// Takes from the disk cache what it holds of the kernel and of its variants, and adds the rest.
    pub fn cached(object: &CodeObject, kernel: &code_object::Kernel, features: &Features) -> Result<Self, Error> {
        let dump = Dump::new(object, kernel);
        let stored = Stored::new(object, kernel, features, !dump.is_on());
        Self::with(object, kernel, features, dump, stored)
    }

    fn with(
        object: &CodeObject,
        kernel: &code_object::Kernel,
        features: &Features,
        dump: Dump,
        stored: Option<Stored>,
    ) -> Result<Self, Error> {
        let prepare = || {
            let _span = tracing::info_span!("lift", kernel = kernel.name).entered();
            dump.write("s", || lift::disassemble(object, kernel).into_bytes());
            let function = stack::on_own(|| {
                let mut function = lift::lift(object, kernel, features).map_err(Error::of)?;
                stack::with_room(stack::needed_by(&function), || pipeline::prepare(&mut function))?;
                Ok(function)
            })?;
            dump.write("ir", || function.to_string().into_bytes());
            stored.as_ref().inspect(|stored| stored.keep_function(&function));
            Ok(function)
        };
        let function = stored.as_ref().and_then(Stored::function).map_or_else(prepare, Ok)?;
        Ok(Self {
            variants: Variants::new(kernel, &function),
            may_wait: OnceLock::new(),
            may_write_anywhere: OnceLock::new(),
            function,
            features: features.clone(),
            dump,
            stored,
        })
    }

    /// Whether a workgroup may wait for another, and so depend on their being resident together.
    pub fn may_wait(&self) -> bool {
        *self.may_wait.get_or_init(|| crate::passes::waits_on_memory(&self.function))
    }

    /// Whether it may write to memory that its arguments do not point into.
    pub fn may_write_anywhere(&self) -> bool {
        *self.may_write_anywhere.get_or_init(|| crate::passes::writes_to_loaded_addresses(&self.function))
    }

    /// The variant that serves this launch block.
    pub fn variant(&self, block: &[u32]) -> Variant {
        self.variants.select(block, &self.features)
    }

    pub fn compile(&self, variant: &Variant) -> Result<Shader, Error> {
        let Some(stored) = &self.stored else { return self.lower(variant) };
        let lower = || self.lower(variant).inspect(|shader| stored.keep_shader(variant, shader));
        stored.shader(variant).map_or_else(lower, Ok)
    }

    fn lower(&self, variant: &Variant) -> Result<Shader, Error> {
        let _span = tracing::info_span!("lower").entered();
        let attempt = |shape: Shape| {
            let mut function = self.function.clone();
            let lowered = pipeline::lower(&mut function, &self.variants.facts(variant), &self.features, shape)?;
            let output = spirv::write(&function, &self.features);
            Ok((function, lowered, output))
        };
        let (function, (piece_bytes, checks), output) =
            stack::on_new(stack::needed_by(&self.function), || match attempt(Shape::Nested)? {
                (.., Err(spirv::Error::TooDeep)) => attempt(Shape::Flat),
                written => Ok(written),
            })?;
        let dump = self.dump.for_variant(variant);
        dump.write("ir", || function.to_string().into_bytes());
        let spirv::Output { spirv, push_words } = output.map_err(Error::of)?;
        dump.write("spv", || spirv.iter().flat_map(|word| word.to_le_bytes()).collect());
        let uses = |index: usize| function.uses(Op::Word(index as u32), Type::B32);
        Ok(Shader {
            spirv,
            push_words,
            piece_bytes,
            checks,
            reads_block: uses(launch::SELF_ADDRESS),
            can_trap: uses(launch::FAULT_ADDRESS),
        })
    }
}
