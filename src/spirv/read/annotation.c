/* Names and decorations. They come before what they are about, so each is only linked to its id, and is decoded when
 * that is defined. */
#include "base/scan.h"
#include "spirv/read/reader.h"

/* NOTE_NONE for those that change nothing that Weft keeps. */
static Note note_for(uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationSpecId: return NOTE_SPEC_ID;
    case SpvDecorationArrayStride: return NOTE_ARRAY_STRIDE;
    case SpvDecorationMatrixStride: return NOTE_MATRIX_STRIDE;
    case SpvDecorationOffset: return NOTE_OFFSET;
    case SpvDecorationBuiltIn: return NOTE_BUILTIN;
    case SpvDecorationLocation: return NOTE_LOCATION;
    case SpvDecorationComponent: return NOTE_COMPONENT;
    case SpvDecorationIndex: return NOTE_INDEX;
    case SpvDecorationBinding: return NOTE_BINDING;
    case SpvDecorationDescriptorSet: return NOTE_SET;
    case SpvDecorationInputAttachmentIndex: return NOTE_ATTACHMENT;
    case SpvDecorationBlock: return NOTE_BLOCK;
    case SpvDecorationBufferBlock: return NOTE_BUFFER_BLOCK;
    case SpvDecorationRowMajor: return NOTE_ROW_MAJOR;
    case SpvDecorationNoPerspective: return NOTE_NO_PERSPECTIVE;
    case SpvDecorationFlat: return NOTE_FLAT;
    case SpvDecorationCentroid: return NOTE_CENTROID;
    case SpvDecorationSample: return NOTE_SAMPLE;
    case SpvDecorationPatch: return NOTE_PATCH;
    case SpvDecorationInvariant: return NOTE_INVARIANT;
    case SpvDecorationCoherent: return NOTE_COHERENT;
    case SpvDecorationVolatile: return NOTE_VOLATILE;
    case SpvDecorationAliased: return NOTE_ALIASED;
    case SpvDecorationNonWritable: return NOTE_NON_WRITABLE;
    case SpvDecorationNonReadable: return NOTE_NON_READABLE;
    case SpvDecorationNoContraction: return NOTE_PRECISE;
    case SpvDecorationNonUniform: return NOTE_NONUNIFORM;
    default: return NOTE_NONE;
    }
}

static ALWAYS_INLINE void link_annotation(Reader *r, Id id, Annotation annotation)
{
    Slot *slot = spv_slot(r, id);
    annotation.next = slot->annotations;
    slot->annotations = r->annotations.count;
    *array_add(r->arena, &r->annotations) = annotation;
}

static uint32_t member_number(const Reader *r, uint32_t index)
{
    return min_u32(spv_word(r, index), UINT32_MAX - 1) + 1;
}

/* The rule's detail says whether it is about a member. */
Value spv_read_annotation(Reader *r, const Rule *rule)
{
    SpvOp opcode = spv_opcode_at(r, r->at);
    if (opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate) {
        Note note = note_for(spv_word(r, 1u + rule->detail));
        if (r->operands[1u + rule->detail] == SpvDecorationFPRoundingMode &&
            spv_word(r, 2u + rule->detail) != SpvFPRoundingModeRTE)
            spv_unsupported(r, "a conversion with its own rounding mode, other than to the nearest");
        if (note == NOTE_NONE)
            return NO_VALUE;
        spv_require_count(r, 2u + rule->detail + (note < NOTE_NUMBER_COUNT));
        if (note == NOTE_NONUNIFORM)
            map_set(r->arena, &r->nonuniform_ids, r->operands[0], 0, true);
    }
    link_annotation(r, spv_word(r, 0), (Annotation){.at = r->at, .member = rule->detail ? member_number(r, 1) : 0});
    return NO_VALUE;
}

Value spv_read_group(Reader *r, const Rule *rule)
{
    (void)rule;
    Notes notes = spv_notes(r, r->id, NULL, 0);
    notes.present &= ~BIT(NOTE_NAME);
    *array_add(r->arena, &r->groups) = notes;
    spv_define(r, ID_GROUP, r->groups.count - 1);
    return NO_VALUE;
}

COLD Value spv_read_group_decoration(Reader *r, const Rule *rule)
{
    uint32_t group = spv_lookup(r, spv_word(r, 0), ID_GROUP, "a decoration group");
    for (uint32_t i = 1; i < r->count; i += 1u + rule->detail) {
        if (notes_have(&r->groups.items[group], NOTE_NONUNIFORM))
            map_set(r->arena, &r->nonuniform_ids, r->operands[i], 0, true);
        link_annotation(
            r, r->operands[i],
            (Annotation){.at = group, .member = rule->detail ? member_number(r, i + 1) : 0, .is_group = true});
    }
    return NO_VALUE;
}

/* glslang puts a function's signature after its name. */
static NOINLINE Name read_name_slowly(Reader *r, uint32_t at, uint32_t first)
{
    const uint32_t *operands = r->operands;
    uint32_t count = r->count;
    r->operands = r->words + at + 1;
    r->count = (r->words[at] >> SpvWordCountShift) - 1;
    Spelling spelling = spv_string(r, &first);
    r->operands = operands;
    r->count = count;
    return name_from_bytes(r->module->arena, &r->module->names, spelling.text, strcspn(spelling.text, "("));
}

/* In a little-endian file, a name that is one word can stay where it is. */
static Name read_name(Reader *r, uint32_t at, uint32_t first)
{
    const char *file = r->module->source.text, *text = file + (size_t)4 * (at + 1 + first);
    const char *end = skip_ascii_word(text), *limit = file + (size_t)4 * (at + (r->words[at] >> SpvWordCountShift));
    if (*file != (char)(SpvMagicNumber & 0xff) || end >= limit || (*end && *end != '('))
        return read_name_slowly(r, at, first);
    return name_from_spelling(r->module->arena, &r->module->names, (Spelling){text, (uint32_t)(end - text)});
}

static NOINLINE void add_group(Notes *notes, const Notes *group)
{
    notes->present |= group->present;
    for (uint32_t note = 0; note < NOTE_NUMBER_COUNT; note++)
        if (notes_have(group, note))
            notes->number[note] = group->number[note];
}

static void add_annotation(Reader *r, Notes *notes, const Annotation *annotation)
{
    uint32_t first = annotation->member ? 2 : 1;
    const uint32_t *words = r->words + annotation->at + 1 + first;
    SpvOp opcode = spv_opcode_at(r, annotation->at);
    Note note = opcode == SpvOpName || opcode == SpvOpMemberName ? NOTE_NAME : note_for(words[0]);
    notes->present |= BIT(note);
    if (note < NOTE_NUMBER_COUNT)
        notes->number[note] = note == NOTE_NAME ? read_name(r, annotation->at, first) : words[1];
}

Notes spv_notes(Reader *r, Id id, Notes *members, uint32_t member_count)
{
    Notes own = {0};
    for (uint32_t next = spv_slot(r, id)->annotations; next; next = r->annotations.items[next].next) {
        const Annotation *annotation = &r->annotations.items[next];
        if (annotation->member > member_count)
            spv_invalid(r, "id %u has no member %u to name or decorate", id, annotation->member - 1);
        Notes *notes = annotation->member ? &members[annotation->member - 1] : &own;
        if (annotation->is_group)
            add_group(notes, &r->groups.items[annotation->at]);
        else
            add_annotation(r, notes, annotation);
    }
    return own;
}
