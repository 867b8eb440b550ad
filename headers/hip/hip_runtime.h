// For a host compiler this is the runtime API. The kernel language is in AMD's headers.
#ifdef __HIP__
#error "hipvk's headers serve host code only; compile HIP source with hipcc"
#endif
#include "hip_runtime_api.h"
