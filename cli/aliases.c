/* How Tint, naga and SPIRV-Cross spell what Weft also does. docs/migrating.md has the table. */

#include <string.h>

#include "cli.h"

static void take_as(Options *options, const char *name, char *text)
{
    for_each_option (option)
        if (!strcmp(option->name, name))
            take_option(options, option, text);
}

#define ALIAS(function, name, value) \
    static void function(Options *options, char *text) \
    { \
        (void)text; \
        take_as(options, name, value); \
    }

ALIAS(take_entry, "entry-point", text)
ALIAS(take_output, "output", text)
ALIAS(take_source, "from", text)
ALIAS(take_msl, "format", "msl")
ALIAS(take_hlsl, "format", "hlsl")
ALIAS(take_overrides, "override", text)
ALIAS(take_shader_model, "shader-model", text)
ALIAS(take_metal_version, "msl-version", text)
ALIAS(take_vulkan, "glsl-version", "vulkan")

/* SPIRV-Cross gives a GLSL version in two options, in either order. */
static void take_part_of_version(Options *options, const char *number, bool is_es)
{
    static char version[16] = "310";
    if (number && strlen(number) != 3)
        fail_usage("'%s' is not a version of GLSL", number);
    if (number)
        memcpy(version, number, 3);
    if (is_es)
        memcpy(version + 3, "es", sizeof "es");
    take_as(options, "glsl-version", version);
}

static void take_es(Options *options, char *text)
{
    (void)text;
    take_as(options, "format", "glsl");
    take_part_of_version(options, NULL, true);
}

bool take_version_number(Options *options, const char *word)
{
    bool is_number = scan_number(word, &(uint32_t){0}, 0);
    if (is_number)
        take_part_of_version(options, word, false);
    return is_number;
}

static void take_profile(Options *options, char *text)
{
    bool is_es = !strncmp(text, "es", 2);
    if (!is_es && strncmp(text, "core", 4) != 0)
        fail_usage("--profile needs es or core and then a version, not '%s'", text);
    const char *number = text + (is_es ? 2 : 4);
    take_part_of_version(options, *number ? number : is_es ? "310" : "330", is_es);
}

const Option alias_options[] = {
    {"entry", "NAME", take_entry, .help = "--entry-point"},
    {"output-name", "FILE", take_output, .help = "--output"},
    {"input-kind", "SOURCE", take_source, .help = "--from"},
    {"overrides", "A=1,B=2", take_overrides, .help = "--override"},
    {"msl", NULL, take_msl, .help = "--format msl"},
    {"hlsl", NULL, take_hlsl, .help = "--format hlsl"},
    {"es", NULL, take_es, .help = "--format glsl --glsl-version 310es; add --version N for another"},
    {"profile", "es310", take_profile, .help = "--glsl-version 310es; core330 is 330"},
    {"vulkan-semantics", NULL, take_vulkan, .letter = 'V', .help = "--glsl-version vulkan"},
    {"metal-version", "X.Y", take_metal_version, .help = "--msl-version"},
    {"hlsl-shader-model", "VERSION", take_shader_model, .help = "--shader-model"},
    {"msl-argument-buffers", .flag = WEFT_ARGUMENT_BUFFERS, .help = "--argument-buffers"},
    {"use-argument-buffers", .flag = WEFT_ARGUMENT_BUFFERS, .help = "--argument-buffers"},
    {"flip-vert-y", .flag = WEFT_FLIP_Y, .help = "--flip-y"},
    {"disable-robustness", .flag = WEFT_NO_BOUNDS_CHECKS, .help = "--no-bounds-checks"},
    {0},
};
