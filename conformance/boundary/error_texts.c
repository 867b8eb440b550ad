// Prints what the runtime says about each error code, known or not.
#include <hip/hip_runtime_api.h>
#include <stdio.h>

int main(void) {
    for (int code = -1; code < 1100; code++) {
        const char *name = "", *text = "";
        int name_status = hipDrvGetErrorName(code, &name), text_status = hipDrvGetErrorString(code, &text);
        printf("%d %s|%s|%d %s|%d %s\n", code, hipGetErrorName(code), hipGetErrorString(code), name_status, name,
               text_status, text);
    }
    printf("%d %d\n", hipDrvGetErrorName(hipSuccess, NULL), hipDrvGetErrorString(hipSuccess, NULL));
    return 0;
}
