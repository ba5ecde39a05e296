/* What the command does on a terminal, which here is a pseudo-terminal of the test's own. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "command.h"

/* What appears on the screen. It must fit the terminal's buffer. */
static const char *on_terminal(const char *line, int status)
{
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(screen >= 0 && !grantpt(screen) && !unlockpt(screen));
    assert_int_equal(shell(formatted("unset NO_COLOR; export TERM=xterm; %s >%s 2>&1", line, ptsname(screen))).status,
                     status);
    Text shown = {.arena = scratch_arena()};
    for (ssize_t count; (count = read(screen, text_reserve(&shown, 256), 256)) > 0;)
        shown.size += (size_t)count;
    close(screen);
    return replaced(text_finish(&shown), "\r\n", "\n");
}

static const char *without_colour(const char *text)
{
    Text plain = {.arena = scratch_arena()};
    for (; *text; text++)
        if (*text == '\033')
            text += strcspn(text, "m");
        else
            text_char(&plain, *text);
    return text_finish(&plain);
}

static void colour_is_only_for_a_terminal_that_wants_it(void **state)
{
    (void)state;
    const char *plain = shell("weft check bad.wgsl").err.data, *coloured = on_terminal("weft check bad.wgsl", 1);
    assert_contains(coloured, "\033[1;31merror");
    assert_string_equal(without_colour(coloured), plain);
    assert_string_equal(on_terminal("export NO_COLOR=1; weft check bad.wgsl", 1), plain);
    assert_string_equal(on_terminal("export NO_COLOR=; weft check bad.wgsl", 1), coloured);
    assert_string_equal(on_terminal("export TERM=dumb; weft check bad.wgsl", 1), plain);
    assert_contains(on_terminal("weft check missing.wgsl", 2), "\033[1;31merror");
}

static void binary_is_not_written_to_a_terminal(void **state)
{
    (void)state;
    assert_contains(on_terminal("weft sum.wgsl -f spirv", 2), "use -o or redirect it");
}

static void a_batch_shows_progress_and_ends_with_a_count(void **state)
{
    (void)state;
    assert_string_equal(on_terminal("weft -j 1 -f ir --out-dir out sum.wgsl lit.wgsl", 0),
                        "\r\033[Kweft: 1 of 2\r\033[Kweft: 2 of 2\r\033[Kweft: 2 files written\n");
    const char *shown = on_terminal("NO_COLOR=1; export NO_COLOR; weft check -j 1 sum.wgsl bad.wgsl", 1);
    assert_contains(shown, "1 of 2\r\033[Kbad.wgsl:2:11: error");
    assert_contains(shown, "\r\033[Kweft: 1 of 2 files failed\n");
    assert_string_equal(on_terminal("export TERM=dumb; weft check sum.wgsl lit.wgsl", 0), "weft: 2 files checked\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        command_test(colour_is_only_for_a_terminal_that_wants_it),
        command_test(binary_is_not_written_to_a_terminal),
        command_test(a_batch_shows_progress_and_ends_with_a_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
