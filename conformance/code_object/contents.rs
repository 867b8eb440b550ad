//! Kernels, descriptors, variables and the loaded image. sample.hip gives the expected values.

use hipvk::code_object::{Argument, CodeObject, DenormalMode, Error, KernelKind, RoundMode, ValueKind};

use crate::{BUNDLE, code_object};

const _: fn(CodeObject) -> Box<dyn Send + Sync> = |object| Box::new(object);

#[test]
fn kernels_have_their_metadata() {
    let object = code_object(&BUNDLE, "gfx1030");
    assert!(object.kernel_names_of_kind(KernelKind::Normal).eq(["first", "second", "talks"]));
    assert!(object.kernel_names_of_kind(KernelKind::Init).eq(["amdgcn.device.init"]));
    assert_eq!(object.kernel("third"), Err(Error::NoSuchKernel("third".into())));

    let kernel = object.kernel("first").unwrap();
    let argument = |offset, size, kind| Argument { offset, size, kind };
    let expected = [
        argument(0, 8, ValueKind::GlobalBuffer),
        argument(8, 2, ValueKind::ByValue),
        argument(16, 8, ValueKind::ByValue),
        argument(24, 4, ValueKind::HiddenBlockCountX),
    ];
    assert_eq!(kernel.arguments[..4], expected);
    assert_eq!(kernel.arguments.iter().filter(|argument| !argument.kind.is_hidden()).count(), 3);
    assert_eq!((kernel.kernarg_size, kernel.lds_size, kernel.max_flat_workgroup_size), (24 + 256, 400, 128));
    assert_eq!((kernel.wave_size, kernel.required_workgroup_size, kernel.uses_dynamic_stack), (32, None, false));
    assert!(kernel.sgpr_count > 0 && kernel.vgpr_count > 0);
    assert_eq!(code_object(&BUNDLE, "gfx90a").kernel("first").unwrap().wave_size, 64);
}

#[test]
fn the_descriptor_is_decoded() {
    let descriptor = code_object(&BUNDLE, "gfx1030").kernel("second").unwrap().descriptor;
    assert!(descriptor.enable_private_segment_buffer && descriptor.enable_kernarg_segment_ptr);
    assert!(!descriptor.enable_dispatch_ptr && !descriptor.enable_queue_ptr && !descriptor.enable_private_segment);
    assert_eq!((descriptor.user_sgpr_count, descriptor.workitem_id_count), (6, 2));
    assert_eq!(descriptor.enable_workgroup_id, [true, true, false]);
    assert!(descriptor.ieee_mode && descriptor.dx10_clamp && descriptor.wave32);
    for mode in [descriptor.float_mode_32, descriptor.float_mode_16_64] {
        assert_eq!((mode.round, mode.denormals), (RoundMode::NearestEven, DenormalMode::Preserve));
    }
}

#[test]
fn code_is_found_by_address() {
    const S_ENDPGM: [u8; 4] = 0xbf81_0000_u32.to_le_bytes();
    let object = code_object(&BUNDLE, "gfx1030");
    let kernel = object.kernel("second").unwrap();
    assert!(object.bytes_at(kernel.entry, kernel.code_size as usize).unwrap().ends_with(&S_ENDPGM));
    assert_eq!(object.function_at(kernel.entry + 4).unwrap().name, "second");
    assert!(object.functions().iter().any(|function| function.name.contains("square_of")));
    assert_eq!(object.code_at(kernel.descriptor_address), None);
}

#[test]
fn the_image_is_loaded_and_relocated() {
    let object = code_object(&BUNDLE, "gfx1030");
    let base = 0x7f12_0000_0000;
    let image = object.image(base).unwrap();
    let value = |name| object.variable(name).map(|v| &image[v.address as usize..][..v.size as usize]).unwrap();
    assert_eq!(value("numbers"), [11, 22, 33].map(i32::to_le_bytes).concat());
    assert_eq!(value("last_number"), (base + object.variable("numbers").unwrap().address + 8).to_le_bytes());
    assert_eq!(value("zeros"), [0; 1000]);
    assert_eq!(object.variable("first.kd"), None);
}

#[test]
fn only_bytes_that_cannot_change_are_constant() {
    let object = code_object(&BUNDLE, "gfx1030");
    let table = [0x7001, 0x7004].map(i32::to_le_bytes).concat();
    let address = (0..object.image_size()).find(|&at| object.bytes_at(at, 8) == Some(&table)).unwrap();
    assert_eq!(object.constant_bytes(address, 8), Some(&table[..]));
    for name in ["numbers", "last_number", "zeros", "tunable"] {
        assert_eq!(object.constant_bytes(object.variable(name).unwrap().address, 4), None, "{name}");
    }
}

#[test]
fn printf_formats_keep_their_colons() {
    let object = code_object(&BUNDLE, "gfx1030");
    let [format] = object.printf_formats() else { panic!("{:?}", object.printf_formats()) };
    assert!(format.format.ends_with(b",value: %d\n"), "{}", format.format.escape_ascii());
}
