//! What an entry is found by.

use std::fmt;
use std::hash::{Hash, Hasher};

use twox_hash::XxHash3_128;

/// A hash of hipvk's sources, dependencies and compiler, from scripts/build.rs. The command and the library share it.
const BUILD: &str = env!("HIPVK_BUILD");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A kernel's IR, after the passes that all its variants share.
    Kernel,
    /// The SPIR-V of one variant.
    Shader,
    /// What the driver made of a shader.
    Pipeline,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Kernel, Self::Shader, Self::Pipeline];

    pub fn name(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Shader => "shader",
            Self::Pipeline => "pipeline",
        }
    }
}

/// Its text is the name of the entry's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    kind: Kind,
    digest: u128,
}

struct WideHasher(XxHash3_128);

impl Hasher for WideHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finish_128() as u64
    }
}

/// A hash that is wide enough to stand for the value. It is the same in every process of one build.
pub fn digest(value: impl Hash) -> u128 {
    let mut hasher = WideHasher(XxHash3_128::new());
    value.hash(&mut hasher);
    hasher.0.finish_128()
}

impl Key {
    /// `inputs` is all that the entry depends on, besides the build of hipvk.
    pub fn new(kind: Kind, inputs: impl Hash) -> Self {
        Self { kind, digest: digest((BUILD, kind, inputs)) }
    }

    /// The key of a file that the cache wrote: an entry, or a draft, whose name goes on after a dot.
    pub(super) fn of_file(name: &str) -> Option<Self> {
        let mut parts = name.split('.');
        let (digits, suffix) = parts.next().filter(|digits| digits.len() == 32).zip(parts.next())?;
        let kind = Kind::ALL.into_iter().find(|kind| kind.name() == suffix)?;
        Some(Self { kind, digest: u128::from_str_radix(digits, 16).ok()? })
    }

    pub(super) fn kind(self) -> Kind {
        self.kind
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}.{}", self.digest, self.kind.name())
    }
}
