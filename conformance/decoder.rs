//! Checks that the decoder gives every instruction of real libraries the size and the text that llvm-objdump does.
//!
//! The libraries come from the tool cache. `scripts/install rocrand` enables the default trial; the others are
//! long, and run with `--include-ignored`.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use hipvk::code_object::{CodeObject, FatBinary, HostBundles};
use hipvk::isa::{Generation, Instruction, Op, Select, WaveSize, decode};
use libtest_mimic::{Arguments, Failed, Trial};

struct Library {
    /// Its name for `scripts/install`.
    component: &'static str,
    file: &'static str,
    processors: &'static [&'static str],
    long: bool,
}

/// The other RDNA targets that sid builds for, gfx1101 and gfx1102, have the instructions of gfx1100.
const SID_TARGETS: &[&str] = &["gfx1010", "gfx1030", "gfx1100"];
const ALL_SID_TARGETS: &[&str] = &["gfx900", "gfx906", "gfx908", "gfx90a", "gfx1010", "gfx1030", "gfx1100"];

static LIBRARIES: [Library; 5] = [
    Library {
        component: "rocrand",
        file: "librocrand.so.1",
        processors: &["gfx906", "gfx90a", "gfx1030"],
        long: false,
    },
    Library { component: "sid", file: "librocrand.so.1", processors: ALL_SID_TARGETS, long: true },
    Library {
        component: "rocsparse",
        file: "librocsparse.so.0",
        processors: &["gfx906", "gfx90a", "gfx1030"],
        long: true,
    },
    Library { component: "sid-sparse", file: "librocsparse.so.1", processors: ALL_SID_TARGETS, long: true },
    Library { component: "ggml", file: "ggml/backends0/libggml-hip.so", processors: SID_TARGETS, long: true },
];

fn cache() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(".cache")
}

impl Library {
    fn path(&self) -> PathBuf {
        cache().join(self.component).join("usr/lib/x86_64-linux-gnu").join(self.file)
    }

    fn check(&self, processor: &str) -> Result<(), Failed> {
        let file =
            File::open(self.path()).map_err(|error| format!("{error}: run scripts/install {}", self.component))?;
        let mut comparison = Comparison::default();
        let scratch = format!("decoder-{}-{}-{processor}.co", std::process::id(), self.component);
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join(scratch);
        for image in HostBundles::new(file)? {
            let image = image?;
            let bundle = FatBinary::parse(&image)?;
            for entry in bundle.entries().iter().filter(|entry| entry.target.processor == processor) {
                let object = bundle.code_object(entry)?;
                fs::write(&scratch, object.file())?;
                let outcome = comparison.add(&object, &scratch);
                fs::remove_file(&scratch)?;
                outcome?;
            }
        }
        println!(
            "{} instructions, {} distinct, {} beyond LLVM 19",
            comparison.instructions,
            comparison.seen.len(),
            comparison.beyond_llvm
        );
        if comparison.instructions == 0 {
            return Err(format!("the library has no code for {processor}").into());
        }
        if comparison.differences.is_empty() {
            return Ok(());
        }
        Err(comparison.differences.into_values().collect::<Vec<_>>().join("\n").into())
    }
}

#[derive(Default)]
struct Comparison {
    instructions: u64,
    seen: HashSet<(WaveSize, String)>,
    /// How many instructions had a text that llvm-objdump cannot judge.
    beyond_llvm: u64,
    /// An example for each mnemonic that differs.
    differences: BTreeMap<String, String>,
}

impl Comparison {
    /// Compares the functions of `object`, of which `path` holds a copy.
    fn add(&mut self, object: &CodeObject, path: &Path) -> Result<(), Failed> {
        let Some(kernel) = object.kernel_names().next() else { return Ok(()) };
        let generation = Generation::from_processor(object.processor()).ok_or("unknown processor")?;
        let wave_size = WaveSize::from_lanes(object.kernel(kernel)?.wave_size).ok_or("unknown wave size")?;
        let mut objdump = Command::new(cache().join("bin/llvm-objdump"))
            .args(["--disassemble", &format!("--mattr=+wavefrontsize{}", wave_size.lanes())])
            .arg(path)
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("llvm-objdump: {error}: run scripts/install"))?;
        let decode_at =
            |address| decode(object.bytes_from(address).unwrap_or_default(), address, generation, wave_size);
        // Having rejected an instruction, llvm-objdump is out of step until it meets one of the real boundaries.
        let mut boundary = None;
        for line in BufReader::new(objdump.stdout.take().ok_or("no pipe")?).lines() {
            let line = line?;
            // An instruction reads `text // address: dwords <target>`.
            let Some((text, comment)) = line.split_once("// ") else { continue };
            let (address, rest) = comment.split_once(": ").ok_or_else(|| format!("cannot read {line:?}"))?;
            let address = u64::from_str_radix(address, 16)?;
            while let Some(next) = boundary.filter(|&next| next <= address) {
                boundary = if next < address { Some(decode_at(next)?.next_address()) } else { None };
            }
            // The padding between functions is not code.
            if boundary.is_some() || object.function_at(address).is_none() {
                continue;
            }
            self.instructions += 1;
            let words = rest.split_once(" <").map_or(rest, |(words, _)| words);
            let mnemonic = text.split_whitespace().next().unwrap_or_default();
            let rejected = mnemonic == ".long";
            if !self.seen.insert((wave_size, words.to_owned())) && !rejected {
                continue;
            }
            let size = 4 * words.split_whitespace().count();
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            match decode_at(address) {
                Ok(found) if usize::from(found.size) == size && found.to_string() == text => {}
                // LLVM 19 drops or rejects most of gfx11's high halves; the unit tests have them from LLVM 22.
                Ok(found)
                    if generation.is_gfx11_or_later()
                        && is_true16(&found)
                        && (rejected || usize::from(found.size) == size) =>
                {
                    self.beyond_llvm += 1;
                    boundary = Some(found.next_address());
                }
                found => {
                    let found = found.map(|found| (found.to_string(), found.size));
                    self.differences.insert(mnemonic.to_owned(), format!("{words}: {text}, but found {found:?}"));
                }
            }
        }
        if objdump.wait()?.success() { Ok(()) } else { Err("llvm-objdump failed".into()) }
    }
}

/// Whether the instruction names a high half, or exists only to move halves.
fn is_true16(instruction: &Instruction) -> bool {
    let mut operands = instruction.src.iter().chain([&instruction.dst]);
    operands.any(|operand| operand.select == Select::Word1 && !operand.ty.is_packed())
        || matches!(instruction.op, Op::v_mov_b16 | Op::v_swap_b16)
}

fn main() -> ExitCode {
    let trials = LIBRARIES.iter().flat_map(|library| {
        library.processors.iter().map(move |processor| {
            Trial::test(format!("{}::{processor}", library.component), move || library.check(processor))
                .with_ignored_flag(library.long || !library.path().exists())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
