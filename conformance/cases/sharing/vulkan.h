// A Vulkan program on the same device as HIP's device 0, which exports memory and semaphores.
#pragma once

#include "partner.h"

#include <dlfcn.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define VK(name) ((PFN_vk##name)dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vk" #name))
#define VK_OF_DEVICE(name) ((PFN_vk##name)VK(GetDeviceProcAddr)(device, "vk" #name))
#define VK_OK(...) ((__VA_ARGS__) == VK_SUCCESS ? (void)0 : (fail("line %d: %s failed", __LINE__, #__VA_ARGS__), stop()))
#define TYPE(name) VK_STRUCTURE_TYPE_##name

constexpr auto memory_file = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto semaphore_file = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;

struct Adapters {
    VkPhysicalDevice all[16];
    u32 count = 16;

    SLOW Adapters() {
        VkApplicationInfo application = {TYPE(APPLICATION_INFO), nullptr, nullptr, 0, nullptr, 0, VK_API_VERSION_1_3};
        VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO), nullptr, 0, &application};
        VkInstance instance;
        VK_OK(VK(CreateInstance)(&info, nullptr, &instance));
        VK_OK(VK(EnumeratePhysicalDevices)(instance, &count, all));
    }

    SLOW bool share_semaphores() {
        VkPhysicalDeviceExternalSemaphoreInfo info = {TYPE(PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO), nullptr, semaphore_file};
        VkExternalSemaphoreProperties has = {TYPE(EXTERNAL_SEMAPHORE_PROPERTIES)};
        for (u32 i = 0; i < count && !has.externalSemaphoreFeatures; i++)
            VK(GetPhysicalDeviceExternalSemaphoreProperties)(all[i], &info, &has);
        return has.externalSemaphoreFeatures;
    }

    SLOW VkPhysicalDevice of_hip() {
        hipUUID wanted;
        HIP_OK(hipDeviceGetUuid(&wanted, 0));
        for (u32 i = 0; i < count; i++) {
            VkPhysicalDeviceIDProperties ids = {TYPE(PHYSICAL_DEVICE_ID_PROPERTIES)};
            VkPhysicalDeviceProperties2 properties = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &ids};
            VK(GetPhysicalDeviceProperties2)(all[i], &properties);
            if (!memcmp(ids.deviceUUID, wanted.bytes, VK_UUID_SIZE)) return all[i];
        }
        skip("no Vulkan device has HIP's UUID");
    }
};

struct Semaphore {
    VkSemaphore vulkan = VK_NULL_HANDLE;
    hipExternalSemaphore_t hip = nullptr;
};

// A semaphore with the value to signal or to wait for, or none.
struct Step {
    Semaphore semaphore;
    u64 value = 0;
};

struct Vulkan {
    static constexpr size_t bytes = 1 << 16;
    VkPhysicalDevice adapter = Adapters().of_hip();
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkBuffer staging;
    u32* staged;

    SLOW Vulkan() {
        float priority = 1;
        const char* extensions[] = {"VK_KHR_external_memory_fd", "VK_KHR_external_semaphore_fd"};
        VkPhysicalDeviceVulkan12Features features = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)};
        features.timelineSemaphore = true;
        VkDeviceQueueCreateInfo queues = {TYPE(DEVICE_QUEUE_CREATE_INFO), nullptr, 0, 0, 1, &priority};
        VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), &features, 0, 1, &queues, 0, nullptr, 2, extensions};
        if (VK(CreateDevice)(adapter, &info, nullptr, &device) != VK_SUCCESS) skip("the Vulkan driver exports no files");
        VK(GetDeviceQueue)(device, 0, 0, &queue);
        VkCommandPoolCreateInfo of_pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
        VK_OK(VK(CreateCommandPool)(device, &of_pool, nullptr, &pool));
        VkMemoryRequirements needs;
        staging = new_buffer(nullptr, needs);
        auto memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, nullptr);
        VK_OK(VK(BindBufferMemory)(device, staging, memory, 0));
        VK_OK(VK(MapMemory)(device, memory, 0, bytes, 0, (void**)&staged));
    }
    ~Vulkan() { wait(); }

    SLOW VkBuffer new_buffer(const void* more, VkMemoryRequirements& needs) {
        VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), more, 0, bytes, usage};
        VkBuffer buffer;
        VK_OK(VK(CreateBuffer)(device, &info, nullptr, &buffer));
        VK(GetBufferMemoryRequirements)(device, buffer, &needs);
        return buffer;
    }

    SLOW VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags, const void* more) {
        VkPhysicalDeviceMemoryProperties has;
        VK(GetPhysicalDeviceMemoryProperties)(adapter, &has);
        u32 type = 0;
        while (!(needs.memoryTypeBits >> type & 1) || (has.memoryTypes[type].propertyFlags & flags) != flags) type++;
        VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), more, needs.size, type};
        VkDeviceMemory memory;
        VK_OK(VK(AllocateMemory)(device, &info, nullptr, &memory));
        return memory;
    }

    // New memory, perhaps dedicated, and its description for HIP.
    SLOW VkDeviceMemory exported(VkMemoryRequirements needs, VkBuffer buffer, VkImage image, hipExternalMemoryHandleDesc& description) {
        VkMemoryDedicatedAllocateInfo owner = {TYPE(MEMORY_DEDICATED_ALLOCATE_INFO), nullptr, image, buffer};
        VkExportMemoryAllocateInfo exports = {TYPE(EXPORT_MEMORY_ALLOCATE_INFO), buffer || image ? &owner : nullptr, memory_file};
        VkMemoryGetFdInfoKHR info = {TYPE(MEMORY_GET_FD_INFO_KHR), nullptr, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &exports), memory_file};
        description = {hipExternalMemoryHandleTypeOpaqueFd, {}, needs.size, exports.pNext ? hipExternalMemoryDedicated : 0u};
        VK_OK(VK_OF_DEVICE(GetMemoryFdKHR)(device, &info, &description.handle.fd));
        return info.memory;
    }

    SLOW VkBuffer exported_buffer(hipExternalMemoryHandleDesc& description, bool dedicated = false) {
        VkExternalMemoryBufferCreateInfo external = {TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), nullptr, memory_file};
        VkMemoryRequirements needs;
        VkBuffer buffer = new_buffer(&external, needs);
        VK_OK(VK(BindBufferMemory)(device, buffer, exported(needs, dedicated ? buffer : nullptr, nullptr, description), 0));
        return buffer;
    }

    SLOW Semaphore shared_semaphore(bool timeline) {
        VkExportSemaphoreCreateInfo exports = {TYPE(EXPORT_SEMAPHORE_CREATE_INFO), nullptr, semaphore_file};
        VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO), &exports, timeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY};
        VkSemaphoreCreateInfo info = {TYPE(SEMAPHORE_CREATE_INFO), &type};
        Semaphore semaphore;
        VK_OK(VK(CreateSemaphore)(device, &info, nullptr, &semaphore.vulkan));
        VkSemaphoreGetFdInfoKHR get = {TYPE(SEMAPHORE_GET_FD_INFO_KHR), nullptr, semaphore.vulkan, semaphore_file};
        hipExternalSemaphoreHandleDesc description = {timeline ? hipExternalSemaphoreHandleTypeTimelineSemaphoreFd : hipExternalSemaphoreHandleTypeOpaqueFd};
        VK_OK(VK_OF_DEVICE(GetSemaphoreFdKHR)(device, &get, &description.handle.fd));
        HIP_OK(hipImportExternalSemaphore(&semaphore.hip, &description));
        return semaphore;
    }

    u64 value_of(Semaphore timeline) {
        uint64_t value;
        VK_OK(VK(GetSemaphoreCounterValue)(device, timeline.vulkan, &value));
        return value;
    }

    // Submits what `record` records, with barriers before and after it.
    template <class F> SLOW void submit(F record, Step after = {}, Step then = {}) {
        VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
        VkCommandBuffer commands;
        VK_OK(VK(AllocateCommandBuffers)(device, &info, &commands));
        VK_OK(VK(BeginCommandBuffer)(commands, &begin));
        VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        VkMemoryBarrier order = {TYPE(MEMORY_BARRIER), nullptr, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
        VK(CmdPipelineBarrier)(commands, all, all, 0, 1, &order, 0, nullptr, 0, nullptr);
        record(commands);
        VK(CmdPipelineBarrier)(commands, all, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &order, 0, nullptr, 0, nullptr);
        VK_OK(VK(EndCommandBuffer)(commands));
        u32 waits = !!after.semaphore.vulkan, signals = !!then.semaphore.vulkan;
        uint64_t values[] = {after.value, then.value};
        VkTimelineSemaphoreSubmitInfo timeline = {TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO), nullptr, waits, values, signals, values + 1};
        VkSubmitInfo work = {TYPE(SUBMIT_INFO), &timeline, waits, &after.semaphore.vulkan, &all, 1, &commands, signals, &then.semaphore.vulkan};
        VK_OK(VK(QueueSubmit)(queue, 1, &work, VK_NULL_HANDLE));
    }

    SLOW void copy(VkBuffer to, VkBuffer from, Step after = {}, Step then = {}) {
        VkBufferCopy all = {0, 0, bytes};
        submit([&](VkCommandBuffer commands) { VK(CmdCopyBuffer)(commands, from, to, 1, &all); }, after, then);
    }

    void wait() { VK_OK(VK(QueueWaitIdle)(queue)); }

    void stage_pattern(u32 seed) {
        for (u32 i = 0; i < bytes / 4; i++) staged[i] = mix(seed + i);
    }
};
