#include "ir/interface.h"

const char *const stage_names[STAGE_COUNT] = {"vertex",   "tess_control", "tess_evaluation",
                                              "geometry", "fragment",     "compute"};

const char *const builtin_names[BUILTIN_COUNT] = {"none",
#define X(builtin, name, spirv) name,
                                                  BUILTINS(X)
#undef X
};

const char *const mode_names[MODE_COUNT] = {
#define X(mode, name, spirv, has_number) name,
    MODES(X)
#undef X
};

const bool mode_has_number[MODE_COUNT] = {
#define X(mode, name, spirv, has_number) has_number,
    MODES(X)
#undef X
};
