// Several devices, each with its own identity, memory and work.
// devices: 2
#include "../devices.h"

CASE(identities_differ) {
    need_devices(2);
    hipUUID uuids[2];
    char buses[2][16];
    for (int device : {0, 1}) {
        int found = -1;
        HIP_OK(hipDeviceGetUuid(&uuids[device], device));
        HIP_OK(hipDeviceGetPCIBusId(buses[device], 16, device));
        HIP_OK(hipDeviceGetByPCIBusId(&found, buses[device]));
        CHECK_EQ(found, device);
    }
    CHECK(memcmp(&uuids[0], &uuids[1], sizeof(hipUUID)) && strcmp(buses[0], buses[1]));
}

CASE(a_visible_device_keeps_its_identity) {
    char bus[16];
    if (!getenv("SECOND_BUS")) {
        need_devices(2);
        HIP_OK(hipDeviceGetPCIBusId(bus, 16, 1));
        setenv("SECOND_BUS", bus, 1);
    }
    restart_with("HIP_VISIBLE_DEVICES", "1");
    CHECK_EQ(device_count(), 1);
    HIP_OK(hipDeviceGetPCIBusId(bus, 16, 0));
    CHECK(!strcmp(bus, getenv("SECOND_BUS")));
    Buffer<u32> data(10, mix);
    data.expect("data", mix);
}

__device__ u32 launches;
__global__ void count_launch(u32* out) { *out = ++launches; }

CASE(work_and_variables_are_apart) {
    need_devices(2);
    Buffer<u32> first(1);
    count_launch<<<1, 1>>>(first.dev);
    count_launch<<<1, 1>>>(first.dev);
    Gate gate(nullptr);
    {
        OnDevice other(1);
        Buffer<u32> second(1);
        hipPointerAttribute_t about;
        HIP_OK(hipPointerGetAttributes(&about, second.dev));
        CHECK_EQ(about.device, 1);
        count_launch<<<1, 1>>>(second.dev);
        second.expect("second", [](u32) { return 1; });
    }
    gate.open();
    first.expect("first", [](u32) { return 2; });
}
