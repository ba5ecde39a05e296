/* The WSL reader. docs/wsl.md says what it makes of the language. */
#ifndef WEFT_WSL_READ_H
#define WEFT_WSL_READ_H

#include "base/text.h"
#include "ir/module.h"

/* Reads the job's source into an empty module. */
void wsl_read(Module *module);

/* Reads it, interprets one call, and describes the result. A trap ends the job with WEFT_TRAP. */
Text wsl_call(Module *module, const weft_invocation *invocation);

#endif
