//! The decoder against recorded LLVM output and against arbitrary bytes. conformance/decoder.rs covers whole libraries.

mod meaning;

use super::{DecodeError, Generation, Instruction, WaveSize, decode};

const ADDRESS: u64 = 0x1000;

/// A sample of each table row and modifier that LLVM knows.
const ENCODINGS: [&str; 9] = [
    include_str!("encodings/gfx9.txt"),
    include_str!("encodings/gfx10-scalar.txt"),
    include_str!("encodings/gfx10-vector.txt"),
    include_str!("encodings/gfx10-memory.txt"),
    include_str!("encodings/gfx11-scalar.txt"),
    include_str!("encodings/gfx11-vector.txt"),
    include_str!("encodings/gfx11-memory.txt"),
    include_str!("encodings/gfx11-true16.txt"),
    include_str!("encodings/gfx12.txt"),
];

struct Sample {
    generation: Generation,
    wave_size: WaveSize,
    bytes: Vec<u8>,
    text: &'static str,
}

impl Sample {
    fn decode(&self, bytes: &[u8]) -> Result<Instruction, DecodeError> {
        decode(bytes, ADDRESS, self.generation, self.wave_size)
    }
}

fn samples() -> impl Iterator<Item = Sample> {
    ENCODINGS.into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#')).map(|line| {
        let [processor, lanes, words, text] = line.splitn(4, ' ').collect::<Vec<_>>().try_into().unwrap();
        Sample {
            generation: Generation::from_processor(processor).unwrap(),
            wave_size: WaveSize::from_lanes(lanes.parse().unwrap()).unwrap(),
            bytes: words.split(',').flat_map(|word| u32::from_str_radix(word, 16).unwrap().to_le_bytes()).collect(),
            text,
        }
    })
}

#[test]
fn text_and_size_match_llvm() {
    let differences = samples().filter_map(|sample| {
        let decoded = sample.decode(&sample.bytes).map(|found| (found.to_string(), usize::from(found.size)));
        (decoded != Ok((sample.text.to_owned(), sample.bytes.len()))).then(|| format!("{}: {decoded:?}\n", sample.text))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn a_cut_instruction_is_truncated() {
    for sample in samples() {
        for length in 0..sample.bytes.len() {
            assert_eq!(sample.decode(&sample.bytes[..length]), Err(DecodeError::Truncated), "{}", sample.text);
        }
    }
}

#[test]
fn arbitrary_bytes_decode_within_bounds_or_fail() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    for sample in samples() {
        for round in 0..64 {
            // Half of the rounds stay near a real instruction, to get past the opcode.
            let mut bytes = sample.bytes.clone();
            bytes.resize(24, 0);
            for byte in &mut bytes {
                *byte ^= if round < 32 { random() } else { random() & random() & random() };
            }
            let address = if round % 2 == 0 { 0 } else { u64::MAX };
            let generation = Generation::ALL[round / 2 % Generation::ALL.len()];
            if let Ok(instruction) = decode(&bytes, address, generation, sample.wave_size) {
                let exact = decode(&bytes[..instruction.size.into()], address, generation, sample.wave_size);
                assert_eq!(exact.map(|again| again.to_string()), Ok(instruction.to_string()));
            }
        }
    }
}

#[test]
fn processors_have_generations() {
    for (name, generation) in [
        ("gfx1010:xnack-", Some(Generation::Gfx10_1)),
        ("gfx1036", Some(Generation::Gfx10_3)),
        ("gfx10-3-generic", Some(Generation::Gfx10_3)),
        ("gfx1103", Some(Generation::Gfx11)),
        ("gfx11-generic", Some(Generation::Gfx11)),
        ("gfx1151", Some(Generation::Gfx11_5)),
        ("gfx9-generic", Some(Generation::Gfx900)),
        ("gfx908:sramecc+:xnack-", Some(Generation::Gfx906)),
        ("gfx90a", Some(Generation::Gfx90a)),
        ("gfx9-4-generic", Some(Generation::Gfx942)),
        ("gfx950", None),
        ("gfx1201", Some(Generation::Gfx12)),
        ("gfx12-generic", Some(Generation::Gfx12)),
        ("gfx1250", None),
        ("gfx103", None),
        ("", None),
    ] {
        assert_eq!(Generation::from_processor(name), generation, "{name}");
    }
}
