//! Serves the calls that running kernels make to the host.
//!
//! A wave pops a packet from the free stack, fills it, pushes it on the ready stack and waits for the host to clear
//! its control word. The host's atomics are not atomic against the device's, so the host never pops. It need not: each
//! use of a packet has its own tag, so the new packets are those from the top down to the top that it saw last.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};
use std::time::{Duration, Instant};

use super::heap::DeviceHeap;
use super::messages::Messages;
use super::output;
use crate::runtime::Result;
use crate::runtime::memory::{Heaps, Span};
use crate::runtime::properties::Processors;
use crate::runtime::schedule::{Engine, worker};
use crate::translate::launch::HEARTBEAT_OFFSET;
use crate::util::lock::{Mutex, rank};
use crate::util::log;
use crate::vulkan::Placement;

// The buffer starts with the addresses of the headers, the payloads and the doorbell, both stacks, and the index mask.
const READY_STACK: u64 = 32;
/// A signal whose zeroed mailbox keeps waves from raising interrupts.
const DOORBELL: u64 = 256;
const HEADERS: u64 = 512;

// A header starts with the link to the next packet.
const HEADER_BYTES: u64 = 24;
const ACTIVE_LANES: u64 = 8;
const SERVICE: u64 = 16;
const CONTROL: u64 = 20;

/// Eight words for each of 64 lanes. A lane's answer replaces its first word.
const LANE_BYTES: u64 = 64;
const PAYLOAD_BYTES: u64 = 64 * LANE_BYTES;

const PRINTF: u32 = 2;
const DEVICE_MEMORY: u32 = 3;

/// Waves do not check for an empty stack, so each resident one needs a packet. This covers GPUs that do not tell.
const PACKETS_IF_UNKNOWN: u64 = 8192;
const SPARE_PACKETS: u64 = 64;

const SHORTEST_NAP: Duration = Duration::from_micros(10);
const LONGEST_NAP: Duration = Duration::from_millis(1);

pub struct Hostcall {
    /// In memory where a running kernel sees the host's writes.
    span: Span,
    packets: u64,
    heaps: Heaps,
    heap: Arc<DeviceHeap>,
    users: Mutex<Users, rank::Starter>,
    server: Mutex<Server, rank::Services>,
}

#[derive(Default)]
struct Users {
    leases: usize,
    has_worker: bool,
}

#[derive(Default)]
struct Server {
    /// The top of the ready stack at the last look.
    seen: u64,
    heartbeat: u32,
    messages: Messages,
}

/// A worker polls the buffer while one of these exists.
pub struct Lease(Arc<Hostcall>);

impl Lease {
    pub fn address(&self) -> u64 {
        self.0.span.address()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.0.users.lock().leases -= 1;
    }
}

fn payloads(packets: u64) -> u64 {
    (HEADERS + packets * HEADER_BYTES).next_multiple_of(PAYLOAD_BYTES)
}

impl Hostcall {
    pub fn new(engine: &Engine, heap: Arc<DeviceHeap>) -> Result<Self> {
        let processors = Processors::of(&engine.device.adapter);
        let packets = processors.most_waves.map_or(PACKETS_IF_UNKNOWN, u64::from) + SPARE_PACKETS;
        let span = engine.heaps.allocate(Placement::Upload, payloads(packets) + packets * PAYLOAD_BYTES)?;
        let (base, tag) = (span.address(), packets.next_power_of_two());
        let mut words = vec![base + HEADERS, base + payloads(packets), base + DOORBELL, tag, 0, tag - 1];
        words.resize(HEADERS as usize / 8, 0);
        words.extend((1..=packets).flat_map(|next| [if next < packets { tag | next } else { 0 }, 0, 0]));
        span.write(0, &words);
        let (users, server) = Default::default();
        Ok(Self { span, packets, heaps: engine.heaps.clone(), heap, users, server })
    }

    pub fn lease(self: &Arc<Self>) -> Lease {
        let mut users = self.users.lock();
        users.leases += 1;
        if !std::mem::replace(&mut users.has_worker, true) {
            let hostcall = self.clone();
            worker::run_unawaited(move || hostcall.poll());
        }
        Lease(self.clone())
    }

    /// The device cannot wake a thread. So this one sleeps in naps, which grow while no call comes.
    fn poll(&self) {
        let (mut server, mut last_call) = (self.server.lock(), Instant::now());
        while self.is_wanted() {
            self.beat(&mut server);
            let ready = if output::is_full() { Vec::new() } else { self.take_ready(&mut server) };
            if ready.is_empty() {
                std::thread::sleep((last_call.elapsed() / 4).clamp(SHORTEST_NAP, LONGEST_NAP));
                continue;
            }
            ready.into_iter().rev().for_each(|packet| self.serve(&mut server, packet));
            output::flush_soon();
            last_call = Instant::now();
        }
    }

    fn is_wanted(&self) -> bool {
        let mut users = self.users.lock();
        users.has_worker = users.leases > 0;
        users.has_worker
    }

    /// Tells waiting waves that it is worth their while.
    fn beat(&self, server: &mut Server) {
        server.heartbeat = server.heartbeat.wrapping_add(1);
        self.span.write(HEARTBEAT_OFFSET, &[server.heartbeat]);
        // This also empties the processor's write-combining buffers.
        fence(Ordering::SeqCst);
    }

    /// The packets that were pushed since the last look, newest first. Their links stay put until they are answered.
    fn take_ready(&self, server: &mut Server) -> Vec<u64> {
        let top = self.span.read::<u64>(READY_STACK);
        fence(Ordering::SeqCst);
        let (mut link, mut ready) = (top, Vec::new());
        while link != server.seen {
            let packet = link % self.packets.next_power_of_two();
            if packet >= self.packets || ready.len() as u64 == self.packets {
                log::notice("a kernel has overwritten the hostcall buffer; hipDeviceReset makes a new one");
                break;
            }
            ready.push(packet);
            link = self.span.read(HEADERS + packet * HEADER_BYTES);
        }
        server.seen = top;
        ready
    }

    /// Always answers, because the wave waits until it does.
    fn serve(&self, server: &mut Server, packet: u64) {
        let (header, payload) = (HEADERS + packet * HEADER_BYTES, payloads(self.packets) + packet * PAYLOAD_BYTES);
        let (lanes, service) = (self.span.read::<u64>(header + ACTIVE_LANES), self.span.read(header + SERVICE));
        for place in (0..64).filter(|lane| lanes >> lane & 1 != 0).map(|lane| payload + lane * LANE_BYTES) {
            let mut bytes = [0; LANE_BYTES as usize];
            self.span.read_bytes(place, &mut bytes);
            let words = std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
            let answer = catch_unwind(AssertUnwindSafe(|| self.answer(server, service, words)));
            self.span.write(place, &[answer.unwrap_or(0)]);
        }
        fence(Ordering::SeqCst);
        self.span.write(header + CONTROL, &[0u32]);
        self.beat(server);
    }

    fn answer(&self, server: &mut Server, service: u32, words: [u64; 8]) -> u64 {
        match (service, words) {
            (PRINTF, _) => server.messages.receive(words).unwrap_or(u64::MAX),
            (DEVICE_MEMORY, [0, size, ..]) => self.heap.allocate(&self.heaps, size).unwrap_or(0),
            (DEVICE_MEMORY, [address, ..]) => {
                if !self.heap.free(address) {
                    log::notice("a kernel freed memory that malloc in a kernel had not given, or freed it twice");
                }
                0
            }
            _ => {
                log::notice(&format!("a kernel called host service {service}; only printf and malloc are served"));
                0
            }
        }
    }
}
