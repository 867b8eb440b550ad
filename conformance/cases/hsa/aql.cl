kernel void squares(global uint* to, ulong plus) {
    uint i = get_global_id(0);
    to[i] = i * i + plus;
}

// Reverses each workgroup's part, through LDS.
kernel void reverse(global uint* to, global const uint* from) {
    local uint part[64];
    part[get_local_id(0)] = from[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[get_global_id(0)] = part[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void step(global uint* word, ulong by) { *word = *word * 3 + by; }

kernel void count(global uint* word) { atomic_inc(word); }

kernel void store(global ulong* to, ulong value) { *to = value; }

// The loop makes each of these slow, so that the next packet is read while it runs.
static ulong late(ulong value) {
    for (uint turn = 0; turn < 1000000; turn++) __asm__ volatile("" : "+v"(value));
    return value;
}

kernel void store_through(global ulong* table, ulong value) { *(global ulong*)*table = late(value); }

struct __attribute__((packed)) Packed { uint value; ulong to; };
kernel void store_packed(struct Packed given) { *(global ulong*)given.to = late(given.value); }

kernel void shape(global uint* to) {
    uint at = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
    to[at] = get_work_dim() << 24 | get_local_size(0) << 16 | get_local_size(1) << 8 | get_group_id(1);
}

kernel void dynamic(global uint* to, local uint* part) {
    part[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    to[get_local_id(0)] = part[get_local_id(0) ^ 1];
}

kernel void trap(void) { __builtin_trap(); }
