/* Loads and stores a composite part by part. Padding is then left alone, and the memory's type need not be the value's.
 *
 *     %s = load %p    =>    %s = construct (load (access %p, 0)), (load (access %p, 1))
 *
 * A long array goes through a variable, in a loop. */
#ifndef WEFT_PASS_SPLIT_H
#define WEFT_PASS_SPLIT_H

#include "ir/builder.h"

/* Somewhere in memory: an ordinary pointer, or a position in a flattened buffer. */
typedef struct Place {
    Type type;
    Value pointer;
    /* The rest is for flattened buffers, where `pointer` is the whole buffer. */
    Value offset;           /* In bytes, a u32; NO_VALUE for none. */
    uint32_t alignment;     /* What `offset` is known to be a multiple of. */
    uint32_t displacement;  /* Constant bytes to add to it. */
    Value end;              /* Where a view stops, or NO_VALUE at the buffer's end. */
    uint32_t matrix_stride; /* As in Member. A row-major matrix's column has its components this far apart. */
    bool is_row_major;
    uint8_t flags; /* For the accesses that are finally made. */
} Place;

typedef struct Splitter {
    Builder *b;
    bool (*is_whole)(const struct Splitter *s, const Place *place, bool is_store);
    /* `index` is a constant for a struct. */
    Place (*part)(const struct Splitter *s, const Place *place, Value index);
    Value (*load)(const struct Splitter *s, const Place *place);
    void (*store)(const struct Splitter *s, const Place *place, Value value);
} Splitter;

Value split_load(const Splitter *s, const Place *place);
void split_store(const Splitter *s, const Place *place, Value value);

/* For ordinary pointers into buffers: arrays and structs are split, and so is a store of a matrix with padding. */
Splitter buffer_splitter(Builder *b);

/* The number of elements in an array, vector or matrix, as a u32. `pointer` is needed only for a runtime array. */
Value build_length(Builder *b, Type type, Value pointer);
/* The nearest index below `length`, taking a negative one as too large. */
Value build_clamped_index(Builder *b, Value index, Value length);

#endif
