/* WGSL's uniformity analysis (15.2), on the IR. */
#ifndef WEFT_PASS_UNIFORMITY_H
#define WEFT_PASS_UNIFORMITY_H

#include "ir/module.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_INFO, SEVERITY_OFF } Severity;

/* Reports each barrier, derivative and subgroup operation that some invocations might reach without the others.
 * `severities` maps an instruction's source offset, and 0, to its Severity. Callees must come before their callers. */
void check_uniformity(Module *module, const Map *severities);

#endif
