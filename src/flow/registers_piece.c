/* Values from pieces, and pieces from values. */
#include "flow/registers.h"

enum { EXPONENT_SHIFT = 23, EXPONENT_MASK = 0xff };

Piece piece_of(const Builder *b, Value value, uint32_t lane)
{
    Type type = type_of(b, value);
    if (!is_constant(b->module, value))
        return (Piece){value, type_is_vector(type) ? lane : 0};
    uint32_t bits = (uint32_t)constant_lane(b->module, value, lane);
    return literal_piece(type_scalar(type) == TYPE_BOOL ? 0 - bits : bits);
}

/* A target may flush a subnormal float, and may have no infinity or NaN. */
static uint32_t literal_traits(uint32_t bits)
{
    uint32_t exponent = bits >> EXPONENT_SHIFT & EXPONENT_MASK;
    if (!bits)
        return 0;
    return (bits == UINT32_MAX ? 0 : PIECES_NOT_MASK) |
           (exponent && exponent != EXPONENT_MASK ? PIECES_FLOAT_LITERAL : PIECES_NOT_FLOAT);
}

uint32_t pieces_traits(const Registers *r, const Piece *pieces, uint32_t count)
{
    uint32_t traits = 0;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        if (piece->value == PIECE_LITERAL) {
            traits |= literal_traits(piece->index);
        } else if (piece->value == PIECE_MERGE) {
            traits |= r->merges.items[piece->index].traits;
        } else {
            uint32_t class = CLASS_OF(type_of(r->b, piece->value));
            traits |= class | PIECES_VARY | (class == CLASS_BOOL ? 0 : PIECES_NOT_MASK);
        }
    }
    return traits;
}

Type natural_scalar(uint32_t traits)
{
    if (traits & CLASS_BOOL)
        return traits & PIECES_NOT_MASK ? TYPE_U32 : TYPE_BOOL;
    if (traits & CLASS_OF(TYPE_I32))
        return TYPE_I32;
    bool is_float = traits & (CLASS_SINGLE | PIECES_FLOAT_LITERAL) && !(traits & (CLASS_WORD | PIECES_NOT_FLOAT));
    return is_float ? TYPE_F32 : TYPE_U32;
}

static Value build_reinterpreted(Builder *b, Value value, Type scalar)
{
    Type from = type_of(b, value), to = type_with_scalar(from, scalar);
    if (from == to)
        return value;
    if (scalar == TYPE_BOOL)
        return build_with(b, OP_NE, type_in(from, CLASS_FLOAT) ? build_bitcast(b, type_unsigned(from), value) : value,
                          0);
    if (type_in(from, CLASS_BOOL)) {
        Type integer = scalar == TYPE_F32 ? type_unsigned(to) : to;
        Value ones = constant_bits(b->module, integer, UINT32_MAX);
        return build_bitcast(b, to, build_select(b, value, ones, constant_zero(b->module, integer)));
    }
    return type_in(from, CLASS_WORD) && type_in(to, CLASS_WORD) ? build_convert(b, to, value)
                                                                : build_bitcast(b, to, value);
}

Value build_from_pieces(Builder *b, const Piece *pieces, uint32_t count, Type scalar)
{
    Type type = type_vector(scalar, count);
    Value parts[4] = {0};
    uint32_t part_count = 0, literals = 0;
    for (uint32_t first = 0, run; first < count; first += run) {
        Value source = pieces[first].value;
        if (source == PIECE_LITERAL) {
            uint32_t bits = pieces[first].index;
            parts[part_count++] = module_scalar(b->module, scalar, scalar == TYPE_BOOL ? bits != 0 : bits);
            literals++;
            run = 1;
            continue;
        }
        uint32_t pattern = 0;
        for (run = 0; first + run < count && pieces[first + run].value == source; run++)
            pattern |= pieces[first + run].index << 2 * run;
        bool is_vector = type_is_vector(type_of(b, source));
        Value part = build_reinterpreted(b, is_vector ? build_swizzle(b, source, pattern, run) : source, scalar);
        if (run == count)
            return is_vector ? part : build_splat(b, type, part);
        for (uint32_t i = 0; i < (is_vector ? 1 : run); i++)
            parts[part_count++] = part;
    }
    return literals == count && count > 1 ? constant_composite(b->module, type, parts)
                                          : build_construct(b, type, parts, part_count);
}

Value pieces_value(Registers *r, const Piece *pieces, uint32_t count, Type scalar)
{
    bool has_merge = false;
    for (uint32_t i = 0; i < count; i++)
        has_merge |= pieces[i].value == PIECE_MERGE;
    if (!has_merge)
        return build_from_pieces(r->b, pieces, count, scalar);
    PendingRead *read = array_add(r->arena, &r->reads);
    read->type = type_vector(scalar, count);
    memcpy(read->pieces, pieces, count * sizeof *pieces);
    return emit(r->b, OP_UNDEF, 0, read->type, r->reads.count - 1, NULL, 0);
}
