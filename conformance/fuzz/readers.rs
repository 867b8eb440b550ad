//! Gives any bytes to each of hipvk's readers. An error is a right answer, and a panic is a finding.

pub mod synthetic;

use std::array::from_fn;
use std::fs;
use std::io::Cursor;
use std::iter::repeat;
use std::sync::LazyLock;

use hipvk::code_object::{self, Archive, CodeObject, FatBinary, HostBundles};
use hipvk::ir::{Features, Function};
use hipvk::tools::cache::{self, Key, Kind};
use hipvk::tools::{Translator, names, printf};
use hipvk::translate::{Kernel, Shader, launch};

/// A larger image is legal, and only takes time to fill.
const LARGEST_IMAGE: u64 = 1 << 20;

/// A bundle, plain or compressed, as the API gets it and inside a host file.
pub fn bundle(bytes: &[u8]) {
    let read = |at: u64, out: &mut [u8]| {
        let found = bytes.get(at as usize..).and_then(|rest| rest.get(..out.len()));
        found.map(|found| out.copy_from_slice(found)).is_some()
    };
    _ = (code_object::wrapped_image(read), code_object::image_length(read));
    _ = HostBundles::new(Cursor::new(bytes)).map(Iterator::count);
    let targets = code_object::list_targets(bytes);
    if let Ok(binary) = FatBinary::parse(bytes) {
        assert!(binary.entries().iter().map(|entry| &entry.target).eq(&targets.unwrap()));
        binary.entries().iter().for_each(|entry| assert_eq!(binary.bytes(entry).unwrap().len() as u64, entry.size));
    }
}

/// A .kpack archive, with the code of its members.
pub fn archive(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let Ok(archive) = Archive::open(file.path()) else { return };
    for member in archive.members.values().flatten().take(8) {
        _ = (member.target.to_string(), archive.code(member));
    }
}

/// A code object, with every look-up that the runtime makes in one.
pub fn elf(bytes: &[u8]) {
    let Ok(object) = CodeObject::parse(bytes.to_vec()) else { return };
    for kernel in object.kernel_names().take(8).filter_map(|name| object.kernel(name).ok()) {
        assert!(object.bytes_at(kernel.entry, kernel.code_size as usize).is_some());
        _ = (object.constant_bytes(kernel.entry, 4), object.source_lines(kernel.entry + 8));
    }
    for function in object.functions().iter().take(8) {
        _ = (object.code_at(function.address), names::demangled(&function.name));
    }
    if object.image_size() <= LARGEST_IMAGE {
        let image = object.image(u64::MAX).unwrap();
        assert!(object.variables().iter().all(|variable| variable.address + variable.size <= image.len() as u64));
    }
}

/// A kernel may be refused, but not for a fault of the translator's own.
fn check_refusal(cause: impl ToString) {
    let cause = cause.to_string();
    assert!(!cause.contains("hipvk made bad IR") && !cause.ends_with("was not lowered"), "{cause}");
}

/// A kernel that stores to LDS, to scratch, and through its first argument.
fn with_stores(descriptor: [u8; 64], note: &[u8]) -> Vec<u8> {
    const CODE: [u32; 9] =
        [0xf404_0000, 0xfa00_0000, 0xd834_0000, 0, 0xdc70_4000, 0x7d_0000, 0xdc70_8000, 0, 0xbf81_0000];
    synthetic::code_object(synthetic::GFX1030, descriptor, note, CODE.map(u32::to_le_bytes).as_flattened())
}

/// A kernel descriptor, and then a metadata note.
pub fn metadata(bytes: &[u8]) {
    let Some((descriptor, note)) = bytes.split_first_chunk() else { return };
    let Ok(object) = CodeObject::parse(with_stores(*descriptor, note)) else { return };
    for name in object.kernel_names().take(2) {
        _ = Translator::without_device().translate(&object, name, &[]).map_err(check_refusal);
    }
}

/// The same driver without the optional features that have a fallback.
fn at_the_floor(features: Features) -> Features {
    Features {
        subgroup_vote: false,
        memory_model: false,
        int16: false,
        storage8: false,
        storage16: false,
        explicit_shared_layout: false,
        maximal_reconvergence: false,
        float16: false,
        float64: false,
        buffer_int64_atomics: false,
        shared_int64_atomics: false,
        float32_atomic_add: false,
        fused: [false; 3],
        max_push_constant_bytes: 128,
        tiles: Some(Vec::new()),
        ..features
    }
}

/// The processor's number, a byte of choices, and machine code. It goes through the whole translator.
pub fn instruction(bytes: &[u8]) {
    let Some((&[machine, choices], code)) = bytes.split_first_chunk() else { return };
    let [wave64, narrow, quirky, checked, has_memory, bare, trusted] = from_fn(|bit| choices >> bit & 1 != 0);
    let mut descriptor = synthetic::descriptor();
    descriptor[57] &= if wave64 { !4 } else { !0 };
    let sizes = [(".kernarg_segment_size", 64), (".sgpr_count", 106), (".vgpr_count", 256)];
    let file = synthetic::code_object(machine, descriptor, &synthetic::note(synthetic::KERNEL, &sizes), code);
    let object = CodeObject::parse(file).unwrap();
    let Ok(kernel) = object.kernel(synthetic::KERNEL) else { return };
    hipvk::lift::disassemble(&object, &kernel);
    let features = Features {
        subgroups_progress: !quirky,
        masked_loads: !quirky,
        deep_nesting: !quirky,
        explicit_shared_layout: !quirky,
        exact_division: quirky,
        check_memory: checked,
        accurate_exp2: trusted,
        accurate_sqrt: trusted,
        rounded_division: trusted,
        saturating_conversion: trusted,
        barriers_order_memory: trusted,
        barriers_count_arrivals: trusted,
        ordered_zeros: trusted,
        ..Features::generic(if narrow { 8 } else { 32 })
    };
    let features = if bare { at_the_floor(features) } else { features };
    let mut block = [0; launch::ARGUMENTS];
    block[launch::PACKET_BLOCK] = 100;
    for word in [launch::PACKET_LDS_BYTES, launch::PACKET_SCRATCH_BYTES] {
        block[word] = if has_memory { 256 } else { 0 };
    }
    let lifted = Kernel::new(&object, &kernel, &features);
    _ = lifted.and_then(|lifted| lifted.compile(&lifted.variant(&block))).map_err(check_refusal);
}

/// A format, a zero byte, and the arguments.
pub fn printf(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let (format, arguments) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let text = printf::format(format, printf::Arguments(arguments));
    assert!(format.contains(&b'%') || text == format);
}

/// An entry's file. Then, as if their checksums were right, these bytes and real entries with these bits flipped.
pub fn cache(bytes: &[u8]) {
    static ENTRIES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(real_entries);
    let flipped = |entry: &Vec<u8>| entry.iter().zip(bytes.iter().chain(repeat(&0))).map(|(a, b)| a ^ b).collect();
    for contents in ENTRIES.iter().map(flipped).chain([bytes.to_vec()]) {
        assert!(Function::unpack(&contents).is_none_or(|function| function.survives_packing()));
        _ = Shader::unpack(&contents);
    }
    let (cache, key) = (cache::shared().unwrap(), Key::new(Kind::Shader, "fuzz"));
    fs::write(cache.folder().join("entries").join(key.to_string()), bytes).unwrap();
    assert_eq!(cache.get(key), None);
}

/// The files that a kernel and its shader leave in an empty cache.
fn real_entries() -> Vec<Vec<u8>> {
    let note = synthetic::note(synthetic::KERNEL, &[]);
    let object = CodeObject::parse(with_stores(synthetic::descriptor(), &note)).unwrap();
    let kernel = Kernel::cached(&object, &object.kernel(synthetic::KERNEL).unwrap(), &Features::generic(32)).unwrap();
    kernel.compile(&kernel.variant(&[])).unwrap();
    let files = fs::read_dir(cache::shared().unwrap().folder().join("entries")).unwrap();
    files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect()
}
