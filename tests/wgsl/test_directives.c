/* Directives and the places of diagnostic attributes. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"@diagnostic(off, a.b) @diagnostic(info, a.c) {}", VALID},
    {"if true {} else @diagnostic(off, a.b) {}", VALID},
    {"loop { continuing @diagnostic(off, a.b) { break if true; } }", VALID},
    {"@diagnostic(off, a.b) $let a = 1;", "expected a block or a control statement after an attribute, found"},
    {"@diagnostic(off, a.b) $;", "expected a block or a control statement after an attribute, found ';'"},
    {"@diagnostic(off, a.b) @diagnostic(off, $a.b) {}", "this rule already has a diagnostic filter here"},
    {"@diagnostic(off, a.b$.c) {}", "expected ')', found '.'"},
    {"@diagnostic(off, $_) {}", "expected the name of a diagnostic rule, found '_'"},
    {"@diagnostic(off$) {}", "expected ',', found ')'"},
    {"@diagnostic($of, a) {}", "'of' is not a diagnostic severity; did you mean 'off'?"},
    {"if true {} else @diagnostic(off, a.b) $if true {}", "expected '{', found 'if'"},
    {"loop { @diagnostic(off, a.b) $continuing { break if true; } }",
     "expected a block or a control statement after an attribute, found"},
    {"@$must_use {}", "@must_use cannot be applied to a statement"},
};

static const Verdict modules[] = {
    {"", VALID},
    {";;", VALID},
    {"enable f16; enable f16, f16,; requires pointer_composite_access,;", VALID},
    {"enable subgroup_size_control; @compute @workgroup_size(32) @subgroup_size(32) fn m() {}", VALID},
    {"requires swizzle_assignment, buffer_view, fragment_depth, immediate_address_space, linear_indexing, "
     "texture_formats_tier1;",
     VALID},
    {"diagnostic(off, derivative_uniformity); diagnostic(off, derivative_uniformity,);", VALID},
    {"alias f16 = f32; alias a = vec2<f16>;", VALID},
    {"enable$;", "expected the name of a known extension, found ';'"},
    {"enable $f17;", "'f17' is not a known extension; did you mean 'f16'?"},
    {"; $enable f16;", "a directive must come before all declarations"},
    {"enable f16;; $enable subgroups;", "a directive must come before all declarations"},
    {"requires $f16;", "'f16' is not a known language feature"},
    {"diagnostic(off, derivative_uniformity); diagnostic(info, $derivative_uniformity);",
     "this rule already has a diagnostic filter here"},
    {"diagnostic(off, a); diagnostic(info, $a);", "this rule already has a diagnostic filter here"},
    {"diagnostic(off, a.b); diagnostic(info, $a.b);", "this rule already has a diagnostic filter here"},
    {"const a = $1h;", "the suffix 'h' needs 'enable f16;'"},
    {"alias a = $vec2h;", "the type f16 needs 'enable f16;'"},
};

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies), VERDICT_TEST(at_module_scope, modules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
