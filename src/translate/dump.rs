//! `HIPVK_DUMP=dir` keeps each kernel's disassembly, IR and SPIR-V.

use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;

use rustc_hash::FxBuildHasher;

use crate::code_object::{CodeObject, Kernel};

/// Mangled names can outgrow a file name.
const MAX_NAME: usize = 120;

/// The folder and the start of the file names, if dumps are on.
pub struct Dump(Option<(PathBuf, String)>);

fn tag(value: impl Hash) -> String {
    format!("{:08x}", FxBuildHasher.hash_one(value) as u32)
}

impl Dump {
    pub fn new(object: &CodeObject, kernel: &Kernel) -> Self {
        let folder = std::env::var_os("HIPVK_DUMP").filter(|folder| !folder.is_empty());
        Self(folder.map(|folder| {
            let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
            let name: String = kernel.name.chars().take(MAX_NAME).map(plain).collect();
            let code = object.bytes_at(kernel.entry, kernel.code_size as usize);
            (folder.into(), format!("{name}.{}", tag((&kernel.name, code))))
        }))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub fn for_variant(&self, variant: impl Hash) -> Self {
        Self(self.0.as_ref().map(|(folder, stem)| (folder.clone(), format!("{stem}.{}", tag(variant)))))
    }

    pub fn write(&self, extension: &str, contents: impl FnOnce() -> Vec<u8>) {
        let Some((folder, stem)) = &self.0 else { return };
        let path = folder.join(format!("{stem}.{extension}"));
        if let Err(cause) = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, contents())) {
            eprintln!("hipvk: cannot write {}: {cause}; point HIPVK_DUMP at a writable folder", path.display());
        }
    }
}
