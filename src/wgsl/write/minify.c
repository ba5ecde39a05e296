/* Shortens the writer's finished text: no needless blanks, and the shortest names. Entry points and overrides keep
 * theirs, since a pipeline uses them.
 *
 * This relies on what the writer never does: comment, or declare anything but a member with a predeclared name. */
#include "base/unicode.h"
#include "wgsl/vocabulary.h"
#include "wgsl/write.h"

typedef enum PieceKind { PIECE_SYMBOL, PIECE_NUMBER, PIECE_WORD, PIECE_NAME, PIECE_MEMBER } PieceKind;

typedef struct Piece {
    Spelling spelling;
    Name name;
    uint8_t kind;
    bool ends_declaration;
} Piece;

typedef struct Renaming {
    Name global, local, member;
    uint32_t local_of; /* The declaration, counted from 1, in which `local` holds. */
    uint32_t taken_in; /* The last declaration in which this spelling stands for something at module scope. */
} Renaming;

typedef struct Minifier {
    Arena *arena;
    Names names; /* The vocabulary's come first. */
    ARRAY(Piece) pieces;
    Renaming *renamings; /* By name. */
} Minifier;

static bool is_word_byte(char c)
{
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || is_digit(c) || c == '_' || (signed char)c < 0;
}

static const char *end_of_number(const char *start)
{
    char exponent = to_lower(start[1]) == 'x' ? 'p' : 'e';
    const char *at = start;
    while (is_word_byte(*at) || *at == '.' || ((*at == '-' || *at == '+') && to_lower(at[-1]) == exponent))
        at++;
    return at;
}

static void split_into_pieces(Minifier *m, const char *at)
{
    while (*(at += strspn(at, " \n"))) {
        PieceKind kind = is_digit(*at) ? PIECE_NUMBER : is_word_byte(*at) ? PIECE_WORD : PIECE_SYMBOL;
        const char *end = kind == PIECE_NUMBER ? end_of_number(at) : at + 1;
        while (kind == PIECE_WORD && is_word_byte(*end))
            end++;
        Name name = kind == PIECE_WORD ? name_from_bytes(m->arena, &m->names, at, (size_t)(end - at)) : NO_NAME;
        *array_add(m->arena, &m->pieces) = (Piece){{at, (uint32_t)(end - at)}, name, (uint8_t)kind, false};
        at = end;
    }
}

static bool is_one_of(const Piece *piece, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")) != 0; words += length + (words[length] == ' '))
        if (length == piece->spelling.length && memcmp(words, piece->spelling.text, length) == 0)
            return true;
    return false;
}

/* With no types to go by, a member that might be a swizzle or part of a built-in result keeps its name. */
static bool may_be_predeclared_member(const Piece *piece)
{
    return (piece->spelling.length <= 4 && strspn(piece->spelling.text, "xyzwrgba") == piece->spelling.length) ||
           is_one_of(piece, "fract whole exp old_value exchanged");
}

/* Finds the names and members in one declaration or directive. Returns the piece after it. */
static Piece *classify_declaration(Minifier *m, Piece *first)
{
    bool is_fixed = is_one_of(first, "enable requires diagnostic"), is_struct = is_one_of(first, "struct");
    bool is_named = false, keeps_name = false;
    uint32_t depth = 0;
    for (Piece *piece = first;; piece++) {
        char before = *(piece == first ? " " : piece[-1].spelling.text), c = *piece->spelling.text;
        depth += (uint32_t)(c == '{' || c == '(') - (uint32_t)(c == '}' || c == ')');
        piece->ends_declaration = piece == array_last(&m->pieces) || (!depth && (c == ';' || c == '}'));
        if (piece->ends_declaration)
            return piece + 1;
        if (is_fixed || piece->kind != PIECE_WORD)
            continue;
        if (before == '@') {
            keeps_name |= is_one_of(piece, "vertex fragment compute");
            if (is_one_of(piece, "builtin interpolate diagnostic"))
                while (*piece->spelling.text != ')')
                    piece++;
        } else if (before == '.' || (is_struct && *piece[1].spelling.text == ':')) {
            piece->kind = PIECE_MEMBER;
            m->renamings[piece->name].member = may_be_predeclared_member(piece) ? piece->name : NO_NAME;
        } else if (piece->name >= wgsl_word_count) {
            piece->kind = PIECE_NAME;
            if (!depth && !is_named) /* Until its new name is chosen, any word will do to mark it. */
                m->renamings[piece->name].global = keeps_name ? piece->name : 1;
            is_named |= !depth;
        } else {
            keeps_name |= !depth && is_one_of(piece, "override");
        }
    }
}

/* The next of a, b, ..., Z, aa, ba, ... that is not a word of WGSL. */
static Name next_short_name(Minifier *m, uint32_t *counter)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    enum { RADIX = sizeof letters - 1 };
    Name name = NO_NAME;
    while (name < wgsl_word_count) {
        char text[8];
        size_t length = 0;
        for (uint32_t rest = ++*counter; rest; rest = (rest - 1) / RADIX)
            text[length++] = letters[(rest - 1) % RADIX];
        name = name_from_bytes(m->arena, &m->names, text, length);
    }
    return name;
}

/* A spelling that some name keeps is passed over. */
static void name_globals_and_members(Minifier *m)
{
    uint32_t globals = 0, members = 0;
    array_for (const Piece, piece, &m->pieces) {
        Renaming *renaming = &m->renamings[piece->name];
        while (piece->kind == PIECE_NAME && renaming->global == 1) {
            Name name = next_short_name(m, &globals);
            renaming->global = m->renamings[name].global == name ? 1 : name;
        }
        while (piece->kind == PIECE_MEMBER && !renaming->member) {
            Name name = next_short_name(m, &members);
            renaming->member = m->renamings[name].member == name ? NO_NAME : name;
        }
    }
}

/* A local name may hide any global that its function does not mention. Returns the piece after the declaration. */
static Piece *rename_declaration(Minifier *m, Piece *first, uint32_t number)
{
    Piece *last = first;
    for (; !last->ends_declaration; last++)
        if (last->kind == PIECE_NAME)
            m->renamings[m->renamings[last->name].global].taken_in = number;
    uint32_t locals = 0;
    for (Piece *piece = first; piece < last; piece++) {
        Renaming *renaming = &m->renamings[piece->name];
        while (piece->kind == PIECE_NAME && !renaming->global && renaming->local_of != number) {
            renaming->local = next_short_name(m, &locals);
            renaming->local_of = m->renamings[renaming->local].taken_in == number ? 0 : number;
        }
        if (piece->kind == PIECE_NAME)
            piece->name = renaming->global ? renaming->global : renaming->local;
        else if (piece->kind == PIECE_MEMBER)
            piece->name = renaming->member;
    }
    return last + 1;
}

/* 0.5 is .5, 1.0 is 1., and 1.0f is 1f. */
static void put_short_number(Text *out, Spelling number)
{
    const char *at = number.text, *end = at + number.length, *point = at + strspn(at, "0123456789");
    bool has_suffix = end[-1] == 'f' || end[-1] == 'h';
    if (point + 2 + has_suffix == end && point[0] == '.' && point[1] == '0') {
        text_bytes(out, at, (size_t)(point - at));
        text_char(out, *(has_suffix ? end - 1 : point));
        return;
    }
    at += at[0] == '0' && at[1] == '.' && is_digit(at[2]);
    text_bytes(out, at, (size_t)(end - at));
}

/* Whether two pieces that stood apart would read as something else together. */
static bool would_merge(const Piece *left, const Piece *right)
{
    if (left->kind != PIECE_SYMBOL || right->kind != PIECE_SYMBOL)
        return left->kind != PIECE_SYMBOL && right->kind != PIECE_SYMBOL;
    Piece pair = {.spelling = {(char[]){*left->spelling.text, *right->spelling.text}, 2}};
    return left->spelling.text + 1 != right->spelling.text && is_one_of(&pair, "-- ++ && || << >> >= <= == // /*");
}

Text wgsl_minify(Text text, const Vocabulary *vocabulary)
{
    Arena arena = arena_open(text.arena->job);
    Minifier minifier = {.arena = &arena, .names = vocabulary->names}, *m = &minifier;
    names_unshare(&arena, &m->names);
    split_into_pieces(m, text_finish(&text));
    /* There are no more new names than old ones. */
    m->renamings = NEW_ZEROED(&arena, Renaming, (size_t)2 * m->names.spellings.count);
    Piece *pieces = m->pieces.items;
    for (uint32_t at = 0; at < m->pieces.count;)
        at = (uint32_t)(classify_declaration(m, pieces + at) - pieces);
    name_globals_and_members(m);
    for (uint32_t at = 0, number = 1; at < m->pieces.count; number++)
        at = (uint32_t)(rename_declaration(m, pieces + at, number) - pieces);

    Text out = {.arena = text.arena};
    array_for (const Piece, piece, &m->pieces) {
        Spelling spelling = piece->name ? name_spelling(&m->names, piece->name) : piece->spelling;
        if (piece != pieces && would_merge(piece - 1, piece))
            text_char(&out, ' ');
        if (piece->kind == PIECE_NUMBER)
            put_short_number(&out, spelling);
        else if (*spelling.text != ',' || !is_one_of(piece + 1, ") }"))
            text_bytes(&out, spelling.text, spelling.length);
    }
    text_finish(&out);
    arena_release(&arena);
    return out;
}
