// Host code for any C or C++ compiler.
#include <hip/hip_runtime.h>
#include <stdio.h>

int main(void) {
    void* memory;
    int back[2] = {0, 0};
    if (hipMalloc(&memory, sizeof back) || hipMemsetD32(memory, 42, 2)) return 1;
    if (hipMemcpy(back, memory, sizeof back, hipMemcpyDeviceToHost) || back[1] != 42) return 2;
    puts("copied");
    return 0;
}
