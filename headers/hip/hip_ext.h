// hipExtLaunchKernel and hipExtModuleLaunchKernel are declared with the other functions.
#include "hip_runtime.h"
