// What the cases' Vulkan layers share. Each defines instance_function and device_function; add_layer in process.h loads it.
#pragma once

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

namespace {

VkInstance any_instance;
PFN_vkGetInstanceProcAddr next_of_instance;
PFN_vkGetDeviceProcAddr next_of_device;

// Takes this layer's link off the loader's chain.
template <class Info> auto* take_link(const void* chain, VkStructureType type) {
    Info* info = (Info*)chain;
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) info = (Info*)info->pNext;
    auto* link = info->u.pLayerInfo;
    info->u.pLayerInfo = link->pNext;
    return link;
}

VkResult CreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* instance) {
    auto* link = take_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_of_instance = link->pfnNextGetInstanceProcAddr;
    VkResult result = ((PFN_vkCreateInstance)next_of_instance(nullptr, "vkCreateInstance"))(info, allocator, instance);
    any_instance = *instance;
    return result;
}

VkResult create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator, VkDevice* device) {
    next_of_device = take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)->pfnNextGetDeviceProcAddr;
    return ((PFN_vkCreateDevice)next_of_instance(any_instance, "vkCreateDevice"))(adapter, info, allocator, device);
}

}  // namespace

#define OWN(function) \
    if (!strcmp(name, "vk" #function)) return (PFN_vkVoidFunction)function;
