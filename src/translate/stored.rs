//! What the disk cache holds of a kernel, and under which keys.

use super::{Shader, Variant, pipeline};
use crate::code_object::{CodeObject, Kernel};
use crate::ir::check::{Checks, Site};
use crate::ir::{Features, Function};
use crate::util::cache::{self, Cache, Key, Kind};
use crate::util::packing::{Packer, Unpacker};

/// One kernel's place in the cache.
pub struct Stored {
    cache: &'static Cache,
    key: Key,
    /// A dump shows every stage, so then nothing is read.
    reads: bool,
}

impl Stored {
    /// The whole code object is in the key, because a kernel can call any function in it and read any constant.
    pub fn new(object: &CodeObject, kernel: &Kernel, features: &Features, reads: bool) -> Option<Self> {
        let cache = cache::shared()?;
        let key = Key::new(Kind::Kernel, (object.digest(), &kernel.name, features, pipeline::skipped()));
        Some(Self { cache, key, reads })
    }

    fn get(&self, key: Key) -> Option<Vec<u8>> {
        self.reads.then(|| self.cache.get(key))?
    }

    pub fn function(&self) -> Option<Function> {
        Function::unpack(&self.get(self.key)?)
    }

    pub fn keep_function(&self, function: &Function) {
        debug_assert!(function.survives_packing());
        self.cache.put(self.key, &function.pack());
    }

    fn shader_key(&self, variant: &Variant) -> Key {
        Key::new(Kind::Shader, (self.key, variant))
    }

    pub fn shader(&self, variant: &Variant) -> Option<Shader> {
        Shader::unpack(&self.get(self.shader_key(variant))?)
    }

    pub fn keep_shader(&self, variant: &Variant, shader: &Shader) {
        let Shader { spirv, push_words, reads_block, can_trap, piece_bytes, checks } = shader;
        let mut out = Packer::default();
        out.words(spirv).words(push_words).number(*reads_block).number(*can_trap).number(*piece_bytes);
        out.words(&checks.block);
        out.list(&checks.sites, |out, site| out.number(site.origin).text(&site.touch.to_string()).number(site.bytes));
        self.cache.put(self.shader_key(variant), &out.0);
    }
}

impl Shader {
    /// Reads the contents of an entry.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let from = &mut Unpacker(bytes);
        let (spirv, push_words) = (from.words()?, from.words()?);
        Some(Self {
            spirv,
            push_words,
            reads_block: from.flag()?,
            can_trap: from.flag()?,
            piece_bytes: from.number()?,
            checks: Checks {
                block: from.words()?.try_into().ok()?,
                sites: from.list(|from| {
                    Some(Site { origin: from.number()?, touch: from.text()?.parse().ok()?, bytes: from.number()? })
                })?,
            },
        })
    }
}
