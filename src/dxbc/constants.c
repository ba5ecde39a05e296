/* The arrays of registers: constant buffers, the immediate constant buffer and indexable temporaries.
 *
 * A constant buffer is a struct of RDEF's variables. An index may run from one variable into the next, so from the
 * first that is indexed at run time the rest is one array. */
#include "dxbc/reader.h"

/* The field that covers a word, if any does. */
static const Field *field_at(const Resource *buffer, uint32_t word)
{
    uint32_t low = 0, high = buffer->fields.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const Field *field = &buffer->fields.items[middle];
        if (word < field->offset)
            high = middle;
        else if (word >= field->offset + field->size)
            low = middle + 1;
        else
            return (word - field->offset) % 4 < field->lanes ? field : NULL;
    }
    return NULL;
}

static uint32_t last_dimension(const Operand *operand)
{
    return operand->dimensions == 3 ? 2 : 1;
}

void note_constant_use(Resource *buffer, const Operand *operand)
{
    uint32_t dimension = last_dimension(operand), row = operand->index[dimension];
    if (operand->relative[dimension] && row >= buffer->length)
        row = 0;
    if (row >= buffer->first_indexed)
        return;
    bool is_covered = !operand->relative[dimension];
    for (uint32_t lane = 0; lane < 4 && is_covered; lane++)
        is_covered = field_at(buffer, 4 * row + swizzled(operand, lane));
    if (!is_covered) {
        const Field *field = field_at(buffer, 4 * row);
        buffer->first_indexed = field ? field->offset / 4 : operand->relative[dimension] ? 0 : row;
    }
}

static void gather_tail(Reader *r, Resource *buffer)
{
    Field tail = {.name = module_intern(r->module, "registers"), .scalar = TYPE_F32, .lanes = 4, .is_indexed = true};
    tail.offset = 4 * buffer->first_indexed;
    while (buffer->fields.count &&
           array_last(&buffer->fields)->offset + array_last(&buffer->fields)->size > tail.offset) {
        const Field *last = &buffer->fields.items[--buffer->fields.count];
        tail.offset = min_u32(tail.offset, last->offset & ~3u);
        if (last->is_indexed && last->offset == tail.offset) {
            tail.name = last->name;
            tail.scalar = last->scalar;
        }
    }
    tail.size = 4 * buffer->length - tail.offset;
    *array_add(r->arena, &buffer->fields) = tail;
}

static Type field_type(Reader *r, Field *field)
{
    if (!field->is_indexed)
        return type_vector(field->scalar, field->lanes);
    /* Only vectors of three and four have a register's stride in every target. */
    field->lanes = field->lanes == 3 ? 3 : 4;
    Type element = type_vector(field->scalar, field->lanes);
    bool is_matrix = field->is_matrix && field->scalar == TYPE_F32 && field->size >= 8 && field->size <= 16;
    return (is_matrix ? type_matrix : type_array)(r->module, element, field->size / 4);
}

Type constant_buffer_type(Reader *r, Resource *buffer)
{
    buffer->is_bare = !buffer->fields.count && buffer->count == 1;
    if (!buffer->fields.count)
        buffer->first_indexed = 0;
    if (buffer->first_indexed < buffer->length)
        gather_tail(r, buffer);
    if (buffer->is_bare)
        return field_type(r, buffer->fields.items);
    Member *members = NEW(r->module->arena, Member, buffer->fields.count);
    for (uint32_t i = 0; i < buffer->fields.count; i++) {
        Field *field = &buffer->fields.items[i];
        members[i] = (Member){.name = field->name, .type = field_type(r, field), .offset = 4 * field->offset};
    }
    const Field *last = array_last(&buffer->fields);
    return type_struct(r->module, compose_name(r, "", buffer->name, NO_NUMBER, "_t"), members, buffer->fields.count,
                       round_up((uint64_t)4 * (last->offset + last->size), REGISTER_BYTES), REGISTER_BYTES);
}

static Value field_address(Reader *r, const Resource *buffer, const Operand *operand, const Field *field)
{
    uint32_t flags = 0;
    Value address = resource_address(r, buffer, buffer->address, operand, &flags);
    return buffer->is_bare ? address
                           : build_access(&r->b, address, u32_of(r, (uint32_t)(field - buffer->fields.items)), flags);
}

/* An element of an array, or zeros if the index is outside it. */
static Value load_or_zero(Reader *r, Value array, Value index)
{
    Builder *b = &r->b;
    Value is_inside = build_with(b, OP_LT, index, type_info(r->module, pointee_of(b, array))->count);
    return zero_unless(r, is_inside, build_load(b, build_access(b, array, index, INST_DEFINED)));
}

static Piece read_word(Reader *r, const Resource *buffer, const Operand *operand, uint32_t word)
{
    const Field *field = field_at(buffer, word);
    if (!field)
        return literal_piece(0);
    uint32_t start = field->is_indexed ? word & ~3u : field->offset;
    Value fresh = NO_VALUE, *loaded = buffer->count == 1 ? find_loaded(r, buffer->address, start) : &fresh;
    if (!*loaded) {
        Value address = field_address(r, buffer, operand, field);
        *loaded =
            build_load(&r->b, field->is_indexed ? build_member(&r->b, address, (word - field->offset) / 4) : address);
    }
    return (Piece){*loaded, word - start};
}

void read_constants(Reader *r, const Operand *operand, uint32_t mask, Piece pieces[4])
{
    const Resource *buffer = find_resource(r, operand);
    Index row = operand_index(r, operand, last_dimension(operand));
    if (row.value) {
        const Field *tail = array_last(&buffer->fields);
        row.constant -= tail->offset / 4;
        Value array = field_address(r, buffer, operand, tail);
        split_value(r, load_or_zero(r, array, index_value(r, row)), pieces);
        return;
    }
    for (uint32_t lane = 0; lane < 4; lane++)
        if (mask & BIT(lane) && row.constant < buffer->length)
            pieces[lane] = read_word(r, buffer, operand, 4 * row.constant + lane);
}

/* It ends with a register of zeros, which is where an index that is out of range lands. */
static Value build_immediate_table(Reader *r, uint32_t count)
{
    Piece *words = NEW_ZEROED(r->arena, Piece, (size_t)4 * (count + 1));
    for (uint32_t i = 0; i < 4 * count; i++)
        words[i] = literal_piece(r->immediates->words[i]);
    Type scalar = natural_scalar(pieces_traits(&r->registers, words, 4 * count));
    Value *rows = NEW(r->arena, Value, count + 1);
    for (size_t i = 0; i <= count; i++)
        rows[i] = build_from_pieces(&r->b, words + 4 * i, 4, scalar);
    return constant_composite(r->module, type_array(r->module, type_vector(scalar, 4), count + 1), rows);
}

void read_immediates(Reader *r, const Operand *operand, Piece pieces[4])
{
    require(r, r->immediates, "there is no immediate constant buffer");
    uint32_t count = r->immediates->word_count / 4;
    require(r, count <= MOST_REGISTERS, "the immediate constant buffer has more than 4096 registers");
    Index row = operand_index(r, operand, 0);
    if (!row.value) {
        for (uint32_t lane = 0; lane < 4 && row.constant < count; lane++)
            pieces[lane] = literal_piece(r->immediates->words[4 * row.constant + lane]);
        return;
    }
    if (!r->immediate_table)
        r->immediate_table = build_immediate_table(r, count);
    Value operands[2] = {r->immediate_table, build_with(&r->b, OP_MIN, index_value(r, row), count)};
    Type element = type_part(r->module, type_of(&r->b, r->immediate_table), 0);
    split_value(r, build(&r->b, OP_INDEX, 0, element, 0, operands, 2), pieces);
}

void read_indexable(Reader *r, const Operand *operand, Piece pieces[4])
{
    const Resource *array = find_resource(r, operand);
    Index row = operand_index(r, operand, 1);
    if (row.value)
        split_value(r, load_or_zero(r, array->address, index_value(r, row)), pieces);
    else if (row.constant < array->length)
        split_value(r, build_load(&r->b, build_member(&r->b, array->address, row.constant)), pieces);
}

void write_indexable(Reader *r, const Operand *operand, const Piece pieces[4])
{
    Builder *b = &r->b;
    const Resource *array = find_resource(r, operand);
    Index row = operand_index(r, operand, 1);
    uint32_t mask = operand->mask & first_lanes(array->stride);
    if (!row.value && row.constant >= array->length)
        return;
    Value index = index_value(r, row);
    if (row.value)
        build_if(b, build_with(b, OP_LT, index, array->length));
    Value element = build_access(b, array->address, index, 0);
    Type scalar = type_scalar(pointee_of(b, element));
    if (mask == first_lanes(array->stride))
        build_store(b, element, pieces_value(&r->registers, pieces, array->stride, scalar));
    for (uint32_t lane = 0; lane < 4 && mask != first_lanes(array->stride); lane++)
        if (mask & BIT(lane)) {
            Value part = pieces_value(&r->registers, &pieces[lane], 1, scalar);
            build_store(b, build_member(b, element, lane), part);
        }
    if (row.value)
        build_end_if(b);
}
