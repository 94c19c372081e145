#include "save/writer.h"

#include "save/tiles.h"

#include <string.h>

/* For one value each step is a bijection of the hash, so two states that differ in one number never hash alike. The
   multipliers are those of SplitMix64 (Steele, Lea and Flood, 2014); only one of them is on the critical path. */
static uint64_t mix(uint64_t hash, uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash + 0x9E3779B97F4A7C15 + (value ^ value >> 27)) * 0x94D049BB133111EB;
  return hash ^ hash >> 31;
}

void r2i_put_number(Writer *writer, uint64_t value, int size) {
  if (writer->is_hashing) writer->hash = mix(writer->hash, value);
  for (int i = 0; writer->bytes && i < size; i++) writer->bytes[writer->size + (size_t)i] = (uint8_t)(value >> 8 * i);
  writer->size += (size_t)size;
}

void r2i_put_bytes(Writer *writer, const void *bytes, size_t size) {
  for (size_t i = 0; writer->is_hashing && i < size; i++) writer->hash = mix(writer->hash, ((const uint8_t *)bytes)[i]);
  if (writer->bytes && size > 0) memcpy(writer->bytes + writer->size, bytes, size);
  writer->size += size;
}

static uint64_t bits_of_64(const void *member) {
  uint64_t bits;
  memcpy(&bits, member, sizeof bits);
  return bits;
}

static uint64_t bits_of_32(const void *member) {
  uint32_t bits;
  memcpy(&bits, member, sizeof bits);
  return bits;
}

static uint64_t id_of_key(const r2_world *world, uint64_t key) {
  if (pool_holds(world->colliders, key)) return collider_at(world, slot_of_key(key))->identity.id;
  return key ? GONE_ID : 0;
}

static uint64_t id_of(const r2_world *world, FieldType type, const void *member) {
  if (type == FIELD_KEY) return id_of_key(world, bits_of_64(member));
  int slot = *(const int *)member;
  if (slot == NONE) return 0;
  if (type == FIELD_JOINT) return joint_at(world, slot)->identity.id;
  return type == FIELD_BODY ? body_at(world, slot)->identity.id : collider_at(world, slot)->identity.id;
}

static uint64_t value_of(const Field *field, const void *member) {
  if (field->type == FIELD_BIT) return (*(const uint16_t *)member & field->mask) != 0;
  switch (field_size(field->type)) {
  case 1: return *(const uint8_t *)member;
  case 2: return *(const uint16_t *)member;
  case 4: return bits_of_32(member);
  default: return bits_of_64(member);
  }
}

void r2i_put_fields(Writer *writer, const Field *fields, const void *record) {
  for (const Field *field = fields; field->name; field++) {
    if (field->retired) continue;
    const char *member = (const char *)record + field->offset;
    bool is_reference = field->type >= FIELD_BODY && writer->world;
    r2i_put_number(writer, is_reference ? id_of(writer->world, field->type, member) : value_of(field, member),
                   field_size(field->type));
    if (field->type == FIELD_VEC) r2i_put_number(writer, bits_of_64(member + offsetof(Vec, y)), 8);
  }
}

static void put_ring(Writer *writer, r2_ring ring) {
  put_count(writer, ring.count);
  for (int i = 0; i < ring.count; i++) {
    r2i_put_number(writer, bits_of_64(&ring.points[i].x), 8);
    r2i_put_number(writer, bits_of_64(&ring.points[i].y), 8);
  }
}

void r2i_put_shape(Writer *writer, const r2_shape *shape) {
  const r2_shape_def *def = &shape->def;
  r2i_put_fields(writer, r2i_shape_fields, &(SavedShape){(uint8_t)def->type, *def});
  put_ring(writer, (r2_ring){def->points, def->point_count});
  for (int i = 0; i < def->hole_count; i++) put_ring(writer, def->holes[i]);
  if (def->type == R2_TILES) r2i_put_tiles(writer, shape);
}

uint64_t r2i_shape_digest(const r2_shape *shape) {
  /* Threads that race here store the same number. */
  _Atomic uint64_t *kept = &((r2_shape *)shape)->digest;
  uint64_t digest = atomic_load_explicit(kept, memory_order_relaxed);
  if (digest != 0) return digest;
  Writer writer = {.is_hashing = true};
  r2i_put_shape(&writer, shape);
  atomic_store_explicit(kept, writer.hash, memory_order_relaxed);
  return writer.hash;
}
