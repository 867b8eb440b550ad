//! How commands show what they find.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use clap::ArgMatches;
pub use hipvk::tools::names::{demangled, printable};
use parking_lot::Mutex;
use serde_json::Value;

use crate::Result;

/// Prints the data if `--json` was given, and otherwise the lines.
pub fn print(options: &ArgMatches, data: &Value, lines: &[String]) -> Result<()> {
    let mut out = std::io::stdout().lock();
    if options.get_flag("json") {
        return Ok(writeln!(out, "{data:#}")?);
    }
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?)
}

pub fn size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).clamp(1, 4);
    format!("{:.1} {}iB", bytes as f64 / (1u64 << (10 * power)) as f64, ["K", "M", "G", "T"][power as usize - 1])
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A bar on stderr, if that is a terminal. It goes when this does.
pub struct Progress {
    total: usize,
    start: Instant,
    /// The steps done, and when the bar was last drawn.
    state: Option<Mutex<(usize, Instant)>>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let start = Instant::now();
        let progress = Self { total, start, state: std::io::stderr().is_terminal().then(|| Mutex::new((0, start))) };
        progress.state.as_ref().inspect(|_| progress.draw(0));
        progress
    }

    pub fn step(&self) {
        let Some(mut state) = self.state.as_ref().map(Mutex::lock) else { return };
        state.0 += 1;
        if state.1.elapsed() > Duration::from_millis(100) {
            state.1 = Instant::now();
            self.draw(state.0);
        }
    }

    fn draw(&self, done: usize) {
        const WIDTH: usize = 30;
        let bar = "#".repeat(WIDTH * done / self.total.max(1));
        let left = (done > 0).then(|| self.start.elapsed().mul_f64((self.total - done) as f64 / done as f64).as_secs());
        let left = left.map(|seconds| format!(", {}:{:02} left", seconds / 60, seconds % 60)).unwrap_or_default();
        _ = std::io::stderr()
            .write_all(format!("\r[{bar:WIDTH$}] {done}/{} kernels{left}\x1b[K", self.total).as_bytes());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.state.as_ref().inspect(|_| _ = std::io::stderr().write_all(b"\r\x1b[K"));
    }
}
