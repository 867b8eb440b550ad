//! A run of commands that is submitted as one.

use std::sync::LazyLock;
use std::time::Instant;

use smallvec::SmallVec;

use super::stopwatch::Stopwatch;
use super::{Command, Engine, Input, Point, Sequence};
use crate::runtime::Result;
use crate::runtime::code::set_address;
use crate::runtime::memory::Span;
use crate::runtime::services::Provisions;
use crate::translate::launch;
use crate::vulkan::{Ability, Placement, Recording};

/// The alignment of launch blocks. The first slot of a batch's upload is for its timestamp.
const SLOT_BYTES: u64 = 64;
/// The word of the dispatch packet that holds the address of the arguments.
const PACKET_ARGUMENTS: usize = launch::PACKET + 10;

pub struct Batch {
    /// Only the last can be a marker.
    pub commands: Vec<Command>,
    pub recording: Recording,
    upload: Option<Span>,
    pub provisions: Provisions,
    stopwatch: Option<Box<Stopwatch>>,
}

fn upload_bytes(command: &Command) -> u64 {
    match command {
        Command::Dispatch(dispatch) => match &dispatch.input {
            Input::Block(block) => (size_of_val(&**block) as u64).next_multiple_of(SLOT_BYTES),
            Input::Push(_) => 0,
        },
        Command::Marker(Some(_)) => SLOT_BYTES,
        _ => 0,
    }
}

impl Batch {
    /// Records the commands that run on the device. Their programs are built. They are taken only on success.
    pub fn record(sequence: &Sequence, queue: usize, commands: &mut Vec<Command>) -> Result<Self> {
        let engine = &sequence.engine;
        let mut stopwatch = Stopwatch::new(sequence, commands.len());
        let mut mark = |recording: &mut Recording| stopwatch.iter_mut().for_each(|watch| watch.mark(recording));
        let mut batch = Self::record_into(engine, Some(queue), engine.queue(queue).record()?, commands, &mut mark)?;
        mark(&mut batch.recording);
        batch.stopwatch = stopwatch;
        Ok(batch)
    }

    /// The same into a recording that has begun, with a call of `before` ahead of each command. With no queue,
    /// the commands are replayable.
    pub fn record_into(
        engine: &Engine,
        queue: Option<usize>,
        mut recording: Recording,
        commands: &mut Vec<Command>,
        mut before: impl FnMut(&mut Recording),
    ) -> Result<Self> {
        let bytes: u64 = commands.iter().map(upload_bytes).sum();
        let upload = (bytes > 0).then(|| engine.heaps.allocate(Placement::Upload, SLOT_BYTES + bytes)).transpose()?;
        let uploads = || upload.as_ref().expect("the command has bytes to upload");
        let mut offset = SLOT_BYTES;
        let mut provisions = Provisions::default();
        for command in commands.iter() {
            before(&mut recording);
            match command {
                Command::Dispatch(dispatch) => {
                    let pushed: SmallVec<[u32; 64]>;
                    let push = match &dispatch.input {
                        Input::Push(words) => &words[..],
                        Input::Block(block) => {
                            let mut block = SmallVec::<[u32; 256]>::from_slice(block);
                            if let Some(queue) = queue {
                                provisions.supply(engine, queue, dispatch, &mut block)?;
                            }
                            place_block(&mut block, uploads(), offset);
                            offset += upload_bytes(command);
                            pushed = dispatch.program.kernel.push_words.iter().map(|&at| block[at as usize]).collect();
                            &pushed[..]
                        }
                    };
                    // SAFETY: a dispatch is within the limits. What a kernel touches is the program's responsibility.
                    unsafe { recording.dispatch(dispatch.program.build(engine)?, push, dispatch.groups) };
                }
                // SAFETY: a copy is inside its spans, not empty and free of overlap.
                Command::Copy { to, from, size } => unsafe { recording.copy(to.in_buffer(), from.in_buffer(), *size) },
                // SAFETY: a fill is inside its span, not empty and aligned.
                Command::Fill { to, word, size } => unsafe { recording.fill(to.in_buffer(), *word, *size) },
                // SAFETY: an image's commands go to its own device.
                Command::Prepare(image) => unsafe { recording.prepare(image) },
                Command::CopyImage { image, region, memory, to_image } => {
                    // SAFETY: the region is inside both, and an array's image is prepared before the array exists.
                    unsafe { recording.copy_image(image, *region, memory.in_buffer(), *to_image) };
                }
                // SAFETY: the command keeps the replay, whose recording is sealed.
                Command::Replay(replay) => unsafe { recording.execute(&replay.build(engine)?.recording) },
                Command::Marker(Some(_)) if engine.device.adapter.has(Ability::HostQueries) => {
                    // SAFETY: a batch has one marker at most, and a replay has none.
                    unsafe { recording.note_time() }?;
                }
                Command::Marker(Some(_)) if engine.device.adapter.has(Ability::Timestamps) => {
                    // SAFETY: the first slot of the upload is aligned and has no other use.
                    unsafe { recording.store_time((uploads().buffer(), uploads().address())) }?;
                }
                Command::Marker(_) | Command::Wait(_) | Command::Host(_) | Command::Hold(_) => {}
            }
        }
        Ok(Self { commands: std::mem::take(commands), recording, upload, provisions, stopwatch: None })
    }

    pub fn awaited(&self) -> impl Iterator<Item = &Point> {
        self.commands.iter().filter_map(|command| if let Command::Wait(point) = command { Some(point) } else { None })
    }

    /// Collects what an ended batch has to tell: its timestamp, what it printed, and whether a kernel trapped.
    pub fn collect(&self, engine: &Engine) -> Result<()> {
        self.provisions.collect();
        self.stopwatch.iter().for_each(|watch| watch.report(engine, &self.commands));
        self.commands.iter().try_for_each(|command| match command {
            Command::Dispatch(dispatch) => dispatch.program.check(),
            Command::Replay(replay) => replay.build(engine)?.collect(engine),
            Command::Marker(Some(time)) => self.time(engine).map(|ticks| _ = time.set(ticks)),
            _ => Ok(()),
        })
    }

    /// The time of an ended batch's timed marker.
    fn time(&self, engine: &Engine) -> Result<u64> {
        static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
        let adapter = &engine.device.adapter;
        match &self.upload {
            // SAFETY: the marker was recorded in this way.
            _ if adapter.has(Ability::HostQueries) => Ok(unsafe { self.recording.noted_time() }?),
            Some(upload) if adapter.has(Ability::Timestamps) => Ok(upload.read(0)),
            _ => Ok(EPOCH.elapsed().as_nanos() as u64),
        }
    }
}

/// Writes a launch block into the upload, with its own addresses filled in.
fn place_block(block: &mut [u32], upload: &Span, offset: u64) {
    let address = upload.address() + offset;
    set_address(block, launch::SELF_ADDRESS, address);
    set_address(block, PACKET_ARGUMENTS, address + 4 * launch::ARGUMENTS as u64);
    upload.write(offset, block);
}
