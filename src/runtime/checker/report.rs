//! Puts a fault into words, once for each place in the code.

use std::collections::BTreeSet;

use super::{AddressSpace, Checked, Owner, Region, STATE};
use crate::code_object::SourceLine;
use crate::runtime::memory::Kind;
use crate::translate::check::{Site, Touch};
use crate::translate::launch::SHARED_APERTURE;
use crate::util::lock::{Mutex, rank};
use crate::util::names::demangled;
use crate::util::{findings, log};

/// The most reports that a process prints.
const MOST_REPORTS: usize = 100;

pub(super) struct Fault {
    pub site: Site,
    pub space: AddressSpace,
    /// In flat form.
    pub address: u64,
    pub thread: [u32; 3],
    pub block: [u32; 3],
    /// How many threads had their first fault at this site.
    pub threads: u32,
    pub lds_bytes: u32,
}

struct Seen {
    /// By kind of fault, kernel and instruction, which spares a repeat the look-up of its lines.
    sites: BTreeSet<(String, u128, u32)>,
    /// By kind of fault, kernel and lines, because an unrolled loop has many sites on one line.
    places: BTreeSet<(String, Vec<String>)>,
}

pub(super) fn report(shader: &Checked, fault: &Fault) {
    static SEEN: Mutex<Seen, rank::Services> = Mutex::new(Seen { sites: BTreeSet::new(), places: BTreeSet::new() });
    let mut seen = SEEN.lock();
    if seen.places.len() == MOST_REPORTS {
        return log::notice(&format!("after {MOST_REPORTS} reports, this process's memory faults are only counted"));
    }
    let Site { origin, touch, bytes } = fault.site;
    let (kind, address, memory) = match (fault.address >> 32) as u32 {
        SHARED_APERTURE => {
            let memory = format!("the block has {} of LDS", amount(fault.lds_bytes.into()));
            (format!("out-of-bounds LDS {touch}"), format!("offset {}", fault.address as i32), memory)
        }
        _ => {
            let (is_freed, memory) = surroundings(fault.space, fault.address, bytes.into());
            let kind = if is_freed { format!("{touch} after free") } else { format!("out-of-bounds {touch}") };
            (kind, format!("{:#x}", fault.address), memory)
        }
    };
    let headline = format!("{kind} in {}", demangled(&shader.kernel));
    if !seen.sites.insert((headline.clone(), shader.object.digest(), origin)) {
        return;
    }
    let mut places: Vec<String> = shader.object.source_lines(origin.into()).iter().map(source).collect();
    if places.is_empty() {
        let function = shader.object.function_at(origin.into());
        let name = function.map(|it| format!(", in {} + {:#x}", demangled(&it.name), u64::from(origin) - it.address));
        places.push(format!("  code     {origin:#x}{}; build with -g for the line", name.unwrap_or_default()));
    }
    if !seen.places.insert((headline.clone(), places.clone())) {
        return;
    }

    let [thread, block] = [fault.thread, fault.block].map(|[x, y, z]| format!("({x}, {y}, {z})"));
    let wave = if touch == Touch::ScalarLoad { " for its wave," } else { "" };
    let others = if fault.threads > 1 { format!(", and {} more", fault.threads - 1) } else { String::new() };
    let mut lines = vec![
        headline,
        format!("  access   {} at {address}", amount(bytes.into())),
        format!("  thread   {thread}{wave} in block {block}{others}"),
        format!("  memory   {memory}"),
    ];
    lines.extend(places);
    findings::report(&lines);
}

fn source(SourceLine { file, line, function }: &SourceLine) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let function = function.as_ref().map(|name| format!(", in {}", demangled(name))).unwrap_or_default();
    format!("  source   {file}{line}{function}")
}

fn amount(bytes: u64) -> String {
    format!("{bytes} byte{}", if bytes == 1 { "" } else { "s" })
}

/// Whether an access starts in freed memory, and where it lies against the nearest allocation.
fn surroundings(space: AddressSpace, address: u64, bytes: u64) -> (bool, String) {
    let state = STATE.lock();
    let live = state.valid.all(space).filter(|region| region.owner != Owner::Runtime).map(|region| (region, false));
    let freed = state.freed.iter().rev().filter(|region| region.space == space).map(|region| (region, true));
    let distance = |Region { range, .. }: &Region| address.abs_diff(address.clamp(range.start, range.end - 1));
    let Some((region, is_freed)) = live.chain(freed).min_by_key(|(region, _)| distance(region)) else {
        return (false, "nothing is allocated".into());
    };
    let Region { range, owner, .. } = region;
    let place = match address.checked_sub(range.start) {
        None => format!("{} before", amount(range.start - address)),
        Some(_) if address >= range.end => format!("{} after", amount(address - range.end)),
        Some(_) if !is_freed && bytes > range.end - address => {
            format!("runs {} over the end of", amount(bytes - (range.end - address)))
        }
        Some(offset) => format!("{} into", amount(offset)),
    };
    let (what, gone) = match owner {
        Owner::Program(Kind::Device | Kind::FineGrained) => ("device memory", "freed"),
        Owner::Program(Kind::Pinned | Kind::Coherent) => ("pinned memory", "freed"),
        Owner::Program(Kind::Managed | Kind::ManagedVariable) => ("managed memory", "freed"),
        Owner::Program(Kind::Registered) => ("registered memory", "unregistered"),
        Owner::Program(Kind::Image) => ("code and device variables", "unloaded"),
        Owner::Program(Kind::Mapped) => ("virtual memory", "unmapped"),
        Owner::DeviceHeap | Owner::Runtime => ("the device heap", "reset"),
    };
    let fate = if is_freed { format!(", since {gone}") } else { String::new() };
    let text = format!("{place} the {} of {what} at {:#x}{fate}", amount(range.end - range.start), range.start);
    (is_freed && range.contains(&address), text)
}
