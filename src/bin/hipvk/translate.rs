//! `hipvk translate`: translates a file's kernels with no device at hand.

use std::error::Error;
use std::hash::BuildHasher;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::{Arg, ArgMatches, Command, value_parser};
use hipvk::code_object::{self, CodeObject, FatBinary, ValueKind};
use hipvk::translate::{self, Features, Shader, launch};

use crate::kernels::images;
use crate::options;
use crate::output::printable;

/// What a kernel with a dynamic stack or dynamic LDS is given.
const DYNAMIC_BYTES: u32 = 1024;

pub fn command() -> Command {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    Command::new("translate")
        .about("Translates the kernels of a program, library or code object to SPIR-V, and lists those that fail")
        .after_help("Set HIPVK_DUMP to a folder to keep each kernel's disassembly, IR and SPIR-V.")
        .arg(options::file())
        .arg(option("arch", "TARGET", "Only this target, such as gfx1030 [default: all that hipvk knows]"))
        .arg(option("kernel", "TEXT", "Only kernels whose mangled name holds this text"))
        .arg(
            option("subgroup", "SIZE", "The device's subgroup size")
                .value_parser(["4", "8", "16", "32", "64", "128"])
                .default_value("32"),
        )
        .arg(
            option("sample", "N", "Only about one kernel in N")
                .value_parser(value_parser!(u64).range(1..))
                .default_value("1"),
        )
        .arg(option("seed", "N", "Which kernels --sample takes").value_parser(value_parser!(u64)).default_value("0"))
        .arg(options::flag("verbose", "Give each kernel's size and time").short('v'))
}

pub fn run(options: &ArgMatches) -> Result<ExitCode, Box<dyn Error>> {
    let text = |name: &str| options.get_one::<String>(name).map(String::as_str);
    let number = |name: &str| options.get_one::<u64>(name).copied().unwrap_or(1);
    let path = options.get_one::<PathBuf>("file").ok_or("no file")?;
    let features = Features::generic(text("subgroup").unwrap_or("32").parse()?);
    let wanted = |name: &&str| {
        let draw = rustc_hash::FxBuildHasher.hash_one((number("seed"), name)) >> 16;
        name.contains(text("kernel").unwrap_or("")) && draw.is_multiple_of(number("sample"))
    };
    let mut out = std::io::stdout().lock();
    let (mut translated, mut failed) = (0, 0);
    for image in images(path)? {
        let image = image?;
        let binary = FatBinary::parse(&image)?;
        for entry in binary.entries() {
            let processor = entry.target.processor.as_str();
            if translate::preference(processor).is_none() || text("arch").is_some_and(|arch| arch != processor) {
                continue;
            }
            let object = binary.code_object(entry)?;
            for name in object.kernel_names().filter(wanted) {
                let (kernel, start) = (object.kernel(name)?, Instant::now());
                let name = printable(name);
                match translate_kernel(&object, &kernel, &features) {
                    Ok(shader) => {
                        translated += 1;
                        if options.get_flag("verbose") {
                            let (from, to, time) =
                                (kernel.code_size, 4 * shader.spirv.len(), start.elapsed().as_secs_f64());
                            writeln!(out, "ok {processor} {name}: {from} bytes to {to} in {:.1} ms", 1e3 * time)?;
                        }
                    }
                    Err(cause) => {
                        failed += 1;
                        writeln!(out, "FAILED {processor} {name}: {}", printable(&cause.to_string()))?;
                    }
                }
            }
        }
    }
    if translated + failed == 0 {
        return Err(format!("{} holds no such kernel for a target that hipvk translates", path.display()).into());
    }
    writeln!(out, "{translated} translated, {failed} failed")?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Translates for a typical launch: up to 256 threads in a row, and aligned pointers.
fn translate_kernel(
    object: &CodeObject,
    kernel: &code_object::Kernel,
    features: &Features,
) -> Result<Shader, translate::Error> {
    let [x, y, z] = kernel.required_workgroup_size.unwrap_or([kernel.max_flat_workgroup_size.min(256), 1, 1]);
    let mut block = vec![0; launch::ARGUMENTS + kernel.kernarg_size.div_ceil(4) as usize];
    block[launch::PACKET_BLOCK] = x | y << 16;
    block[launch::PACKET_BLOCK + 1] = z;
    block[launch::PACKET_LDS_BYTES] = kernel.lds_size.max(DYNAMIC_BYTES);
    block[launch::PACKET_SCRATCH_BYTES] =
        kernel.scratch_size.saturating_add(if kernel.uses_dynamic_stack { DYNAMIC_BYTES } else { 0 });
    for argument in &kernel.arguments {
        let word = match argument.kind {
            ValueKind::HiddenGroupSizeX => x | y << 16,
            ValueKind::HiddenGroupSizeZ => z,
            _ => continue,
        };
        block.get_mut(launch::ARGUMENTS + argument.offset as usize / 4).into_iter().for_each(|slot| *slot = word);
    }
    let lifted = translate::Kernel::new(object, kernel, features)?;
    lifted.compile(&lifted.variant(&block))
}
