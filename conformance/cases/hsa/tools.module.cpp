// A tool that notes each hsa_queue_create, and makes the queue run each of its kernels twice.
#define AMD_INTERNAL_BUILD
#include <hsa/hsa_api_trace.h>

#include "tools.h"

static CoreApiTable core;
static AmdExtTable amd;
extern "C" { Seen seen; }

static void on_marker(const amd_aql_intercept_marker_t* marker, hsa_queue_t*, uint64_t index) {
    seen.marker = marker->user_data[0] + index;
}

static void twice(const void* packets, uint64_t count, uint64_t index, void*, hsa_amd_queue_intercept_packet_writer write) {
    hsa_kernel_dispatch_packet_t first = *(const hsa_kernel_dispatch_packet_t*)packets;
    first.completion_signal = {};
    amd_aql_intercept_marker_t marker = {HSA_PACKET_TYPE_VENDOR_SPECIFIC, AMD_AQL_FORMAT_INTERCEPT_MARKER, {}, on_marker, {100}};
    seen.packets = index + count;
    write(&first, 1), write(&marker, 1), write(packets, count);
}

static hsa_status_t create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                           void (*callback)(hsa_status_t, hsa_queue_t*, void*), void* data, uint32_t scratch, uint32_t lds,
                           hsa_queue_t** queue) {
    seen.agent = agent.handle, seen.size = size, seen.type = type, seen.data = data, seen.scratch = scratch, seen.lds = lds;
    if (!data) return core.hsa_queue_create_fn(agent, size, type, callback, data, scratch, lds, queue);
    hsa_status_t status = amd.hsa_amd_queue_intercept_create_fn(agent, size, type, callback, data, scratch, lds, queue);
    return status ? status : amd.hsa_amd_queue_intercept_register_fn(*queue, twice, nullptr);
}

extern "C" bool OnLoad(HsaApiTable* table, uint64_t version, uint64_t failed_count, const char* const* failed) {
    if (version != HSA_API_TABLE_MAJOR_VERSION || table->version.minor_id != sizeof *table) return false;
    if (table->core_->version.minor_id != sizeof core || table->amd_ext_->version.minor_id < sizeof amd) return false;
    core = *table->core_, amd = *table->amd_ext_;
    table->core_->hsa_queue_create_fn = create;
    seen.loads++, seen.failed_before = failed_count == 1 && !strcmp(failed[0], "absent tool.so");
    return core.hsa_system_get_info_fn(HSA_SYSTEM_INFO_VERSION_MAJOR, &seen.major) == HSA_STATUS_SUCCESS;
}

extern "C" void OnUnload() { seen.unloads++; }

// The other way in, which is rocprofiler's.
extern "C" int rocprofiler_set_api_table(const char* name, uint64_t, uint64_t, void** tables, uint64_t count) {
    return strcmp(name, "hsa") || count != 1 || !OnLoad((HsaApiTable*)tables[0], HSA_API_TABLE_MAJOR_VERSION, 0, nullptr);
}
