//! Which AMD processor the devices claim to be, and which code object of a bundle runs.

use std::sync::OnceLock;

use super::Module;
use crate::abi::hipErrorNoBinaryForGpu;
use crate::code_object::{Entry, Target};
use crate::runtime::{Error, Result};
use crate::translate::preference;

/// The first of these that the translator handles is claimed when the program holds no code that it handles.
const DEFAULTS: [&str; 2] = ["gfx1100", "gfx1030"];

/// The processor, such as `gfx1030`: the best that the registered binaries hold when it is first asked for.
pub fn processor() -> &'static str {
    static CHOSEN: OnceLock<String> = OnceLock::new();
    CHOSEN.get_or_init(|| {
        let chosen = processor_for(None, || Module::all().into_iter().flat_map(|module| module.targets()).collect());
        tracing::info!("the devices are {chosen}");
        chosen
    })
}

/// The processor that is asked for, here or by `HIPVK_ARCH`, or else the best of the targets that a program holds.
pub fn processor_for(asked: Option<String>, held: impl FnOnce() -> Vec<Target>) -> String {
    let asked = asked.or_else(|| std::env::var("HIPVK_ARCH").ok()).filter(|name| !name.is_empty());
    asked.map(|name| Target::parse(&name).processor).unwrap_or_else(|| {
        let best =
            held().into_iter().filter_map(|target| Some((preference(&target.processor)?, target.processor))).min();
        let default = DEFAULTS.into_iter().find(|name| preference(name).is_some()).unwrap_or(DEFAULTS[0]);
        best.map_or(default.to_owned(), |(_, name)| specific(&name))
    })
}

/// The first processor that a generic target covers; any other name as it is.
fn specific(name: &str) -> String {
    name.strip_suffix("-generic").map_or(name.to_owned(), |family| {
        let (major, minor) = family.split_once('-').unwrap_or((family, "0"));
        format!("{major}{minor}0")
    })
}

/// The processor's major and minor version, such as 10 and 3.
pub fn version() -> (i32, i32) {
    let digits = processor().trim_start_matches("gfx");
    let (major, rest) = digits.split_at_checked(digits.len().saturating_sub(2)).unwrap_or_default();
    let minor = rest.chars().next().and_then(|digit| digit.to_digit(16));
    (major.parse().unwrap_or(0), minor.unwrap_or(0) as i32)
}

pub fn wave_size() -> u32 {
    if version().0 >= 10 { 32 } else { 64 }
}

/// The entry for the devices' processor, or else the one that the translator handles best.
pub(super) fn choose(entries: &[Entry]) -> Result<&Entry> {
    choose_for(processor(), entries)
}

pub fn choose_for<'a>(processor: &str, entries: &'a [Entry]) -> Result<&'a Entry> {
    let rank = |entry: &Entry| Some((entry.target.processor != processor, preference(&entry.target.processor)?));
    entries.iter().filter(|entry| rank(entry).is_some()).min_by_key(|entry| rank(entry)).ok_or_else(|| {
        let held: Vec<_> = entries.iter().map(|entry| entry.target.to_string()).collect();
        let held = if held.is_empty() { "no device".into() } else { held.join(", ") };
        let cause = format!("the binary holds code for {held}, which hipvk cannot run; add --offload-arch=gfx1030");
        Error::with_cause(hipErrorNoBinaryForGpu, cause)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generic_target_is_reported_as_a_real_processor() {
        let names = ["gfx10-3-generic", "gfx11-generic", "gfx9-generic", "gfx1031"];
        assert_eq!(names.map(specific), ["gfx1030", "gfx1100", "gfx900", "gfx1031"]);
    }
}
