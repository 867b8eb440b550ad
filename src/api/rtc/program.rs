//! hipRTC's programs.

use std::ffi::{CStr, c_char, c_int};

use super::{Outcome, require, strings};
use crate::abi::*;
use crate::runtime::rtc::{Program, Source};

fn with<T>(handle: hiprtcProgram, body: impl FnOnce(&mut Program) -> Outcome<T>) -> Outcome<T> {
    body(&mut Program::find(handle as u64).ok_or(HIPRTC_ERROR_INVALID_PROGRAM)?.lock())
}

/// # Safety
/// As for [`strings`].
unsafe fn counted<'a>(array: *const *const c_char, count: c_int) -> Outcome<Vec<&'a CStr>> {
    // SAFETY: as this function requires.
    usize::try_from(count).ok().and_then(|count| unsafe { strings(array, count) }).ok_or(HIPRTC_ERROR_INVALID_INPUT)
}

/// # Safety
/// `pointer` is null or a C string.
unsafe fn text(pointer: *const c_char) -> Outcome<String> {
    // SAFETY: as this function requires.
    Ok(unsafe { crate::api::convert::text(pointer) }.map_err(|_| HIPRTC_ERROR_INVALID_INPUT)?.into_owned())
}

type Part = fn(&Program) -> Outcome<&[u8]>;

/// # Safety
/// `size` is null or valid for a write.
unsafe fn give_size(handle: hiprtcProgram, part: Part, size: *mut usize) -> Outcome {
    require(!size.is_null())?;
    let length = with(handle, |program| Ok(part(program)?.len()))?;
    // SAFETY: as this function requires.
    unsafe { size.write_unaligned(length) };
    Ok(())
}

/// # Safety
/// `buffer` is null or has room for the size that [`give_size`] gives.
unsafe fn give(handle: hiprtcProgram, part: Part, buffer: *mut c_char) -> Outcome {
    require(!buffer.is_null())?;
    // SAFETY: as this function requires.
    with(handle, |program| part(program).map(|bytes| unsafe { buffer.copy_from(bytes.as_ptr().cast(), bytes.len()) }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcCreateProgram(
    prog: *mut hiprtcProgram,
    src: *const c_char,
    name: *const c_char,
    numHeaders: c_int,
    headers: *const *const c_char,
    includeNames: *const *const c_char,
) -> hiprtcResult {
    rtc_entry!(hiprtcCreateProgram(prog, src, name, numHeaders, headers, includeNames), {
        if prog.is_null() {
            return Err(HIPRTC_ERROR_INVALID_PROGRAM);
        }
        // SAFETY: each string is null or a C string, and each array is null or holds `numHeaders` of them.
        let (source, name, texts, names) = unsafe {
            (counted(&src, 1)?[0], text(name), counted(headers, numHeaders)?, counted(includeNames, numHeaders)?)
        };
        require(!source.is_empty() && names.iter().all(|name| !name.is_empty()))?;
        let headers =
            names.iter().zip(texts).map(|(name, text)| (name.to_string_lossy().into(), text.to_bytes().into()));
        let handle = Program::create(Source {
            name: name.ok().filter(|name| !name.is_empty()).unwrap_or("default_program".into()),
            text: source.to_bytes().to_vec(),
            headers: headers.collect(),
            expressions: Vec::new(),
        });
        // SAFETY: `prog` is a place for the result.
        unsafe { prog.write_unaligned(handle as hiprtcProgram) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcDestroyProgram(prog: *mut hiprtcProgram) -> hiprtcResult {
    rtc_entry!(hiprtcDestroyProgram(prog), {
        require(!prog.is_null())?;
        // SAFETY: `prog` points to a handle.
        let handle = unsafe { prog.read_unaligned() };
        // AMD accepts a null handle, as `delete` does.
        if handle.is_null() || Program::destroy(handle as u64) { Ok(()) } else { Err(HIPRTC_ERROR_INVALID_PROGRAM) }
    })
}

/// Takes clang's options. Without `--offload-arch` the code is for the device. `-fgpu-rdc` gives bitcode.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcCompileProgram(
    prog: hiprtcProgram,
    numOptions: c_int,
    options: *const *const c_char,
) -> hiprtcResult {
    rtc_entry!(hiprtcCompileProgram(prog, numOptions, options), {
        // SAFETY: `options` is null or holds that many strings.
        let options = unsafe { counted(options, numOptions) }?;
        let options: Vec<_> = options.iter().map(|option| option.to_string_lossy().into_owned()).collect();
        with(prog, |program| program.compile(&options))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcAddNameExpression(prog: hiprtcProgram, name_expression: *const c_char) -> hiprtcResult {
    rtc_entry!(hiprtcAddNameExpression(prog, name_expression), {
        // SAFETY: the expression is null or a C string.
        let expression = unsafe { text(name_expression) }?;
        require(!expression.trim().is_empty())?;
        with(prog, |program| program.add_expression(expression))
    })
}

/// The name lasts until the program is destroyed or compiled again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetLoweredName(
    prog: hiprtcProgram,
    name_expression: *const c_char,
    lowered_name: *mut *const c_char,
) -> hiprtcResult {
    rtc_entry!(hiprtcGetLoweredName(prog, name_expression, lowered_name), {
        require(!lowered_name.is_null())?;
        // SAFETY: the expression is null or a C string.
        let expression = unsafe { text(name_expression) }?;
        let name = with(prog, |program| program.symbol(&expression).map(CStr::as_ptr))?;
        // SAFETY: `lowered_name` is a place for the result.
        unsafe { lowered_name.write_unaligned(name) };
        Ok(())
    })
}

/// Zero for an empty log; any other size counts the terminator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetProgramLogSize(prog: hiprtcProgram, size: *mut usize) -> hiprtcResult {
    // SAFETY: `size` is null or a place for the result.
    rtc_entry!(hiprtcGetProgramLogSize(prog, size), unsafe { give_size(prog, Program::log, size) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetProgramLog(prog: hiprtcProgram, log: *mut c_char) -> hiprtcResult {
    // SAFETY: `log` is null or has the size that was asked for.
    rtc_entry!(hiprtcGetProgramLog(prog, log), unsafe { give(prog, Program::log, log) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetCodeSize(prog: hiprtcProgram, size: *mut usize) -> hiprtcResult {
    // SAFETY: `size` is null or a place for the result.
    rtc_entry!(hiprtcGetCodeSize(prog, size), unsafe { give_size(prog, Program::code, size) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetCode(prog: hiprtcProgram, code: *mut c_char) -> hiprtcResult {
    // SAFETY: `code` is null or has the size that was asked for.
    rtc_entry!(hiprtcGetCode(prog, code), unsafe { give(prog, Program::code, code) })
}

/// Only a program compiled with `-fgpu-rdc` has bitcode.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetBitcodeSize(prog: hiprtcProgram, size: *mut usize) -> hiprtcResult {
    // SAFETY: `size` is null or a place for the result.
    rtc_entry!(hiprtcGetBitcodeSize(prog, size), unsafe { give_size(prog, Program::bitcode, size) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetBitcode(prog: hiprtcProgram, bitcode: *mut c_char) -> hiprtcResult {
    // SAFETY: `bitcode` is null or has the size that was asked for.
    rtc_entry!(hiprtcGetBitcode(prog, bitcode), unsafe { give(prog, Program::bitcode, bitcode) })
}
