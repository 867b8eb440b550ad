// A __managed__ variable is one for all devices.
// devices: 2
// also-without: host_addresses
#include "../devices.h"

__managed__ u32 total = 5;

__global__ void add(u32 amount) { total += amount; }

CASE(peers_share_a_managed_variable) {
    need_devices(2);
    int peers = 0;
    HIP_OK(hipDeviceCanAccessPeer(&peers, 1, 0));
    if (!peers) skip("the devices are not peers");
    for (int device : {1, 0}) {
        HIP_OK(hipSetDevice(device));
        add<<<1, 1>>>(10 + device);
        finish();
    }
    CHECK_EQ(total, 26);
}
