/* Which readers and writers a build has. Each is there unless, say, WEFT_READ_DXBC or WEFT_WRITE_MSL is defined as 0.
 * With WEFT_ONLY_CHOSEN defined, only those that are defined as 1 are there. */
#ifndef WEFT_API_SELECTION_H
#define WEFT_API_SELECTION_H

/* The preprocessor cannot ask `defined` inside a macro, so this pastes the value onto a name. If that makes one of
 * these two, its comma puts the value second; any other name leaves the default there. */
#define CHOICE_0 ~, 0
#define CHOICE_1 ~, 1
#define SECOND_OF(first, second, ...) second
#define CHOICE_FROM(...) SECOND_OF(__VA_ARGS__)
#define CHOICE_OF(value) CHOICE_FROM(CHOICE_##value, DEFAULT_CHOICE, ~)
#define CHOICE(macro) CHOICE_OF(macro)

#ifdef WEFT_ONLY_CHOSEN
#define DEFAULT_CHOICE 0
#define WHICH_BUILD "this build of "
#else
#define DEFAULT_CHOICE 1
#define WHICH_BUILD ""
#endif

/* WEFT_NO_OPTIMIZER leaves out WEFT_OPTIMIZE. Its passes stay only where a reader needs them. */
#ifdef WEFT_NO_OPTIMIZER
#define OPTIMIZES 0
#else
#define OPTIMIZES 1
#endif

#define READS(language) CHOICE(WEFT_READ_##language)
#define WRITES(language) CHOICE(WEFT_WRITE_##language)
#define READER(language, function) (READS(language) ? function : NULL)
#define WRITER(language, function) (WRITES(language) ? function : NULL)

#endif
