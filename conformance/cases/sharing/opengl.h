// OpenGL contexts with no window, through an EGL that is loaded at run time.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <dlfcn.h>

#include "../check.h"

#include <hip/hip_gl_interop.h>

SLOW inline void* gl_function(const char* name) {
    static void* library = dlopen("libEGL.so.1", RTLD_NOW);
    if (!library) skip("there is no libEGL.so.1");
    return ((void* (*)(const char*))dlsym(library, "eglGetProcAddress"))(name);
}

#define GL(name) ((decltype(&gl##name))gl_function("gl" #name))
#define EGL(name) ((decltype(&egl##name))gl_function("egl" #name))

SLOW inline EGLDisplay open_display() {
    EGLDisplay display = EGL(GetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (EGL(Initialize)(display, nullptr, nullptr)) return display;
    EGLDeviceEXT device;
    EGLint count = 0;
    if (auto query = (PFNEGLQUERYDEVICESEXTPROC)gl_function("eglQueryDevicesEXT")) query(1, &device, &count);
    if (count) display = EGL(GetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (!EGL(Initialize)(display, nullptr, nullptr)) skip("EGL has no display without windows");
    return display;
}

inline EGLDisplay display() {
    static EGLDisplay opened = open_display();
    return opened;
}

SLOW inline void use(EGLContext context) { CHECK(EGL(MakeCurrent)(display(), nullptr, nullptr, context)); }

enum Profile { core, compatibility, embedded };

// Makes a context, and makes it current.
SLOW inline EGLContext new_context(Profile profile = core, EGLContext sharing = nullptr) {
    EGLint mask = profile == core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK, mask, EGL_NONE};
    EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGL(BindAPI)(profile == embedded ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    EGLContext context = EGL(CreateContext)(display(), nullptr, sharing, profile == embedded ? es : desktop);
    if (!context) skip("EGL has no such context");
    use(context);
    printf("%s, %s\n", GL(GetString)(GL_RENDERER), GL(GetString)(GL_VERSION));
    return context;
}

SLOW inline GLint gl_integer(GLenum name) {
    GLint value = -1;
    GL(GetIntegerv)(name, &value);
    return value;
}
