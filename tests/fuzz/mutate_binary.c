/* Edits of whole instructions and of their fields, which keep a binary's framing intact. */
#include "fuzz/fuzz.h"

typedef struct Range {
    size_t start, end; /* In bytes. */
} Range;

typedef struct Format {
    Range (*find_code)(const uint8_t *bytes, size_t size);
    uint32_t (*word_count)(uint32_t first_word); /* It may be wrong now and then. */
    uint32_t nop; /* Pads code that must keep its size, because offsets point into it or past it. Else 0. */
    uint32_t opcode_bits;
} Format;

void splice(Mutant *m, size_t at, size_t length, const void *with, size_t with_length)
{
    if (m->size - length + with_length > m->room)
        return;
    memmove(m->bytes + at + with_length, m->bytes + at + length, m->size - at - length);
    memcpy(m->bytes + at, with, with_length);
    m->size += with_length - length;
}

void mutate_bytes(Mutant *m)
{
    m->size = LLVMFuzzerMutate(m->bytes, m->size, m->room);
}

static uint32_t word_at(const uint8_t *bytes, size_t size, size_t at)
{
    uint32_t word = 0;
    if (at + 4 <= size)
        memcpy(&word, bytes + at, 4);
    return word;
}

static void set_word(Mutant *m, size_t at, uint32_t word)
{
    if (at + 4 <= m->size)
        memcpy(m->bytes + at, &word, 4);
}

static size_t instruction_end(const Format *format, const uint8_t *bytes, Range code, size_t at)
{
    size_t end = at + 4 * (size_t)max_u32(1, format->word_count(word_at(bytes, code.end, at)));
    return end < code.end ? end : code.end;
}

/* With `like`, one that shares its opcode bits if there is one. */
static Range any_instruction(uint64_t *seed, const Format *format, const uint8_t *bytes, size_t size,
                             const uint32_t *like)
{
    Range code = format->find_code(bytes, size), chosen = {0};
    code.end = code.end < size ? code.end : size;
    uint32_t count = 0;
    for (size_t at = code.start, end; at < code.end; at = end) {
        end = instruction_end(format, bytes, code, at);
        uint32_t word = word_at(bytes, size, at);
        if (word != format->nop && (!like || !((word ^ *like) & format->opcode_bits)) && !pick(seed, ++count))
            chosen = (Range){at, end};
    }
    return chosen;
}

static uint32_t changed_word(uint64_t *seed, uint32_t word, uint32_t other)
{
    static const uint32_t edges[] = {0, 1, 2, 3, 4, 32, 64, 255, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff};
    uint32_t shift = pick(seed, 32), field = ((2u << pick(seed, 9)) - 1) << shift;
    switch (pick(seed, 8)) {
    case 0: return edges[pick(seed, COUNT_OF(edges))];
    case 1: return word + pick(seed, 9) - 4;
    case 2: return word ^ 1u << shift;
    case 3: return word ^ (pick(seed, UINT32_MAX) & field);
    case 4: return (word & ~0xffu) | pick(seed, 256);
    case 5: return (word & ~field) | (other & field);
    default: return other;
    }
}

static void mutate_word(Mutant *m)
{
    size_t at = 4 * (size_t)pick(&m->seed, m->size / 4);
    uint32_t other = word_at(m->donor, m->donor_size, 4 * (size_t)pick(&m->seed, m->donor_size / 4));
    set_word(m, at, changed_word(&m->seed, word_at(m->bytes, m->size, at), other));
}

static void overwrite(Mutant *m, const Format *format, Range place, const uint8_t *with, size_t length)
{
    if (!format->nop) {
        splice(m, place.start, place.end - place.start, with, length);
        return;
    }
    while (place.end - place.start < length && place.end < m->size)
        place.end = instruction_end(format, m->bytes, (Range){0, m->size}, place.end);
    if (place.end - place.start < length)
        return;
    memcpy(m->bytes + place.start, with, length);
    for (size_t at = place.start + length; at < place.end; at += 4)
        set_word(m, at, format->nop);
}

static void reverse(uint8_t *bytes, size_t start, size_t end)
{
    for (; start + 1 < end; start++, end--) {
        uint8_t first = bytes[start];
        bytes[start] = bytes[end - 1];
        bytes[end - 1] = first;
    }
}

static void move_instruction(Mutant *m, Range moved, size_t to)
{
    Range all = to < moved.start ? (Range){to, moved.end} : (Range){moved.start, to > moved.end ? to : moved.end};
    size_t middle = to < moved.start ? moved.start : moved.end;
    reverse(m->bytes, all.start, middle);
    reverse(m->bytes, middle, all.end);
    reverse(m->bytes, all.start, all.end);
}

static void mutate_code(Mutant *m, const Format *format)
{
    Range place = any_instruction(&m->seed, format, m->bytes, m->size, NULL);
    uint32_t first = word_at(m->bytes, m->size, place.start);
    Range part = any_instruction(&m->seed, format, m->donor, m->donor_size, pick(&m->seed, 2) ? &first : NULL);
    size_t offset = 4 * (size_t)pick(&m->seed, (place.end - place.start) / 4), at = place.start + offset;
    uint32_t other = word_at(m->donor, m->donor_size, part.start + offset);
    switch (pick(&m->seed, 10)) {
    case 0: overwrite(m, format, place, m->donor, 0); break;
    case 1: overwrite(m, format, place, m->donor + part.start, part.end - part.start); break;
    case 2:
        overwrite(m, format, (Range){place.start, place.start}, m->donor + part.start, part.end - part.start);
        break;
    case 3: move_instruction(m, place, any_instruction(&m->seed, format, m->bytes, m->size, NULL).start); break;
    case 4:
        set_word(m, place.start, first ^ (pick(&m->seed, 16) * (format->opcode_bits & -format->opcode_bits)));
        break;
    case 5: mutate_word(m); break;
    default: set_word(m, at, changed_word(&m->seed, word_at(m->bytes, m->size, at), other));
    }
}

static Range spirv_code(const uint8_t *bytes, size_t size)
{
    (void)bytes;
    return (Range){20, size};
}

static uint32_t spirv_words(uint32_t first)
{
    return first >> 16;
}

void mutate_spirv(Mutant *m)
{
    mutate_code(m, &(Format){spirv_code, spirv_words, 0, 0xffff});
}

static Range dxbc_code(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + 16 < size; at += 4)
        if (!memcmp(bytes + at, "SHDR", 4) || !memcmp(bytes + at, "SHEX", 4))
            return (Range){at + 16, at + 8 + word_at(bytes, size, at + 4)};
    return (Range){0};
}

static uint32_t dxbc_words(uint32_t first)
{
    return first >> 24 & 127;
}

void mutate_dxbc(Mutant *m)
{
    if (pick(&m->seed, 5))
        mutate_code(m, &(Format){dxbc_code, dxbc_words, 0x0100003a, 0x7ff});
    else
        mutate_word(m);
}

static Range rdna_code(const uint8_t *bytes, size_t size)
{
    return (Range){code_start(bytes, size), size};
}

/* Linkers and assemblers align code to 256 bytes, and the code ends with the last s_endpgm. */
static Range elf_code(const uint8_t *bytes, size_t size)
{
    size_t end = size / 4 * 4;
    while (end && word_at(bytes, size, end - 4) != 0xbf810000)
        end -= 4;
    return (Range){end > 1024 ? (end - 1024) / 256 * 256 : 256, end};
}

static uint32_t rdna_words(uint32_t first)
{
    return (first >> 30 == 3 && first >> 26 != 0x32) || (first >> 31 ? first & 255 : first & 511) == 255 ? 2 : 1;
}

/* A branch of any kind to any instruction, or a change of EXEC: what the structurizer and the mask passes work on. */
static void add_control(Mutant *m, const Format *format)
{
    static const uint32_t masks[] = {0xbe843c6a, 0xbe84246a, 0xbefe0304, 0xbefe0404, 0xbe84037e, 0xbe84047e, 0x887e047e,
                                     0x88fe047e, 0x8a7e6a7e, 0x8afe6a7e, 0x897e047e, 0x89fe047e, 0xbefe03c1, 0xbefe04c1,
                                     0xbefe097e, 0xbefe0a7e, 0x7d820084, 0x7da20084, 0xbf8a0000, 0xbf810000};
    Range place = any_instruction(&m->seed, format, m->bytes, m->size, NULL);
    size_t to = any_instruction(&m->seed, format, m->bytes, m->size, NULL).start;
    uint32_t opcode = (const uint32_t[]){2, 4, 5, 6, 7, 8, 9}[pick(&m->seed, 7)];
    uint32_t word = 0xbf800000 | opcode << 16 | (uint16_t)((to - place.start - 4) / 4);
    word = pick(&m->seed, 2) ? word : masks[pick(&m->seed, COUNT_OF(masks))];
    overwrite(m, format, place, (const uint8_t *)&word, 4);
}

static void mutate_machine_code(Mutant *m, Range (*find_code)(const uint8_t *bytes, size_t size))
{
    Format format = {find_code, rdna_words, 0xbf800000, 0xfffc0000};
    (pick(&m->seed, 4) ? mutate_code : add_control)(m, &format);
}

void mutate_rdna(Mutant *m)
{
    mutate_machine_code(m, rdna_code);
}

void mutate_elf(Mutant *m)
{
    if (pick(&m->seed, 3))
        mutate_word(m);
    else
        mutate_machine_code(m, elf_code);
}
