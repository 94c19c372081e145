/* Making and unmaking colliders, in the parts that bodies need too. */
#pragma once

#include "model/body.h"

/* Checks the definition and reserves all that the collider needs, on a body of this type and scale. Gives the shape to
   collide with, which the caller must attach or release. */
r2_status r2i_prepare_collider(r2_world *world, const r2_collider_def *def, r2_body_type type, double scale,
                               r2_shape **scaled);
/* Returns the slot. It adds no proxies and leaves the body's mass. */
int r2i_attach_collider(r2_world *world, int body, const r2_collider_def *def, r2_shape *scaled);
/* Frees the record, whose contacts and proxies are gone. */
void r2i_detach_collider(r2_world *world, int collider);

/* A new reference to the shape at a body's scale. */
r2_status r2i_shape_at_scale(r2_world *world, const r2_shape *shape, double scale, r2_shape **scaled);

/* An edit that changes a collider's pieces, or how they collide, is made between these two calls. The first ends its
   contacts and removes its proxies. The second adds proxies, which must be reserved, and updates the body's mass. Both
   take one collider, or with NONE all of the body's. */
void r2i_withdraw(r2_world *world, int body, int collider);
void r2i_enter(r2_world *world, int body, int collider);

r2_status r2i_check_room(r2_world *world, int live, const char *what);

/* ---- The rules of single options ---- */

r2_status r2i_check_density(r2_world *world, double density);
r2_status r2i_check_coefficient(r2_world *world, const char *name, double value);
r2_status r2i_check_group(r2_world *world, int group);

/* `fluid` and `field` may be NULL. */
r2_status r2i_check_zone(r2_world *world, bool is_sensor, const r2_fluid *fluid, const r2_field *field);

/* Of friction and rolling resistance: far past any material, and small enough for the solver's floats. */
#define MAX_COEFFICIENT 1e6
#define MAX_RESTITUTION 10

static inline r2_status check_restitution(r2_world *world, double restitution) {
  return check_range(&world->error, "restitution", restitution, 0, MAX_RESTITUTION);
}
static inline r2_status check_mass(r2_world *world, double mass) {
  return check_range(&world->error, "mass", mass, R2_MIN_MASS, R2_MAX_MASS);
}
static inline r2_status check_inertia(r2_world *world, double inertia) {
  return check_not_negative(&world->error, "inertia", inertia);
}
static inline r2_status check_scale(r2_world *world, double scale) {
  return check_range(&world->error, "scale", scale, R2_MIN_SIZE, R2_MAX_SIZE);
}
static inline r2_status check_local_center(r2_world *world, r2_vec center, double scale) {
  return check_vec_within(&world->error, "local_center", center, R2_MAX_SIZE / max_d(scale, 1));
}

static inline r2_status check_body_type(r2_world *world, r2_body_type type) {
  if ((unsigned)type <= R2_DYNAMIC) return R2_OK;
  return FAIL(&world->error, R2_INVALID, "type is %d, but must be R2_STATIC, R2_KINEMATIC or R2_DYNAMIC", (int)type);
}

static inline r2_status check_character_shape(r2_error *error, const r2_shape *shape) {
  if (shape->area > 0) return R2_OK;
  return FAIL(error, R2_INVALID, "shape has no area, but a character's must: use a capsule, a box or a circle");
}

/* For what a character's body cannot do. */
static inline r2_status check_not_character(r2_world *world, const Body *body, const char *action) {
  if (!(body->flags & BODY_CHARACTER)) return R2_OK;
  return FAIL(&world->error, R2_INVALID, "a character's body cannot %s: it goes where the character's move takes it",
              action);
}

#define SET_FLAG(flags, flag, on) ((flags) = (on) ? (flags) | (flag) : (flags) & ~(flag))

static inline void note_tuning(Body *body) {
  bool is_tuned = false;
#define ROW(name, version, initial, ...) is_tuned |= body->name != (initial);
  FOR_EACH_BODY_NUMBER(ROW)
#undef ROW
  SET_FLAG(body->flags, BODY_TUNED, is_tuned);
}
