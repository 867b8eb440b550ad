//! `hipvk run --trace`.

use std::collections::BTreeSet;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::scratch;
use crate::{ends_with, hipvk, sample};

const SQUARE: &str = "sample::square(int*)";

fn traced(folder: &Path, words: &[&str]) -> Command {
    hipvk(folder, &[&["run", "--trace", "trace.json"], words].concat())
}

/// The events that have this name.
fn events(folder: &Path, name: &str) -> Vec<Value> {
    let trace: Value = serde_json::from_slice(&std::fs::read(folder.join("trace.json")).unwrap()).unwrap();
    trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == name).cloned().collect()
}

fn span(event: &Value) -> (f64, f64) {
    let start = event["ts"].as_f64().unwrap();
    (start, start + event["dur"].as_f64().unwrap())
}

#[test]
fn calls_are_on_their_thread_and_device_work_on_its_stream() {
    let folder = scratch("trace");
    let mut command = traced(&folder, &[sample(), "streams"]);
    command
        .env("VK_ADD_LAYER_PATH", crate::cached("vulkan/layers"))
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    let (out, errors) = ends_with(0, &mut command);
    assert_eq!(out, "", "the validation layer spoke");
    let row = errors.lines().find(|line| line.ends_with(SQUARE)).unwrap();
    assert!(row.split_whitespace().nth(2) == Some("3") && errors.contains("5 kernel runs"), "{errors}");

    let named = |name| events(&folder, name);
    let tracks = |name| -> Vec<_> {
        let labels = named("thread_name");
        let label =
            |event: &Value| labels.iter().find(|label| label["tid"] == event["tid"]).unwrap()["args"]["name"].clone();
        named(name).iter().map(label).collect()
    };
    let (null, other) = ("device 0 null stream", "device 0 stream 1");
    assert_eq!(tracks("void sample::reverse<int>(int*)"), [null, other]);
    assert_eq!(tracks("copy device to host"), [null, other, other]);
    assert_eq!((tracks(SQUARE), tracks("fill")), (vec![other.into(); 3], vec![other.into()]));

    let (refused, wait) = (&named("hipSetDevice")[0], &named("hipStreamSynchronize")[2]);
    assert_eq!([&refused["args"]["result"], &wait["args"]["result"]], ["hipErrorInvalidDevice", "hipSuccess"]);
    assert!(refused["args"]["arguments"].as_str().unwrap().ends_with("=99") && refused["tid"] == refused["pid"]);
    for (kernel, launch) in named(SQUARE).iter().zip(named("hipGraphLaunch")) {
        let (start, end) = span(kernel);
        assert!(span(&launch).0 < start && start < end && end < span(wait).1, "{kernel} {launch} {wait}");
    }
    assert_eq!(named("lift").len(), 2);
}

#[test]
fn children_share_the_file() {
    let folder = scratch("trace children");
    ends_with(7, &mut traced(&folder, &["sh", "-c", "\"$0\" square && cd / && \"$0\" fork; exit 7", sample()]));
    for name in [SQUARE, "hipMalloc", "process_name"] {
        let processes: Vec<_> = events(&folder, name).iter().map(|event| event["pid"].as_u64()).collect();
        assert_eq!((processes.len(), BTreeSet::from_iter(processes).len()), (3, 3), "{name}");
    }
}

#[test]
fn a_crash_or_a_signal_leaves_a_whole_file_and_ends_the_command_alike() {
    let folder = scratch("trace signals");
    let crashed = traced(&folder, &["sh", "-c", "ulimit -c 0; exec \"$0\" crash", sample()]).output().unwrap();
    assert_eq!((crashed.status.signal(), events(&folder, SQUARE).len()), (Some(libc::SIGABRT), 1));

    let mut command = traced(&folder, &["sh", "-c", "echo; exec sleep 60"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    ends_with(0, Command::new("sh").args(["-c", &format!("kill {}", child.id())]));
    assert_eq!((child.wait().unwrap().signal(), events(&folder, SQUARE).len()), (Some(libc::SIGTERM), 0));

    ends_with(127, &mut traced(&folder, &["./absent"]));
    assert_eq!(ends_with(125, &mut hipvk(&folder, &["run", "--trace", "no/folder", "echo"])).0, "");
}

#[test]
fn a_file_that_is_not_the_buffer_is_left_alone() {
    let folder = scratch("trace stale");
    std::fs::write(folder.join("other"), [0; 4096]).unwrap();
    let (_, errors) = ends_with(0, hipvk(&folder, &["run", sample(), "arch"]).env("HIPVK_TRACE_BUFFER", "5:other"));
    assert!(errors.contains("not in the trace") && std::fs::read(folder.join("other")).unwrap() == [0; 4096]);
}
