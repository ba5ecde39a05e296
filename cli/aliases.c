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

static void take_overrides(Options *options, char *text)
{
    for (char *item = strtok(text, ","); item; item = strtok(NULL, ","))
        take_as(options, "override", item);
}

const Option alias_options[] = {
    {"entry", "NAME", take_entry, .help = "--entry-point"},
    {"output-name", "FILE", take_output, .help = "--output"},
    {"input-kind", "SOURCE", take_source, .help = "--from"},
    {"overrides", "A=1,B=2", take_overrides, .help = "--override, for each"},
    {"msl", NULL, take_msl, .help = "--format msl"},
    {"hlsl", NULL, take_hlsl, .help = "--format hlsl"},
    {"flip-vert-y", .flag = WEFT_FLIP_Y, .help = "--flip-y"},
    {"disable-robustness", .flag = WEFT_NO_BOUNDS_CHECKS, .help = "--no-bounds-checks"},
    {0},
};
