//! Target IDs: a processor and the feature settings that its code was built for.

use std::fmt;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::FileHeader;

use super::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target {
    /// As LLVM spells it: `gfx1030`, `gfx11-generic`, or `amdgcnspirv` for a SPIR-V entry.
    pub processor: String,
    /// `None` when the code runs with the feature on or off.
    pub sramecc: Option<bool>,
    pub xnack: Option<bool>,
}

const ELFOSABI_AMDGPU_HSA: u8 = 64;

/// The values of `EF_AMDGPU_MACH`.
#[rustfmt::skip]
const PROCESSORS: &[(u8, &str)] = &[
    (0x20, "gfx600"), (0x21, "gfx601"), (0x3a, "gfx602"),
    (0x22, "gfx700"), (0x23, "gfx701"), (0x24, "gfx702"), (0x25, "gfx703"), (0x26, "gfx704"),
    (0x3b, "gfx705"),
    (0x28, "gfx801"), (0x29, "gfx802"), (0x2a, "gfx803"), (0x3c, "gfx805"), (0x2b, "gfx810"),
    (0x2c, "gfx900"), (0x2d, "gfx902"), (0x2e, "gfx904"), (0x2f, "gfx906"), (0x30, "gfx908"),
    (0x31, "gfx909"), (0x3f, "gfx90a"), (0x32, "gfx90c"),
    (0x40, "gfx940"), (0x4b, "gfx941"), (0x4c, "gfx942"), (0x4f, "gfx950"),
    (0x33, "gfx1010"), (0x34, "gfx1011"), (0x35, "gfx1012"), (0x42, "gfx1013"),
    (0x36, "gfx1030"), (0x37, "gfx1031"), (0x38, "gfx1032"), (0x39, "gfx1033"), (0x3e, "gfx1034"),
    (0x3d, "gfx1035"), (0x45, "gfx1036"),
    (0x41, "gfx1100"), (0x46, "gfx1101"), (0x47, "gfx1102"), (0x44, "gfx1103"),
    (0x43, "gfx1150"), (0x4a, "gfx1151"), (0x55, "gfx1152"), (0x58, "gfx1153"),
    (0x48, "gfx1200"), (0x4e, "gfx1201"), (0x49, "gfx1250"), (0x5a, "gfx1251"),
    (0x51, "gfx9-generic"), (0x5f, "gfx9-4-generic"), (0x52, "gfx10-1-generic"),
    (0x53, "gfx10-3-generic"), (0x54, "gfx11-generic"), (0x59, "gfx12-generic"),
];

impl Target {
    /// Parses a target ID such as `gfx90a:xnack+`. Features it does not know are left out.
    pub fn parse(id: &str) -> Self {
        let mut parts = id.split(':');
        let processor = parts.next().unwrap_or_default().to_owned();
        let mut target = Self { processor, sramecc: None, xnack: None };
        for feature in parts {
            match feature {
                "sramecc+" | "sramecc-" => target.sramecc = Some(feature.ends_with('+')),
                "xnack+" | "xnack-" => target.xnack = Some(feature.ends_with('+')),
                _ => {}
            }
        }
        target
    }

    /// Whether the processor is one of AMD's, or a generic one.
    pub fn is_known(&self) -> bool {
        PROCESSORS.iter().any(|(_, name)| *name == self.processor)
    }

    /// Whether the code must work with SRAM ECC on.
    pub fn may_use_sramecc(&self) -> bool {
        let has_it = matches!(&*self.processor, "gfx906" | "gfx908" | "gfx90a" | "gfx9-4-generic");
        (has_it || self.processor.starts_with("gfx94")) && self.sramecc != Some(false)
    }

    /// The target of a bundle entry such as `hipv4-amdgcn-amd-amdhsa--gfx1030`; `None` for the host's.
    pub(super) fn from_entry_id(id: &str) -> Option<Self> {
        let (_, rest) = id.split_once("-amd-amdhsa-")?;
        // The triple's environment field is empty, "unknown", or (from old compilers) absent.
        let id = rest.strip_prefix("unknown").unwrap_or(rest).trim_start_matches('-');
        Some(Self::parse(id))
    }

    /// The target and the code object version that an ELF header names.
    pub(super) fn from_elf(data: &[u8]) -> Result<(Self, u8)> {
        let header = FileHeader64::<LE>::parse(data)?;
        header.endian()?;
        let ident = header.e_ident();
        if header.e_machine(LE) != elf::EM_AMDGPU || ident.os_abi != ELFOSABI_AMDGPU_HSA {
            return Err(Error::Unsupported("the ELF file is not an AMDGPU HSA code object".into()));
        }
        let version = ident.abi_version.saturating_add(2);
        if !(4..=6).contains(&version) {
            return Err(Error::Unsupported(format!(
                "code object version {version} is not supported; build with -mcode-object-version=5"
            )));
        }
        let flags = header.e_flags(LE);
        let processor = match PROCESSORS.iter().find(|(number, _)| *number == flags as u8) {
            Some((_, name)) => (*name).to_owned(),
            None => format!("unknown-{:#x}", flags as u8),
        };
        // Two bits a feature: unsupported, any, off, on.
        let setting = |shift: u32| (flags >> shift & 2 != 0).then_some(flags >> shift & 1 != 0);
        Ok((Self { processor, xnack: setting(8), sramecc: setting(10) }, version))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.processor)?;
        for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            if let Some(on) = setting {
                write!(f, ":{name}{}", if on { '+' } else { '-' })?;
            }
        }
        Ok(())
    }
}
