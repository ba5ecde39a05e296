/* Shader info, as a struct and as JSON, and code objects. */
#include "rdna/waves.h"

/* buffer[0] = s4 */
static const uint32_t store_s4[] = {0x7e000204, 0xe0700000, 0x80000000, 0xbf810000};

#define JSON \
    "{\"stage\": \"compute\", \"wave_size\": 32, \"comment\": 1,\n \"descriptors\": [{\"binding\": 0, \"type\": " \
    "\"storage_buffer\"}],\n" \
    " \"sgprs\": [{\"reg\": 0, \"holds\": \"descriptor\"}, {\"reg\": 4, \"holds\": \"constant\", \"value\": 7}]}"

static void expect(const char *line, int status, const char *part)
{
    Outcome outcome = shell(line);
    if (outcome.status != status || !strstr(status ? outcome.err.data : outcome.out.data, part))
        fail_msg("%s: status %d\n%s%s", line, outcome.status, outcome.out.data, outcome.err.data);
}

static void json_is_found_and_read(void **state)
{
    (void)state;
    save_blob("a.bin", (Blob){(const char *)store_s4, sizeof store_s4});
    expect("weft check a.bin", 2, "needs shader info");
    save_text("a.json", JSON);
    expect("weft run a.bin --buffer 0:0=0", 0, "0:0=7");
    save_text("b.json", formatted("\xef\xbb\xbf%s\r\n", replaced(replaced(JSON, "\n", "\r\n\t"), "7", "8")));
    expect("weft run - --shader-info b.json --buffer 0:0=0 < a.bin", 0, "0:0=8");
    expect("cp a.bin C.BIN && cp a.json C.JSON && weft run C.BIN --buffer 0:0=0", 0, "0:0=7");
    expect("weft a.bin -f wgsl --workgroup-size 4,2", 0, "@workgroup_size(4, 2");
    expect("echo x > other.bin && weft -f asm --out-dir out . && cat out/a.asm", 0,
           "buffer_store_dword v0, off, s[0:3], 0");
    save_text("b.json", replaced(JSON, "comment", "float_mode"));
    expect("weft check a.bin --shader-info b.json", 1, "rounds other than to nearest");
    expect("weft reflect a.bin -o a.json", 2, "would replace an input");
    expect("head -c 6 a.bin > C.BIN && weft C.BIN -f asm", 1,
           "ends in the middle of an instruction (the code, at byte 4)");
    expect("printf '\\377\\376\\377\\377' > C.BIN && weft check C.BIN", 1,
           "0xfffffeff is not an instruction of RDNA 2 (the code, at byte 0)");
}

static void faults_in_json_are_located(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"\"value\": 7", "\"value\": 7,", "not JSON, from line 3"},
        {"7}]}", "7}]} x", "not JSON, from line 3"},
        {"\"value\"", "\"valu\"", "sgprs[1].valu is not a field"},
        {"7", "-7", "sgprs[1].value must be a whole number"},
        {"\"reg\": 4,", "", "sgprs[1] needs \"reg\""},
        {"\"comment\"", "\"wave_size\"", "wave_size is there twice"},
        {"\"compute\"", "\"mesh\"", "stage must be one of: \"vertex\""},
        {"\"stage\": \"compute\",", "", "the stage must be"},
        {"32", "16", "must be 32 or 64"},
        {"\"reg\": 4", "\"reg\": 3", "s3 holds two things"},
        {"\"reg\": 0", "\"reg\": 104", "goes past s105"},
        {"\"binding\": 0", "\"binding\": 1", "has no such descriptor"},
        {"\"constant\"", "\"local_id_x\"", "must be in a vector register"},
        {"\"constant\"", "\"base_vertex\"", "another stage"},
        {"\"storage_buffer\"", "\"storage_image\", \"format\": \"rgb8\"", "no format 'rgb8'"},
        {"\"comment\": 1", "\"workgroup_size\": [64, 64]", "at most 1024"},
    };
    save_blob("a.bin", (Blob){(const char *)store_s4, sizeof store_s4});
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        save_text("a.json", replaced(JSON, faults[i][0], faults[i][1]));
        expect("weft check a.bin", 2, faults[i][2]);
    }
}

static void the_structs_can_grow(void **state)
{
    (void)state;
    struct {
        weft_register known;
        uint32_t later;
    } sgprs[] = {{{.reg = 0, .holds = WEFT_HOLDS_DESCRIPTOR}, 0},
                 {{.reg = 4, .holds = WEFT_HOLDS_CONSTANT, .value = 77}, 0}};
    weft_shader_descriptor buffer = {.kind = WEFT_STORAGE_BUFFER, .count = 1, .record_stride = UINT32_MAX};
    weft_shader_info info = {.stage = WEFT_STAGE_COMPUTE,
                             .wave_size = 64,
                             .sgprs = &sgprs[0].known,
                             .sgpr_count = 2,
                             .descriptors = &buffer,
                             .descriptor_count = 1};
    weft_source source = {store_s4, sizeof store_s4, .shader_info = &info};
    assert_contains(weft_check(test_context(), &source).message, "WEFT_SHADER_INFO_SIZES");
    /* A newer caller's registers, and an older one's descriptors. */
    memcpy(info.sizes, (uint16_t[]){sizeof info, sizeof *sgprs, offsetof(weft_shader_descriptor, record_stride), 4},
           sizeof info.sizes);
    weft_module *module;
    assert_string_equal(weft_read(test_context(), &source, &module).message, "");
    sgprs[1].later = 1;
    assert_contains(weft_check(test_context(), &source).message, "newer than this library");
    assert_contains(keep_output(weft_write(test_context(), module, &(weft_target){.language = WEFT_WGSL})).data, "77u");
    assert_contains(keep_output(weft_write(test_context(), module, &(weft_target){.language = WEFT_ASM})).data,
                    "s_endpgm");
    weft_release(module);
}

#define CLANG "clang-19 -x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -nogpulib -O2 -c k.cl -o k.o "

static const char kernels[] = "constant int digits[8] = {3, 1, 4, 1, 5, 9, 2, 6};\n"
                              "global int counter;\n"
                              "#define ID __builtin_amdgcn_workitem_id_x()\n"
                              "kernel __attribute__((reqd_work_group_size(2, 1, 1)))\n"
                              "void mixed(global int *out, char a, short b, constant int *in, long c) { out[ID] = "
                              "digits[in[ID] & 7] + a + b + (c >> 32); }\n"
                              "kernel void sizes(global int *out) { out[0] = __builtin_amdgcn_workgroup_size_x(); "
                              "out[1] = __builtin_amdgcn_grid_size_x(); }\n"
                              "kernel void shared(global int *out, local int *a, local int *b) { a[ID] = 1; b[ID] = 2; "
                              "out[0] = a[ID] + b[ID]; }\n"
                              "kernel void counts(void) { counter++; }\n";

static void kernels_are_read(void **state)
{
    (void)state;
    save_text("k.cl", kernels);
    expect(CLANG "-mcpu=gfx1030 && ld.lld-19 -shared k.o -o k.so && weft k.o -f asm -e sizes", 0, "// sizes\n");
    for (uint32_t is_linked = 0; is_linked < 2; is_linked++) {
        const char *run = formatted("weft run %s --buffer 0:0=0,0", is_linked ? "k.so" : "k.o");
        expect(formatted("%s -e mixed --buffer 0:1=2,5 --push 0x1000ff,0,100", run), 0, "0:0=119,124");
        expect(formatted("%s -e sizes --workgroups 3", run), 0, "0:0=64,192");
        expect(formatted("%s -e sizes --workgroup-size 5", run), 0, "0:0=5,5");
        expect(formatted("%s -e counts", run), 1, "unsupported");
    }
    expect("weft k.o -f ir -e shared", 1, "lds_bytes");
    expect("echo '{\"lds_bytes\": 512}' > k.json && weft run k.o -e shared --shader-info k.json --buffer 0:0=0", 0,
           "0:0=3");
    expect("weft k.o -f ir -e absent", 2, "mixed, sizes, shared, counts");
    expect("head -c 700 k.o > cut.o && weft check cut.o", 1, "cut short");
    expect("weft check \"$(command -v sh)\"", 1, "not for an AMD GPU");
    expect(CLANG "-mcpu=gfx900 && weft check k.o", 1, "-mcpu=gfx1030");
}

static void a_damaged_code_object_is_no_crash(void **state)
{
    (void)state;
    save_text("k.cl", kernels);
    expect(CLANG "-mcpu=gfx1030", 0, "");
    Blob whole = load_blob("k.o");
    char *bytes = arena_copy(scratch_arena(), whole.data, whole.size);
    uint64_t random = 1;
    for (size_t at = 4; at < whole.size; at++) {
        bytes[at] = (char)next_random(&random);
        weft_result result = weft_translate(test_context(), &(weft_source){bytes, whole.size, .name = "k.o"},
                                            &(weft_target){.entry_point = "mixed"});
        if (result.status == WEFT_INTERNAL || result.status == WEFT_OUT_OF_MEMORY)
            fail_msg("byte %zu: %s", at, result.message);
        bytes[at] = whole.data[at];
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(json_is_found_and_read),
        test_in_folder(faults_in_json_are_located),
        cmocka_unit_test(the_structs_can_grow),
        test_in_folder(kernels_are_read),
        test_in_folder(a_damaged_code_object_is_no_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
