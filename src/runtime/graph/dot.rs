//! A graph in Graphviz's DOT language.

use super::{Graph, Operation};
use crate::abi::*;
use crate::runtime::sharing::semaphore::{Action, Parameters};
use crate::runtime::texture::End;
use crate::util::names::printable;

impl Graph {
    pub fn dot(&self, flags: hipGraphDebugDotFlags) -> String {
        format!("digraph dot {{\n{}}}\n", self.cluster(flags, &mut 0))
    }

    /// Graphs and nodes are numbered in order, so that equal graphs give equal text.
    fn cluster(&self, flags: hipGraphDebugDotFlags, graphs: &mut usize) -> String {
        let (body, graph) = (self.body.lock(), *graphs);
        *graphs += 1;
        let ids: Vec<_> = body.nodes.keys().collect();
        let name = |id: &u64| format!("\"graph_{graph}_node_{}\"", ids.partition_point(|other| *other < id));
        let wanted = |flag| flags & (flag | hipGraphDebugDotFlagsVerbose) != 0;
        let (mut text, mut children) =
            (format!("subgraph cluster_{graph} {{\nlabel=\"graph_{graph}\"\n"), String::new());
        for (id, node) in &body.nodes {
            let (title, details) = describe(&node.operation);
            let mut lines = vec![title];
            if let Operation::Child(child) = &node.operation {
                lines.push(format!("graph_{graphs}"));
                children += &child.cluster(flags, graphs);
            }
            lines.extend(details.into_iter().filter(|(flag, _)| wanted(*flag)).map(|(_, line)| line));
            lines.extend(wanted(hipGraphDebugDotFlagsHandles).then(|| format!("node {id:#x}")));
            let lines: Vec<_> = lines.iter().map(|line| quoted(line)).collect();
            text += &format!("{} [shape=box label=\"{}\"];\n", name(id), lines.join("\\n"));
            text.extend(node.dependents.iter().map(|to| format!("{} -> {};\n", name(id), name(to))));
        }
        text + "}\n" + &children
    }
}

/// Text for a label, in which Graphviz would read escapes and entities.
fn quoted(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// A title, and lines that each have the flag that asks for them.
fn describe(operation: &Operation) -> (String, Vec<(hipGraphDebugDotFlags, String)>) {
    let with = |title: &str, flag, line| (title.to_string(), vec![(flag, line)]);
    match operation {
        Operation::Empty => ("EMPTY".into(), Vec::new()),
        Operation::Child(_) => ("GRAPH".into(), Vec::new()),
        Operation::Kernel(kernel) => {
            let (launch, attributes) = (kernel.launch, kernel.attributes);
            let shape = format!("grid {:?} block {:?} shared {}", launch.blocks, launch.block, launch.dynamic_lds);
            let hints = format!("cooperative {} priority {}", attributes.cooperative, attributes.priority);
            let lines = vec![
                (hipGraphDebugDotFlagsKernelNodeParams, shape),
                (hipGraphDebugDotFlagsKernelNodeAttributes, hints),
            ];
            (format!("KERNEL {}", kernel.function.name), lines)
        }
        Operation::Memcpy(copy) => {
            let [from, to] = [&copy.from, &copy.to].map(|end| match end {
                End::Memory(slices) => format!("{:#x}", slices.rows.address),
                End::Array(array, origin) => format!("array {:#x} at {origin:?}", array.handle()),
            });
            let line = format!("{from} to {to} size {:?}", copy.size);
            with(&format!("MEMCPY {}", copy.route()), hipGraphDebugDotFlagsMemcpyNodeParams, line)
        }
        Operation::Memset(fill) => {
            let hipMemsetParams { dst, elementSize: element, height, pitch, value, width } = fill.parameters;
            let line =
                format!("{dst:?} value {value:#x} element {element} width {width} height {height} pitch {pitch}");
            with("MEMSET", hipGraphDebugDotFlagsMemsetNodeParams, line)
        }
        Operation::Words(words) => {
            with("BATCH_MEM_OP", hipGraphDebugDotFlagsVerbose, format!("{} operations", words.operations.len()))
        }
        Operation::Host(function, data) => {
            with("HOST", hipGraphDebugDotFlagsHostNodeParams, format!("function {function:?} data {data:#x}"))
        }
        Operation::Record(_, event) => {
            with("EVENT_RECORD", hipGraphDebugDotFlagsEventNodeParams, format!("event {event:#x}"))
        }
        Operation::Wait(_, event) => {
            with("EVENT_WAIT", hipGraphDebugDotFlagsEventNodeParams, format!("event {event:#x}"))
        }
        Operation::Semaphores(own) => {
            let (title, flag) = match own.action {
                Action::Signal => ("EXT_SEMAPHORE_SIGNAL", hipGraphDebugDotFlagsExtSemasSignalNodeParams),
                Action::Wait => ("EXT_SEMAPHORE_WAIT", hipGraphDebugDotFlagsExtSemasWaitNodeParams),
            };
            let uses = own.handles.iter().zip(&own.parameters);
            let line =
                |(handle, with): (&u64, &Parameters)| (flag, format!("semaphore {handle:#x} value {}", with.value));
            (title.into(), uses.map(line).collect())
        }
        Operation::Allocate(block, request) => {
            with("MEM_ALLOC", hipGraphDebugDotFlagsVerbose, format!("{:#x} size {}", block.address(), request.size))
        }
        Operation::Free(block) => with("MEM_FREE", hipGraphDebugDotFlagsVerbose, format!("{:#x}", block.address())),
    }
}
