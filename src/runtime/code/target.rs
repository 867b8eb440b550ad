//! Which AMD processor the devices claim to be, and which code object of a bundle runs.

use std::sync::OnceLock;

use super::Module;
use crate::abi::hipErrorNoBinaryForGpu;
use crate::code_object::{Entry, Target};
use crate::runtime::{Error, Result};
use crate::translate::preference;
use crate::util::environment;

/// Claimed when the program holds no code that the translator handles.
const DEFAULT: &str = "gfx1100";

/// The processor, such as `gfx1030`: the best that the registered binaries hold when it is first asked for.
pub fn processor() -> &'static str {
    static CHOSEN: OnceLock<String> = OnceLock::new();
    CHOSEN.get_or_init(|| {
        let chosen = processor_for(None, || Module::all().into_iter().map(|module| module.targets()).collect());
        tracing::info!("the devices are {chosen}");
        chosen
    })
}

/// The processor that is asked for, here or by `HIPVK_ARCH`, or else the best of the targets that a program's binaries hold.
pub fn processor_for(asked: Option<String>, held: impl FnOnce() -> Vec<Vec<Target>>) -> String {
    let asked = asked.or_else(from_environment).filter(|name| !name.is_empty());
    asked.map(|name| Target::parse(&name).processor).unwrap_or_else(|| {
        let ranked = |binary: Vec<Target>| -> Vec<_> {
            binary.into_iter().filter_map(|target| Some((preference(&target.processor)?, target.processor))).collect()
        };
        let binaries: Vec<_> = held().into_iter().map(ranked).filter(|targets| !targets.is_empty()).collect();
        // The wave size should be one that every binary has code for.
        let all_have = |gfx9| binaries.iter().all(|targets| targets.iter().any(|(_, name)| is_gfx9(name) == gfx9));
        let needs_gfx9 = !all_have(false) && all_have(true);
        let eligible = |targets: &&Vec<(u32, String)>| !needs_gfx9 || targets.iter().all(|(_, name)| is_gfx9(name));
        let best = binaries.iter().filter(eligible).flatten().min();
        best.map_or(DEFAULT.to_owned(), |(_, name)| specific(name))
    })
}

/// The processor with its features. Programs take `xnack+` to mean that kernels can use pageable memory. As on AMD's
/// runtime, that needs `HSA_XNACK=1` and a processor that has the feature.
pub fn id(has_pageable_access: bool) -> String {
    let has_feature = is_gfx9(processor()) || version() == (10, 1);
    let is_on = has_pageable_access && has_feature && std::env::var_os("HSA_XNACK").is_some_and(|value| value == "1");
    Target { processor: processor().into(), sramecc: None, xnack: is_on.then_some(true) }.to_string()
}

fn from_environment() -> Option<String> {
    environment::text("HIPVK_ARCH")
}

fn is_gfx9(processor: &str) -> bool {
    processor.starts_with("gfx9")
}

/// The first processor that a generic target covers; any other name as it is.
fn specific(name: &str) -> String {
    if name == "gfx9-4-generic" {
        return "gfx942".into();
    }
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

/// gfx940 to gfx942 have no texture instructions, and programs ask the device before they use any.
pub fn has_images() -> bool {
    version() != (9, 4)
}

/// Whether devices that claim one processor run the code of another, with no word from the user.
#[cfg(unix)]
pub fn runs(claimed: &str, code: &str) -> bool {
    preference(code).is_some() && wave_size_of(claimed) == wave_size_of(code)
}

pub fn wave_size_of(processor: &str) -> u32 {
    if processor.starts_with("gfx1") { 32 } else { 64 }
}

pub fn wave_size() -> u32 {
    wave_size_of(processor())
}

/// The entry for the devices' processor, or else the one that the translator handles best.
pub(super) fn choose(entries: &[Entry]) -> Result<&Entry> {
    choose_for(processor(), false, entries)
}

/// `is_asked_for` says that the user named the processor in another way than by `HIPVK_ARCH`.
pub fn choose_for<'a>(processor: &str, is_asked_for: bool, entries: &'a [Entry]) -> Result<&'a Entry> {
    // The host may size its launches by `warpSize`, so code of the other wave size runs only if the user has chosen.
    let mixes = is_gfx9(processor) && (is_asked_for || from_environment().is_some());
    let rank = |Entry { target, .. }: &Entry| {
        let other_wave_size = is_gfx9(&target.processor) != is_gfx9(processor);
        let preference = preference(&target.processor).filter(|_| !other_wave_size || mixes)?;
        Some((target.processor != processor, other_wave_size, preference, target.xnack == Some(true)))
    };
    entries.iter().filter(|entry| rank(entry).is_some()).min_by_key(|entry| rank(entry)).ok_or_else(|| {
        let held: Vec<_> = entries.iter().map(|entry| entry.target.to_string()).collect();
        let held = if held.is_empty() { "no device".into() } else { held.join(", ") };
        let cause = match entries.iter().map(|entry| &entry.target.processor).find(|name| preference(name).is_some()) {
            Some(name) => format!(
                "the binary holds code for {held}, but the devices are {processor}; set HIPVK_ARCH={}",
                specific(if is_gfx9(processor) { processor } else { name })
            ),
            None => format!("the binary holds code for {held}, which hipvk cannot run; add --offload-arch=gfx1030"),
        };
        Error::with_cause(hipErrorNoBinaryForGpu, cause)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generic_target_is_reported_as_a_real_processor() {
        let names = ["gfx10-3-generic", "gfx11-generic", "gfx9-generic", "gfx9-4-generic", "gfx1031"];
        assert_eq!(names.map(specific), ["gfx1030", "gfx1100", "gfx900", "gfx942", "gfx1031"]);
    }

    #[test]
    fn gfx9_is_claimed_only_for_a_binary_without_rdna_code() {
        let claimed = |binaries: &[&str]| {
            processor_for(None, || binaries.iter().map(|ids| ids.split(' ').map(Target::parse).collect()).collect())
        };
        assert_eq!(claimed(&["gfx90a gfx1010", "gfx803"]), "gfx1010");
        assert_eq!(claimed(&["gfx90a gfx1030", "gfx906:xnack-"]), "gfx906");
        assert_eq!(claimed(&["gfx1030", "gfx906"]), "gfx1030");
    }
}
