#pragma once

// What the tool has seen.
struct Seen {
    int loads, unloads;
    bool failed_before;
    uint16_t major;
    uint64_t agent, packets, marker;
    uint32_t size, type, scratch, lds;
    void* data;
};
