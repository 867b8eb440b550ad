//! Stream capture: what is enqueued on a capturing stream becomes a node, and events become edges.

// The modes keep their C names in patterns.
#![allow(non_upper_case_globals)]

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, Operation};
use crate::abi::*;
use crate::runtime::event::Event;
use crate::runtime::handles::unique_id;
use crate::runtime::schedule::Role;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};
use crate::util::lock::{Mutex, rank};
use crate::util::log;

static CAPTURES: Mutex<Vec<Capture>, rank::Captures> = Mutex::new(Vec::new());
/// The length of `CAPTURES`, so that a program that captures nothing takes no lock.
static COUNT: AtomicUsize = AtomicUsize::new(0);

// Neither has a destructor, so both still work in exit handlers.
thread_local! {
    static MODE: Cell<hipStreamCaptureMode> = const { Cell::new(hipStreamCaptureModeGlobal) };
    static THREAD: u64 = unique_id();
}

struct Capture {
    id: u64,
    graph: Arc<Graph>,
    mode: hipStreamCaptureMode,
    thread: u64,
    invalidated: bool,
    /// The first began the capture. Each has the nodes that its next node will depend on.
    streams: Vec<(Stream, Vec<u64>)>,
    /// The events whose latest record is in the capture, by address, each with the nodes that it stands for.
    events: FxHashMap<usize, (Arc<Event>, Vec<u64>)>,
    /// The captured nodes that must lead back to the first stream.
    unjoined: FxHashSet<u64>,
}

pub struct Info {
    pub id: u64,
    pub graph: u64,
    pub invalidated: bool,
    /// They stay in place until the next call on the stream.
    pub dependencies: (*const u64, usize),
}

impl Capture {
    fn check(&self) -> Result<()> {
        if self.invalidated { Err(hipErrorStreamCaptureInvalidated.into()) } else { Ok(()) }
    }

    /// Whether every captured node comes before the end of the first stream, or before a node that the program added
    /// or took out of the capture itself.
    fn is_joined(&self) -> bool {
        let body = self.graph.body.lock();
        let is_loose = |id: &u64| body.nodes.get(id).is_some_and(|node| node.dependents.is_empty());
        !self.unjoined.iter().any(|id| is_loose(id) && !self.streams[0].1.contains(id))
    }
}

pub fn any() -> bool {
    COUNT.load(Ordering::Acquire) > 0
}

/// The index of the stream's capture, and the stream's in that.
fn locate(captures: &[Capture], stream: &Stream) -> Option<(usize, usize)> {
    let within = |capture: &Capture| capture.streams.iter().position(|(other, _)| other.is(stream));
    captures.iter().enumerate().find_map(|(index, capture)| Some((index, within(capture)?)))
}

/// Acts on the stream's capture and its index there, if it is capturing.
fn with<T>(stream: &Stream, action: impl FnOnce(&mut Capture, usize) -> T) -> Option<T> {
    let mut captures = any().then(|| CAPTURES.lock())?;
    let (capture, index) = locate(&captures, stream)?;
    Some(action(&mut captures[capture], index))
}

/// Invalidates the captures that a call would harm, and fails with `code` if there are any.
fn invalidate(code: hipError_t, harmed: impl Fn(&Capture) -> bool) -> Result<()> {
    let Some(mut captures) = any().then(|| CAPTURES.lock()) else { return Ok(()) };
    let count = captures.iter_mut().filter(|capture| harmed(capture)).map(|capture| capture.invalidated = true).count();
    if count == 0 { Ok(()) } else { Err(code.into()) }
}

fn remove(condition: impl Fn(&Capture) -> bool) -> Vec<Capture> {
    let mut captures = CAPTURES.lock();
    let removed = captures.extract_if(.., |capture| condition(capture)).collect();
    COUNT.store(captures.len(), Ordering::Release);
    removed
}

/// Whether the null stream would wait for a stream of the capture.
fn blocks(capture: &Capture, null: &Stream) -> bool {
    let blocking = |stream: &Stream| stream.role() == Role::Blocking && Arc::ptr_eq(&stream.context, &null.context);
    null.role() == Role::Null && capture.streams.iter().any(|(stream, _)| blocking(stream))
}

fn includes(capture: &Capture, stream: &Stream) -> bool {
    capture.streams.iter().any(|(other, _)| other.is(stream))
}

/// Sets the thread's mode, and returns the one that it had.
pub fn exchange_mode(mode: hipStreamCaptureMode) -> hipStreamCaptureMode {
    MODE.replace(mode)
}

pub fn begin(stream: &Stream, mode: hipStreamCaptureMode, graph: &Arc<Graph>, dependencies: &[u64]) -> Result<()> {
    if stream.role() == Role::Null {
        return Err(hipErrorStreamCaptureUnsupported.into());
    }
    let mut captures = CAPTURES.lock();
    if locate(&captures, stream).is_some() {
        return Err(hipErrorIllegalState.into());
    }
    graph.body.lock().check(dependencies)?;
    captures.push(Capture {
        id: unique_id(),
        graph: graph.clone(),
        mode,
        thread: THREAD.with(|id| *id),
        invalidated: false,
        streams: vec![(stream.clone(), dependencies.to_vec())],
        events: FxHashMap::default(),
        unjoined: FxHashSet::default(),
    });
    COUNT.store(captures.len(), Ordering::Release);
    Ok(())
}

/// The capture goes on if this is the wrong stream or thread. Otherwise it ends, even if it has failed.
pub fn end(stream: &Stream) -> Result<Arc<Graph>> {
    let id = with(stream, |capture, index| match capture.mode {
        _ if index > 0 => Err(hipErrorStreamCaptureUnmatched),
        hipStreamCaptureModeRelaxed => Ok(capture.id),
        _ if capture.thread == THREAD.with(|id| *id) => Ok(capture.id),
        _ => Err(hipErrorStreamCaptureWrongThread),
    });
    let id = id.ok_or(hipErrorIllegalState)??;
    let capture = remove(|capture| capture.id == id).pop().ok_or(hipErrorIllegalState)?;
    capture.check()?;
    if capture.is_joined() { Ok(capture.graph) } else { Err(hipErrorStreamCaptureUnjoined.into()) }
}

/// Ends the capture that a destroyed stream began, or takes the stream out of the one that it joined.
pub(in crate::runtime) fn forget_stream(stream: &Stream) {
    if with(stream, |capture, index| (index > 0).then(|| capture.streams.remove(index))).is_some() {
        remove(|capture| capture.streams[0].0.is(stream));
    }
}

pub(in crate::runtime) fn abandon_all(context: &Arc<Context>) {
    remove(|capture| capture.streams.iter().any(|(stream, _)| Arc::ptr_eq(&stream.context, context)));
}

pub fn is_capturing(stream: &Stream) -> bool {
    with(stream, |_, _| ()).is_some()
}

/// The null stream cannot be asked while a blocking stream is capturing.
pub fn info(stream: &Stream) -> Result<Option<Info>> {
    if any() && CAPTURES.lock().iter().any(|capture| blocks(capture, stream)) {
        return Err(hipErrorStreamCaptureImplicit.into());
    }
    Ok(with(stream, |capture, index| {
        let dependencies = &capture.streams[index].1;
        let dependencies = (dependencies.as_ptr(), dependencies.len());
        Info { id: capture.id, graph: capture.graph.handle, invalidated: capture.invalidated, dependencies }
    }))
}

/// Has `add` make a node with the dependencies that it is given, and puts that node at the stream's end.
pub fn extend(stream: &Stream, add: impl FnOnce(&Arc<Graph>, &[u64]) -> Result<u64>) -> Result<()> {
    let added = with(stream, |capture, index| {
        capture.check()?;
        let node = add(&capture.graph, &capture.streams[index].1)?;
        capture.streams[index].1 = vec![node];
        capture.unjoined.insert(node);
        Ok(())
    });
    added.ok_or(hipErrorIllegalState)?
}

pub fn add(stream: &Stream, operation: Operation) -> Result<()> {
    extend(stream, |graph, dependencies| graph.add(dependencies, operation))
}

/// Adds to the nodes that the stream's next node will depend on, or replaces them.
pub fn update_dependencies(stream: &Stream, nodes: &[u64], replace: bool) -> Result<()> {
    let updated = with(stream, |capture, index| {
        capture.check()?;
        nodes.iter().try_for_each(|&node| capture.graph.body.lock().check(&[node]))?;
        let dependencies = &mut capture.streams[index].1;
        if replace {
            dependencies.drain(..).filter(|old| !nodes.contains(old)).for_each(|old| _ = capture.unjoined.remove(&old));
        }
        merge(dependencies, nodes);
        Ok(())
    });
    updated.ok_or(hipErrorIllegalState)?
}

fn merge(dependencies: &mut Vec<u64>, nodes: &[u64]) {
    for node in nodes {
        if !dependencies.contains(node) {
            dependencies.push(*node);
        }
    }
}

fn key(event: &Event) -> usize {
    std::ptr::from_ref(event) as usize
}

/// Records an event, in the stream's capture if it has one.
pub fn record_event(event: &Arc<Event>, stream: &Stream) -> Result<()> {
    if any() {
        CAPTURES.lock().iter_mut().for_each(|capture| _ = capture.events.remove(&key(event)));
    }
    let captured = with(stream, |capture, index| {
        capture
            .check()
            .map(|()| _ = capture.events.insert(key(event), (event.clone(), capture.streams[index].1.clone())))
    });
    captured.unwrap_or_else(|| event.record(stream))
}

/// Makes a stream wait for an event. A captured event draws the stream into its capture.
pub fn wait_for_event(event: &Event, stream: &Stream) -> Result<()> {
    if let Some(mut captures) = any().then(|| CAPTURES.lock()) {
        let own = locate(&captures, stream);
        if let Some(source) = captures.iter().position(|capture| capture.events.contains_key(&key(event))) {
            return join(&mut captures, source, own, event, stream);
        }
        let began_later = |(stream, _): &(Stream, _)| event.point().is_some_and(|point| stream.holds(&point));
        if own.is_some_and(|(own, _)| captures[own].streams.iter().any(began_later)) {
            return Err(hipErrorStreamCaptureIsolation.into());
        }
    }
    // As on AMD's runtime, a wait for work outside the capture holds the stream, and is no part of the graph.
    event.hold(stream);
    Ok(())
}

fn join(
    captures: &mut [Capture],
    source: usize,
    own: Option<(usize, usize)>,
    event: &Event,
    stream: &Stream,
) -> Result<()> {
    if let Some((own, _)) = own.filter(|(own, _)| *own != source) {
        [own, source].into_iter().for_each(|index| captures[index].invalidated = true);
        return Err(hipErrorStreamCaptureMerge.into());
    }
    let capture = &mut captures[source];
    capture.check()?;
    let nodes = &capture.events[&key(event)].1;
    match own {
        Some((_, index)) => merge(&mut capture.streams[index].1, nodes),
        None if stream.role() == Role::Null => return Err(hipErrorInvalidHandle.into()),
        None => capture.streams.push((stream.clone(), nodes.clone())),
    }
    Ok(())
}

/// For a call that asks about an event's progress.
pub fn forbid_captured(event: &Event) -> Result<()> {
    invalidate(hipErrorCapturedEvent, |capture| capture.events.contains_key(&key(event)))
}

/// For a call that cannot be captured.
pub fn forbid_on(stream: &Stream) -> Result<()> {
    invalidate(hipErrorStreamCaptureUnsupported, |capture| includes(capture, stream))
}

/// For a call that waits for the whole device.
pub fn forbid_on_device(context: &Arc<Context>) -> Result<()> {
    let harmed = |capture: &Capture| capture.streams.iter().any(|(stream, _)| Arc::ptr_eq(&stream.context, context));
    invalidate(hipErrorStreamCaptureUnsupported, harmed)
}

/// For a synchronous copy or fill in the stream.
pub fn forbid_blocking(stream: &Stream) -> Result<()> {
    invalidate(hipErrorStreamCaptureImplicit, |capture| includes(capture, stream) || blocks(capture, stream))
}

/// For a call whose effect a graph would miss, such as an allocation. The modes say which captures forbid it.
pub fn forbid_unsafe() -> Result<()> {
    invalidate(hipErrorStreamCaptureUnsupported, |capture| match (MODE.get(), capture.mode) {
        (hipStreamCaptureModeRelaxed, _) | (_, hipStreamCaptureModeRelaxed) => false,
        (hipStreamCaptureModeGlobal, hipStreamCaptureModeGlobal) => true,
        _ => capture.thread == THREAD.with(|id| *id),
    })
}

/// For a call that asks about a stream's progress.
pub fn forbid_query(stream: &Stream) -> Result<()> {
    if stream.role() == Role::Null { Ok(()) } else { forbid_on(stream).and_then(|()| forbid_unsafe()) }
}

/// Whether commands must be dropped, because they come from a call that has no node and the stream is capturing.
pub(in crate::runtime) fn refuses_commands(stream: &Stream) -> bool {
    let refused = forbid_on(stream).is_err();
    if refused {
        log::notice("a call that has no graph node invalidated a stream capture; make it outside the capture");
    }
    refused
}
