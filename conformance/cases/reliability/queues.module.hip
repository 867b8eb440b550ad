// A Vulkan layer that makes several queues of lavapipe's one.
//
// A thread hands their submissions to the driver late, and in any order that their timeline semaphores allow. So work
// that lacks a wait overtakes, as it may on a GPU.
#include "../layer.h"

#include <stdlib.h>

namespace {

constexpr uint32_t QUEUES = 6, MOST_SEMAPHORES = 300;

struct Semaphores {
    uint32_t count;
    VkSemaphore handles[MOST_SEMAPHORES];
    uint64_t values[MOST_SEMAPHORES];

    void set(uint32_t given, const VkSemaphore* semaphores, const uint64_t* numbers) {
        for (count = 0; count < given; count++) handles[count] = semaphores[count], values[count] = numbers[count];
    }
};

// At most one command buffer and one signal, which is what hipvk submits.
struct Submission {
    Submission* next;
    VkCommandBuffer commands;
    Semaphores waits, signals;
};

struct Queue {
    // The loader's.
    void* dispatch;
    Submission *first, *last;
    // Its timeline, and the last value that the driver has been told to signal.
    VkSemaphore timeline;
    uint64_t passed;
} queues[QUEUES];

VkDevice the_device;
VkQueue real_queue;
// Counts what the driver has been given.
VkSemaphore chain;
pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

#define NEXT(name) ((PFN_vk##name)next_of_device(the_device, "vk" #name))

bool may_pass(const Submission& submission) {
    for (uint32_t i = 0; i < submission.waits.count; i++)
        for (Queue& queue : queues)
            if (queue.timeline == submission.waits.handles[i] && queue.passed < submission.waits.values[i]) return false;
    return true;
}

// Each submission waits for the one before, which covers its own waits.
void pass(Queue& queue) {
    static uint64_t passed;
    Submission* own = queue.first;
    uint32_t signals = 1 + own->signals.count;
    VkSemaphore handles[] = {chain, own->signals.handles[0]};
    uint64_t before = passed++, numbers[] = {passed, own->signals.values[0]};
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &before, signals, numbers};
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &chain, &stages, own->commands != nullptr, &own->commands, signals, handles};
    if (NEXT(QueueSubmit)(real_queue, 1, &info, nullptr) != VK_SUCCESS) abort();
    if (own->signals.count) queue.passed = own->signals.values[0];
    queue.first = own->next;
    free(own);
}

// In each spell, one queue runs and the others stand still.
void* schedule(void*) {
    for (unsigned dice = 1;; usleep(rand_r(&dice) % 600)) {
        pthread_mutex_lock(&guard);
        Queue& queue = queues[rand_r(&dice) % QUEUES];
        while (queue.first && may_pass(*queue.first)) pass(queue);
        pthread_mutex_unlock(&guard);
    }
}

void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice adapter, uint32_t* count, VkQueueFamilyProperties* families) {
    auto next = next_of_instance(any_instance, "vkGetPhysicalDeviceQueueFamilyProperties");
    ((PFN_vkGetPhysicalDeviceQueueFamilyProperties)next)(adapter, count, families);
    if (families) families->queueCount = QUEUES;
}

VkResult CreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* given, const VkAllocationCallbacks* allocator, VkDevice* device) {
    VkDeviceCreateInfo info = *given;
    VkDeviceQueueCreateInfo one = *info.pQueueCreateInfos;
    one.queueCount = 1, info.pQueueCreateInfos = &one;
    if (VkResult result = create_device(adapter, &info, allocator, device)) return result;
    the_device = *device;
    NEXT(GetDeviceQueue)(the_device, 0, 0, &real_queue);
    // Layers below find their tables through this.
    *(void**)real_queue = *(void**)the_device;
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    if (NEXT(CreateSemaphore)(the_device, &semaphore, nullptr, &chain) != VK_SUCCESS) abort();
    pthread_t thread;
    pthread_create(&thread, nullptr, schedule, nullptr);
    return VK_SUCCESS;
}

void GetDeviceQueue(VkDevice, uint32_t, uint32_t index, VkQueue* queue) {
    queues[index].dispatch = *(void**)the_device;
    *queue = (VkQueue)&queues[index];
}

VkResult QueueSubmit(VkQueue handle, uint32_t count, const VkSubmitInfo* info, VkFence fence) {
    if (count != 1 || fence || info->commandBufferCount > 1 || info->signalSemaphoreCount > 1) abort();
    auto* values = (const VkTimelineSemaphoreSubmitInfo*)info->pNext;
    auto* own = (Submission*)calloc(1, sizeof(Submission));
    if (info->commandBufferCount) own->commands = info->pCommandBuffers[0];
    own->waits.set(info->waitSemaphoreCount, info->pWaitSemaphores, values->pWaitSemaphoreValues);
    own->signals.set(info->signalSemaphoreCount, info->pSignalSemaphores, values->pSignalSemaphoreValues);
    Queue& queue = *(Queue*)handle;
    pthread_mutex_lock(&guard);
    if (own->signals.count) queue.timeline = own->signals.handles[0];
    queue.last = (queue.first ? queue.last->next : queue.first) = own;
    pthread_mutex_unlock(&guard);
    return VK_SUCCESS;
}

}  // namespace

extern "C" PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    OWN(GetDeviceQueue) OWN(QueueSubmit)
    return next_of_device(device, name);
}

extern "C" PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
    if (!strcmp(name, "vkGetInstanceProcAddr")) return (PFN_vkVoidFunction)instance_function;
    OWN(CreateInstance) OWN(CreateDevice) OWN(GetPhysicalDeviceQueueFamilyProperties)
    return next_of_instance ? next_of_instance(instance, name) : nullptr;
}
