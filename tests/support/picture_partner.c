/* The shader that is generated for the other stage. Both pictures use the same one, so Weft may translate it. */
#include "support/picture_scene.h"

Number number_of(const weft_type *scalar)
{
    return strcmp(scalar->id + 1, "32") ? NUMBER_NONE : (Number)scalar->id[0];
}

VkFormat vector_format(Number number)
{
    if (number == NUMBER_SINT)
        return VK_FORMAT_R32G32B32A32_SINT;
    return number == NUMBER_UINT ? VK_FORMAT_R32G32B32A32_UINT : VK_FORMAT_R32G32B32A32_SFLOAT;
}

/* Returns the next location. */
static uint32_t occupy(Locations *all, uint32_t location, uint32_t component, const weft_type *type)
{
    if (type->kind > WEFT_TYPE_VECTOR) {
        for (uint32_t i = 0; i < type->count; i++)
            location = occupy(all, location, component, type->element ? type->element : type->members[i]->type);
        return location;
    }
    assert_true(location < SCENE_MAX_LOCATIONS);
    struct Location *at = &all->at[location];
    uint32_t width = component + at_least_one(type->count);
    at->number = number_of(type->element ? type->element : type);
    at->width = width > at->width ? width : at->width;
    all->has_other_numbers |= !at->number;
    all->end = location < all->end ? all->end : location + 1;
    return location + 1;
}

Locations locations_of(const weft_varying *const *varyings, size_t count)
{
    Locations all = {0};
    for (size_t i = 0; i < count; i++)
        if (!*varyings[i]->builtin)
            occupy(&all, varyings[i]->location, varyings[i]->component, varyings[i]->type);
    return all;
}

static const char *type_at(struct Location at)
{
    return at.width == 1 ? formatted("%c32", at.number) : formatted("vec%u%c", at.width, at.number);
}

static Text declare_varyings(const Locations *all)
{
    Text out = {.arena = scratch_arena()};
    text_string(&out, "struct Varyings {\n  @builtin(position) position: vec4f,\n");
    for (uint32_t i = 0; i < all->end; i++)
        if (all->at[i].number)
            text_format(&out, "  @location(%u) %s v%u: %s,\n", i,
                        all->at[i].number == NUMBER_FLOAT ? "" : "@interpolate(flat)", i, type_at(all->at[i]));
    text_string(&out, "}\n");
    return out;
}

const char *vertex_partner(const Locations *inputs, uint32_t limit)
{
    Text out = declare_varyings(inputs);
    /* One triangle faces the front and one the back. */
    text_string(&out, "const corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(-1, 1),\n"
                      "                      vec2f(1, 1), vec2f(1, -1), vec2f(-1, 1));\n"
                      "fn noise(seed: u32) -> vec4f {\n"
                      "  let bits = (seed + 1) * vec4u(0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f);\n"
                      "  return vec4f(((bits ^ (bits >> vec4u(15))) * 0x2c1b3c6d) >> vec4u(22)) / 1024;\n"
                      "}\n"
                      "@vertex fn main(@builtin(vertex_index) i: u32, @builtin(instance_index) scene: u32)\n"
                      "    -> Varyings {\n"
                      "  let seed = (scene * 8 + i) * 64;\n"
                      "  let least = -f32(scene % 2);\n"
                      "  return Varyings(vec4f(corners[i], noise(seed + 63).x, 1) * (1 + noise(seed + 63).y),\n");
    for (uint32_t i = 0; i < inputs->end; i++) {
        struct Location at = inputs->at[i];
        if (at.number)
            text_format(&out, "    %s((%s noise(seed + %u)).%.*s),\n", type_at(at),
                        at.number == NUMBER_FLOAT ? "least + (1 - least) *" : formatted("%u *", limit), i,
                        (int)at.width, "xyzw");
    }
    text_string(&out, "  );\n}\n");
    return text_finish(&out);
}

const char *fragment_partner(const Locations *outputs)
{
    Text out = declare_varyings(outputs);
    text_format(&out,
                "@fragment fn main(in: Varyings) -> @location(0) vec4f {\n"
                "  switch u32(in.position.x + in.position.y) %% %u {\n",
                outputs->end + 1);
    for (uint32_t i = 0; i < outputs->end; i++) {
        struct Location at = outputs->at[i];
        if (at.number)
            text_format(&out, "    case %u { return vec4f(vec4%c(in.v%u%s)); }\n", i, at.number, i,
                        repeated(", 0", 4 - at.width));
    }
    text_string(&out, "    default { return in.position.zwzw; }\n  }\n}\n");
    return text_finish(&out);
}
