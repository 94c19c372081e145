/* A body's life, and the changes that remake it: its type, its scale, and whether it is enabled. */
#include "base/trig.h"
#include "model/colors.h"
#include "objects/colliders.h"
#include "objects/handles.h"
#include "objects/joints.h"

r2_body_def r2_default_body_def(void) {
#define ROW(name, version, initial, ...) , .name = (initial)
  return (r2_body_def){.type = R2_DYNAMIC,
                       .scale = 1,
                       .awake = true,
                       .enabled = true FOR_EACH_BODY_NUMBER(ROW) FOR_EACH_BODY_SWITCH(ROW)};
#undef ROW
}

static r2_status check_def(r2_world *world, const r2_body_def *def) {
  r2_error *error = &world->error;
  TRY(check_body_type(world, def->type));
  TRY(check_point(error, "position", def->position));
  TRY(check_angle(error, "angle", def->angle));
  TRY(check_scale(world, def->scale));
  TRY(check_vec(error, "velocity", def->velocity));
  TRY(check_number(error, "angular_velocity", def->angular_velocity));
  if (def->has_mass) TRY(check_mass(world, def->mass));
  if (def->has_inertia) TRY(check_inertia(world, def->inertia));
  if (def->has_local_center) TRY(check_local_center(world, def->local_center, def->scale));
#define ROW(name, version, initial, lowest, highest) TRY(check_range(error, #name, def->name, lowest, highest));
  FOR_EACH_BODY_NUMBER(ROW)
#undef ROW
  return R2_OK;
}

/* Makes room for one more body in the awake list and the traversal queue, so that waking and sleeping never
   allocate. */
static r2_status reserve_movable(r2_world *world) {
  int wanted = world->movable_count + 1;
  bool reserved =
      array_reserve(&world->memory, world->awake, wanted) && array_reserve(&world->memory, world->traversal, wanted);
  return reserved ? R2_OK : out_of_memory(&world->error);
}

static unsigned flags_of(const r2_body_def *def) {
  unsigned flags = (def->enabled ? BODY_ENABLED : 0) | (def->has_mass ? BODY_OWN_MASS : 0) |
                   (def->has_inertia ? BODY_OWN_INERTIA : 0) | (def->has_local_center ? BODY_OWN_CENTER : 0);
#define ROW(name, version, initial, flag) flags |= def->name ? (flag) : 0;
  FOR_EACH_BODY_SWITCH(ROW)
#undef ROW
  return flags;
}

static int take_body(r2_world *world, const r2_body_def *def) {
  int slot = pool_take(world->bodies);
  Body *body = body_at(world, slot);
  *body = (Body){.identity = r2i_new_identity(world, OBJECT_BODY, slot, def->data),
                 .origin = def->position,
                 .rotation = rotation_of(def->angle),
                 .angle = def->angle,
                 .previous_angle = def->angle,
                 .local_center = def->has_local_center ? vec_scale(def->local_center, def->scale) : vec(0, 0),
                 .awake_index = NONE,
                 .accumulator = NONE,
                 .first_proxy = NONE,
                 .flags = (uint16_t)flags_of(def),
                 .type = (uint8_t)def->type,
                 .first_contact = NONE,
                 .first_joint = NONE,
                 .first_collider = NONE,
                 .mass = def->has_mass ? def->mass : 0,
                 .inertia = def->has_inertia ? def->inertia : 0,
                 .scale = def->scale};
#define ROW(name, ...) body->name = def->name;
  FOR_EACH_BODY_NUMBER(ROW)
#undef ROW
  body->center = body->previous_center = to_world(body_frame(body), body->local_center);
  note_tuning(body);
  note_edit(world, body);
  world->movable_count += def->type != R2_STATIC;
  return slot;
}

r2_status r2_world_add_body(r2_world *world, const r2_body_def *def, const r2_collider_def *collider, r2_body *body) {
  IN_STANDARD_MODE(r2_world_add_body(world, def, collider, body));
  REQUIRE_WORLD(world);
  r2_body_def given = def ? *def : r2_default_body_def();
  TRY(check_def(world, &given));
  TRY(r2i_check_room(world, world->bodies.live, "bodies"));
  if (given.type != R2_STATIC) TRY(reserve_movable(world));
  if (!reserve_records(world, world->bodies, world->bodies.live + 1)) return out_of_memory(&world->error);
  r2_shape *scaled = NULL;
  if (collider) TRY(r2i_prepare_collider(world, collider, given.type, given.scale, &scaled));
  int slot = take_body(world, &given);
  if (collider) r2i_attach_collider(world, slot, collider, scaled);
  r2i_enter(world, slot, NONE);
  Body *record = body_at(world, slot);
  record->previous_center = record->center;
  if (given.type != R2_STATIC)
    record->velocity = limited_velocity(world, given.velocity, given.fixed_rotation ? 0 : given.angular_velocity);
  if (!given.awake) r2i_put_to_sleep(world, slot);
  if (body) *body = body_handle(world, slot);
  return R2_OK;
}

/* Removes the body from the simulation, and keeps its record: it loses its contacts, proxies and pending forces, and
   what touched it wakes. put_into_play is the reverse. */
static void take_out_of_play(r2_world *world, int slot) {
  r2i_wake_with_neighbours(world, slot);
  r2i_withdraw(world, slot, NONE);
  r2i_leave_awake(world, slot);
  r2i_drop_accumulator(world, slot);
  body_at(world, slot)->crowding = 0;
  body_at(world, slot)->extra_substeps = 0;
}

static void put_into_play(r2_world *world, int slot) {
  FOR_EACH_JOINT(world, body_at(world, slot), edge) { r2i_remesh_gears(world, joint_at(world, edge_owner(edge))); }
  r2i_enter(world, slot, NONE);
  r2i_wake_with_neighbours(world, slot);
}

void r2_body_destroy(r2_body body) {
  IN_STANDARD_MODE_GIVING_NOTHING(r2_body_destroy(body));
  if (!r2_body_valid(body)) return;
  r2_world *world = body.world;
  int slot = slot_of_key(body.key);
  Body *record = body_at(world, slot);
  note_edit(world, record);
  r2i_destroy_gears_of(world, record);
  take_out_of_play(world, slot);
  r2i_forget_character(world, record);
  r2i_forget_body_rules(world, record);
  while (record->first_joint != NONE) r2i_remove_joint(world, edge_owner(record->first_joint));
  while (record->first_collider != NONE) r2i_detach_collider(world, record->first_collider);
  world->movable_count -= record->type != R2_STATIC;
  pool_give_back(world->bodies, slot);
}

static r2_status reserve_all_proxies(r2_world *world, const Body *body, r2_body_type type) {
  int64_t needed = 0;
  FOR_EACH_COLLIDER(world, body, slot) {
    needed +=
        r2i_proxies_needed(collider_at(world, slot)->shape, type, collider_at(world, slot)->flags & COLLIDER_SENSOR);
  }
  return r2i_reserve_proxies(world, needed);
}

r2_status r2_body_set_enabled(r2_body body, bool enabled) {
  IN_STANDARD_MODE(r2_body_set_enabled(body, enabled));
  EDIT_BODY(record, body);
  if (enabled == ((record->flags & BODY_ENABLED) != 0)) return R2_OK;
  if (enabled) TRY(reserve_all_proxies(body.world, record, record->type));
  take_out_of_play(body.world, body_slot(record));
  SET_FLAG(record->flags, BODY_ENABLED, enabled);
  FOR_EACH_COLLIDER(body.world, record, slot) { r2i_end_overlaps(body.world, slot); }
  put_into_play(body.world, body_slot(record));
  return R2_OK;
}

r2_status r2_body_set_type(r2_body body, r2_body_type type) {
  IN_STANDARD_MODE(r2_body_set_type(body, type));
  EDIT_BODY(record, body);
  r2_world *world = body.world;
  TRY(check_body_type(world, type));
  if (type == record->type) return R2_OK;
  TRY(check_not_character(world, record, "change its type"));
  TRY(reserve_movable(world));
  TRY(reserve_all_proxies(world, record, type));
  take_out_of_play(world, body_slot(record));
  /* Colours conflict only on dynamic bodies, so the body's joints give theirs back and take new ones. */
  FOR_EACH_JOINT(world, record, edge) {
    Joint *joint = joint_at(world, edge_owner(edge));
    give_back_color(world, joint->bodies, &joint->color);
  }
  world->movable_count += (type != R2_STATIC) - (record->type != R2_STATIC);
  record->type = (uint8_t)type;
  note_edit(world, record);
  if (type == R2_STATIC) record->velocity = record->previous_velocity = (Velocity){0};
  FOR_EACH_JOINT(world, record, edge) {
    Joint *joint = joint_at(world, edge_owner(edge));
    joint->color = take_color(world, joint->bodies);
  }
  put_into_play(world, body_slot(record));
  return R2_OK;
}

/* Fills `shapes` with every collider's shape at the new scale, and reserves their proxies; or releases them. */
static r2_status prepare_scale(r2_world *world, const Body *body, double scale, r2_shape **shapes) {
  r2_status status = R2_OK;
  int made = 0;
  int64_t proxies = 0;
  FOR_EACH_COLLIDER(world, body, slot) {
    const Collider *collider = collider_at(world, slot);
    status = r2i_shape_at_scale(world, collider->given_shape, scale, &shapes[made]);
    if (status != R2_OK) break;
    proxies += r2i_proxies_needed(shapes[made++], body->type, collider->flags & COLLIDER_SENSOR);
  }
  if (status == R2_OK) status = r2i_reserve_proxies(world, proxies);
  while (status != R2_OK && made > 0) r2_shape_release(shapes[--made]);
  return status;
}

r2_status r2_body_set_scale(r2_body body, double scale) {
  IN_STANDARD_MODE(r2_body_set_scale(body, scale));
  EDIT_BODY(record, body);
  r2_world *world = body.world;
  TRY(check_scale(world, scale));
  if (scale == record->scale) return R2_OK;
  Vec center = unscaled(record, record->local_center);
  if (record->flags & BODY_OWN_CENTER) TRY(check_local_center(world, center, scale));
  int count = count_colliders(world, record);
  r2_shape **shapes = r2i_result_list(world, count, sizeof(r2_shape *));
  if (!shapes) return R2_NO_MEMORY;
  TRY(prepare_scale(world, record, scale, shapes));
  r2i_withdraw(world, body_slot(record), NONE);
  FOR_EACH_COLLIDER(world, record, slot) {
    r2_shape_release(collider_at(world, slot)->shape);
    collider_at(world, slot)->shape = *shapes++;
  }
  record->scale = scale;
  if (record->flags & BODY_OWN_CENTER) r2i_move_center(world, record, vec_scale(center, scale));
  put_into_play(world, body_slot(record));
  return R2_OK;
}
