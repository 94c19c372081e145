#include "save/reader.h"

#include "save/tiles.h"

#include <stdio.h>
#include <string.h>

/* Marks the key of a destroyed object. No real key has this bit. */
#define GONE_KEY ((uint64_t)1 << 63)

r2_status r2i_take_bytes(Reader *reader, uint64_t size, const uint8_t **bytes) {
  if (size > reader->left) return REFUSE(reader, "it ends too soon");
  *bytes = reader->next;
  reader->next += size;
  reader->left -= (size_t)size;
  return R2_OK;
}

r2_status r2i_take_number(Reader *reader, int size, uint64_t *value) {
  const uint8_t *bytes;
  TRY(r2i_take_bytes(reader, (uint64_t)size, &bytes));
  *value = little_endian(bytes, size);
  return R2_OK;
}

r2_status r2i_take_count(Reader *reader, int *count) {
  uint64_t value;
  TRY(r2i_take_number(reader, 4, &value));
  if (value > reader->left)
    return REFUSE(reader, "a count is %s, but only %s bytes follow", r2i_number((double)value).text,
                  r2i_number((double)reader->left).text);
  *count = (int)value;
  return R2_OK;
}

uint64_t r2i_key_for_id(r2_world *world, ObjectKind kind, uint64_t id) {
  int slot = r2i_find_slot(world, kind, id);
  if (slot == NONE) return GONE_KEY | id;
  return kind == OBJECT_JOINT ? joint_at(world, slot)->identity.key : collider_at(world, slot)->identity.key;
}

static double double_of(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static float float_of(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Without the path to it in the record. */
static const char *name_of(const Field *field) {
  const char *const prefixes[] = {"def.", "settings.", "rows.", "identity."};
  for (int i = 0; i < COUNT_OF(prefixes); i++)
    if (strncmp(field->name, prefixes[i], strlen(prefixes[i])) == 0) return field->name + strlen(prefixes[i]);
  return field->name;
}

static r2_status check_value(r2_world *world, const Field *field, int part, uint64_t bits) {
  double value = (double)bits, low = field->low, high = field->high;
  switch (field->type) {
  case FIELD_I8: value -= bits > INT8_MAX ? 256 : 0; break;
  case FIELD_LAYER: high = world->layer_names.count - 1; break;
  case FIELD_F32: value = float_of((uint32_t)bits); break;
  case FIELD_F64:
  case FIELD_VEC: value = double_of(bits); break;
  case FIELD_ID: low = 1, high = (double)world->last_id; break;
  default: break;
  }
  if (value >= low && value <= high) return R2_OK;
  char name[80];
  (void)snprintf(name, sizeof name, "%s%s", name_of(field), field->type != FIELD_VEC ? "" : part ? ".y" : ".x");
  return check_range(&world->error, name, value, low, high);
}

static r2_status store_reference(Reader *reader, const Field *field, uint64_t id, void *member) {
  static const char *const kind_names[] = {
      [OBJECT_BODY] = "body", [OBJECT_COLLIDER] = "collider", [OBJECT_JOINT] = "joint"};
  ObjectKind kind = field->type == FIELD_BODY    ? OBJECT_BODY
                    : field->type == FIELD_JOINT ? OBJECT_JOINT
                                                 : OBJECT_COLLIDER;
  int slot = id == 0 ? NONE : r2i_find_slot(reader->world, kind, id);
  bool may_be_missing = field->may_be_none && (id == 0 || (field->type == FIELD_KEY && id == GONE_ID));
  if (slot == NONE && !may_be_missing)
    return REFUSE(reader, "%s is %s, but no %s has that id", name_of(field), r2i_number((double)id).text,
                  kind_names[kind]);
  if (field->type == FIELD_KEY)
    *(uint64_t *)member = id ? r2i_key_for_id(reader->world, OBJECT_COLLIDER, id) : 0;
  else
    *(int *)member = slot;
  return R2_OK;
}

static void store_value(const Field *field, uint64_t bits, void *member) {
  if (field->type == FIELD_BIT) {
    unsigned mask = field->mask, others = *(uint16_t *)member & ~mask;
    *(uint16_t *)member = (uint16_t)(bits ? others | mask : others);
    return;
  }
  switch (field_size(field->type)) {
  case 1: *(uint8_t *)member = (uint8_t)bits; break;
  case 2: *(uint16_t *)member = (uint16_t)bits; break;
  case 4: memcpy(member, &(uint32_t){(uint32_t)bits}, 4); break;
  default: memcpy(member, &bits, 8);
  }
}

/* The default, as a save would hold it. */
static uint64_t fallback_bits(const r2_world *world, const Field *field) {
  double value = field->fallback * (field->is_in_meters ? world->settings.units_per_meter : 1);
  union {
    float f32;
    double f64;
    uint32_t u32;
    uint64_t u64;
  } bits = {.f64 = value};
  if (field->type == FIELD_F64 || field->type == FIELD_VEC) return bits.u64;
  if (field->type != FIELD_F32) return (uint64_t)(int64_t)value;
  bits.f32 = (float)value;
  return bits.u32;
}

/* One number: a whole field, or a part of a vector. */
static r2_status take_part(Reader *reader, const Field *field, int part, void *record) {
  bool is_saved = is_in_version(field, reader->version);
  uint64_t bits;
  if (is_saved)
    TRY(r2i_take_number(reader, field_size(field->type), &bits));
  else
    bits = fallback_bits(reader->world, field);
  if (field->retired) return R2_OK;
  void *member = (char *)record + field->offset + part * sizeof(double);
  if (field->type >= FIELD_BODY) return store_reference(reader, field, bits, member);
  if (is_saved) TRY(check_value(reader->world, field, part, bits));
  store_value(field, bits, member);
  return R2_OK;
}

r2_status r2i_take_fields(Reader *reader, const Field *fields, void *record) {
  for (const Field *field = fields; field->name; field++)
    for (int part = 0; part < field_parts(field->type); part++) TRY(take_part(reader, field, part, record));
  return R2_OK;
}

/* ---- Shapes ---- */

enum { POINT_SIZE = 16 };

/* A shape's points, then its holes. */
typedef struct Rings {
  ARRAY(r2_ring) all;
  ARRAY(Vec) points;
} Rings;

static r2_status take_ring(Reader *reader, Rings *rings) {
  int count;
  const uint8_t *bytes;
  TRY(r2i_take_count(reader, &count));
  TRY(r2i_take_bytes(reader, (uint64_t)count * POINT_SIZE, &bytes));
  Memory *memory = &reader->world->memory;
  if (!array_reserve_more(memory, rings->all, 1) || !array_reserve_more(memory, rings->points, count + 1))
    return out_of_memory(&reader->world->error);
  array_push(rings->all, (r2_ring){NULL, count});
  for (int i = 0; i < count; i++, bytes += POINT_SIZE)
    array_push(rings->points, vec(double_of(little_endian(bytes, 8)), double_of(little_endian(bytes + 8, 8))));
  return R2_OK;
}

static r2_status take_definition(Reader *reader, Rings *rings, r2_shape_def *def) {
  SavedShape saved = {0};
  TRY(r2i_take_fields(reader, r2i_shape_fields, &saved));
  *def = saved.def;
  def->type = saved.type;
  def->allocator = reader->world->memory.allocator;
  TRY(take_ring(reader, rings));
  for (int i = 0; i < def->hole_count; i++) TRY(take_ring(reader, rings));
  for (int i = 0, first = 0; i < rings->all.count; first += rings->all.items[i++].count)
    rings->all.items[i].points = rings->points.items + first;
  def->points = rings->points.items;
  def->point_count = rings->all.items[0].count;
  def->holes = rings->all.items + 1;
  if (def->type == R2_TILES) return R2_OK;
  return r2i_take_bytes(reader, (uint64_t)def->rows * (uint64_t)def->columns, &def->cells);
}

r2_status r2i_take_shape(Reader *reader, r2_shape **shape) {
  Rings rings = {0};
  r2_shape_def def;
  r2_status status = take_definition(reader, &rings, &def);
  if (status == R2_OK)
    status =
        def.type == R2_TILES ? r2i_take_tiles(reader, def, shape) : r2_shape_create(&def, shape, &reader->world->error);
  array_free(&reader->world->memory, rings.all);
  array_free(&reader->world->memory, rings.points);
  return status;
}
