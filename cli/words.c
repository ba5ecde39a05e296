/* Buffers as lists of 32-bit words, for `weft run`. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum { MOST_WORDS = 1 << 24, LONGEST_SLOT = sizeof "4294967295:4294967295", LONGEST_WORD = sizeof ",-2147483648" };

/* An integer of either sign, or the bits of a number with a point. Returns what follows it, or NULL. */
static const char *scan_word(const char *text, uint32_t *word)
{
    char *end;
    bool is_hex = !strncmp(text + (*text == '-'), "0x", 2);
    long long integer = strtoll(text, &end, is_hex ? 16 : 10);
    *word = (uint32_t)integer;
    if (*end != '.')
        return end != text && integer >= INT32_MIN && integer <= UINT32_MAX ? end : NULL;
    float real = strtof(text, &end);
    memcpy(word, &real, sizeof real);
    return end != text ? end : NULL;
}

void *parse_words(const char *text, size_t *size)
{
    uint8_t *bytes = NULL;
    for (*size = 0;; text++) {
        uint32_t word, count = 1;
        text = scan_word(text, &word);
        if (text && *text == '*')
            text = scan_word(text + 1, &count);
        if (!text || (*text && *text != ',') || !count || count > MOST_WORDS - *size / 4) {
            free(bytes);
            return NULL;
        }
        bytes = reallocate(bytes, *size + (size_t)4 * count);
        for (size_t i = 0; i < (size_t)4 * count; i++)
            bytes[(*size)++] = (uint8_t)(word >> i % 4 * 8);
        if (!*text)
            return bytes;
    }
}

char *writable_buffers_text(const weft_dispatch *dispatch)
{
    size_t capacity = 1;
    for (size_t i = 0; i < dispatch->buffer_count; i++)
        capacity += LONGEST_SLOT + dispatch->buffers[i].size / 4 * LONGEST_WORD;
    char *text = reallocate(NULL, capacity), *at = text;
    for (size_t i = 0; i < dispatch->buffer_count; i++) {
        const weft_buffer *buffer = &dispatch->buffers[i];
        if (!buffer->is_writable)
            continue;
        at += sprintf(at, "%" PRIu32 ":%" PRIu32, buffer->slot.group, buffer->slot.binding);
        for (const uint8_t *first = buffer->data, *word = first; word < first + buffer->size; word += 4) {
            uint32_t bits = word[0] | (uint32_t)word[1] << 8 | (uint32_t)word[2] << 16 | (uint32_t)word[3] << 24;
            at += sprintf(at, "%c%" PRId32, word == first ? '=' : ',', (int32_t)bits);
        }
        *at++ = '\n';
    }
    *at = 0;
    return text;
}
