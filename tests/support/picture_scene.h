/* What the parts of the picture check share. Tests use picture.h. */
#ifndef WEFT_TESTS_PICTURE_SCENE_H
#define WEFT_TESTS_PICTURE_SCENE_H

#include "support/gpu_run.h"
#include "support/picture.h"

enum { SCENE_MAX_LOCATIONS = 32, SCENE_VERTICES = 24, PARTNER_VERTICES = 6 };

/* The letters are WGSL's, as in vec4f. */
typedef enum Number { NUMBER_NONE = 0, NUMBER_FLOAT = 'f', NUMBER_SINT = 'i', NUMBER_UINT = 'u' } Number;

/* A stage's inputs or outputs, with arrays, matrices and structs taken apart. */
typedef struct Locations {
    struct Location {
        Number number;
        uint32_t width; /* In components. */
    } at[SCENE_MAX_LOCATIONS];
    uint32_t end;
    bool has_other_numbers; /* Some are not 32 bits wide. */
} Locations;

enum {
    PICTURE_SIDE = 32,
    PIXELS = PICTURE_SIDE * PICTURE_SIDE,
    SCENES = 4,         /* They are tried in turn, until one shows something. */
    LEAST_COLOURS = 32, /* Fewer than this is flat. */
    DEPTH_LAYER = GPU_MAX_TARGETS,
    LAYERS
};

typedef union Channel {
    float real;
    uint32_t bits;
} Channel;

/* The colour targets, then the depths, which fill only the first quarter of their layer. */
typedef struct Picture {
    Channel layers[LAYERS][PIXELS * 4];
} Picture;

typedef struct Stage {
    const weft_reflection *reflection;
    bool is_vertex, is_recompiled;
    uint32_t integer_limit;
    Locations inputs, targets;
    GpuShader partner;
} Stage;

/* What a draw points to. */
typedef struct Canvas {
    GpuVertexInput inputs[SCENE_MAX_LOCATIONS];
    VkPipelineColorBlendAttachmentState masks[GPU_MAX_TARGETS];
} Canvas;

/* picture.c */
/* A draw with everything but its shaders and resources. */
GpuDraw start_picture(const Stage *stage, uint32_t scene, Canvas *canvas, Picture *picture);
bool shows_something(const Stage *stage, const Picture *picture);
PictureVerdict judge_pictures(const Stage *stage, uint32_t scene, const Picture *before, const Picture *after);
bool is_close_colour(float a, float b);
/* Recompiled values must agree roughly, but for one in this many: rounding may tip a comparison. */
enum { OUTLIER_SHARE = 200 };
bool is_roughly(float a, float b);

/* picture_partner.c */
Number number_of(const weft_type *scalar);
VkFormat vector_format(Number number);
Locations locations_of(const weft_varying *const *varyings, size_t count);
/* WGSL that covers the picture and feeds these inputs. Its instance index seeds their values. */
const char *vertex_partner(const Locations *inputs, uint32_t limit);
/* WGSL that shows each of these outputs in its own pixels. */
const char *fragment_partner(const Locations *outputs);

/* picture_data.c. The data depends only on `scene`, and on where the source has the resource. */
/* Why these resources cannot be bound, or NULL. */
const char *unbindable(const weft_reflection *reflection);
/* Generated integers stay below this `limit`, since one may index an array of descriptors. */
uint32_t integer_limit(const weft_reflection *reflection);
/* In bytes, for the formats that are generated, and 4 for none. */
size_t channel_size(VkFormat format);
GpuResources scene_resources(const weft_reflection *reflection, uint32_t scene, bool is_target);
void specialize_for_scene(GpuShader *shader, const weft_reflection *reflection);
GpuVertexInput scene_vertices(uint32_t location, Number number, uint32_t scene, uint32_t limit);

#endif
