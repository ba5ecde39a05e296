/* Turns a program into an entry point. */
#include "rdna/program.h"

void rdna_recompile(Module *module, const RdnaProgram *program)
{
    job_fail(module->job, WEFT_UNSUPPORTED, program->code.start, "RDNA code can only be disassembled");
}
