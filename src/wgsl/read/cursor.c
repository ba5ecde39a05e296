/* Taking tokens, and saying what was expected instead. */
#include "base/text.h"
#include "wgsl/read/reader.h"

void fail(Reader *r, uint32_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job_fail_with(r->job, WEFT_INVALID, offset, format, arguments);
}

static const char *describe_token(Reader *r, const Token *token)
{
    switch (token->kind) {
    case TOKEN_END: return "the end of the file";
    case TOKEN_NUMBER: return "a number";
    case TOKEN_IDENTIFIER: return job_format(r->job, "'%s'", name_of(r, token->data));
    case TOKEN_RESERVED: return job_format(r->job, "'%s', which is a reserved word", name_of(r, token->data));
    default: return job_format(r->job, "'%s'", token_spellings[token->kind]);
    }
}

/* In `1.0d` or `0x`, the number stops short, and the rest is lexed as a word. */
static bool continues_number(const Reader *r, const Token *token)
{
    if (token == r->tokens || token[-1].kind != TOKEN_NUMBER || !token_is_word(token))
        return false;
    const char *text = r->module->source.text;
    size_t length = strspn(text + token[-1].offset, "0123456789abcdefABCDEFhipPuxX.+-");
    return token[-1].offset + length >= token->offset;
}

void fail_expected(Reader *r, const char *what)
{
    if (continues_number(r, r->token))
        fail(r, r->token->offset, "a number cannot end in '%s'", name_of(r, r->token->data));
    fail(r, r->token->offset, "expected %s, found %s", what, describe_token(r, r->token));
}

static _Noreturn COLD void fail_unclosed_template(Reader *r)
{
    fail(r, r->token->offset, "this '<' has no matching '>'");
}

void fail_expected_token(Reader *r, TokenKind kind)
{
    if (kind == TOKEN_OPEN_TEMPLATE && peek(r, TOKEN_LESS))
        fail_unclosed_template(r);
    fail_expected(r, job_format(r->job, "'%s'", token_spellings[kind]));
}

void fail_unfinished_list(Reader *r, TokenKind closer)
{
    fail_expected(r, job_format(r->job, "',' or '%s'", token_spellings[closer]));
}

void fail_recursive(Reader *r, const Token *mention)
{
    fail(r, mention->offset, "'%s' depends on itself, and WGSL has no recursion", name_of(r, mention->data));
}

void count_steps(Reader *r, uint64_t steps)
{
    r->steps += steps;
    if (r->steps > job_growth(r->job))
        job_fail(r->job, WEFT_LIMIT, r->module->offset, "reading takes more than %d steps for each byte of source",
                 LIMIT_GROWTH_FACTOR);
}

void fail_too_deep(Reader *r)
{
    job_fail(r->job, WEFT_LIMIT, r->token->offset, "brackets and blocks nest more than %u deep",
             job_depth(r->job, LIMIT_SYNTAX_DEPTH));
}

Name expect_name(Reader *r)
{
    if (UNLIKELY(!peek(r, TOKEN_IDENTIFIER))) {
        if (peek(r, TOKEN_LESS) && r->token[-1].kind == TOKEN_VAR)
            fail_unclosed_template(r);
        fail_expected(r, "a name");
    }
    return r->token++->data;
}

static const char *choice_at(const char *const *choices, uint32_t index, size_t stride)
{
    return *(const char *const *)((const char *)choices + index * stride);
}

uint32_t expect_choice(Reader *r, const char *what, const char *const *choices, uint32_t count, size_t stride)
{
    if (!token_is_word(r->token))
        fail_expected(r, job_format(r->job, "the name of %s", what));
    const Token *token = r->token++;
    Spelling spelling = name_spelling(&r->module->names, token->data);
    for (uint32_t i = 0; i < count; i++) {
        const char *choice = choice_at(choices, i, stride);
        if (choice[0] == spelling.text[0] && spelling_is(spelling, choice))
            return i;
    }
    Suggestion suggestion = {.word = spelling.text, .length = spelling.length};
    for (uint32_t i = 0; i < count; i++)
        suggestion_offer(&suggestion, choice_at(choices, i, stride), strlen(choice_at(choices, i, stride)));
    fail(r, token->offset, "'%s' is not %s%s", name_of(r, token->data), what, suggestion_text(r->job, &suggestion));
}

Token *skip_brackets(Token *open)
{
    /* In the list of kinds, each closing bracket follows its opening one. */
    uint32_t opener = open->kind, depth = 0;
    for (Token *token = open;; token++) {
        if (token->kind == TOKEN_END)
            return token;
        depth += token->kind == opener;
        if (token->kind == opener + 1 && --depth == 0)
            return token + 1;
    }
}
