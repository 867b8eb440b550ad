//! Damaged, oversized and unusual input. docs/bad-input.md states the limits.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use hipvk::code_object::CodeObject;

use crate::support::{self, cached, root, scratch};
use crate::synthetic::{GFX1030, KERNEL, code_object, descriptor, note};
use crate::{INSTALLED, ends_with, hipvk, isolated};

const S_NOP: u32 = 0xbf80_0000;
const S_ENDPGM: u32 = 0xbf81_0000;
/// Stores 42 through its argument.
const ANSWER: [u32; 8] =
    [0xf404_0000, 0xfa00_0000, 0xbf8c_c07f, 0x7e02_02aa, 0x7e00_0280, 0xdc70_8000, 0x100, S_ENDPGM];

static LOADER: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = scratch("loader").join("loader");
    let files = [root("headers"), root("conformance/cli/loader.c"), INSTALLED.join("lib/libamdhip64.so.6")];
    let libraries = format!("-Wl,-rpath-link,{}", INSTALLED.join("lib").display());
    support::run(Command::new("cc").arg("-I").args(files).arg(libraries).arg("-o").arg(&program));
    program
});

fn object(name: &str, code: &[u32]) -> Vec<u8> {
    let code: Vec<u8> = code.iter().flat_map(|word| word.to_le_bytes()).collect();
    code_object(GFX1030, descriptor(), &note(name, &[]), &code)
}

fn load(folder: &Path, options: &[&str], file: &str, kernel: &str) -> Command {
    let mut command = hipvk(folder, &["run"]);
    command.args(options).arg(&*LOADER).args([file, kernel]);
    command
}

/// What `hipvk translate` says of a file, with 1 GiB of address space.
fn refusal(folder: &Path, file: &[u8]) -> String {
    fs::write(folder.join("file"), file).unwrap();
    let mut shell = isolated("sh", folder);
    let output = shell.args(["-c", "ulimit -v 1048576; exec \"$0\" translate file"]).arg(INSTALLED.join("bin/hipvk"));
    let output = output.output().unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// A compressed bundle of zeros: 128 KiB for each four bytes.
fn zeros(claimed: u64, window_log: u8, blocks: usize) -> Vec<u8> {
    let header = [0x28, 0xb5, 0x2f, 0xfd, 0, (window_log - 10) << 3];
    let frame = [&header[..], &[2, 0, 0x10, 0].repeat(blocks), &[3, 0, 0x10, 0]].concat();
    let sizes = [32 + frame.len() as u64, claimed, 0].map(u64::to_le_bytes);
    [b"CCOB\x03\0\x01\0", sizes.as_flattened(), &frame].concat()
}

#[test]
fn a_cut_or_damaged_file_is_an_invalid_image_and_the_cause_is_given() {
    let (folder, whole) = (scratch("invalid"), object(KERNEL, &ANSWER));
    let mut bad_note = whole.clone();
    bad_note[whole.windows(6).position(|bytes| bytes == b"AMDGPU").unwrap() + 8] = 0xc1;
    let many_arguments =
        code_object(GFX1030, descriptor(), &note(KERNEL, &[(".kernarg_segment_size", u32::MAX)]), &[0; 4]);
    let cases = [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (bad_note, "metadata note"),
        (zeros(1 << 20, 20, 8)[..50].to_vec(), "cut short"),
        (many_arguments, "argument segment is 4294967295 bytes"),
    ];
    for (file, cause) in cases {
        fs::write(folder.join("file"), file).unwrap();
        let (out, errors) = ends_with(1, &mut load(&folder, &[], "file", KERNEL));
        assert!(out == "hipErrorInvalidImage\n" && errors.contains(cause), "{cause}: {out}{errors}");
    }
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    let folder = scratch("limits");
    let answer = object(KERNEL, &ANSWER);
    let (mut much_scratch, mut wide_sections) = (descriptor(), answer.clone());
    much_scratch[4..8].copy_from_slice(&(4_u32 << 20).to_le_bytes());
    // The size of the second section.
    wide_sections[120 + 64 + 32..][..8].copy_from_slice(&(answer.len() as u64).to_le_bytes());
    let with = |descriptor, numbers| code_object(GFX1030, descriptor, &note(KERNEL, numbers), &S_ENDPGM.to_le_bytes());
    let cases = [
        (zeros(17 << 30, 20, 17 << 13), "limit is 17179869184"),
        (zeros(8 << 30, 20, 8 << 13), "not an offload bundle"),
        (zeros(1 << 20, 40, 8 << 13), "window"),
        (zeros(1 << 20, 20, 8 << 13), "the size it claims"),
        (wide_sections, "sections are larger than the file"),
        (code_object(GFX1030, descriptor(), &note(KERNEL, &[]), &vec![0; 17 << 20]), "more than 1048576 instructions"),
        (with(much_scratch, &[]), "4194304 bytes of scratch"),
        (with(descriptor(), &[(".max_flat_workgroup_size", 0)]), "block has no threads"),
    ];
    for (file, cause) in cases {
        let text = refusal(&folder, &file);
        assert!(text.contains(cause), "{cause}: {text}");
    }
}

#[test]
fn metadata_may_nest_to_any_depth() {
    let folder = scratch("nested");
    let mut nested = note(KERNEL, &[]);
    nested[0] += 1;
    nested.extend([&b"\xa1x"[..], &vec![0x91; 1 << 20], &[0]].concat());
    fs::write(folder.join("file"), code_object(GFX1030, descriptor(), &nested, &S_ENDPGM.to_le_bytes())).unwrap();
    assert_eq!(ends_with(0, &mut hipvk(&folder, &["translate", "file"])).0, "1 translated, 0 failed\n");
}

#[test]
fn gfx9_code_is_wave64_whatever_its_descriptor_says() {
    const GFX900: u8 = 0x2c;
    let file = code_object(GFX900, descriptor(), &note(KERNEL, &[]), &S_ENDPGM.to_le_bytes());
    let kernel = CodeObject::parse(file).unwrap().kernel(KERNEL).unwrap();
    assert!(kernel.descriptor.wave32);
    assert_eq!(kernel.wave_size, 64);
}

#[test]
#[ignore = "slow"]
fn the_longest_kernels_fit_the_stack_and_longer_ones_are_refused() {
    // `s_xor_b32 exec_lo, exec_lo, s2`: a chain of masks that nothing folds.
    const FLIP_LANES: u32 = 0x897e_027e;
    let folder = scratch("long");
    fs::write(folder.join("file"), object(KERNEL, &[&vec![FLIP_LANES; 400_000][..], &ANSWER].concat())).unwrap();
    let mut exact = hipvk(&folder, &["translate", "file"]);
    assert_eq!(ends_with(0, &mut exact).0, "1 translated, 0 failed\n");
    fs::write(folder.join("file"), object(KERNEL, &vec![S_NOP; 2 << 20])).unwrap();
    assert!(ends_with(1, &mut hipvk(&folder, &["translate", "file"])).0.contains("more than 1048576 instructions"));
}

#[test]
fn debug_and_stripped_builds_run_from_any_path_in_a_bare_environment() {
    let folder = scratch("déjà vu, 東京");
    let source = "extern \"C\" __attribute__((device, noinline)) int twice(int x) { return 2 * x; }
        extern \"C\" __attribute__((global)) void k(int* out) { *out = twice(21 + __builtin_amdgcn_workitem_id_x()); }";
    fs::write(folder.join("é.hip"), source).unwrap();
    let flags = ["-O1", "-g", "-nogpuinc", "-nogpulib", "--offload-device-only", "--no-gpu-bundle-output"];
    support::run(Command::new(cached("bin/hipcc-amd")).args(flags).args(["é.hip", "-o", "à b"]).current_dir(&folder));
    support::run(Command::new(cached("bin/llvm-strip")).args(["à b", "-o", "ç d"]).current_dir(&folder));
    for (file, devices) in [("à b", " 0 , 0,0 "), ("ç d", "0,")] {
        let mut command = load(&folder, &[], folder.join(file).to_str().unwrap(), "k");
        command.env_remove("HIPVK_CACHE_DIR").env("HIP_VISIBLE_DEVICES", devices);
        assert_eq!(ends_with(0, &mut command).0, "42\n");
    }
    assert_eq!(ends_with(1, load(&folder, &[], "à b", "k").env("HIP_VISIBLE_DEVICES", "")).0, "hipErrorNoDevice\n");
}

#[test]
fn a_kernels_name_stays_text() {
    const NAME: &str = "../a\"];\\N&lt;\n\x1b[2J/é";
    let folder = scratch("names");
    let is_plain = |text: &str| text.contains("[2J") && !text.contains('\x1b') && !text.contains("&lt;\n");
    fs::write(folder.join("file"), object(NAME, &ANSWER)).unwrap();
    let mut command = load(&folder, &["--trace", "trace.json"], "file", NAME);
    let (out, errors) = ends_with(0, command.env("HIPVK_DUMP", "dump/inner").env("HIPVK_LOG", "1"));
    assert!(out == "42\n" && is_plain(&errors), "{out}{errors}");

    let trace: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("trace.json")).unwrap()).unwrap();
    assert!(trace["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == NAME));
    let dot = fs::read_to_string(folder.join("graph.dot")).unwrap();
    assert!(dot.contains(r#"label="KERNEL ../a\"];\\N&amp;lt;\\n\\u{1b}[2J/é"]"#), "{dot}");
    let dumps = fs::read_dir(folder.join("dump/inner")).unwrap().map(|file| file.unwrap().file_name());
    let stems: Vec<_> = dumps.map(|name| name.to_str().unwrap().split('.').next().unwrap().to_owned()).collect();
    assert_eq!(stems, ["___a____N_lt____2J__"; 4]);
    assert_eq!(fs::read_dir(folder.join("dump")).unwrap().count(), 1);

    fs::write(folder.join("file"), object(NAME, &[u32::MAX])).unwrap();
    assert!(is_plain(&ends_with(1, &mut load(&folder, &[], "file", NAME)).1));
    assert!(is_plain(&ends_with(1, &mut hipvk(&folder, &["translate", "file"])).0));
    assert!(is_plain(&ends_with(1, &mut hipvk(&folder, &["check", "file"])).0));
}
