/* call_functions: each line of standard input is a WSL file, a function and its arguments, between tabs. Prints a line
 * for each: the status, a tab, and the output or the message, with tabs for its line breaks. */
#include <stdio.h>
#include <string.h>

#include "support/check.h"
#include "support/shell.h"

enum { LONGEST_LINE = 4096, MOST_WORDS = 64 };

int main(void)
{
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, stdin);) {
        const char *words[MOST_WORDS];
        size_t count = 0;
        for (char *word = strtok(line, "\t\n"); word && count < MOST_WORDS; word = strtok(NULL, "\t\n"))
            words[count++] = word;
        if (count < 2)
            return 2;
        Blob text = load_blob(words[0]);
        weft_result result =
            weft_call(test_context(), &(weft_source){.data = text.data, .size = text.size, .name = words[0]},
                      &(weft_invocation){.function = words[1], .arguments = words + 2, .argument_count = count - 2});
        printf("%s\t", weft_status_name(result.status));
        for (const char *at = result.data ? result.data : result.message; *at; at++)
            putchar(*at == '\n' ? '\t' : *at);
        putchar('\n');
    }
    return 0;
}
