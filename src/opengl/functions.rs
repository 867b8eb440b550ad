//! OpenGL's functions, from the window system that has a context on this thread.

#![allow(non_snake_case)]

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use crate::util::os_library::Library;

type LookUp = unsafe extern "C" fn(*const c_char) -> *mut c_void;
type CurrentContext = unsafe extern "C" fn() -> *mut c_void;

macro_rules! functions {
    ($($name:ident($($type:ty),*) $(-> $result:ty)?;)*) => {
        /// Without their `gl`. A function may be called only if the context's version or extensions have it.
        pub struct Functions { $(pub(super) $name: unsafe extern "C" fn($($type),*) $(-> $result)?,)* }

        impl Functions {
            fn load(look_up: LookUp) -> Self {
                let find = |name: &str| {
                    // SAFETY: the name ends in a zero.
                    let found = unsafe { look_up(name.as_ptr().cast()) };
                    if found.is_null() { absent as *mut c_void } else { found }
                };
                // SAFETY: OpenGL gives each function this type.
                unsafe {
                    Self { $($name: transmute::<*mut c_void, unsafe extern "C" fn($($type),*) $(-> $result)?>(
                        find(concat!("gl", stringify!($name), "\0"))
                    ),)* }
                }
            }
        }
    };
}

/// Stands for a function that the library lacks, and that therefore no context offers.
extern "C" fn absent() -> usize {
    0
}

functions! {
    GetError() -> u32;
    GetString(u32) -> *const c_char;
    GetStringi(u32, u32) -> *const c_char;
    GetIntegerv(u32, *mut i32);
    GetFloatv(u32, *mut f32);
    Finish();
    PixelStorei(u32, i32);
    PixelTransferf(u32, f32);

    IsBuffer(u32) -> u8;
    GenBuffers(i32, *mut u32);
    DeleteBuffers(i32, *const u32);
    BindBuffer(u32, u32);
    BufferData(u32, isize, *const c_void, u32);
    GetBufferParameteri64v(u32, u32, *mut i64);
    CopyBufferSubData(u32, u32, isize, isize, isize);
    MapBufferRange(u32, isize, isize, u32) -> *mut c_void;
    UnmapBuffer(u32) -> u8;

    IsTexture(u32) -> u8;
    GenTextures(i32, *mut u32);
    DeleteTextures(i32, *const u32);
    BindTexture(u32, u32);
    TexParameteri(u32, u32, i32);
    TexStorage2D(u32, i32, u32, i32, i32);
    TexImage2D(u32, i32, u32, i32, i32, i32, u32, u32, usize);
    GetTexLevelParameteriv(u32, i32, u32, *mut i32);
    GetTexImage(u32, i32, u32, u32, usize);
    TexSubImage1D(u32, i32, i32, i32, u32, u32, usize);
    TexSubImage2D(u32, i32, i32, i32, i32, i32, u32, u32, usize);
    TexSubImage3D(u32, i32, i32, i32, i32, i32, i32, i32, u32, u32, usize);
    CopyImageSubData(u32, u32, i32, i32, i32, i32, u32, u32, i32, i32, i32, i32, i32, i32, i32);

    IsRenderbuffer(u32) -> u8;
    BindRenderbuffer(u32, u32);
    GetRenderbufferParameteriv(u32, u32, *mut i32);

    GetUnsignedBytevEXT(u32, *mut u8);
    GetUnsignedBytei_vEXT(u32, u32, *mut u8);
    CreateMemoryObjectsEXT(i32, *mut u32);
    DeleteMemoryObjectsEXT(i32, *const u32);
    ImportMemoryFdEXT(u32, u64, u32, i32);
    BufferStorageMemEXT(u32, isize, u32, u64);
}

struct WindowSystem {
    libraries: &'static [&'static CStr],
    current_context: &'static CStr,
    look_up: &'static CStr,
    /// Neither depends on the context.
    loaded: OnceLock<(CurrentContext, Functions)>,
}

static WINDOW_SYSTEMS: [WindowSystem; 2] = [
    WindowSystem::new(&[c"libEGL.so.1"], c"eglGetCurrentContext", c"eglGetProcAddress"),
    WindowSystem::new(&[c"libGLX.so.0", c"libGL.so.1"], c"glXGetCurrentContext", c"glXGetProcAddressARB"),
];

impl WindowSystem {
    const fn new(libraries: &'static [&CStr], current_context: &'static CStr, look_up: &'static CStr) -> Self {
        Self { libraries, current_context, look_up, loaded: OnceLock::new() }
    }

    /// A program that has a context has loaded the library, so hipvk loads none.
    fn load(&self) -> Option<(CurrentContext, Functions)> {
        let library = self.libraries.iter().find_map(|name| Library::loaded(name))?;
        let [current, look_up] = [library.symbol(self.current_context)?, library.symbol(self.look_up)?];
        // SAFETY: EGL and GLX give the functions these types.
        unsafe {
            let functions = Functions::load(transmute::<*mut c_void, LookUp>(look_up.as_ptr()));
            Some((transmute::<*mut c_void, CurrentContext>(current.as_ptr()), functions))
        }
    }
}

/// Gives `None` if the thread has no context.
pub(super) fn current() -> Option<&'static Functions> {
    WINDOW_SYSTEMS.iter().find_map(|system| {
        let first = || system.load().map(|loaded| system.loaded.get_or_init(|| loaded));
        let (current_context, functions) = system.loaded.get().or_else(first)?;
        // SAFETY: it can be called at any time.
        (!unsafe { current_context() }.is_null()).then_some(functions)
    })
}
