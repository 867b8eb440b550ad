// Device code alone, with a kernel that hipvk does not translate.
extern "C" __attribute__((global)) void fine(int* out) { *out = 1; }
__attribute__((global)) void broken() { asm volatile(".long 0xffffffff"); }
