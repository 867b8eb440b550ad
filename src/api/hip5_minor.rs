//! Which release of HIP 5 an object was built for, where its imports do not tell.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::ReadCache;
use object::read::elf::{FileHeader, SectionHeader};
use parking_lot::Mutex;

use crate::util::{log, os_loader};

const VARIABLE: &str = "HIPVK_HIP5_MINOR";
const ASSUMED: u32 = 2;

/// AMD's compiler signs with its tag, and AMD's build tools leave their folder as a run path.
const MARKS: [(&[u8], &str); 2] = [(b".comment", " roc-5."), (b".dynstr", "/rocm-5.")];

/// The minor version of the object that is loaded at an address.
pub fn of(address: usize) -> u32 {
    static MARKED: Mutex<BTreeMap<PathBuf, Option<u32>>> = Mutex::new(BTreeMap::new());
    if let Some(given) = std::env::var(VARIABLE).ok().and_then(|text| text.parse().ok()) {
        return given;
    }
    let path = os_loader::segment_at(address as u64).map(|(path, _)| path).unwrap_or_default();
    let found = *MARKED.lock().entry(path.clone()).or_insert_with_key(|path| marked(path));
    found.unwrap_or_else(|| {
        log::notice(&format!(
            "{} does not show which HIP 5 it was built for, so it gets the graph node types and allocation properties \
             of 5.{ASSUMED}; set {VARIABLE} to its minor version",
            path.display()
        ));
        ASSUMED
    })
}

fn marked(path: &Path) -> Option<u32> {
    let file = ReadCache::new(File::open(path).ok()?);
    let sections = FileHeader64::<LE>::parse(&file).ok()?.sections(LE, &file).ok()?;
    MARKS.iter().find_map(|(section, mark)| {
        let text = String::from_utf8_lossy(sections.section_by_name(LE, section)?.1.data(LE, &file).ok()?);
        // What was linked in from other builds is no newer than the object itself.
        text.split(mark).skip(1).filter_map(|rest| rest.chars().next()?.to_digit(10)).max()
    })
}
