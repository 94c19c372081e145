/* Reading described state into a new world. A failure writes its reason to the world's error, and the caller adds where
   it was. Nothing is allocated for a count until the bytes that it promises have been seen. */
#pragma once

#include "save/fields.h"

typedef struct Reader {
  r2_world *world;
  const uint8_t *next;
  size_t left;
  int version; /* of the save */
} Reader;

#define REFUSE(reader, ...) FAIL(&(reader)->world->error, R2_BAD_SAVE, __VA_ARGS__)

static inline uint64_t little_endian(const uint8_t *bytes, int size) {
  uint64_t value = 0;
  for (int i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
  return value;
}

/* `bytes` points into the save. */
r2_status r2i_take_bytes(Reader *reader, uint64_t size, const uint8_t **bytes);
r2_status r2i_take_number(Reader *reader, int size, uint64_t *value);
r2_status r2i_take_count(Reader *reader, int *count);
/* Checks each field, gives its default to one that the save is too old to have, and leaves the record's other members
   alone. */
r2_status r2i_take_fields(Reader *reader, const Field *fields, void *record);
r2_status r2i_take_shape(Reader *reader, r2_shape **shape);

/* The key of the collider or joint with this id; if it has been destroyed, one that no record will ever have. */
uint64_t r2i_key_for_id(r2_world *world, ObjectKind kind, uint64_t id);
