// Calls each function of AMD's dispatch tables with marked arguments. The call must reach that function's entry, and
// roctracer's record must hold each argument where AMD's header has it. hooks.rs writes functions.inc from the headers.
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <hip/amd_detail/hip_prof_str.h>
#include <hip/amd_detail/hip_api_trace.hpp>

#include <cstring>
#include <utility>

#include "expect.h"

static HipDispatchTable* runtime;
static HipCompilerDispatchTable* compiler;

extern "C" void rocprofiler_configure() {}

extern "C" int rocprofiler_set_api_table(const char* name, uint64_t version, uint64_t instance, void** tables, uint64_t count) {
    EXPECT(1, version / 10000 == HIP_VERSION_MAJOR && instance == 0 && count == 1);
    void*& table = strcmp(name, "hip") ? (void*&)compiler : (void*&)runtime;
    EXPECT(0, table);
    table = tables[0];
    return 0;
}

// Every byte of an argument is its position, from 1. A string has that as its one character.
template <class T> static T mark(int position) {
    alignas(T) char bytes[sizeof(T)];
    memset(bytes, position, sizeof bytes);
    return *(T*)bytes;
}
template <> const char* mark(int position) { return new char[2]{(char)position, 0}; }

template <class T> static bool is_marked(const T& value, int position) {
    T wanted = mark<T>(position);
    return !memcmp(&value, &wanted, sizeof wanted);
}
static bool is_marked(const char* const& text, int position) { return text && text[0] == position && !text[1]; }

static int reached, traced, heard, faults;
static hip_api_data_t& seen = *(hip_api_data_t*)malloc(sizeof seen);

struct Record {
    hip_api_data_t data;
    uint64_t timestamp, phase_data;
    void (*enter)(uint32_t, Record*), (*exit)(uint32_t, Record*);
};

static int tracer(uint32_t domain, uint32_t, void* record) {
    if (domain != 3) return -1;
    ((Record*)record)->enter = [](uint32_t number, Record* record) { heard = number, memcpy(&seen, record, sizeof seen); };
    return 0;
}

static void demand(bool holds, const char* function, const char* what) {
    if (!holds) faults += printf("%s: %s\n", function, what);
}

template <class R, class... A> static R spy(A... arguments) {
    int position = 0;
    reached += (is_marked(arguments, ++position) && ...);
    return R();
}

template <class R, class... A, size_t... I> static void call(R (*function)(A...), std::index_sequence<I...>) {
    function(mark<A>(I + 1)...);
}

template <class R, class... A> static bool check(R (*&entry)(A...), const char* name) {
    auto function = (R(*)(A...))dlsym(RTLD_DEFAULT, name), original = entry;
    demand(!function == !entry, name, "the entry and the export do not both exist");
    if (!function) return false;
    int before = reached;
    entry = spy<R, A...>, heard = 0;
    call(function, std::index_sequence_for<A...>());
    entry = original;
    demand(reached == before + 1, name, "the call did not reach its entry with its arguments");
    return true;
}

#define ENTRY(table, field, name) \
    called = (size_t)((char*)&table->field - (char*)table) < table->size && check(table->field, name)
#define NUMBER(name) \
    traced++, demand(heard == HIP_API_ID_##name && !strcmp(hipApiName(heard), #name), #name, "the number is wrong")
#define ARGUMENT(name, field, position) demand(is_marked(seen.args.name.field, position), #name, #field " is misplaced")

int main() {
    setvbuf(stdout, nullptr, _IONBF, 0);
    OK(hipGetLastError());
    EXPECT(0, compiler);
    OK(__hipPushCallConfiguration(1, 1, 0, 0));
    EXPECT(sizeof(HipCompilerDispatchTable), compiler->size);
    ((void (*)(decltype(tracer)*))dlsym(RTLD_DEFAULT, "hipRegisterTracerCallback"))(tracer);
    bool called;
#include "functions.inc"
    printf("%d %d\n", reached, traced);
    return faults != 0;
}
