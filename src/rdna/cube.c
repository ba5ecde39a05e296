/* Turns the coordinates on a cube's face back into the direction that the host wants.
 *
 * A compiler makes them with the v_cube opcodes, whose sources are that direction. Where that shows in the IR, the
 * projection becomes dead code. Otherwise it is undone, which gives the point on the cube's surface. */
#include "rdna/graphics.h"

enum { FACES_IN_LAYER = 8, MOST_READING_STEPS = 4 };
#define FACE_CENTRE 1.5

/* Reads the direction from what alu_float.c builds: a select on whether z is the major axis. */
static bool find_direction(Reader *r, Value result, Value direction[3], Value *on_z)
{
    Value choice[3], test[3], larger[3], size[3];
    if (!is_written_by(r, result, OP_SELECT, choice) || !is_written_by(r, choice[2], OP_GE, test) ||
        !is_written_by(r, test[1], OP_MAX, larger))
        return false;
    larger[2] = test[0];
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!is_written_by(r, larger[axis], OP_ABS, size))
            return false;
        direction[axis] = size[0];
    }
    *on_z = choice[1];
    return inst_of(&r->b, choice[2])->offset == inst_of(&r->b, as_written(r, result))->offset;
}

/* Each read of a register takes its value from a vector or a merge anew, and applies its modifiers anew. */
static bool is_same_value(Reader *r, Value left, Value right)
{
    for (uint32_t step = 0; step < MOST_READING_STEPS; step++) {
        left = as_written(r, left);
        right = as_written(r, right);
        const Inst *a = inst_of(&r->b, left), *b = inst_of(&r->b, right);
        if (a == b || a->op != b->op || !value_is_code(left) || !value_is_code(right))
            return a == b;
        const PendingRead *reads = r->registers.reads.items;
        if (a->op == OP_UNDEF)
            return piece_equals(reads[a->immediate].pieces[0], reads[b->immediate].pieces[0]);
        if ((a->op != OP_NEG && a->op != OP_ABS && a->op != OP_EXTRACT) || a->immediate != b->immediate)
            return false;
        left = a->few[0];
        right = b->few[0];
    }
    return false;
}

/* `on_z` is the opcode with which it gives the z faces' value. */
static bool is_projection(Reader *r, Value result, const Value direction[3], Op on_z, bool is_face)
{
    Value own[3], last, choice[3];
    if (!find_direction(r, result, own, &last) || !is_written_by(r, last, on_z, choice) ||
        is_constant(r->module, choice[0]) != is_face)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!is_same_value(r, own[axis], direction[axis]))
            return false;
    return true;
}

/* Matches `projection / abs(2 * major) + 1.5`. */
static bool find_coordinate(Reader *r, Value coordinate, Op on_z, Value direction[3])
{
    Value terms[3], quotient[3], size[3], doubled[3], major;
    if (!is_written_by(r, coordinate, OP_FMA, terms) || !is_float_constant(r, terms[2], FACE_CENTRE))
        return false;
    uint32_t scale = is_written_by(r, terms[1], OP_DIV, quotient);
    return is_written_by(r, terms[scale], OP_DIV, quotient) && is_float_constant(r, quotient[0], 1) &&
           is_written_by(r, quotient[1], OP_ABS, size) && is_written_by(r, size[0], OP_MUL, doubled) &&
           is_float_constant(r, doubled[1], 2) && find_direction(r, doubled[0], direction, &major) &&
           major == direction[2] && is_projection(r, terms[!scale], direction, on_z, false);
}

static bool trace_point(Reader *r, const Value coordinates[3], CubePoint *point)
{
    Value direction[3], other[3], terms[3], face = coordinates[2];
    if (!find_coordinate(r, coordinates[0], OP_SELECT, direction) || !find_coordinate(r, coordinates[1], OP_NEG, other))
        return false;
    point->layer = constant_zero(r->module, TYPE_F32);
    if (is_written_by(r, face, OP_FMA, terms)) {
        uint32_t factor = is_float_constant(r, terms[1], FACES_IN_LAYER);
        if (!is_float_constant(r, terms[factor], FACES_IN_LAYER))
            return false;
        point->layer = terms[!factor];
        face = terms[2];
    }
    if (!is_projection(r, face, direction, OP_SELECT, true) || !is_projection(r, face, other, OP_SELECT, true))
        return false;
    point->direction = build_construct(&r->b, type_vector(TYPE_F32, 3), direction, 3);
    return true;
}

/* The vector that is `along` on the face, and `outward` from the cube's centre. */
static Value from_face(Reader *r, Value face, Value along, double outward)
{
    Builder *b = &r->b;
    Type type = type_vector(TYPE_F32, 3);
    Value sign =
        build_with(b, OP_ADD, build_with(b, OP_MUL, build_convert(b, TYPE_F32, build_with(b, OP_AND, face, 1)), -2), 1);
    Value s = build_extract(b, along, 0), t = build_extract(b, along, 1), down = build_unary(b, OP_NEG, t);
    Value major = build_binary(b, OP_MUL, sign, constant_float(r->module, TYPE_F32, outward));
    Value signed_s = build_binary(b, OP_MUL, s, sign), signed_t = build_binary(b, OP_MUL, t, sign);
    Value on_x = build_construct(b, type, (Value[]){major, down, build_unary(b, OP_NEG, signed_s)}, 3);
    Value on_y = build_construct(b, type, (Value[]){s, major, signed_t}, 3);
    Value on_z = build_construct(b, type, (Value[]){signed_s, down, major}, 3);
    Value not_x = build_select(b, build_with(b, OP_LT, face, 4), on_y, on_z);
    return build_select(b, build_with(b, OP_LT, face, 2), on_x, not_x);
}

CubePoint unproject_cube(Reader *r, const Value coordinates[3], Value gradients[2])
{
    Builder *b = &r->b;
    CubePoint point;
    if (!gradients && trace_point(r, coordinates, &point))
        return point;
    Type pair = type_vector(TYPE_F32, 2);
    Value number = build(b, OP_CONVERT, INST_DEFINED, TYPE_U32, 0, &coordinates[2], 1);
    Value face = build_with(b, OP_AND, number, FACES_IN_LAYER - 1), along = build_construct(b, pair, coordinates, 2);
    point.layer = build_with(b, OP_DIV, number, FACES_IN_LAYER);
    point.direction =
        from_face(r, face, build_binary(b, OP_SUB, along, constant_float(r->module, pair, FACE_CENTRE)), 0.5);
    for (uint32_t i = 0; gradients && i < 2; i++)
        gradients[i] = from_face(r, face, gradients[i], 0);
    return point;
}
