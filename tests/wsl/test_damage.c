/* A program with some of its tokens changed is refused, with a place, or gives IR that the validator accepts. */
#include "wsl/table.h"

enum { ROUNDS = 3000, MOST_TOKENS = 512 };

/* Its tokens are apart. */
static const char program[] =
    "struct S < T , uint n > { T [ n ] a ; thread T * p ; bool b ; } enum E : uint8 { A , B } "
    "protocol P : Addable { thread int * operator & . x ( thread P * ) ; } "
    "int2 operator + ( int2 a , int2 b ) { return b . yx ; } "
    "int get < T : P > ( T t ) { t . x ++ ; return ( t + t ) . x ; } "
    "thread int * at ( thread int [ ] a , uint i ) { if ( i > 1 ) return null ; return & a [ i ] ; } "
    "fragment float4 fs ( int2 stageIn , device int [ ] io ) { S < int , 2 > s ; int x = io [ 0 ] ; uint i ; "
    "for ( s . p = & x ; i < 3 && ! s . b ; i ++ ) { switch ( E ( uint8 ( x ) ) ) { case E . A : continue ; "
    "default : s . p = at ( @ s . a , i ) ; } * s . p += get ( stageIn ) ; } "
    "do io [ i ] = x ; while ( io [ i -- ] ) ; return float4 ( float ( x ) , 1 , 2 , 3 ) ; }";

static void changed_tokens_do_no_harm(void **state)
{
    (void)state;
    const char *tokens[MOST_TOKENS];
    size_t count = 0, accepted = 0;
    for (const char *at = program; *at; at += strspn(at, " ")) {
        tokens[count] = formatted("%.*s", (int)strcspn(at, " "), at);
        at += strlen(tokens[count++]);
    }
    uint64_t random = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        size_t changed = next_random(&random) % count, other = next_random(&random) % count;
        Text text = {.arena = scratch_arena()};
        for (size_t i = 0; i < count; i++) {
            text_string(&text, i != changed ? tokens[i] : round % 4 ? tokens[other] : "");
            text_char(&text, ' ');
        }
        weft_source source = wsl_source(text_finish(&text));
        weft_result result = weft_translate(test_context(), &source, NULL);
        accepted += result.status == WEFT_OK;
        if (result.status != WEFT_OK && result.status != WEFT_UNSUPPORTED &&
            (result.status != WEFT_INVALID || !result.diagnostics->line))
            fail_msg("%s\n%s", text.data, result.message);
    }
    assert_in_range(accepted, ROUNDS / 100, ROUNDS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(changed_tokens_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
