// Loads the file that is named first, and runs the kernel that is named second in a graph, which it draws to graph.dot.
#include <hip/hip_runtime_api.h>
#include <stdio.h>

#define OK(call)                                          \
    do {                                                  \
        hipError_t error = (call);                        \
        if (error) return puts(hipGetErrorName(error)), 1; \
    } while (0)

int main(int count, char** words) {
    hipModule_t module;
    hipFunction_t kernel;
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t instance;
    int *device, result = 0;
    void* arguments[] = {&device};
    if (count != 3) return 2;
    OK(hipModuleLoad(&module, words[1]));
    OK(hipModuleGetFunction(&kernel, module, words[2]));
    OK(hipMalloc((void**)&device, sizeof result));
    OK(hipStreamCreate(&stream));
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    OK(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL));
    OK(hipStreamEndCapture(stream, &graph));
    OK(hipGraphDebugDotPrint(graph, "graph.dot", 0));
    OK(hipGraphInstantiate(&instance, graph, NULL, NULL, 0));
    OK(hipGraphLaunch(instance, stream));
    OK(hipStreamSynchronize(stream));
    OK(hipMemcpy(&result, device, sizeof result, hipMemcpyDeviceToHost));
    printf("%d\n", result);
    return 0;
}
