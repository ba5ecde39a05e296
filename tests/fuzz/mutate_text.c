/* Edits of words, lines and brackets, which far more often than edits of bytes leave a text that still parses. The
 * donor serves as the dictionary. */
#include "fuzz/fuzz.h"

typedef struct Span {
    size_t at, length;
} Span;

/* Words that can stand for one another, with a blank on each side. */
static const char *const families[] = {
    " 0 1 2 3 4 5 7 8 12 16 31 32 33 63 64 65 103 127 128 255 256 1024 65535 65536 2147483647 2147483648 4294967295 ",
    " bool i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64 ",
    " bool int uint half float double uchar short ushort int2 uint3 float2 float3 float4 ",
    " vec2 vec3 vec4 mat2x2 mat3x2 mat2x3 mat4x4 array ",
    " vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u vec3h mat2x2f mat3x3f mat4x2f mat2x3h ",
    " function private workgroup uniform storage immediate handle input output ",
    " thread threadgroup device constant ",
    " read write read_write ",
    " var let const override ",
    " d1 d2 d3 cube buffer subpass ",
    " arrayed multisampled depth external combined ",
    " vertex tess_control tess_evaluation geometry fragment compute ",
    " zeroed opaque coherent defined checked precise nonuniform ",
    " break exit continue next return kill unreachable discard trap ",
    " true false ",
    " + - * / % & | ^ << >> < > == && || ",
};

static bool is_word_byte(uint8_t c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static bool is_line_byte(uint8_t c)
{
    return c != '\n' && c != ';';
}

static Span run_around(const uint8_t *text, size_t size, size_t at, bool (*belongs)(uint8_t))
{
    size_t end = at;
    while (at && belongs(text[at - 1]))
        at--;
    while (end < size && belongs(text[end]))
        end++;
    return (Span){at, end - at};
}

typedef Span Finder(uint64_t *seed, const uint8_t *text, size_t size);

static Span any_word(uint64_t *seed, const uint8_t *text, size_t size)
{
    size_t at = pick(seed, size);
    while (at < size && text[at] <= ' ')
        at++;
    return at < size && !is_word_byte(text[at]) ? (Span){at, 1} : run_around(text, size, at, is_word_byte);
}

static Span any_line(uint64_t *seed, const uint8_t *text, size_t size)
{
    Span line = run_around(text, size, pick(seed, size), is_line_byte);
    line.length += line.at + line.length < size;
    return line;
}

/* Brackets with what they hold, and the word before them. */
static Span any_group(uint64_t *seed, const uint8_t *text, size_t size)
{
    static const uint8_t pairs[][3] = {"()", "()", "{}", "[]"};
    const uint8_t *pair = pairs[pick(seed, COUNT_OF(pairs))];
    size_t at = pick(seed, size);
    while (at < size && text[at] != pair[0])
        at++;
    size_t end = at;
    for (int depth = 0; end < size && (end == at || depth); end++)
        depth += (text[end] == pair[0]) - (text[end] == pair[1]);
    at = run_around(text, size, at, is_word_byte).at;
    return (Span){at, end - at};
}

static const char *family_of(const uint8_t *text, Span word, uint32_t first)
{
    char padded[32] = " ";
    if (word.length && text[word.at] >= '0' && text[word.at] <= '9')
        return families[0];
    if (word.length + 3 > sizeof padded)
        return NULL;
    memcpy(padded + 1, text + word.at, word.length);
    padded[word.length + 1] = ' ';
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (strstr(families[(first + i) % COUNT_OF(families)], padded))
            return families[(first + i) % COUNT_OF(families)];
    return NULL;
}

/* One word, or every use of it, becomes a relative. */
static void swap_in_family(Mutant *m)
{
    Span word;
    const char *family = NULL;
    for (int tries = 0; tries < 20 && !family; tries++) {
        word = any_word(&m->seed, m->bytes, m->size);
        family = family_of(m->bytes, word, pick(&m->seed, COUNT_OF(families)));
    }
    if (!family)
        return;
    const char *member = family + 1 + pick(&m->seed, strlen(family) - 1);
    while (member[-1] != ' ')
        member--;
    size_t length = strcspn(member, " ");
    uint8_t old[32];
    if (word.length > sizeof old || pick(&m->seed, 3)) {
        splice(m, word.at, word.length, member, length);
        return;
    }
    memcpy(old, m->bytes + word.at, word.length);
    for (size_t at = 0; at + word.length <= m->size; at++)
        if (!memcmp(m->bytes + at, old, word.length) &&
            run_around(m->bytes, m->size, at, is_word_byte).length == word.length)
            splice(m, at, word.length, member, length);
}

static uint8_t byte_before(const uint8_t *text, Span span)
{
    return span.at ? text[span.at - 1] : 0;
}

/* Prefers a word that follows the same character, such as IR text's sigils, and starts the same. */
static void swap_word(Mutant *m)
{
    Span word = any_word(&m->seed, m->bytes, m->size), other;
    uint32_t tries = pick(&m->seed, 60);
    do
        other = any_word(&m->seed, m->donor, m->donor_size);
    while (tries-- && word.length && other.length &&
           (byte_before(m->bytes, word) != byte_before(m->donor, other) ||
            is_word_byte(m->bytes[word.at]) != is_word_byte(m->donor[other.at]) ||
            (tries > 30 && m->bytes[word.at] != m->donor[other.at])));
    splice(m, word.at, word.length, m->donor + other.at, other.length);
}

static void graft(Mutant *m, Finder *find_place, Finder *find_part, bool keeps_place)
{
    Span place = find_place(&m->seed, m->bytes, m->size);
    Span part = find_part ? find_part(&m->seed, m->donor, m->donor_size) : (Span){0};
    splice(m, place.at, keeps_place ? 0 : place.length, m->donor + part.at, part.length);
}

void mutate_text(Mutant *m)
{
    switch (pick(&m->seed, 12)) {
    case 0: graft(m, any_line, NULL, false); break;
    case 1:
    case 2: graft(m, any_line, any_line, true); break;
    case 3: graft(m, any_group, any_group, false); break;
    case 4: graft(m, any_word, any_group, false); break;
    case 5: splice(m, m->size, 0, m->donor, m->donor_size); break;
    case 6:
    case 7:
    case 8: swap_word(m); break;
    default: swap_in_family(m);
    }
}

/* Changes the JSON, and keeps the code after it on a whole word. */
void mutate_info(Mutant *m)
{
    size_t start = code_start(m->bytes, m->size), code_size = m->size - start;
    if (m->room < code_size + start + 4)
        return;
    const uint8_t *code = memmove(m->bytes + m->room - code_size, m->bytes + start, code_size);
    Mutant info = {m->bytes, info_size(m->bytes, start),         m->room - code_size - 4,
                   m->donor, info_size(m->donor, m->donor_size), m->seed};
    mutate_text(&info);
    memset(m->bytes + info.size, 0, 4);
    start = info.size / 4 * 4 + 4;
    memmove(m->bytes + start, code, code_size);
    m->size = start + code_size;
}
