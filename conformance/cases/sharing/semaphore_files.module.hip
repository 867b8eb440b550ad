// A Vulkan layer that stands in for opaque semaphore files on lavapipe, which has none, within one process.
//
// A file holds the exported semaphore's handle, and a semaphore that imports it is replaced by that handle in every
// call. Lavapipe's semaphores are plain host objects, so another of its devices can use them.
#include "../layer.h"

namespace {

VkDevice any_device;

#define NEXT(name) ((PFN_vk##name)next_of_device(any_device, "vk" #name))

struct {
    VkSemaphore imported, exported;
} aliases[64];
pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

// Changes the first alias of `imported`, which is a free one if that is null.
void set_alias(VkSemaphore imported, VkSemaphore now, VkSemaphore exported) {
    pthread_mutex_lock(&guard);
    for (auto& alias : aliases) {
        if (alias.imported != imported) continue;
        alias = {now, exported};
        break;
    }
    pthread_mutex_unlock(&guard);
}

VkSemaphore real(VkSemaphore semaphore) {
    pthread_mutex_lock(&guard);
    for (auto& alias : aliases) semaphore = alias.imported == semaphore ? alias.exported : semaphore;
    pthread_mutex_unlock(&guard);
    return semaphore;
}

struct Replaced {
    VkSemaphore own[8];
    Replaced(const VkSemaphore*& list, uint32_t count) {
        for (uint32_t i = 0; i < count; i++) own[i] = real(list[i]);
        list = own;
    }
};

VkResult CreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator, VkDevice* device) {
    VkResult result = create_device(adapter, info, allocator, device);
    if (!any_device) any_device = *device;
    return result;
}

void GetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice, const VkPhysicalDeviceExternalSemaphoreInfo* info, VkExternalSemaphoreProperties* has) {
    has->compatibleHandleTypes = has->exportFromImportedHandleTypes = info->handleType;
    has->externalSemaphoreFeatures = VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
}

// Keeps the request for export from the driver.
VkResult CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo* info, const VkAllocationCallbacks* allocator, VkSemaphore* semaphore) {
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO};
    for (auto* link = (VkBaseInStructure*)info->pNext; link; link = (VkBaseInStructure*)link->pNext)
        if (link->sType == type.sType) type = *(VkSemaphoreTypeCreateInfo*)link, type.pNext = nullptr;
    VkSemaphoreCreateInfo plain = {info->sType, &type};
    return NEXT(CreateSemaphore)(device, &plain, allocator, semaphore);
}

void DestroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks* allocator) {
    set_alias(semaphore, nullptr, nullptr);
    NEXT(DestroySemaphore)(device, semaphore, allocator);
}

VkResult GetSemaphoreFdKHR(VkDevice, const VkSemaphoreGetFdInfoKHR* info, int* file) {
    int ends[2];
    if (pipe(ends) || write(ends[1], &info->semaphore, sizeof(VkSemaphore)) < 0) return VK_ERROR_TOO_MANY_OBJECTS;
    close(ends[1]);
    *file = ends[0];
    return VK_SUCCESS;
}

VkResult ImportSemaphoreFdKHR(VkDevice, const VkImportSemaphoreFdInfoKHR* info) {
    VkSemaphore exported;
    if (read(info->fd, &exported, sizeof exported) != sizeof exported) return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    close(info->fd);
    set_alias(nullptr, info->semaphore, exported);
    return VK_SUCCESS;
}

VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
    if (count != 1) return NEXT(QueueSubmit)(queue, count, infos, fence);
    VkSubmitInfo info = *infos;
    Replaced waits(info.pWaitSemaphores, info.waitSemaphoreCount), signals(info.pSignalSemaphores, info.signalSemaphoreCount);
    return NEXT(QueueSubmit)(queue, 1, &info, fence);
}

VkResult WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* given, uint64_t limit) {
    VkSemaphoreWaitInfo info = *given;
    Replaced semaphores(info.pSemaphores, info.semaphoreCount);
    return NEXT(WaitSemaphores)(device, &info, limit);
}

VkResult SignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo* given) {
    VkSemaphoreSignalInfo info = {given->sType, given->pNext, real(given->semaphore), given->value};
    return NEXT(SignalSemaphore)(device, &info);
}

VkResult GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t* value) {
    return NEXT(GetSemaphoreCounterValue)(device, real(semaphore), value);
}

}  // namespace

extern "C" PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    OWN(CreateSemaphore) OWN(DestroySemaphore) OWN(GetSemaphoreFdKHR) OWN(ImportSemaphoreFdKHR)
    OWN(QueueSubmit) OWN(WaitSemaphores) OWN(SignalSemaphore) OWN(GetSemaphoreCounterValue)
    return next_of_device(device, name);
}

extern "C" PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
    if (!strcmp(name, "vkGetInstanceProcAddr")) return (PFN_vkVoidFunction)instance_function;
    OWN(CreateInstance) OWN(CreateDevice) OWN(GetPhysicalDeviceExternalSemaphoreProperties)
    return next_of_instance ? next_of_instance(instance, name) : nullptr;
}
