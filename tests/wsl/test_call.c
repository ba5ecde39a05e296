/* `weft run --call`, and weft_call behind it. */
#include "wsl/table.h"

static const char program[] =
    "struct S { int a; float2 b; } enum E { A, B }\n"
    "int which(int) { return 1; } int which(uint) { return 2; } int which(float) { return 3; }\n"
    "int sub(int a, int b) { return a - b; } double same(double x) { return x; } T id<T>(T x) { return x; }\n"
    "S turn(S s, E e) { s.b = s.b.yx; s.a = e.value; return s; } S operator+(S a, S b) { return b; }\n"
    "int at(device int[] a, uint i) { a[0] += 1; return a[i]; } void set(thread S* s) { s->a = 5; }\n"
    "thread int[] all() { int[2] a; a[1] = 4; return @a; } thread int* second(thread int[] a) { return &a[1]; }\n"
    "void spin() { for (;;) { } } fragment float4 fs(float2 stageIn) { return stageIn.xyxy; }\n";

static void results_are_bare(void **state)
{
    (void)state;
    static const char *const calls[][2] = {
        {"which 7", "1\n"},
        {"which 7u", "2\n"},
        {"which 7.5", "3\n"},
        {"sub -2147483648 -1 --step-limit 99", "-2147483647\n"},
        {"same -.1e-3", "-0.0001\n"},
        {"id true", "true\n"},
        {"'id<uint8>' 200", "200\n"},
        {"turn '[1, [2, 3]]' E.B", "{a: 1, b: [3.0, 2.0]}\n"},
        {"operator+ 'S()' '{4, float2(1, 2)}'", "{a: 4, b: [1.0, 2.0]}\n"},
        {"at '[5, 6]' 1", "6\nargument 1: [6, 6]\n"},
        {"set '[S()]'", "argument 1: [{a: 5, b: [0.0, 0.0]}]\n"},
        {"all", "[0, 4]\n"},
        {"second '[8, 9]'", "[9]\nargument 1: [8, 9]\n"},
        {"fs '[1, 2]'", "[1.0, 2.0, 1.0, 2.0]\n"},
    };
    save_text("A.WSL", program);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        Outcome outcome = shell(formatted("weft run A.WSL --call %s", calls[i][0]));
        assert_string_equal(outcome.err.data, "");
        assert_string_equal(outcome.out.data, calls[i][1]);
        assert_int_equal(outcome.status, 0);
    }
}

static void failures_say_whose_they_are(void **state)
{
    (void)state;
    static const struct {
        const char *line, *out, *err;
        int status;
    } failures[] = {
        {"run a.wsl --call at '[5]' 1", "trap\n", "a.wsl:5:53: error: trap: an index was not below the length", 1},
        {"run a.wsl --call set null", "trap\n", "error: trap: a null pointer was dereferenced", 1},
        {"run a.wsl --call spin --step-limit 50", "", "error: limit: the shader is still running", 1},
        {"run a.wsl --call whcih 1", "", "'whcih' is not declared; did you mean 'which'", 2},
        {"run a.wsl --call sub 1", "", "no overload matches 'sub(int literal)'", 2},
        {"run a.wsl --call sub 1 '2 +'", "", "in the call: expected an expression", 2},
        {"run a.wsl --call turn '[1]' 0", "", "a list for 'S' needs 2 items, not 1", 2},
        {"run a.wsl --from wgsl --call f", "", "only a function of a WSL source", 2},
        {"check a.wsl --call f", "", "--call is for 'weft run'", 2},
        {"run a.wsl", "", "--call", 2},
    };
    save_text("a.wsl", program);
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        Outcome outcome = shell(formatted("weft %s", failures[i].line));
        assert_contains(outcome.err.data, failures[i].err);
        assert_string_equal(outcome.out.data, failures[i].out);
        assert_int_equal(outcome.status, failures[i].status);
    }
}

static void an_empty_invocation_is_a_bad_option(void **state)
{
    (void)state;
    weft_source source = wsl_source(program);
    assert_int_equal(weft_call(test_context(), &source, NULL).status, WEFT_BAD_OPTION);
    weft_invocation invocation = {.function = "all", .argument_count = 1};
    assert_int_equal(weft_call(test_context(), &source, &invocation).status, WEFT_BAD_OPTION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_in_folder(results_are_bare), test_in_folder(failures_say_whose_they_are),
                                       cmocka_unit_test(an_empty_invocation_is_a_bad_option)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
