/* Resources: what their declarations say, and the globals that they become. */
#include "dxbc/reader.h"

enum { MOST_STRIDE = 2048, MOST_SHARED_BYTES = 32768, COMPARISON_SAMPLER = 1 };

static const struct {
    uint8_t dimension, flags;
} image_shapes[SHAPE_RAW] = {[SHAPE_BUFFER] = {DIM_BUFFER, 0},
                             [SHAPE_1D] = {DIM_1D, 0},
                             [SHAPE_2D] = {DIM_2D, 0},
                             [SHAPE_2D_MS] = {DIM_2D, IMAGE_MULTISAMPLED},
                             [SHAPE_3D] = {DIM_3D, 0},
                             [SHAPE_CUBE] = {DIM_CUBE, 0},
                             [SHAPE_1D_ARRAY] = {DIM_1D, IMAGE_ARRAYED},
                             [SHAPE_2D_ARRAY] = {DIM_2D, IMAGE_ARRAYED},
                             [SHAPE_2D_MS_ARRAY] = {DIM_2D, IMAGE_ARRAYED | IMAGE_MULTISAMPLED},
                             [SHAPE_CUBE_ARRAY] = {DIM_CUBE, IMAGE_ARRAYED}};

/* By return type, for one, two and four channels. */
static const uint8_t default_formats[RETURN_FLOAT + 1][3] = {
    [RETURN_UNORM] = {FORMAT_rgba8unorm, FORMAT_rgba8unorm, FORMAT_rgba8unorm},
    [RETURN_SNORM] = {FORMAT_rgba8snorm, FORMAT_rgba8snorm, FORMAT_rgba8snorm},
    [RETURN_SINT] = {FORMAT_r32sint, FORMAT_rg32sint, FORMAT_rgba32sint},
    [RETURN_UINT] = {FORMAT_r32uint, FORMAT_rg32uint, FORMAT_rgba32uint},
    [RETURN_FLOAT] = {FORMAT_r32float, FORMAT_rg32float, FORMAT_rgba32float}};

static const struct {
    uint8_t opcode, kind, shape;
    uint8_t words; /* Between the operand and the space. */
} declarations[] = {{DX_DCL_CONSTANT_BUFFER, OPERAND_CONSTANTS, SHAPE_UNKNOWN, 1},
                    {DX_DCL_SAMPLER, OPERAND_SAMPLER, SHAPE_UNKNOWN, 0},
                    {DX_DCL_RESOURCE, OPERAND_RESOURCE, SHAPE_UNKNOWN, 1},
                    {DX_DCL_RESOURCE_RAW, OPERAND_RESOURCE, SHAPE_RAW, 0},
                    {DX_DCL_RESOURCE_STRUCTURED, OPERAND_RESOURCE, SHAPE_STRUCTURED, 1},
                    {DX_DCL_UAV_TYPED, OPERAND_UAV, SHAPE_UNKNOWN, 1},
                    {DX_DCL_UAV_RAW, OPERAND_UAV, SHAPE_RAW, 0},
                    {DX_DCL_UAV_STRUCTURED, OPERAND_UAV, SHAPE_STRUCTURED, 1},
                    {DX_DCL_TGSM_RAW, OPERAND_SHARED, SHAPE_RAW, 0},
                    {DX_DCL_TGSM_STRUCTURED, OPERAND_SHARED, SHAPE_STRUCTURED, 0}};

static Resource *add_resource(Reader *r, OperandKind kind, uint32_t id)
{
    uint32_t *known = map_at(r->arena, &r->declared, kind, id);
    if (*known && kind != OPERAND_INDEXABLE)
        refuse(r, WEFT_INVALID, "%s%u is already declared", operand_names[kind], id);
    if (r->resources.count == MOST_RESOURCES)
        refuse(r, WEFT_LIMIT, "the shader declares more than %d resources", MOST_RESOURCES);
    if (!*known) {
        *array_add(r->arena, &r->resources) = (Resource){
            .declaration = r->instruction, .kind = (uint8_t)kind, .id = id, .first = id, .count = 1, .stride = 1};
        *known = r->resources.count;
    }
    return &r->resources.items[*known - 1];
}

/* Each phase of a hull shader declares its own. */
static void declare_indexable(Reader *r, const Instruction *declaration)
{
    uint32_t length = instruction_word(declaration, 1), lanes = instruction_word(declaration, 2);
    require(r, length - 1 < MOST_REGISTERS && lanes - 1 < 4, "it needs 1 to 4096 registers of 1 to 4 components");
    Resource *array = add_resource(r, OPERAND_INDEXABLE, instruction_word(declaration, 0));
    array->length = max_u32(array->length, length);
    array->stride = max_u32(array->stride, lanes);
}

static void declare_layout(Reader *r, Resource *resource, const Instruction *declaration)
{
    uint32_t word = instruction_word(declaration, 0);
    if (resource->kind == OPERAND_CONSTANTS) {
        uint32_t length = has_ranges(&r->program) ? word : declaration->operands[0].index[1];
        require(r, length <= MOST_REGISTERS, "a constant buffer has at most 4096 registers");
        resource->first_indexed = resource->length = length ? length : MOST_REGISTERS;
    } else if (resource->shape == SHAPE_STRUCTURED) {
        require(r,
                word && word % 4 == 0 && word <= (resource->kind == OPERAND_SHARED ? MOST_SHARED_BYTES : MOST_STRIDE),
                "the stride must be a multiple of 4, up to 2048");
        resource->stride = word / 4;
    } else if (resource->shape != SHAPE_RAW && resource->kind != OPERAND_SAMPLER) {
        resource->shape = (uint8_t)instruction_controls(declaration, 5);
        resource->return_type = word & 15;
        require(r, resource->shape && resource->shape < SHAPE_RAW, "the resource has an unknown dimension");
        require(r, resource->kind != OPERAND_UAV || image_shapes[resource->shape].dimension != DIM_CUBE,
                "an unordered-access view cannot be a cube");
        if (!resource->return_type || resource->return_type > RETURN_FLOAT)
            resource->return_type = RETURN_UINT;
    }
    if (resource->kind == OPERAND_SHARED) {
        resource->length = resource->shape == SHAPE_RAW ? word / 4 : instruction_word(declaration, 1);
        require(r, resource->length - 1 < MOST_SHARED_BYTES / 4 / resource->stride,
                "group-shared memory holds 4 to 32768 bytes");
    }
}

void declare_resource(Reader *r, const Instruction *declaration)
{
    if (declaration->opcode == DX_DCL_INDEXABLE_TEMP) {
        declare_indexable(r, declaration);
        return;
    }
    uint32_t row = 0;
    while (declarations[row].opcode != declaration->opcode)
        row++;
    const Operand *operand = declaration->operands;
    require(r, operand->kind == declarations[row].kind, "it names the wrong kind of register");
    if (operand->kind == OPERAND_UAV && declaration->token & TOKEN_ORDERED)
        refuse(r, WEFT_UNSUPPORTED, "Weft cannot translate rasterizer-ordered views");
    Resource *resource = add_resource(r, operand->kind, operand->index[0]);
    resource->shape = declarations[row].shape;
    if (has_ranges(&r->program) && operand->kind != OPERAND_SHARED) {
        require(r, operand->index[1] <= operand->index[2], "its range ends before it starts");
        resource->first = operand->index[1];
        resource->count = operand->index[2] == UINT32_MAX ? 0 : operand->index[2] - operand->index[1] + 1;
        resource->space = instruction_word(declaration, declarations[row].words);
    }
    declare_layout(r, resource, declaration);
    describe_resource(r, resource);
}

static bool names_resource(const Operand *operand)
{
    const uint32_t kinds = BIT(OPERAND_INDEXABLE) | BIT(OPERAND_SAMPLER) | BIT(OPERAND_RESOURCE) |
                           BIT(OPERAND_CONSTANTS) | BIT(OPERAND_UAV) | BIT(OPERAND_SHARED);
    return operand->kind < 32 && kinds >> operand->kind & 1;
}

Resource *declared_resource(Reader *r, const Operand *operand)
{
    uint32_t index = names_resource(operand) ? map_get(&r->declared, operand->kind, operand->index[0]) : 0;
    return index ? &r->resources.items[index - 1] : NULL;
}

Resource *find_resource(Reader *r, const Operand *operand)
{
    require(r, names_resource(operand) && !operand->relative[0], "an operand must name one resource");
    Resource *resource = declared_resource(r, operand);
    if (!resource)
        refuse(r, WEFT_INVALID, "%s%u is not declared", operand_names[operand->kind], operand->index[0]);
    return resource;
}

static TexelFormat default_format(const Resource *view)
{
    bool is_buffer = view->shape == SHAPE_BUFFER;
    bool is_narrow = view->uses & USED_READ && view->uses & USED_WRITTEN && !(is_buffer && view->uses & USED_PAST_X);
    uint32_t lanes = is_buffer && view->declared_lanes ? view->declared_lanes : is_narrow ? 1 : 4;
    return default_formats[view->return_type][view->uses & USED_ATOMIC ? 0 : min_u32(lanes, 3) - 1];
}

static Type image_type(Reader *r, const Resource *view)
{
    TypeInfo image = {.kind = KIND_IMAGE,
                      .dimension = image_shapes[view->shape].dimension,
                      .flags = image_shapes[view->shape].flags,
                      .element = format_scalar(default_format(view))};
    if (view->kind == OPERAND_UAV) {
        image.flags |= IMAGE_STORAGE;
        image.format = (uint8_t)default_format(view);
        image.access = (uint8_t)((view->uses & USED_READ ? ACCESS_READ : 0) |
                                 (view->uses & USED_WRITTEN || !(view->uses & USED_READ) ? ACCESS_WRITE : 0));
        /* An option may change one view's format, so no two share a type. */
        image.name = compose_name(r, "u", NO_NAME, view->id, "");
    }
    return type_intern(r->module, image);
}

static Type words_type(Reader *r, const Resource *memory)
{
    Type element = memory->stride == 1 ? TYPE_U32 : type_array(r->module, TYPE_U32, memory->stride);
    return type_array(r->module, element, memory->length);
}

static Value add_bound_global(Reader *r, const Resource *resource, Name name, Space space, Type type)
{
    static const char classes[OPERAND_COUNT] = {
        [OPERAND_CONSTANTS] = 'b', [OPERAND_SAMPLER] = 's', [OPERAND_RESOURCE] = 't', [OPERAND_UAV] = 'u'};
    Module *module = r->module;
    if (resource->count != 1 && space == SPACE_STORAGE) {
        Member *member = NEW_ZEROED(module->arena, Member, 1);
        *member = (Member){.name = module_intern(module, "data"), .type = type};
        type = type_natural_struct(module, compose_name(r, "", name, NO_NUMBER, "_t"), member, 1);
    }
    if (resource->count != 1)
        type = type_array(module, type, resource->count);
    bool is_writable = space == SPACE_STORAGE && resource->kind == OPERAND_UAV;
    Global *global = module_add_global(
        module, name, type_pointer(module, space, is_writable ? ACCESS_READ_WRITE : ACCESS_READ, type));
    global->flags =
        (resource->count != 1 && space != SPACE_HANDLE ? GLOBAL_ARRAYED : 0) |
        (resource->kind == OPERAND_UAV && resource->declaration->token & TOKEN_COHERENT ? GLOBAL_COHERENT : 0);
    global->group = resource->space;
    global->origin.register_class = classes[resource->kind];
    global->origin.register_index = resource->first;
    global->origin.is_counter = resource->address != NO_VALUE;
    global->binding = default_binding(&global->origin);
    if (resource->shape == SHAPE_BUFFER && (resource->declared_lanes || resource->return_type < RETURN_SINT))
        global->origin.format = (uint8_t)default_format(resource);
    return global->value;
}

static Value create_resource(Reader *r, Resource *resource)
{
    Module *module = r->module;
    switch (resource->kind) {
    case OPERAND_INDEXABLE: {
        Type element = type_vector(resource->uses & USED_INTEGERS ? TYPE_U32 : TYPE_F32, resource->stride);
        Name name = compose_name(r, "x", NO_NAME, resource->id, "");
        return add_variable(&r->b, name, type_array(module, element, resource->length));
    }
    case OPERAND_SHARED: {
        Type pointer = type_pointer(module, SPACE_WORKGROUP, ACCESS_READ_WRITE, words_type(r, resource));
        return module_add_global(module, resource->name, pointer)->value;
    }
    case OPERAND_CONSTANTS:
        resource->first_indexed = r->chooses_constant_buffers ? 0 : resource->first_indexed;
        return add_bound_global(r, resource, resource->name, SPACE_UNIFORM, constant_buffer_type(r, resource));
    case OPERAND_SAMPLER: {
        bool compares = instruction_controls(resource->declaration, 4) == COMPARISON_SAMPLER;
        Type type = type_intern(module, (TypeInfo){.kind = KIND_SAMPLER, .flags = compares ? IMAGE_DEPTH : 0});
        return add_bound_global(r, resource, resource->name, SPACE_HANDLE, type);
    }
    default:
        if (resource->shape >= SHAPE_RAW)
            return add_bound_global(r, resource, resource->name, SPACE_STORAGE, words_type(r, resource));
        return add_bound_global(r, resource, resource->name, SPACE_HANDLE, image_type(r, resource));
    }
}

void create_resources(Reader *r)
{
    array_for (Resource, resource, &r->resources) {
        visit(r, resource->declaration);
        resource->address = create_resource(r, resource);
        if (resource->uses & USED_COUNTER && resource->kind == OPERAND_UAV)
            resource->counter = add_bound_global(
                r, resource, compose_name(r, "", resource->name, NO_NUMBER, "_counter"), SPACE_STORAGE, TYPE_U32);
    }
}

Value resource_address(Reader *r, const Resource *resource, Value range, const Operand *operand, uint32_t *flags)
{
    if (resource->count == 1)
        return range;
    Index index = operand_index(r, operand, 1);
    index.constant -= resource->first;
    require(r, index.value || !resource->count || index.constant < resource->count, "a register is outside its range");
    uint32_t own = operand->is_nonuniform ? INST_NONUNIFORM : 0;
    *flags |= own;
    Value element =
        build_access(&r->b, range, index_value(r, index), own | (index.value && resource->count ? INST_DEFINED : 0));
    if (space_of(&r->b, element) != SPACE_STORAGE)
        return element;
    return build_access(&r->b, element, u32_of(r, 0), own);
}
