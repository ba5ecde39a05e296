/* Structs (6.2.10) and their layout (14.4). */
#include "wgsl/read/reader.h"

/* Up to this many members, a search is quicker than a map. */
enum { FEW_MEMBERS = 16 };

typedef struct StructDraft {
    ARRAY(Member) members;
    ARRAY(Attributes) attributes;
    uint64_t end;
    uint32_t align;
} StructDraft;

static uint32_t search_members(const Member *members, uint32_t count, Name name)
{
    for (uint32_t i = 0; i < count; i++)
        if (members[i].name == name)
            return i;
    return UINT32_MAX;
}

uint32_t find_member(const Reader *r, Type type, Name name)
{
    const TypeInfo *info = info_of(r, type);
    return info->count <= FEW_MEMBERS ? search_members(info->members, info->count, name)
                                      : map_get(&r->members, info->name, name) - 1;
}

const Attributes *member_attributes(const Reader *r, Type type)
{
    uint32_t index = map_get(&r->facts, FACT_MEMBER_ATTRIBUTES, type);
    return index ? r->member_attributes.items[index - 1] : NULL;
}

static void place_member(Reader *r, StructDraft *draft, Member *member, const Attributes *attributes)
{
    const TypeInfo *info = info_of(r, member->type);
    uint32_t align = has_attribute(attributes, ATTRIBUTE_ALIGN) ? attributes->numbers[ATTRIBUTE_ALIGN] : info->align;
    uint32_t size = has_attribute(attributes, ATTRIBUTE_SIZE) ? attributes->numbers[ATTRIBUTE_SIZE] : info->size;
    if (align < info->align)
        fail(r, attributes->offset, "@align must be a multiple of %u, the alignment of '%s'", info->align,
             type_name(r, member->type));
    if (has_attribute(attributes, ATTRIBUTE_SIZE) && info->holds & HOLDS_RUNTIME_ARRAY)
        fail(r, attributes->offset, "@size cannot be applied to a runtime-sized array");
    if (size < info->size)
        fail(r, attributes->offset, "@size must be at least %u, the size of '%s'", info->size,
             type_name(r, member->type));
    draft->end = round_up(draft->end, align);
    member->offset = (uint32_t)draft->end;
    draft->end += size;
    draft->align = max_u32(draft->align, align);
}

/* Adds the newest member to the map, if the struct is large enough to use it, and says whether its name is new. */
static bool index_member(Reader *r, Name owner, const StructDraft *draft)
{
    uint32_t count = draft->members.count;
    if (count <= FEW_MEMBERS)
        return search_members(draft->members.items, count, array_last(&draft->members)->name) == count - 1;
    for (uint32_t i = count == FEW_MEMBERS + 1 ? 0 : count - 1; i < count; i++) {
        uint32_t *index = map_at(r->arena, &r->members, owner, draft->members.items[i].name);
        if (*index)
            return false;
        *index = i + 1;
    }
    return true;
}

static void read_member(Reader *r, Name owner, StructDraft *draft)
{
    const uint32_t allowed = ATTRIBUTES_IO | BIT(ATTRIBUTE_BLEND_SRC) | BIT(ATTRIBUTE_ALIGN) | BIT(ATTRIBUTE_SIZE);
    Attributes *attributes = array_add(r->arena, &draft->attributes);
    read_attributes(r, attributes, allowed, "a struct member");
    if (draft->members.count && type_holds(r->module, array_last(&draft->members)->type, HOLDS_RUNTIME_ARRAY))
        fail(r, attributes[-1].offset, "only the last member may be a runtime-sized array");
    uint32_t offset = r->token->offset;
    Member member = {.name = expect_name(r)};
    expect(r, TOKEN_COLON);
    member.type = read_type(r);
    const TypeInfo *info = info_of(r, member.type);
    if (info->kind != KIND_ARRAY || info->count || info->length || is_buffer(r, member.type))
        require_element_type(r, member.type, offset, "a struct member");
    check_io_attributes(r, attributes, member.type);
    place_member(r, draft, &member, attributes);
    *array_add(r->arena, &draft->members) = member;
    if (!index_member(r, owner, draft))
        fail(r, offset, "the struct already has a member '%s'", name_of(r, member.name));
}

/* 13.3.1.3: locations differ, unless the struct is exactly a pair of blend sources. */
static void check_locations(Reader *r, const StructDraft *draft)
{
    uint32_t key = fresh_key(r), located = 0, sources = 0;
    const Attributes *first_source = NULL;
    array_for (const Attributes, attributes, &draft->attributes) {
        if (!has_attribute(attributes, ATTRIBUTE_LOCATION))
            continue;
        located++;
        if (has_attribute(attributes, ATTRIBUTE_BLEND_SRC)) {
            first_source = first_source ? first_source : attributes;
            sources |= BIT(attributes->numbers[ATTRIBUTE_BLEND_SRC]);
            if (draft->members.items[attributes - draft->attributes.items].type !=
                draft->members.items[first_source - draft->attributes.items].type)
                fail(r, attributes->offset, "both blend sources must have the same type");
        } else if ((*map_at(r->arena, &r->facts, key, attributes->numbers[ATTRIBUTE_LOCATION]))++) {
            fail(r, attributes->offset, "@location(%u) is used twice", attributes->numbers[ATTRIBUTE_LOCATION]);
        }
    }
    if (first_source && (located != 2 || sources != 3))
        fail(r, first_source->offset, "dual-source blending needs @blend_src(0), @blend_src(1) and no other location");
}

Type read_struct(Reader *r, Name name)
{
    uint32_t offset = r->token[-1].offset;
    StructDraft draft = {.align = 1};
    expect(r, TOKEN_OPEN_BRACE);
    if (peek(r, TOKEN_CLOSE_BRACE))
        fail(r, offset, "a struct must have a member");
    do
        read_member(r, name, &draft);
    while (list_continues(r, TOKEN_CLOSE_BRACE));
    check_locations(r, &draft);
    r->module->offset = offset;
    const Member *members = NEW_COPY(r->module->arena, Member, draft.members.items, draft.members.count);
    Type type =
        type_struct(r->module, name, members, draft.members.count, round_up(draft.end, draft.align), draft.align);
    if (draft.attributes.items->present & ATTRIBUTES_IO) {
        *array_add(r->arena, &r->member_attributes) = draft.attributes.items;
        map_set(r->arena, &r->facts, FACT_MEMBER_ATTRIBUTES, type, r->member_attributes.count);
    }
    return type;
}

Type result_struct(Reader *r, Fact which, Type type)
{
    static const char *const names[][3] = {
        {"frexp", "fract", "exp"}, {"modf", "fract", "whole"}, {"atomic_compare_exchange", "old_value", "exchanged"}};
    Type result = map_get(&r->facts, which, type);
    if (result)
        return result;
    Module *module = r->module;
    const char *const *name = names[which - FACT_FREXP_RESULT];
    Type exponent = type_with_scalar(type, is_abstract(r, type) ? TYPE_ABSTRACT_INT : TYPE_I32);
    Member *members = NEW_ZEROED(module->arena, Member, 2);
    members[0].name = module_intern(module, name[1]);
    members[0].type = type;
    members[1].name = module_intern(module, name[2]);
    members[1].type = which == FACT_FREXP_RESULT ? exponent : which == FACT_MODF_RESULT ? type : TYPE_BOOL;
    const char *shape = type_is_scalar(type) ? "" : job_format(r->job, "vec%u_", type_lanes(type));
    const char *scalar = is_abstract(r, type) ? "abstract" : scalar_names[type / 4];
    Name struct_name = module_intern(module, job_format(r->job, "__%s_result_%s%s", name[0], shape, scalar));
    result = type_natural_struct(module, struct_name, members, 2);
    map_set(r->arena, &r->facts, which, type, result);
    return result;
}
