// For functions that are newer than the headers and the library that the cases are built with.
#pragma once

#include <dlfcn.h>

#include "check.h"

// Each argument must have its parameter's exact size.
template <class... Arguments> hipError_t call_by_name(const char* name, Arguments... arguments) {
    void* function = dlsym(RTLD_DEFAULT, name);
    if (!function) skip(name);
    return ((hipError_t(*)(Arguments...))function)(arguments...);
}
