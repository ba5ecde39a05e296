/* Long programs are read, and those that would take time or memory out of proportion are refused. */
#include <stdio.h>
#include <stdlib.h>

#include "wgsl/verdict.h"

/* The parts alternate: fixed text, then text to repeat, in which `#` is the count so far and `^` is one more. */
typedef struct Pattern {
    const char *parts[7];
    unsigned repeats;
    const char *limit; /* A part of the error, or VALID. */
} Pattern;

static void write_part(FILE *out, const char *part, unsigned index)
{
    for (; *part; part++)
        if (*part == '#' || *part == '^')
            (void)fprintf(out, "%u", index + (*part == '^'));
        else
            (void)fputc(*part, out);
}

/* In fixed text, `#` is the number of repeats. */
static char *expand(const Pattern *pattern)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    for (size_t part = 0; part < COUNT_OF(pattern->parts) && pattern->parts[part]; part++)
        for (unsigned i = 0; i < (part % 2 ? pattern->repeats : 1); i++)
            write_part(out, pattern->parts[part], part % 2 ? i : pattern->repeats);
    assert_int_equal(fclose(out), 0);
    return text;
}

static void assert_patterns(const Pattern *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *text = expand(&patterns[i]);
        assert_refused(text, patterns[i].limit ? WEFT_LIMIT : WEFT_OK, patterns[i].limit ? patterns[i].limit : "");
        free(text);
    }
}

static void long_chains_take_no_stack(void **state)
{
    (void)state;
    static const Pattern patterns[] = {
        {{"", "const c# = c^ + 1;", "const c# = 0; const_assert c0 == #;"}, 20000, VALID},
        {{"", "fn g#() { g^(); }", "fn g#() { workgroupBarrier(); }"}, 5000, VALID},
        {{"fn f(a: i32) { _ = a", " + a", "; }"}, 50000, VALID},
        {{"fn f(a: bool) { _ = a", " && !a", "; workgroupBarrier(); }"}, 10000, VALID},
        {{"fn f(a: i32) { if a == 0 {}", " else if a == ^ {}", "}"}, 900, VALID},
        {{"fn f(a: i32) { switch a {", " case # {}", " default {} } }"}, 10000, VALID},
        {{"fn f() {", "var a# = 0;", "loop {", "a# = 1; if true { break; }", "} workgroupBarrier(); }"}, 5000, VALID},
    };
    assert_patterns(patterns, COUNT_OF(patterns));
}

static void nesting_is_limited(void **state)
{
    (void)state;
    static const Pattern patterns[] = {
        {{"const a = ", "(", "1", ")", ";"}, 250, VALID},
        {{"const a = ", "(", "1", ")", ";"}, 100000, "nest more than"},
        {{"const a = ", "--", "1;"}, 100000, "nest more than"},
        {{"const a = ", "abs(", "1", ")", ";"}, 100000, "nest more than"},
        {{"const a = array(0); const b = ", "a[", "0", "]", ";"}, 100000, "nest more than"},
        {{"alias a = ", "array<", "i32", ", 1>", ";"}, 100000, "nest more than"},
        {{"fn f() {", "{", "", "}", "}"}, 100000, "nest more than"},
        {{"fn f() { if true {}", " else if true {}", "}"}, 2000, "control flow nests"},
        {{"alias a0 = i32;", "alias a^ = array<a#, 1>;"}, 300, "types nest"},
        {{"override o = 1; override p = o", " + o", ";"}, 1000, "over overrides"},
    };
    assert_patterns(patterns, COUNT_OF(patterns));
}

static void products_are_limited(void **state)
{
    (void)state;
    static const char steps[] = "steps for each byte";
    static const Pattern patterns[] = {
        {{"const a0 = 1;", "const a^ = array(a#, a#);"}, 40, "outside a buffer the most is"},
        {{"fn f(n: i32) { loop {", "let a# = -n;", "", "if n > 0 { continue; }", "continuing {", "_ = a#;",
          "break if true; } } }"},
         3000,
         steps},
        {{"fn g0() {}", "fn g^() { g#(); }", "fn top() { g#(); }", "@fragment fn e#() { top(); }"}, 2500, steps},
        {{"fn g0(p: ptr<private, i32>) {}", "var<private> v#: i32; fn g^(p: ptr<private, i32>) { *p = 1; g#(&v#); }"},
         4000,
         steps},
        {{"struct S {", "@location(#) a#: f32,", "}", "@fragment fn e#(s: S) {}"}, 1000, steps},
        {{"struct S {", "@location(#) a#: f32,", "} @fragment fn e() -> S { var s: S;", "if true { return s; }",
          "return s; }"},
         1000,
         steps},
    };
    assert_patterns(patterns, COUNT_OF(patterns));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(long_chains_take_no_stack),
                                       cmocka_unit_test(nesting_is_limited), cmocka_unit_test(products_are_limited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
