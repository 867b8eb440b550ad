// For cases that need several devices. Their file asks the runner for those with a `devices` line.
#pragma once

#include "check.h"

inline int device_count() {
    int count = 0;
    HIP_OK(hipGetDeviceCount(&count));
    return count;
}

inline void need_devices(int count) {
    if (device_count() < count) skip("too few devices");
}

// Makes a device current until the end of the scope.
struct OnDevice {
    int before = 0;

    explicit OnDevice(int device) {
        HIP_OK(hipGetDevice(&before));
        HIP_OK(hipSetDevice(device));
    }
    ~OnDevice() { HIP_OK(hipSetDevice(before)); }
};
