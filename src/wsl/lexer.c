/* Makes tokens, interning names into the module's table and converting numbers as it goes. */
#include "base/number.h"
#include "base/scan.h"
#include "wsl/reader.h"

/* Each is padded, as the table of names reads past a spelling's end. */
static const struct {
    char text[23];
    uint8_t length;
} words[WORD_COUNT] = {{"", 0},
#define X(word, spelling) {spelling, sizeof(spelling) - 1},
                       WSL_SYMBOLS(X) WSL_WORDS(X)
#undef X
};

/* What a character is alone, before `=`, and doubled. */
static const struct {
    uint8_t alone, with_equals, doubled;
} punctuation[128] = {
    ['{'] = {WORD_OPEN_BRACE, 0, 0},
    ['}'] = {WORD_CLOSE_BRACE, 0, 0},
    ['('] = {WORD_OPEN_PAREN, 0, 0},
    [')'] = {WORD_CLOSE_PAREN, 0, 0},
    ['['] = {WORD_OPEN_BRACKET, 0, 0},
    [']'] = {WORD_CLOSE_BRACKET, 0, 0},
    [':'] = {WORD_COLON, 0, 0},
    [','] = {WORD_COMMA, 0, 0},
    ['.'] = {WORD_DOT, 0, 0},
    [';'] = {WORD_SEMICOLON, 0, 0},
    ['@'] = {WORD_AT, 0, 0},
    ['~'] = {WORD_TILDE, 0, 0},
    ['!'] = {WORD_BANG, WORD_NOT_EQUAL, 0},
    ['='] = {WORD_ASSIGN, WORD_EQUAL, 0},
    ['+'] = {WORD_PLUS, WORD_PLUS_ASSIGN, WORD_INCREMENT},
    ['-'] = {WORD_MINUS, WORD_MINUS_ASSIGN, WORD_DECREMENT},
    ['*'] = {WORD_STAR, WORD_STAR_ASSIGN, 0},
    ['/'] = {WORD_SLASH, WORD_SLASH_ASSIGN, 0},
    ['%'] = {WORD_PERCENT, WORD_PERCENT_ASSIGN, 0},
    ['^'] = {WORD_CARET, WORD_CARET_ASSIGN, 0},
    ['|'] = {WORD_BAR, WORD_BAR_ASSIGN, WORD_LOGICAL_OR},
    ['&'] = {WORD_AMPERSAND, WORD_AMPERSAND_ASSIGN, WORD_LOGICAL_AND},
    ['<'] = {WORD_LESS, WORD_LESS_EQUAL, WORD_SHIFT_LEFT},
    ['>'] = {WORD_GREATER, WORD_GREATER_EQUAL, WORD_SHIFT_RIGHT},
};

typedef struct Lexer {
    Reader *r;
    const char *text, *end;
    ARRAY(Token) tokens;
    Words open_parens;
} Lexer;

static ALWAYS_INLINE Name intern_word(Module *module, Spelling spelling)
{
    uint32_t hash = spelling_hash(&module->names, spelling);
    HashSlot *slot = name_find(&module->names, spelling, hash);
    return slot->id ? slot->id : name_add(module->arena, &module->names, slot, spelling, hash);
}

/* Symbols are never looked up by their spelling, so they need no hashing. */
void wsl_add_words(Reader *r)
{
    Module *module = r->module;
    array_reserve(module->arena, &module->names.spellings, 2 * WORD_COUNT);
    for (Name word = WORD_END; word < FIRST_KEYWORD; word++)
        module->names.spellings.items[module->names.spellings.count++] =
            (Spelling){words[word].text, words[word].length};
    for (Name word = FIRST_KEYWORD; word < WORD_COUNT; word++)
        intern_word(module, (Spelling){words[word].text, words[word].length});
}

static uint32_t offset_of(const Lexer *l, const char *at)
{
    return l->r->is_in_invocation ? NOWHERE : (uint32_t)(at - l->text);
}

static const char *skip_comment(const Lexer *l, const char *start)
{
    const char *at = start + 2;
    if (start[1] == '/') {
        while ((at = skip_printable_ascii(at)) < l->end && *at != '\n' && *at != '\r')
            at++;
        return at;
    }
    for (; (at = memchr(at, '*', (size_t)(l->end - at))); at++)
        if (at[1] == '/')
            return at + 2;
    wsl_fail_syntax(l->r, offset_of(l, start), "this comment does not end");
}

/* A caller's arguments may have exponents, keep all their digits for a double, and reach the lowest int. */
static const char *scan_number(const Lexer *l, const char *start, Token *token)
{
    Reader *r = l->r;
    Numeral numeral = scan_numeral(start);
    char suffix = *numeral.end;
    token->word = WORD_NUMBER;
    token->value = numeral.real;
    if ((numeral.has_exponent && !r->is_in_invocation) || (numeral.is_hex && (numeral.has_point || start[1] != 'x')))
        wsl_fail_syntax(r, token->offset, "a number has no exponent, and only an integer may be hexadecimal, after 0x");
    if (numeral.has_point || numeral.has_exponent) {
        token->form = suffix == 'd' ? FORM_DOUBLE_LITERAL : FORM_FLOAT_LITERAL;
        if (suffix == 'f' || (suffix != 'd' && !r->is_in_invocation))
            token->value = float_round(numeral.real, 32);
        return numeral.end + (suffix == 'f' || suffix == 'd');
    }
    if (start[0] == '0' && is_digit(start[1]))
        wsl_fail_syntax(r, token->offset, "an integer cannot start with a zero");
    token->form = suffix == 'u' ? FORM_UINT_LITERAL : FORM_INT_LITERAL;
    if (numeral.overflows || numeral.integer > (suffix == 'u' || r->is_in_invocation ? UINT32_MAX : INT32_MAX))
        wsl_fail_syntax(r, token->offset, "this number is too large for %s", suffix == 'u' ? "a uint" : "an int");
    return numeral.end + (suffix == 'u');
}

static const char *scan_punctuation(Lexer *l, const char *at, Token *token)
{
    uint8_t c = (uint8_t)*at;
    if (c >= COUNT_OF(punctuation) || !punctuation[c].alone)
        wsl_fail_syntax(l->r, token->offset, c == '?' ? "there is no '%s:' operator" : "'%s' cannot start a token",
                        job_printable(l->r->job, at, utf8_decode(at, l->end).length));
    Name pair = at[1] == '='               ? punctuation[c].with_equals
                : at[1] == *at             ? punctuation[c].doubled
                : c == '-' && at[1] == '>' ? WORD_ARROW
                                           : WORD_NONE;
    token->word = pair ? pair : punctuation[c].alone;
    if (c == '(') {
        words_add(l->r->arena, &l->open_parens, l->tokens.count - 1);
    } else if (c == ')' && l->open_parens.count) {
        uint32_t opener = l->open_parens.items[--l->open_parens.count];
        l->tokens.items[opener].closer = l->tokens.count - 1 - opener;
    } else if (pair == WORD_SHIFT_RIGHT) {
        *array_add(l->r->arena, &l->tokens) = (Token){.word = WORD_GREATER, .offset = offset_of(l, at + 1)};
    }
    return at + (pair ? 2 : 1);
}

const Token *wsl_lex(Reader *r, const char *text, uint32_t size)
{
    Lexer l = {.r = r, .text = text, .end = text + size};
    array_reserve(r->arena, &l.tokens, size / 4 + 8);
    for (const char *at = text; at < l.end;) {
        char c = *at;
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            at = at[1] == ' ' ? skip_spaces(at + 2) : at + 1;
            continue;
        }
        if (c == '/' && (at[1] == '/' || at[1] == '*')) {
            at = skip_comment(&l, at);
            continue;
        }
        Token *token = array_add(r->arena, &l.tokens);
        *token = (Token){.offset = offset_of(&l, at)};
        if (c == '_' || (uint8_t)((c | 0x20) - 'a') < 26) {
            const char *end = skip_ascii_word(at);
            token->word = intern_word(r->module, (Spelling){at, (uint32_t)(end - at)});
            at = end;
        } else {
            at = is_digit(c) || (c == '.' && is_digit(at[1])) ? scan_number(&l, at, token)
                                                              : scan_punctuation(&l, at, token);
        }
    }
    /* The parser looks up to two tokens ahead. */
    for (uint32_t i = 0; i < 3; i++)
        *array_add(r->arena, &l.tokens) = (Token){.word = WORD_END, .offset = offset_of(&l, l.end)};
    return l.tokens.items;
}
