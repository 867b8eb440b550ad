// What a case tells the layer of faults.module.hip, and learns from it.
#pragma once

#include <atomic>

struct Faults {
    // After `healthy` calls that can fail, the next `failing` ones give `result`. Waits are not counted.
    std::atomic<int> healthy, failing, result;
    // Only the function of this name fails, if there is one.
    std::atomic<const char*> only;
    // The device takes submissions and never ends them.
    std::atomic<bool> stalled;
    // It lasts until a device is created. An injected VK_ERROR_DEVICE_LOST sets it too.
    std::atomic<bool> lost;

    // The last function that was made to fail.
    std::atomic<const char*> victim;
    // The Vulkan objects that exist, the device among them.
    std::atomic<int> objects;
};
