/* A pass's test is two IR texts, without their version line. Labels and layout need not match. */
#ifndef WEFT_TESTS_PASS_EXPECT_H
#define WEFT_TESTS_PASS_EXPECT_H

#include "pass/passes.h"
#include "support/check.h"
#include "support/scratch.h"

typedef void Pass(Module *module, Arena *scratch);

void expect_rewrite(Pass *pass, const char *before, const char *after);
void expect_refusal(Pass *pass, const char *before, weft_status status, const char *part);

/* An entry point around some statements. */
#define FRAGMENT(code) " fn &main () -> void { " code " } entry fragment \"main\" &main "
#define COMPUTE(code) \
    " fn &main () -> void { " code " } entry compute \"main\" &main workgroup_size u32(8), u32(2), u32(1) "

#define PRIVATE(type) "ptr<private, " type ", read_write>"
#define LOCAL(type) "ptr<function, " type ", read_write>"
#define SHARED(type) "ptr<workgroup, " type ", read_write>"
#define STORAGE(type) "ptr<storage, " type ", read_write>"
#define UNIFORM(type) "ptr<uniform, " type ", read>"
#define BOUND " = global group 0 binding 0 "

#endif
