/* What the command says about itself: its help, its man page and shell completion, all from the tables of options. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum { HELP_COLUMN = 32 };

static const struct {
    const char *line, *help;
} usages[] = {
    {"INPUT -o OUTPUT", "the target comes from OUTPUT's extension"},
    {"INPUT -f TARGET", "to standard output"},
    {"-f TARGET --out-dir DIR INPUT...", "many files or folders, on all cores"},
    {"check INPUT...", "diagnostics only"},
    {"reflect INPUT [-f TARGET]", "JSON: entry points, bindings, layouts, overrides"},
    {"run INPUT --buffer G:B=WORDS", "interpret a compute shader, and print its writable buffers"},
    {"run INPUT --call NAME ARG...", "interpret a WSL function, and print its result"},
};
enum { USAGE_COUNT = sizeof usages / sizeof *usages };

#define VERBS "check reflect run"
#define STATUSES "0 done, 1 the shader is at fault, 2 the command line or a file is."

static _Noreturn void finish(void)
{
    exit(fflush(stdout) || ferror(stdout) ? EXIT_USAGE : EXIT_DONE);
}

static void print_languages(uint32_t trait, bool has_extensions)
{
    const char *separator = "";
    for (weft_language language = WEFT_WGSL; weft_language_name(language); language++) {
        if (!(weft_language_traits(language) & trait))
            continue;
        printf("%s%s", separator, weft_language_name(language));
        if (has_extensions && strcmp(weft_language_name(language), weft_language_extension(language) + 1) != 0)
            printf(" (%s)", weft_language_extension(language));
        separator = has_extensions ? ", " : " ";
    }
}

static void print_language_lists(const char *between)
{
    printf("Sources: ");
    print_languages(WEFT_READABLE, true);
    printf(".%sTargets: ", between);
    print_languages(WEFT_WRITABLE, true);
    printf(".%sA .spvasm file is read through spirv-as. The name '-' is standard input or output.\n", between);
}

static void show_help(Options *options, char *text)
{
    (void)options, (void)text;
    printf("Weft translates shaders.\n\nUsage:\n");
    for (size_t i = 0; i < USAGE_COUNT; i++)
        printf("  weft %-33s %s\n", usages[i].line, usages[i].help);
    printf("\n");
    print_language_lists("\n");
    for_each_option (option) {
        if (option == group->options)
            printf("\n%s:\n", group->title);
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
    }
    printf("\nExit status: " STATUSES "\n");
    finish();
}

static void show_version(Options *options, char *text)
{
    (void)options, (void)text;
    printf("weft %s\n", weft_version());
    finish();
}

/* Prints the text, with `escape` before each character that is one of `special`. */
static void print_escaped(const char *text, const char *special, const char *escape)
{
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? escape : "", *text);
}

static void print_roff(const char *before, const char *text, const char *after)
{
    printf("%s", before);
    print_escaped(text, "-", "\\");
    printf("%s", after);
}

static void show_man_page(Options *options, char *text)
{
    (void)options, (void)text;
    printf(".TH WEFT 1 \"\" \"Weft %s\"\n.SH NAME\nweft \\- translate shaders\n.SH SYNOPSIS\n", weft_version());
    for (size_t i = 0; i < USAGE_COUNT; i++) {
        print_roff(".TP\n\\fBweft\\fR ", usages[i].line, "\n");
        print_roff("\\&", usages[i].help, "\n");
    }
    printf(".SH DESCRIPTION\nWeft reads a shader in one language, checks it, and writes it in another. The source "
           "language comes from the content, then from the extension. The same input and options give the same bytes. "
           "A failed translation leaves no output file, and never damages an older one.\n.PP\n");
    print_language_lists("\n.br\n");
    printf(".SH OPTIONS\n");
    for_each_option (option) {
        if (option == group->options)
            printf(".SS %s\n", group->title);
        printf(".TP\n");
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_roff("\\fB\\-\\-", option->name, "\\fR");
        print_roff(" \\fI", option->value ? option->value : "", "\\fR\n");
        print_roff("\\&", option->help, "\n");
    }
    printf(".SH EXIT STATUS\n" STATUSES "\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf it is not empty, messages have no "
           "colour.\n.SH SEE ALSO\nThe manual, in share/doc/weft beside this page.\n");
    finish();
}

/* How one shell completes an option's value. The words of a list go between the last two. */
typedef struct Completers {
    const char *file, *folder, *nothing, *list_start, *list_end;
} Completers;

static void print_completer(const char *value, const Completers *shell)
{
    uint32_t trait = !strcmp(value, "SOURCE") ? WEFT_READABLE : !strcmp(value, "TARGET") ? WEFT_WRITABLE : 0;
    if (!trait && !strchr(value, '|')) {
        printf("%s", !strcmp(value, "FILE") ? shell->file : !strcmp(value, "DIR") ? shell->folder : shell->nothing);
        return;
    }
    printf("%s", shell->list_start);
    print_languages(trait, false);
    for (; !trait && *value; value++)
        putchar(*value == '|' ? ' ' : *value);
    printf("%s", shell->list_end);
}

static void print_bash(void)
{
    static const Completers bash = {"return", "compopt -o dirnames +o default; return", "compopt +o default; return",
                                    "words='", "'"};
    printf("_weft() {\n  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD-1]} words\n"
           "  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD-2]}\n  [[ $word == = ]] && word=\n"
           "  case $option in\n");
    for_each_option (option) {
        if (!option->value)
            continue;
        printf("    --%s", option->name);
        if (option->letter)
            printf("|-%c", option->letter);
        printf(") ");
        print_completer(option->value, &bash);
        printf(" ;;\n");
    }
    printf("    *) if [[ $word == -* ]]; then words='");
    for_each_option (option)
        printf("--%s ", option->name);
    printf("'; elif ((COMP_CWORD == 1)) && ! compgen -f -- \"$word\" >/dev/null; then words='" VERBS "'; fi ;;\n"
           "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
           "complete -o default -F _weft weft\n");
}

static void print_zsh_option(const Option *option, const char *dashes, const char *name, const char *joint)
{
    static const Completers zsh = {"_files", "_files -/", " ", "(", ")"};
    printf("  \"*%s%s%s[", dashes, name, option->value ? joint : "");
    print_escaped(option->help, "[]\"$`", "\\");
    printf("]");
    if (option->value) {
        printf(":");
        print_escaped(option->value, ":", "\\");
        printf(":");
        print_completer(option->value, &zsh);
    }
    printf("\" \\\n");
}

static void print_zsh(void)
{
    printf("#compdef weft\n_arguments \\\n");
    for_each_option (option) {
        print_zsh_option(option, "--", option->name, "=");
        if (option->letter)
            print_zsh_option(option, "-", (char[]){option->letter, 0}, "+");
    }
    printf("  '1: : _alternative \"verbs:verb:(" VERBS ")\" files:shader:_files' '*:shader:_files'\n");
}

static void print_fish(void)
{
    static const Completers fish = {" -r", " -xa '(__fish_complete_directories)'", " -x", " -xa '", "'"};
    printf("complete -c weft -n __fish_use_subcommand -a '" VERBS "'\n");
    for_each_option (option) {
        printf("complete -c weft -l %s", option->name);
        if (option->letter)
            printf(" -s %c", option->letter);
        if (option->value)
            print_completer(option->value, &fish);
        printf(" -d '");
        print_escaped(option->help, "'\\", "\\");
        printf("'\n");
    }
}

static void show_completion(Options *options, char *text)
{
    (void)options;
    if (!strcmp(text, "bash"))
        print_bash();
    else if (!strcmp(text, "zsh"))
        print_zsh();
    else if (!strcmp(text, "fish"))
        print_fish();
    else
        fail_usage("--completion needs bash, zsh or fish, not '%s'", text);
    finish();
}

const Option manual_options[] = {
    {"help", NULL, show_help, .letter = 'h', .help = "show the usage and the options"},
    {"version", NULL, show_version, .help = "show the version"},
    {"man", NULL, show_man_page, .help = "print the man page"},
    {"completion", "bash|zsh|fish", show_completion, .help = "print a script that makes a shell complete options"},
    {0},
};
