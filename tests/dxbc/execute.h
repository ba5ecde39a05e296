/* Runs assembled shaders on lavapipe, and notes which instructions have been run. */
#ifndef WEFT_TESTS_DXBC_EXECUTE_H
#define WEFT_TESTS_DXBC_EXECUTE_H

#include "assemble.h"

/* One triangle covers the target, with w = 2. o1 is 3, 4, and 5 plus the instance's number. */
extern const char covering_vertex_shader[];

/* SPIR-V, made directly or, if the target is WGSL, from that. */
GpuShader shader_from(const char *text, weft_target through);
/* Runs one group. */
void run_assembly(const char *text, weft_target through, const GpuBinding *bindings, uint32_t count);

/* Each instruction that does something belongs to one test program, which ends by checking that it has run them all. */
typedef enum Suite { SUITE_NONE, SUITE_ARITHMETIC, SUITE_PROGRAMS, SUITE_RESOURCES, SUITE_STAGES } Suite;
void assert_suite_has_run(Suite suite);

#endif
