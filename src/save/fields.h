/* The one description of a world's state, which hashing, saving and loading all follow. docs/save-format.md has the
   same tables in words.

   A table serves every version of the format: rows are added and retired, and never deleted or reordered. See "Changing
   the format" in that page. */
#pragma once

#include "model/world.h"

enum { SAVE_VERSION = 2 };
/* Any number. A solver that cannot use the history in older saves takes a new one, and they then load without it. */
#define HISTORY_SIGNATURE 0x4FD02486U

#define SAVE_MAGIC "rigid2d\x1a"
enum { MAGIC_SIZE = 8, HEADER_SIZE = MAGIC_SIZE + 4 + 4, TAG_SIZE = 4, CHECKSUM_SIZE = 4 };

typedef enum FieldType {
  FIELD_BOOL,
  FIELD_BIT, /* of a uint16_t, saved as a bool */
  FIELD_U8,
  FIELD_I8,
  FIELD_LAYER, /* a uint8_t */
  FIELD_U16,
  FIELD_I32,
  FIELD_F32,
  FIELD_U64,
  FIELD_F64,
  FIELD_VEC,      /* two FIELD_F64 */
  FIELD_ID,       /* one that has been given out */
  FIELD_BODY,     /* a slot, saved as the id, or as 0 for NONE */
  FIELD_COLLIDER, /* a slot, saved as the id */
  FIELD_JOINT,    /* likewise; only an earlier one */
  FIELD_KEY       /* a collider's, saved as its id, as 0 for none, or as GONE_ID */
} FieldType;

#define GONE_ID UINT64_MAX

/* Of one number in a save. */
static inline int field_size(FieldType type) {
  return type <= FIELD_LAYER ? 1 : type == FIELD_U16 ? 2 : type <= FIELD_F32 ? 4 : 8;
}

static inline int field_parts(FieldType type) { return type == FIELD_VEC ? 2 : 1; }

/* One row of a table: where a member is in its record, and the range that loading accepts. A table ends with a row that
   has no name. */
typedef struct Field {
  const char *name;
  FieldType type;
  size_t offset;
  double low, high;
  uint16_t mask;      /* of a FIELD_BIT */
  bool may_be_none;   /* of a reference */
  int added, retired; /* the first version that has it, and the first that no longer does; 0 for always and never */
  double fallback;    /* its value in saves from before `added` */
  bool is_in_meters;  /* `fallback` is */
} Field;

static inline bool is_in_version(const Field *field, int version) {
  return field->added <= version && (field->retired == 0 || version < field->retired);
}

/* ---- Records that are described in another form than the world stores them in ---- */

typedef struct BodyHead {
  uint64_t id;
  uint8_t type;
  bool enabled, awake;
} BodyHead;

typedef struct SavedCollider {
  uint64_t id;
  int body;
  r2_collider_def def; /* without the shape */
} SavedCollider;

typedef struct SavedShape {
  uint8_t type;
  r2_shape_def def;
} SavedShape;

/* Two colliders that have had a begin, and no end yet. */
typedef struct BegunPair {
  uint64_t ids[2]; /* the lower first */
  uint8_t layers[2];
  bool is_touch; /* of an overlap */
} BegunPair;

static inline int begun_precedes(const void *context, const void *first, const void *second) {
  (void)context;
  const BegunPair *a = first, *b = second;
  int side = a->ids[0] == b->ids[0];
  return a->ids[side] < b->ids[side];
}

typedef struct SavedContact {
  int colliders[2], pieces[2];
  uint16_t flags;
  uint8_t color;
  float rolling_torque;
  ContactRows rows;
} SavedContact;

/* Lasting. The first two describe an r2_world, and the others what they name. */
extern const Field r2i_world_fields[], r2i_clock_fields[], r2i_shape_fields[], r2i_body_head_fields[],
    r2i_body_fields[], r2i_collider_fields[], r2i_joint_fields[], r2i_character_fields[], r2i_accumulator_fields[],
    r2i_contact_pair_fields[], r2i_overlap_fields[], r2i_event_fields[], r2i_material_fields[], r2i_exception_fields[],
    r2i_zone_fields[], r2i_review_fields[];
/* History. */
extern const Field r2i_world_history[], r2i_body_history[], r2i_joint_history[], r2i_character_history[],
    r2i_contact_history[];

/* A shape is saved once, but each collider that has it costs memory or time in proportion to the shape: its "weight".
   So that a small hostile save cannot demand much, the weights may add up to no more than the save's size in bytes,
   plus FREE_WEIGHT. */
enum { FREE_WEIGHT = 65536 };
int64_t r2i_collider_weight(const Body *body, const r2_shape *shape);

/* CRC-32, as in zlib. */
uint32_t r2i_checksum(const uint8_t *bytes, size_t size);
