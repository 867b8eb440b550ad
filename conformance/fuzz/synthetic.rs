//! Writes a code object around any descriptor, metadata and code.

pub const KERNEL: &str = "k";
pub const GFX1030: u8 = 0x36;

/// Wave32, with the arguments' address, all three IDs, and denormals kept.
pub fn descriptor() -> [u8; 64] {
    let mut bytes = [0; 64];
    bytes[48..60].copy_from_slice([0x00af_0000_u32, 0x0000_1384, 0x0000_0408].map(u32::to_le_bytes).as_flattened());
    bytes
}

fn text(text: &str) -> Vec<u8> {
    [&[0xdb][..], &(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
}

/// A note for one kernel that takes a pointer, whose descriptor is that of [`code_object`].
pub fn note(name: &str, numbers: &[(&str, u32)]) -> Vec<u8> {
    let mut note = [vec![0x81], text("amdhsa.kernels"), vec![0x91, 0x84 + numbers.len() as u8]].concat();
    note.extend([".name", name, ".symbol", "k.kd", ".args"].into_iter().flat_map(text));
    note.extend(b"\x91\x83\xa7.offset\x00\xa5.size\x08\xab.value_kind\xadglobal_buffer\xb5.kernarg_segment_size\x08");
    for (key, number) in numbers {
        note.extend([&text(key)[..], &[0xce], &number.to_be_bytes()].concat());
    }
    note
}

/// Little-endian numbers, each with its width in bytes.
fn fields(fields: &[(usize, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(number, width)| (number as u64).to_le_bytes().into_iter().take(width)).collect()
}

/// One segment holds the whole file. `machine` is the processor's `EF_AMDGPU_MACH`.
pub fn code_object(machine: u8, mut descriptor: [u8; 64], note: &[u8], code: &[u8]) -> Vec<u8> {
    const HEADERS: usize = 64 + 56 + 4 * 64;
    let mut body = Vec::new();
    let mut append = |bytes: &[u8]| {
        body.resize(body.len().next_multiple_of(8), 0);
        body.extend(bytes);
        (HEADERS + body.len() - bytes.len(), bytes.len())
    };
    descriptor[16..24].copy_from_slice(&64_u64.to_le_bytes());
    let (descriptor, code) = (append(&descriptor), append(code));
    let names = append(b"\0k\0k.kd\0");
    let symbol = |name, info, (at, size)| fields(&[(name, 4), (info, 2), (1, 2), (at, 8), (size, 8)]);
    let symbols = append(&[vec![0; 24], symbol(1, 0x12, code), symbol(3, 0x11, descriptor)].concat());
    let mut note = [&fields(&[(7, 4), (note.len(), 4), (32, 4)])[..], b"AMDGPU\0\0", note].concat();
    note.resize(note.len().next_multiple_of(4), 0);
    let note = append(&note);

    let size = HEADERS + body.len();
    let section = |kind, (at, size), link| {
        fields(&[(0, 4), (kind, 4), (0, 8), (0, 8), (at, 8), (size, 8), (link, 4), (0, 4), (4, 8), (0, 8)])
    };
    let parts = [
        b"\x7fELF\x02\x01\x01\x40\x03\0\0\0\0\0\0\0".to_vec(),
        fields(&[(3, 2), (224, 2), (1, 4), (0, 8), (64, 8), (120, 8), (machine.into(), 4)]),
        fields(&[(64, 2), (56, 2), (1, 2), (64, 2), (4, 2), (1, 2)]),
        fields(&[(1, 4), (5, 4), (0, 8), (0, 8), (0, 8), (size, 8), (size, 8), (8, 8)]),
        vec![0; 64],
        section(3, names, 0),
        section(11, symbols, 1),
        section(7, note, 0),
        body,
    ];
    parts.concat()
}
