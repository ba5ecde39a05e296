/* The reader of AMD's RDNA 2 machine code, raw or in an ELF code object. */
#ifndef WEFT_RDNA_READ_H
#define WEFT_RDNA_READ_H

#include "base/text.h"
#include "ir/module.h"

#define ELF_MAGIC "\177ELF"

/* Why a source is read, as far as that is known then. */
typedef struct Purpose {
    const char *entry_point; /* The only one wanted, or NULL. */
    bool is_listing;         /* Only a disassembly. */
    bool is_run;             /* The host is the interpreter, whose subgroups are as wide as a shader asks. */
} Purpose;

void rdna_read(Module *module, const weft_source *source, const Purpose *purpose);

/* These two take a module that rdna_read has filled. The statistics are a copy, in the module's present job. */
Text rdna_listing(const Module *module, const char *entry_point);
const weft_statistics *rdna_statistics(const Module *module);

#endif
