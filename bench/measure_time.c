/* measure_time TARGET CALLS FILE...: prints, for each file, the seconds that the best of CALLS translations took,
 * or nan if it is unsupported. TARGET is one of Weft's, or `cross` for SPIR-V to GLSL by SPIRV-Cross. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <spirv_cross_c.h>

#include "input.h"

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Vulkan's GLSL needs no resources combined or renamed, so it is the least work. */
static void cross_compile(spvc_context cross, const weft_source *source)
{
    spvc_parsed_ir ir;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *glsl;
    if (spvc_context_parse_spirv(cross, source->data, source->size / sizeof(SpvId), &ir) ||
        spvc_context_create_compiler(cross, SPVC_BACKEND_GLSL, ir, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        spvc_compiler_create_compiler_options(compiler, &options) ||
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 450) ||
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, SPVC_TRUE) ||
        spvc_compiler_install_compiler_options(compiler, options) || spvc_compiler_compile(compiler, &glsl))
        die(source->name, spvc_context_get_last_error_string(cross));
    spvc_context_release_allocations(cross);
}

int main(int count, char **arguments)
{
    if (count < 4)
        die("usage", "measure_time TARGET CALLS FILE...");
    bool is_cross = !strcmp(arguments[1], "cross");
    weft_language language = weft_language_from_name(arguments[1]);
    long calls = strtol(arguments[2], NULL, 10);
    weft_context *weft = weft_create(NULL);
    spvc_context cross;
    if (spvc_context_create(&cross))
        die("SPIRV-Cross", "cannot start");
    for (int i = 3; i < count; i++) {
        weft_source source = load_source(arguments[i]);
        double best = NAN;
        for (long call = 0; call < calls; call++) {
            double start = now();
            if (is_cross)
                cross_compile(cross, &source);
            else if (!translate(weft, &source, language))
                break;
            best = fmin(best, now() - start);
        }
        printf("%.9f\n", best);
        free((void *)source.data);
    }
    spvc_context_destroy(cross);
    weft_destroy(weft);
    return 0;
}
