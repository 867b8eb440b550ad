#define IMPORTED __attribute__((visibility("default"))) extern
#define EXPORTED __attribute__((visibility("protected")))

IMPORTED global uint for_all, for_agent;
IMPORTED constant uint fixed;
EXPORTED global uint counter = 5;
EXPORTED constant uint table[4] = {10, 20, 30, 40};

kernel void sum(global uint* to, ulong index) { *to = for_all + for_agent + fixed + table[index] + counter++; }
