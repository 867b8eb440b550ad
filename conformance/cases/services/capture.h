// Reads back what the process writes to a standard stream.
#pragma once

#include "../check.h"

struct Capture {
    FILE* stream;
    FILE* file = tmpfile();
    int saved;

    SLOW explicit Capture(FILE* stream) : stream(stream), saved(dup(fileno(stream))) {
        fflush(stream);
        dup2(fileno(file), fileno(stream));
    }

    // Puts the stream back. The text lives until the process ends.
    SLOW char* end() {
        fflush(stream);
        dup2(saved, fileno(stream));
        size_t size = lseek(fileno(file), 0, SEEK_END);
        char* text = zeroed<char>(size + 1);
        CHECK_EQ(pread(fileno(file), text, size, 0), size);
        return text;
    }
};

// What a piece of work, and the kernels that it launches, print to standard output.
template <class F> SLOW char* printed_by(F work) {
    Capture capture(stdout);
    work();
    hipError_t launched = hipGetLastError(), ended = hipDeviceSynchronize();
    char* text = capture.end();
    HIP_OK(launched);
    HIP_OK(ended);
    return text;
}

SLOW inline void check_text(const char* got, const char* wanted) {
    if (strcmp(got, wanted)) fail("got:\n%s\nwanted:\n%s", got, wanted);
}
