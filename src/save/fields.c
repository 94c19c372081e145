#include "save/fields.h"

#include "model/body.h"
#include "model/colors.h"
#include "objects/colliders.h"
#include "solver/storable.h"
#include "world/settings.h"

/* A row for a member of RECORD. It compiles only while the member has that C type, so a change to a record cannot
   change the format unnoticed. */
#define FIELD(field_type, c_type, member, lowest, highest) \
  .name = #member, .type = FIELD_##field_type, \
  .offset = _Generic(((RECORD *)0)->member, c_type \
                     : offsetof(RECORD, member)), \
  .low = (lowest), .high = (highest)
#define BOOL(member) FIELD(BOOL, bool, member, 0, 1)
#define BIT(member, bit) FIELD(BIT, uint16_t, member, 0, 1), .mask = (bit)
#define U8(member, high) FIELD(U8, uint8_t, member, 0, high)
#define LAYER(member) FIELD(LAYER, uint8_t, member, 0, 0)
#define I32(member, high) FIELD(I32, int, member, 0, high)
#define ID(member) FIELD(ID, uint64_t, member, 0, 0)
#define KEY(member) FIELD(KEY, uint64_t, member, 0, 0), .may_be_none = true
#define BODY(member) FIELD(BODY, int, member, 0, 0)
#define COLLIDER(member) FIELD(COLLIDER, int, member, 0, 0)
#define JOINT(member) FIELD(JOINT, int, member, 0, 0)
#define F32(member, limit) FIELD(F32, float, member, -(limit), limit)
#define F64(member, limit) FIELD(F64, double, member, -(limit), limit)
#define AMOUNT(member, high) FIELD(F64, double, member, 0, high)
#define VEC(member, limit) FIELD(VEC, Vec, member, -(limit), limit)

/* Follows a field that a later version of the format brought: {BOOL(enabled), ADDED(2, true)}. An older save gives it
   the default. Both parts of a vector get that number, and a reference gets none. */
#define ADDED(version, default_value) .added = (version), .fallback = (default_value)
/* Likewise for a default in metres, which is multiplied by the world's units_per_meter. */
#define ADDED_IN_METERS(version, default_value) ADDED(version, default_value), .is_in_meters = true
/* Takes the place of a field that this version of the format no longer has: {RETIRED(2, F32, strain)}. Loading skips it
   in older saves. */
#define RETIRED(version, field_type, old_name) .name = #old_name, .type = FIELD_##field_type, .retired = (version)

/* The range of a position or angle. It is wider than the public limit, which holds either the origin or the centre of
   mass but not both at once. */
#define PLACE (2 * R2_MAX_COORDINATE)
/* A sum or a product of numbers that are each within their limit. Its square is still far from overflowing. */
#define TOTAL 1e60
/* The range of a force or impulse that the solver keeps between steps. */
#define KEPT MAX_STORED
/* Of a component of a unit vector, after rounding. */
#define UNIT 1.01
/* No range: the setter that the loader passes the value to checks it. */
#define ANY DBL_MAX
#define MAX_SERIAL 0x1p52

/* One row to a line. */
/* clang-format off */

/* ---- Lasting ---- */

#define RECORD r2_world
const Field r2i_world_fields[] = {
    {F64(settings.units_per_meter, ANY)},
    {VEC(settings.gravity, ANY)},
    {I32(settings.substeps, R2_MAX_SUBSTEPS)},
    {BOOL(settings.can_sleep)},
    {F64(settings.bounce_threshold, ANY)},
    {F64(settings.max_speed, ANY)},
    {F64(settings.fixed_dt, ANY)},
    {FIELD(U64, uint64_t, last_id, 0, MAX_SERIAL)},
    {F64(settings.sleep_speed, ANY), ADDED_IN_METERS(2, DEFAULT_SLEEP_SPEED)},
    {F64(settings.push_speed, ANY), ADDED_IN_METERS(2, DEFAULT_PUSH_SPEED)},
    {F64(settings.max_angular_speed, ANY), ADDED(2, MAX_ANGULAR_SPEED)},
    {F64(settings.sweep_depth, ANY), ADDED(2, 0)},
    {BOOL(settings.whole_step_flight), ADDED(2, false)},
    {0},
};

const Field r2i_clock_fields[] = {
    {AMOUNT(leftover_time, 10 * R2_MAX_DT)},
    {AMOUNT(blend, 1)},
    {0},
};
#undef RECORD

#define RECORD SavedShape
const Field r2i_shape_fields[] = {
    {U8(type, R2_TILES)},
    {F64(def.radius, ANY)},
    {F64(def.width, ANY)},
    {F64(def.height, ANY)},
    {VEC(def.start, ANY)},
    {VEC(def.end, ANY)},
    {BOOL(def.loop)},
    {VEC(def.transform.position, ANY)},
    {F64(def.transform.angle, ANY)},
    {F64(def.transform.scale, ANY)},
    {I32(def.rows, INT32_MAX)},
    {I32(def.columns, INT32_MAX)},
    {I32(def.hole_count, R2_MAX_POINTS)},
    {0},
};
#undef RECORD

#define RECORD BodyHead
const Field r2i_body_head_fields[] = {
    {ID(id)},
    {U8(type, R2_DYNAMIC)},
    {BOOL(enabled)},
    {BOOL(awake)},
    {0},
};
#undef RECORD

#define RECORD Body
#define SWITCH_ROW(name, version, initial, flag) {BIT(flags, flag), ADDED(version, initial)},
#define NUMBER_ROW(name, version, initial, low, high) {FIELD(F64, double, name, low, high), ADDED(version, initial)},
const Field r2i_body_fields[] = {
    FOR_EACH_BODY_SWITCH(SWITCH_ROW)
    {BIT(flags, BODY_OWN_MASS)},
    {BIT(flags, BODY_OWN_INERTIA)},
    {BIT(flags, BODY_OWN_CENTER)},
    {VEC(origin, PLACE)},
    {F64(angle, PLACE)},
    {FIELD(F64, double, scale, R2_MIN_SIZE, R2_MAX_SIZE)},
    {F32(velocity.x, PLACE)},
    {F32(velocity.y, PLACE)},
    {F32(velocity.angular, MAX_ANGULAR_SPEED)},
    {AMOUNT(mass, R2_MAX_MASS)},
    {AMOUNT(inertia, TOTAL)},
    {VEC(local_center, 2 * R2_MAX_SIZE)},
    FOR_EACH_BODY_NUMBER(NUMBER_ROW)
    {0},
};
#undef RECORD

#define RECORD SavedCollider
const Field r2i_collider_fields[] = {
    {ID(id)},
    {BODY(body)},
    {F64(def.density, ANY)},
    {F64(def.friction, ANY)},
    {F64(def.restitution, ANY)},
    {F64(def.rolling_resistance, ANY)},
    {F64(def.surface_speed, ANY)},
    {BOOL(def.sensor)},
    {BOOL(def.has_one_way)},
    {VEC(def.one_way, ANY)},
    {BOOL(def.has_hit_threshold)},
    {F64(def.hit_threshold, ANY)},
    {I32(def.layer, R2_MAX_LAYERS)},
    {I32(def.group, INT32_MAX)},
    {BOOL(def.disabled), ADDED(2, false)},
    {BOOL(def.review), ADDED(2, false)},
    {BOOL(def.has_hit_speed), ADDED(2, false)},
    {F64(def.hit_speed, ANY), ADDED(2, 0)},
    {0},
};
#undef RECORD

#define RECORD Material
const Field r2i_material_fields[] = {
    {FIELD(U64, uint64_t, ids[0], 0, R2_MAX_LAYERS)},
    {FIELD(U64, uint64_t, ids[1], 0, R2_MAX_LAYERS)},
    {BOOL(given.has_friction)},
    {BOOL(given.has_restitution)},
    {F64(given.friction, ANY)},
    {F64(given.restitution, ANY)},
    {0},
};
#undef RECORD

#define RECORD Exception
const Field r2i_exception_fields[] = {
    {BODY(bodies[0])},
    {BODY(bodies[1])},
    {0},
};
#undef RECORD

#define RECORD Zone
const Field r2i_zone_fields[] = {
    {COLLIDER(collider)},
    {BOOL(has_fluid)},
    {BOOL(has_field)},
    {F64(fluid.density, ANY)},
    {F64(fluid.drag, ANY)},
    {VEC(fluid.flow, ANY)},
    {BOOL(field.is_radial)},
    {VEC(field.acceleration, ANY)},
    {F64(field.strength, ANY)},
    {I32(field.falloff, 2)},
    {VEC(field.center, ANY)},
    {0},
};
#undef RECORD

#define RECORD Review
const Field r2i_review_fields[] = {
    {COLLIDER(colliders[0])},
    {COLLIDER(colliders[1])},
    {FIELD(U64, uint64_t, since, 0, MAX_SERIAL)},
    {BOOL(is_solved)},
    {BOOL(is_disabled)},
    {BOOL(given.has_friction)},
    {BOOL(given.has_restitution)},
    {BOOL(has_surface_speed)},
    {AMOUNT(given.friction, MAX_COEFFICIENT)},
    {AMOUNT(given.restitution, MAX_RESTITUTION)},
    {F64(surface_speed, R2_MAX_MAGNITUDE)},
    {0},
};
#undef RECORD

#define RECORD Joint
const Field r2i_joint_fields[] = {
    {ID(identity.id)},
    {U8(type, JOINT_TYPE_COUNT - 1)},
    {BODY(bodies[0]), .may_be_none = true},
    {BODY(bodies[1])},
    {FIELD(U16, uint16_t, parts, 0, 2 * R2_JOINT_BREAK_TORQUE - 1)},
    {BOOL(collide_connected)},
    {VEC(anchors[0], TOTAL)},
    {VEC(anchors[1], TOTAL)},
    {F64(zero_angle, TOTAL)},
    {F64(limits.low, TOTAL)},
    {F64(limits.high, TOTAL)},
    {F64(motor.speed, TOTAL)},
    {F64(motor.max_effort, TOTAL)},
    {BOOL(spring.by_stiffness)},
    {F64(spring.hertz, TOTAL)},
    {F64(spring.damping_ratio, TOTAL)},
    {F64(spring.stiffness, TOTAL)},
    {F64(spring.damping, TOTAL)},
    {BOOL(spring.has_target)},
    {F64(spring.target, TOTAL)},
    {VEC(axis, TOTAL)},
    {VEC(grounds[0], TOTAL)},
    {VEC(grounds[1], TOTAL)},
    {F64(length, TOTAL)},
    {F64(ratio, TOTAL)},
    {F64(max_force, TOTAL)},
    {F64(break_force, TOTAL)},
    {F64(break_torque, TOTAL)},
    {BOOL(is_disabled), ADDED(2, false)},
    {BOOL(has_offset), ADDED(2, false)},
    {JOINT(geared[0]), .may_be_none = true, ADDED(2, 0)},
    {JOINT(geared[1]), .may_be_none = true, ADDED(2, 0)},
    {0},
};
#undef RECORD

#define RECORD Character
const Field r2i_character_fields[] = {
    {BODY(body)},
    {BOOL(has_up)},
    {VEC(up, R2_MAX_MAGNITUDE)},
    {AMOUNT(max_slope, PI / 2)},
    {AMOUNT(step_height, R2_MAX_SIZE)},
    {AMOUNT(snap, R2_MAX_SIZE)},
    {AMOUNT(push_force, R2_MAX_MAGNITUDE)},
    {KEY(surfaces[SURFACE_GROUND].key)},
    {VEC(surfaces[SURFACE_GROUND].normal, UNIT)},
    {KEY(surfaces[SURFACE_WALL].key)},
    {VEC(surfaces[SURFACE_WALL].normal, UNIT)},
    {KEY(surfaces[SURFACE_CEILING].key)},
    {VEC(surfaces[SURFACE_CEILING].normal, UNIT)},
    {KEY(crusher.key)},
    {VEC(crusher.normal, UNIT), ADDED(2, 0)},
    {VEC(carry, PLACE), ADDED(2, 0)},
    {0},
};
#undef RECORD

#define RECORD ForceAccumulator
const Field r2i_accumulator_fields[] = {
    {BODY(body)},
    {VEC(force, TOTAL)},
    {F64(torque, TOTAL)},
    {VEC(banked_impulse, TOTAL)},
    {F64(banked_angular_impulse, TOTAL)},
    {BOOL(has_target)},
    {VEC(target.position, R2_MAX_COORDINATE)},
    {F64(target.angle, PLACE)},
    {0},
};
#undef RECORD

#define RECORD BegunPair
const Field r2i_contact_pair_fields[] = {
    {ID(ids[0])},
    {ID(ids[1])},
    {LAYER(layers[0])},
    {LAYER(layers[1])},
    {0},
};
const Field r2i_overlap_fields[] = {
    {ID(ids[0])},
    {ID(ids[1])},
    {LAYER(layers[0])},
    {LAYER(layers[1])},
    {BOOL(is_touch)},
    {0},
};
#undef RECORD

#define RECORD Event
const Field r2i_event_fields[] = {
    {U8(kind, R2_BREAK)},
    {ID(ids[0])},
    {FIELD(U64, uint64_t, ids[1], 0, MAX_SERIAL)},
    {LAYER(layers[0])},
    {LAYER(layers[1])},
    {VEC(point, TOTAL)},
    {F32(normal_x, UNIT)},
    {F32(normal_y, UNIT)},
    {F32(value, FLT_MAX)},
    {F32(speed, FLT_MAX), ADDED(2, 0)},
    {0},
};
#undef RECORD

/* ---- History ---- */

#define RECORD r2_world
const Field r2i_world_history[] = {
    {FIELD(U64, uint64_t, step_count, 0, MAX_SERIAL)},
    {BOOL(overlaps.behind)},
    {AMOUNT(previous_dt, R2_MAX_DT), ADDED(2, 0)},
    {0},
};
#undef RECORD

#define RECORD Body
const Field r2i_body_history[] = {
    {VEC(center, PLACE)},
    {VEC(previous_center, PLACE)},
    {F64(previous_angle, PLACE)},
    {F32(previous_velocity.x, PLACE)},
    {F32(previous_velocity.y, PLACE)},
    {F32(previous_velocity.angular, MAX_ANGULAR_SPEED)},
    {FIELD(F32, float, sleep_time, 0, 2 * R2_MAX_DT)},
    {RETIRED(2, U8, extra_substeps)},
    {RETIRED(2, I8, strain_trend)},
    {RETIRED(2, BOOL, in_large_island)},
    {RETIRED(2, F32, last_strain)},
    {FIELD(F32, float, crowding, 0, KEPT), ADDED(2, 0)},
    {U8(extra_substeps, R2_MAX_SUBSTEPS), ADDED(2, 0)},
    {0},
};
#undef RECORD

#define RECORD Joint
const Field r2i_joint_history[] = {
    {U8(color, OVERFLOW_COLOR)},
    {F32(strain, FLT_MAX)},
    {F32(reaction_x, KEPT)},
    {F32(reaction_y, KEPT)},
    {F32(reaction_torque, KEPT)},
    {F32(lock_forces[0], KEPT)},
    {F32(lock_forces[1], KEPT)},
    {F32(lock_forces[2], KEPT)},
    {F32(limit_force, KEPT)},
    {F32(motor_force, KEPT)},
    {F32(spring_force, KEPT)},
    {BOOL(is_strained), ADDED(2, true)},
    {BOOL(was_direct), ADDED(2, false)},
    {F32(motor_effort, KEPT), ADDED(2, 0)},
    {0},
};
#undef RECORD

#define RECORD Character
const Field r2i_character_history[] = {
    {KEY(dropped)},
    {I32(dropped_piece, R2_MAX_PIECES)},
    {VEC(intent, TOTAL)},
    {AMOUNT(push, R2_MAX_MAGNITUDE)},
    {VEC(ploughed, TOTAL), ADDED(2, 0)},
    {VEC(moved, TOTAL), ADDED(2, 0)},
    {VEC(pace, TOTAL), ADDED(2, 0)},
    {VEC(held, TOTAL), ADDED(2, 0)},
    {VEC(unretraced, TOTAL), ADDED(2, 0)},
    {VEC(recoil, TOTAL), ADDED(2, 0)},
    {AMOUNT(retraced_speed, R2_MAX_MAGNITUDE), ADDED(2, 0)},
    {0},
};
#undef RECORD

#define RECORD SavedContact
const Field r2i_contact_history[] = {
    {COLLIDER(colliders[0])},
    {COLLIDER(colliders[1])},
    {I32(pieces[0], R2_MAX_PIECES)},
    {I32(pieces[1], R2_MAX_PIECES)},
    {BIT(flags, CONTACT_STALE)},
    {BIT(flags, CONTACT_BEGUN)},
    {BIT(flags, CONTACT_PASSING)},
    {BIT(flags, CONTACT_TWO_POINTS)},
    {U8(color, NO_COLOR)},
    {F32(rows.normal_x, UNIT)},
    {F32(rows.normal_y, UNIT)},
    {F32(rows.tangent_levers[0], PLACE)},
    {F32(rows.tangent_levers[1], PLACE)},
    {F32(rows.normal_levers[0][0], PLACE)},
    {F32(rows.normal_levers[0][1], PLACE)},
    {F32(rows.normal_levers[1][0], PLACE)},
    {F32(rows.normal_levers[1][1], PLACE)},
    {F32(rows.separations[0], KEPT)},
    {F32(rows.separations[1], KEPT)},
    {F32(rows.normal_forces[0], KEPT)},
    {F32(rows.normal_forces[1], KEPT)},
    {F32(rows.friction_force, KEPT)},
    {F32(rolling_torque, KEPT)},
    {F32(rows.impulse, KEPT)},
    {F32(rows.slack, R2_MAX_SIZE)},
    {BIT(flags, CONTACT_STRAINED), ADDED(2, true)},
    {BIT(flags, CONTACT_WAS_DIRECT), ADDED(2, false)},
    {0},
};
#undef RECORD

/* clang-format on */

/* A static collider at its shape's own scale copies nothing, and only has its bounds found. */
enum { STATIC_DISCOUNT = 64 };

/* The weight is part of the format, so it follows from the shape's definition, and not from how this release cuts it
   into pieces. */
int64_t r2i_collider_weight(const Body *body, const r2_shape *shape) {
  const r2_shape_def *def = &shape->def;
  int64_t weight = def->point_count + (int64_t)def->rows * def->columns;
  for (int i = 0; i < def->hole_count; i++) weight += def->holes[i].count;
  return body->type == R2_STATIC && body->scale == 1 ? weight / STATIC_DISCOUNT : weight;
}

uint32_t r2i_checksum(const uint8_t *bytes, size_t size) {
  uint32_t table[256];
  for (uint32_t i = 0; i < 256; i++) {
    table[i] = i;
    for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320 : 0);
  }
  uint32_t sum = UINT32_MAX;
  for (size_t i = 0; i < size; i++) sum = sum >> 8 ^ table[(sum ^ bytes[i]) & 0xFF];
  return ~sum;
}
