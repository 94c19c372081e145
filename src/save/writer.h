/* Where described state goes: into a hash, into bytes, or nowhere, to be measured. */
#pragma once

#include "save/fields.h"

typedef struct Writer {
  const r2_world *world; /* NULL for a shape, which refers to nothing */
  bool is_hashing;
  uint64_t hash;
  uint8_t *bytes; /* NULL while hashing or measuring */
  size_t size;
} Writer;

/* Little-endian. */
void r2i_put_number(Writer *writer, uint64_t value, int size);
void r2i_put_bytes(Writer *writer, const void *bytes, size_t size);
void r2i_put_fields(Writer *writer, const Field *fields, const void *record);
void r2i_put_shape(Writer *writer, const r2_shape *shape);
/* The hash of what r2i_put_shape writes. */
uint64_t r2i_shape_digest(const r2_shape *shape);

static inline void put_count(Writer *writer, int count) { r2i_put_number(writer, (uint64_t)count, 4); }
