/* A collider's life. */
#include "objects/colliders.h"
#include "objects/handles.h"

r2_collider_def r2_default_collider_def(void) { return (r2_collider_def){.density = 1, .friction = 0.6}; }

r2_status r2i_check_density(r2_world *world, double density) {
  return check_range(&world->error, "density", density, 0, R2_MAX_MASS);
}

r2_status r2i_check_coefficient(r2_world *world, const char *name, double value) {
  return check_range(&world->error, name, value, 0, MAX_COEFFICIENT);
}

r2_status r2i_check_group(r2_world *world, int group) {
  if (group >= 0) return R2_OK;
  return FAIL(&world->error, R2_INVALID,
              "group is %d, but must be at least 0: colliders that share a group above 0 ignore each other", group);
}

r2_status r2i_check_room(r2_world *world, int live, const char *what) {
  if (live < R2_MAX_OBJECTS) return R2_OK;
  return FAIL(&world->error, R2_LIMIT, "the world has %d %s, which is the most allowed", live, what);
}

static r2_status check_def(r2_world *world, const r2_collider_def *def) {
  if (!def) return check_given(&world->error, "shape", NULL);
  TRY(check_given(&world->error, "shape", def->shape));
  TRY(r2i_check_density(world, def->density));
  TRY(r2i_check_coefficient(world, "friction", def->friction));
  TRY(check_restitution(world, def->restitution));
  TRY(r2i_check_coefficient(world, "rolling_resistance", def->rolling_resistance));
  TRY(check_number(&world->error, "surface_speed", def->surface_speed));
  if (def->has_one_way) TRY(r2i_check_direction(&world->error, "one_way", def->one_way));
  if (def->has_hit_threshold) TRY(check_not_negative(&world->error, "hit_threshold", def->hit_threshold));
  if (def->has_hit_speed) TRY(check_not_negative(&world->error, "hit_speed", def->hit_speed));
  TRY(r2i_check_zone(world, def->sensor, def->has_fluid ? &def->fluid : NULL, def->has_field ? &def->field : NULL));
  TRY(r2i_check_layer(world, def->layer));
  return r2i_check_group(world, def->group);
}

r2_status r2i_shape_at_scale(r2_world *world, const r2_shape *shape, double scale, r2_shape **scaled) {
  if (scale != 1) return r2i_shape_scaled(shape, scale, world->memory.allocator, scaled, &world->error);
  *scaled = r2_shape_retain(shape);
  return R2_OK;
}

r2_status r2i_prepare_collider(r2_world *world, const r2_collider_def *def, r2_body_type type, double scale,
                               r2_shape **scaled) {
  TRY(check_def(world, def));
  TRY(r2i_check_room(world, world->colliders.live, "colliders"));
  if (!reserve_records(world, world->colliders, world->colliders.live + 1) ||
      !array_reserve_more(&world->memory, world->rules.reviewed, def->review) ||
      !array_reserve_more(&world->memory, world->rules.zones, def->has_fluid || def->has_field))
    return out_of_memory(&world->error);
  TRY(r2i_shape_at_scale(world, def->shape, scale, scaled));
  r2_status status = r2i_reserve_proxies(world, r2i_proxies_needed(*scaled, type, def->sensor));
  if (status != R2_OK) r2_shape_release(*scaled);
  return status;
}

int r2i_attach_collider(r2_world *world, int body, const r2_collider_def *def, r2_shape *scaled) {
  int slot = pool_take(world->colliders);
  Body *owner = body_at(world, body);
  Collider *collider = collider_at(world, slot);
  *collider =
      (Collider){.identity = r2i_new_identity(world, OBJECT_COLLIDER, slot, def->data),
                 .shape = scaled,
                 .given_shape = r2_shape_retain(def->shape),
                 .body = body,
                 .group = def->group,
                 .layer = (uint8_t)def->layer,
                 .flags = (def->sensor ? COLLIDER_SENSOR : 0) | (def->has_one_way ? COLLIDER_ONE_WAY : 0) |
                          (def->has_hit_threshold ? COLLIDER_HIT_THRESHOLD : 0) |
                          (def->has_hit_speed ? COLLIDER_HIT_SPEED : 0) | (def->disabled ? COLLIDER_DISABLED : 0),
                 .next = NONE,
                 .previous = slot,
                 .first_overlap = NONE,
                 .friction = def->friction,
                 .restitution = def->restitution,
                 .rolling_resistance = def->rolling_resistance,
                 .surface_speed = def->surface_speed,
                 .density = def->density,
                 .hit_threshold = def->has_hit_threshold ? def->hit_threshold : 0,
                 .hit_speed = def->has_hit_speed ? def->hit_speed : 0,
                 .one_way = def->has_one_way ? def->one_way : vec(0, 0)};
  if (def->review) r2i_set_reviewed(world, collider, true);
  if (def->has_fluid || def->has_field)
    r2i_put_zone(world, collider, def->has_fluid ? &def->fluid : NULL, def->has_field ? &def->field : NULL);
  if (owner->first_collider == NONE) return owner->first_collider = slot;
  Collider *first = collider_at(world, owner->first_collider);
  collider->previous = first->previous;
  return first->previous = collider_at(world, first->previous)->next = slot;
}

void r2i_detach_collider(r2_world *world, int collider) {
  Collider *record = collider_at(world, collider);
  Body *owner = body_at(world, record->body);
  note_edit(world, owner);
  r2i_end_overlaps(world, collider);
  r2i_forget_collider_rules(world, record);
  collider_at(world, record->next == NONE ? owner->first_collider : record->next)->previous = record->previous;
  *(owner->first_collider == collider ? &owner->first_collider : &collider_at(world, record->previous)->next) =
      record->next;
  r2_shape_release(record->shape);
  r2_shape_release(record->given_shape);
  pool_give_back(world->colliders, collider);
}

void r2i_withdraw(r2_world *world, int body, int collider) {
  r2i_wake_zone_visitors(world, body, collider);
  r2i_end_contacts(world, body, collider);
  r2i_remove_proxies(world, body, collider);
}

static void add_proxies_and_wake(r2_world *world, int body, int collider) {
  r2i_wake(world, body);
  if (collider != NONE) {
    r2i_add_proxies(world, collider);
  } else {
    FOR_EACH_COLLIDER(world, body_at(world, body), slot) { r2i_add_proxies(world, slot); }
  }
  r2i_wake_around(world, body, collider);
}

void r2i_enter(r2_world *world, int body, int collider) {
  r2i_update_mass(world, body);
  add_proxies_and_wake(world, body, collider);
}

r2_status r2_body_add_collider(r2_body body, const r2_collider_def *def, r2_collider *collider) {
  IN_STANDARD_MODE(r2_body_add_collider(body, def, collider));
  EDIT_BODY(record, body);
  r2_shape *scaled;
  TRY(r2i_prepare_collider(body.world, def, record->type, record->scale, &scaled));
  int slot = r2i_attach_collider(body.world, body_slot(record), def, scaled);
  r2i_add_to_mass(body.world, collider_at(body.world, slot));
  add_proxies_and_wake(body.world, body_slot(record), slot);
  if (collider) *collider = collider_handle(body.world, slot);
  return R2_OK;
}

void r2_collider_destroy(r2_collider collider) {
  IN_STANDARD_MODE_GIVING_NOTHING(r2_collider_destroy(collider));
  if (!r2_collider_valid(collider)) return;
  r2_world *world = collider.world;
  int slot = slot_of_key(collider.key), body = collider_at(world, slot)->body;
  if ((body_at(world, body)->flags & BODY_CHARACTER) && body_at(world, body)->first_collider == slot) return;
  r2i_withdraw(world, body, slot);
  r2i_detach_collider(world, slot);
  r2i_update_mass(world, body);
  r2i_wake(world, body);
}
