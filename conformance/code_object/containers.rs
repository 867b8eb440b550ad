//! Bundles, compression, lengths and host files.

use std::fs::{self, File};
use std::process::Command;

use hipvk::code_object::{Error, FatBinary, HostBundles, Result, image_length, list_targets, wrapped_image};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::{cached, run, scratch};
use crate::{BUNDLE, code_object, compile};

fn reader(bytes: &[u8]) -> impl FnMut(u64, &mut [u8]) -> bool {
    |at, out| bytes.get(at as usize..).and_then(|rest| rest.get(..out.len())).map(|b| out.copy_from_slice(b)).is_some()
}

fn target_names(image: &[u8]) -> Vec<String> {
    list_targets(image).unwrap().iter().map(ToString::to_string).collect()
}

fn compressed(version: u16, method: u16, claimed_size: u64) -> Vec<u8> {
    let packed = match method {
        0 => miniz_oxide::deflate::compress_to_vec_zlib(&BUNDLE, 6),
        _ => compress_to_vec(&BUNDLE[..], CompressionLevel::Fastest),
    };
    let sizes = match version {
        1 => (claimed_size as u32).to_le_bytes().to_vec(),
        2 => [24 + packed.len() as u32, claimed_size as u32].map(u32::to_le_bytes).concat(),
        _ => [32 + packed.len() as u64, claimed_size].map(u64::to_le_bytes).concat(),
    };
    [b"CCOB", &version.to_le_bytes()[..], &method.to_le_bytes(), &sizes, &[0; 8], &packed].concat()
}

fn every_container() -> Vec<Vec<u8>> {
    let forms = (1..=3).flat_map(|version| [0, 1].map(|method| compressed(version, method, BUNDLE.len() as u64)));
    forms.chain([BUNDLE.clone()]).collect()
}

#[test]
fn every_container_gives_its_length_targets_and_code() {
    let expected = code_object(&BUNDLE, "gfx1030");
    for image in every_container() {
        // The reader refuses to go past the end.
        assert_eq!(image_length(reader(&image)), Ok(image.len() as u64));
        let followed = [&image[..], b"other data"].concat();
        assert_eq!(target_names(&followed), ["gfx1030", "gfx90a:xnack+"]);
        assert!(code_object(&followed, "gfx1030").file() == expected.file());
    }
    assert_eq!(image_length(reader(expected.file())), Ok(expected.file().len() as u64));
    assert_eq!(target_names(code_object(&BUNDLE, "gfx90a").file()), ["gfx90a:xnack+"]);
}

#[test]
fn listing_needs_only_the_table() {
    assert_eq!(target_names(&BUNDLE[..256]), ["gfx1030", "gfx90a:xnack+"]);
    assert_eq!(image_length(reader(&BUNDLE[..256])), Ok(BUNDLE.len() as u64));
    assert_eq!(FatBinary::parse(&BUNDLE[..256]).err(), Some(Error::Truncated));
}

#[test]
fn a_false_unpacked_size_is_refused() {
    for size in [0, BUNDLE.len() as u64 - 1, BUNDLE.len() as u64 + 1, 1 << 33] {
        for method in [0, 1] {
            assert!(matches!(FatBinary::parse(&compressed(3, method, size)), Err(Error::Malformed(_))));
        }
    }
    assert!(matches!(FatBinary::parse(&compressed(3, 1, u64::MAX)), Err(Error::PastLimit { .. })));
    assert!(matches!(FatBinary::parse(&compressed(4, 0, 1)), Err(Error::Unsupported(_))));
    assert_eq!(list_targets(b"plain text, of some length"), Err(Error::UnknownFormat));
}

#[test]
fn a_wrapper_gives_its_pointer() {
    let wrapper = [&b"FPIH\x01\0\0\0"[..], &0x1234_u64.to_le_bytes()].concat();
    assert_eq!(wrapped_image(reader(&wrapper)), Ok(Some(0x1234)));
    assert_eq!(wrapped_image(reader(&BUNDLE)), Ok(None));
}

#[test]
fn a_host_file_gives_each_bundle() {
    let flags = ["-c", "--offload-compress", "--offload-arch=gfx11-generic", "-mcode-object-version=6"];
    let objects = [compile("v6.o", &flags), compile("v4.o", &["-c", "-mcode-object-version=4"])];
    let linked = scratch("host").join("both.o");
    run(Command::new(cached("bin/ld.lld")).args(["-r", "-z", "muldefs"]).args(objects).arg("-o").arg(&linked));
    let images: Vec<_> = HostBundles::new(File::open(linked).unwrap()).unwrap().map(Result::unwrap).collect();
    assert_eq!(images.len(), 2);
    assert!(images[0].starts_with(b"CCOB"));
    for (image, processor, version) in [(&images[0], "gfx11-generic", 6), (&images[1], "gfx1030", 4)] {
        let object = code_object(image, processor);
        assert_eq!((object.processor(), object.version()), (processor, version));
        assert_eq!(object.kernel("first").unwrap().lds_size, 400);
    }
    assert_eq!(HostBundles::new(File::open(std::env::current_exe().unwrap()).unwrap()).unwrap().count(), 0);
}

#[test]
fn processor_names_are_llvms() {
    let folder = scratch("processors");
    let assembler = || {
        let mut command = Command::new(cached("bin/llvm-mc"));
        command.args(["-triple=amdgcn-amd-amdhsa", "--amdhsa-code-object-version=6", "/dev/null"]);
        command
    };
    let help = String::from_utf8(assembler().arg("-mcpu=help").output().unwrap().stderr).unwrap();
    let names =
        help.lines().filter(|line| line.ends_with(" processor.")).filter_map(|line| line.split_whitespace().next());
    let names: std::collections::BTreeSet<_> = names.filter(|name| name.starts_with("gfx")).collect();
    assert!(names.len() > 40);
    for name in names {
        run(assembler().args([&format!("-mcpu={name}"), "-filetype=obj", "-o"]).arg(folder.join(name)));
        assert_eq!(target_names(&fs::read(folder.join(name)).unwrap()), [name]);
    }
}

fn use_fully(image: &[u8]) -> Result<()> {
    let _ = (image_length(reader(image)), list_targets(image));
    let binary = FatBinary::parse(image)?;
    for entry in binary.entries() {
        let object = binary.code_object(entry)?;
        for name in object.kernel_names() {
            let kernel = object.kernel(name)?;
            object.constant_bytes(kernel.entry, 4);
        }
        if object.image_size() < 1 << 20 {
            object.image(u64::MAX)?;
        }
    }
    Ok(())
}

#[test]
fn damage_gives_errors_and_never_a_panic() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let elf = code_object(&BUNDLE, "gfx1030").file().to_vec();
    for (image, rounds) in every_container().into_iter().map(|image| (image, 40)).chain([(elf, 6000)]) {
        assert_eq!(use_fully(&image), Ok(()));
        assert!(use_fully(&image[..image.len() / 2]).is_err());
        let mut refused = 0;
        for round in 0..rounds {
            let mut damaged = image.clone();
            // Half of the rounds aim at the headers.
            let at = random(if round % 2 == 0 { image.len() - 8 } else { 512 });
            let value = [0, 0x7f, 0xff, random(256) as u8][random(4)];
            damaged[at..][..1 << random(4)].fill(value);
            refused += usize::from(use_fully(&damaged).is_err());
        }
        assert!(refused > 0);
    }
}
