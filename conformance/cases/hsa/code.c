// Executables, their symbols, the code objects of HSA 1.0, and AMD's loader extension.
// links: hsa-runtime64
// module: code.cl
#include "harness.h"

#include "agents.h"

#include <hsa/hsa_ven_amd_loader.h>

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

static char file[1 << 16];
static size_t file_size;

static hsa_status_t append_inner(uint64_t owner, uint64_t handle, void* list) { return append(handle, list); }
static hsa_status_t append_third(uint64_t owner, uint64_t agent, uint64_t handle, void* list) { return append(handle, list); }

// Gives the module's three imports values that add up to 321000.
static hsa_executable_t with_imports(hsa_executable_t executable) {
    uint32_t* values = allocate(device_pool, 3);
    OK(hsa_memory_copy(values, (uint32_t[]){1000, 20000, 300000}, 12));
    OK(hsa_executable_global_variable_define(executable, "for_all", values));
    OK(hsa_executable_agent_global_variable_define(executable, gpu, "for_agent", values + 1));
    OK(hsa_executable_readonly_variable_define(executable, gpu, "fixed", values + 2));
    GIVES(VARIABLE_ALREADY_DEFINED, hsa_executable_global_variable_define(executable, "for_all", values));
    return executable;
}

static uint32_t sum(hsa_executable_t executable, int index) {
    uint32_t* result = allocate(host_pool, 1);
    RUN(new_queue(), DISPATCH(executable, "sum", 1, result, index, 0));
    return *result;
}

static void prepare(void) {
    start();
    file_size = read(open_code(), file, sizeof file);
}

CASE(variables_and_symbols) {
    prepare();
    hsa_executable_t code = new_executable();
    hsa_code_object_reader_t reader, damaged;
    OK(hsa_code_object_reader_create_from_memory(file, file_size, &reader));
    OK(hsa_code_object_reader_create_from_memory(file, 100, &damaged));
    GIVES(INVALID_CODE_OBJECT, hsa_executable_load_agent_code_object(code, gpu, damaged, NULL, NULL));
    GIVES(VARIABLE_UNDEFINED, hsa_executable_load_agent_code_object(code, gpu, reader, NULL, NULL));
    GIVES(INVALID_FILE, hsa_code_object_reader_create_from_file(-1, &damaged));
    OK(hsa_executable_load_agent_code_object(with_imports(code), gpu, reader, NULL, NULL));
    CHECK_EQ(ASK(uint32_t, hsa_executable_get_info(code, HSA_EXECUTABLE_INFO_STATE, out)), HSA_EXECUTABLE_STATE_UNFROZEN);
    OK(hsa_executable_freeze(code, ""));
    CHECK_EQ(ASK(uint32_t, hsa_executable_get_info(code, HSA_EXECUTABLE_INFO_STATE, out)), HSA_EXECUTABLE_STATE_FROZEN);
    CHECK(!ASK(uint32_t, hsa_executable_validate(code, out)) && !ASK(uint32_t, hsa_executable_validate_alt(code, "", out)));
    GIVES(FROZEN_EXECUTABLE, hsa_executable_load_agent_code_object(code, gpu, reader, NULL, NULL));

    hsa_executable_symbol_t counter = symbol_of(code, "counter"), table = symbol_of(code, "table"), kernel;
    CHECK_EQ(sum(code, 1), 321025);
    CHECK_EQ(word_at(OF_SYMBOL(uint32_t*, counter, VARIABLE_ADDRESS)), 6);
    OK(hsa_amd_memory_fill(OF_SYMBOL(uint32_t*, table, VARIABLE_ADDRESS) + 3, 400, 1));
    CHECK_EQ(sum(code, 3), 321406);
    // Each executable has its own variables.
    CHECK_EQ(sum(load_into(with_imports(new_executable())), 3), 321045);
    CHECK(OF_SYMBOL(uint32_t, table, VARIABLE_SIZE) == 16 && OF_SYMBOL(bool, table, VARIABLE_IS_CONST));
    CHECK(OF_SYMBOL(uint32_t, counter, TYPE) == HSA_SYMBOL_KIND_VARIABLE && !OF_SYMBOL(bool, counter, VARIABLE_IS_CONST));

    char name[16] = "---------";
    OK(hsa_executable_get_symbol(code, NULL, "sum.kd", gpu, 0, &kernel));
    OK(hsa_executable_symbol_get_info(kernel, HSA_EXECUTABLE_SYMBOL_INFO_NAME, name));
    CHECK(!strcmp(name, "sum.kd---") && OF_SYMBOL(uint32_t, kernel, NAME_LENGTH) == 6);
    CHECK(OF_SYMBOL(uint32_t, kernel, TYPE) == HSA_SYMBOL_KIND_KERNEL && OF_SYMBOL(uint64_t, kernel, AGENT) == gpu.handle);
    GIVES(INVALID_SYMBOL_NAME, hsa_executable_get_symbol_by_name(code, "sum", &gpu, &table));

    List all = {0}, of_agent = {0}, of_program = {0};
    OK(hsa_executable_iterate_symbols(code, (void*)append_inner, &all));
    OK(hsa_executable_iterate_agent_symbols(code, gpu, (void*)append_third, &of_agent));
    OK(hsa_executable_iterate_program_symbols(code, (void*)append_inner, &of_program));
    CHECK(of_agent.count >= 5 && all.count == of_agent.count + 1 && of_program.handles[0] == symbol_of(code, "for_all").handle);
    OK(hsa_executable_destroy(code));
    GIVES(INVALID_EXECUTABLE_SYMBOL, hsa_executable_symbol_get_info(kernel, HSA_EXECUTABLE_SYMBOL_INFO_NAME, name));
    GIVES(INVALID_EXECUTABLE, hsa_executable_destroy(code));
}

static hsa_status_t give_memory(size_t size, hsa_callback_data_t data, void** address) {
    return *address = malloc(size), HSA_STATUS_SUCCESS;
}

CASE(code_objects_of_version_1_0) {
    prepare();
    hsa_code_object_t object;
    GIVES(INVALID_CODE_OBJECT, hsa_code_object_deserialize(file + 1, 100, NULL, &object));
    OK(hsa_code_object_deserialize(file, file_size, NULL, &object));
    CHECK_EQ(ASK(uint64_t, hsa_code_object_get_info(object, HSA_CODE_OBJECT_INFO_ISA, out)),
             ASK(uint64_t, hsa_isa_from_name("amdgcn-amd-amdhsa--gfx1030", out)));
    void* copy;
    CHECK_EQ(ASK(size_t, hsa_code_object_serialize(object, give_memory, (hsa_callback_data_t){0}, NULL, &copy, out)), file_size);
    CHECK(!memcmp(copy, file, file_size));

    hsa_code_symbol_t table = ASK(hsa_code_symbol_t, hsa_code_object_get_symbol(object, "table", out));
    CHECK_EQ(ASK(uint32_t, hsa_code_symbol_get_info(table, HSA_CODE_SYMBOL_INFO_VARIABLE_SIZE, out)), 16);
    List symbols = {0};
    OK(hsa_code_object_iterate_symbols(object, (void*)append_inner, &symbols));
    CHECK_EQ(ASK(uint64_t, hsa_code_object_get_symbol_from_name(object, NULL, "sum.kd", out)), symbols.handles[0]);

    hsa_executable_t code;
    OK(hsa_executable_create(HSA_PROFILE_FULL, HSA_EXECUTABLE_STATE_UNFROZEN, NULL, &code));
    OK(hsa_executable_load_code_object(with_imports(code), gpu, object, NULL));
    OK(hsa_executable_freeze(code, NULL));
    OK(hsa_code_object_destroy(object));
    GIVES(INVALID_CODE_OBJECT, hsa_code_object_destroy(object));
    CHECK_EQ(sum(code, 0), 321015);
}

#define LOADER(name) loader.hsa_ven_amd_loader_##name
#define OF_LOADED(Type, what) \
    ASK(Type, LOADER(loaded_code_object_get_info)(loaded, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_##what, out))

CASE(loader_extension) {
    prepare();
    hsa_ven_amd_loader_1_03_pfn_t loader =
        ASK(hsa_ven_amd_loader_1_03_pfn_t, hsa_system_get_major_extension_table(HSA_EXTENSION_AMD_LOADER, 1, sizeof loader, out));
    hsa_ven_amd_loader_1_00_pfn_t first =
        ASK(hsa_ven_amd_loader_1_00_pfn_t, hsa_system_get_extension_table(HSA_EXTENSION_AMD_LOADER, 1, 0, out));
    CHECK(!memcmp(&first, &loader, sizeof first));

    int padded = open("padded code", O_RDWR | O_CREAT, 0600);
    CHECK_EQ(pwrite(padded, file, file_size, 64), file_size);
    hsa_code_object_reader_t reader;
    hsa_loaded_code_object_t loaded;
    hsa_executable_t code = with_imports(new_executable());
    GIVES(INVALID_FILE, LOADER(code_object_reader_create_from_file_with_offset_size)(padded, 65, file_size, &reader));
    OK(LOADER(code_object_reader_create_from_file_with_offset_size)(padded, 64, file_size, &reader));
    OK(hsa_executable_load_agent_code_object(code, gpu, reader, NULL, &loaded));
    OK(hsa_executable_freeze(code, NULL));
    List executables = {0}, objects = {0};
    OK(LOADER(iterate_executables)(COLLECT(hsa_executable_t), &executables));
    OK(LOADER(executable_iterate_loaded_code_objects)(code, (void*)append_inner, &objects));
    CHECK(executables.count == 1 && executables.handles[0] == code.handle && objects.handles[0] == loaded.handle);

    char uri[4096] = "";
    OK(LOADER(loaded_code_object_get_info)(loaded, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_URI, uri));
    CHECK(strstr(uri, "file:///") == uri && strstr(uri, "/padded%20code#offset=64&size="));
    char* table = OF_SYMBOL(char*, symbol_of(code, "table"), VARIABLE_ADDRESS);
    CHECK((uint64_t)table - OF_LOADED(uint64_t, LOAD_BASE) < OF_LOADED(uint64_t, LOAD_SIZE));
    CHECK_EQ(ASK(uint64_t, LOADER(query_executable)(table, out)), code.handle);
    CHECK_EQ(*ASK(uint32_t*, LOADER(query_host_address)(table + 8, out)), 30);

    hsa_ven_amd_loader_segment_descriptor_t segments[8];
    size_t count = 0, holders = 0;
    OK(LOADER(query_segment_descriptors)(NULL, &count));
    OK(LOADER(query_segment_descriptors)(segments, &count));
    for (hsa_ven_amd_loader_segment_descriptor_t* it = segments; it < segments + count; it++) {
        size_t offset = table - (char*)it->segment_base;
        if (offset >= it->segment_size) continue;
        holders++;
        CHECK_EQ(*(uint32_t*)((char*)it->code_object_storage_base + it->code_object_storage_offset + offset), 10);
    }
    CHECK_EQ(holders, 1);
}
