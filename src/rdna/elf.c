/* The container of an AMDGPU code object, relocatable or linked: sections, symbols, notes and relocations.
 *
 * A relocatable object has no addresses yet, so each of its sections is taken to lie at its offset in the file. */
#include "rdna/elf.h"

#include <stdlib.h>

enum { HEADER_SIZE = 64, SECTION_SIZE = 64, SYMBOL_SIZE = 24, RELOCATION_SIZE = 24, LONGEST_NAME = 4096 };
enum { FILE_RELOCATABLE = 1, MACHINE_AMDGPU = 224, NOTE_METADATA = 32 };
enum { SECTION_BITS = 1, SECTION_SYMBOLS = 2, SECTION_RELOCATIONS = 4, SECTION_NOTE = 7, SECTION_DYNAMIC_SYMBOLS = 11 };
enum { SECTION_WRITABLE = 1, SECTION_LOADED = 2, SECTION_EXECUTABLE = 4, SECTION_USE = 7 };
enum { RELOCATION_LOW = 10, RELOCATION_HIGH = 11 };

typedef struct Section {
    Span span; /* Empty if it is of no use here. */
    uint32_t type, use, link, target;
    uint64_t address;
} Section;

typedef struct Symbol {
    const char *name;
    const Section *section; /* NULL if it is in none that is loaded and read-only. */
    Span span;
} Symbol;

typedef struct Elf {
    Module *module;
    Job *job;
    Span file;
    bool is_relocatable;
    ARRAY(Section) sections;
    ARRAY(Symbol) symbols;
    Symbol *by_name;
} Elf;

static const char *describe_container(Job *job, uint32_t offset)
{
    (void)job;
    (void)offset;
    return "the code object";
}

static Span subspan(Job *job, Span span, uint64_t at, uint64_t size)
{
    if (at > span.size || size > span.size - at)
        job_fail(job, WEFT_INVALID, span.offset, "the file is cut short, or a part of it lies outside what holds it");
    return (Span){span.offset + (uint32_t)at, (uint32_t)size};
}

uint64_t span_number(Job *job, Span span, uint64_t at, uint32_t size)
{
    return load_little_endian(job->source.text + subspan(job, span, at, size).offset) & low_bits(8 * size);
}

static void check_header(Elf *elf)
{
    /* gfx1010 to gfx1013, gfx1030 to gfx1036, and the generic targets of both families. */
    static const uint8_t processors[] = {0x33, 0x34, 0x35, 0x42, 0x36, 0x37, 0x38, 0x39, 0x3e, 0x3d, 0x45, 0x52, 0x53};
    Job *job = elf->job;
    Span header = subspan(job, elf->file, 0, HEADER_SIZE);
    if (span_number(job, header, 4, 2) != 0x0102 || span_number(job, header, 18, 2) != MACHINE_AMDGPU)
        job_fail(job, WEFT_INVALID, NOWHERE, "this ELF file is not for an AMD GPU");
    if (!memchr(processors, (int)span_number(job, header, 48, 1), sizeof processors))
        job_fail(job, WEFT_UNSUPPORTED, NOWHERE, "the code object is not for RDNA 2; compile it with -mcpu=gfx1030");
    elf->is_relocatable = span_number(job, header, 16, 2) == FILE_RELOCATABLE;
}

static void read_sections(Elf *elf)
{
    Job *job = elf->job;
    Span table =
        subspan(job, elf->file, span_number(job, elf->file, 40, 8), SECTION_SIZE * span_number(job, elf->file, 60, 2));
    uint64_t total = 0;
    for (uint32_t at = 0; at < table.size; at += SECTION_SIZE) {
        Section section = {.type = (uint32_t)span_number(job, table, at + 4, 4),
                           .use = span_number(job, table, at + 8, 4) & SECTION_USE,
                           .link = (uint32_t)span_number(job, table, at + 40, 4),
                           .target = (uint32_t)span_number(job, table, at + 44, 4)};
        if (section.type && (section.type <= SECTION_NOTE || section.type == SECTION_DYNAMIC_SYMBOLS))
            section.span =
                subspan(job, elf->file, span_number(job, table, at + 24, 8), span_number(job, table, at + 32, 8));
        section.address = elf->is_relocatable ? section.span.offset : span_number(job, table, at + 16, 8);
        if ((total += section.span.size) > elf->file.size)
            job_fail(job, WEFT_INVALID, table.offset + at, "sections overlap");
        *array_add(&job->arena, &elf->sections) = section;
    }
}

static const Section *find_section(const Elf *elf, uint32_t type, uint32_t use)
{
    array_for (const Section, section, &elf->sections)
        if (section->type == type && (section->use & use) == use && section->span.size)
            return section;
    return NULL;
}

static int compare_names(const void *left, const void *right)
{
    const Symbol *a = left, *b = right;
    return strncmp(a->name, b->name, LONGEST_NAME);
}

static void read_symbols(Elf *elf)
{
    Job *job = elf->job;
    const Section *table = find_section(elf, SECTION_SYMBOLS, 0);
    table = table ? table : find_section(elf, SECTION_DYNAMIC_SYMBOLS, 0);
    if (!table || table->link >= elf->sections.count)
        return;
    Span names = elf->sections.items[table->link].span;
    for (uint32_t at = 0; at < table->span.size; at += SYMBOL_SIZE) {
        /* The source's padding ends any name that nothing else does. */
        Symbol symbol = {.name =
                             job->source.text + subspan(job, names, span_number(job, table->span, at, 4), 1).offset};
        uint64_t index = span_number(job, table->span, at + 6, 2), value = span_number(job, table->span, at + 8, 8);
        const Section *section = index < elf->sections.count ? &elf->sections.items[index] : NULL;
        if (section && section->type == SECTION_BITS &&
            (section->use & ~(uint32_t)SECTION_EXECUTABLE) == SECTION_LOADED) {
            symbol.section = section;
            symbol.span = subspan(job, section->span, value - (elf->is_relocatable ? 0 : section->address),
                                  span_number(job, table->span, at + 16, 8));
        }
        *array_add(&job->arena, &elf->symbols) = symbol;
    }
    elf->by_name = NEW_COPY(&job->arena, Symbol, elf->symbols.items, elf->symbols.count);
    qsort(elf->by_name, elf->symbols.count, sizeof(Symbol), compare_names);
}

static const Symbol *symbol_named(const Elf *elf, const char *name)
{
    const Symbol *found =
        elf->by_name ? bsearch(&(Symbol){.name = name}, elf->by_name, elf->symbols.count, sizeof *found, compare_names)
                     : NULL;
    if (!found || !found->section || !found->span.size)
        job_fail(elf->job, WEFT_INVALID, NOWHERE, "the metadata names '%s', which the code object does not define",
                 job_printable(elf->job, name, strlen(name)));
    return found;
}

static Span find_metadata(const Elf *elf)
{
    Job *job = elf->job;
    array_for (const Section, section, &elf->sections) {
        for (uint64_t at = 0; section->type == SECTION_NOTE && at < section->span.size;) {
            uint64_t start = at + 12 + round_up(span_number(job, section->span, at, 4), 4);
            Span note = subspan(job, section->span, start, span_number(job, section->span, at + 4, 4));
            if (span_number(job, section->span, at + 8, 4) == NOTE_METADATA)
                return note;
            at = start + round_up(note.size, 4);
        }
    }
    return (Span){0};
}

/* The read-only sections lie together, so one range holds them all. */
static void place_data(const Elf *elf, const Section *text, RdnaProgram *program)
{
    program->address_bias = (uint32_t)(text->address - text->span.offset);
    array_for (const Section, section, &elf->sections) {
        if (section->type != SECTION_BITS || section->use != SECTION_LOADED)
            continue;
        if (!program->data_size) {
            program->data_offset = section->span.offset;
            program->data_address = (uint32_t)section->address;
        }
        uint32_t distance = section->span.offset - program->data_offset;
        if (section->span.offset >= program->data_offset && section->address == program->data_address + distance)
            program->data_size = max_u32(program->data_size, distance + section->span.size);
    }
}

/* What cannot be resolved is a fault only of the programs that need it. */
static void refuse_relocation(const Elf *elf, RdnaPrograms *programs, uint32_t place, const char *name)
{
    const char *cause =
        job_format(elf->job, "the code refers to '%s', which is not a function or read-only data of this file",
                   job_printable(elf->job, name, strlen(name)));
    array_for (RdnaProgram, program, programs) {
        if (place >= program->code.start && place < program->code.end && !program->refusal)
            program->refusal = cause;
        program->call_refusal = cause;
    }
}

static void relocate(const Elf *elf, const Section *table, RdnaPrograms *programs)
{
    Job *job = elf->job;
    const Section *text = &elf->sections.items[table->target];
    for (uint32_t at = 0; at < table->span.size; at += RELOCATION_SIZE) {
        uint32_t place = subspan(job, text->span, span_number(job, table->span, at, 8), 4).offset;
        uint64_t type = span_number(job, table->span, at + 8, 4), index = span_number(job, table->span, at + 12, 4);
        if (index >= elf->symbols.count)
            job_fail(job, WEFT_INVALID, table->span.offset + at, "a relocation names no symbol");
        const Symbol *symbol = &elf->symbols.items[index];
        if (!symbol->section || (type != RELOCATION_LOW && type != RELOCATION_HIGH)) {
            refuse_relocation(elf, programs, place, symbol->name);
            continue;
        }
        uint64_t distance = symbol->span.offset + span_number(job, table->span, at + 16, 8) - place;
        for (uint32_t i = 0; i < 4; i++)
            ((uint8_t *)job->source.text)[place + i] = (uint8_t)(distance >> 8 * (type == RELOCATION_HIGH ? i + 4 : i));
    }
}

static RdnaProgram read_kernel(const Elf *elf, const Kernel *kernel, const weft_shader_info *info)
{
    const char *suffix = strrchr(kernel->symbol, '.');
    const Symbol *descriptor = symbol_named(elf, kernel->symbol);
    const Symbol *function = symbol_named(
        elf, arena_string(&elf->job->arena, kernel->symbol, suffix ? (size_t)(suffix - kernel->symbol) : 0));
    RdnaProgram program = kernel_program(elf->module, kernel, descriptor->span, function->span, info);
    place_data(elf, function->section, &program);
    program.text_start = function->section->span.offset;
    program.text_end = program.text_start + function->section->span.size;
    return program;
}

/* As llc and llvm-mc write it: code that starts its section, and says nothing of its registers. */
static RdnaProgram read_bare_code(const Elf *elf, const weft_shader_info *info)
{
    const Section *text = find_section(elf, SECTION_BITS, SECTION_EXECUTABLE);
    if (!text)
        job_fail(elf->job, WEFT_INVALID, NOWHERE, "the code object has no code");
    if (!info->stage)
        job_fail(elf->job, WEFT_BAD_OPTION, NOWHERE, "the code object describes no kernel, so it needs shader info");
    Span code = subspan(elf->job, text->span, 0, info->code_bytes ? info->code_bytes : text->span.size);
    RdnaProgram program = rdna_program(elf->module, info, code.offset, code.offset + code.size);
    place_data(elf, text, &program);
    if (!program.data_size) {
        program.data_offset = text->span.offset;
        program.data_address = (uint32_t)text->address;
        program.data_size = text->span.size;
    }
    return program;
}

RdnaPrograms rdna_read_elf(Module *module, const weft_shader_info *info, bool relocates)
{
    Job *job = module->job;
    Elf elf = {.module = module, .job = job, .file = {0, job->source.size}};
    job->source.describe = describe_container;
    check_header(&elf);
    read_sections(&elf);
    read_symbols(&elf);
    Kernels kernels = read_kernel_metadata(module, find_metadata(&elf));
    RdnaPrograms programs = {0};
    for (uint32_t i = 0; i < max_u32(kernels.count, 1); i++) {
        RdnaProgram program = kernels.count ? read_kernel(&elf, &kernels.items[i], info) : read_bare_code(&elf, info);
        *array_add(module->arena, &programs) = program;
    }
    array_for (const Section, section, &elf.sections)
        if (relocates && elf.is_relocatable && section->type == SECTION_RELOCATIONS &&
            section->target < elf.sections.count && elf.sections.items[section->target].use & SECTION_EXECUTABLE)
            relocate(&elf, section, &programs);
    job->source.describe = rdna_describe;
    return programs;
}
