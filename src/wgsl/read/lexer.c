/* Turns the source into tokens. Names are interned, numbers become constants, and template lists are told from
 * comparisons (3.9), all in the one scan. */
#include "base/number.h"
#include "base/scan.h"
#include "base/unicode.h"
#include "wgsl/read/reader.h"

/* A `<` that may yet turn out to open a template list. */
typedef struct Candidate {
    uint32_t token, nesting;
} Candidate;

typedef struct Lexer {
    Reader *r;
    const char *text, *end;
    ARRAY(Candidate) candidates;
    uint32_t nesting; /* Of parentheses and square brackets. */
} Lexer;

enum { LARGEST_TOKEN_DATA = (1 << 24) - 1 };

static uint32_t offset_of(const Lexer *lexer, const char *at)
{
    return (uint32_t)(at - lexer->text);
}

/* Decodes a character that may appear in WGSL text. */
static CodePoint decode(const Lexer *lexer, const char *at)
{
    CodePoint point = utf8_decode(at, lexer->end);
    if (point.value == INVALID_CODE_POINT)
        fail(lexer->r, offset_of(lexer, at), "the text is not valid UTF-8: byte 0x%02x", (unsigned)(uint8_t)*at);
    if (point.value == 0)
        fail(lexer->r, offset_of(lexer, at), "the text has a zero byte: this may be a binary file");
    return point;
}

static const char *skip_line_comment(const Lexer *lexer, const char *at)
{
    for (;;) {
        at = skip_printable_ascii(at);
        if (*at == '\n' || at == lexer->end)
            return at;
        CodePoint point = decode(lexer, at);
        if (is_line_break(point.value))
            return at;
        at += point.length;
    }
}

static const char *skip_block_comment(const Lexer *lexer, const char *start)
{
    uint32_t depth = 0;
    for (const char *at = start; at < lexer->end;) {
        if (at[0] == '/' && at[1] == '*') {
            depth++;
            at += 2;
        } else if (at[0] == '*' && at[1] == '/') {
            at += 2;
            if (--depth == 0)
                return at;
        } else {
            at += (signed char)*at > 0 ? 1 : decode(lexer, at).length;
        }
    }
    fail(lexer->r, offset_of(lexer, start), "this comment is never closed");
}

static uint32_t token_data(const Lexer *lexer, uint32_t index, const char *at)
{
    if (UNLIKELY(index > LARGEST_TOKEN_DATA))
        job_fail(lexer->r->job, WEFT_LIMIT, offset_of(lexer, at), "more than %d different names or numbers",
                 LARGEST_TOKEN_DATA);
    return index;
}

static NOINLINE Name add_name(const Lexer *lexer, HashSlot *slot, Spelling spelling, uint32_t hash)
{
    Reader *r = lexer->r;
    uint32_t offset = offset_of(lexer, spelling.text);
    if (spelling.text[0] == '_' && spelling.text[1] == '_')
        fail(r, offset, "an identifier must not start with two underscores");
    Name word = name_find(&r->vocabulary->names, spelling, hash)->id;
    uint8_t token = wgsl_words[word].kind == WORD_KEYWORD ? wgsl_words[word].a : (uint8_t)TOKEN_IDENTIFIER;
    *array_add(r->arena, &r->names) = (NameInfo){.first_offset = offset, .word = (uint16_t)word, .token = token};
    return token_data(lexer, name_add(r->module->arena, &r->module->names, slot, spelling, hash), spelling.text);
}

static NOINLINE const char *skip_unicode_word(const Lexer *lexer, const char *at)
{
    while ((signed char)*at < 0) {
        CodePoint point = decode(lexer, at);
        if (!is_xid_continue(point.value))
            break;
        at = skip_ascii_word(at + point.length);
    }
    return at;
}

static ALWAYS_INLINE const char *lex_word(const Lexer *lexer, const char *start, Token *token)
{
    const char *end = skip_ascii_word(start);
    if (UNLIKELY((signed char)*end < 0))
        end = skip_unicode_word(lexer, end);
    const Names *names = &lexer->r->module->names;
    Spelling spelling = {start, (uint32_t)(end - start)};
    uint32_t hash = spelling_hash(names, spelling);
    HashSlot *slot = name_find(names, spelling, hash);
    Name name = slot->id ? slot->id : add_name(lexer, slot, spelling, hash);
    *token = (Token){offset_of(lexer, start), lexer->r->names.items[name].token, name & LARGEST_TOKEN_DATA};
    return end;
}

static Value integer_literal(Reader *r, const Numeral *numeral, char suffix, uint32_t offset)
{
    Type type = suffix == 'i' ? TYPE_I32 : suffix == 'u' ? TYPE_U32 : TYPE_ABSTRACT_INT;
    if (numeral->overflows || numeral->integer > low_bits(type_width(type) - (suffix != 'u')))
        fail(r, offset, "this number does not fit in %s", type_name(r, type));
    return module_scalar(r->module, type, numeral->integer);
}

static Value float_literal(Reader *r, const Numeral *numeral, char suffix, uint32_t offset)
{
    Type type = suffix == 'f' ? TYPE_F32 : suffix == 'h' ? TYPE_F16 : TYPE_ABSTRACT_FLOAT;
    uint32_t width = type_width(type);
    if (numeral->real > float_max(width))
        fail(r, offset, "this number does not fit in %s", type_name(r, type));
    if (numeral->is_hex && suffix && (!numeral->is_exact || float_round(numeral->real, width) != numeral->real))
        fail(r, offset, "%s cannot hold this number exactly", type_name(r, type));
    return module_scalar(r->module, type, float_to_bits(numeral->real, width));
}

static const char *lex_number(const Lexer *lexer, const char *start, Token *token)
{
    Reader *r = lexer->r;
    uint32_t offset = offset_of(lexer, start);
    Numeral numeral = scan_numeral(start);
    bool is_float = numeral.has_point || numeral.has_exponent;
    char next = *numeral.end;
    bool has_float_suffix = (next == 'f' || next == 'h') && (!numeral.is_hex || numeral.has_exponent);
    char suffix = (char)(has_float_suffix || (!is_float && (next == 'i' || next == 'u')) ? next : 0);
    if (!is_float && start[0] == '0' && is_digit(start[1]))
        fail(r, offset, "a whole number must not have a leading zero");
    Value value = is_float || has_float_suffix ? float_literal(r, &numeral, suffix, offset)
                                               : integer_literal(r, &numeral, suffix, offset);
    *token = (Token){offset, TOKEN_NUMBER, token_data(lexer, value_index(value), start) & LARGEST_TOKEN_DATA};
    return numeral.end + (suffix != 0);
}

static void drop_nested_candidates(Lexer *lexer)
{
    while (lexer->candidates.count && array_last(&lexer->candidates)->nesting >= lexer->nesting)
        lexer->candidates.count--;
}

static void drop_all_candidates(Lexer *lexer)
{
    lexer->candidates.count = 0;
    lexer->nesting = 0;
}

static TokenKind less_token(Lexer *lexer, const char *at, const Token *token)
{
    Reader *r = lexer->r;
    if (at[1] == '<')
        return at[2] == '=' ? TOKEN_SHL_ASSIGN : TOKEN_SHL;
    if (at[1] == '=')
        return TOKEN_LESS_EQUAL;
    if (token > r->tokens && (token[-1].kind == TOKEN_IDENTIFIER || token[-1].kind == TOKEN_VAR))
        *array_add(r->arena, &lexer->candidates) = (Candidate){(uint32_t)(token - r->tokens), lexer->nesting};
    return TOKEN_LESS;
}

static TokenKind greater_token(Lexer *lexer, const char *at)
{
    if (lexer->candidates.count && array_last(&lexer->candidates)->nesting == lexer->nesting) {
        lexer->r->tokens[lexer->candidates.items[--lexer->candidates.count].token].kind = TOKEN_OPEN_TEMPLATE;
        return TOKEN_CLOSE_TEMPLATE;
    }
    if (at[1] == '>')
        return at[2] == '=' ? TOKEN_SHR_ASSIGN : TOKEN_SHR;
    return at[1] == '=' ? TOKEN_GREATER_EQUAL : TOKEN_GREATER;
}

/* The token that each operator character makes alone, before `=`, and doubled. */
static const struct {
    uint8_t alone, before_equals, doubled;
} operators[128] = {
    ['+'] = {TOKEN_PLUS, TOKEN_PLUS_ASSIGN, TOKEN_INCREMENT},
    ['-'] = {TOKEN_MINUS, TOKEN_MINUS_ASSIGN, TOKEN_DECREMENT},
    ['*'] = {TOKEN_STAR, TOKEN_STAR_ASSIGN, 0},
    ['/'] = {TOKEN_SLASH, TOKEN_SLASH_ASSIGN, 0},
    ['%'] = {TOKEN_PERCENT, TOKEN_PERCENT_ASSIGN, 0},
    ['&'] = {TOKEN_AND, TOKEN_AND_ASSIGN, TOKEN_AND_AND},
    ['|'] = {TOKEN_OR, TOKEN_OR_ASSIGN, TOKEN_OR_OR},
    ['^'] = {TOKEN_XOR, TOKEN_XOR_ASSIGN, 0},
    ['!'] = {TOKEN_BANG, TOKEN_NOT_EQUAL, 0},
    ['='] = {TOKEN_ASSIGN, TOKEN_EQUAL, 0},
};

static TokenKind operator_token(Lexer *lexer, const char *at)
{
    uint8_t c = (uint8_t)*at;
    TokenKind kind = at[1] == '='                             ? operators[c].before_equals
                     : at[1] == at[0] && operators[c].doubled ? operators[c].doubled
                     : at[1] == '>' && c == '-'               ? TOKEN_ARROW
                                                              : operators[c].alone;
    if (kind >= TOKEN_ASSIGN && kind <= TOKEN_SHR_ASSIGN)
        drop_all_candidates(lexer);
    else if (kind == TOKEN_AND_AND || kind == TOKEN_OR_OR)
        drop_nested_candidates(lexer);
    return kind;
}

/* Returns the length of a blank that is not ASCII, or 0 for the start of an identifier. */
static NOINLINE uint32_t unusual_character(const Lexer *lexer, const char *at)
{
    CodePoint point = decode(lexer, at);
    if (is_line_break(point.value) || point.value == 0x200e || point.value == 0x200f)
        return point.length;
    if (is_xid_start(point.value))
        return 0;
    if (point.value > ' ' && point.value < 0x7f)
        fail(lexer->r, offset_of(lexer, at), "'%c' is not part of WGSL%s", *at,
             *at == '#' ? ", which has no preprocessor" : "");
    fail(lexer->r, offset_of(lexer, at), "the character U+%04X is not part of WGSL", point.value);
}

typedef enum CharClass {
    CHAR_UNUSUAL,
    CHAR_BLANK,
    CHAR_LETTER,
    CHAR_DIGIT,
    CHAR_DOT,
    CHAR_PLAIN,
    CHAR_OPEN,
    CHAR_CLOSE,
    CHAR_BOUNDARY, /* Cannot be inside an expression. */
    CHAR_LESS,
    CHAR_GREATER,
    CHAR_SLASH,
    CHAR_OPERATOR
} CharClass;

/* clang-format off */
enum { U_ = CHAR_UNUSUAL, B_ = CHAR_BLANK, L_ = CHAR_LETTER, D_ = CHAR_DIGIT, P_ = CHAR_PLAIN, O_ = CHAR_OPERATOR };
static const uint8_t char_classes[256] = {
    U_, U_, U_, U_, U_, U_, U_, U_, U_, B_, B_, B_, B_, B_, U_, U_,
    U_, U_, U_, U_, U_, U_, U_, U_, U_, U_, U_, U_, U_, U_, U_, U_,
    B_, O_, U_, U_, U_, O_, O_, U_, CHAR_OPEN, CHAR_CLOSE, O_, O_, P_, O_, CHAR_DOT, CHAR_SLASH,
    D_, D_, D_, D_, D_, D_, D_, D_, D_, D_, CHAR_BOUNDARY, CHAR_BOUNDARY, CHAR_LESS, O_, CHAR_GREATER, U_,
    P_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_,
    L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, CHAR_OPEN, U_, CHAR_CLOSE, O_, L_,
    U_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_,
    L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, L_, CHAR_BOUNDARY, O_, P_, P_, U_,
};

static const uint8_t single_tokens[128] = {
    ['('] = TOKEN_OPEN_PAREN, [')'] = TOKEN_CLOSE_PAREN, ['['] = TOKEN_OPEN_BRACKET, [']'] = TOKEN_CLOSE_BRACKET,
    ['{'] = TOKEN_OPEN_BRACE, ['}'] = TOKEN_CLOSE_BRACE, [','] = TOKEN_COMMA, ['.'] = TOKEN_DOT, [':'] = TOKEN_COLON,
    [';'] = TOKEN_SEMICOLON, ['@'] = TOKEN_AT, ['~'] = TOKEN_TILDE,
};

static const uint8_t token_lengths[TOKEN_KIND_COUNT] = {
#define X(kind, spelling) [TOKEN_##kind] = sizeof(spelling) - 1,
    PUNCTUATION(X)
#undef X
};
/* clang-format on */

/* Skips blanks and comments, makes one token, and returns where it ends. */
static ALWAYS_INLINE const char *lex_token(Lexer *lexer, const char *at, Token *token)
{
    for (;;) {
        /* One space is so common that a branch for it would only be mispredicted. */
        at += *at == ' ';
        uint8_t c = (uint8_t)*at;
        TokenKind kind = (TokenKind)single_tokens[c & 127];
        switch ((CharClass)char_classes[c]) {
        case CHAR_BLANK: at = skip_spaces(at + 1); continue;
        case CHAR_LETTER: return lex_word(lexer, at, token);
        case CHAR_DIGIT: return lex_number(lexer, at, token);
        case CHAR_DOT:
            if (is_digit(at[1]))
                return lex_number(lexer, at, token);
            break;
        case CHAR_PLAIN: break;
        case CHAR_OPEN: lexer->nesting++; break;
        case CHAR_CLOSE:
            drop_nested_candidates(lexer);
            lexer->nesting -= lexer->nesting > 0;
            break;
        case CHAR_BOUNDARY: drop_all_candidates(lexer); break;
        case CHAR_SLASH:
            if (at[1] == '/' || at[1] == '*') {
                at = at[1] == '/' ? skip_line_comment(lexer, at) : skip_block_comment(lexer, at);
                continue;
            }
            /* fall through */
        case CHAR_OPERATOR:
        case CHAR_LESS:
        case CHAR_GREATER:
            kind = c == '<'   ? less_token(lexer, at, token)
                   : c == '>' ? greater_token(lexer, at)
                              : operator_token(lexer, at);
            *token = (Token){offset_of(lexer, at), kind & 0xff, 0};
            return at + token_lengths[kind];
        case CHAR_UNUSUAL: {
            if (at == lexer->end) {
                *token = (Token){offset_of(lexer, at), TOKEN_END, 0};
                return NULL;
            }
            uint32_t blank = unusual_character(lexer, at);
            if (!blank)
                return lex_word(lexer, at, token);
            at += blank;
            continue;
        }
        }
        *token = (Token){offset_of(lexer, at), kind & 0xff, 0};
        return at + 1;
    }
}

/* Sizes the array for the rest of the text from how dense it has been so far, so that it rarely grows twice. */
static uint32_t grow_tokens(const Lexer *lexer, uint32_t count, const char *at)
{
    Reader *r = lexer->r;
    uint64_t left = (uint64_t)(lexer->end - at);
    uint64_t expected = count ? left * count / offset_of(lexer, at) : left / 3;
    uint32_t capacity = count + (uint32_t)(expected + (count + expected) / 8) + 16;
    if (!count)
        capacity = min_u32(capacity, 1 << 14);
    Token *tokens = NEW(r->arena, Token, capacity);
    if (count)
        memcpy(tokens, r->tokens, count * sizeof(Token));
    arena_discard(r->arena, r->tokens, count * sizeof(Token));
    r->tokens = tokens;
    return capacity;
}

void lex(Reader *r)
{
    const Source *source = &r->module->source;
    Lexer lexer = {.r = r, .text = source->text, .end = source->text + source->size};
    array_reserve(r->arena, &r->names, r->module->names.spellings.capacity);
    *array_add(r->arena, &r->names) = (NameInfo){0};
    uint32_t count = 0;
    for (const char *at = source->text; at;) {
        uint32_t capacity = grow_tokens(&lexer, count, at);
        /* The last slot is spare, so that looking one token past the end is safe. */
        Token *token = r->tokens + count, *limit = r->tokens + capacity - 1;
        while (at && token < limit)
            at = lex_token(&lexer, at, token++);
        count = (uint32_t)(token - r->tokens);
    }
    r->tokens[count] = r->tokens[count - 1];
    r->token = r->tokens;
    r->token_count = count;
}
