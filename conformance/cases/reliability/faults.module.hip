// A Vulkan layer that makes calls fail, loses the device, and counts objects.
#include "../layer.h"
#include "faults.h"

Faults faults;

namespace {

VkDevice the_device;
// Waiting for the whole device must not overlap a submission.
pthread_mutex_t queue_guard = PTHREAD_MUTEX_INITIALIZER;

VkResult injected(const char* name, bool is_counted = true) {
    const char* only = faults.only;
    if (only ? strcmp(only, name) != 0 : !is_counted) return VK_SUCCESS;
    if (faults.healthy-- > 0 || faults.failing-- <= 0) return VK_SUCCESS;
    faults.victim = name;
    if (faults.result != VK_ERROR_DEVICE_LOST) return VkResult(faults.result.load());
    faults.lost = true;
    return VK_SUCCESS;
}

// A device that says that it is lost has stopped touching memory.
VkResult health() {
    if (!faults.lost) return VK_SUCCESS;
    pthread_mutex_lock(&queue_guard);
    ((PFN_vkDeviceWaitIdle)next_of_device(the_device, "vkDeviceWaitIdle"))(the_device);
    pthread_mutex_unlock(&queue_guard);
    return VK_ERROR_DEVICE_LOST;
}

// `Tag` makes each function a class of its own, since many have one signature.
template <class Tag, class Function> struct Hook;
template <class Tag, class Result, class... Arguments> struct Hook<Tag, Result (*)(Arguments...)> {
    static inline Result (*next)(Arguments...);
    static inline const char* name;

    template <int made> static Result failing(Arguments... arguments) {
        VkResult result = VkResult(injected(name) ?: next(arguments...));
        if (result == VK_SUCCESS) faults.objects += made;
        return result;
    }

    static Result destroying(Arguments... arguments) {
        const void* all[] = {arguments...};
        if (all[1]) faults.objects--;
        next(arguments...);
    }

    static Result submitting(Arguments... arguments) {
        if (VkResult result = VkResult(injected(name) ?: health()); result || faults.stalled) return result;
        pthread_mutex_lock(&queue_guard);
        VkResult result = next(arguments...);
        pthread_mutex_unlock(&queue_guard);
        return result;
    }

    static Result asking(Arguments... arguments) { return VkResult(injected(name, false) ?: health() ?: next(arguments...)); }
};

VkResult WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t limit) {
    constexpr uint64_t slice = 5'000'000;
    auto next = (PFN_vkWaitSemaphores)next_of_device(device, "vkWaitSemaphores");
    for (;; limit -= slice) {
        VkResult result = VkResult(injected("vkWaitSemaphores", false) ?: health() ?: next(device, info, limit < slice ? limit : slice));
        if (result != VK_TIMEOUT || limit <= slice) return result;
    }
}

VkResult CreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator, VkDevice* device) {
    faults.lost = faults.stalled = false;
    if (VkResult result = VkResult(injected("vkCreateDevice") ?: create_device(adapter, info, allocator, device))) return result;
    the_device = *device;
    faults.objects++;
    return VK_SUCCESS;
}

void DestroyDevice(VkDevice device, const VkAllocationCallbacks* allocator) {
    ((PFN_vkDestroyDevice)next_of_device(device, "vkDestroyDevice"))(device, allocator);
    faults.objects--;
}

}  // namespace

#define HOOK(function, way)                                    \
    if (!strcmp(name, "vk" #function)) {                       \
        struct Tag;                                            \
        using Own = Hook<Tag, PFN_vk##function>;               \
        Own::next = (PFN_vk##function)next_of_device(device, name); \
        Own::name = "vk" #function;                            \
        return (PFN_vkVoidFunction)Own::way;                   \
    }
#define FAILS(function) HOOK(function, failing<0>)
#define PAIR(maker, destroyer) HOOK(maker, failing<1>) HOOK(destroyer, destroying)
#define OBJECT(type) PAIR(Create##type, Destroy##type)

extern "C" PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    OBJECT(Buffer) OBJECT(BufferView) OBJECT(Image) OBJECT(ImageView) OBJECT(Sampler) OBJECT(Semaphore) OBJECT(Fence)
    OBJECT(CommandPool) OBJECT(QueryPool) OBJECT(DescriptorPool) OBJECT(DescriptorSetLayout) OBJECT(PipelineLayout)
    OBJECT(Event) OBJECT(PipelineCache) OBJECT(ShaderModule)
    PAIR(CreateComputePipelines, DestroyPipeline) PAIR(AllocateMemory, FreeMemory)
    FAILS(BindBufferMemory) FAILS(BindImageMemory) FAILS(MapMemory) FAILS(AllocateDescriptorSets) FAILS(AllocateCommandBuffers)
    FAILS(ResetCommandPool) FAILS(BeginCommandBuffer) FAILS(EndCommandBuffer) FAILS(ResetEvent)
    HOOK(QueueSubmit, submitting) HOOK(QueueSubmit2, submitting) HOOK(GetSemaphoreCounterValue, asking) HOOK(GetEventStatus, asking)
    OWN(WaitSemaphores) OWN(DestroyDevice)
    return next_of_device(device, name);
}

extern "C" PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
    if (!strcmp(name, "vkGetInstanceProcAddr")) return (PFN_vkVoidFunction)instance_function;
    OWN(CreateInstance) OWN(CreateDevice)
    return next_of_instance ? next_of_instance(instance, name) : nullptr;
}
