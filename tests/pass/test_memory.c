/* The passes that change how memory is reached: pointers.c and flatten.c. */
#include "expect.h"

#define ROWS "@rows: " STORAGE("array<u32>") BOUND "@single: " PRIVATE("u32") " = global "

static void a_function_takes_indices_in_place_of_a_pointer(void **state)
{
    (void)state;
    expect_rewrite(specialize_pointer_parameters,
                   ROWS "fn &set (%p: " STORAGE("u32") ") -> void { store %p, u32(1)  return }" FRAGMENT(
                       "%i: u32 = load @single  %p: " STORAGE("u32") " = access.defined @rows, %i "
                                                                     "call &set %p  call &set %p  return"),
                   ROWS "fn &set (%i: u32) -> void { %p: " STORAGE(
                       "u32") " = access.defined @rows, %i "
                              "store %p, u32(1)  return }" FRAGMENT(
                                  "%i: u32 = load @single  %p: " STORAGE("u32") " = access.defined @rows, %i "
                                                                                "call &set %i  call &set %i  return"));
}

static void a_whole_local_variable_is_passed_as_it_is(void **state)
{
    (void)state;
    const char *text = "fn &set (%p: " LOCAL("u32") ") -> void { store %p, u32(1)  return }" FRAGMENT(
        "%x: " LOCAL("u32") " = var  call &set %x  return");
    expect_rewrite(specialize_pointer_parameters, text, text);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is FlatteningRule's. */
static bool is_uniform(const Module *module, const Global *global, uint8_t *notes)
{
    (void)notes;
    return global_pointer(module, global)->space == SPACE_UNIFORM;
}

static void flatten(Module *module, Arena *scratch)
{
    flatten_buffers(module, scratch, is_uniform);
}

static void a_uniform_buffer_becomes_rows_of_words(void **state)
{
    (void)state;
    expect_rewrite(flatten,
                   "@u: " UNIFORM("array<f32, 7>")
                       BOUND FRAGMENT("%p: " UNIFORM("f32") " = access @u, u32(6)  %x: f32 = load %p  return"),
                   "@u: " UNIFORM("array<vec4<u32>, 2>")
                       BOUND FRAGMENT("%row: " UNIFORM("vec4<u32>") " = access @u, u32(1)  %p: " UNIFORM(
                           "u32") " = access %row, u32(2) "
                                  "%word: u32 = load %p  %x: f32 = bitcast %word  return"));
}

static void a_view_becomes_an_offset(void **state)
{
    (void)state;
    expect_rewrite(flatten,
                   "@b: " SHARED("array<u8, 64>") " = global.opaque" COMPUTE(
                       "%p: " SHARED("f32") " = view @b, u32(12)  store %p, f32(1)  return"),
                   "@b: " SHARED("array<u32, 16>") " = global.opaque" COMPUTE(
                       "%p: " SHARED("u32") " = access @b, u32(3)  store %p, u32(0x3f800000)  return"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_takes_indices_in_place_of_a_pointer),
        cmocka_unit_test(a_whole_local_variable_is_passed_as_it_is),
        cmocka_unit_test(a_uniform_buffer_becomes_rows_of_words),
        cmocka_unit_test(a_view_becomes_an_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
